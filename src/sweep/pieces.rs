//! Has each piece tried that the ladder's rows do not speak for.

use super::tested::Grader;
use super::trace;
use crate::change::PieceKind;
use crate::error::Result;
use crate::grade::{self, Account, GradedRow, LateSkip, MutantId, PieceEdit};
use crate::overlay::OverlayKey;

impl Grader<'_> {
    /// Returns the rows that stand once each piece is accounted for, and the skips of pieces.
    pub(super) fn grade_pieces(
        &mut self,
        rows: &[GradedRow],
    ) -> Result<(Vec<GradedRow>, Vec<LateSkip>)> {
        self.check_now_if_time_is_short()?;
        let open = grade::open_pieces(rows, &self.catalogue);
        let traced = self.unless_spent(|grader| {
            trace::trace(
                grader.sweep,
                &grader.catalogue,
                &open,
                &mut grader.own_tests,
                &mut grader.rest_of_suite,
            )
        })?;
        if let Some(trace) = traced {
            self.catalogue.pieces.trace.update(trace);
        }

        self.own_tests.set_patience(false);
        let graded = loop {
            match grade::grade_pieces(rows, &self.catalogue, &self.sweep.rules, &self.findings) {
                Ok(graded) => break graded,
                Err(pending) => self.try_piece_mutants(pending.into_mutants())?,
            }
        };
        self.own_tests.set_patience(true);

        let mut skips = Vec::new();
        for (piece, account) in graded.accounts {
            if let Account::Skip(reason) = account {
                skips.push(LateSkip::Piece(piece, reason));
            }
        }
        Ok((graded.rows, skips))
    }

    fn try_piece_mutants(&mut self, mutants: Vec<MutantId>) -> Result<()> {
        let mut to_run = Vec::new();
        for id in mutants {
            if self.is_known_to_survive(&id) {
                self.settle_unreached(id)?;
            } else if !self.take_finding_of_twin(&id) {
                to_run.push(id);
            }
        }
        self.try_mutants(&to_run)
    }

    /// The traced run has shown that no test gets to this trap.
    fn is_known_to_survive(&self, id: &MutantId) -> bool {
        match *id {
            MutantId::Piece {
                piece,
                edit: PieceEdit::Trap,
            } => self.catalogue.pieces.trace.is_reached(piece) == Some(false),
            _ => false,
        }
    }

    /// Says whether the commit's tests run the code of this survivor, if that is known already.
    pub(super) fn known_reach(&self, survivor: &MutantId) -> Option<bool> {
        let MutantId::Piece { piece, edit } = *survivor else {
            return None;
        };
        if edit == PieceEdit::Trap {
            return Some(false);
        }
        // The trace has an edit's whole statement, and may have the marks of other tests too.
        let is_edit = self.sweep.change.pieces[piece].kind == PieceKind::Edited;
        if is_edit || self.sweep.rules.tries_rest_of_suite {
            return None;
        }
        self.catalogue.pieces.trace.is_reached(piece)
    }

    /// Gives a mutant the finding of an earlier one that made the very same edit, if there is one.
    fn take_finding_of_twin(&mut self, id: &MutantId) -> bool {
        let key = OverlayKey::of(&self.catalogue.mutant(id).overlay());
        let Some(twin) = self.tried.get(&key) else {
            return false;
        };
        let (finding, log_name) = (self.findings[twin].clone(), self.log_names[twin].clone());
        self.findings.insert(id.clone(), finding);
        self.log_names.insert(id.clone(), log_name);
        true
    }
}
