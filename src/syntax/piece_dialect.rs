//! What a language must say so that its hunks can be cut into pieces, and each piece be tried.

use super::node::Node;
use super::splice::Splice;
use super::tree::SyntaxTree;

/// Code to put where a piece runs.
#[derive(Clone, Copy)]
pub enum Probe<'a> {
    /// It creates the file at this path.
    Mark(&'a str),
    /// It fails. It is shown to users, so it should be short.
    Trap,
}

/// A trap fails with this text.
pub const TRAP_MESSAGE: &str = "no test gets here";

/// How to take one language's statements apart. The roles `Block`, `Branch`, `Arm`, `Entry` and
/// `Literal` say the rest.
///
/// An edit that does not build does no harm, but may cost a build to find out.
pub trait PieceDialect: Sync {
    // What is a piece.

    /// Whether this statement, arm, block or attribute does something that a test could check.
    /// A stub does not, nor does a last bare `return`.
    fn acts(&self, node: Node) -> bool;

    /// Whether the text of this item, outside its blocks and lists, only names types.
    fn only_declares(&self, _item: Node) -> bool {
        false
    }

    /// Whether this statement or arm gives its function's result.
    fn is_result(&self, statement: Node) -> bool;

    /// Whether this node may hand an error on to its function's caller, as `?` does.
    fn is_error_exit(&self, _node: Node) -> bool {
        false
    }

    /// Whether `--deep` tries this node by itself: an operand, a side of a conditional expression,
    /// a comprehension's condition, an entry of a table or a field of a result.
    fn is_part(&self, node: Node) -> bool;

    /// Whether this definition may be used though no code names it, as an operator's method may.
    fn is_used_unnamed(&self, definition: Node) -> bool;

    /// Returns the names of the containers whose methods this one's may override.
    fn bases(&self, _container: Node) -> Vec<String> {
        Vec::new()
    }

    /// Whether this token is part of what makes an error's message.
    fn is_in_a_message(&self, token: Node) -> bool;

    // Edits.

    /// Returns the ways to take away a statement, arm or part, nearest first.
    fn removals(&self, node: Node) -> Vec<Splice>;

    /// Returns the values that a statement, arm, entry, attribute or part computes, outside its
    /// blocks. The text of a message or of help is no value.
    fn values_of<'a>(&self, node: Node<'a>) -> Vec<Node<'a>>;

    /// Returns those values of a statement that [`is_result`](Self::is_result) which are the result.
    fn results_of<'a>(&self, statement: Node<'a>) -> Vec<Node<'a>> {
        self.values_of(statement)
    }

    /// Returns the values that this one is made of.
    fn inner_values<'a>(&self, value: Node<'a>) -> Vec<Node<'a>>;

    /// Returns edits that give this value's type and shape, and another value. `types` are those
    /// that its [type probe](Self::type_probe) saw.
    fn near_misses(&self, value: Node, types: &[String]) -> Vec<Splice>;

    /// Returns edits that give something else altogether, for a value with no near miss.
    fn last_resorts(&self, value: Node, types: &[String]) -> Vec<Splice>;

    /// Returns the edit that makes a function ignore what it is given for this optional parameter.
    fn ignoring(&self, _parameter: Node) -> Option<Splice> {
        None
    }

    /// Returns the edit that keeps a file's types from being checked, where its code runs without them.
    fn without_type_checks(&self, _tree: &SyntaxTree) -> Option<Splice> {
        None
    }

    // Probes.

    /// Returns edits that run the probe when this statement starts, or this branch or arm is taken.
    fn probe(&self, node: Node, probe: Probe) -> Option<Vec<Splice>>;

    /// Returns edits that run the probe when this error exit is taken.
    fn error_probe(&self, _error_exit: Node, _probe: Probe) -> Option<Vec<Splice>> {
        None
    }

    /// Returns edits that create a file each time that this value has another type. Its path is
    /// `mark` followed by the type's name. A language whose compiler checks types needs none.
    fn type_probe(&self, _value: Node, _mark: &str) -> Option<Vec<Splice>> {
        None
    }
}

/// Returns the numbers that are off by one from this literal.
pub fn numbers_beside(literal: &str) -> Vec<String> {
    match literal.parse::<u64>().map(u128::from) {
        Ok(0) => vec!["1".to_owned()],
        Ok(number) => vec![(number + 1).to_string(), (number - 1).to_string()],
        Err(_) => vec![format!("({literal} + 1)")],
    }
}
