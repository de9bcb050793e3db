//! The roles that a language's `grammars/roles.scm` gives to nodes.

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

/// What a node is, whatever its grammar calls it. A node may have several roles.
///
/// A query gives a role by capturing the node under the role's name in snake case: `@inner_doc`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NodeRole {
    Comment,
    /// A comment that documents what holds it, and not what follows it.
    InnerDoc,
    /// A string that stands as a statement. It documents the body or file that it opens.
    Docstring,
    /// A line for the whole of a file or body that is no comment: a shebang or an inner attribute.
    Preamble,
    /// It must have the fields `name` and `body`.
    Function,
    /// It gives its name to the functions in it, as a class or an in-line module does.
    Container,
    /// Something that means the same after it is moved, whole, to another place or file.
    Definition,
    /// A type, constant or macro, which a change to any of its tokens redefines.
    Declaration,
    /// The part of a definition that says who may see it. A move may change it.
    Visibility,
    /// A decorator or attribute. It must be the sibling just before what it applies to.
    Attribute,
    /// An attribute that nothing reads at run time.
    Annotation,
    /// An attribute that makes a function a test.
    Test,
    /// Its named children are statements, items, fields or arms.
    List,
    /// A part of a statement that a waiver can cover alone, such as its `else` branch.
    Clause,
    Import,
    /// It decides whether other code runs.
    Guard,
    /// A list whose statements run in order.
    Block,
    /// A block that runs only sometimes: that of a function, a loop, a handler or a condition.
    Branch,
    /// A branch that is one statement, with no block around it.
    BareBranch,
    /// A branch that is one value, and is all of the body of a function or closure.
    BareBody,
    /// A branch that runs when a condition is true.
    Consequence,
    /// An item of a list, of which at most one runs.
    Arm,
    /// A name or key with a value, such as a field or a keyword argument. The name comes first.
    Entry,
    /// An entry that is a parameter with a default.
    OptionalParameter,
    /// A number, text or boolean. It counts as one token, whatever it holds.
    Literal,
}

impl NodeRole {
    /// Returns the role that a capture of this name gives.
    pub(super) fn of_capture(name: &str) -> Option<Self> {
        Self::deserialize(StrDeserializer::<Error>::new(name)).ok()
    }
}

/// The roles of one node, one bit each.
#[derive(Clone, Copy, Default)]
pub(super) struct RoleSet(u32);

impl RoleSet {
    pub fn insert(&mut self, role: NodeRole) {
        self.0 |= 1 << role as u32;
    }

    pub fn contains(self, role: NodeRole) -> bool {
        self.0 & (1 << role as u32) != 0
    }
}
