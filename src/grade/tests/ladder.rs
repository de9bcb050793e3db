use std::collections::HashMap;

use proptest::prelude::*;
use proptest::sample::select;

use crate::grade::*;
use crate::testing::seeded;

const BROKEN: Grade = Grade::Inconclusive(Cause::Broken);

#[derive(Clone, Debug)]
struct Made(Vec<(HunkMoves, [Vec<usize>; 4])>);

impl Moves for Made {
    fn hunk(&self, hunk: usize) -> &HunkMoves {
        &self.0[hunk].0
    }

    fn groups(&self, hunk: usize) -> &[Vec<usize>; 4] {
        &self.0[hunk].1
    }
}

impl Made {
    /// Each hunk is tied by name to its pair, and shares a file with all.
    fn of(hunks: Vec<HunkMoves>) -> Self {
        let all = Vec::from_iter(0..hunks.len());
        let groups = |hunk: usize| {
            let pair: Vec<usize> = all
                .iter()
                .copied()
                .filter(|other| other / 2 == hunk / 2)
                .collect();
            [pair.clone(), pair.clone(), pair, all.clone()]
        };
        Self(
            hunks
                .into_iter()
                .enumerate()
                .map(|(hunk, moves)| (moves, groups(hunk)))
                .collect(),
        )
    }

    fn climb(
        &self,
        rungs: Rungs,
        mut grade: impl FnMut(&MutantId) -> Grade,
    ) -> (Vec<Entry>, HashMap<MutantId, Grade>) {
        let (hunks, mut grades) = (Vec::from_iter(0..self.0.len()), HashMap::new());
        loop {
            match climb(&hunks, self, rungs, &grades) {
                Climb::Done(entries) => return (entries, grades),
                Climb::Try(moves) => {
                    assert!(
                        !moves.is_empty()
                            && moves.iter().all(|action| !grades.contains_key(action))
                    );
                    grades.extend(
                        moves
                            .into_iter()
                            .map(|action| (action.clone(), grade(&action))),
                    );
                }
            }
        }
    }

    fn units(&self, grade: impl FnMut(&MutantId) -> Grade) -> Vec<Unit> {
        self.climb(Rungs::default(), grade)
            .0
            .iter()
            .map(|entry| entry.unit)
            .collect()
    }
}

fn logic(guards: &[Option<usize>]) -> HunkMoves {
    let guards: Vec<_> = guards
        .iter()
        .map(|&holder| GuardMoves {
            edits: 2,
            holder,
            function: None,
        })
        .collect();
    HunkMoves {
        is_all_guards: !guards.is_empty(),
        guards,
        old_logic: OldLogic::InFunction,
        ..HunkMoves::default()
    }
}

#[test]
fn a_graded_group_takes_the_place_of_its_members_rows() {
    let made = Made::of(vec![HunkMoves::default(), logic(&[])]);
    assert_eq!(
        made.units(|action| if matches!(action, MutantId::Group(_)) {
            Grade::Killed
        } else {
            BROKEN
        }),
        [Unit::Group]
    );
    assert_eq!(made.units(|_| BROKEN), [Unit::Declaration, Unit::Hunk]);
}

#[test]
fn a_guard_inside_a_survivor_gets_no_row() {
    let made = Made::of(vec![logic(&[None, Some(0)])]);
    let guards = |grade| {
        move |action: &MutantId| {
            if matches!(action, MutantId::Revert(_)) {
                BROKEN
            } else {
                grade
            }
        }
    };
    assert_eq!(made.units(guards(Grade::Survived)), [Unit::Statement]);
    assert_eq!(
        made.units(guards(Grade::Killed)),
        [Unit::Statement, Unit::Statement]
    );
}

#[test]
fn a_crash_borrows_no_kill_from_the_rest_of_the_file() {
    let made = Made::of(vec![logic(&[]), HunkMoves::default(), logic(&[])]);
    let (_, grades) = made.climb(Rungs::default(), |action| match action {
        MutantId::Revert(2) => Grade::Killed,
        _ => Grade::Inconclusive(Cause::Crash),
    });
    assert!(
        grades.contains_key(&MutantId::Group(vec![0, 1]))
            && !grades.contains_key(&MutantId::Group(vec![0, 1, 2]))
    );
}

fn any_change() -> impl Strategy<Value = Made> {
    let guard = (1..3usize, any::<bool>(), any::<bool>());
    let old_logic = select(&[OldLogic::None, OldLogic::Loose, OldLogic::InFunction][..]);
    let hunk = (
        prop::collection::vec(guard, 0..3),
        old_logic,
        any::<bool>(),
        prop::option::of(0..3usize),
        0..2usize,
    );
    prop::collection::vec(hunk, 1..5).prop_map(|hunks| {
        let mut made = Vec::new();
        for (hunk, (guards, old_logic, is_all_guards, stand_ins, values)) in
            hunks.into_iter().enumerate()
        {
            let choices = |is_value, count| Choices {
                spot: StandInSite {
                    hunk,
                    line: 0,
                    is_value,
                },
                count,
                function: None,
            };
            let guard = |(number, (edits, is_nested, is_new)): (usize, _)| GuardMoves {
                edits,
                holder: number.checked_sub(1).filter(|_| is_nested),
                function: stand_ins.filter(|_| is_new).map(|_| 0),
            };
            let guards: Vec<_> = guards.into_iter().enumerate().map(guard).collect();
            made.push(HunkMoves {
                is_all_guards: is_all_guards && !guards.is_empty(),
                guards,
                old_logic,
                functions: stand_ins
                    .map(|count| choices(false, count))
                    .into_iter()
                    .collect(),
                values: (0..values).map(|_| choices(true, 2)).collect(),
            });
        }
        Made::of(made)
    })
}

fn any_grade() -> impl Strategy<Value = Grade> {
    let causes = select(&[Cause::Crash, Cause::Timeout, Cause::Flaky, Cause::DidNotRun][..]);
    prop_oneof![6 => Just(Grade::Killed), 6 => Just(BROKEN), 1 => Just(Grade::Survived), 2 => causes.prop_map(Grade::Inconclusive)]
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn driven_needs_a_kill_no_survivor_and_no_ungraded_logic(
        made in any_change(),
        script in prop::collection::vec(any_grade(), 1..30),
        deep: bool,
    ) {
        let mut script = script.into_iter().cycle();
        let (entries, grades) = made.climb(Rungs { classic: false, deep }, |_| script.next().unwrap());
        let rows = entries.iter().map(|entry| (entry.unit, grades[&entry.shown].outcome())).collect();
        if (Tally { rows, ..Tally::default() }).verdict() != Verdict::Driven {
            return Ok(());
        }
        let killed: Vec<&MutantId> = grades.iter().filter(|(_, grade)| **grade == Grade::Killed).map(|(action, _)| action).collect();
        prop_assert!(!killed.is_empty());
        prop_assert!(!grades.values().any(|grade| grade.may_be_a_gap()));
        for (number, (moves, _)) in made.0.iter().enumerate() {
            let is_tried = |action: &&MutantId| match action {
                MutantId::Revert(hunk) | MutantId::Guard { hunk, .. } | MutantId::StandIn { spot: StandInSite { hunk, .. }, .. } => *hunk == number,
                MutantId::Group(members) => members.contains(&number),
            };
            let has_logic = moves.old_logic != OldLogic::None || !moves.functions.is_empty();
            prop_assert!(!has_logic || killed.iter().any(is_tried), "hunk {number} was never graded");
        }
    }
}
