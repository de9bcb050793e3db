//! Tells the executor which overlays are coming, so that it can get many ready at once.
//!
//! A wrong guess here costs time, and never changes an outcome.

use std::collections::BTreeSet;

use super::input::Sweep;
use super::probes::{self, Probes};
use super::reach::Reach;
use super::test_set::TestSet;
use crate::engine::Executor;
use crate::error::Result;
use crate::grade::{Findings, MutantId};
use crate::ids::PieceId;
use crate::mutant::{Catalogue, Mutant};
use crate::overlay::Overlay;
use crate::process::Log;

/// Mutants are tried this many at a time, which bounds memory and what is prepared at once.
pub const BATCH: usize = 100;
/// Probes for more lines than this are made only once they are needed.
const MOST_PROBES_AHEAD: usize = 80;
/// A piece's mutants are asked for one by one, and most near misses of a compiled language are refused.
const MOST_PIECE_MUTANTS_AHEAD: usize = 400;

/// Has the first reverts prepared, with all that they are likely to lead to. Returns the probes
/// that were prepared with them.
pub fn before_baseline(
    sweep: &Sweep,
    catalogue: &Catalogue,
    parent: &Overlay,
    executor: &mut dyn Executor,
    log: &mut Log,
) -> Result<Probes> {
    if !executor.can_prepare() {
        return Ok(Probes::default());
    }
    let mutants = first_mutants(sweep, catalogue);
    let probes = probes_for(&mutants, sweep, catalogue, executor);

    let mut likely = Vec::new();
    if sweep.rules.runs_parent {
        likely.push(parent.clone());
    }
    likely.push(probes.overlay.clone());
    let (trace, of_pieces) = for_pieces(catalogue, executor);
    likely.extend(of_pieces);
    likely.retain(|overlay| !overlay.is_empty());

    // The traced run would otherwise take a build of its own, and the pieces' mutants another.
    let mut needed = unless_broken(mutants.iter().map(|id| catalogue.mutant(id))).chain(trace);
    executor.prepare(&mut needed, &mut likely.into_iter(), log)?;
    Ok(probes)
}

/// Returns the overlays that are sure to be tried first, where knowing that can save time.
pub fn first_overlays(sweep: &Sweep, parent: &Overlay, executor: &dyn Executor) -> Vec<Overlay> {
    if !executor.can_prepare() {
        return Vec::new();
    }
    let hunks = sweep.hunks.iter().take(BATCH);
    let reverts = unless_broken(hunks.map(|&hunk| Mutant::revert(sweep.change, &[hunk])));
    let parent = sweep.rules.crashes.reproduced_kills.then(|| parent.clone());
    parent.into_iter().chain(reverts).collect()
}

/// Returns the overlays of those mutants that are not known to be broken without a build.
fn unless_broken<'a>(mutants: impl Iterator<Item = Mutant<'a>>) -> impl Iterator<Item = Overlay> {
    let sound = mutants.filter(|mutant| mutant.unbound_name(true).is_none());
    sound.map(|mutant| mutant.overlay())
}

/// Returns the overlay of the traced run, and those of the pieces' mutants where they are few.
fn for_pieces(catalogue: &Catalogue, executor: &dyn Executor) -> (Option<Overlay>, Vec<Overlay>) {
    let pieces = &catalogue.pieces;
    let open = pieces.ids().filter(|&piece| pieces.may_need_a_trial(piece));
    let open: Vec<PieceId> = open.collect();
    if open.is_empty() {
        return (None, Vec::new());
    }
    let trace = pieces.trace_probes(&executor.marks_folder()).overlay;
    let mut overlays = Vec::new();
    let mutants = open
        .into_iter()
        .flat_map(|piece| pieces.likely_mutants(piece));
    let mutants: Vec<MutantId> = mutants.take(BATCH + 1).collect();
    if mutants.len() <= BATCH {
        overlays.extend(mutants.iter().map(|id| catalogue.mutant(id).overlay()));
    }
    ((!trace.is_empty()).then_some(trace), overlays)
}

fn first_mutants(sweep: &Sweep, catalogue: &Catalogue) -> Vec<MutantId> {
    let hunks = &sweep.hunks[..sweep.hunks.len().min(BATCH)];
    let mut mutants: Vec<MutantId> = hunks.iter().copied().map(MutantId::Revert).collect();
    for &id in hunks {
        if mutants.len() >= 2 * BATCH {
            break;
        }
        // A hunk inside a function can mostly be reverted alone, and then goes no further.
        let hunk = &sweep.change.hunks[id];
        let source = &sweep.change.files[hunk.file].new;
        if sweep.rules.looks_inside_kills || !source.is_inside_function(&hunk.lines.new) {
            mutants.extend(catalogue.mutants_inside(id));
        }
    }
    mutants.truncate(2 * BATCH);
    mutants
}

/// Returns the probes that would tell, of any of these mutants that survives, if a test reaches it.
fn probes_for(
    mutants: &[MutantId],
    sweep: &Sweep,
    catalogue: &Catalogue,
    executor: &dyn Executor,
) -> Probes {
    if !sweep.rules.reports_reach {
        return Probes::default();
    }
    let lines: BTreeSet<_> = mutants
        .iter()
        .flat_map(|id| probes::lines_of(id, &catalogue.mutant(id)))
        .filter(|at| executor.can_prepare_edit_at(&sweep.change.files[at.file].new, at.line))
        .collect();
    if lines.len() > MOST_PROBES_AHEAD {
        return Probes::default();
    }
    Probes::new(sweep.change, lines, &executor.marks_folder())
}

/// Returns what is worth preparing together with this batch: the untried mutants inside each hunk
/// whose guards it tries, those of each piece that it tries, and the probes again.
pub fn likely_after(
    batch: &[MutantId],
    catalogue: &Catalogue,
    findings: &Findings,
    tests: &TestSet,
    reach: &Reach,
) -> Vec<Overlay> {
    let was_prepared_before_baseline = findings.is_empty();
    if !tests.executor.can_prepare() || was_prepared_before_baseline {
        return Vec::new();
    }
    let mut hunks = BTreeSet::new();
    let mut of_pieces = Vec::new();
    for id in batch {
        match id {
            MutantId::Guard { hunk, .. } => {
                hunks.insert(*hunk);
            }
            MutantId::Piece { piece, .. } => {
                of_pieces.extend(catalogue.pieces.likely_mutants(*piece))
            }
            _ => {}
        }
    }
    of_pieces.retain(|id| !findings.contains_key(id));
    of_pieces.truncate(MOST_PIECE_MUTANTS_AHEAD);
    let mut likely: Vec<Overlay> = hunks
        .into_iter()
        .flat_map(|hunk| catalogue.mutants_inside(hunk))
        .filter(|id| !findings.contains_key(id))
        .take(BATCH)
        .chain(of_pieces)
        .map(|id| catalogue.mutant(&id).overlay())
        .collect();
    if !reach.prepared().overlay.is_empty() {
        likely.push(reach.prepared().overlay.clone());
    }
    likely
}
