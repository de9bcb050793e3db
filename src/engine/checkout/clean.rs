//! Removes from a checkout all that should not be there.

use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use crate::error::{At, Result};
use crate::path::RepoPath;

const OWNER_MAY_DO_ALL: u32 = 0o700;

/// Leaves below `root` only the paths that are intact, and the folders that hold them. Returns
/// those paths. If `root` itself is no folder, it is made one.
pub fn remove_all_but_intact(
    root: &Path,
    is_intact: impl Fn(&RepoPath, &Metadata) -> bool,
) -> Result<HashSet<RepoPath>> {
    let is_folder = root.symlink_metadata().is_ok_and(|found| found.is_dir());
    if !is_folder {
        let _ = fs::remove_file(root);
        fs::create_dir_all(root).at("create", root)?;
    }
    let mut cleaner = Cleaner {
        is_intact: &is_intact,
        intact: HashSet::new(),
    };
    cleaner.clean_folder(&RepoPath::default(), root)?;
    Ok(cleaner.intact)
}

struct Cleaner<'a> {
    is_intact: &'a dyn Fn(&RepoPath, &Metadata) -> bool,
    intact: HashSet<RepoPath>,
}

impl Cleaner<'_> {
    /// Returns whether anything is left in the folder.
    fn clean_folder(&mut self, folder: &RepoPath, place: &Path) -> Result<bool> {
        let mut is_anything_left = false;
        for entry in fs::read_dir(place).at("read", place)? {
            let entry = entry.at("read", place)?;
            let path = folder.join(entry.file_name().as_bytes());
            let place = entry.path();
            let metadata = entry.metadata().at("read", &place)?;
            if self.clean_entry(path, &place, &metadata)? {
                is_anything_left = true;
            }
        }
        Ok(is_anything_left)
    }

    /// Returns whether the entry is left.
    fn clean_entry(&mut self, path: RepoPath, place: &Path, metadata: &Metadata) -> Result<bool> {
        let mut holds_intact_files = false;
        if metadata.is_dir() {
            unlock(place, metadata)?;
            holds_intact_files = self.clean_folder(&path, place)?;
        }
        if (self.is_intact)(&path, metadata) {
            self.intact.insert(path);
            return Ok(true);
        }
        if holds_intact_files {
            return Ok(true);
        }
        if metadata.is_dir() {
            fs::remove_dir(place).at("remove", place)?;
        } else {
            fs::remove_file(place).at("remove", place)?;
        }
        Ok(false)
    }
}

/// A test may have taken away the rights that are needed to list or change a folder.
fn unlock(folder: &Path, metadata: &Metadata) -> Result<()> {
    if metadata.mode() & OWNER_MAY_DO_ALL == OWNER_MAY_DO_ALL {
        return Ok(());
    }
    fs::set_permissions(folder, PermissionsExt::from_mode(0o755)).at("unlock", folder)
}
