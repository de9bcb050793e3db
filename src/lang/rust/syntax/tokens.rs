//! Reads the bare tokens that stand in the brackets of a macro or an attribute.

use crate::syntax::{Node, NodeRole};

/// Returns the runs of tokens between the commas of a token tree, less its own brackets.
pub fn comma_separated(token_tree: Node) -> Vec<Vec<Node>> {
    let tokens: Vec<Node> = token_tree.children().collect();
    let [_opening, inside @ .., _closing] = &tokens[..] else {
        return Vec::new();
    };
    let mut runs = Vec::new();
    for run in inside.split(|token| token.kind() == ",") {
        if !run.is_empty() {
            runs.push(run.to_vec());
        }
    }
    runs
}

/// Returns a text that is equal for two runs of nodes if only comments and white space differ.
pub fn spelling(nodes: &[Node]) -> Vec<u8> {
    let mut parts = Vec::new();
    let mut read_up_to = 0;
    for node in nodes.iter().flat_map(|node| node.descendants()) {
        if node.range().start < read_up_to {
            continue;
        }
        if node.is(NodeRole::Comment) {
            read_up_to = node.range().end;
        } else if node.is_leaf() || node.kind().ends_with("_literal") {
            parts.push(node.bytes());
            read_up_to = node.range().end;
        }
    }
    parts.join(&0)
}

/// Returns `Vec` for `std::vec::Vec<u8>` or `Vec::<u8>`, and `debug` for `log::debug`.
pub fn last_name(path: Node) -> String {
    let text = path.text();
    let without_arguments = text.split('<').next().unwrap_or_default();
    let mut names = without_arguments.trim_end_matches(':').rsplit("::");
    names.next().unwrap_or_default().trim().to_owned()
}
