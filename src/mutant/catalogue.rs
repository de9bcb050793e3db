//! Every move that the ladder can ask for in one change, and the mutant that each stands for.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use bstr::ByteSlice;

use super::Mutant;
use super::arrivals::AddedFunctions;
use super::guards::{self, GuardDiff, GuardOrigin};
use crate::change::{Change, HunkLinks, WhySkipped};
use crate::grade::{
    Candidates, GuardSite, HunkContents, MutantId, OldLogic, StandInSite, StandIns,
};
use crate::grade::{Groups, GuardRule, NewValue, Part, Rules, StandInKind};
use crate::ids::{FileId, HunkId};
use crate::syntax::{Guard, GuardForm, LineRange, Source, Splice, overlap};
use typed_index_collections::TiVec;

pub struct Catalogue<'a> {
    pub change: &'a Change,
    rules: Rules,
    hunks: TiVec<HunkId, OnceLock<Inside>>,
    groups: TiVec<HunkId, OnceLock<Groups>>,
    functions: AddedFunctions<'a>,
    ties: OnceLock<HunkLinks>,
    traffic: OnceLock<GuardDiff>,
}

/// What lies inside one hunk.
#[derive(Default)]
struct Inside {
    moves: HunkContents,
    guards: Vec<Guard>,
    stand_ins: HashMap<StandInSite, (LineRange, Vec<Splice>)>,
    waived: Vec<(LineRange, WhySkipped)>,
}

fn slots<T>(count: usize) -> TiVec<HunkId, OnceLock<T>> {
    std::iter::repeat_with(OnceLock::new).take(count).collect()
}

impl<'a> Catalogue<'a> {
    pub fn new(change: &'a Change, rules: Rules) -> Self {
        let hunks = change.hunks.len();
        Self {
            change,
            rules,
            hunks: slots(hunks),
            groups: slots(hunks),
            functions: AddedFunctions::new(change),
            ties: OnceLock::new(),
            traffic: OnceLock::new(),
        }
    }

