//! Gives each doctest an id that stays the same from one mutant to the next.

use std::collections::{BTreeSet, HashMap};

use parking_lot::Mutex;

use crate::path::RepoPath;
use crate::test_id::{TestId, TestName};

/// A doctest's name holds its line, which edits move. So each doctest keeps the name that it had
/// when it first ran, which was in the commit.
#[derive(Default)]
pub struct DoctestNames {
    first_names: Mutex<HashMap<DoctestKey, String>>,
}

/// What tells a doctest from others, wherever it has moved.
#[derive(PartialEq, Eq, Hash)]
struct DoctestKey {
    item: String,
    /// This counts the earlier examples of the same item.
    number: usize,
}

/// The parts of a name such as `src/a.rs - f (line 3)`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RustdocName<'a> {
    /// This is all that stands before the line: the file and the documented item.
    item: &'a str,
    line: usize,
    whole: &'a str,
}

impl<'a> RustdocName<'a> {
    fn parse(whole: &'a str) -> Option<Self> {
        let (item, line) = whole.strip_suffix(')')?.rsplit_once("(line ")?;
        let line = line.parse().ok()?;
        Some(Self { item, line, whole })
    }

    /// From edition 2024, an included example is named for its document, as `src/../README.md`.
    fn is_in(&self, file: &RepoPath, documents: &BTreeSet<RepoPath>) -> bool {
        let written = self.item.split(" - ").next().unwrap_or_default();
        let mut paths = file.folders().filter_map(|folder| folder.resolve(written));
        paths.any(|path| path == *file || documents.contains(&path))
    }
}

impl DoctestNames {
    /// Returns the ids of this file's doctests, by the names that rustdoc gave them in one run.
    pub fn identify<'a>(
        &self,
        file: &RepoPath,
        documents: &BTreeSet<RepoPath>,
        names: impl Iterator<Item = &'a str>,
    ) -> HashMap<&'a str, TestId> {
        let mut names: Vec<RustdocName> = names.filter_map(RustdocName::parse).collect();
        names.retain(|name| name.is_in(file, documents));
        names.sort();

        let mut first_names = self.first_names.lock();
        let mut ids = HashMap::new();
        for of_one_item in names.chunk_by(|one, next| one.item == next.item) {
            for (number, name) in of_one_item.iter().enumerate() {
                let item = name.item.to_owned();
                let first_name = first_names
                    .entry(DoctestKey { item, number })
                    .or_insert_with(|| name.whole.to_owned());
                let id = TestId::new(file.clone(), TestName::doctest(first_name));
                ids.insert(name.whole, id);
            }
        }
        ids
    }
}
