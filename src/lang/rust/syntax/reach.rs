//! Edits that show whether a line of Rust runs.

use crate::syntax::{Node, NodeRole};
use crate::syntax::{Splice, SyntaxTree};

pub fn probe(token: Node, mark: &str) -> Option<Vec<Splice>> {
    let touch = format!(
        "{{ extern crate std as witness_std; \
         static SEEN: witness_std::sync::atomic::AtomicBool = witness_std::sync::atomic::AtomicBool::new(false); \
         if !SEEN.swap(true, witness_std::sync::atomic::Ordering::Relaxed) {{ let _ = witness_std::fs::File::create({mark:?}); }} }}; "
    );
    let function = token.upwards().find(|node| node.is(NodeRole::Function))?;
    place(token, &touch).filter(|_| !is_const(function))
}

/// A `const fn` can write no file, so it panics where these lines run: at build time, or in a test.
pub fn const_probe(tree: &SyntaxTree, lines: &[usize]) -> Option<Vec<Splice>> {
    let probe = |&line: &usize| {
        let token = tree.node_on(line);
        token
            .upwards()
            .find(|node| node.is(NodeRole::Function))
            .filter(|function| is_const(*function))?;
        place(token, "if true { panic!() }; ")
    };
    let mut probes: Vec<_> = lines.iter().map(probe).collect::<Option<_>>()?;
    probes.dedup();
    (!probes.is_empty()).then(|| probes.concat())
}

pub fn is_const(function: Node) -> bool {
    function
        .children()
        .any(|part| part.kind() == "function_modifiers" && part.has_child("const"))
}

/// Puts a statement as close before this token as one can stand.
fn place(token: Node, statement: &str) -> Option<Vec<Splice>> {
    let insert = |at: usize, text: &str| Splice::new(at..at, text);
    let wrap = |value: Node| {
        vec![
            insert(value.range().start, &format!("{{ {statement}")),
            insert(value.range().end, " }"),
        ]
    };
    let enter = |block: Node| {
        let opening = block.children().take_while(|part| {
            part.kind() == "{"
                || part.kind() == "label"
                || part.kind() == ":"
                || part.kind() == "inner_attribute_item"
        });
        Some(vec![insert(opening.last()?.range().end, statement)])
    };
    // `} else {` belongs to the branch that it opens.
    let otherwise = token
        .parent()
        .filter(|_| token.kind() == "}")
        .and_then(Node::next)
        .filter(|next| next.kind() == "else_clause");
    for node in otherwise.unwrap_or(token).upwards() {
        match node.kind() {
            "else_clause" => {
                return node.only_child().and_then(|branch| {
                    if branch.kind() == "block" {
                        enter(branch)
                    } else {
                        Some(wrap(branch))
                    }
                });
            }
            "match_arm" => return node.child("value").map(wrap),
            "function_item" => return enter(node.child("body")?),
            "block" if !node.is_statement() => return enter(node),
            _ if node.field() == "body" && node.parent_kind() == "closure_expression" => {
                return Some(wrap(node));
            }
            _ if node.is_statement() && node.parent_kind() == "block" => {
                return Some(vec![insert(node.attributed_range().start, statement)]);
            }
            _ => {}
        }
    }
    None
}
