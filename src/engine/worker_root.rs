//! Makes the folders above a worker's checkout.
//!
//! The checkout has the name of the user's own folder. Where manifests reach out of the repository
//! with `../`, it also has that many of the folders above, each with links to the real neighbours.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{At, Result};

/// Returns the folder, below `top`, for a checkout that stands in for the one at `home`.
pub fn make_root(top: &Path, home: &Path, levels_outside: usize) -> Result<PathBuf> {
    let levels: Vec<(&Path, &OsStr)> = home
        .ancestors()
        .filter_map(|real| Some((real, real.file_name()?)))
        .take(levels_outside.max(1))
        .collect();
    let mut folder = top.to_owned();
    for (real, name) in levels.into_iter().rev() {
        fs::create_dir_all(&folder).at("create", &folder)?;
        remove_all_but(&folder, name)?;
        if levels_outside > 0 {
            link_neighbours(real, &folder)?;
        }
        folder.push(name);
    }
    Ok(folder)
}

/// Clears what an earlier run left, but for the real folder that leads to the checkout.
fn remove_all_but(folder: &Path, kept: &OsStr) -> Result<()> {
    for entry in fs::read_dir(folder).at("read", folder)?.flatten() {
        let path = entry.path();
        if entry.file_name() != kept || path.is_symlink() {
            fs::remove_file(&path)
                .or_else(|_| fs::remove_dir_all(&path))
                .at("remove", &path)?;
        }
    }
    Ok(())
}

/// Puts in `folder` a link to each folder that lies beside `real`.
fn link_neighbours(real: &Path, folder: &Path) -> Result<()> {
    let Some(Ok(neighbours)) = real.parent().map(fs::read_dir) else {
        return Ok(());
    };
    for neighbour in neighbours.flatten() {
        let path = neighbour.path();
        if path != real && path.is_dir() {
            let link = folder.join(neighbour.file_name());
            std::os::unix::fs::symlink(path, link).at("write", folder)?;
        }
    }
    Ok(())
}
