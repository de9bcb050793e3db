//! Gives each worker a folder of the cache to itself.

use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::lock::try_lock;
use crate::error::{At, Error, ErrorKind, Result};
use crate::git::Repo;
use crate::settings::INHERITED_BY_SUBFOLDERS;

pub const SLOTS_FOLDER: &str = "slots";

/// This file in a folder of the cache holds the folder's size, as it was last measured.
pub const SIZE_FILE: &str = "size";

/// A folder of the cache that is this process's alone, until the value is dropped.
pub struct CacheSlot {
    pub folder: PathBuf,
    _lock: File,
}

impl CacheSlot {
    /// Takes the repository's first free slot of this kind. So runs come back to the same paths,
    /// where their builds are still valid.
    pub fn take(cache: &Path, repo: &Repo, kind: &str) -> Result<Self> {
        let slots = slots_folder(cache, repo)?;
        let repo_folder = repo.workdir().unwrap_or(repo.common_dir());
        let repo_key = crate::digest([repo_folder.as_os_str().as_bytes()]) as u32;
        for number in 0.. {
            let folder = slots.join(format!("{repo_key:08x}-{kind}{number}"));
            if let Some(lock) = try_lock_slot(&folder)? {
                fs::create_dir_all(&folder).at("create", &folder)?;
                // The slot's size is about to change.
                let _ = fs::remove_file(folder.join(SIZE_FILE));
                return Ok(Self {
                    folder,
                    _lock: lock,
                });
            }
        }
        Err(Error::internal("no free slot"))
    }
}

/// The lock file lies beside the slot and is never removed. If it were, two runs could each lock a
/// file of that name.
pub fn try_lock_slot(folder: &Path) -> Result<Option<File>> {
    try_lock(&folder.with_extension("lock"))
}

/// Makes the folder that holds the slots, and returns a path to it that has no links.
fn slots_folder(cache: &Path, repo: &Repo) -> Result<PathBuf> {
    fs::create_dir_all(cache.join(SLOTS_FOLDER)).at("create", cache)?;
    let cache = cache.canonicalize().at("open", cache)?;
    let slots = cache.join(SLOTS_FOLDER);
    if !lies_inside_project(&cache, repo) {
        return Ok(slots);
    }
    // This takes back the folders that were just made. It fails for one that holds anything.
    if fs::remove_dir(&slots).is_ok() {
        let _ = fs::remove_dir(&cache);
    }
    let message = format!(
        "the cache {} lies inside the repository, \
         whose {INHERITED_BY_SUBFOLDERS} a checkout would inherit",
        cache.display()
    );
    Err(Error::new(
        ErrorKind::Usage,
        message,
        "name a folder outside it in WITNESS_CACHE",
    ))
}

/// A repository at `/` or in the home folder does not count, since it holds the default cache too.
fn lies_inside_project(cache: &Path, repo: &Repo) -> bool {
    let Some(workdir) = repo.workdir() else {
        return false;
    };
    let is_root_or_home =
        workdir.parent().is_none() || Some(workdir) == dirs::home_dir().as_deref();
    cache.starts_with(workdir) && !is_root_or_home
}
