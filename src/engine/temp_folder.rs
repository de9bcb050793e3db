//! Gives each worker the folder that its tests know as `TMPDIR`.
//!
//! It lies in the system's own and not in the cache, since the path of a Unix socket that a test
//! makes below it can have only about a hundred bytes.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use crate::error::{At, Result};
use crate::folder::remove_folder;

/// A slot has a link of this name to the folder, for as long as that exists.
const LINK: &str = "tmp";

/// The folder is removed when this is dropped or, if witness is killed, when the slot is next used.
pub struct TempFolder {
    pub path: PathBuf,
    link: PathBuf,
}

impl TempFolder {
    pub fn for_slot(slot: &Path) -> Result<Self> {
        let link = slot.join(LINK);
        if let Ok(left_behind) = fs::read_link(&link) {
            let _ = remove_folder(&left_behind);
        }
        remove_folder(&link)?;

        let parent = std::env::temp_dir();
        let parent = parent.canonicalize().at("open", &parent)?;
        let folder = tempfile::Builder::new()
            .prefix("w")
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(&parent)
            .at("write", &parent)?;
        symlink(folder.path(), &link).at("write", &link)?;
        let path = folder.keep();
        Ok(Self { path, link })
    }
}

impl Drop for TempFolder {
    fn drop(&mut self) {
        if remove_folder(&self.path).is_ok() {
            let _ = fs::remove_file(&self.link);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_goes_when_it_is_dropped_or_else_when_its_slot_is_used_again() {
        let slot = tempfile::tempdir().unwrap();
        let of_killed_run = std::mem::ManuallyDrop::new(TempFolder::for_slot(slot.path()).unwrap());
        assert!(of_killed_run.path.is_dir());

        let later = TempFolder::for_slot(slot.path()).unwrap();
        assert!(!of_killed_run.path.exists());
        let path = later.path.clone();
        drop(later);
        assert!(!path.exists());
    }
}
