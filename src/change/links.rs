//! Links hunks by the names that they define and use, to make the groups of rung 3.

use std::collections::{BTreeSet, HashMap};

use typed_index_collections::TiVec;

use super::difference::Change;
use crate::grade::Groups;
use crate::ids::HunkId;
use crate::syntax::{LineRange, NameScope, overlap};

/// Says which other hunks each hunk must be reverted with. Every link goes both ways.
pub struct HunkLinks {
    links: TiVec<HunkId, Vec<HunkLink>>,
}

#[derive(Clone, Copy)]
struct HunkLink {
    to: HunkId,
    kind: LinkKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LinkKind {
    /// One hunk uses a name that the other adds, removes or declares anew.
    Name,
    /// One hunk uses a local that stays, and that the other gives another value.
    Value,
}

/// A name whose meaning a hunk may change.
struct AffectedName {
    hunk: HunkId,
    name: String,
    scope: NameScope,
    kind: LinkKind,
}

/// A place where either version of a hunk uses some name.
struct NameUse {
    hunk: HunkId,
    scope: NameScope,
}

/// What all the hunks of a change do with names.
#[derive(Default)]
struct NameIndex {
    affected: Vec<AffectedName>,
    uses: HashMap<String, Vec<NameUse>>,
}

impl NameIndex {
    fn add(&mut self, change: &Change, hunk: HunkId) {
        let file = change.file_of(hunk);
        let lines = &change.hunks[hunk].lines;
        let old = file.old.names(&lines.old);
        let new = file.new.names(&lines.new);

        for (name, scope) in old.used.union(&new.used).cloned() {
            let uses = self.uses.entry(name).or_default();
            uses.push(NameUse { hunk, scope });
        }

        let mut affect = |name: &str, scope: &NameScope, kind| {
            self.affected.push(AffectedName {
                hunk,
                name: name.to_owned(),
                scope: scope.clone(),
                kind,
            });
        };
        for name in old.declared.union(&new.declared) {
            affect(name, &NameScope::Everywhere, LinkKind::Name);
        }
        for (name, scope) in old.bound.symmetric_difference(&new.bound) {
            affect(name, scope, LinkKind::Name);
        }
        for (name, scope) in old.bound.intersection(&new.bound) {
            affect(name, scope, LinkKind::Value);
        }
        // Other code knows a whole file by its stem.
        if file.is_new() || file.is_removed {
            affect(&file.path.stem(), &NameScope::Everywhere, LinkKind::Name);
        }
    }
}

impl AffectedName {
    fn is_seen_by(&self, user: &NameUse, change: &Change) -> bool {
        let is_same_file = change.hunks[user.hunk].file == change.hunks[self.hunk].file;
        match self.scope {
            NameScope::Everywhere => {
                change.file_of(user.hunk).language == change.file_of(self.hunk).language
            }
            // A use with the widest scope is an import, which looks in another file.
            NameScope::File => is_same_file && user.scope != NameScope::Everywhere,
            NameScope::Function(_) => is_same_file && user.scope == self.scope,
        }
    }
}

impl HunkLinks {
    pub fn new(change: &Change) -> Self {
        let mut names = NameIndex::default();
        for (id, hunk) in change.hunks.iter_enumerated() {
            if hunk.may_matter() {
                names.add(change, id);
            }
        }

        let mut links = Self {
            links: vec![Vec::new(); change.hunks.len()].into(),
        };
        for affected in &names.affected {
            for user in names.uses.get(&affected.name).into_iter().flatten() {
                if user.hunk != affected.hunk && affected.is_seen_by(user, change) {
                    links.link(affected.hunk, user.hunk, affected.kind);
                }
            }
        }
        links
    }

    fn link(&mut self, one: HunkId, other: HunkId, kind: LinkKind) {
        self.links[one].push(HunkLink { to: other, kind });
        self.links[other].push(HunkLink { to: one, kind });
    }

    /// Returns the sets to revert this hunk in, each wider than the one before.
    pub fn groups(&self, change: &Change, hunk: HunkId) -> Groups {
        let in_file: Vec<HunkId> = change
            .hunks_of(change.hunks[hunk].file)
            .filter(|&other| change.hunks[other].may_matter())
            .collect();
        let in_function = in_same_function(change, hunk, &in_file);

        let by_name = self.with_linked(vec![hunk], &[LinkKind::Name]);
        let by_value = self.with_linked(vec![hunk], &[LinkKind::Name, LinkKind::Value]);
        let function = self.with_linked([&by_value[..], &in_function].concat(), &[LinkKind::Name]);
        let file = self.with_linked([&function[..], &in_file].concat(), &[LinkKind::Name]);
        Groups {
            by_name,
            by_value,
            function,
            file,
        }
    }

    /// Returns, in order, these hunks and all that links of these kinds lead to from them.
    fn with_linked(&self, mut pending: Vec<HunkId>, kinds: &[LinkKind]) -> Vec<HunkId> {
        let mut found = BTreeSet::new();
        while let Some(hunk) = pending.pop() {
            if !found.insert(hunk) {
                continue;
            }
            for link in &self.links[hunk] {
                if kinds.contains(&link.kind) {
                    pending.push(link.to);
                }
            }
        }
        found.into_iter().collect()
    }
}

/// Returns those of `others` that lie in the function where this hunk starts, or else ends.
fn in_same_function(change: &Change, hunk: HunkId, others: &[HunkId]) -> Vec<HunkId> {
    let source = &change.file_of(hunk).new;
    let lines = &change.hunks[hunk].lines.new;
    let at_start = source.outermost_function_at(lines.start);
    let at_end = source.outermost_function_at(lines.end.saturating_sub(1));
    let Some(function) = at_start.or(at_end) else {
        return Vec::new();
    };
    let is_inside = |other: &HunkId| lies_in(&change.hunks[*other].lines.new, &function.lines);
    others.iter().copied().filter(is_inside).collect()
}

/// A deletion has no lines, and belongs to a function even at its very start or end.
fn lies_in(hunk: &LineRange, function: &LineRange) -> bool {
    if hunk.is_empty() {
        return (function.start..=function.end).contains(&hunk.start);
    }
    overlap(hunk, function)
}
