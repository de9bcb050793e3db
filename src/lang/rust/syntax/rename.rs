//! Renames the local variables of a function, where that surely keeps its meaning.

use bstr::ByteSlice;

use super::names::{is_binding, mention};
use crate::syntax::{Mention, Node, Splice};

/// `names` holds pairs of an old and a new name.
pub fn rename(function: Node, names: &[(String, String)]) -> Option<Vec<Splice>> {
    let mut edits = Vec::new();
    for (old, new) in names {
        let uses = uses_of_variable(function, old);
        if !is_safe_to_rename(&uses) {
            return None;
        }
        for token in uses {
            edits.push(Splice::new(token.range(), new.as_str()));
        }
        for start in uses_in_format_strings(function, old) {
            edits.push(Splice::new(start..start + old.len(), new.as_str()));
        }
    }
    Some(edits)
}

fn uses_of_variable<'a>(function: Node<'a>, name: &str) -> Vec<Node<'a>> {
    function
        .descendants()
        .filter(|token| token.is_leaf() && token.bytes() == name.as_bytes())
        .filter(|token| matches!(mention(*token), Some(Mention::Local | Mention::Reads)))
        .collect()
}

fn is_safe_to_rename(uses: &[Node]) -> bool {
    let Some((&first, later)) = uses.split_first() else {
        return false;
    };
    // Before its binding a name means something else, and so it does in `let a = a + 1`.
    if !is_binding(first) {
        return false;
    }
    if let Some(statement) = first
        .upwards()
        .find(|node| node.kind() == "let_declaration")
        && later.iter().any(|token| statement.holds(*token))
    {
        return false;
    }
    !uses.iter().any(|token| names_a_field_too(*token))
}

/// In `S { size }` the variable names the field too.
fn names_a_field_too(token: Node) -> bool {
    token.kind().starts_with("shorthand") || token.parent_kind().starts_with("shorthand")
}

/// Returns the byte at which the name starts in each `{name}` or `{name:..}` of a macro's strings.
fn uses_in_format_strings(function: Node, name: &str) -> Vec<usize> {
    let is_in_macro = |node: Node| node.ancestors().any(|holder| holder.kind() == "token_tree");
    let mut starts = Vec::new();
    for string in function.descendants() {
        if string.kind() != "string_content" || !is_in_macro(string) {
            continue;
        }
        for placeholder in [format!("{{{name}}}"), format!("{{{name}:")] {
            for brace in string.bytes().find_iter(&placeholder) {
                starts.push(string.range().start + brace + 1);
            }
        }
    }
    starts
}
