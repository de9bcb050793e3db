//! Says what a piece of source is. The only user of tree-sitter.
//!
//! The queries in `grammars/` give nodes their roles, under names that all languages share. What a query cannot say
//! is answered by the language's [`Dialect`].

mod function;
mod guard;
mod lines;
mod marker;
mod names;
mod node;
mod outline;
pub mod python;
pub mod rust;
mod shape;
mod source;
#[cfg(test)]
mod tests;
mod waiver;

use std::ops::Range;

pub use function::Function;
pub use guard::Guard;
pub use lines::{LineRange, Lines, overlap};
pub use marker::MarkedTest;
pub use names::{Definition, Import, NameScope};
pub use outline::TestFunction;
pub use shape::{Normalization, Shape};
pub use source::Source;
pub use waiver::Waiver;

use crate::path::RepoPath;
use node::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Language {
    Python,
    Rust,
    /// Has no grammar: its files are only lines.
    Unknown,
}

impl Language {
    pub fn of(path: &RepoPath) -> Self {
        match path.extension() {
            "py" => Self::Python,
            "rs" => Self::Rust,
            _ => Self::Unknown,
        }
    }

    /// Whether a name that nothing binds is found out only when its line runs.
    pub fn binds_late(self) -> bool {
        self == Self::Python
    }

    fn dialect(self) -> &'static dyn Dialect {
        match self {
            // An unknown file is parsed as an empty one, so any dialect finds nothing in it.
            Self::Python | Self::Unknown => &python::Python,
            Self::Rust => &rust::Rust,
        }
    }
}

/// New text for a range of bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Splice {
    pub range: Range<usize>,
    pub text: Vec<u8>,
}

impl Splice {
    pub fn new(range: Range<usize>, text: impl Into<Vec<u8>>) -> Self {
        Self {
            range,
            text: text.into(),
        }
    }

    /// `text` with these splices made. They must not overlap; two at one place keep their order.
    pub fn apply<'a>(text: &[u8], splices: impl IntoIterator<Item = &'a Self>) -> Vec<u8> {
        let mut splices: Vec<_> = splices.into_iter().collect();
        splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
        let (mut result, mut done) = (Vec::with_capacity(text.len()), 0);
        for splice in splices {
            result.extend_from_slice(&text[done..splice.range.start.max(done)]);
            result.extend_from_slice(&splice.text);
            done = done.max(splice.range.end);
        }
        result.extend_from_slice(&text[done..]);
        result
    }
}

/// What differs between languages.
trait Dialect: Sync {
    fn grammar(&self) -> &'static source::Grammar;

    /// Adjusts, byte for byte, the copy of the text that the grammar reads.
    fn prepare(&self, _text: &mut [u8]) {}

    /// What this node adds to the shape of its file.
    fn visit(&self, node: Node) -> shape::Visit;

    /// The lines of a production file that are test code.
    fn test_lines(&self, _source: &Source) -> Vec<LineRange> {
        Vec::new()
    }

    fn is_test(&self, function: Node) -> bool;

    /// The guard that this node is, if it is one.
    fn guard(&self, node: Node) -> Option<Guard>;

    /// Whether this token is part of what the program does, and not only of what it declares.
    fn is_logic(&self, token: Node) -> bool;

    /// Wrong but plausible bodies for a function, or values for a `match` arm or field.
    fn stand_ins(&self, node: Node) -> Vec<Splice>;

    /// What this token does with a name, if it is one.
    fn mention(&self, token: Node) -> Option<names::Mention>;

    /// What this import statement binds.
    fn imports(&self, statement: Node) -> Vec<Import>;

    /// Edits that give the function's locals new names; `None` if one of them may be known outside it by its name.
    fn rename(&self, function: Node, names: &[(String, String)]) -> Option<Vec<Splice>>;

    /// Edits that create the file `mark` when this token's line runs.
    fn reach_probe(&self, token: Node, mark: &str) -> Option<Vec<Splice>>;

    /// False where it is not worth asking the compiler whether two versions of these function lines are the same.
    fn may_compile_alike(&self, _source: &Source, _other: &Source, _lines: &[LineRange]) -> bool {
        true
    }

    /// Names that the file uses and nowhere binds, where that would not stop it from being built.
    fn unbound(&self, _source: &Source) -> std::collections::BTreeSet<String> {
        Default::default()
    }
}
