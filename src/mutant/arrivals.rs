//! The functions that a change brings into each file, and whether the parent had them elsewhere.

use std::collections::HashMap;
use std::sync::OnceLock;

use crate::change::Change;
use crate::ids::FileId;
use crate::syntax::{Function, LineRange, Normalization, Source};
use typed_index_collections::TiVec;

pub struct AddedFunctions<'a> {
    change: &'a Change,
    files: TiVec<FileId, OnceLock<InFile>>,
    /// The words of each function that left a file, by its name.
    departed: OnceLock<HashMap<String, Vec<u64>>>,
}

/// Outermost functions only.
#[derive(Default)]
struct InFile {
    new: Vec<Function>,
    /// Those that came unchanged from another file. One that came and was edited is old code like any other.
    carried: Vec<LineRange>,
}

fn words(source: &Source, function: &Function) -> Vec<u64> {
    source
        .words(&function.lines, Normalization::Typing)
        .collect()
}

impl<'a> AddedFunctions<'a> {
    pub fn new(change: &'a Change) -> Self {
        Self {
            change,
            files: change.files.iter().map(|_| OnceLock::new()).collect(),
            departed: OnceLock::new(),
        }
    }

    pub fn new_in(&self, file: FileId) -> &[Function] {
        &self.in_file(file).new
    }

    pub fn is_carried(&self, file: FileId, line: usize) -> bool {
        self.in_file(file)
            .carried
            .iter()
            .any(|lines| lines.contains(&line))
    }

    fn departed(&self) -> &HashMap<String, Vec<u64>> {
        self.departed.get_or_init(|| {
            let mut departed = HashMap::new();
            for file in &self.change.files {
                let remaining = counts(&file.new.functions());
                let gone = file
                    .old
                    .functions()
                    .into_iter()
                    .filter(|function| !remaining.contains_key(&function.name));
                departed.extend(
                    gone.map(|function| (function.name.clone(), words(&file.old, &function))),
                );
            }
            departed
        })
    }

    fn in_file(&self, index: FileId) -> &InFile {
        self.files[index].get_or_init(|| {
            let (change, file) = (self.change, &self.change.files[index]);
            let functions = file.new.functions();
            let (before, after) = (counts(&file.old.functions()), counts(&functions));
            let mut is_changed = vec![false; file.new.lines.count() + 1];
            change
                .hunks_of(index)
                .flat_map(|hunk| change.hunks[hunk].lines.new.clone())
                .for_each(|line| is_changed[line] = true);
            let (mut found, mut covered) = (InFile::default(), 0);
            for function in functions {
                if function.lines.end <= covered || !is_changed[function.lines.start] {
                    continue;
                }
                // One that only got a new name keeps most of its lines; a namesake, such as a setter, keeps none.
                let code = file.new.code_lines(&function.lines);
                let changed = code.iter().filter(|&&line| is_changed[line]).count();
                let has_arrived = match before.get(&function.name) {
                    None => 2 * changed > code.len(),
                    Some(&count) => changed == code.len() && after[&function.name] > count,
                };
                if has_arrived {
                    covered = function.lines.end;
                    match self.departed().get(&function.name) {
                        None => found.new.push(function),
                        Some(was)
                            if *was == words(&file.new, &function)
                                && self.keeps_its_meaning(&function) =>
                        {
                            found.carried.push(function.lines)
                        }
                        Some(_) => {}
                    }
                }
            }
            found
        })
    }

    /// The same words may name other things in another file.
    fn keeps_its_meaning(&self, function: &Function) -> bool {
        function
            .name
            .split("::")
            .any(|part| self.change.moved.contains(part))
    }
}

fn counts(functions: &[Function]) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    functions
        .iter()
        .for_each(|function| *counts.entry(function.name.clone()).or_default() += 1);
    counts
}
