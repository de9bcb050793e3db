//! How a language says what a token does with a name, and what an import binds.

/// What a token does with the name that it spells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mention {
    /// It names a function, type, field or constant where that is declared.
    Declares,
    /// It names a member that is given a value.
    Sets,
    /// It binds a local variable or a parameter.
    Local,
    /// It is bound by an import.
    Imports,
    /// It looks the name up where it stands.
    Reads,
    /// It names a member of something else, or only a type checker reads it.
    Refers,
}

/// One name that an import statement binds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Import {
    /// This is `*` for all of a module's names.
    pub name: String,
    /// The path that it comes from, with `.` first if that is relative.
    pub origin: Vec<String>,
}
