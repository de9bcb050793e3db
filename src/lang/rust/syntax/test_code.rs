//! Finds the test code inside a Rust file: `#[cfg(test)]` items, test functions and doctests.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::attribute::attributes_of;
use super::cfg;
use super::doctest::doctests;
use crate::syntax::{LineRange, Node, NodeRole, SyntaxTree};

static MAY_DEFINE_TESTS: LazyLock<Regex> = LazyLock::new(|| {
    let test_attribute = r"#\[[\w:]*(test|quickcheck)\w*[(\]]";
    let macro_at_top_level = r"^[\w:]+!\s*[({]";
    let test_macro = r"^\s*\w*test\w*!";
    Regex::new(&format!(
        "(?m)(?-u){test_attribute}|{macro_at_top_level}|{test_macro}"
    ))
    .expect("a fixed pattern")
});

/// Whether this holds a test attribute, or calls a macro where items stand.
pub fn may_define_tests(test_code: &[u8]) -> bool {
    MAY_DEFINE_TESTS.is_match(test_code)
}

/// Whether the file opens with `#![cfg(test)]`.
pub fn is_all_test_code(tree: &SyntaxTree) -> bool {
    cfg::conditions(tree.root()).any(cfg::needs_test)
}

pub fn test_lines(tree: &SyntaxTree) -> Vec<LineRange> {
    let mut found = doctests(tree);
    let mut end_of_last_item = 0;
    for item in tree.root().descendants() {
        if item.range().start >= end_of_last_item && is_test_item(item) {
            end_of_last_item = item.range().end;
            found.extend(lines_of_item(item));
        }
    }
    found
}

fn is_test_item(node: Node) -> bool {
    if !node.is_named() || node.is(NodeRole::Comment) {
        return false;
    }
    let is_test = |attribute: &Node| attribute.is(NodeRole::Test);
    attributes_of(node).iter().any(is_test) || cfg::conditions(node).any(cfg::needs_test)
}

/// Returns the item's lines with the comments and blank lines above it, which come and go with it.
/// Returns `None` if production code stands before it on its line, as that line stays production.
fn lines_of_item(item: Node) -> Option<LineRange> {
    let above = item
        .earlier()
        .take_while(|node| belongs_to_next_item(*node));
    let first = above.last().unwrap_or(item);
    if !opens_its_line(first) {
        return None;
    }
    let mut start = first.lines().start;
    while start > 0 && item.tree.lines.line(start - 1).trim_ascii().is_empty() {
        start -= 1;
    }
    Some(start..item.lines().end)
}

fn belongs_to_next_item(node: Node) -> bool {
    let is_about_its_holder = node.bytes().starts_with(b"#!") || node.bytes().starts_with(b"//!");
    if is_about_its_holder {
        return false;
    }
    node.is(NodeRole::Attribute) || (node.is(NodeRole::Comment) && opens_its_line(node))
}

fn opens_its_line(node: Node) -> bool {
    let before = node.tree.lines.before(node.range().start);
    before.trim_ascii().is_empty()
}
