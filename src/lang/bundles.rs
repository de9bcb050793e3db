//! Tells the scripts that a build may have made of many sources.

use std::path::Path;

use crate::runner::OpenedFile;

const BUNDLE_EXTENSIONS: [&str; 3] = ["js", "cjs", "mjs"];

/// Says what it means that the tests opened this file. An installed package is not made of the project.
pub fn script_or_bundle(path: &Path) -> OpenedFile {
    let is_script = path
        .extension()
        .is_some_and(|end| BUNDLE_EXTENSIONS.iter().any(|known| end == *known));
    if is_script && !path.iter().any(|part| part == "node_modules") {
        OpenedFile::Bundle
    } else {
        OpenedFile::Source(path.to_owned())
    }
}
