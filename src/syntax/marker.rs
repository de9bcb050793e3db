//! What is written on a test, outside its body: `@covers` and `guard:proof`.

use std::sync::LazyLock;

use regex::Regex;

use super::node::{Node, NodeRole};
use super::{Source, TestFunction};

#[derive(Clone, Debug)]
pub struct MarkedTest {
    pub function: TestFunction,
    /// Requirements that it, what holds it, or its file covers.
    pub covers: Vec<String>,
    /// The proofs that it cites; `none` is one.
    pub proofs: Vec<String>,
}

static COVERS: LazyLock<Regex> =
    LazyLock::new(|| marker(r"@(?:[\w.]+\.)?covers(?:\(\s*|:?[ \t]+)"));
static PROOF: LazyLock<Regex> = LazyLock::new(|| marker(r"\bguard:proof[ \t]+"));

/// An opening, then ids with commas between them, each in quotes or bare.
fn marker(opening: &str) -> Regex {
    let id = r#"(?:"[^"\n]+"|'[^'\n]+'|[^\s,"'()*]+)"#;
    Regex::new(&format!(r"{opening}({id}(?:,[ \t]*{id})*)")).expect("a fixed pattern")
}

fn ids(pattern: &Regex, text: &str) -> Vec<String> {
    let lists = pattern.captures_iter(text).filter_map(|found| found.get(1));
    // A bare id may end a sentence.
    let clean = |id: &str| {
        id.trim()
            .trim_end_matches(['.', ';', ':'])
            .trim_matches(['"', '\'', '`'])
            .to_owned()
    };
    lists
        .flat_map(|list| list.as_str().split(','))
        .map(clean)
        .collect()
}

impl Source {
    pub fn marked_tests(&self) -> Vec<MarkedTest> {
        let dialect = self.dialect;
        let tests: Vec<Node> = self
            .root()
            .descendants()
            .filter(|node| node.is(NodeRole::Function) && dialect.is_test(*node))
            .collect();
        // The comments just above a first test are its own, not the file's.
        let limit = tests
            .first()
            .map_or(usize::MAX, |first| first_remark_line(*first));
        let leading = self
            .root()
            .children_and_comments()
            .take_while(|node| node.is(NodeRole::Comment) || node.bytes().starts_with(b"#!"));
        let header: Vec<_> = leading
            .filter(|node| node.lines().start < limit)
            .chain(docstring(self.root()))
            .map(Node::text)
            .collect();
        let of_file = ids(&COVERS, &header.join("\n"));
        let marked = |(test, function): (Node, TestFunction)| {
            let holders = test
                .upwards()
                .filter(|node| *node == test || node.is(NodeRole::Container));
            let covers = holders
                .flat_map(|holder| ids(&COVERS, &remarks(holder)))
                .chain(of_file.clone())
                .collect();
            MarkedTest {
                function,
                covers,
                proofs: ids(&PROOF, &remarks(test)),
            }
        };
        tests
            .into_iter()
            .zip(self.test_functions())
            .map(marked)
            .collect()
    }

    /// Whether this test, or a helper of this file that it calls, holds anything that can fail it.
    pub fn holds_a_check(&self, test: &TestFunction) -> bool {
        static CHECK: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?i)assert|^(unwrap|expect|panic|unreachable|should_panic|raise|warns|fail|check|verify|\?$)")
                .expect("a fixed pattern")
        });
        let (functions, mask) = (self.functions(), self.test_mask());
        let is_helper = |line: usize| !mask.contains(&true) || mask[line];
        let (mut pending, mut seen) = (vec![test.lines.clone()], Vec::new());
        while let Some(lines) = pending.pop() {
            let words: Vec<String> = self
                .spelling(&lines)
                .into_iter()
                .filter(|word| Some(word) != test.path.last())
                .collect();
            if words
                .iter()
                .any(|word| CHECK.is_match(word) && !word.contains(' '))
            {
                return true;
            }
            seen.push(lines);
            let is_called = |name: &str| {
                words
                    .iter()
                    .any(|word| name.rsplit("::").next() == Some(word))
            };
            pending.extend(
                functions
                    .iter()
                    .filter(|helper| {
                        is_helper(helper.lines.start)
                            && is_called(&helper.name)
                            && !seen.contains(&helper.lines)
                    })
                    .map(|helper| helper.lines.clone()),
            );
        }
        false
    }
}

fn docstring(holder: Node) -> Option<Node> {
    let first = holder
        .child("body")
        .unwrap_or(holder)
        .named_children()
        .next()?;
    first
        .only_child()
        .filter(|text| first.kind() == "expression_statement" && text.kind() == "string")
}

/// The first line of the comments that stand just above a definition, and no deeper than it.
fn first_remark_line(definition: Node) -> usize {
    let source = definition.source;
    let start = definition.attributed_range().start;
    let (own, indent) = (
        source.lines.line_at(start),
        source.lines.before(start).len(),
    );
    let is_remark = |line: &usize| {
        let comment = source
            .node_on(*line)
            .upwards()
            .find(|node| node.is(NodeRole::Comment));
        let is_above = |comment: Node| {
            let before = source.lines.before(comment.range().start);
            before.len() <= indent
                && before.trim_ascii().is_empty()
                && !comment.bytes().starts_with(b"//!")
        };
        comment.is_some_and(is_above) && !source.lines.line(*line).trim_ascii().is_empty()
    };
    (0..own).rev().take_while(is_remark).last().unwrap_or(own)
}

/// A definition's comments, attributes and docstring.
fn remarks(definition: Node) -> String {
    let source = definition.source;
    let above =
        &source.text()[source.lines.start(first_remark_line(definition))..definition.range().start];
    let inner = definition
        .child("body")
        .into_iter()
        .flat_map(Node::children_and_comments)
        .filter(|node| node.bytes().starts_with(b"//!"));
    let inside: Vec<_> = docstring(definition)
        .into_iter()
        .chain(inner)
        .map(Node::text)
        .collect();
    format!("{}\n{}", String::from_utf8_lossy(above), inside.join("\n"))
}
