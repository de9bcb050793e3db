//! Makes the traced run: the tests run once with a probe at every piece.

use std::collections::HashSet;

use super::input::Sweep;
use super::probes::marks_in;
use super::rest_of_suite::RestOfSuite;
use super::test_set::TestSet;
use crate::error::Result;
use crate::folder::empty_folder;
use crate::ids::PieceId;
use crate::mutant::{Catalogue, Trace, TraceProbes};
use crate::observation::TestFilter;
use crate::process::Log;

/// The marks that some runs made.
#[derive(Default)]
struct TracedRuns {
    marks: HashSet<String>,
    /// Whether every test ran and passed, so that a missing mark means something.
    is_complete: bool,
}

/// Returns what the tests show of the `open` pieces. The rest of the suite, where it has a say,
/// runs only if the commit's tests leave one of them unreached.
pub fn trace<'a>(
    sweep: &Sweep<'a>,
    catalogue: &Catalogue,
    open: &[PieceId],
    own_tests: &mut TestSet<'a>,
    rest_of_suite: &mut RestOfSuite<'a>,
) -> Result<Trace> {
    let probes = catalogue
        .pieces
        .trace_probes(&own_tests.executor.marks_folder());
    if !probes.can_tell_of(open) {
        return Ok(Trace::default());
    }
    sweep
        .context
        .progress
        .stage("finding the pieces that tests reach");
    let mut runs = run(sweep, &probes, open, own_tests)?;
    if !probes.show_all_reached(open, &runs.marks)
        && let Some(rest) = rest_of_suite.ready(&own_tests.parent.overlay)?
    {
        let probes = catalogue.pieces.trace_probes(&rest.executor.marks_folder());
        let later = run(sweep, &probes, open, rest)?;
        runs.marks.extend(later.marks);
        runs.is_complete &= later.is_complete;
    }
    Ok(probes.read(&runs.marks, runs.is_complete))
}

/// Returns the pieces that the commit's tests do not run. This only says what to try first.
pub fn unreached(
    sweep: &Sweep,
    catalogue: &Catalogue,
    tests: &mut TestSet,
) -> Result<Vec<PieceId>> {
    let mut pieces: Vec<PieceId> = catalogue.pieces.ids().collect();
    let probes = catalogue
        .pieces
        .trace_probes(&tests.executor.marks_folder());
    if !probes.can_tell_of(&pieces) {
        return Ok(Vec::new());
    }
    let runs = run(sweep, &probes, &pieces, tests)?;
    let trace = probes.read(&runs.marks, runs.is_complete);
    pieces.retain(|&piece| trace.is_reached(piece) == Some(false));
    Ok(pieces)
}

/// Runs the edited tests, and then all of them unless each open piece has been reached.
fn run(
    sweep: &Sweep,
    probes: &TraceProbes,
    open: &[PieceId],
    tests: &mut TestSet,
) -> Result<TracedRuns> {
    let folder = tests.executor.marks_folder();
    empty_folder(&folder)?;
    let mut runs = TracedRuns::default();
    for filter in tests.judges.edited_then_all() {
        let mut log = Log::default();
        log.begin("on the commit, with a probe at each piece");
        let seen = tests.run(&probes.overlay, &filter, &mut log)?;
        sweep.context.logs.append(&sweep.trace_log(), &log)?;
        runs = TracedRuns {
            marks: marks_in(&folder),
            is_complete: filter == TestFilter::All && tests.is_green(&seen),
        };
        if probes.show_all_reached(open, &runs.marks) {
            break;
        }
    }
    Ok(runs)
}
