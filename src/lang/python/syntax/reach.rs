//! Edits that show whether a line of Python runs.

use super::shape::is_constant_text;
use crate::syntax::Node;
use crate::syntax::Splice;

pub fn probe(token: Node, mark: &str) -> Option<Vec<Splice>> {
    let holder = token.upwards().find(|node| {
        node.is_statement() || node.kind().ends_with("_clause") && node.has_child("block")
    })?;
    let touch = expression(mark);
    let insert = |at: usize, text: String| Splice::new(at..at, text);
    if holder.kind() == "elif_clause" {
        let condition = holder.child("condition")?.range();
        return Some(vec![
            insert(condition.start, format!("{touch} and (")),
            insert(condition.end, ")".into()),
        ]);
    }
    // The head of a function or clause counts as run when its body does.
    let opener = holder.child("definition").unwrap_or(holder);
    let statement = if opener.kind().ends_with("_clause") || opener.kind() == "function_definition"
    {
        opener
            .children()
            .find(|part| part.kind() == "block")?
            .named_children()
            .next()?
    } else {
        holder
    };
    if statement.kind() == "future_import_statement"
        || statement.only_child().is_some_and(is_constant_text)
            && statement.kind() == "expression_statement"
    {
        return Some(vec![insert(statement.range().end, format!("; {touch}"))])
            .filter(|_| statement.function().is_some());
    }
    let indent = statement.tree.lines.before(statement.range().start);
    let gap = if indent.trim_ascii().is_empty() {
        format!("\n{}", String::from_utf8_lossy(indent))
    } else {
        "; ".into()
    };
    Some(vec![insert(statement.range().start, touch + &gap)])
}

/// Always true. It goes straight to the system, past anything that a test may have mocked, and only once.
fn expression(mark: &str) -> String {
    let path: String = mark.bytes().map(|byte| format!("\\x{byte:02x}")).collect();
    let (seen, posix) = (
        "__import__('sys').__dict__.setdefault('_witness_seen', {})",
        "__import__('posix')",
    );
    format!(
        "(b'{path}' in {seen} or [{seen}.setdefault(b'{path}'), {posix}.close({posix}.open(b'{path}', {posix}.O_CREAT))])"
    )
}
