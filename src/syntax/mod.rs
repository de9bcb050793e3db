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
mod shape;
mod source;
mod waiver;

use std::ops::Range;

pub use function::Function;
pub use guard::{Guard, GuardForm};
pub use lines::{LineRange, Lines, overlap};
pub use marker::MarkedTest;
pub use names::{Definition, Import, NameScope};
pub use outline::TestFunction;
pub use shape::{Normalization, Shape};
pub use source::Source;
pub use waiver::Waiver;

pub use names::Mention;
pub use node::{Node, NodeRole};
pub use shape::{Visit, is_spare_comma};
pub use source::Grammar;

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
pub trait Dialect: Sync {
    /// Returns `None` for a language whose files are only lines.
    fn grammar(&self) -> Option<&'static Grammar>;

    /// Whether the file itself asks that the annotations of its signatures go unevaluated.
    fn defers_annotations(&self, _source: &Source) -> bool {
        false
    }

    /// Whether a name that nothing binds is found out only when its line runs.
    fn binds_late(&self) -> bool {
        false
    }

    /// Returns the lines of each example in the documentation that is run as a test.
    fn doctests(&self, _source: &Source) -> Vec<LineRange> {
        Vec::new()
    }

    /// Whether this test code from a production file could define a test.
    fn may_define_tests(&self, _test_code: &[u8]) -> bool {
        false
    }

    /// Whether the language calls a function of this name by itself, though no code names it.
    fn is_called_implicitly(&self, _function: &str) -> bool {
        false
    }

    /// Whether what this name means may depend on the file that it is written in.
    fn may_depend_on_its_file(&self, _name: &str) -> bool {
        false
    }

    /// Whether an import may know a file with this stem by the name of its folder.
    fn may_stand_for_its_folder(&self, _stem: &str) -> bool {
        false
    }

    /// For lines that can take no reach probe, as they may run during the build, returns edits that
    /// make them fail wherever they run.
    fn failing_probe(&self, _source: &Source, _lines: &[usize]) -> Option<Vec<Splice>> {
        None
    }

    /// Whether this error of the compiler comes from a failing probe that ran during the build.
    fn is_probe_failure(&self, _build_error: &str) -> bool {
        false
    }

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

/// The dialect of a file that no grammar reads. Such a file has no nodes, so nothing is found in it.
pub struct NoGrammar;

impl Dialect for NoGrammar {
    fn grammar(&self) -> Option<&'static Grammar> {
        None
    }

    fn visit(&self, _node: Node) -> Visit {
        Visit::Whole
    }

    fn is_test(&self, _function: Node) -> bool {
        false
    }

    fn guard(&self, _node: Node) -> Option<Guard> {
        None
    }

    fn is_logic(&self, _token: Node) -> bool {
        true
    }

    fn stand_ins(&self, _node: Node) -> Vec<Splice> {
        Vec::new()
    }

    fn mention(&self, _token: Node) -> Option<Mention> {
        None
    }

    fn imports(&self, _statement: Node) -> Vec<Import> {
        Vec::new()
    }

    fn rename(&self, _function: Node, _names: &[(String, String)]) -> Option<Vec<Splice>> {
        None
    }

    fn reach_probe(&self, _token: Node, _mark: &str) -> Option<Vec<Splice>> {
        None
    }
}
