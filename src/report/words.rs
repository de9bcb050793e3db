//! What every format says about a row, in the same words.

use crate::grade::{Cause, Evidence, FailureClass, Outcome, RunStatus, Unit};
use crate::lang;
use crate::path::RepoPath;
use crate::receipt::{
    CommitReceipt, ProofReceipt, ProofResult, RedReceipt, Row, Span, short, word,
};

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first few names, and how many more there are.
pub fn some_of(names: &[String]) -> String {
    match names {
        [] => "none".to_owned(),
        [first, second, third, rest @ ..] if rest.len() > 1 => {
            format!("{first}, {second}, {third} and {} more", rest.len())
        }
        all => all.join(", "),
    }
}

/// `path:line`, or `path:start-end`.
pub fn place(span: &Span) -> String {
    if span.start == span.end {
        format!("{}:{}", span.path, span.start)
    } else {
        span.label()
    }
}

/// Text from a repository or a test, with nothing in it that a terminal would obey or that would reorder a line.
pub fn plain(text: &str) -> String {
    let is_unsafe = |letter: char| {
        letter.is_control()
            || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    let shown = |letter: char| match letter {
        '\t' => "    ".to_owned(),
        '\u{feff}' => String::new(),
        _ if is_unsafe(letter) => letter.escape_default().to_string(),
        _ => letter.to_string(),
    };
    text.chars().map(shown).collect()
}

/// The start of a text's first line.
pub fn brief(text: &str, length: usize) -> String {
    let line = plain(text.lines().next().unwrap_or_default());
    if line.chars().count() > length {
        line.chars().take(length).chain("...".chars()).collect()
    } else {
        line
    }
}

/// What was done to the code.
fn edit(row: &Row) -> String {
    match row.unit {
        Unit::Hunk | Unit::Declaration if row.reason.starts_with("deleted") => {
            "these deleted lines restored".to_owned()
        }
        Unit::Hunk | Unit::Declaration => "this hunk reverted".to_owned(),
        Unit::Statement => "this guard disarmed".to_owned(),
        Unit::Group if row.members.len() == 1 => "this change reverted".to_owned(),
        Unit::Group => format!("these {} hunks reverted together", row.members.len()),
        Unit::Placebo if row.reason.starts_with("value") => "a stand-in for this value".to_owned(),
        Unit::Placebo => "a stand-in for this function's body".to_owned(),
    }
}

/// One line on what became of a row.
pub fn headline(row: &Row) -> String {
    let test = row.killed_by.first().map_or("a test", String::as_str);
    match (row.outcome, row.evidence, row.cause) {
        _ if row.unit == Unit::Declaration => row.reason.clone(),
        (Outcome::Survived, ..) => format!("every test still passes with {}", edit(row)),
        (Outcome::Killed, Some(Evidence::Reproduced), _) => {
            format!("{test} crashes as it does on the parent")
        }
        (Outcome::Killed, Some(Evidence::Crash), _) => format!("{test} crashes"),
        (Outcome::Killed, ..) => format!("{test} fails"),
        (_, _, Some(Cause::Crash)) => format!(
            "with {}, the code crashes before any check fails",
            edit(row)
        ),
        (_, _, Some(Cause::Timeout)) => format!("with {}, the tests hang", edit(row)),
        (_, _, Some(Cause::Memory)) => format!("with {}, the tests run out of memory", edit(row)),
        (_, _, Some(Cause::Flaky)) => format!("with {}, a test fails only sometimes", edit(row)),
        (_, _, Some(Cause::DidNotRun)) => {
            format!("a test that might fail with {} did not run", edit(row))
        }
        (_, _, Some(Cause::WrongCopy)) => "the tests ran another copy of this code".to_owned(),
        (_, _, Some(Cause::Broken) | None) => {
            format!(
                "with {}, the code does not build or lacks a name that is needed",
                edit(row)
            )
        }
    }
}

/// More that is known about a row.
pub fn notes(row: &Row) -> Vec<String> {
    let members: Vec<String> = row.members.iter().map(place).collect();
    let group = (members.len() > 1).then(|| format!("reverted together: {}", some_of(&members)));
    group.into_iter().chain(meaning(row)).collect()
}

fn meaning(row: &Row) -> Option<String> {
    match (row.outcome, row.reached) {
        _ if row.unit == Unit::Declaration => None,
        (Outcome::Survived, Some(false)) => {
            Some("none of the commit's tests runs this code".to_owned())
        }
        (Outcome::Survived, Some(true)) => {
            Some("tests run this code, and check nothing that the edit changes".to_owned())
        }
        (Outcome::Killed, _) if row.unit == Unit::Group => {
            Some("a killed group shows only that some of its hunks matter".to_owned())
        }
        (Outcome::Killed, _) => None,
        _ => Some(brief(&row.message, 300)).filter(|message| !message.is_empty()),
    }
}

/// What to do about a row.
pub fn advice(row: &Row) -> Option<String> {
    let subject = row
        .function
        .as_ref()
        .map_or("this code".to_owned(), |name| format!("`{name}`"));
    Some(match (row.outcome, row.cause) {
        (Outcome::Killed, _) => return None,
        _ if row.unit == Unit::Declaration => return None,
        (Outcome::Survived, _) => match row.unit {
            _ if row.reached == Some(false) => {
                format!("add a test of {subject} that reaches these lines and checks the result")
            }
            Unit::Statement => format!("add a test of {subject} with an input that needs this guard"),
            Unit::Placebo => format!("add a test of {subject} for which the stand-in gives the wrong answer"),
            _ => format!("add a test of {subject} with an input for which the old code gives another result"),
        },
        (_, Some(Cause::Crash)) => "if a crash is proof enough here, use --count-crashes".to_owned(),
        (_, Some(Cause::Timeout)) => {
            "a hang is never a kill: give the test a bound that it asserts; if it is only slow, raise --timeout"
                .to_owned()
        }
        (_, Some(Cause::Memory)) => "if the tests need that much, raise --memory".to_owned(),
        (_, Some(Cause::Flaky)) => {
            "make that test repeatable, or use --jobs 1 if tests share a port or a file".to_owned()
        }
        (_, Some(Cause::DidNotRun)) => "install or switch on what that test needs, and witness again".to_owned(),
        (_, Some(Cause::WrongCopy)) => "name an environment without that copy with --python".to_owned(),
        (_, Some(Cause::Broken) | None) => {
            "no smaller or larger edit could be graded: check this change by hand, then waive it with the reason"
                .to_owned()
        }
    })
}

/// How to waive a survivor.
pub fn waiver(row: &Row) -> String {
    let path = RepoPath::new(&row.span.path);
    let languages = lang::built_in();
    let language = languages.iter().find(|language| language.is_source(&path));
    match language.and_then(|language| language.about().line_comment) {
        Some(comment) => {
            format!("if behaviour is unchanged, say so above it: {comment} witness: skip <why>")
        }
        None => format!(
            "if behaviour is unchanged, say so in the commit message: Witness-Skip: {path} <why>"
        ),
    }
}

pub fn red_result(receipt: &RedReceipt) -> String {
    match receipt.failure_class {
        FailureClass::Assertion => "strong red".to_owned(),
        FailureClass::Error => "weak red".to_owned(),
        FailureClass::None => "no red".to_owned(),
        FailureClass::NotApplicable => format!(
            "not applicable ({})",
            receipt.cause.map(word).unwrap_or_default()
        ),
    }
}

pub fn red_base(receipt: &RedReceipt) -> String {
    let commit = receipt
        .base_commit
        .as_ref()
        .map_or("no commit".to_owned(), short);
    format!("{commit} ({})", word(receipt.base_provenance))
}

pub fn proof_counts(receipt: &ProofReceipt) -> String {
    let tally = |result| {
        format!(
            "{} {}",
            receipt
                .proofs
                .iter()
                .filter(|proof| proof.result == result)
                .count(),
            word(result)
        )
    };
    [
        ProofResult::RedProofed,
        ProofResult::Inert,
        ProofResult::Vacuous,
        ProofResult::Unprovable,
    ]
    .map(tally)
    .join(", ")
}

/// What a reader should know before the rows.
pub fn remarks(receipt: &CommitReceipt) -> Vec<String> {
    let green_parent = (receipt.parent_run.status == RunStatus::Green).then(|| {
        "the commit's tests are green on its parent too, so they cannot tell the two apart"
            .to_owned()
    });
    let set_aside = receipt.baseline.set_aside.first().map(|first| {
        format!(
            "set aside {}, such as {first}",
            count(receipt.baseline.set_aside.len(), "failing test")
        )
    });
    let blind = receipt
        .blind_to
        .iter()
        .map(|sentence| format!("not covered: {sentence}"));
    green_parent
        .into_iter()
        .chain(set_aside)
        .chain(blind)
        .chain(receipt.notes.iter().cloned())
        .collect()
}

/// What to do where there are no rows to say it.
pub fn next_step(receipt: &CommitReceipt) -> Option<&'static str> {
    Some(match receipt.baseline.status {
        RunStatus::Red => "make those tests pass, or set aside old failures with --allow-red",
        RunStatus::Broken => {
            "see that the tests run in a fresh clone; `witness doctor` shows what was detected, and `setup` in witness.toml can prepare a checkout"
        }
        RunStatus::Timeout => "raise --timeout",
        RunStatus::Empty => {
            "install or switch on what the tests need; `witness doctor` shows what was detected"
        }
        _ if !receipt.untested.is_empty() => {
            "add a test to this commit, or credit a later one with --tests-from REV"
        }
        _ => return None,
    })
}
