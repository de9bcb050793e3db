//! Finds the hunks that only hold definitions which the change took from another place.

use std::collections::{HashMap, HashSet};

use super::{ChangedFile, Hunk, WhySkipped};
use crate::grade::SkipReason;
use crate::ids::FileId;
use crate::syntax::{Definition, Import, LineRange, Normalization, Source, overlap};
use typed_index_collections::TiSlice;

/// A definition that some hunk removed, and the file that it left.
type Removed<'a> = HashMap<(Vec<String>, u64), &'a ChangedFile>;

/// Gives the names of the definitions that moved and kept their meaning.
pub fn mark(files: &TiSlice<FileId, ChangedFile>, hunks: &mut [Hunk]) -> HashSet<String> {
    // Test code splits a run of changed lines, and a definition may hold some, as an `impl` holds doctests.
    let is_same_run = |a: &Hunk, b: &Hunk| a.file == b.file && a.lines.old.end == b.lines.old.start;
    let sides = |run: &[Hunk]| {
        let (first, last) = (&run[0].lines, &run[run.len() - 1].lines);
        let file = &files[run[0].file];
        (file.old.parsed_cleanly && file.new.parsed_cleanly).then_some((
            file,
            first.old.start..last.old.end,
            first.new.start..last.new.end,
        ))
    };
    let (mut removed, mut added): (Removed, Removed) = Default::default();
    for (file, old, new) in hunks.chunk_by(is_same_run).filter_map(sides) {
        removed.extend(
            file.old
                .definitions(&old)
                .into_iter()
                .map(|found| (key(&found), file)),
        );
        added.extend(
            file.new
                .definitions(&new)
                .into_iter()
                .map(|found| (key(&found), file)),
        );
    }
    removed.retain(|key, _| added.contains_key(key));
    let mut names = HashSet::new();
    for run in hunks
        .chunk_by_mut(is_same_run)
        .filter(|_| !removed.is_empty())
    {
        let Some((file, old, new)) = sides(run) else {
            continue;
        };
        let (mut arrived, mut left) = (file.new.definitions(&new), file.old.definitions(&old));
        arrived.retain(|found| {
            removed
                .get(&key(found))
                .is_some_and(|from| keeps_its_meaning(found, from, file, &removed))
        });
        left.retain(|found| removed.contains_key(&key(found)));
        names.extend(
            arrived
                .iter()
                .filter_map(|found| found.path.last().cloned()),
        );
        for hunk in run.iter_mut().filter(|hunk| hunk.skip.is_none()) {
            if arrived
                .iter()
                .any(|found| overlap(&found.lines, &hunk.lines.new))
                && holds_only(
                    &file.new,
                    &hunk.lines.new,
                    &arrived,
                    if file.is_new() {
                        Normalization::Import
                    } else {
                        Normalization::Annotation
                    },
                )
                && holds_only(&file.old, &hunk.lines.old, &left, Normalization::Annotation)
            {
                hunk.skip = Some(WhySkipped::new(SkipReason::Moved));
            }
        }
        // An import may take the very place of what moved away: that hunk is then no more than an import.
        for hunk in run
            .iter_mut()
            .filter(|hunk| hunk.skip.is_none() && !left.is_empty())
        {
            let imports = file.new.imports(&hunk.lines.new);
            let is_replaced = |import: &Import| {
                left.iter()
                    .any(|found| found.path.last() == Some(&import.name))
            };
            if !imports.is_empty()
                && imports.iter().all(is_replaced)
                && holds_only(&file.new, &hunk.lines.new, &[], Normalization::Import)
                && holds_only(&file.old, &hunk.lines.old, &left, Normalization::Annotation)
            {
                hunk.skip = Some(WhySkipped::new(SkipReason::Moved));
            }
        }
    }
    names
}

fn key(definition: &Definition) -> (Vec<String>, u64) {
    (definition.path.clone(), definition.fingerprint)
}

fn holds_only(
    source: &Source,
    lines: &LineRange,
    definitions: &[Definition],
    normalization: Normalization,
) -> bool {
    let mut rest = lines
        .clone()
        .filter(|line| !definitions.iter().any(|found| found.lines.contains(line)));
    rest.all(|line| {
        source
            .words(&(line..line + 1), normalization)
            .next()
            .is_none()
    })
}

/// Where a name that a file uses comes from.
enum Meaning {
    Declared,
    Imported(Vec<String>),
    /// Built in, or brought by one of these globs.
    Ambient(Vec<Vec<String>>),
}

fn meaning(source: &Source, name: &str) -> Meaning {
    let imports = source.imports(&(0..source.lines.count()));
    match imports.iter().find(|import| import.name == name) {
        _ if source.declarations_of(name) > 0 => Meaning::Declared,
        Some(import) => Meaning::Imported(import.origin.clone()),
        None => Meaning::Ambient(
            imports
                .into_iter()
                .filter(|import| import.name == "*")
                .map(|import| import.origin)
                .collect(),
        ),
    }
}

fn keeps_its_meaning(
    definition: &Definition,
    from: &ChangedFile,
    to: &ChangedFile,
    moved: &Removed,
) -> bool {
    let own = definition.path.last().map_or("", String::as_str);
    if from.path == to.path {
        // Of two definitions with one name, the order picks the one that counts.
        let namesakes = to
            .new
            .definitions(&(0..to.new.lines.count()))
            .iter()
            .filter(|other| other.path == definition.path)
            .count();
        return namesakes <= 1 && to.new.declarations_of(own) == to.old.declarations_of(own);
    }
    let is_same = |name: &String| match (meaning(&from.old, name), meaning(&to.new, name)) {
        _ if to.new.dialect.may_depend_on_its_file(name) => false,
        (Meaning::Declared, Meaning::Declared) => {
            to.old.declarations_of(name) == 0
                && moved
                    .iter()
                    .any(|((path, _), file)| path.last() == Some(name) && file.path == from.path)
        }
        (Meaning::Imported(was), Meaning::Imported(is)) if was == is => true,
        (Meaning::Declared | Meaning::Imported(_), Meaning::Imported(origin)) => {
            leads_to(&origin, from) && origin.last() == Some(name)
        }
        (Meaning::Imported(origin), Meaning::Declared) => {
            leads_to(&origin, to) && origin.last() == Some(name)
        }
        (Meaning::Ambient(was), Meaning::Ambient(is)) => was == is,
        _ => false,
    };
    to.old.declarations_of(own) == 0
        && definition
            .free
            .iter()
            .filter(|name| *name != own)
            .all(is_same)
}

/// Whether an import with this origin names the module in `file`.
fn leads_to(origin: &[String], changed: &ChangedFile) -> bool {
    let file = &changed.path;
    let is_top = changed.new.dialect.may_stand_for_its_folder(&file.stem());
    let module = if is_top {
        file.parent().name().into_owned()
    } else {
        file.stem().into_owned()
    };
    origin
        .iter()
        .rev()
        .nth(1)
        .is_some_and(|holder| *holder == module || is_top && holder == ".")
}
