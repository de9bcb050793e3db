//! Edits that show whether a line of Python runs.

use super::string::is_docstring;
use crate::syntax::{Node, Splice};

/// Returns edits that create the file `mark` when this token's line runs.
pub fn probe(token: Node, mark: &str) -> Option<Vec<Splice>> {
    run_before(token, &expression_creating(&bytes_literal(mark)))
}

/// Returns edits that evaluate this expression, which is always true, when this token's line runs.
pub fn run_before(token: Node, expression: &str) -> Option<Vec<Splice>> {
    let holder = token
        .upwards()
        .find(|node| node.is_statement() || is_clause_with_block(*node))?;

    if holder.kind() == "elif_clause" {
        let condition = holder.child("condition")?.range();
        return Some(vec![
            insert(condition.start, format!("{expression} and (")),
            insert(condition.end, ")".to_owned()),
        ]);
    }

    let statement = first_to_run(holder)?;
    let must_stay_first = statement.kind() == "future_import_statement" || is_docstring(statement);
    if !must_stay_first {
        return Some(vec![insert_before(statement, expression)]);
    }
    // Outside a function, an import from `__future__` may follow, and no statement may precede one.
    let is_in_function = statement.function().is_some();
    if !is_in_function {
        return None;
    }
    Some(vec![insert(
        statement.range().end,
        format!("; {expression}"),
    )])
}

fn is_clause_with_block(node: Node) -> bool {
    node.kind().ends_with("_clause") && node.has_child("block")
}

/// Returns the statement whose running shows that `holder` ran. The head of a function or a clause
/// counts as run when its body does.
fn first_to_run(holder: Node) -> Option<Node> {
    let undecorated = holder.child("definition").unwrap_or(holder);
    if undecorated.kind().ends_with("_clause") || undecorated.kind() == "function_definition" {
        let block = undecorated.children().find(|part| part.kind() == "block")?;
        return block.named_children().next();
    }
    Some(holder)
}

pub fn insert(offset: usize, text: String) -> Splice {
    Splice::new(offset..offset, text)
}

/// Puts code on a line of its own if the statement opens its line, and else on the same line.
pub fn insert_before(statement: Node, code: &str) -> Splice {
    let start = statement.range().start;
    let before = statement.tree.lines.before(start);
    if before.trim_ascii().is_empty() {
        let indent = String::from_utf8_lossy(before);
        insert(start, format!("{code}\n{indent}"))
    } else {
        insert(start, format!("{code}; "))
    }
}

pub fn bytes_literal(text: &str) -> String {
    let escaped: String = text.bytes().map(|byte| format!("\\x{byte:02x}")).collect();
    format!("b'{escaped}'")
}

/// Returns an expression that is always true. It creates the file that the expression `path` names
/// only once, and goes straight to the system, past anything that a test may have mocked.
pub fn expression_creating(path: &str) -> String {
    let seen = "__import__('sys').__dict__.setdefault('_witness_seen', {})";
    let posix = "__import__('posix')";
    let create = format!("{posix}.close({posix}.open({path}, {posix}.O_CREAT))");
    format!("({path} in {seen} or [{seen}.setdefault({path}), {create}])")
}
