//! Copies another worker's target folder, so that a new worker need not build the dependencies.

use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::commands::target_folder;
use crate::error::{At, Result};
use crate::folder::remove_folder;
use crate::process;
use crate::runner::WorkerDirs;

/// It is quicker to build fewer libraries than this than to copy a whole folder.
const FEWEST_LIBRARIES: usize = 4;

/// Returns whether anything was copied.
pub fn seed(from: &WorkerDirs, to: &WorkerDirs) -> Result<bool> {
    let other = target_folder(from);
    let own = target_folder(to);
    if !is_worth_copying(&other, &own) {
        return Ok(false);
    }
    copy_whole(&other, std::slice::from_ref(&other), &own)?;
    Ok(true)
}

/// Whether copying the builds in `other` is quicker than making the libraries that `own` lacks.
fn is_worth_copying(other: &Path, own: &Path) -> bool {
    if !own.exists() {
        return other.exists();
    }
    let Ok(built) = fs::read_dir(other.join("debug/deps")) else {
        return false;
    };
    let lacking = built
        .flatten()
        .map(|entry| entry.file_name())
        .filter(|name| name.as_bytes().ends_with(b".rlib"))
        .filter(|name| !own.join("debug/deps").join(name).exists());
    lacking.count() >= FEWEST_LIBRARIES
}

/// Makes `to` a target folder that has these `parts` of another. The copy is made under another name
/// first, so that an interrupted one is never trusted.
pub fn copy_whole(from: &Path, parts: &[PathBuf], to: &Path) -> Result<()> {
    let staged = to.with_extension("partial");
    remove_folder(&staged)?;
    let is_wanted = |entry: &DirEntry| entry.file_name() != "incremental";
    let walk = |part| WalkDir::new(part).into_iter().filter_entry(is_wanted);
    let entries = parts.iter().flat_map(walk);
    for entry in entries.flatten() {
        process::may_go_on()?;
        let relative = entry.path().strip_prefix(from).unwrap_or(Path::new(""));
        let copy = staged.join(relative);
        copy_entry(&entry, &copy).at("write", &copy)?;
    }
    remove_folder(to)?;
    fs::rename(&staged, to).at("write", to)
}

fn copy_entry(entry: &DirEntry, copy: &Path) -> io::Result<()> {
    let kind = entry.file_type();
    if entry.depth() == 0 {
        fs::create_dir_all(copy.parent().unwrap_or(copy))?;
    }
    if kind.is_dir() {
        fs::create_dir_all(copy)?;
    } else if kind.is_symlink() {
        std::os::unix::fs::symlink(fs::read_link(entry.path())?, copy)?;
    } else if kind.is_file() {
        fs::copy(entry.path(), copy)?;
        // Cargo knows by a file's time that it is fresh.
        File::open(copy)?.set_modified(entry.metadata()?.modified()?)?;
    }
    Ok(())
}
