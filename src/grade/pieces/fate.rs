//! Tries one piece: by its reach, by undoing it, and by near misses.

use std::collections::BTreeMap;
use std::ops::Range;

use super::PieceGrader;
use super::candidates::PiecePurpose;
use super::settled;
use crate::grade::finding::{Cause, Evidence, Grade};
use crate::grade::mutant_id::{MutantId, PieceEdit};
use crate::grade::pending::Pending;
use crate::grade::skip::SkipReason;
use crate::ids::PieceId;

/// Each near miss that survives costs a whole run, so no more than this many are waited for.
const MOST_SURVIVORS: usize = 6;
const BROKEN: Grade = Grade::Inconclusive(Cause::Broken);

/// What became of a piece.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    /// The row of this mutant speaks for it. That row is the ladder's, or another piece's.
    InRow(MutantId),
    Skipped(SkipReason),
    Killed(MutantId),
    /// It needs a row for this mutant of its own, which survived, may have, or was excused.
    Unkilled(MutantId),
    /// It is a path, and a test takes it.
    Taken,
    /// Tests run it, and no edit of it made a check fail. This one comes nearest to saying why: it
    /// broke or crashed, or it survived beside another wrong value that crashed.
    Unsettled(Option<MutantId>),
}

impl PieceGrader<'_> {
    /// `earlier` has the fate of each earlier piece that has one yet. Returns `None` while this
    /// piece must wait for one of the others.
    pub fn try_piece(
        &self,
        piece: PieceId,
        earlier: &BTreeMap<PieceId, Fate>,
    ) -> Option<Result<Fate, Pending>> {
        let is_reached = self.candidates.is_reached(piece);
        // One test would reach both a piece and those that run only after it, so they share a row.
        if is_reached != Some(true)
            && let Some(before) = self.candidates.facts(piece).after
        {
            let is_unreached = self.needs_a_trap(before);
            match earlier.get(&before) {
                Some(Fate::Unkilled(row) | Fate::InRow(row)) if is_unreached || row.is_trap() => {
                    return Some(Ok(Fate::InRow(row.clone())));
                }
                None if is_unreached => return None,
                _ => {}
            }
        }
        if self.needs_a_trap(piece) {
            return Some(self.try_trap(piece));
        }
        Some(match self.candidates.facts(piece).purpose {
            PiecePurpose::Path => Ok(Fate::Taken),
            PiecePurpose::Result => self.try_result(piece),
            PiecePurpose::Edit | PiecePurpose::Other => self.try_undo_then_near_misses(piece),
        })
    }

    /// Whether no test reaches the piece, or it is a path of which that is not known.
    fn needs_a_trap(&self, piece: PieceId) -> bool {
        match self.candidates.is_reached(piece) {
            Some(is_reached) => !is_reached,
            None => self.candidates.facts(piece).purpose == PiecePurpose::Path,
        }
    }

    fn grade(&self, mutant: &MutantId) -> Result<Grade, Pending> {
        match self.findings.get(mutant) {
            Some(finding) => Ok(finding.grade),
            None => Err(Pending::on(mutant.clone())),
        }
    }

    /// A trap survives exactly where no test gets to it.
    fn try_trap(&self, piece: PieceId) -> Result<Fate, Pending> {
        let survivor_inside = self.ladder_rows.iter().find(|row| {
            row.finding.grade.may_be_a_gap()
                && row.mutant.reverted_hunks().is_none()
                && self.candidates.holds(piece, &row.mutant)
        });
        if let Some(row) = survivor_inside {
            return Ok(Fate::InRow(row.mutant.clone()));
        }
        let trap = PieceEdit::Trap.of(piece);
        let grade = self.grade(&trap)?;
        if grade.may_be_a_gap() || matches!(grade, Grade::Excused(_)) {
            Ok(Fate::Unkilled(trap))
        } else {
            Ok(Fate::Taken)
        }
    }

    /// Taking a result away leaves nothing at all, which `is not None` would kill. So that is last.
    fn try_result(&self, piece: PieceId) -> Result<Fate, Pending> {
        match self.try_near_misses(piece, true)? {
            Fate::Unsettled(nearest) if !self.has_survived(nearest.as_ref()) => {
                Ok(self.try_undo(piece)?.or_nearest(nearest))
            }
            fate => Ok(fate),
        }
    }

    fn try_undo_then_near_misses(&self, piece: PieceId) -> Result<Fate, Pending> {
        let undone = self.try_undo(piece)?;
        let Fate::Unsettled(nearest) = undone else {
            return Ok(undone);
        };
        // The last resort for an edit varies old code too, so it is kept for a hunk with no kill.
        let is_in_a_kill = self.ladder_rows.iter().any(|row| {
            row.finding.grade == Grade::Killed
                && settled::lies_in(piece, &row.mutant, self.candidates)
        });
        let is_edit = self.candidates.facts(piece).purpose == PiecePurpose::Edit;
        let varied = self.try_near_misses(piece, is_edit && !is_in_a_kill)?;
        Ok(varied.or_nearest(nearest))
    }

    /// Tries the edits that take the piece back, up to the first that builds.
    fn try_undo(&self, piece: PieceId) -> Result<Fate, Pending> {
        let facts = self.candidates.facts(piece);
        let own_undos = (0..facts.undos).map(|index| PieceEdit::Undo(index).of(piece));
        let undos: Vec<MutantId> = match facts.hunks[..] {
            [hunk] if facts.own_hunks == [hunk] && facts.purpose == PiecePurpose::Edit => {
                let mut undos = vec![MutantId::Revert(hunk)];
                if facts.has_unchecked_undos {
                    undos.extend(own_undos);
                }
                undos
            }
            _ => own_undos.collect(),
        };
        let mut last = None;
        for undo in undos {
            match self.grade(&undo)? {
                Grade::Killed => return Ok(Fate::Killed(undo)),
                grade if grade.is_informative() => return Ok(Fate::Unkilled(undo)),
                BROKEN => last = Some(undo),
                _ => return Ok(Fate::Unsettled(Some(undo))),
            }
        }
        Ok(Fate::Unsettled(last))
    }

    fn try_near_misses(&self, piece: PieceId, with_last_resorts: bool) -> Result<Fate, Pending> {
        let counts = self.candidates.near_misses(piece);
        let near = counts.whole + counts.inner;
        let fate = self.try_in_turn(piece, 0..near, counts.whole)?;
        match fate {
            Fate::Unsettled(nearest)
                if with_last_resorts && !self.has_survived(nearest.as_ref()) =>
            {
                let last = self.try_in_turn(piece, near..near + counts.last_resorts, 0)?;
                Ok(last.or_nearest(nearest))
            }
            fate => Ok(fate),
        }
    }

    /// One kill by an assertion is enough. Those below the number `whole` vary the whole value.
    fn try_in_turn(
        &self,
        piece: PieceId,
        numbers: Range<usize>,
        whole: usize,
    ) -> Result<Fate, Pending> {
        let mut survivors = Vec::new();
        let mut crash = None;
        let mut is_value_used = false;
        for number in numbers {
            let mutant = PieceEdit::NearMiss(number).of(piece);
            match self.grade(&mutant)? {
                Grade::Killed if self.kills_a_near_miss(&mutant) => {
                    return Ok(Fate::Killed(mutant));
                }
                Grade::Excused(SkipReason::NotBuilt) => return Ok(Fate::Unkilled(mutant)),
                // It might have been killed, and then those that survived would not count.
                Grade::Inconclusive(Cause::Budget) => return Ok(Fate::Unkilled(mutant)),
                Grade::Killed | Grade::Excused(_) | BROKEN => {}
                grade if grade.may_be_a_gap() => survivors.push(mutant),
                _ => {
                    is_value_used |= number < whole;
                    crash.get_or_insert(mutant);
                }
            }
            if survivors.len() == MOST_SURVIVORS {
                break;
            }
        }
        // Where other wrong values crash, the tests do depend on this one, through the code after it.
        Ok(match survivors.into_iter().next() {
            Some(survivor) if !is_value_used => Fate::Unkilled(survivor),
            survivor => Fate::Unsettled(survivor.or(crash)),
        })
    }

    /// A value that the parent never had reproduces none of its bugs.
    fn kills_a_near_miss(&self, mutant: &MutantId) -> bool {
        self.findings[mutant].evidence == Some(Evidence::Assertion) || self.rules.crashes.any_kills
    }

    pub fn has_survived(&self, mutant: Option<&MutantId>) -> bool {
        mutant.is_some_and(|mutant| self.findings[mutant].grade.may_be_a_gap())
    }
}

impl Fate {
    /// Where this has no mutant to show, it takes the one from an earlier step.
    fn or_nearest(self, earlier: Option<MutantId>) -> Self {
        match self {
            Self::Unsettled(own) => Self::Unsettled(own.or(earlier)),
            settled => settled,
        }
    }
}
