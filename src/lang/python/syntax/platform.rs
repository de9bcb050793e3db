//! Finds code that runs only on some platforms, or under some versions of Python.

use bstr::ByteSlice;

use super::lists::NAMES;
use crate::syntax::{LineRange, Node, NodeRole, Source};

/// Returns those of these lines that sit under a test of the platform, if all the rest are only
/// such tests themselves.
pub fn platform_bound(source: &Source, lines: &LineRange) -> Option<Vec<usize>> {
    let mut code = source.code_lines(lines);
    if code.is_empty() {
        code.push(lines.start);
    }
    code.retain(|&line| !opens_platform_test(source, line));

    let is_bound = |&line: &usize| source.node_on(line).upwards().any(is_platform_branch);
    if code.is_empty() || !code.iter().all(is_bound) {
        return None;
    }
    Some(code)
}

fn opens_platform_test(source: &Source, line: usize) -> bool {
    let clause = source.node_on(line).parent();
    clause.is_some_and(|clause| tests_platform(clause) && clause.lines().start == line)
}

/// Whether a test of the platform decides if this block, clause or statement runs.
fn is_platform_branch(node: Node) -> bool {
    match node.field() {
        "consequence" => node.is(NodeRole::List) && node.parent().is_some_and(tests_platform),
        // An `else` or `elif` sits under the tests before it too.
        "alternative" => {
            node.parent().is_some_and(tests_platform) || node.earlier().any(tests_platform)
        }
        _ => node.is_statement() && node.earlier().any(leaves_on_some_platforms),
    }
}

/// Whether this is such as `if sys.platform == "win32": return`.
fn leaves_on_some_platforms(statement: Node) -> bool {
    let last = statement
        .child("consequence")
        .and_then(|block| block.named_children().last());
    tests_platform(statement)
        && last.is_some_and(|last| matches!(last.kind(), "raise_statement" | "return_statement"))
}

fn tests_platform(clause: Node) -> bool {
    let Some(condition) = clause.child("condition") else {
        return false;
    };
    NAMES
        .platform_tests
        .iter()
        .any(|test| condition.bytes().contains_str(test))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::python::syntax::PythonDialect;

    #[test]
    fn what_follows_an_exit_on_some_platforms_is_bound_to_the_others() {
        let is_bound = |condition: &str, then: &str| {
            let text = format!("def f():\n  if {condition}:\n    {then}\n  g()\n");
            let source = Source::parse(&PythonDialect, text.into_bytes());
            platform_bound(&source, &(3..4)).is_some()
        };
        assert!(is_bound("sys.version_info < (3, 14)", "raise TooOld"));
        assert!(!is_bound("sys.version_info < (3, 14)", "warn()"));
        assert!(!is_bound("size < 3", "raise TooSmall"));
    }
}
