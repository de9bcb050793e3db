//! Finds the hunks that only hold definitions which the change took from another place.

use std::collections::HashMap;

use super::{ChangedFile, Hunk, Skip, SkipReason};
use crate::path::RepoPath;
use crate::syntax::{Definition, Lens, LineRange, Source};

/// A definition that some hunk removed, and the file that it left.
type Removed<'a> = HashMap<(Vec<String>, u64), &'a ChangedFile>;

pub fn mark(files: &[ChangedFile], hunks: &mut [Hunk]) {
    let is_sound = |hunk: &Hunk| files[hunk.file].old.is_sound && files[hunk.file].new.is_sound;
    let (mut removed, mut added): (Removed, Removed) = Default::default();
    for hunk in hunks.iter().filter(|hunk| is_sound(hunk)) {
        let file = &files[hunk.file];
        removed.extend(file.old.definitions(&hunk.cut.old).into_iter().map(|found| (key(&found), file)));
        added.extend(file.new.definitions(&hunk.cut.new).into_iter().map(|found| (key(&found), file)));
    }
    removed.retain(|key, _| added.contains_key(key));
    if removed.is_empty() {
        return;
    }
    for hunk in hunks.iter_mut().filter(|hunk| hunk.skip.is_none() && is_sound(hunk)) {
        let (file, cut) = (&files[hunk.file], &hunk.cut);
        let (arrived, left) = (file.new.definitions(&cut.new), file.old.definitions(&cut.old));
        let has_moved = |found: &Definition| {
            removed.get(&key(found)).is_some_and(|from| keeps_its_meaning(found, from, file, &removed))
        };
        if !arrived.is_empty()
            && arrived.iter().all(has_moved)
            && left.iter().all(|found| removed.contains_key(&key(found)))
            && holds_only(&file.new, &cut.new, &arrived, if file.is_new() { Lens::Import } else { Lens::Annotation })
            && holds_only(&file.old, &cut.old, &left, Lens::Annotation)
        {
            hunk.skip = Some(Skip::new(SkipReason::Moved));
        }
    }
}

fn key(definition: &Definition) -> (Vec<String>, u64) {
    (definition.path.clone(), definition.fingerprint)
}

fn holds_only(source: &Source, lines: &LineRange, definitions: &[Definition], lens: Lens) -> bool {
    let mut rest = lines.clone().filter(|line| !definitions.iter().any(|found| found.lines.contains(line)));
    rest.all(|line| source.words(&(line..line + 1), lens).next().is_none())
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
            imports.into_iter().filter(|import| import.name == "*").map(|import| import.origin).collect(),
        ),
    }
}

fn keeps_its_meaning(definition: &Definition, from: &ChangedFile, to: &ChangedFile, moved: &Removed) -> bool {
    let own = definition.path.last().map_or("", String::as_str);
    if from.path == to.path {
        // Of two definitions with one name, the order picks the one that counts.
        let namesakes =
            to.new.definitions(&(0..to.new.lines.count())).iter().filter(|other| other.path == definition.path).count();
        return namesakes <= 1 && to.new.declarations_of(own) == to.old.declarations_of(own);
    }
    let is_same = |name: &String| match (meaning(&from.old, name), meaning(&to.new, name)) {
        _ if matches!(&**name, "__name__" | "__file__" | "globals" | "module_path" | "file") => false,
        (Meaning::Declared, Meaning::Declared) => {
            to.old.declarations_of(name) == 0
                && moved.iter().any(|((path, _), file)| path.last() == Some(name) && file.path == from.path)
        }
        (Meaning::Declared, Meaning::Imported(origin)) => leads_to(&origin, &from.path) && origin.last() == Some(name),
        (Meaning::Imported(origin), Meaning::Declared) => leads_to(&origin, &to.path) && origin.last() == Some(name),
        (Meaning::Imported(was), Meaning::Imported(is)) => was == is,
        (Meaning::Ambient(was), Meaning::Ambient(is)) => was == is,
        _ => false,
    };
    to.old.declarations_of(own) == 0 && definition.free.iter().all(is_same)
}

/// Whether an import with this origin names the module in `file`.
fn leads_to(origin: &[String], file: &RepoPath) -> bool {
    let is_top = matches!(&*file.stem(), "__init__" | "mod" | "lib" | "main");
    let module = if is_top { file.parent().name().into_owned() } else { file.stem().into_owned() };
    origin.iter().rev().nth(1).is_some_and(|holder| *holder == module || is_top && holder == ".")
}
