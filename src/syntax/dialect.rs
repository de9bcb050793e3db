//! What a language must say about its syntax that a query or a list cannot.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::condition::ConditionChange;
use super::grammar::Grammar;
use super::guard_description::GuardDescription;
use super::lines::LineRange;
use super::mention::{Import, Mention};
use super::node::Node;
use super::piece_dialect::PieceDialect;
use super::splice::Splice;
use super::tree::SyntaxTree;
use super::visit::Visit;

/// How to read one language.
///
/// A new language can start with the methods that have no default, which come first. A node may
/// come from a file with syntax errors, so no method may count on a child being there.
pub trait Dialect: Sync {
    /// Returns the grammar from a `static`, or `None` for a language whose files are only lines.
    fn grammar(&self) -> Option<&'static Grammar>;

    /// Says what this node adds to the shape of its file. It is asked of every node, comments too.
    ///
    /// Two versions of a file with one shape count as the same program. So return
    /// [`Visit::Nothing`] for comments and optional punctuation, and [`Visit::Whole`] when in doubt.
    fn visit(&self, node: Node) -> Visit;

    /// Whether the test runner takes this node, which has the role of a function, for a test.
    fn is_test(&self, function: Node) -> bool;

    /// Describes the guard that this node is. It is asked of every node on a changed line, so
    /// return `None` for most.
    fn guard(&self, node: Node) -> Option<GuardDescription>;

    /// Whether this token is part of what the program does, and not only of what it declares. A
    /// token of a call or a condition is, and one of an import or a type is not.
    fn is_logic(&self, token: Node) -> bool;

    /// Says what this token does with a name. Return `None` for any node that is no identifier.
    fn mention(&self, token: Node) -> Option<Mention>;

    // Reading a file.

    /// Adjusts the copy of the text that the grammar reads, where the grammar would misread it. The
    /// nodes still show the original text.
    fn adjust_for_parser(&self, _text: &mut [u8]) {}

    /// Whether the file itself asks that the annotations of its signatures go unevaluated. A
    /// language that never evaluates them hides them in [`Self::visit`], and needs no answer here.
    fn defers_annotations(&self, _tree: &SyntaxTree) -> bool {
        false
    }

    // Two versions of a file.

    /// Whether what [`Self::visit`] hides as typing differs so that other code runs. An alias may
    /// come or go, say, but not stand for another type.
    fn retypes_what_runs(&self, _tree: &SyntaxTree, _other: &SyntaxTree) -> bool {
        false
    }

    /// Says how `tree` differs from `other`, if that is only in which builds have its code.
    fn condition_change(&self, _tree: &SyntaxTree, _other: &SyntaxTree) -> Option<ConditionChange> {
        None
    }

    // Names and imports.

    /// Returns the name of a function, container, definition or declaration, without those of what
    /// holds it. Leave out what can change while it stays the same thing, such as type parameters.
    fn name_of(&self, node: Node) -> String {
        node.child_text("name").into_owned()
    }

    /// Returns the name that this token [mentions](Self::mention). An import may spell a whole path.
    fn name_in<'a>(&self, token: Node<'a>) -> Cow<'a, str> {
        token.text()
    }

    /// Returns each name that this node, which has the role of an import, binds.
    fn imports(&self, _statement: Node) -> Vec<Import> {
        Vec::new()
    }

    /// Whether a name that nothing binds is found out only when its line runs, and not by a build.
    fn binds_late(&self) -> bool {
        false
    }

    /// Whether the code changes what this token names, in a way that can outlive its function.
    fn is_changed_in_place(&self, _token: Node) -> bool {
        false
    }

    /// Returns the names that the file uses and nowhere binds, less the built-in ones. A language
    /// that does not [bind late](Self::binds_late) may leave out any, since its build will find them.
    fn unbound(&self, _tree: &SyntaxTree) -> BTreeSet<String> {
        BTreeSet::new()
    }

    /// Whether the language calls a function of this name by itself, though no code names it.
    fn is_called_implicitly(&self, _function: &str) -> bool {
        false
    }

    /// Whether what this name means may depend on the file that it is written in. Code that uses
    /// such a name does not count as only moved when it goes to another file.
    fn may_depend_on_its_file(&self, _name: &str) -> bool {
        false
    }

    /// Whether an import may know a file with this stem by the name of its folder, as it may an
    /// `index` file.
    fn may_stand_for_its_folder(&self, _stem: &str) -> bool {
        false
    }

    /// Returns edits that rename the function's locals, given pairs of an old and a new name. They
    /// must add no line. Return `None` if one of the names may be known outside the function, and
    /// then the renaming is graded as any other change is.
    fn rename(&self, _function: Node, _names: &[(String, String)]) -> Option<Vec<Splice>> {
        None
    }

    /// Whether this token, which declares or sets a name, keeps that name from the project's users,
    /// and from any framework that goes by names.
    fn is_private(&self, _name: Node) -> bool {
        false
    }

    /// If this token declares a constant whose value is one literal, returns that literal.
    fn literal_named_by<'a>(&self, _name: Node<'a>) -> Option<Node<'a>> {
        None
    }

    // Tests inside production files. A language that keeps its tests apart needs none of these.

    /// Returns the lines of a production file that are test code, its doctests included.
    fn test_lines(&self, _tree: &SyntaxTree) -> Vec<LineRange> {
        Vec::new()
    }

    /// Returns the lines of each example in the documentation that is run as a test.
    fn doctests(&self, _tree: &SyntaxTree) -> Vec<LineRange> {
        Vec::new()
    }

    /// Whether this test code from a production file could define a test, and not only helpers.
    fn may_define_tests(&self, _test_code: &[u8]) -> bool {
        false
    }

    // Mutants and probes.

    /// Returns wrong but plausible bodies for a function, or values for an arm or field, each as an
    /// edit of its own. It is asked of other nodes too, which have none. The caller drops repeats,
    /// and any edit that changes nothing.
    fn stand_ins(&self, _node: Node) -> Vec<Splice> {
        Vec::new()
    }

    /// Says how hunks are cut into pieces. Without that, one kill settles a whole hunk.
    fn pieces(&self) -> Option<&dyn PieceDialect> {
        None
    }

    /// Returns edits that create the file `mark` when this token's line runs. Return `None` where no
    /// statement can be put.
    fn reach_probe(&self, _token: Node, _mark: &str) -> Option<Vec<Splice>> {
        None
    }

    /// For lines that can take no reach probe, as they may run during the build, returns edits that
    /// make them fail wherever they run.
    fn failing_probe(&self, _tree: &SyntaxTree, _lines: &[usize]) -> Option<Vec<Splice>> {
        None
    }

    /// Whether this error of the compiler comes from a failing probe that ran during the build.
    fn is_probe_failure(&self, _build_error: &str) -> bool {
        false
    }

    /// Whether to ask the compiler if two versions of a file give the same code. They differ only
    /// on these lines of the first, which lie in the bodies of functions. Return false where they
    /// surely differ, or where the compiler's output would not show the difference.
    fn may_compile_alike(
        &self,
        _tree: &SyntaxTree,
        _other: &SyntaxTree,
        _lines: &[LineRange],
    ) -> bool {
        true
    }
}

/// The dialect of a file that no grammar reads. Such a file has no tokens, so nothing is found in it.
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

    fn guard(&self, _node: Node) -> Option<GuardDescription> {
        None
    }

    fn is_logic(&self, _token: Node) -> bool {
        true
    }

    fn mention(&self, _token: Node) -> Option<Mention> {
        None
    }
}
