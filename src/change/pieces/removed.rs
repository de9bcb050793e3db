//! Makes pieces of the removed code whose loss something that remains can feel.

use std::collections::HashSet;

use bstr::ByteSlice;

use super::assigned::names_set;
use super::attributes::attributes;
use super::cutter::{Cutter, DraftPiece, RemovedItem, Replacement};
use super::item::Item;
use super::moves::Statements;
use super::piece::PieceKind;
use crate::error::Result;
use crate::project::{FileRole, Project};
use crate::syntax::{Mention, Node, NodeRole, Source};

/// A statement was rewritten, and not lost, if new code has this share of its distinct words.
const SHARE_OF_A_REWRITE: f64 = 0.75;

impl Cutter<'_> {
    /// `project` is the commit's.
    pub fn cut_removed(&mut self, project: &Project) -> Result<()> {
        let new_statements = Statements::within(self.added.clone());
        let mut new_words: HashSet<u64> = self.added.iter().flat_map(|new| new.words()).collect();
        new_words.extend(&self.edited_words);

        for removed in &self.removed {
            let old = removed.item;
            if removed.list.version.changed_file.is_removed || new_statements.has_taken_in(old) {
                continue;
            }
            let remains = Remains { removed, project };
            let is_felt = if old.is_definition() || old.node.function().is_none() {
                remains.misses_definition()?
            } else {
                !is_rewritten(removed, &new_words) && remains.misses_statement()?
            };
            if is_felt {
                let at = removed.restoration.range.clone();
                let draft = DraftPiece::at(PieceKind::Removed, removed.list, at)
                    .undone_by(vec![removed.restoration.clone()])
                    .hidden_by(old.version.first_hiding(old.range()))
                    .replacing(old, &old.range());
                self.drafts.push(draft);
            }
        }
        Ok(())
    }
}

/// Whether new code does the statement's work in another way. To put it back beside that code would
/// change nothing, however good the tests are.
fn is_rewritten(removed: &RemovedItem, new_words: &HashSet<u64>) -> bool {
    let old = removed.item;
    match removed.replacement {
        Replacement::Nothing => false,
        Replacement::SetsTheSameNames => true,
        Replacement::Other => {
            let words: HashSet<u64> = old.words().into_iter().collect();
            let kept = words.intersection(new_words).count();
            old.version.dialect.is_result(old.node)
                || kept as f64 >= SHARE_OF_A_REWRITE * words.len() as f64
        }
    }
}

/// The commit's code, as far as it could miss one removed item.
struct Remains<'r, 'a> {
    removed: &'r RemovedItem<'a>,
    project: &'r Project,
}

impl Remains<'_, '_> {
    /// A statement is missed unless it only set names that are gone too.
    fn misses_statement(&self) -> Result<bool> {
        let old = self.removed.item;
        let names = names_set(old);
        if !old.acts() || names.is_empty() {
            return Ok(old.acts());
        }
        for name in names {
            if self.still_has(name)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn still_has(&self, name: Node) -> Result<bool> {
        let has_it = |scope: Node| {
            let mut tokens = scope.descendants();
            tokens.any(|token| token.is_leaf() && token.bytes() == name.bytes())
        };
        let (old, list) = (self.removed.item, self.removed.list.node);
        match (
            old.version.source.dialect.mention(name),
            list.outermost_function(),
        ) {
            (Some(Mention::Local), Some(function)) => Ok(has_it(function)),
            (Some(Mention::Sets), _) => {
                // A member of another object may be read by any code at all, so only the object's own
                // setting up can be in vain.
                let function = old.node.function();
                let is_setting_up =
                    function.is_some_and(|one| old.version.source.is_constructor(one));
                Ok(
                    !is_setting_up
                        || self.any_file(&name.text(), |source| has_it(source.root()))?,
                )
            }
            _ => Ok(has_it(list.tree.root())),
        }
    }

    /// A definition is missed if it was used with no call that names it, or stood in front of
    /// another of its name.
    fn misses_definition(&self) -> Result<bool> {
        let old = self.removed.item;
        let dialect = old.version.dialect;
        let Some(name) = old.name() else {
            return self.misses_statement();
        };
        if old.is_definition() {
            // An attribute may register what it is put on.
            if dialect.is_used_unnamed(old.node) || attributes(old).into_iter().any(Item::acts) {
                return Ok(self.keeps_what_it_was_for());
            }
        } else if !old.acts() {
            return Ok(false);
        }

        let mut holders = old.node.ancestors();
        let Some(container) = holders.find(|node| node.is(NodeRole::Container)) else {
            let now = self.removed.list.version.source;
            return Ok(!old.is_definition() && now.declarations_of(&name) > 0);
        };
        let bases = dialect.bases(container);
        if bases.is_empty() {
            return Ok(false);
        }
        // A member that is no function mostly sets an option which a base reads.
        if !old.is_definition() || self.is_declared(&name)? {
            return Ok(true);
        }
        self.may_be_called_by_a_library(&name, &bases)
    }

    /// A public method that its own file never called may be there for a base that we cannot read.
    fn may_be_called_by_a_library(&self, name: &str, bases: &[String]) -> Result<bool> {
        let old = self.removed.item;
        let mut tokens = old.version.source.root().descendants();
        let was_called = tokens.any(|token| {
            token.is_leaf() && token.bytes() == name.as_bytes() && !old.node.holds(token)
        });
        if was_called || name.starts_with('_') {
            return Ok(false);
        }
        for base in bases {
            if !self.is_declared(base)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// An implementation for a type that went with it is not missed.
    fn keeps_what_it_was_for(&self) -> bool {
        let old = self.removed.item;
        if !old.is(NodeRole::Container) {
            return true;
        }
        let (before, now) = (old.version.source, self.removed.list.version.source);
        let head = old.node.lines().start;
        let is_gone =
            |name: &String| before.declarations_of(name) > 0 && now.declarations_of(name) == 0;
        !before.spelling(&(head..head + 1)).iter().any(is_gone)
    }

    fn is_declared(&self, name: &str) -> Result<bool> {
        self.any_file(name, |source| source.declarations_of(name) > 0)
    }

    /// Whether this holds of any production file that has this word.
    fn any_file(&self, word: &str, holds: impl Fn(&Source) -> bool) -> Result<bool> {
        let (project, id) = (
            self.project,
            self.removed.list.version.changed_file.language,
        );
        let language = project.language(id);
        for (path, _) in project.tree.iter() {
            if language.is_source(path)
                && project.text(path)?.contains_str(word)
                && project.role(path)? == FileRole::Production(id)
                // A file that is too large to parse is data.
                && project.source(path).is_ok_and(|source| holds(&source))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
