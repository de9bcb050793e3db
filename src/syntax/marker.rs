//! The markers that are written on a test, outside its body: `@covers` and `guard:proof`.

use std::sync::LazyLock;

use regex::Regex;

use super::node::Node;
use super::role::NodeRole;
use super::source::Source;
use super::test_code::TestFunction;
use super::tree::SyntaxTree;

#[derive(Clone, Debug)]
pub struct MarkedTest {
    pub function: TestFunction,
    /// The requirements that it, what holds it, or its file covers.
    pub covers: Vec<String>,
    /// The proofs that it cites, of which `none` is one.
    pub proofs: Vec<String>,
}

/// This matches `@covers A`, `@covers: A`, `@covers("A")` and `@some.module.covers("A")`.
static COVERS: LazyLock<Regex> =
    LazyLock::new(|| marker_pattern(r"@(?:[\w.]+\.)?covers(?:\(\s*|:?[ \t]+)"));

static PROOF: LazyLock<Regex> = LazyLock::new(|| marker_pattern(r"\bguard:proof[ \t]+"));

/// Makes the pattern of an opening and then ids with commas between them, each in quotes or bare.
fn marker_pattern(opening: &str) -> Regex {
    let id = r#"(?:"[^"\n]+"|'[^'\n]+'|[^\s,"'()*]+)"#;
    Regex::new(&format!(r"{opening}({id}(?:,[ \t]*{id})*)")).expect("a fixed pattern")
}

/// Returns the ids that follow each such marker in the text.
fn marked_ids(marker: &Regex, text: &str) -> Vec<String> {
    let mut ids = Vec::new();
    for found in marker.captures_iter(text) {
        for written in found[1].split(',') {
            // A bare id may end a sentence.
            let id = written.trim().trim_end_matches(['.', ';', ':']);
            ids.push(id.trim_matches(['"', '\'', '`']).to_owned());
        }
    }
    ids
}

impl Source {
    /// Returns every test function, with what its markers say.
    pub fn marked_tests(&self) -> Vec<MarkedTest> {
        let tests: Vec<Node> = self.test_nodes().collect();
        let Some(&first_test) = tests.first() else {
            return Vec::new();
        };
        let covered_by_file = marked_ids(&COVERS, &file_header(self, first_test));

        let mut marked = Vec::new();
        for test in tests {
            let own_text = text_around(test);
            let mut covers = marked_ids(&COVERS, &own_text);
            for holder in test.ancestors() {
                if holder.is(NodeRole::Container) {
                    covers.extend(marked_ids(&COVERS, &text_around(holder)));
                }
            }
            covers.extend_from_slice(&covered_by_file);
            marked.push(MarkedTest {
                function: self.test_function_of(test),
                covers,
                proofs: marked_ids(&PROOF, &own_text),
            });
        }
        marked
    }
}

/// Returns the comments and the docstring that open a file.
fn file_header(tree: &SyntaxTree, first_test: Node) -> String {
    // The comments just above the first test are its own, and not the file's.
    let header_end = first_comment_line(first_test);
    let mut parts = Vec::new();
    for node in tree.root().children_and_comments() {
        if !node.is(NodeRole::Comment) && !node.is(NodeRole::Preamble) {
            break;
        }
        if node.lines().start < header_end {
            parts.push(node.text());
        }
    }
    if let Some(docstring) = docstring(tree.root()) {
        parts.push(docstring.text());
    }
    parts.join("\n")
}

/// Returns a definition's comments, attributes and docstring.
fn text_around(definition: Node) -> String {
    let lines = &definition.tree.lines;
    let start = lines.start(first_comment_line(definition));
    let above = String::from_utf8_lossy(&lines.text()[start..definition.range().start]);

    let mut inside = Vec::new();
    if let Some(docstring) = docstring(definition) {
        inside.push(docstring.text());
    }
    if let Some(body) = definition.child("body") {
        for node in body.children_and_comments() {
            if node.is(NodeRole::InnerDoc) {
                inside.push(node.text());
            }
        }
    }
    format!("{above}\n{}", inside.join("\n"))
}

/// Returns the docstring of a definition or of a file's root.
fn docstring(holder: Node<'_>) -> Option<Node<'_>> {
    let body = holder.child("body").unwrap_or(holder);
    let first_statement = body.named_children().next()?;
    first_statement
        .only_child()
        .filter(|text| text.is(NodeRole::Docstring))
}

/// Returns the first line of the comments just above a definition, or else its own first line.
fn first_comment_line(definition: Node) -> usize {
    let tree = definition.tree;
    let start = definition.attributed_range().start;
    let indent = tree.lines.before(start).len();
    let mut first = tree.lines.line_at(start);
    while first > 0 && is_comment_on_what_follows(tree, first - 1, indent) {
        first -= 1;
    }
    first
}

/// Whether this line is part of a comment on a definition below it that has this indent.
fn is_comment_on_what_follows(tree: &SyntaxTree, line: usize, indent: usize) -> bool {
    if tree.lines.line(line).trim_ascii().is_empty() {
        return false;
    }
    let mut holders = tree.node_on(line).upwards();
    let Some(comment) = holders.find(|node| node.is(NodeRole::Comment)) else {
        return false;
    };
    let before = tree.lines.before(comment.range().start);
    let opens_its_line = before.trim_ascii().is_empty();
    // A deeper comment ends the body above it.
    let is_deeper = before.len() > indent;
    opens_its_line && !is_deeper && !comment.is(NodeRole::InnerDoc)
}
