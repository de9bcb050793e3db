//! Every move that the ladder can ask for in one change, and the mutant that each stands for.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use bstr::ByteSlice;

use super::Mutant;
use super::arrivals::Arrivals;
use super::guards::{self, Descent, Traffic};
use crate::change::{Change, Skip, Ties};
use crate::grade::{Choices, GuardMoves, HunkMoves, Moves, MutantId, OldLogic, StandInSite};
use crate::syntax::{Guard, GuardForm, LineRange, Source, Splice, overlap};

pub struct Catalogue<'a> {
    pub change: &'a Change,
    classic: bool,
    hunks: Vec<OnceLock<Inside>>,
    groups: Vec<OnceLock<[Vec<usize>; 4]>>,
    functions: Arrivals<'a>,
    ties: OnceLock<Ties>,
    traffic: OnceLock<Traffic>,
}

/// What lies inside one hunk.
#[derive(Default)]
struct Inside {
    moves: HunkMoves,
    guards: Vec<Guard>,
    stand_ins: HashMap<StandInSite, (LineRange, Vec<Splice>)>,
    waived: Vec<(LineRange, Skip)>,
}

fn slots<T>(count: usize) -> Vec<OnceLock<T>> {
    std::iter::repeat_with(OnceLock::new).take(count).collect()
}

impl<'a> Catalogue<'a> {
    pub fn new(change: &'a Change, classic: bool) -> Self {
        let hunks = change.hunks.len();
        Self {
            change,
            classic,
            hunks: slots(hunks),
            groups: slots(hunks),
            functions: Arrivals::new(change),
            ties: OnceLock::new(),
            traffic: OnceLock::new(),
        }
    }

