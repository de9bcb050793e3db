//! Waivers, which are comments that say `witness: skip <why>`.

use std::sync::LazyLock;

use regex::Regex;

use super::lines::LineRange;
use super::node::Node;
use super::role::NodeRole;
use super::source::Source;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Waiver {
    /// The lines of the comment and of the statement that it covers.
    pub lines: LineRange,
    pub why: String,
}

/// The marker opens the comment, or follows another tool's remark in it. Prose that mentions it
/// waives nothing. It is written the same in every language, after any usual sign for a comment.
static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(?:#|//|/\*)[/!*#]*\s*witness:\s*skip[\s:]+(.*)").expect("a fixed pattern")
});

impl Source {
    pub fn waivers(&self) -> Vec<Waiver> {
        self.nodes_with(NodeRole::Comment)
            .filter_map(waiver_in)
            .collect()
    }
}

fn waiver_in(comment: Node) -> Option<Waiver> {
    let why = reason_in(&comment.text())?;
    let statement = covered_statement(comment)?;
    let covered = comment.tree.lines.lines_of(&statement.attributed_range());
    let own = comment.lines();
    Some(Waiver {
        lines: covered.start.min(own.start)..covered.end.max(own.end),
        why,
    })
}

/// Returns the reason after the marker. A waiver that gives none does not count.
fn reason_in(comment: &str) -> Option<String> {
    let found = MARKER.captures(comment)?;
    let reason = found[1].trim().trim_end_matches("*/").trim();
    if !reason.chars().any(char::is_alphanumeric) {
        return None;
    }
    Some(reason.to_owned())
}

/// A comment that follows code covers that code's statement. One that stands alone covers the next.
fn covered_statement(comment: Node<'_>) -> Option<Node<'_>> {
    let tree = comment.tree;
    let before = tree.lines.before(comment.range().start);
    let token = if before.trim_ascii().is_empty() {
        next_token_in_block(comment)?
    } else {
        tree.node_on(comment.lines().start)
    };
    let mut statement = token
        .upwards()
        .find(|node| node.is_statement() || node.is(NodeRole::Clause))?;
    while statement.is(NodeRole::Attribute) {
        statement = statement.next()?;
    }
    Some(statement)
}

fn next_token_in_block(comment: Node<'_>) -> Option<Node<'_>> {
    let tree = comment.tree;
    let next = tree
        .nodes_in(comment.range().end..usize::MAX)
        .find(|node| node.is_token())?;
    // At the end of a block there is no next statement, and the one around the block is not meant.
    if tree.conventions().block_ends.contains(next.kind()) {
        return None;
    }
    Some(next)
}
