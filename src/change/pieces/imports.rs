//! Makes pieces of the imports that give a name another origin, or that are there for their effect.
//!
//! Any other import comes and goes with the code that uses it, whose pieces speak for it.

use std::collections::HashSet;

use super::cutter::{Cutter, DraftPiece};
use super::item::{Item, Version};
use super::piece::PieceKind;
use crate::syntax::{Import, NodeRole, Normalization, Splice};

impl<'a> Cutter<'a> {
    pub fn compare_imports(
        &mut self,
        old: &'a Version<'a>,
        new: &'a Version<'a>,
        moved_names: &HashSet<String>,
    ) {
        let (before, after) = (imports(old), imports(new));
        let has =
            |list: &[(Item, Import)], import: &Import| list.iter().any(|(_, one)| one == import);
        let mut gained = after.clone();
        gained.retain(|(_, import)| !has(&before, import) && !moved_names.contains(&import.name));
        if gained.is_empty() {
            return;
        }
        let names_read = new.source.names_read();

        for of_statement in gained.chunk_by(|(one, _), (next, _)| one.node == next.node) {
            let statement = of_statement[0].0;
            let earlier = before.iter().find(|(_, lost)| {
                !has(&after, lost) && of_statement.iter().any(|(_, one)| one.name == lost.name)
            });
            let listed = new.source.dialect.imports(statement.node);
            let is_unused = listed.iter().all(|one| !names_read.contains(&one.name));
            let draft = match earlier {
                Some(&(earlier, _)) => other_origin(earlier, statement),
                // Only where names are bound as the code runs does an import run anything.
                None if is_unused && new.source.dialect.binds_late() => {
                    let removals = new.dialect.removals(statement.node);
                    DraftPiece::of(PieceKind::Added, statement).undone_by_any(removals)
                }
                None => continue,
            };
            self.drafts.push(draft);
        }
    }
}

fn imports<'a>(version: &'a Version<'a>) -> Vec<(Item<'a>, Import)> {
    let mut found = Vec::new();
    for statement in version.root().outermost(&[NodeRole::Import]) {
        if !version.is_test_code(statement.node) {
            let listed = version.source.dialect.imports(statement.node);
            found.extend(listed.into_iter().map(|import| (statement, import)));
        }
    }
    found
}

/// The old statement takes the place of the new one or, if that takes away other names, follows it.
fn other_origin(old: Item, new: Item) -> DraftPiece {
    let (old_bytes, new_bytes) = (old.node.code_range(), new.node.code_range());
    let text = old
        .version
        .reindented(old_bytes.clone(), old.indent(), new.indent());
    let after = new_bytes.end..new_bytes.end;
    DraftPiece::at(PieceKind::Edited, new, new_bytes.clone())
        .undone_by(vec![Splice::new(new_bytes, text.clone())])
        .undone_by(vec![Splice::new(
            after,
            [b"\n", new.indent(), &text].concat(),
        )])
        .hidden_by(Some(Normalization::Import))
        .replacing(old, &old_bytes)
}
