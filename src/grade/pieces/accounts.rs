//! Gives each piece exactly one row, skip or count, and amends the ladder's rows by that.

use std::collections::{BTreeMap, HashSet};

use super::PieceGrader;
use super::candidates::{FunctionId, PiecePurpose};
use super::fate::Fate;
use super::settled::{self, is_hung_revert};
use crate::grade::finding::{Cause, Grade};
use crate::grade::mutant_id::{MutantId, PieceEdit};
use crate::grade::row::{GradedRow, Unit};
use crate::grade::skip::SkipReason;
use crate::ids::{HunkId, PieceId};

/// Where a piece is to be found in the receipt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Account {
    /// The row of this mutant, which is not a kill, speaks for it.
    Row(MutantId),
    Skip(SkipReason),
    /// The killed row of this mutant counts it.
    Count(MutantId),
}

pub struct PieceRows {
    /// These are the ladder's rows that still stand, and then those of pieces.
    pub rows: Vec<GradedRow>,
    pub accounts: BTreeMap<PieceId, Account>,
}

/// How a killed row stands to a piece, closest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    OwnRow,
    InGuard,
    InStandIn,
    InRevert,
    PieceBeside,
    SameHunk,
}

impl PieceGrader<'_> {
    pub fn account_for(&self, mut fates: BTreeMap<PieceId, Fate>) -> PieceRows {
        self.leave_constants_declared(&mut fates);
        self.settle_the_unsettled(&mut fates);
        self.share_rows_with_results(&mut fates);

        let mut rows = self.ladder_rows_that_stand(&fates);
        for (&piece, fate) in &fates {
            match fate {
                Fate::Killed(_) if self.near_kill(piece, &rows).is_some() => {}
                Fate::Killed(mutant) | Fate::Unkilled(mutant) => {
                    rows.push(self.row_of(piece, mutant))
                }
                _ => {}
            }
        }

        let mut accounts = BTreeMap::new();
        for (piece, fate) in fates {
            let account = self.account(piece, fate, &rows);
            if let Account::Count(mutant) = &account
                && let Some(row) = rows.iter_mut().find(|row| row.mutant == *mutant)
            {
                row.pieces += 1;
            }
            accounts.insert(piece, account);
        }
        PieceRows { rows, accounts }
    }

    /// A test can kill a new literal by only repeating it. So that stays a declaration, and the code
    /// that uses it must earn the verdict.
    fn leave_constants_declared(&self, fates: &mut BTreeMap<PieceId, Fate>) {
        for (&piece, fate) in fates {
            let facts = self.candidates.facts(piece);
            let mut rows = self.ladder_rows.iter();
            if facts.is_plain_constant
                && matches!(fate, Fate::Killed(_))
                && let Some(row) = rows
                    .find(|row| row.unit == Unit::Declaration && facts.hunks.contains(&row.hunk))
            {
                *fate = Fate::InRow(row.mutant.clone());
            }
        }
    }

    /// A piece whose every edit is broken or crashes is counted where its function has a kill, and
    /// where it only declares. Any other must show, as a survivor or as an inconclusive row.
    fn settle_the_unsettled(&self, fates: &mut BTreeMap<PieceId, Fate>) {
        let mut functions_with_a_kill = HashSet::new();
        let mut functions_with_a_checked_value = HashSet::new();
        for (&piece, fate) in &*fates {
            if let Fate::Killed(mutant) = fate {
                let facts = self.candidates.facts(piece);
                functions_with_a_kill.insert(facts.function);
                if is_near_miss(mutant) && facts.purpose != PiecePurpose::Result {
                    functions_with_a_checked_value.insert(facts.function);
                }
            }
        }
        let has_any_kill = !functions_with_a_kill.is_empty() || self.kills().next().is_some();
        for (&piece, fate) in fates {
            let Fate::Unsettled(nearest) = fate else {
                continue;
            };
            let facts = self.candidates.facts(piece);
            let has_a_kill = match facts.function {
                Some(function) => {
                    functions_with_a_kill.contains(&Some(function))
                        || self.has_killed_row_in(function, facts.is_in_new_function)
                }
                // Code outside functions mostly serves those around it.
                None => has_any_kill,
            };
            let has_survived = self.has_survived(nearest.as_ref());
            // With no kill anywhere, as under `--only`, a crash is the only thing to report.
            let crashed =
                |mutant: &MutantId| self.findings[mutant].grade.cause() == Some(Cause::Crash);
            let is_all_there_is = !has_any_kill && nearest.as_ref().is_some_and(crashed);
            // The kill of a guard does not show that any test checks a result. That of a value which
            // goes into the result does.
            let is_counted = if has_survived && facts.purpose == PiecePurpose::Result {
                functions_with_a_checked_value.contains(&facts.function)
            } else {
                has_a_kill || !(facts.is_logic || has_survived || is_all_there_is)
            };
            if is_counted {
                continue;
            }
            let inconclusive_row = self.ladder_rows.iter().find(|row| {
                says_nothing(row)
                    && row.unit != Unit::Declaration
                    && settled::lies_in(piece, &row.mutant, self.candidates)
            });
            match (nearest.take(), inconclusive_row) {
                (Some(survivor), _) if has_survived => *fate = Fate::Unkilled(survivor),
                (_, Some(row)) => *fate = Fate::InRow(row.mutant.clone()),
                (Some(own @ MutantId::Piece { .. }), None) => *fate = Fate::Unkilled(own),
                (_, None) => {}
            }
        }
    }

    fn kills(&self) -> impl Iterator<Item = &GradedRow> {
        let rows = self.ladder_rows.iter();
        rows.filter(|row| row.finding.grade == Grade::Killed)
    }

    /// A test may kill the revert of a new function only by asking for its name.
    fn has_killed_row_in(&self, function: FunctionId, is_new: bool) -> bool {
        self.kills().any(|row| {
            !(is_new && row.mutant.reverts_hunks())
                && self.candidates.edits_function(&row.mutant, function)
        })
    }

    /// A test that checks a function's result is the one that would mind the values before it.
    fn share_rows_with_results(&self, fates: &mut BTreeMap<PieceId, Fate>) {
        let surviving_near_miss = |fate: &Fate| match fate {
            Fate::Unkilled(mutant) if is_near_miss(mutant) && self.has_survived(Some(mutant)) => {
                Some(mutant.clone())
            }
            _ => None,
        };
        let mut results = Vec::new();
        for (&piece, fate) in &*fates {
            let facts = self.candidates.facts(piece);
            if facts.purpose == PiecePurpose::Result {
                results.extend(surviving_near_miss(fate).map(|row| (facts.function, row)));
            }
        }
        for (&piece, fate) in fates {
            let facts = self.candidates.facts(piece);
            let result = results
                .iter()
                .find(|(function, _)| *function == facts.function);
            if let Some((_, row)) = result
                && facts.purpose != PiecePurpose::Result
                && surviving_near_miss(fate).is_some()
            {
                *fate = Fate::InRow(row.clone());
            }
        }
    }

    /// Pieces that are graded replace the rows of their hunk that say nothing.
    fn ladder_rows_that_stand(&self, fates: &BTreeMap<PieceId, Fate>) -> Vec<GradedRow> {
        let mut graded: HashSet<HunkId> = HashSet::new();
        let mut counted: HashSet<HunkId> = HashSet::new();
        let mut cited: HashSet<&MutantId> = HashSet::new();
        for (&piece, fate) in fates {
            let facts = self.candidates.facts(piece);
            match fate {
                Fate::Killed(_) | Fate::Unkilled(_) | Fate::InRow(MutantId::Piece { .. }) => {
                    graded.extend(&facts.hunks);
                }
                Fate::InRow(row) => {
                    cited.insert(row);
                }
                Fate::Unsettled(_) if facts.is_logic => counted.extend(&facts.hunks),
                Fate::Unsettled(_) | Fate::Skipped(_) | Fate::Taken => {}
            }
        }
        // Logic is counted only beside a kill, and that is then a row.
        let has_a_kill = self.kills().next().is_some()
            || fates.values().any(|one| matches!(one, Fate::Killed(_)));
        let is_replaced = |row: &GradedRow| {
            let is_counted =
                has_a_kill && counted.contains(&row.hunk) && row.unit != Unit::Declaration;
            says_nothing(row)
                && !cited.contains(&row.mutant)
                && (graded.contains(&row.hunk) || is_counted)
        };
        let mut rows = self.ladder_rows.to_vec();
        rows.retain(|row| !is_replaced(row));
        rows
    }

    fn row_of(&self, piece: PieceId, mutant: &MutantId) -> GradedRow {
        let unit = if is_near_miss(mutant) {
            Unit::Placebo
        } else {
            Unit::Statement
        };
        let hunk = self.candidates.facts(piece).hunks[0];
        GradedRow::new(hunk, unit, mutant.clone(), self.findings[mutant].clone())
    }

    /// Returns the killed row that holds the piece most closely, or else that of another piece of
    /// its function in its hunk.
    fn near_kill<'r>(&self, piece: PieceId, rows: &'r [GradedRow]) -> Option<&'r GradedRow> {
        let facts = self.candidates.facts(piece);
        let closeness = |row: &GradedRow| match row.mutant {
            MutantId::Piece { piece: other, .. } if other == piece => Some(Closeness::OwnRow),
            MutantId::Piece { piece: other, .. } => {
                let is_beside = self.candidates.facts(other).function == facts.function;
                (is_beside && facts.hunks.contains(&row.hunk)).then_some(Closeness::PieceBeside)
            }
            _ if !settled::lies_in(piece, &row.mutant, self.candidates) => facts
                .hunks
                .contains(&row.hunk)
                .then_some(Closeness::SameHunk),
            MutantId::Guard { .. } => Some(Closeness::InGuard),
            MutantId::StandIn { .. } => Some(Closeness::InStandIn),
            MutantId::Revert(_) | MutantId::Group(_) => Some(Closeness::InRevert),
        };
        let killed = rows.iter().filter(|row| row.finding.grade == Grade::Killed);
        let near = killed.filter_map(|row| Some((closeness(row)?, row)));
        near.min_by_key(|(closeness, _)| *closeness)
            .map(|(_, row)| row)
    }

    fn account(&self, piece: PieceId, fate: Fate, rows: &[GradedRow]) -> Account {
        match fate {
            Fate::InRow(mutant) | Fate::Unkilled(mutant) => return Account::Row(mutant),
            Fate::Skipped(reason) => return Account::Skip(reason),
            Fate::Killed(_) | Fate::Taken | Fate::Unsettled(_) => {}
        }
        let facts = self.candidates.facts(piece);
        let mut kills = rows.iter().filter(|row| row.finding.grade == Grade::Killed);
        let in_its_function = kills.clone().find(|row| {
            let function = facts.function;
            function.is_some_and(|function| self.candidates.edits_function(&row.mutant, function))
        });
        let of_its_hunk = rows.iter().find(|row| facts.hunks.contains(&row.hunk));
        let nearest = (self.near_kill(piece, rows))
            .or(in_its_function)
            .or(of_its_hunk)
            .or(kills.next())
            .or(rows.first());
        match nearest {
            Some(row) if row.finding.grade == Grade::Killed => Account::Count(row.mutant.clone()),
            Some(row) => Account::Row(row.mutant.clone()),
            // A ladder's row is replaced only by another row, so there is always one.
            None => Account::Row(MutantId::Revert(facts.hunks[0])),
        }
    }
}

fn says_nothing(row: &GradedRow) -> bool {
    !row.finding.grade.is_informative() && !is_hung_revert(row)
}

fn is_near_miss(mutant: &MutantId) -> bool {
    matches!(
        mutant,
        MutantId::Piece {
            edit: PieceEdit::NearMiss(_),
            ..
        }
    )
}
