//! The numbers by which a change's files, hunks and pieces are known.
//!
//! Each has a type of its own, so that one cannot be taken for another or for a line number.

macro_rules! id_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(usize);

        impl From<usize> for $name {
            fn from(index: usize) -> Self {
                Self(index)
            }
        }

        impl From<$name> for usize {
            fn from(id: $name) -> Self {
                id.0
            }
        }
    };
}

id_type! {
    /// Names one of the production files that a change edits.
    FileId
}

id_type! {
    /// Names one hunk of a change. Hunks are numbered in the order of their files and lines.
    HunkId
}

id_type! {
    /// Names one piece of a change. Pieces are numbered in the order of their files and places.
    PieceId
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileLine {
    pub file: FileId,
    pub line: usize,
}
