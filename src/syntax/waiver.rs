//! `witness: skip <why>` comments.

use std::sync::LazyLock;

use regex::Regex;

use super::node::{Node, NodeRole};
use super::{LineRange, Source};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Waiver {
    pub lines: LineRange,
    pub why: String,
}

impl Source {
    pub fn waivers(&self) -> Vec<Waiver> {
        let comments = self
            .root()
            .descendants()
            .filter(|node| node.is(NodeRole::Comment));
        comments
            .filter_map(|comment| {
                Some(Waiver {
                    why: why(&comment.text())?,
                    lines: covered(comment)?,
                })
            })
            .collect()
    }
}

/// The marker opens the comment, or follows another tool's remark in it. Prose that mentions it waives nothing.
fn why(comment: &str) -> Option<String> {
    static MARKER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)(?:#|//|/\*)[/!*#]*\s*witness:\s*skip[\s:]+(.*)").expect("a fixed pattern")
    });
    let why = MARKER
        .captures(comment)?
        .get(1)?
        .as_str()
        .trim()
        .trim_end_matches("*/")
        .trim();
    why.chars()
        .any(char::is_alphanumeric)
        .then(|| why.to_owned())
}

fn covered(comment: Node) -> Option<LineRange> {
    let source = comment.source;
    let (start, own) = (comment.range().start, comment.lines());
    let mut statement = if source.lines.before(start).trim_ascii().is_empty() {
        let is_code = |node: &Node| {
            node.is_leaf()
                && !node
                    .upwards()
                    .take(3)
                    .any(|node| node.is(NodeRole::Comment))
        };
        let next = source
            .nodes_in(comment.range().end..usize::MAX)
            .find(is_code)?;
        // Before a closing brace there is no next statement, and the one around it is not meant.
        let next = Some(next).filter(|next| next.kind() != "}")?;
        next.upwards()
            .find(|node| node.is_statement() || node.kind().ends_with("_clause"))?
    } else {
        let first = source.node_on(own.start);
        first
            .upwards()
            .find(|node| node.is_statement() || node.kind().ends_with("_clause"))?
    };
    while statement.is(NodeRole::Attribute) {
        statement = statement.next()?;
    }
    let lines = source.lines.lines_of(&statement.attributed_range());
    Some(lines.start.min(own.start)..lines.end.max(own.end))
}
