//! Tests of the ladder, on hunks that are only described.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;

use crate::grade::*;
use crate::ids::HunkId;
use crate::testing::seeded;

const BROKEN: Grade = Grade::Inconclusive(Cause::Broken);

fn ids(numbers: impl IntoIterator<Item = usize>) -> Vec<HunkId> {
    numbers.into_iter().map(HunkId::from).collect()
}

/// Hunks of one file. Hunks 0 and 1 are tied by a name, as are 2 and 3.
#[derive(Clone, Debug)]
struct Described {
    contents: Vec<HunkContents>,
    groups: Vec<Groups>,
}

impl Candidates for Described {
    fn contents(&self, hunk: HunkId) -> &HunkContents {
        &self.contents[usize::from(hunk)]
    }

    fn groups(&self, hunk: HunkId) -> &Groups {
        &self.groups[usize::from(hunk)]
    }
}

impl Described {
    fn new(contents: Vec<HunkContents>) -> Self {
        let all = 0..contents.len();
        let groups_of = |hunk: usize| {
            let pair = ids(all.clone().filter(|other| other / 2 == hunk / 2));
            Groups {
                by_name: pair.clone(),
                by_value: pair.clone(),
                function: pair,
                file: ids(all.clone()),
            }
        };
        let groups = all.clone().map(groups_of).collect();
        Self { contents, groups }
    }

    /// Goes down the ladder to the end, where `grade` says what becomes of each mutant.
    fn descend(
        &self,
        rules: Rules,
        mut grade: impl FnMut(&MutantId) -> Grade,
    ) -> (Vec<GradedRow>, Findings) {
        let hunks = ids(0..self.contents.len());
        let mut findings = Findings::new();
        loop {
            let pending = match descend(&hunks, self, &rules, &findings) {
                Ok(rows) => return (rows, findings),
                Err(pending) => pending.into_mutants(),
            };
            assert!(!pending.is_empty());
            for mutant in pending {
                let finding = Finding::new(grade(&mutant), "");
                assert!(findings.insert(mutant, finding).is_none(), "asked twice");
            }
        }
    }

    /// Returns the units of the rows where every revert is broken, and all else has this grade.
    fn units(&self, rules: Rules, below_revert: Grade) -> Vec<Unit> {
        let (rows, _) = self.descend(rules, |mutant| match mutant {
            MutantId::Revert(_) => BROKEN,
            _ => below_revert,
        });
        rows.iter().map(|row| row.unit).collect()
    }
}

/// Describes an edit to an old function, with a guard for each item of `holders`.
fn old_logic(holders: &[Option<usize>]) -> HunkContents {
    let guard = |&holder| GuardSite {
        edits: 2,
        holder,
        part: Part::OldCode,
    };
    HunkContents {
        guards: holders.iter().map(guard).collect(),
        is_all_guards: !holders.is_empty(),
        old_logic: OldLogic::InFunction,
        ..HunkContents::default()
    }
}

fn stand_ins(hunk: usize, kind: StandInKind, count: usize) -> StandIns {
    let site = StandInSite {
        hunk: hunk.into(),
        line: 0,
        kind,
    };
    StandIns { site, count }
}

#[test]
fn a_graded_group_takes_the_place_of_its_members_rows() {
    let hunks = Described::new(vec![HunkContents::default(), old_logic(&[])]);
    assert_eq!(hunks.units(Rules::STANDARD, Grade::Killed), [Unit::Group]);
}

#[test]
fn logic_that_no_rung_grades_is_no_declaration() {
    let hunks = Described::new(vec![HunkContents::default(), old_logic(&[])]);
    assert_eq!(
        hunks.units(Rules::STANDARD, BROKEN),
        [Unit::Declaration, Unit::Hunk]
    );
}

#[test]
fn a_guard_inside_a_survivor_gets_a_row_only_under_the_classic_rules() {
    let hunks = Described::new(vec![old_logic(&[None, Some(0)])]);
    assert_eq!(
        hunks.units(Rules::STANDARD, Grade::Survived),
        [Unit::Statement]
    );
    assert_eq!(
        hunks.units(Rules::STANDARD, Grade::Killed),
        [Unit::Statement; 2]
    );
    assert_eq!(
        hunks.units(Rules::CLASSIC, Grade::Survived),
        [Unit::Statement; 2]
    );
}

#[test]
fn a_function_has_survived_if_any_of_its_stand_ins_did() {
    let hunks = Described::new(vec![HunkContents {
        functions: vec![stand_ins(0, StandInKind::Body, 3)],
        ..HunkContents::default()
    }]);
    let (rows, _) = hunks.descend(Rules::STANDARD, |mutant| match mutant {
        MutantId::Revert(_) => BROKEN,
        MutantId::StandIn { choice: 1, .. } => Grade::Survived,
        _ => Grade::Killed,
    });
    let rows: Vec<_> = rows
        .iter()
        .map(|row| (row.unit, row.finding.grade))
        .collect();
    assert_eq!(rows, [(Unit::Placebo, Grade::Survived)]);
}

#[test]
fn a_guard_that_only_crashes_takes_nothing_from_a_killed_hunk() {
    let deep = Rules {
        looks_inside_kills: true,
        ..Rules::STANDARD
    };
    let (rows, _) = Described::new(vec![old_logic(&[None])]).descend(deep, |mutant| match mutant {
        MutantId::Revert(_) => Grade::Killed,
        _ => Grade::Inconclusive(Cause::Crash),
    });
    let grades: Vec<_> = rows.iter().map(|row| row.finding.grade).collect();
    assert_eq!(grades, [Grade::Killed]);
}

