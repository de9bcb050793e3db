//! Finds the new functions and values of a hunk, whose stand-ins make the `placebo` rows.

use std::collections::{HashMap, HashSet};

use super::hunk_logic::HunkLogic;
use crate::change::WhySkipped;
use crate::grade::{NewValue, Part, StandInKind, StandInSite, StandIns};
use crate::syntax::{LineRange, Splice};

#[derive(Default)]
pub struct HunkStandIns {
    /// These are the new functions that have logic to grade in the hunk.
    pub functions: Vec<StandIns>,
    /// These are the values of the new arms and fields.
    pub values: Vec<NewValue>,
    /// This has the edits for each function and value that starts in the hunk.
    pub edits: HashMap<StandInSite, StandInEdits>,
}

/// The lines of a function or a value, and an edit for each of its stand-ins.
pub struct StandInEdits {
    pub lines: LineRange,
    pub choices: Vec<Splice>,
}

impl HunkStandIns {
    /// A function that a waiver covers goes to `waived`.
    pub fn of(hunk: &HunkLogic, waived: &mut Vec<(LineRange, WhySkipped)>) -> Self {
        let lines_to_grade = hunk.lines_to_grade();
        let mut found = Self::default();
        found.add_functions(hunk, &lines_to_grade, waived);
        found.add_values(hunk, &lines_to_grade);
        found
    }

    fn add_functions(
        &mut self,
        hunk: &HunkLogic,
        lines_to_grade: &[usize],
        waived: &mut Vec<(LineRange, WhySkipped)>,
    ) {
        for function in hunk.new_functions() {
            let lines = function.lines.clone();
            let choices = hunk.file.new.stand_ins(function);
            // A function that spans several hunks is known by the first, so that they share its
            // mutants. That hunk keeps the edits even if all the logic is in the others.
            let site = StandInSite {
                hunk: hunk.first_hunk_of(function),
                line: lines.start,
                kind: StandInKind::Body,
            };
            if let Some(why) = hunk.file.waiver(&lines) {
                if hunk.has_logic_on(&lines) {
                    waived.push((lines.clone(), WhySkipped::waived(why)));
                }
            } else if holds_any(&lines, lines_to_grade) {
                let count = choices.len();
                self.functions.push(StandIns { site, count });
            }
            if site.hunk == hunk.id {
                self.edits.insert(site, StandInEdits { lines, choices });
            }
        }
    }

    fn add_values(&mut self, hunk: &HunkLogic, lines_to_grade: &[usize]) {
        let old_names = names_of_old_values(hunk);
        for (lines, choices) in hunk.file.new.value_stand_ins(&hunk.lines.new) {
            let site = StandInSite {
                hunk: hunk.id,
                line: lines.start,
                kind: StandInKind::Value,
            };
            let is_first_on_its_line = !self.edits.contains_key(&site);
            // A stand-in for an arm or field that the parent had would grade the old code.
            let is_new = !old_names.contains(&hunk.file.new.value_name(lines.start));
            if is_first_on_its_line && is_new && holds_any(&lines, lines_to_grade) {
                let count = choices.len();
                self.values.push(NewValue {
                    stand_ins: StandIns { site, count },
                    part: self.part_holding(hunk, lines.start),
                });
                self.edits.insert(site, StandInEdits { lines, choices });
            }
        }
    }

    /// Says which of `functions` holds this line, if any does.
    pub fn part_holding(&self, hunk: &HunkLogic, line: usize) -> Part {
        if self.functions.is_empty() {
            return Part::OldCode;
        }
        let Some(function) = hunk.new_function_at(line) else {
            return Part::OldCode;
        };
        let is_its_own = |stand_ins: &StandIns| stand_ins.site.line == function.lines.start;
        match self.functions.iter().position(is_its_own) {
            Some(index) => Part::NewFunction(index),
            None => Part::OldCode,
        }
    }
}

/// Returns the names of the arms and fields on the lines that the hunk replaces.
fn names_of_old_values(hunk: &HunkLogic) -> HashSet<Vec<String>> {
    let old = &hunk.file.old;
    old.value_stand_ins(&hunk.lines.old)
        .iter()
        .map(|(lines, _)| old.value_name(lines.start))
        .collect()
}

fn holds_any(range: &LineRange, lines: &[usize]) -> bool {
    lines.iter().any(|line| range.contains(line))
}
