//! What a change does to the rules that it is judged by, and what those rules hide of it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct LeftOut {
    /// The settings files that the change edits.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub settings_edits: Vec<SettingsEdit>,
    /// The changed files that `exclude` hid.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub excluded: Vec<String>,
    /// The symbolic links and submodules that the change adds or points elsewhere.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<String>,
    /// The changed files that were production code, and now have a name or settings that make them something else.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub no_longer_production: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SettingsEdit {
    pub path: String,
    pub diff: String,
    /// Whether the change was judged by the edited settings.
    pub is_in_force: bool,
}
