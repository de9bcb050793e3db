//! The lists of names in `grammars/layout.toml`, which explains each of them.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::syntax::{NameList, load_lists};

pub static FILE_NAMES: LazyLock<PythonFileNames> =
    LazyLock::new(|| load_lists(include_str!("../grammars/layout.toml")));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PythonFileNames {
    pub manifests: NameList,
    pub files_for_tools: NameList,
    pub source_folders: NameList,
    pub chore_scripts: NameList,
    pub chore_folders: NameList,
}
