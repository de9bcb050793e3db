//! Makes the traced run: the tests run once with a probe at every piece.

use super::input::Sweep;
use super::probed_runs::{MarksMade, ProbedRuns};
use super::rest_of_suite::RestOfSuite;
use super::test_set::TestSet;
use crate::error::Result;
use crate::ids::PieceId;
use crate::mutant::{Catalogue, Trace, TraceProbes};
use crate::process::Log;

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
    if !probes.show_all_reached(open, &runs.names)
        && let Some(rest) = rest_of_suite.ready(&own_tests.parent.overlay)?
    {
        let probes = catalogue.pieces.trace_probes(&rest.executor.marks_folder());
        let later = run(sweep, &probes, open, rest)?;
        runs.names.extend(later.names);
        runs.is_complete &= later.is_complete;
    }
    Ok(probes.read(&runs.names, runs.is_complete))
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
    let trace = probes.read(&runs.names, runs.is_complete);
    pieces.retain(|&piece| trace.is_reached(piece) == Some(false));
    Ok(pieces)
}

/// Runs tests until each open piece has been reached, or cannot be.
fn run(
    sweep: &Sweep,
    probes: &TraceProbes,
    open: &[PieceId],
    tests: &mut TestSet,
) -> Result<MarksMade> {
    let marks = probes.lines_of_marks.iter();
    let runs = ProbedRuns {
        change: sweep.change,
        overlay: &probes.overlay,
        marks: marks.map(|(mark, &line)| (&**mark, Some(line))).collect(),
        open_ended: &probes.lines_of_types,
        is_enough: &|made| probes.show_all_reached(open, made),
    };
    let mut log = Log::default();
    log.begin("on the commit, with a probe at each piece");
    let made = runs.run(tests, &mut log)?;
    sweep.context.logs.append(&sweep.trace_log(), &log)?;
    Ok(made)
}
