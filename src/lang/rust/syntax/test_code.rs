//! Finds the test code inside a Rust file: `#[cfg(test)]` items, test functions and doctests.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::RustDialect;
use super::attribute::{AttributeParts, attributes_of};
use super::cfg;
use super::doctest::doctests;
use super::module::is_item_macro;
use crate::lang::rust::lists::NAMES;
use crate::syntax::{LineRange, Node, NodeRole, Source, SyntaxTree};

static TEST_ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)#\[[\w:]*(test|quickcheck)\w*[(\]]").expect("a fixed pattern")
});

/// Whether this holds a test attribute, or uses a macro that could make a test. Only the compiler
/// knows what a macro makes, so it is left to the test binary to say.
pub fn may_define_tests(test_code: &[u8]) -> bool {
    if TEST_ATTRIBUTE.is_match(test_code) && !test_code.contains_str("macro_rules!") {
        return true;
    }
    let source = Source::parse(&RustDialect, test_code.to_vec());
    source.root().descendants().any(may_make_test)
}

fn may_make_test(node: Node) -> bool {
    if is_item_macro(node) {
        let path = node.child_text("macro");
        let name = path.rsplit("::").next().unwrap_or_default();
        return !NAMES.macros_making_no_test.contains(name)
            || TEST_ATTRIBUTE.is_match(node.bytes());
    }
    if !node.is(NodeRole::Function) {
        return false;
    }
    node.attributes().any(|attribute| {
        let is_unknown = AttributeParts::of(attribute).is_some_and(|parts| {
            let name = parts.name.rsplit("::").next().unwrap_or_default();
            !NAMES.inert_attributes.contains(name)
                && !NAMES.attributes_making_no_test.contains(name)
        });
        attribute.is(NodeRole::Test) || (is_unknown && !attribute.is(NodeRole::Annotation))
    })
}

/// Whether the file opens with `#![cfg(test)]`.
pub fn is_all_test_code(tree: &SyntaxTree) -> bool {
    cfg::conditions(tree.root()).any(cfg::needs_test)
}

pub fn test_lines(tree: &SyntaxTree) -> Vec<LineRange> {
    let mut found = doctests(tree);
    let mut end_of_last_item = 0;
    let test_macros = macros_making_only_tests(tree);
    for item in tree.root().descendants() {
        if item.range().start >= end_of_last_item
            && (is_test_item(item) || defines_or_calls(item, &test_macros))
        {
            end_of_last_item = item.range().end;
            found.extend(lines_of_item(item));
        }
    }
    found
}

/// Returns the names of the file's own macros whose items are all test functions. Like `#[test]`,
/// they need no `#[cfg(test)]`.
fn macros_making_only_tests(tree: &SyntaxTree) -> Vec<String> {
    let mut names = Vec::new();
    for definition in tree.root().descendants() {
        if definition.kind() != "macro_definition" {
            continue;
        }
        let tests = TEST_ATTRIBUTE.find_iter(definition.bytes()).count();
        let tokens = definition.descendants();
        let items = tokens.filter(|token| NAMES.item_keywords.contains(token.kind()));
        if tests > 0 && items.count() <= tests {
            names.push(definition.child_text("name").into_owned());
        }
    }
    names
}

fn defines_or_calls(node: Node, macros: &[String]) -> bool {
    let name = match node.kind() {
        "macro_definition" => node.child_text("name"),
        "macro_invocation" => node.child_text("macro"),
        _ => return false,
    };
    macros.iter().any(|known| *known == name)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_macro_or_attribute_may_make_a_test_unless_it_is_known_not_to() {
        for code in [
            "mod tests {\n    case!(a, 1);\n}",
            "#[cfg_attr(not(miri), test)]\nfn a() {}",
            "#[apply(cases)]\nfn a() {}",
            "cfg_if! { if #[cfg(unix)] { #[test] fn a() {} } }",
        ] {
            assert!(may_define_tests(code.as_bytes()), "{code}");
        }
        for code in [
            "macro_rules! case { ($a:ident) => { #[test] fn $a() {} } }",
            "thread_local! { static A: u8 = 0; }",
            "#[track_caller]\n#[allow(unused)]\nfn a() { assert!(b()); }",
        ] {
            assert!(!may_define_tests(code.as_bytes()), "{code}");
        }
    }

    #[test]
    fn a_macro_that_makes_only_tests_is_test_code_with_its_calls() {
        let mask = |items: &str| {
            let code = format!(
                "macro_rules! m {{ ($a:ident) => {{ {items} }} }}\nm!(a);\n\
                 #[cfg_attr(unix, test)]\nfn b() {{}}\nfn c() {{}}\n"
            );
            Source::parse(&RustDialect, code.into()).test_mask()
        };
        assert_eq!(mask("#[test] fn $a() {}"), [true, true, true, true, false]);
        assert_eq!(
            mask("struct A; #[test] fn $a() {}"),
            [false, false, true, true, false]
        );
    }
}
