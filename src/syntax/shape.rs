//! The shape of a piece of source: a run of tokens that keeps its nesting and forgets its layout.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use super::dialect::Dialect;
use super::node::Node;
use super::visit::{Normalization, Visit};

/// The tokens that a formatter may add or take away.
const LAYOUT_PUNCTUATION: &[u8] = b"(){},;:";

pub struct Shape {
    /// These are in the order of their first bytes.
    tokens: Vec<ShapeToken>,
}

/// A token of the source, or the start or end of a nesting.
struct ShapeToken {
    hash: u64,
    /// This is empty for a replacement, and for the start or end of a nesting.
    bytes: Range<u32>,
    /// The first normalization that ignores this token.
    hidden_from: Option<Normalization>,
    /// The first normalization that sees this token. Only a replacement has a later one than `Format`.
    seen_from: Normalization,
    /// Whether it is a name, literal, keyword or operator, which no formatter adds or takes away.
    is_word: bool,
}

impl ShapeToken {
    fn is_seen(&self, normalization: Normalization) -> bool {
        self.seen_from <= normalization
            && self.hidden_from.is_none_or(|hidden| normalization < hidden)
    }
}

/// What is left to do in a walk of the tree, with the first normalization that ignores it.
enum WalkStep<'a> {
    Enter(Node<'a>, Option<Normalization>),
    CloseNesting(Option<Normalization>),
}

impl Shape {
    pub(super) fn of(top: Node, dialect: &dyn Dialect) -> Self {
        let mut shape = Self { tokens: Vec::new() };
        // Source can nest deeper than the call stack allows, so the walk keeps a stack of its own.
        let mut steps = vec![WalkStep::Enter(top, None)];
        while let Some(step) = steps.pop() {
            match step {
                WalkStep::Enter(node, hidden_from) => {
                    shape.enter(node, dialect.visit(node), hidden_from, &mut steps);
                }
                WalkStep::CloseNesting(hidden_from) => shape.close_nesting(hidden_from),
            }
        }
        shape
    }

    /// Adds the token that this node starts with, and the steps for the rest of it.
    fn enter<'a>(
        &mut self,
        node: Node<'a>,
        visit: Visit,
        mut hidden_from: Option<Normalization>,
        steps: &mut Vec<WalkStep<'a>>,
    ) {
        match &visit {
            Visit::Nothing => return,
            Visit::Text(text) => return self.add_text(node, text, hidden_from),
            Visit::Hidden(normalization) => {
                hidden_from = Some(earliest(hidden_from, *normalization))
            }
            Visit::Replaced(normalization, text) => {
                self.add_replacement(node, text, *normalization, hidden_from);
                hidden_from = Some(earliest(hidden_from, *normalization))
            }
            Visit::Whole | Visit::As(_) | Visit::Children | Visit::Wrapper(_) => {}
        }
        if node.is_leaf() && !node.is_root() {
            return self.add_text(node, node.bytes(), hidden_from);
        }

        if !matches!(visit, Visit::Children) {
            let kind = match visit {
                Visit::As(kind) => kind,
                _ => node.kind(),
            };
            let nesting_hidden_from = match visit {
                Visit::Wrapper(normalization) => Some(earliest(hidden_from, normalization)),
                _ => hidden_from,
            };
            self.open_nesting(node, kind, nesting_hidden_from);
            steps.push(WalkStep::CloseNesting(nesting_hidden_from));
        }

        // The first child must be on top of the stack.
        let first_child = steps.len();
        for child in node.children_and_comments() {
            steps.push(WalkStep::Enter(child, hidden_from));
        }
        steps[first_child..].reverse();
    }

    fn add_text(&mut self, node: Node, text: &[u8], hidden_from: Option<Normalization>) {
        let is_word = match text {
            [] => false,
            [byte] => !LAYOUT_PUNCTUATION.contains(byte),
            _ => true,
        };
        self.tokens.push(ShapeToken {
            hash: hash(text),
            bytes: node.range().start as u32..node.range().end as u32,
            hidden_from,
            seen_from: Normalization::Format,
            is_word,
        });
    }

    fn add_replacement(
        &mut self,
        node: Node,
        text: &[u8],
        seen_from: Normalization,
        hidden_from: Option<Normalization>,
    ) {
        let start = node.range().start as u32;
        self.tokens.push(ShapeToken {
            hash: hash(text),
            bytes: start..start,
            hidden_from,
            seen_from,
            is_word: false,
        });
    }

    fn open_nesting(&mut self, node: Node, kind: &str, hidden_from: Option<Normalization>) {
        let start = node.range().start as u32;
        self.tokens.push(ShapeToken {
            // The number keeps a kind apart from a token that spells it.
            hash: hash((kind, 0)),
            bytes: start..start,
            hidden_from,
            seen_from: Normalization::Format,
            is_word: false,
        });
    }

    fn close_nesting(&mut self, hidden_from: Option<Normalization>) {
        let end = self.tokens.last().map_or(0, |token| token.bytes.end);
        self.tokens.push(ShapeToken {
            hash: 0,
            bytes: end..end,
            hidden_from,
            seen_from: Normalization::Format,
            is_word: false,
        });
    }

    /// Returns a hash that is equal for two shapes which are the same under this normalization.
    pub fn fingerprint(&self, normalization: Normalization) -> u64 {
        let mut hasher = DefaultHasher::new();
        for token in &self.tokens {
            if token.is_seen(normalization) {
                token.hash.hash(&mut hasher);
            }
        }
        hasher.finish()
    }

    /// Returns a hash of each word that touches these bytes.
    pub(super) fn words(
        &self,
        bytes: Range<usize>,
        normalization: Normalization,
    ) -> impl Iterator<Item = u64> {
        let first = self
            .tokens
            .partition_point(|token| token.bytes.end as usize <= bytes.start);
        self.tokens[first..]
            .iter()
            .take_while(move |token| (token.bytes.start as usize) < bytes.end)
            .filter(move |token| token.is_word && token.is_seen(normalization))
            .map(|token| token.hash)
    }
}

/// What lies inside a hidden node is hidden too, so the earlier of two normalizations counts.
fn earliest(outer: Option<Normalization>, own: Normalization) -> Normalization {
    match outer {
        Some(outer) => outer.min(own),
        None => own,
    }
}

pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
