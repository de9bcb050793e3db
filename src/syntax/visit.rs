//! How a language says what each node adds to the shape of its file.

use super::name_list::NameList;
use super::node::Node;

/// What to ignore when two pieces of source are compared. Each also ignores all that the ones
/// before it do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Normalization {
    /// Ignores comments, layout, quoting, trailing commas and redundant parentheses.
    Format,
    /// Ignores what nothing reads at run time.
    Annotation,
    /// Ignores what only a type checker reads.
    Typing,
    /// Ignores log calls.
    Logging,
    /// Ignores imports and lists of exports.
    Import,
    /// Ignores a last return of nothing, the semicolon after a return, and whether a name stands in
    /// a format string or after it.
    LastReturn,
    /// Ignores what nobody writes a test for, such as a version number or help text.
    Routine,
}

impl Normalization {
    pub const ALL: [Self; 7] = [
        Self::Format,
        Self::Annotation,
        Self::Typing,
        Self::Logging,
        Self::Import,
        Self::LastReturn,
        Self::Routine,
    ];
}

/// What a node adds to the shape.
pub enum Visit {
    /// Its kind and its children, or its text if it has no children.
    Whole,
    /// As `Whole`, under the name of another kind that means the same.
    As(&'static str),
    /// Its children, with no nesting of its own.
    Children,
    /// One token with this text.
    Text(Vec<u8>),
    Nothing,
    /// As `Whole`, but this normalization and the later ones ignore it.
    Hidden(Normalization),
    /// As `Whole`, but this normalization and the later ones see only its children.
    Wrapper(Normalization),
    /// As `Whole`, but this normalization and the later ones see one token with this text.
    Replaced(Normalization, Vec<u8>),
}

/// Whether this comma ends its list and leaves the list's meaning alone.
///
/// The kinds in `needs_a_comma` mean something else when they have none, as a tuple of one does.
pub fn is_spare_comma(comma: Node, needs_a_comma: &NameList) -> bool {
    let list_ends = &comma.tree.conventions().list_ends;
    let is_last = comma
        .next()
        .is_none_or(|next| list_ends.contains(next.kind()));
    if !is_last {
        return false;
    }
    !needs_a_comma.contains(comma.parent_kind())
        || comma.earlier().any(|node| node.kind() == comma.kind())
}
