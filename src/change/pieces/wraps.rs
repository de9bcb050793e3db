//! Finds a statement, such as an `if` or a `try`, that was put around old code or taken from around it.

use std::ops::Range;

use super::cutter::{Cutter, DraftPiece};
use super::item::Item;
use super::pairing::{best_pairs, likeness};
use super::piece::PieceKind;
use crate::syntax::{NodeRole, Splice};

/// A statement that opens as it did and is this alike was edited as it went in or out.
const LIKENESS_OF_A_WRAPPED: f64 = 0.6;

/// Pairs some of the `outside` statements with their other selves inside `holder`.
pub fn held_by<'a>(holder: Item<'a>, outside: &[Item<'a>]) -> Vec<(Item<'a>, Item<'a>)> {
    if outside.is_empty() || holder.is_definition() {
        return Vec::new();
    }
    let inside: Vec<Item> = holder.inner_statements().filter(|one| one.acts()).collect();
    let words = |items: &[Item]| Vec::from_iter(items.iter().map(|item| item.words()));
    let (outside_words, inside_words) = (words(outside), words(&inside));
    let pairs = best_pairs(outside.len(), inside.len(), |one, other| {
        let is_simple = outside[one].inner_statements().next().is_none();
        let (one, other) = (&outside_words[one], &inside_words[other]);
        let score = likeness(one, other);
        let is_edited = is_simple && one.first() == other.first() && score >= LIKENESS_OF_A_WRAPPED;
        (one == other || is_edited).then_some(score)
    });
    let items = pairs
        .into_iter()
        .map(|(one, other)| (outside[one], inside[other]));
    items.collect()
}

impl<'a> Cutter<'a> {
    /// `pairs` has each old statement, and its new self inside `new`. There is at least one.
    pub fn add_wrap(&mut self, new: Item<'a>, pairs: &[(Item<'a>, Item<'a>)]) {
        let old = pairs[0].0;
        let old_bytes = range_of(pairs);
        let blocks = new.outermost(&[NodeRole::List]);
        let before_first_block = blocks.first().and_then(|block| block.node.previous());
        let head =
            new.range().start..before_first_block.map_or(new.range().end, |last| last.range().end);

        let mut draft = DraftPiece::at(PieceKind::Edited, new, head).replacing(old, &old_bytes);
        // Where it can, the undo keeps the block as it now is, so that no edit in there earns its kill.
        if let [block] = blocks[..]
            && block.is(NodeRole::Block)
        {
            let text =
                new.version
                    .reindented(block.node.code_range(), block.indent(), new.indent());
            draft = draft.undone_by(vec![Splice::new(new.range(), text)]);
        }
        let text = old
            .version
            .reindented(old_bytes, old.indent(), new.indent());
        self.drafts
            .push(draft.undone_by(vec![Splice::new(new.range(), text)]));
        for &(old, new) in pairs {
            self.compare_moved_statement(old, new);
        }
    }

    /// `pairs` has each new statement, and its old self inside `old`. There is at least one.
    pub fn add_unwrap(&mut self, old: Item<'a>, pairs: &[(Item<'a>, Item<'a>)]) {
        let new = pairs[0].0;
        let new_bytes = range_of(pairs);
        let text = old
            .version
            .reindented(old.range(), old.indent(), new.indent());
        let draft = DraftPiece::at(PieceKind::Edited, new, new_bytes.start..new_bytes.start)
            .undone_by(vec![Splice::new(new_bytes, text)])
            .replacing(old, &old.range());
        self.drafts.push(draft);
        self.replaced.push(old);
        for &(new, old) in pairs {
            self.compare_moved_statement(old, new);
        }
    }

    fn compare_moved_statement(&mut self, old: Item<'a>, new: Item<'a>) {
        self.compare_items(old, new);
        self.compared.insert(new.id());
    }
}

/// Returns the bytes from the first to the last of the statements that stand outside.
fn range_of(pairs: &[(Item, Item)]) -> Range<usize> {
    pairs[0].0.range().start..pairs[pairs.len() - 1].0.range().end
}
