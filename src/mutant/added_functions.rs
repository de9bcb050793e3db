//! Finds the functions that a change adds to each file, and tells the new ones from those that the
//! parent had in another file.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use typed_index_collections::TiVec;

use crate::change::{Change, ChangedFile};
use crate::ids::FileId;
use crate::syntax::notation::NAME_SEPARATOR;
use crate::syntax::{Function, LineRange, Normalization, Source};

/// Each file is looked at when it is first asked about.
pub struct AddedFunctions<'a> {
    change: &'a Change,
    files: TiVec<FileId, OnceLock<AddedToFile>>,
    /// This has the words of each function that left a file, by its name.
    removed: OnceLock<HashMap<String, Vec<u64>>>,
}

/// Only outermost functions are listed. One that came from another file and was edited is in
/// neither list: it is old code like any other.
#[derive(Default)]
struct AddedToFile {
    new: Vec<Function>,
    /// These are the lines of those that came unchanged from another file.
    moved: Vec<LineRange>,
}

impl<'a> AddedFunctions<'a> {
    pub fn new(change: &'a Change) -> Self {
        Self {
            change,
            files: change.files.keys().map(|_| OnceLock::new()).collect(),
            removed: OnceLock::new(),
        }
    }

    /// Returns the functions of this file that the parent had nowhere.
    pub fn new_in(&self, file: FileId) -> &[Function] {
        &self.added_to(file).new
    }

    /// Whether this line is in a function that came unchanged from another file.
    pub fn has_moved(&self, file: FileId, line: usize) -> bool {
        let moved = &self.added_to(file).moved;
        moved.iter().any(|lines| lines.contains(&line))
    }

    fn added_to(&self, id: FileId) -> &AddedToFile {
        self.files[id].get_or_init(|| {
            let file = &self.change.files[id];
            let mut added = AddedToFile::default();
            for function in outermost_added(self.change, id) {
                let removed = self.removed.get_or_init(|| removed_functions(self.change));
                let Some(old_words) = removed.get(&function.name) else {
                    added.new.push(function);
                    continue;
                };
                if *old_words == words(&file.new, &function) && self.keeps_its_meaning(&function) {
                    added.moved.push(function.lines);
                }
            }
            added
        })
    }

    /// The same words may name other things in another file. They do not if the function, or what
    /// holds it, is among the definitions that were checked for the skip reason `moved`.
    fn keeps_its_meaning(&self, function: &Function) -> bool {
        let moved_names = &self.change.moved_names;
        let mut parts = function.name.split(NAME_SEPARATOR);
        parts.any(|part| moved_names.contains(part))
    }
}

/// Returns the functions that this file did not have, less those that lie inside another of them.
fn outermost_added(change: &Change, id: FileId) -> Vec<Function> {
    let file = &change.files[id];
    let functions = file.new.functions();
    let old_counts = count_by_name(&file.old.functions());
    let new_counts = count_by_name(&functions);
    let changed_lines: HashSet<usize> = change
        .hunks_of(id)
        .flat_map(|hunk| change.hunks[hunk].lines.new.clone())
        .collect();

    let is_added = |function: &Function| {
        let code = file.new.code_lines(&function.lines);
        let changed = code.iter().filter(|line| changed_lines.contains(line));
        match old_counts.get(&function.name) {
            // A function that only got a new name keeps most of its lines.
            None => 2 * changed.count() > code.len(),
            // One more of the same name, such as a setter, keeps none.
            Some(&old_count) => {
                changed.count() == code.len() && new_counts[&function.name] > old_count
            }
        }
    };
    let mut added: Vec<Function> = Vec::new();
    for function in functions {
        let lines = &function.lines;
        let is_nested = added.last().is_some_and(|last| lines.end <= last.lines.end);
        if !is_nested && changed_lines.contains(&lines.start) && is_added(&function) {
            added.push(function);
        }
    }
    added
}

fn removed_functions(change: &Change) -> HashMap<String, Vec<u64>> {
    let mut removed = HashMap::new();
    for ChangedFile { old, new, .. } in &change.files {
        let remaining = count_by_name(&new.functions());
        for function in old.functions() {
            if !remaining.contains_key(&function.name) {
                removed.insert(function.name.clone(), words(old, &function));
            }
        }
    }
    removed
}

fn words(source: &Source, function: &Function) -> Vec<u64> {
    let words = source.words(&function.lines, Normalization::Typing);
    words.collect()
}

fn count_by_name(functions: &[Function]) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for function in functions {
        *counts.entry(function.name.clone()).or_default() += 1;
    }
    counts
}