#[test]
fn a_crash_borrows_no_kill_from_the_rest_of_the_file() {
    let hunks = Described::new(vec![
        old_logic(&[]),
        HunkContents::default(),
        old_logic(&[]),
    ]);
    let (_, findings) = hunks.descend(Rules::STANDARD, |mutant| {
        if *mutant == MutantId::Revert(2.into()) {
            Grade::Killed
        } else {
            Grade::Inconclusive(Cause::Crash)
        }
    });
    assert!(findings.contains_key(&MutantId::Group(ids([0, 1]))));
    assert!(!findings.contains_key(&MutantId::Group(ids([0, 1, 2]))));
}

fn any_hunk(hunk: usize) -> impl Strategy<Value = HunkContents> {
    let guard = (1..3usize, any::<bool>(), any::<bool>());
    let old_logic = select(
        &[
            OldLogic::None,
            OldLogic::OutsideFunctions,
            OldLogic::InFunction,
        ][..],
    );
    let choices = (
        prop::collection::vec(guard, 0..3),
        old_logic,
        any::<bool>(),
        prop::option::of(0..3usize),
        any::<bool>(),
    );
    choices.prop_map(
        move |(guards, old_logic, is_all_guards, body_stand_ins, has_value)| {
            let mut contents = HunkContents {
                old_logic,
                is_all_guards: is_all_guards && !guards.is_empty(),
                ..HunkContents::default()
            };
            if let Some(count) = body_stand_ins {
                contents
                    .functions
                    .push(stand_ins(hunk, StandInKind::Body, count));
            }
            for (index, (edits, is_nested, is_in_function)) in guards.into_iter().enumerate() {
                let holder = if is_nested {
                    index.checked_sub(1)
                } else {
                    None
                };
                let part = if is_in_function && body_stand_ins.is_some() {
                    Part::NewFunction(0)
                } else {
                    Part::OldCode
                };
                contents.guards.push(GuardSite {
                    edits,
                    holder,
                    part,
                });
            }
            if has_value {
                let stand_ins = stand_ins(hunk, StandInKind::Value, 2);
                contents.values.push(NewValue {
                    stand_ins,
                    part: Part::OldCode,
                });
            }
            contents
        },
    )
}

fn any_change() -> impl Strategy<Value = Described> {
    let hunks = (1..5usize).prop_flat_map(|count| Vec::from_iter((0..count).map(any_hunk)));
    hunks.prop_map(Described::new)
}

fn any_grade() -> impl Strategy<Value = Grade> {
    let causes = select(&[Cause::Crash, Cause::Timeout, Cause::Flaky, Cause::DidNotRun][..]);
    prop_oneof![
        6 => Just(Grade::Killed),
        6 => Just(BROKEN),
        1 => Just(Grade::Survived),
        1 => Just(Grade::Excused(SkipReason::Logging)),
        2 => causes.prop_map(Grade::Inconclusive),
    ]
}

fn is_driven(rows: &[GradedRow]) -> bool {
    let kept = rows
        .iter()
        .filter(|row| !matches!(row.finding.grade, Grade::Excused(_)));
    let tally = Tally {
        rows: kept
            .map(|row| (row.unit, row.finding.grade.outcome()))
            .collect(),
        ..Tally::default()
    };
    tally.verdict() == Verdict::Driven
}

fn edits(mutant: &MutantId, hunk: HunkId) -> bool {
    match mutant {
        MutantId::Revert(own) | MutantId::Guard { hunk: own, .. } => *own == hunk,
        MutantId::StandIn { site, .. } => site.hunk == hunk,
        MutantId::Group(members) => members.contains(&hunk),
        MutantId::Piece { .. } => false,
    }
}

#[test]
fn driven_needs_a_kill_no_survivor_and_no_ungraded_logic() {
    let driven = Cell::new(0);
    let driven_with_an_excuse = Cell::new(0);
    let cases = (
        any_change(),
        prop::collection::vec(any_grade(), 1..30),
        any::<bool>(),
    );
    let check = |(hunks, script, looks_inside_kills): (Described, Vec<Grade>, bool)| {
        let rules = Rules {
            looks_inside_kills,
            ..Rules::STANDARD
        };
        let mut script = script.into_iter().cycle();
        let (rows, findings) = hunks.descend(rules, |_| script.next().unwrap());
        if !is_driven(&rows) {
            return Ok(());
        }
        let grades = || findings.values().map(|finding| finding.grade);
        driven.set(driven.get() + 1);
        if grades().any(|grade| matches!(grade, Grade::Excused(_))) {
            driven_with_an_excuse.set(driven_with_an_excuse.get() + 1);
        }

        prop_assert!(grades().any(|grade| grade == Grade::Killed));
        prop_assert!(!grades().any(Grade::may_be_a_gap));
        for (hunk, contents) in hunks.contents.iter().enumerate() {
            let has_logic = contents.old_logic != OldLogic::None || !contents.functions.is_empty();
            let is_conclusive = findings.iter().any(|(mutant, finding)| {
                edits(mutant, hunk.into()) && finding.grade.is_conclusive()
            });
            prop_assert!(!has_logic || is_conclusive, "hunk {hunk} was never graded");
        }
        Ok(())
    };
    TestRunner::new(seeded(4000)).run(&cases, check).unwrap();
    assert!(
        driven.get() > 500 && driven_with_an_excuse.get() > 50,
        "too few cases were checked"
    );
}
