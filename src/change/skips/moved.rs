//! The skip reason `moved`: a hunk only holds definitions that the change took from another place,
//! and every name in them means what it did.

use std::collections::{HashMap, HashSet};

use typed_index_collections::TiSlice;

use crate::change::cut::ChangedLines;
use crate::change::file::ChangedFile;
use crate::change::hunk::{Hunk, WhySkipped};
use crate::grade::SkipReason;
use crate::ids::{FileId, HunkId};
use crate::syntax::notation::{GLOB_IMPORT, RELATIVE_IMPORT};
use crate::syntax::{Definition, Import, LineRange, Normalization, Source, overlap};

/// Marks the moved hunks. Returns the names of the definitions that moved and kept their meaning.
pub fn mark(
    files: &TiSlice<FileId, ChangedFile>,
    hunks: &mut TiSlice<HunkId, Hunk>,
) -> HashSet<String> {
    let mut regions = changed_regions(files, hunks);
    let moved = MovedDefinitions::among(&regions);
    let mut names = HashSet::new();
    for region in &mut regions {
        region.keep_only_moved(&moved);
        for definition in &region.added {
            names.extend(definition.path.last().cloned());
        }
        for &id in &region.hunks {
            if hunks[id].skip.is_none() && region.is_only_a_move(&hunks[id].lines) {
                hunks[id].skip = Some(WhySkipped::new(SkipReason::Moved));
            }
        }
    }
    names
}

/// The hunks that test code split one run of changed lines into, and the definitions in that run.
/// They are taken together because a definition may hold test code, such as an example.
struct ChangedRegion<'a> {
    file: &'a ChangedFile,
    hunks: Vec<HunkId>,
    removed: Vec<Definition>,
    added: Vec<Definition>,
}

fn changed_regions<'a>(
    files: &'a TiSlice<FileId, ChangedFile>,
    hunks: &TiSlice<HunkId, Hunk>,
) -> Vec<ChangedRegion<'a>> {
    let is_same_run = |&one: &HunkId, &next: &HunkId| {
        let (one, next) = (&hunks[one], &hunks[next]);
        one.file == next.file && one.lines.old.end == next.lines.old.start
    };
    let ids: Vec<HunkId> = hunks.keys().collect();
    let mut regions = Vec::new();
    for run in ids.chunk_by(is_same_run) {
        let (first, last) = (&hunks[run[0]], &hunks[run[run.len() - 1]]);
        let file = &files[first.file];
        let old_lines = first.lines.old.start..last.lines.old.end;
        let new_lines = first.lines.new.start..last.lines.new.end;
        if file.parsed_cleanly() {
            regions.push(ChangedRegion {
                file,
                hunks: run.to_vec(),
                removed: file.old.definitions(&old_lines),
                added: file.new.definitions(&new_lines),
            });
        }
    }
    regions
}

impl ChangedRegion<'_> {
    fn keep_only_moved(&mut self, moved: &MovedDefinitions) {
        self.removed
            .retain(|definition| moved.old_file_of(definition).is_some());
        self.added
            .retain(|definition| moved.keeps_its_meaning(definition, self.file));
    }

    fn is_only_a_move(&self, lines: &ChangedLines) -> bool {
        let adds_nothing_new =
            self.adds_only_what_moved(&lines.new) || self.imports_only_what_left(&lines.new);
        let old = &self.file.old;
        adds_nothing_new && holds_only(old, &lines.old, &self.removed, Normalization::Annotation)
    }

    fn adds_only_what_moved(&self, lines: &LineRange) -> bool {
        // A new file is one hunk, which must also import what its definitions need.
        let ignored = if self.file.is_new() {
            Normalization::Import
        } else {
            Normalization::Annotation
        };
        self.added.iter().any(|added| overlap(&added.lines, lines))
            && holds_only(&self.file.new, lines, &self.added, ignored)
    }

    /// An import may take the very place of the definition that moved away.
    fn imports_only_what_left(&self, lines: &LineRange) -> bool {
        if self.removed.is_empty() {
            return false;
        }
        let has_left = |import: &Import| {
            let mut removed = self.removed.iter();
            removed.any(|definition| definition.path.last() == Some(&import.name))
        };
        let imports = self.file.new.imports(lines);
        !imports.is_empty()
            && imports.iter().all(has_left)
            && holds_only(&self.file.new, lines, &[], Normalization::Import)
    }
}

/// Whether these lines hold nothing but those definitions and what the normalization ignores.
fn holds_only(
    source: &Source,
    lines: &LineRange,
    definitions: &[Definition],
    ignored: Normalization,
) -> bool {
    lines.clone().all(|line| {
        definitions.iter().any(|one| one.lines.contains(&line))
            || source.words(&(line..line + 1), ignored).next().is_none()
    })
}

