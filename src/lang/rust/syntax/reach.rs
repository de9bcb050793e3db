//! Edits that show whether a line of Rust runs.

use crate::lang::rust::lists::NAMES;
use crate::syntax::{Node, NodeRole, Splice, SyntaxTree};

/// Returns edits that create the file `mark` the first time that this token's line runs.
pub fn probe(token: Node, mark: &str) -> Option<Vec<Splice>> {
    run_before(token, &statement_creating(mark))
}

/// Returns edits that run this statement when the token's line runs, unless the compiler may run that.
pub fn run_before(token: Node, statement: &str) -> Option<Vec<Splice>> {
    if is_const(function_around(token)?) {
        return None;
    }
    put_before(token, statement)
}

/// Returns a statement that creates this file the first time that it runs.
pub fn statement_creating(mark: &str) -> String {
    // Every path is written in full, since the crate may be `no_std` or have names of its own.
    let flag = "witness_std::sync::atomic::AtomicBool";
    let relaxed = "witness_std::sync::atomic::Ordering::Relaxed";
    format!(
        "{{ extern crate std as witness_std; \
         static SEEN: {flag} = {flag}::new(false); \
         if !SEEN.swap(true, {relaxed}) {{ let _ = witness_std::fs::File::create({mark:?}); }} }}; "
    )
}

/// A `const fn` can write no file, so it is made to panic where these lines run: at build time, or
/// in a test. Returns `None` unless every line is in one.
pub fn const_probe(tree: &SyntaxTree, lines: &[usize]) -> Option<Vec<Splice>> {
    let mut probes = Vec::new();
    for &line in lines {
        let token = tree.node_on(line);
        if !is_const(function_around(token)?) {
            return None;
        }
        probes.push(put_before(token, "if true { panic!() }; ")?);
    }
    if probes.is_empty() {
        return None;
    }
    probes.dedup();
    Some(probes.concat())
}

pub fn is_const(function: Node) -> bool {
    let mut parts = function.children();
    parts.any(|part| part.kind() == "function_modifiers" && part.has_child("const"))
}

/// Unlike [`Node::function`], this finds a function from its signature too.
fn function_around(token: Node) -> Option<Node> {
    token.upwards().find(|node| node.is(NodeRole::Function))
}

/// Puts a statement as close before this token as one can stand.
fn put_before(token: Node, statement: &str) -> Option<Vec<Splice>> {
    for node in else_after(token).unwrap_or(token).upwards() {
        match node.kind() {
            "else_clause" => {
                let branch = node.only_child()?;
                if branch.kind() == "block" {
                    return put_first_in(branch, statement);
                }
                return Some(wrap_in_block(branch, statement));
            }
            "match_arm" => return Some(wrap_in_block(node.child("value")?, statement)),
            "function_item" => return put_first_in(node.child("body")?, statement),
            "block" if !node.is_statement() => return put_first_in(node, statement),
            _ => {}
        }
        if node.field() == "body" && node.parent_kind() == "closure_expression" {
            return Some(wrap_in_block(node, statement));
        }
        if node.is_statement() && node.parent_kind() == "block" {
            return Some(vec![insert(node.attributed_range().start, statement)]);
        }
    }
    None
}

/// The line `} else {` belongs to the branch that it opens.
fn else_after(token: Node) -> Option<Node> {
    if token.kind() != "}" {
        return None;
    }
    let after_block = token.parent()?.next();
    after_block.filter(|next| next.kind() == "else_clause")
}

pub fn put_first_in(block: Node, statement: &str) -> Option<Vec<Splice>> {
    let is_opener = |part: &Node| NAMES.block_openers.contains(part.kind());
    let last_opener = block.children().take_while(is_opener).last()?;
    Some(vec![insert(last_opener.range().end, statement)])
}

/// Turns `value` into `{ statement value }`.
pub fn wrap_in_block(value: Node, statement: &str) -> Vec<Splice> {
    vec![
        insert(value.range().start, &format!("{{ {statement}")),
        insert(value.range().end, " }"),
    ]
}

pub fn insert(at: usize, text: &str) -> Splice {
    Splice::new(at..at, text)
}
