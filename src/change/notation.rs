//! The notation in which `syntax` gives imports and the names of functions, whatever the language.

/// This is the [name](crate::syntax::Import::name) of an import that takes all of a module's names.
pub const GLOB_IMPORT: &str = "*";

/// This comes first in the [origin](crate::syntax::Import::origin) of a relative import.
pub const RELATIVE_IMPORT: &str = ".";

/// This stands between the parts of a function's [name](crate::syntax::Function::name).
pub const NAME_SEPARATOR: &str = "::";