/// This is equal for a definition before and after it moves.
#[derive(PartialEq, Eq, Hash)]
struct DefinitionKey {
    path: Vec<String>,
    fingerprint: u64,
}

impl DefinitionKey {
    fn of(definition: &Definition) -> Self {
        Self {
            path: definition.path.clone(),
            fingerprint: definition.fingerprint,
        }
    }
}

/// The definitions that a change both removes and adds.
struct MovedDefinitions<'a> {
    old_files: HashMap<DefinitionKey, &'a ChangedFile>,
}

impl<'a> MovedDefinitions<'a> {
    fn among(regions: &[ChangedRegion<'a>]) -> Self {
        let added = regions.iter().flat_map(|region| &region.added);
        let added: HashSet<DefinitionKey> = added.map(DefinitionKey::of).collect();
        let mut old_files = HashMap::new();
        for region in regions {
            for key in region.removed.iter().map(DefinitionKey::of) {
                if added.contains(&key) {
                    old_files.insert(key, region.file);
                }
            }
        }
        Self { old_files }
    }

    fn old_file_of(&self, definition: &Definition) -> Option<&'a ChangedFile> {
        self.old_files.get(&DefinitionKey::of(definition)).copied()
    }

    fn has_left(&self, name: &String, file: &ChangedFile) -> bool {
        self.old_files
            .iter()
            .any(|(key, old_file)| key.path.last() == Some(name) && old_file.path == file.path)
    }

    /// Whether a definition that was added to `to` has moved there, and means what it did.
    fn keeps_its_meaning(&self, definition: &Definition, to: &ChangedFile) -> bool {
        let Some(from) = self.old_file_of(definition) else {
            return false;
        };
        let own_name = definition.path.last().map_or("", String::as_str);
        if from.path == to.path {
            // Of two definitions with one name, their order picks the one that counts.
            let all = to.new.definitions(&(0..to.new.lines.count()));
            let namesakes = all.iter().filter(|other| other.path == definition.path);
            return namesakes.count() <= 1
                && to.new.declarations_of(own_name) == to.old.declarations_of(own_name);
        }
        let mut other_names = definition.free.iter().filter(|name| *name != own_name);
        to.old.declarations_of(own_name) == 0
            && other_names.all(|name| self.means_the_same(name, from, to))
    }

    /// Whether a name means in the new version of `to` what it did in the old version of `from`.
    fn means_the_same(&self, name: &String, from: &ChangedFile, to: &ChangedFile) -> bool {
        use NameOrigin::{Ambient, Declared, Imported};

        if to.new.dialect.may_depend_on_its_file(name) {
            return false;
        }
        match (origin_of(name, &from.old), origin_of(name, &to.new)) {
            // What it names has to have moved too.
            (Declared, Declared) => to.old.declarations_of(name) == 0 && self.has_left(name, from),
            (Imported(old), Imported(new)) => old == new || imports_from(&new, name, from),
            (Declared, Imported(new)) => imports_from(&new, name, from),
            (Imported(old), Declared) => imports_from(&old, name, to),
            (Ambient(old_globs), Ambient(new_globs)) => old_globs == new_globs,
            (Ambient(_), _) | (_, Ambient(_)) => false,
        }
    }
}

/// Where a name that a file uses comes from.
enum NameOrigin {
    Declared,
    /// It is imported from this path.
    Imported(Vec<String>),
    /// It is built in, or one of the glob imports with these paths brings it.
    Ambient(Vec<Vec<String>>),
}

fn origin_of(name: &str, source: &Source) -> NameOrigin {
    if source.declarations_of(name) > 0 {
        return NameOrigin::Declared;
    }
    let mut globs = Vec::new();
    for import in source.imports(&(0..source.lines.count())) {
        if import.name == name {
            return NameOrigin::Imported(import.origin);
        }
        if import.name == GLOB_IMPORT {
            globs.push(import.origin);
        }
    }
    NameOrigin::Ambient(globs)
}

/// Whether an import with this path takes that name from that file.
pub(super) fn imports_from(path: &[String], name: &str, file: &ChangedFile) -> bool {
    let [.., module, imported] = path else {
        return false;
    };
    if imported != name {
        return false;
    }
    let stem = file.path.stem();
    if file.new.dialect.may_stand_for_its_folder(&stem) {
        *module == file.path.parent().name() || module == RELATIVE_IMPORT
    } else {
        *module == stem
    }
}