    pub fn mutant(&self, action: &MutantId) -> Mutant<'a> {
        let within = |hunk: HunkId, lines: &LineRange, splice: &Splice| {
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
            MutantId::StandIn { site, choice } => {
                let (lines, choices) = &self.inside(site.hunk).stand_ins[&site];
                within(site.hunk, lines, &choices[choice])
            }
        }
    }

    /// The moves that rungs 2 and 4 could make in this hunk.
    pub fn mutants_inside(&self, hunk: HunkId) -> Vec<MutantId> {
        let moves = self.contents(hunk);
        let guards = moves.guards.iter().enumerate().flat_map(|(guard, moves)| {
            (0..moves.edits).map(move |edit| MutantId::Guard { hunk, guard, edit })
        });
        guards
            .chain(moves.functions.iter().copied().flat_map(StandIns::mutants))
            .collect()
    }

    /// Whether all of a hunk's logic is in new functions that the parent's code never names. Tests can then reach
    /// them only by a lookup, whose failure is no bug of the parent's.
    pub fn only_adds_api(&self, index: HunkId) -> bool {
        let (hunk, moves) = (&self.change.hunks[index], self.contents(index));
        let mut own = self
            .functions
            .new_in(hunk.file)
            .iter()
            .filter(|function| overlap(&function.lines, &hunk.lines.new));
        let is_unknown = |name: &str| {
            !self.change.files[hunk.file]
                .new
                .dialect
                .is_called_implicitly(name)
                && !self.change.files[hunk.file].old.text().contains_str(name)
        };
        hunk.lines.old.is_empty()
            && moves.old_logic == OldLogic::None
            && !moves.functions.is_empty()
            && own.all(|function| function.name.rsplit("::").next().is_some_and(is_unknown))
    }

    /// The parts of a hunk that would have had rows, had they not been waived.
    pub fn waived_inside(&self, hunk: HunkId) -> &[(LineRange, WhySkipped)] {
        &self.inside(hunk).waived
    }

    fn inside(&self, hunk: HunkId) -> &Inside {
        self.hunks[hunk].get_or_init(|| {
            let mut inside = Inside::default();
            if self.rules.has_groups_and_placebos {
                self.add_logic(hunk, &mut inside);
            }
            self.add_guards(hunk, &mut inside);
            inside
        })
    }

    fn add_logic(&self, index: HunkId, inside: &mut Inside) {
        let hunk = &self.change.hunks[index];
        let (file, cut) = (&self.change.files[hunk.file], &hunk.lines);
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
                    .push((function.lines.clone(), WhySkipped::waived(why)));
            } else if logic.iter().any(|line| function.lines.contains(line)) {
                // A function that spans several hunks is known by the first.
                let is_first = |&other: &HunkId| {
                    self.change.hunks[other]
                        .lines
                        .new
                        .contains(&function.lines.start)
                };
                let site = StandInSite {
                    hunk: self
                        .change
                        .hunks_of(hunk.file)
                        .find(is_first)
                        .unwrap_or(index),
                    line: function.lines.start,
                    kind: StandInKind::Body,
                };
                inside.moves.functions.push(StandIns {
                    site,
                    count: file.new.stand_ins(function).len(),
                });
            }
        }
        for function in self
            .functions
            .new_in(hunk.file)
            .iter()
            .filter(|function| cut.new.contains(&function.lines.start))
        {
            let site = StandInSite {
                hunk: index,
                line: function.lines.start,
                kind: StandInKind::Body,
            };
            inside
                .stand_ins
                .insert(site, (function.lines.clone(), file.new.stand_ins(function)));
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
            () => OldLogic::OutsideFunctions,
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
            let site = StandInSite {
                hunk: index,
                line: lines.start,
                kind: StandInKind::Value,
            };
            if logic.iter().any(|line| lines.contains(line))
                && !is_inherited(&lines)
                && !inside.stand_ins.contains_key(&site)
            {
                let part = self.part_holding(hunk.file, inside, lines.start);
                let stand_ins = StandIns {
                    site,
                    count: choices.len(),
                };
                inside.moves.values.push(NewValue { stand_ins, part });
                inside.stand_ins.insert(site, (lines, choices));
            }
        }
    }

    /// The lines of logic that are neither waived nor carried over from another place.
    fn open_logic(&self, index: FileId, lines: &LineRange) -> Vec<usize> {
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

    fn is_in_new_function(&self, file: FileId, line: usize) -> bool {
        self.functions
            .new_in(file)
            .iter()
            .any(|function| function.lines.contains(&line))
    }

    fn part_holding(&self, file: FileId, inside: &Inside, line: usize) -> Part {
        self.function_holding(file, inside, line)
            .map_or(Part::OldCode, Part::NewFunction)
    }

    /// Which of a hunk's new functions holds this line.
    fn function_holding(&self, file: FileId, inside: &Inside, line: usize) -> Option<usize> {
        let function = self
            .functions
            .new_in(file)
            .iter()
            .find(|function| function.lines.contains(&line))?;
        inside
            .moves
            .functions
            .iter()
            .position(|choices| choices.site.line == function.lines.start)
    }

    fn add_guards(&self, index: HunkId, inside: &mut Inside) {
        let hunk = &self.change.hunks[index];
        let (file, cut) = (&self.change.files[hunk.file], &hunk.lines);
        let only_new = self.rules.guards == GuardRule::DisarmNew;
        let all = file.new.guards(&cut.new);
        let mut descents = vec![GuardOrigin::New; all.len()];
        if only_new {
            let traffic = self.traffic.get_or_init(|| GuardDiff::of(self.change));
            descents = guards::descents(&all, &file.old.guards(&cut.old), traffic, |guard| {
                !self.is_in_new_function(hunk.file, guard.lines.start)
            });
        }
        let is_inherited = |number: usize| {
            descents[number] == GuardOrigin::Inherited
                || only_new && guards::was_a_tail(&all[number], &file.old, &cut.old)
        };
        for (number, guard) in all
            .iter()
            .enumerate()
            .filter(|(number, _)| !is_inherited(*number))
        {
            let edits = if !only_new {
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
            if edits.is_empty() || is_covered || only_new && is_idle() {
                continue;
            }
            match file.waiver(&guard.lines) {
                Some(_)
                    if inside
                        .waived
                        .iter()
                        .any(|(lines, _)| lines.contains(&guard.lines.start)) => {}
                Some(why) => inside
                    .waived
                    .push((guard.lines.clone(), WhySkipped::waived(why))),
                None => inside.guards.push(Guard {
                    edits,
                    ..guard.clone()
                }),
            }
        }
        for (number, guard) in inside.guards.iter().enumerate() {
            let part = if self.rules.has_groups_and_placebos {
                self.part_holding(hunk.file, inside, guard.lines.start)
            } else {
                Part::OldCode
            };
            inside.moves.guards.push(GuardSite {
                edits: guard.edits.len(),
                holder: guards::holder(&inside.guards, number),
                part,
            });
        }
        let is_outside = |line: &usize| {
            !self.is_in_new_function(hunk.file, *line)
                && !inside.guards.iter().any(|guard| guard.lines.contains(line))
        };
        inside.moves.is_all_guards = only_new
            && !inside.guards.is_empty()
            && !descents.contains(&GuardOrigin::Doubtful)
            && !self.open_logic(hunk.file, &cut.new).iter().any(is_outside);
    }
}

impl Candidates for Catalogue<'_> {
    fn contents(&self, hunk: HunkId) -> &HunkContents {
        &self.inside(hunk).moves
    }

    fn groups(&self, hunk: HunkId) -> &Groups {
        self.groups[hunk].get_or_init(|| {
            self.ties
                .get_or_init(|| HunkLinks::new(self.change))
                .groups(self.change, hunk)
        })
    }
}
