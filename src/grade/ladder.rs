//! The ladder: each hunk goes down it until it is graded.
//!
//! [`climb`] is told the grades so far, and answers with the moves to try next or, when none is left, with the rows.
//! It knows hunks and guards only by number.

use std::collections::{HashMap, HashSet};

use super::{Cause, Grade, Unit};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MutantId {
    Revert(usize),
    Guard {
        hunk: usize,
        guard: usize,
        edit: usize,
    },
    Group(Vec<usize>),
    StandIn {
        spot: StandInSite,
        choice: usize,
    },
}

/// A new function, `match` arm or field value, by the hunk and line where it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StandInSite {
    pub hunk: usize,
    pub line: usize,
    pub is_value: bool,
}

/// The stand-ins for one spot.
#[derive(Clone, Debug)]
pub struct Choices {
    pub spot: StandInSite,
    pub count: usize,
    /// For a value, which of the hunk's new functions holds it.
    pub function: Option<usize>,
}

impl Choices {
    pub fn moves(&self) -> impl Iterator<Item = MutantId> + use<> {
        let spot = self.spot;
        (0..self.count).map(move |choice| MutantId::StandIn { spot, choice })
    }
}

#[derive(Clone, Debug)]
pub struct GuardMoves {
    /// How many ways there are to disarm it.
    pub edits: usize,
    /// The earlier guard that it lies in.
    pub holder: Option<usize>,
    /// Which of the hunk's new functions it lies in.
    pub function: Option<usize>,
}

/// The logic that a hunk changes outside new functions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OldLogic {
    #[default]
    None,
    /// Outside any function.
    Loose,
    InFunction,
}

#[derive(Clone, Debug, Default)]
pub struct HunkMoves {
    pub guards: Vec<GuardMoves>,
    pub old_logic: OldLogic,
    /// Whether all of that logic lies in its guards.
    pub is_all_guards: bool,
    /// The new functions that have logic in it.
    pub functions: Vec<Choices>,
    pub values: Vec<Choices>,
}

pub trait Moves {
    fn hunk(&self, hunk: usize) -> &HunkMoves;
    /// The sets to revert a hunk in, each sorted and wider than the last: by name, by value, function, file.
    fn groups(&self, hunk: usize) -> &[Vec<usize>; 4];
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Rungs {
    pub classic: bool,
    pub deep: bool,
}

/// A row or, where the move was excused, a skip.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub hunk: usize,
    pub unit: Unit,
    /// The move whose grade it has.
    pub shown: MutantId,
}

pub enum Climb {
    Try(Vec<MutantId>),
    Done(Vec<Entry>),
}

pub fn climb(
    hunks: &[usize],
    moves: &dyn Moves,
    rungs: Rungs,
    grades: &HashMap<MutantId, Grade>,
) -> Climb {
    let mut ladder = Ladder {
        moves,
        rungs,
        grades,
        wanted: Vec::new(),
    };
    let mut climbed: Vec<(usize, Rows)> = hunks
        .iter()
        .filter_map(|&hunk| Some((hunk, ladder.hunk(hunk)?)))
        .collect();
    let grouped: HashSet<usize> = climbed
        .iter()
        .filter_map(|(_, rows)| rows.group.as_ref())
        .flatten()
        .copied()
        .collect();
    // Values are the last resort, so they wait until every group is known.
    if ladder.wanted.is_empty() {
        climbed
            .iter_mut()
            .filter(|(hunk, _)| !grouped.contains(hunk))
            .for_each(|(hunk, rows)| ladder.values(*hunk, rows));
    }
    if !ladder.wanted.is_empty() {
        ladder.wanted.sort();
        ladder.wanted.dedup();
        return Climb::Try(ladder.wanted);
    }

    let (mut entries, mut shown) = (Vec::new(), HashSet::new());
    for (hunk, rows) in climbed {
        let own = |unit| Entry {
            hunk,
            unit,
            shown: MutantId::Revert(hunk),
        };
        let mut found = rows.entries;
        let is_open = !grades[&MutantId::Revert(hunk)].is_graded();
        if grouped.contains(&hunk) && is_open {
            found.retain(|entry| {
                grades[&entry.shown].is_graded() || grades[&entry.shown].may_be_a_gap()
            });
        } else if is_open
            && found.iter().all(|entry| grades[&entry.shown].is_graded())
            && !rows.ungraded.is_empty()
        {
            found.push(own(Unit::Hunk));
        } else if found.is_empty() {
            found.push(own(Unit::Declaration));
        }
        found.extend(rows.group.map(|members| Entry {
            hunk,
            unit: Unit::Group,
            shown: MutantId::Group(members),
        }));
        entries.extend(
            found
                .into_iter()
                .filter(|entry| shown.insert(entry.shown.clone())),
        );
    }
    Climb::Done(entries)
}

