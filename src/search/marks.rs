//! Puts probes in and around the survivors' code. Each makes a numbered mark when an input gets there.

use std::collections::{BTreeSet, HashMap};

use super::Search;
use super::edits::TreeEdits;
use crate::mutant::Mutant;
use crate::path::RepoPath;
use crate::syntax::{LineRange, Mention, Source};
use crate::variation::{HarnessFiles, TestVariation};

/// Of a long function, only this many lines above a survivor get a probe.
const MOST_LINES_ABOVE: usize = 25;
/// For code outside functions, this many of the functions that use it get probes.
const MOST_USERS: usize = 12;
const MOST_CALLERS: usize = 3;

pub type Marks = BTreeSet<usize>;

/// Each set includes the one before it. All are empty where no probe could be put.
#[derive(Clone, Default)]
pub struct SurvivorMarks {
    /// These are made by the survivor's own lines.
    pub at: Marks,
    /// These are made by its function, up to there.
    pub near: Marks,
    /// These are made by the functions that call that.
    pub on_the_way: Marks,
}

impl SurvivorMarks {
    pub fn is_reached_by(&self, made: &Marks) -> bool {
        self.at.is_empty() || !self.at.is_disjoint(made)
    }

    pub fn is_neared_by(&self, made: &Marks) -> bool {
        self.near.is_empty() || !self.near.is_disjoint(made)
    }
}

/// Returns the probes, and the marks of each survivor.
pub fn probes(
    search: &Search,
    variation: &dyn TestVariation,
    files: &HarnessFiles,
) -> (TreeEdits, Vec<SurvivorMarks>) {
    let mut placer = ProbePlacer {
        variation,
        files,
        edits: TreeEdits::default(),
        mark_by_place: HashMap::new(),
    };
    let survivors = search.survivors.iter();
    let marks = survivors.map(|one| placer.marks_of(&one.mutant)).collect();
    (placer.edits, marks)
}

struct ProbePlacer<'a> {
    variation: &'a dyn TestVariation,
    files: &'a HarnessFiles,
    edits: TreeEdits,
    /// The lines of one statement get their probes in the same place, and so share one.
    mark_by_place: HashMap<(RepoPath, usize), usize>,
}

impl ProbePlacer<'_> {
    fn marks_of(&mut self, mutant: &Mutant) -> SurvivorMarks {
        let mut marks = SurvivorMarks::default();
        for edit in &mutant.edits {
            let (path, source) = (&mutant.change.files[edit.file].path, mutant.source(edit));
            for lines in &edit.lines {
                let logic = source.logic_lines(lines);
                let first = logic.first().copied().unwrap_or(lines.start);
                let (at, near) = match source.outermost_function_at(first) {
                    Some(function) => around(source, lines, &function.lines),
                    None => users(source, &names_bound_at(source, first)),
                };
                let near = self.place(path, source, near);
                let at = self.place(path, source, at);
                if near.is_empty() && at.is_empty() && !logic.is_empty() {
                    return SurvivorMarks::default();
                }
                marks.at.extend(if at.is_empty() { &near } else { &at });
                marks.near.extend(near.union(&at));
                for caller in callers(source, first) {
                    let (_, on_the_way) = around(source, &(caller.end..caller.end), &caller);
                    marks
                        .on_the_way
                        .extend(self.place(path, source, on_the_way));
                }
            }
        }
        marks.on_the_way.extend(&marks.near);
        marks
    }

    fn place(&mut self, path: &RepoPath, source: &Source, lines: Vec<usize>) -> Marks {
        let mut marks = Marks::new();
        for line in lines {
            let next = self.mark_by_place.len();
            if let Some(probe) = self.variation.probe(source.node_on(line), next, self.files) {
                let place = (path.clone(), probe[0].range.start);
                marks.insert(*self.mark_by_place.entry(place).or_insert_with(|| {
                    self.edits.add(path, probe);
                    next
                }));
            }
        }
        marks
    }
}

/// Returns the lines of a survivor inside a function, and those on the way there.
fn around(source: &Source, lines: &LineRange, function: &LineRange) -> (Vec<usize>, Vec<usize>) {
    let mut own = source.lines_to_probe(lines);
    own.truncate(MOST_LINES_ABOVE);
    let above = source.logic_lines(&(function.start..lines.start));
    let mut near = above[above.len().saturating_sub(MOST_LINES_ABOVE)..].to_vec();
    near.push(function.start);
    (own, near)
}

/// For a few calls of the function on this line, returns the calling function's lines up to the call.
pub fn callers(source: &Source, line: usize) -> Vec<LineRange> {
    let Some(function) = source.outermost_function_at(line) else {
        return Vec::new();
    };
    let (calls, starts) = users(source, &[function.own_name().to_owned()]);
    let callers = starts
        .into_iter()
        .zip(calls)
        .map(|(start, call)| start..call + 1);
    callers
        .filter(|caller| caller.start != function.lines.start)
        .take(MOST_CALLERS)
        .collect()
}

/// Returns the lines in functions that use these names, and the starts of those functions.
fn users(source: &Source, names: &[String]) -> (Vec<usize>, Vec<usize>) {
    let is_test = source.test_mask();
    let mut found = (Vec::new(), Vec::new());
    for token in source.tokens_on(&(0..source.lines.count())) {
        let line = token.lines().start;
        if names.iter().any(|name| name.as_bytes() == token.bytes())
            && !is_test[line]
            && let Some(function) = source.outermost_function_at(line)
        {
            found.0.push(line);
            found.1.push(function.lines.start);
        }
    }
    if found.0.len() > MOST_USERS {
        return Default::default();
    }
    found
}

/// Returns the names that the statement or item on this line binds.
pub fn names_bound_at(source: &Source, line: usize) -> Vec<String> {
    let statement = source.statement_at(line);
    let mut tokens = source.tokens_on(&statement);
    let binds = |mention| matches!(mention, Mention::Declares | Mention::Local | Mention::Sets);
    let first = tokens.find(|token| source.dialect.mention(*token).is_some_and(binds));
    Vec::from_iter(first.map(|token| token.text().into_owned()))
}
