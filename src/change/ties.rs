//! Links hunks by the names that they define and use.

use std::collections::{BTreeSet, HashMap};

use super::Change;
use crate::grade::Groups;
use crate::ids::HunkId;
use crate::syntax::{NameScope, Source};
use typed_index_collections::TiVec;

/// Which other hunks each hunk must be reverted with.
pub struct HunkLinks {
    /// By names that come, go or are declared anew.
    by_name: TiVec<HunkId, Vec<HunkId>>,
    /// By locals that stay, and are given another value.
    by_value: TiVec<HunkId, Vec<HunkId>>,
}

impl HunkLinks {
    pub fn new(change: &Change) -> Self {
        let hunks = &change.hunks;
        let names: TiVec<HunkId, _> = (hunks.iter().map(|hunk| (hunk, &change.files[hunk.file])))
            .map(|(hunk, file)| {
                (
                    file.old.names(&hunk.lines.old),
                    file.new.names(&hunk.lines.new),
                )
            })
            .collect();
        let mut users: HashMap<&str, Vec<(HunkId, &NameScope)>> = HashMap::new();
        for (index, (old, new)) in names
            .iter_enumerated()
            .filter(|(index, _)| hunks[*index].may_matter())
        {
            for (name, scope) in old.used.union(&new.used) {
                users.entry(name).or_default().push((index, scope));
            }
        }
        let mut ties = Self {
            by_name: vec![Vec::new(); hunks.len()].into(),
            by_value: vec![Vec::new(); hunks.len()].into(),
        };
        for (index, (old, new)) in names
            .iter_enumerated()
            .filter(|(index, _)| hunks[*index].may_matter())
        {
            let file = &change.files[hunks[index].file];
            let link = |links: &mut TiVec<HunkId, Vec<HunkId>>, name: &str, scope: &NameScope| {
                for &(user, used_in) in users.get(name).into_iter().flatten() {
                    let in_file = hunks[user].file == hunks[index].file;
                    let sees_it = match scope {
                        NameScope::Everywhere => {
                            change.files[hunks[user].file].language == file.language
                        }
                        NameScope::File => in_file && *used_in != NameScope::Everywhere,
                        NameScope::Function(_) => in_file && used_in == scope,
                    };
                    if sees_it && user != index {
                        links[index].push(user);
                        links[user].push(index);
                    }
                }
            };
            old.declared
                .union(&new.declared)
                .for_each(|name| link(&mut ties.by_name, name, &NameScope::Everywhere));
            for binding @ (name, scope) in old.bound.union(&new.bound) {
                let stays = old.bound.contains(binding) && new.bound.contains(binding);
                link(
                    if stays {
                        &mut ties.by_value
                    } else {
                        &mut ties.by_name
                    },
                    name,
                    scope,
                );
            }
            if file.is_new() || file.is_removed {
                link(&mut ties.by_name, &file.path.stem(), &NameScope::Everywhere);
            }
        }
        ties
    }

    /// The sets to revert this hunk in, each wider than the one before: by name, by value, its function, its file.
    pub fn groups(&self, change: &Change, index: HunkId) -> Groups {
        let hunk = &change.hunks[index];
        let source: &Source = &change.files[hunk.file].new;
        let function = source
            .outermost_function_at(hunk.lines.new.start)
            .or(source.outermost_function_at(hunk.lines.new.end.saturating_sub(1)));
        let in_file = || {
            change
                .hunks_of(hunk.file)
                .filter(|&other| change.hunks[other].may_matter())
        };
        let in_function = in_file().filter(|&other| {
            let lines = &change.hunks[other].lines.new;
            function.as_ref().is_some_and(|function| {
                lines.start <= function.lines.end
                    && function.lines.start < lines.end.max(lines.start + 1)
            }) && (lines.is_empty()
                || function
                    .as_ref()
                    .is_some_and(|function| lines.start < function.lines.end))
        });
        let by_name = self.closure([index], false);
        let by_value = self.closure([index], true);
        let function = self.closure(by_value.iter().copied().chain(in_function), false);
        let file = self.closure(function.iter().copied().chain(in_file()), false);
        Groups {
            by_name,
            by_value,
            function,
            file,
        }
    }

    fn closure(&self, start: impl IntoIterator<Item = HunkId>, with_values: bool) -> Vec<HunkId> {
        let mut pending: Vec<HunkId> = start.into_iter().collect();
        let mut found = BTreeSet::new();
        while let Some(index) = pending.pop() {
            if found.insert(index) {
                pending.extend(
                    self.by_name[index]
                        .iter()
                        .chain(self.by_value[index].iter().filter(|_| with_values)),
                );
            }
        }
        found.into_iter().collect()
    }
}
