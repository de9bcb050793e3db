//! Finds a piece's values, and the near misses for them.

use std::collections::VecDeque;

use super::PieceInFile;
use super::trace::Trace;
use crate::change::PieceKind;
use crate::grade::NearMissCounts;
use crate::syntax::{Mention, Node, NodeRole, Normalization, Splice};

/// A near miss that does not build may cost a build, so a piece has at most this many.
const MOST_NEAR_MISSES: usize = 14;
/// Only this many of a piece's values that are no literals are looked at.
const MOST_COMPUTED_VALUES: usize = 12;
/// Where a value holds more literals than this, they are also varied all at once.
const FEW_LITERALS: usize = 3;

/// Each is a set of splices.
#[derive(Default)]
pub struct NearMisses {
    whole: Vec<Vec<Splice>>,
    inner: Vec<Vec<Splice>>,
    last_resorts: Vec<Vec<Splice>>,
}

impl NearMisses {
    pub fn of(placed: PieceInFile, trace: &Trace) -> Self {
        let types = |value: Node| trace.types_of(placed.piece.file, value);
        let edits = |value: Node| placed.dialect.near_misses(value, types(value));
        let alone = |splice: Splice| vec![splice];
        let own = own_values(placed);

        let mut found = Self::default();
        for &value in &own {
            found.whole.extend(edits(value).into_iter().map(alone));
        }
        // What a value is made of adds nothing where its own type is known and can be varied.
        let is_settled = |value: Node| !types(value).is_empty() && !edits(value).is_empty();
        let (literals, computed): (Vec<Node>, Vec<Node>) = values_within(placed, &own, is_settled)
            .into_iter()
            .filter(|value| !own.contains(value))
            .partition(|value| value.is(NodeRole::Literal));
        // A test of any one entry of a long table fails on this.
        if literals.len() > FEW_LITERALS {
            let first_edits = literals
                .iter()
                .filter_map(|&one| edits(one).into_iter().next());
            found.inner.push(first_edits.collect());
        }
        for value in literals.into_iter().take(FEW_LITERALS).chain(computed) {
            found.inner.extend(edits(value).into_iter().map(alone));
        }
        if placed.piece.kind == PieceKind::Parameter {
            found
                .inner
                .extend(placed.dialect.ignoring(placed.node()).map(alone));
        }
        found.inner.retain(|splices| !splices.is_empty());
        found.whole.truncate(MOST_NEAR_MISSES);
        found.inner.truncate(MOST_NEAR_MISSES - found.whole.len());

        let last_resorts = match placed.piece.kind {
            PieceKind::Edited => value_around(placed).map(edits).unwrap_or_default(),
            _ => own
                .iter()
                .flat_map(|&value| placed.dialect.last_resorts(value, types(value)))
                .collect(),
        };
        found.last_resorts = last_resorts.into_iter().map(alone).collect();
        found
    }

    pub fn counts(&self) -> NearMissCounts {
        NearMissCounts {
            whole: self.whole.len(),
            inner: self.inner.len(),
            last_resorts: self.last_resorts.len(),
        }
    }

    pub fn into_edit(self, number: usize) -> Option<Vec<Splice>> {
        let all = [self.whole, self.inner, self.last_resorts];
        all.into_iter().flatten().nth(number)
    }
}

/// Returns the values whose types the near misses of this piece may depend on.
pub fn values_to_probe(placed: PieceInFile<'_>) -> Vec<Node<'_>> {
    let mut values = values_within(placed, &own_values(placed), |_| false);
    if placed.piece.kind == PieceKind::Edited {
        values.extend(value_around(placed));
    }
    values.retain(|value| !value.is(NodeRole::Literal));
    values
}

/// Returns the outermost values that are new in this piece. To vary an old one would grade old code.
fn own_values(placed: PieceInFile<'_>) -> Vec<Node<'_>> {
    let bytes = &placed.piece.bytes;
    match placed.piece.kind {
        PieceKind::Added if only_feeds_messages(placed) => Vec::new(),
        PieceKind::Result => placed.dialect.results_of(placed.node()),
        PieceKind::Added | PieceKind::Parameter | PieceKind::Part => {
            placed.dialect.values_of(placed.node())
        }
        PieceKind::Edited => {
            let is_new =
                |value: Node| bytes.start <= value.range().start && value.range().end <= bytes.end;
            let mut values = values_near_edit(placed, is_new);
            values.retain(|&value| is_new(value));
            values
        }
        PieceKind::Removed | PieceKind::Moved | PieceKind::Branch | PieceKind::ErrorExit => {
            Vec::new()
        }
    }
}

/// Whether this statement sets a local variable that only messages and log calls read.
fn only_feeds_messages(placed: PieceInFile) -> bool {
    let (statement, source) = (placed.node(), placed.source);
    let is_local = |token: &Node| source.dialect.mention(*token) == Some(Mention::Local);
    let (Some(function), Some(name)) =
        (statement.function(), statement.descendants().find(is_local))
    else {
        return false;
    };
    let is_a_use =
        |token: &Node| token.is_leaf() && token.bytes() == name.bytes() && !statement.holds(*token);
    let is_harmless = |token: Node| {
        let mut words = source.words_in(token.range(), Normalization::Logging);
        words.next().is_none() || placed.dialect.is_in_a_message(token)
    };
    let mut uses = function.descendants().filter(is_a_use).peekable();
    uses.peek().is_some() && uses.all(is_harmless)
}

/// Returns the innermost value that holds all of an edit, and more.
fn value_around(placed: PieceInFile<'_>) -> Option<Node<'_>> {
    let bytes = &placed.piece.bytes;
    let holds_more = |value: &Node| {
        let range = value.range();
        range.start <= bytes.start && bytes.end <= range.end && range != *bytes
    };
    values_near_edit(placed, |_| false)
        .into_iter()
        .rfind(holds_more)
}

/// Returns the values of an edited item that touch the edit, outer ones first. Those for which
/// `is_enough` holds are not looked into.
fn values_near_edit<'a>(
    placed: PieceInFile<'a>,
    is_enough: impl Fn(Node) -> bool,
) -> Vec<Node<'a>> {
    let bytes = &placed.piece.bytes;
    let mut found = Vec::new();
    let mut waiting = VecDeque::from(placed.dialect.values_of(placed.node()));
    while let Some(value) = waiting.pop_front() {
        if value.range().start <= bytes.end && bytes.start <= value.range().end {
            found.push(value);
            if !is_enough(value) {
                waiting.extend(placed.dialect.inner_values(value));
            }
        }
    }
    found
}

/// Returns these values and those that they are made of, outer ones first. Those for which
/// `is_enough` holds are not looked into.
fn values_within<'a>(
    placed: PieceInFile<'a>,
    values: &[Node<'a>],
    is_enough: impl Fn(Node) -> bool,
) -> Vec<Node<'a>> {
    let mut found = Vec::new();
    let mut computed = 0;
    let mut waiting = VecDeque::from(values.to_vec());
    while let Some(value) = waiting.pop_front() {
        if value.is(NodeRole::Literal) {
            found.push(value);
            continue;
        }
        if computed < MOST_COMPUTED_VALUES {
            found.push(value);
            computed += 1;
        }
        if !is_enough(value) {
            waiting.extend(placed.dialect.inner_values(value));
        }
    }
    found
}
