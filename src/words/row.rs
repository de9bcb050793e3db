//! The sentences about one row: what became of it, what that means, and what to do.

use super::difference;
use super::phrases::{brief, place, some_of};
use crate::grade::{Cause, Evidence, Outcome, Unit};
use crate::lang;
use crate::path::RepoPath;
use crate::receipt::{Row, RowEdit};
use crate::settings::WRONG_COPY_ADVICE;

const LONGEST_MESSAGE: usize = 300;

/// Says in one line what became of a row.
pub fn headline(row: &Row) -> String {
    if row.unit == Unit::Declaration {
        return row.reason.clone();
    }
    match row.outcome {
        Outcome::Survived if is_unreached_piece(row) => row.reason.clone(),
        Outcome::Survived => format!("every test still passes with {}", edit(row)),
        Outcome::Killed => match row.pieces.map(usize::from) {
            Some(pieces @ 2..) => format!("{} ({pieces} pieces)", how_killed(row)),
            _ => how_killed(row),
        },
        Outcome::Inconclusive => why_inconclusive(row),
    }
}

/// The reason of such a row says it all.
fn is_unreached_piece(row: &Row) -> bool {
    row.edit.is_some_and(|edit| piece_edit(edit).is_none())
}

/// Says what was done to a piece, unless no test reaches it.
fn piece_edit(edit: RowEdit) -> Option<&'static str> {
    match edit {
        RowEdit::Removed => Some("this piece removed"),
        RowEdit::OldText => Some("the old text of this piece"),
        RowEdit::Restored => Some("this deleted piece restored"),
        RowEdit::MovedBack => Some("this statement back in its old place"),
        RowEdit::NearMiss => Some("a wrong value here"),
        RowEdit::FunctionNotCalled
        | RowEdit::ConditionNeverTrue
        | RowEdit::BranchNotTaken
        | RowEdit::ErrorNotProvoked
        | RowEdit::StatementNotRun => None,
    }
}

fn how_killed(row: &Row) -> String {
    let test = row.killed_by.first().map_or("a test", String::as_str);
    match row.evidence {
        Some(Evidence::Reproduced) => format!("{test} crashes or hangs as it does on the parent"),
        Some(Evidence::Crash) => format!("{test} crashes"),
        _ => format!("{test} fails"),
    }
}

fn why_inconclusive(row: &Row) -> String {
    let edit = edit(row);
    match row.cause {
        Some(Cause::Crash) => format!("with {edit}, the code crashes before any check fails"),
        Some(Cause::Timeout) => format!("with {edit}, the tests hang"),
        Some(Cause::Memory) => format!("with {edit}, the tests run out of memory"),
        Some(Cause::Flaky) => format!("with {edit}, a test fails only sometimes"),
        Some(Cause::DidNotRun) => format!("a test that might fail with {edit} did not run"),
        Some(Cause::WrongCopy) => "the tests ran another copy of this code".to_owned(),
        Some(Cause::Budget) => "the budget was spent before this was graded".to_owned(),
        Some(Cause::Broken) | None => {
            format!("with {edit}, the code does not build or lacks a name that is needed")
        }
    }
}

/// Says what was done to the code.
fn edit(row: &Row) -> String {
    if let Some(edit) = row.edit {
        return piece_edit(edit).unwrap_or("a failing line here").to_owned();
    }
    // In a receipt, only the first word of the reason tells these from other rows of their unit.
    let is_deletion = row.reason.starts_with("deleted");
    let is_value = row.reason.starts_with("value");
    match row.unit {
        Unit::Hunk | Unit::Declaration if is_deletion => "these deleted lines restored".to_owned(),
        Unit::Hunk | Unit::Declaration => "this hunk reverted".to_owned(),
        Unit::Statement => "this guard disarmed".to_owned(),
        Unit::Group if row.members.len() == 1 => "this change reverted".to_owned(),
        Unit::Group => format!("these {} hunks reverted together", row.members.len()),
        Unit::Placebo if is_value => "a stand-in for this value".to_owned(),
        Unit::Placebo => "a stand-in for this function's body".to_owned(),
    }
}

/// Says what else is known about a row.
pub fn notes(row: &Row) -> Vec<String> {
    let mut notes = Vec::new();
    if row.members.len() > 1 {
        let members: Vec<String> = row.members.iter().map(place).collect();
        notes.push(format!("reverted together: {}", some_of(&members)));
    }
    notes.extend(explanation(row));
    if let (Some(searched), None) = (&row.searched, &row.difference) {
        notes.push(difference::extent(searched));
    }
    if !row.closest_tests.is_empty() {
        notes.push(format!("closest: {}", row.closest_tests.join(", ")));
    }
    notes
}

