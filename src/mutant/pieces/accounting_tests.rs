//! Tests, on programs and test results that are made at random, that no piece drops out unseen.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::select;

use super::Trace;
use crate::change::Change;
use crate::grade::{
    self, Account, Cause, Evidence, Finding, Findings, Grade, GradedRow, MutantId, PieceCandidates,
    PieceEdit, PiecePurpose, Rules, SkipReason,
};
use crate::ids::HunkId;
use crate::mutant::Catalogue;
use crate::testing::{Sample, seeded};

const STATEMENTS: [&str; 12] = [
    "total += 1",
    "total += 2",
    "save(a, retry=True)",
    "save(a, retry=False)",
    "b = a * 3",
    "log.info('x')",
    "if a < 0:\n    raise ValueError",
    "if a < 1:\n    total += 1\nelse:\n    send(b)",
    "for item in a:\n    save(a, retry=True)\n    total += 2",
    "try:\n    send(b)\nexcept OSError:\n    return None",
    "return b",
    "return [a, 1]",
];

fn any_program() -> impl Strategy<Value = String> {
    let body = prop::collection::vec(select(&STATEMENTS[..]), 1..5);
    let head = select(
        &[
            "def f(a):",
            "def f(a, b=1):",
            "@route\ndef g(a):",
            "def h(a):",
        ][..],
    );
    let function = (head, body).prop_map(|(head, body)| {
        format!("{head}\n    {}\n", body.join("\n").replace('\n', "\n    "))
    });
    let constant = select(&["", "MAX = 3\n", "MAX = 4\nMIN = 1\n"][..]);
    (constant, prop::collection::vec(function, 0..3))
        .prop_map(|(constant, functions)| format!("import os\n{constant}{}", functions.concat()))
}

/// Kills come often, so that whole commits are driven now and then.
fn any_grades() -> impl Strategy<Value = Vec<Grade>> {
    let grades = [
        Grade::Killed,
        Grade::Killed,
        Grade::Killed,
        Grade::Inconclusive(Cause::Broken),
        Grade::Inconclusive(Cause::Broken),
        Grade::Inconclusive(Cause::Crash),
        Grade::Inconclusive(Cause::Timeout),
        Grade::Inconclusive(Cause::Flaky),
        Grade::Excused(SkipReason::Logging),
        Grade::Survived,
    ];
    prop::collection::vec(select(grades.to_vec()), 1..6)
}

/// Asks `step` until it has an answer, and gives each mutant that it waits for the next grade.
fn settle<T>(
    findings: &mut Findings,
    grades: &mut impl Iterator<Item = Grade>,
    step: impl Fn(&Findings) -> Result<T, Vec<MutantId>>,
) -> T {
    loop {
        match step(findings) {
            Ok(answer) => return answer,
            Err(mutants) => {
                for mutant in mutants {
                    let grade = if mutant.is_trap() {
                        Grade::Survived
                    } else {
                        grades.next().unwrap()
                    };
                    let finding = Finding {
                        evidence: Some(Evidence::Assertion),
                        ..Finding::new(grade, "")
                    };
                    assert!(findings.insert(mutant, finding).is_none());
                }
            }
        }
    }
}

fn witnessed(change: &Change) -> Vec<HunkId> {
    change.witnessed().into_values().flatten().collect()
}

#[test]
fn each_piece_ends_in_exactly_one_row_skip_or_count() {
    let sample = Sample::new();
    let reach = prop::collection::vec(
        select(&[Some(true), Some(true), Some(false), None][..]),
        1..4,
    );
    proptest!(seeded(300), |(old in any_program(), new in any_program(), grades in any_grades(), reach in reach)| {
        let change = sample.python(&old, &new);
        let (hunks, rules) = (witnessed(&change), Rules::STANDARD);
        let mut catalogue = Catalogue::new(&change, &hunks, rules);
        let known = catalogue.pieces.ids().zip(reach.into_iter().cycle());
        catalogue.pieces.trace = Trace::of(known.filter_map(|(piece, reach)| Some((piece, reach?))));

        let (mut findings, mut grades) = (Findings::new(), grades.into_iter().cycle());
        let ladder_rows = settle(&mut findings, &mut grades, |findings| {
            grade::descend(&hunks, &catalogue, &rules, findings).map_err(|wait| wait.into_mutants())
        });
        let graded = settle(&mut findings, &mut grades, |findings| {
            grade::grade_pieces(&ladder_rows, &catalogue, &rules, findings).map_err(|wait| wait.into_mutants())
        });

        let row_of = |mutant: &MutantId| -> &GradedRow {
            let mut rows = graded.rows.iter().filter(|row| row.mutant == *mutant);
            let row = rows.next().expect("the account names a row");
            assert!(rows.next().is_none());
            row
        };
        prop_assert_eq!(Vec::from_iter(graded.accounts.keys().copied()), PieceCandidates::pieces(&catalogue));
        let mut counted = 0;
        for (&piece, account) in &graded.accounts {
            let facts = catalogue.facts(piece);
            match account {
                Account::Skip(reason) => {
                    let is_excused = ladder_rows.iter().any(|row| row.finding.grade == Grade::Excused(*reason));
                    prop_assert!(is_excused || facts.skip == Some(*reason));
                }
                Account::Row(mutant) => prop_assert_ne!(row_of(mutant).finding.grade, Grade::Killed),
                Account::Count(mutant) => {
                    prop_assert_eq!(row_of(mutant).finding.grade, Grade::Killed);
                    counted += 1;
                    // Only the kill of a hunk that is nothing else can speak for what no test runs.
                    let is_alone = !facts.own_hunks.is_empty() && facts.purpose != PiecePurpose::Path;
                    prop_assert!(is_alone || catalogue.is_reached(piece) != Some(false));
                }
            }
        }
        prop_assert_eq!(graded.rows.iter().map(|row| row.pieces).sum::<usize>(), counted);

        for row in &ladder_rows {
            prop_assert!(!row.finding.grade.is_informative() || row_of(&row.mutant).unit == row.unit);
        }
        for (mutant, finding) in &findings {
            if let MutantId::Piece { edit: PieceEdit::Undo(_), .. } = mutant {
                prop_assert!(!finding.grade.may_be_a_gap() || row_of(mutant).pieces == 0);
            }
        }
    });
}

#[test]
fn each_line_that_the_parent_lacks_lies_in_a_piece_and_each_edit_parses() {
    let sample = Sample::new();
    proptest!(seeded(300), |(old in any_program(), new in any_program())| {
        let change = sample.python(&old, &new);
        let old_lines: HashSet<&str> = old.lines().map(str::trim).collect();
        for (number, line) in new.lines().enumerate() {
            // These only lead into the lines below them, or do nothing.
            let is_a_head = ["try:", "else:", "return None"].contains(&line.trim());
            let is_in_a_piece = change.pieces.iter().any(|piece| piece.lines.contains(&number));
            prop_assert!(is_in_a_piece || is_a_head || old_lines.contains(line.trim()), "{line}");
        }

        let catalogue = Catalogue::new(&change, &witnessed(&change), Rules::STANDARD);
        for piece in catalogue.pieces.ids() {
            for mutant in catalogue.pieces.likely_mutants(piece).into_iter().chain([PieceEdit::Trap.of(piece)]) {
                let mutant = catalogue.mutant(&mutant);
                let edited = mutant.source(&mutant.edits[0]).edited(&mutant.edits[0].splices);
                prop_assert!(edited.parsed_cleanly, "{}", mutant.diff());
            }
        }
    });
}
