//! The notation in which imports and the names of functions are given, whatever the language.

/// This is the name of an import that takes all of a module's names.
pub const GLOB_IMPORT: &str = "*";

/// This comes first in the origin of a relative import.
pub const RELATIVE_IMPORT: &str = ".";

/// This stands between the parts of a function's name.
pub const NAME_SEPARATOR: &str = "::";
