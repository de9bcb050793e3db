//! Gives a new worker a copy of another's target folder, so that it need not build the dependencies.

use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::error::{At, Result};
use crate::folder::remove_folder;
use crate::process::signal;
use crate::runner::WorkerDirs;

/// Returns whether anything was copied.
pub fn seed(from: &WorkerDirs, to: &WorkerDirs) -> Result<bool> {
    let theirs = from.scratch.join("target");
    let own = to.scratch.join("target");
    if !is_far_behind(&own, &theirs) {
        return Ok(false);
    }
    copy_builds(&theirs, &own)?;
    Ok(true)
}

/// Whether copying the builds in `other` is quicker than making the libraries that `own` lacks.
fn is_far_behind(own: &Path, other: &Path) -> bool {
    const FEWEST_LIBRARIES: usize = 4;
    let built = fs::read_dir(other.join("debug/deps"))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name());
    let lacking = built.filter(|name| {
        name.as_bytes().ends_with(b".rlib") && !own.join("debug/deps").join(name).exists()
    });
    other.exists() && !own.exists() || lacking.count() >= FEWEST_LIBRARIES
}

/// Copies a folder of builds with its file times, by which cargo knows that they are fresh.
fn copy_builds(from: &Path, to: &Path) -> Result<()> {
    let staged = to.with_extension("partial");
    remove_folder(&staged)?;
    for entry in walkdir::WalkDir::new(from)
        .into_iter()
        .filter_entry(|entry| entry.file_name() != "incremental")
        .flatten()
    {
        signal::check()?;
        let copy = staged.join(entry.path().strip_prefix(from).unwrap_or(Path::new("")));
        let made = match entry.file_type() {
            kind if kind.is_dir() => fs::create_dir_all(&copy),
            kind if kind.is_symlink() => {
                fs::read_link(entry.path()).and_then(|link| std::os::unix::fs::symlink(link, &copy))
            }
            kind if kind.is_file() => fs::copy(entry.path(), &copy)
                .and_then(|_| File::open(&copy)?.set_modified(entry.metadata()?.modified()?)),
            _ => Ok(()),
        };
        made.at("write", &copy)?;
    }
    remove_folder(to)?;
    fs::rename(&staged, to).at("write", to)
}
