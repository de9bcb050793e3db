//! The text that settings are read from.

use std::path::{Path, PathBuf};

use super::file::{decode, read_typed};
use crate::error::{ErrorKind, Result};

pub const SETTINGS_FILE_NAME: &str = "witness.toml";

#[derive(Clone, Debug)]
pub struct SettingsFile {
    /// Messages call it this.
    pub name: String,
    pub text: String,
    /// The paths in it start here.
    pub folder: PathBuf,
}

impl SettingsFile {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self {
            name: path.display().to_string(),
            text: read_typed(path, ErrorKind::BadConfig)?,
            folder: path.parent().unwrap_or(Path::new("")).to_owned(),
        })
    }

    /// Reads `witness.toml` in this folder, if it is there.
    pub fn find_in(root: &Path) -> Result<Option<Self>> {
        let path = root.join(SETTINGS_FILE_NAME);
        // A broken link counts as there, so that it is reported and not passed over.
        let is_there = path.symlink_metadata().is_ok();
        is_there.then(|| Self::read(&path)).transpose()
    }

    pub fn from_bytes(name: String, bytes: &[u8], folder: &Path) -> Result<Self> {
        Ok(Self {
            text: decode(bytes, &name, ErrorKind::BadConfig)?,
            name,
            folder: folder.to_owned(),
        })
    }

    /// Whether a file of these bytes says the same, whatever its line endings are.
    pub fn has_text_of(&self, bytes: &[u8]) -> bool {
        decode(bytes, "", ErrorKind::BadConfig).is_ok_and(|text| text.lines().eq(self.text.lines()))
    }
}