fn explanation(row: &Row) -> Option<String> {
    if row.unit == Unit::Declaration {
        return None;
    }
    match (row.outcome, row.reached) {
        (Outcome::Survived, Some(true)) if row.difference.is_some() => None,
        (Outcome::Survived, _) if is_unreached_piece(row) => {
            Some("every test still passes with a line there that fails".to_owned())
        }
        (Outcome::Survived, Some(false)) => {
            Some("none of the commit's tests runs this code".to_owned())
        }
        (Outcome::Survived, Some(true)) => {
            Some("tests run this code, and check nothing that the edit changes".to_owned())
        }
        (Outcome::Killed, _) if row.unit == Unit::Group && row.pieces.is_none() => {
            Some("a killed group shows only that some of its hunks matter".to_owned())
        }
        (Outcome::Killed, _) => None,
        (Outcome::Survived, None) | (Outcome::Inconclusive, _) => {
            let message = brief(&row.message, LONGEST_MESSAGE);
            if message.is_empty() {
                return None;
            }
            Some(message)
        }
    }
}

/// Says each thing that could be done about a row.
pub fn help(row: &Row) -> Vec<String> {
    let mut help = Vec::from_iter(advice(row));
    if row.outcome == Outcome::Survived && row.difference.is_none() {
        let (where_to, waiver) = waiver(row);
        help.push(format!(
            "if behaviour is unchanged, say so {where_to}: {waiver}"
        ));
    }
    help
}

/// Says what to do about a row, if anything.
pub fn advice(row: &Row) -> Option<String> {
    if row.unit == Unit::Declaration {
        return None;
    }
    match row.outcome {
        Outcome::Killed => None,
        Outcome::Survived => Some(test_to_add(row)),
        Outcome::Inconclusive => Some(remedy(row.cause).to_owned()),
    }
}

fn test_to_add(row: &Row) -> String {
    if let Some(found) = &row.difference {
        return difference::advice(found);
    }
    let subject = match &row.function {
        Some(name) => format!("`{name}`"),
        None => "this code".to_owned(),
    };
    let demand = match (row.edit, row.unit) {
        (Some(RowEdit::ConditionNeverTrue), _) => {
            "that makes this condition true and checks the result"
        }
        (Some(RowEdit::ErrorNotProvoked), _) => "that provokes this error and checks it",
        _ if row.reached == Some(false) => "that reaches these lines and checks the result",
        (Some(RowEdit::NearMiss), _) => "that checks this value, and not only that there is one",
        (Some(RowEdit::Removed), _) => "that checks what this piece does",
        (None, Unit::Statement) => "with an input that needs this guard",
        (None, Unit::Placebo) => "for which the stand-in gives the wrong answer",
        _ => "with an input for which the old code gives another result",
    };
    match &row.test_file {
        Some(file) => format!("in {file}, add a test of {subject} {demand}"),
        None => format!("add a test of {subject} {demand}"),
    }
}

fn remedy(cause: Option<Cause>) -> &'static str {
    match cause {
        Some(Cause::Crash) => "if a crash is proof enough here, use --count-crashes",
        Some(Cause::Timeout) => {
            "a hang is never a kill: give the test a bound that it asserts; \
             if it is only slow, raise --timeout"
        }
        Some(Cause::Memory) => "if the tests need that much, raise --memory",
        Some(Cause::Flaky) => {
            "make that test repeatable, or use --jobs 1 if tests share a port or a file"
        }
        Some(Cause::DidNotRun) => "take the skip off that test, or give it what it needs",
        Some(Cause::WrongCopy) => WRONG_COPY_ADVICE,
        Some(Cause::Budget) => "raise --budget, or split the change",
        Some(Cause::Broken) | None => {
            "no smaller or larger edit could be graded: \
             check this change by hand, then waive it with the reason"
        }
    }
}

/// Returns where a waiver for this row goes, and its text. That is a comment, if we know how its
/// language writes one.
pub fn waiver(row: &Row) -> (&'static str, String) {
    let path = RepoPath::new(&row.span.path);
    let languages = lang::built_in();
    let language = languages.iter().find(|language| language.is_source(&path));
    match language.and_then(|language| language.about().line_comment) {
        Some(comment) => {
            let has_one_line = row.span.start == row.span.end;
            let where_to = if has_one_line {
                "above it"
            } else {
                "above each of its statements"
            };
            (where_to, format!("{comment} witness: skip <why>"))
        }
        None => (
            "in the commit message",
            format!("Witness-Skip: {path} <why>"),
        ),
    }
}
