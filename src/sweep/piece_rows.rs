//! Says, in a receipt's terms, what was done to a piece.

use crate::change::{Change, PieceKind};
use crate::grade::PieceEdit;
use crate::ids::PieceId;
use crate::receipt::RowEdit;
use crate::syntax::NodeRole;

pub fn row_edit(change: &Change, id: PieceId, edit: PieceEdit) -> RowEdit {
    let piece = &change.pieces[id];
    match (edit, piece.kind) {
        (PieceEdit::NearMiss(_), _) => RowEdit::NearMiss,
        (PieceEdit::Undo(_), PieceKind::Edited) => RowEdit::OldText,
        (PieceEdit::Undo(_), PieceKind::Removed) => RowEdit::Restored,
        (PieceEdit::Undo(_), PieceKind::Moved) => RowEdit::MovedBack,
        (PieceEdit::Undo(_), _) => RowEdit::Removed,
        (PieceEdit::Trap, PieceKind::ErrorExit) => RowEdit::ErrorNotProvoked,
        (PieceEdit::Trap, kind) => {
            let node = change.files[piece.file].new.node(piece.node);
            let is_a_body = node.parent().is_some_and(|one| one.is(NodeRole::Function));
            match kind {
                PieceKind::Branch if is_a_body => RowEdit::FunctionNotCalled,
                PieceKind::Branch if node.is(NodeRole::Consequence) => RowEdit::ConditionNeverTrue,
                PieceKind::Branch => RowEdit::BranchNotTaken,
                PieceKind::Added | PieceKind::Result if node.is(NodeRole::Arm) => {
                    RowEdit::BranchNotTaken
                }
                _ => RowEdit::StatementNotRun,
            }
        }
    }
}

/// Returns the row's `reason`.
pub fn reason(edit: RowEdit) -> &'static str {
    match edit {
        RowEdit::Removed => "piece removed",
        RowEdit::OldText => "old text put back",
        RowEdit::Restored => "deleted piece restored",
        RowEdit::MovedBack => "statement moved back",
        RowEdit::NearMiss => "value replaced by a near miss",
        RowEdit::FunctionNotCalled => "no test calls this function",
        RowEdit::ConditionNeverTrue => "no test makes this condition true",
        RowEdit::BranchNotTaken => "no test takes this branch",
        RowEdit::ErrorNotProvoked => "no test provokes this error",
        RowEdit::StatementNotRun => "no test runs this statement",
    }
}
