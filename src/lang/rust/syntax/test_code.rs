//! The test code inside a Rust file: `#[cfg(test)]` items, test functions and doctests.

use bstr::ByteSlice;

use super::{attributes_of, cfg};
use crate::syntax::{LineRange, SyntaxTree};
use crate::syntax::{Node, NodeRole};

/// Whether the file opens with `#![cfg(test)]`.
pub fn is_all_test_code(tree: &SyntaxTree) -> bool {
    cfg::conditions(tree.root()).any(cfg::needs_test)
}

fn is_test_item(node: Node) -> bool {
    node.is_named()
        && !node.is(NodeRole::Comment)
        && (attributes_of(node).any(|attribute| attribute.is(NodeRole::Test))
            || cfg::conditions(node).any(cfg::needs_test))
}

pub fn test_lines(tree: &SyntaxTree) -> Vec<LineRange> {
    let is_blank = |line: &usize| tree.lines.line(*line).trim_ascii().is_empty();
    let mut found = doctests(tree);
    let mut covered = 0;
    for item in tree.root().descendants() {
        if item.range().start < covered || !is_test_item(item) {
            continue;
        }
        covered = item.range().end;
        // The comments and blank lines above an item come and go with it.
        let leads = |node: &Node| {
            let is_inner = node.bytes().starts_with(b"#!") || node.bytes().starts_with(b"//!");
            let opens_its_line = tree
                .lines
                .before(node.range().start)
                .trim_ascii()
                .is_empty();
            !is_inner
                && (node.is(NodeRole::Attribute) || node.is(NodeRole::Comment) && opens_its_line)
        };
        let first = item.earlier().take_while(leads).last().unwrap_or(item);
        // A line that also holds production code stays production.
        if tree
            .lines
            .before(first.range().start)
            .trim_ascii()
            .is_empty()
        {
            let start = first.lines().start;
            found.push(
                (0..start)
                    .rev()
                    .take_while(is_blank)
                    .last()
                    .unwrap_or(start)..item.lines().end,
            );
        }
    }
    found
}

/// The fenced blocks of doc comments that rustdoc would build, fences included.
pub fn doctests(tree: &SyntaxTree) -> Vec<LineRange> {
    let mut found = Vec::new();
    // The open block: its fence, its first line and whether it is a test.
    let mut open: Option<(&[u8], usize, bool)> = None;
    let mut expected = 0;
    for doc in tree
        .root()
        .descendants()
        .filter(|node| node.kind() == "doc_comment")
    {
        for (line, text) in (doc.lines().start..).zip(doc.bytes().lines()) {
            if std::mem::replace(&mut expected, line + 1) != line {
                open = None;
            }
            let text = text
                .trim_ascii()
                .trim_start_with(|letter| letter == '*')
                .trim_ascii();
            let length = text
                .iter()
                .take_while(|&&byte| byte == text[0] && matches!(byte, b'`' | b'~'))
                .count();
            let (fence, tags) = text.split_at(length);
            match open {
                None if length >= 3 && !tags.contains(&b'`') => {
                    open = Some((fence, line, is_test(&tags.to_str_lossy())))
                }
                Some((opening, start, is_test))
                    if fence.starts_with(opening) && tags.is_empty() =>
                {
                    found.extend(is_test.then_some(start..line + 1));
                    open = None;
                }
                _ => {}
            }
        }
    }
    found
}

fn is_test(tags: &str) -> bool {
    let mut tags = tags.split([',', ' ', '\t']).filter(|tag| !tag.is_empty());
    tags.all(|tag| {
        matches!(
            tag,
            "rust"
                | "should_panic"
                | "no_run"
                | "compile_fail"
                | "test_harness"
                | "standalone_crate"
        ) || ["edition", "E0", "ignore-"]
            .iter()
            .any(|prefix| tag.starts_with(prefix))
    })
}

/// A test attribute, or a macro called where items stand.
pub fn may_define_tests(test_code: &[u8]) -> bool {
    static TEST: std::sync::LazyLock<regex::bytes::Regex> = std::sync::LazyLock::new(|| {
        regex::bytes::Regex::new(
            r"(?m)(?-u)#\[[\w:]*(test|quickcheck)\w*[(\]]|^[\w:]+!\s*[({]|^\s*\w*test\w*!",
        )
        .expect("a fixed pattern")
    });
    TEST.is_match(test_code)
}