/// A piece of a hunk's logic: one of its new functions or, for `None`, the rest.
type Piece = Option<usize>;

#[derive(Default)]
struct Rows {
    entries: Vec<Entry>,
    /// The members of the group that graded it.
    group: Option<Vec<usize>>,
    ungraded: Vec<Piece>,
}

struct Ladder<'a> {
    moves: &'a dyn Moves,
    rungs: Rungs,
    grades: &'a HashMap<MutantId, Grade>,
    wanted: Vec<MutantId>,
}

/// Each method gives `None` while it waits for a grade, having asked for all that it can.
impl Ladder<'_> {
    fn grade(&mut self, action: &MutantId) -> Option<Grade> {
        let known = self.grades.get(action).copied();
        self.wanted.extend(known.is_none().then(|| action.clone()));
        known
    }

    fn hunk(&mut self, hunk: usize) -> Option<Rows> {
        let revert = self.grade(&MutantId::Revert(hunk))?;
        let goes_on = matches!(revert, Grade::Inconclusive(Cause::Broken | Cause::Crash));
        let mut rows = Rows::default();
        rows.entries.extend((!goes_on).then_some(Entry {
            hunk,
            unit: Unit::Hunk,
            shown: MutantId::Revert(hunk),
        }));
        if !(goes_on || self.rungs.deep && revert == Grade::Killed) {
            return Some(rows);
        }
        let moves = self.moves.hunk(hunk);
        let placebos: Vec<_> = moves
            .functions
            .iter()
            .map(|function| self.stand_ins(function))
            .collect();
        let guards = self.guards(hunk)?;
        let has_graded_guard = |piece: Piece| {
            guards
                .iter()
                .any(|(guard, _, grade)| guard.function == piece && grade.is_graded())
        };
        let in_old_code = || {
            guards
                .iter()
                .filter(|(guard, _, _)| guard.function.is_none())
        };
        let outermost = moves
            .guards
            .iter()
            .filter(|guard| guard.function.is_none() && guard.holder.is_none())
            .count();
        let is_fully_graded = moves.is_all_guards
            && in_old_code().all(|(_, _, grade)| grade.is_graded())
            && in_old_code()
                .filter(|(guard, _, _)| guard.holder.is_none())
                .count()
                == outermost;
        if goes_on && moves.old_logic != OldLogic::None && !is_fully_graded {
            rows.group = self.group(hunk, revert)?;
        }
        let placebos = placebos.into_iter().collect::<Option<Vec<_>>>()?;

        let has_graded_placebo = |piece: Piece| {
            piece.is_some_and(|function| {
                placebos[function]
                    .as_ref()
                    .is_some_and(|(_, grade)| grade.is_graded())
            })
        };
        for (guard, shown, grade) in &guards {
            rows.entries.extend(
                (grade.is_graded() || grade.may_be_a_gap() || !has_graded_placebo(guard.function))
                    .then(|| Entry {
                        hunk,
                        unit: Unit::Statement,
                        shown: shown.clone(),
                    }),
            );
        }
        for (function, placebo) in placebos.iter().enumerate() {
            let has_guard_rows = guards
                .iter()
                .any(|(guard, _, _)| guard.function == Some(function));
            match placebo {
                // A stand-in that only crashes or hangs adds nothing to what the guards showed.
                Some((_, Grade::Inconclusive(Cause::Crash | Cause::Timeout | Cause::Memory)))
                    if has_guard_rows || !goes_on => {}
                Some((shown, _)) => rows.entries.push(Entry {
                    hunk,
                    unit: Unit::Placebo,
                    shown: shown.clone(),
                }),
                None => {}
            }
            rows.ungraded.extend(
                (!has_graded_placebo(Some(function)) && !has_graded_guard(Some(function)))
                    .then_some(Some(function)),
            );
        }
        let is_old_logic_graded = match moves.old_logic {
            OldLogic::None => true,
            OldLogic::Loose => rows
                .entries
                .iter()
                .any(|entry| self.grades[&entry.shown].is_graded()),
            OldLogic::InFunction => has_graded_guard(None),
        };
        rows.ungraded.extend((!is_old_logic_graded).then_some(None));
        rows.ungraded.retain(|_| goes_on);
        Some(rows)
    }

    /// Each guard that gets a row, with the edit that stands for it.
    fn guards(&mut self, hunk: usize) -> Option<Vec<(GuardMoves, MutantId, Grade)>> {
        let guards = &self.moves.hunk(hunk).guards;
        let mut rows = Vec::new();
        // For each guard, whether those inside it are to be tried; `None` until that is known.
        let mut opens: Vec<Option<bool>> = Vec::new();
        for (guard, moves) in guards.iter().enumerate() {
            let is_open = moves
                .holder
                .filter(|_| !self.rungs.classic)
                .map_or(Some(true), |holder| opens[holder]);
            opens.push(is_open);
            for edit in (0..moves.edits).filter(|_| is_open == Some(true)) {
                let action = MutantId::Guard { hunk, guard, edit };
                match self.grade(&action) {
                    Some(Grade::Inconclusive(Cause::Broken)) if !self.rungs.classic => continue,
                    Some(grade) => {
                        opens[guard] = Some(!matches!(grade, Grade::Survived | Grade::Excused));
                        rows.push((moves.clone(), action, grade));
                    }
                    None => opens[guard] = None,
                }
                break;
            }
        }
        opens.iter().all(Option::is_some).then_some(rows)
    }

    /// The members of the narrowest group that could be graded.
    fn group(&mut self, hunk: usize, revert: Grade) -> Option<Option<Vec<usize>>> {
        let (mut tried, mut grade) = (&vec![hunk], revert);
        for (width, members) in self.moves.groups(hunk).iter().enumerate() {
            // After a crash, hunks that share only a function or a file would lend it their kills.
            let may_widen = grade == Grade::Inconclusive(Cause::Broken)
                || grade == Grade::Inconclusive(Cause::Crash) && width < 2;
            if may_widen && members != tried {
                (tried, grade) = (members, self.grade(&MutantId::Group(members.clone()))?);
            }
        }
        Some((grade.is_graded() || grade.may_be_a_gap()).then(|| tried.clone()))
    }

    /// The stand-in that speaks for them all, unless none compiles.
    fn stand_ins(&mut self, choices: &Choices) -> Option<Option<(MutantId, Grade)>> {
        let grades: Vec<_> = choices
            .moves()
            .map(|action| Some((action.clone(), self.grade(&action)?)))
            .collect();
        let rank = |grade: Grade| match grade {
            Grade::Survived => Some(0),
            // It might have survived.
            Grade::Inconclusive(Cause::DidNotRun | Cause::Flaky | Cause::WrongCopy) => Some(1),
            Grade::Killed => Some(2),
            Grade::Excused => Some(3),
            Grade::Inconclusive(Cause::Crash | Cause::Timeout | Cause::Memory) => Some(4),
            Grade::Inconclusive(Cause::Broken) => None,
        };
        let known = grades.into_iter().collect::<Option<Vec<_>>>()?;
        Some(
            known
                .into_iter()
                .filter(|(_, grade)| rank(*grade).is_some())
                .min_by_key(|(_, grade)| rank(*grade)),
        )
    }

    fn values(&mut self, hunk: usize, rows: &mut Rows) {
        let open = rows.ungraded.clone();
        for value in open
            .first()
            .map_or(&[][..], |_| &self.moves.hunk(hunk).values)
            .iter()
            .filter(|value| open.contains(&value.function))
        {
            if let Some(Some((shown, _))) = self
                .stand_ins(value)
                .map(|best| best.filter(|(_, grade)| grade.is_graded() || grade.may_be_a_gap()))
            {
                rows.entries.push(Entry {
                    hunk,
                    unit: Unit::Placebo,
                    shown,
                });
                rows.ungraded.retain(|piece| *piece != value.function);
            }
        }
    }
}
