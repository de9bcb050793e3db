//! Reasons, read from the source alone, why a surviving mutant is no gap in the tests.

use std::collections::{BTreeSet, HashSet};

use super::Mutant;
use crate::grade::SkipReason;
use crate::syntax::{Import, Normalization, Source};

pub fn harmless_reason(mutant: &Mutant) -> Option<SkipReason> {
    reason(mutant, |commit, edited| {
        keeps_origins(commit, edited, &mutant.change.moved)
    })
}

/// What kind of change this is, even if it could not be undone alone: an import that annotations need, say.
pub fn apparent_harmless_reason(mutant: &Mutant) -> Option<SkipReason> {
    reason(mutant, |_, _| true)
}

fn reason(
    mutant: &Mutant,
    accepts_imports: impl Fn(&Source, &Source) -> bool,
) -> Option<SkipReason> {
    let lenses = mutant.edits.iter().map(|edit| {
        let commit = mutant.source(edit);
        let edited = commit.edited(&edit.splices);
        commit.first_equal_under(&edited).filter(|&normalization| {
            normalization < Normalization::Import || accepts_imports(commit, &edited)
        })
    });
    Some(
        match lenses.collect::<Option<Vec<_>>>()?.into_iter().max()? {
            Normalization::Format | Normalization::Annotation | Normalization::Typing => {
                SkipReason::Typing
            }
            Normalization::Logging => SkipReason::Logging,
            Normalization::Import => SkipReason::Import,
            Normalization::LastReturn => SkipReason::Equivalent,
        },
    )
}

/// Whether each name that both versions use, or both import, comes from the same place in each, or has `moved`.
fn keeps_origins(one: &Source, other: &Source, moved: &HashSet<String>) -> bool {
    let [these, those] = [one, other].map(|source| source.imports(&(0..source.lines.count())));
    let in_use: BTreeSet<String> = one
        .names_read()
        .intersection(&other.names_read())
        .cloned()
        .collect();
    let origins = |imports: &[Import], name: &str| -> BTreeSet<Vec<String>> {
        imports
            .iter()
            .filter(|import| import.name == name)
            .map(|import| import.origin.clone())
            .collect()
    };
    let has_glob_for = |imports: &[Import], origin: &Vec<String>| {
        origins(imports, "*").iter().any(|glob| {
            glob.split_last().map(|(_, module)| module)
                == origin.split_last().map(|(_, module)| module)
        })
    };
    let is_kept = |name: &String| match [&these, &those].map(|imports| origins(imports, name)) {
        // One glob for another may bring any name from elsewhere.
        [here, there] if name == "*" => here.is_subset(&there) || there.is_subset(&here),
        [here, there] if here.is_empty() => {
            !in_use.contains(name)
                || there
                    .iter()
                    .all(|origin| has_glob_for(&these, origin) || one.is_in_prelude(origin))
        }
        [here, there] if there.is_empty() => {
            !in_use.contains(name)
                || here
                    .iter()
                    .all(|origin| has_glob_for(&those, origin) || one.is_in_prelude(origin))
        }
        [here, there] => here == there,
    };
    these
        .iter()
        .chain(&those)
        .all(|import| moved.contains(&import.name) || is_kept(&import.name))
}