    pub fn mutant(&self, action: &MutantId) -> Mutant<'a> {
        let within = |hunk: usize, lines: &LineRange, splice: &Splice| {
            Mutant::of(
                self.change,
                self.change.hunks[hunk].file,
                lines.clone(),
                vec![splice.clone()],
            )
        };
        match *action {
            MutantId::Revert(hunk) => Mutant::revert(self.change, &[hunk]),
            MutantId::Group(ref hunks) => Mutant::revert(self.change, hunks),
            MutantId::Guard { hunk, guard, edit } => {
                let guard = &self.inside(hunk).guards[guard];
                within(hunk, &guard.lines, &guard.edits[edit])
            }
            MutantId::StandIn { spot, choice } => {
                let (lines, choices) = &self.inside(spot.hunk).stand_ins[&spot];
                within(spot.hunk, lines, &choices[choice])
            }
        }
    }

    /// The moves that rungs 2 and 4 could make in this hunk.
    pub fn moves_inside(&self, hunk: usize) -> Vec<MutantId> {
        let moves = self.hunk(hunk);
        let guards = moves.guards.iter().enumerate().flat_map(|(guard, moves)| {
            (0..moves.edits).map(move |edit| MutantId::Guard { hunk, guard, edit })
        });
        guards
            .chain(moves.functions.iter().flat_map(Choices::moves))
            .collect()
    }

    /// Whether all of a hunk's logic is in new functions that the parent's code never names. Tests can then reach
    /// them only by a lookup, whose failure is no bug of the parent's.
    pub fn only_adds_api(&self, index: usize) -> bool {
        let (hunk, moves) = (&self.change.hunks[index], self.hunk(index));
        let mut own = self
            .functions
            .new_in(hunk.file)
            .iter()
            .filter(|function| overlap(&function.lines, &hunk.cut.new));
        let is_unknown = |name: &str| {
            !self.change.files[hunk.file]
                .new
                .dialect
                .is_called_implicitly(name)
                && !self.change.files[hunk.file].old.text().contains_str(name)
        };
        hunk.cut.old.is_empty()
            && moves.old_logic == OldLogic::None
            && !moves.functions.is_empty()
            && own.all(|function| function.name.rsplit("::").next().is_some_and(is_unknown))
    }

    /// The parts of a hunk that would have had rows, had they not been waived.
    pub fn waived_inside(&self, hunk: usize) -> &[(LineRange, Skip)] {
        &self.inside(hunk).waived
    }

    fn inside(&self, hunk: usize) -> &Inside {
        self.hunks[hunk].get_or_init(|| {
            let mut inside = Inside::default();
            if !self.classic {
                self.add_logic(hunk, &mut inside);
            }
            self.add_guards(hunk, &mut inside);
            inside
        })
    }

    fn add_logic(&self, index: usize, inside: &mut Inside) {
        let hunk = &self.change.hunks[index];
        let (file, cut) = (&self.change.files[hunk.file], &hunk.cut);
        let logic = self.open_logic(hunk.file, &cut.new);
        let functions = self
            .functions
            .new_in(hunk.file)
            .iter()
            .filter(|function| overlap(&function.lines, &cut.new));
        for function in
            functions.filter(|function| !file.new.logic_lines(&function.lines).is_empty())
        {
            if let Some(why) = file.waiver(&function.lines) {
                inside
                    .waived
                    .push((function.lines.clone(), Skip::waived(why)));
            } else if logic.iter().any(|line| function.lines.contains(line)) {
                // A function that spans several hunks is known by the first.
                let is_first = |&other: &usize| {
                    self.change.hunks[other]
                        .cut
                        .new
                        .contains(&function.lines.start)
                };
                let spot = StandInSite {
                    hunk: self
                        .change
                        .hunks_of(hunk.file)
                        .find(is_first)
                        .unwrap_or(index),
                    line: function.lines.start,
                    is_value: false,
                };
                inside.moves.functions.push(Choices {
                    spot,
                    count: file.new.stand_ins(function).len(),
                    function: None,
                });
            }
        }
        for function in self
            .functions
            .new_in(hunk.file)
            .iter()
            .filter(|function| cut.new.contains(&function.lines.start))
        {
            let spot = StandInSite {
                hunk: index,
                line: function.lines.start,
                is_value: false,
            };
            inside
                .stand_ins
                .insert(spot, (function.lines.clone(), file.new.stand_ins(function)));
        }

        let old: Vec<usize> = logic
            .iter()
            .copied()
            .filter(|&line| !self.is_in_new_function(hunk.file, line))
            .collect();
        let loses_logic = || {
            let remains = |line: &usize| {
                file.old
                    .outermost_function_at(*line)
                    .is_some_and(|was| file.new.functions().iter().any(|is| is.name == was.name))
            };
            file.old.logic_lines(&cut.old).iter().take(1).any(remains)
        };
        inside.moves.old_logic = match () {
            () if !file.new.parsed_cleanly
                || old.iter().any(|&line| file.new.function_at(line).is_some()) =>
            {
                OldLogic::InFunction
            }
            () if old.is_empty() && loses_logic() => OldLogic::InFunction,
            () if old.is_empty() => OldLogic::None,
            () => OldLogic::Loose,
        };

        // A stand-in for an arm or field that the parent had would grade the old code.
        let head = |source: &Source, lines: &LineRange| source.value_name(lines.start);
        let known: HashSet<_> = file
            .old
            .value_stand_ins(&cut.old)
            .iter()
            .map(|(lines, _)| head(&file.old, lines))
            .collect();
        let is_inherited = |lines: &LineRange| known.contains(&head(&file.new, lines));
        for (lines, choices) in file.new.value_stand_ins(&cut.new) {
            let spot = StandInSite {
                hunk: index,
                line: lines.start,
                is_value: true,
            };
            if logic.iter().any(|line| lines.contains(line))
                && !is_inherited(&lines)
                && !inside.stand_ins.contains_key(&spot)
            {
                let function = self.function_holding(hunk.file, inside, lines.start);
                inside.moves.values.push(Choices {
                    spot,
                    count: choices.len(),
                    function,
                });
                inside.stand_ins.insert(spot, (lines, choices));
            }
        }
    }

    /// The lines of logic that are neither waived nor carried over from another place.
    fn open_logic(&self, index: usize, lines: &LineRange) -> Vec<usize> {
        let file = &self.change.files[index];
        let is_open = |&line: &usize| {
            file.waiver(&(line..line + 1)).is_none() && !self.functions.is_carried(index, line)
        };
        file.new
            .logic_lines(lines)
            .into_iter()
            .filter(is_open)
            .collect()
    }

    fn is_in_new_function(&self, file: usize, line: usize) -> bool {
        self.functions
            .new_in(file)
            .iter()
            .any(|function| function.lines.contains(&line))
    }

    /// Which of a hunk's new functions holds this line.
    fn function_holding(&self, file: usize, inside: &Inside, line: usize) -> Option<usize> {
        let function = self
            .functions
            .new_in(file)
            .iter()
            .find(|function| function.lines.contains(&line))?;
        inside
            .moves
            .functions
            .iter()
            .position(|choices| choices.spot.line == function.lines.start)
    }

    fn add_guards(&self, index: usize, inside: &mut Inside) {
        let hunk = &self.change.hunks[index];
        let (file, cut) = (&self.change.files[hunk.file], &hunk.cut);
        let all = file.new.guards(&cut.new);
        let mut descents = vec![Descent::New; all.len()];
        if !self.classic {
            let traffic = self.traffic.get_or_init(|| Traffic::of(self.change));
            descents = guards::descents(&all, &file.old.guards(&cut.old), traffic, |guard| {
                !self.is_in_new_function(hunk.file, guard.lines.start)
            });
        }
        let is_inherited = |number: usize| {
            descents[number] == Descent::Inherited
                || !self.classic && guards::was_a_tail(&all[number], &file.old, &cut.old)
        };
        for (number, guard) in all
            .iter()
            .enumerate()
            .filter(|(number, _)| !is_inherited(*number))
        {
            let edits = if self.classic {
                Vec::from_iter(guard.removal.clone())
            } else {
                guard.edits.clone()
            };
            // A `match` that can be removed whole stands for its arms.
            let is_covered = guard.form == GuardForm::Arm
                && guards::holder(&all, number).is_some_and(|outer| {
                    all[outer].form == GuardForm::Match && !is_inherited(outer)
                });
            let is_idle = || {
                self.functions.is_carried(hunk.file, guard.lines.start)
                    || file.new.logic_lines(&guard.lines).is_empty()
            };
            if edits.is_empty() || is_covered || !self.classic && is_idle() {
                continue;
            }
            match file.waiver(&guard.lines) {
                Some(_)
                    if inside
                        .waived
                        .iter()
                        .any(|(lines, _)| lines.contains(&guard.lines.start)) => {}
                Some(why) => inside.waived.push((guard.lines.clone(), Skip::waived(why))),
                None => inside.guards.push(Guard {
                    edits,
                    ..guard.clone()
                }),
            }
        }
        for (number, guard) in inside.guards.iter().enumerate() {
            let function = (!self.classic)
                .then(|| self.function_holding(hunk.file, inside, guard.lines.start))
                .flatten();
            inside.moves.guards.push(GuardMoves {
                edits: guard.edits.len(),
                holder: guards::holder(&inside.guards, number),
                function,
            });
        }
        let is_outside = |line: &usize| {
            !self.is_in_new_function(hunk.file, *line)
                && !inside.guards.iter().any(|guard| guard.lines.contains(line))
        };
        inside.moves.is_all_guards = !self.classic
            && !inside.guards.is_empty()
            && !descents.contains(&Descent::Doubtful)
            && !self.open_logic(hunk.file, &cut.new).iter().any(is_outside);
    }
}

impl Moves for Catalogue<'_> {
    fn hunk(&self, hunk: usize) -> &HunkMoves {
        &self.inside(hunk).moves
    }

    fn groups(&self, hunk: usize) -> &[Vec<usize>; 4] {
        self.groups[hunk].get_or_init(|| {
            self.ties
                .get_or_init(|| Ties::new(self.change))
                .groups(self.change, hunk)
        })
    }
}
