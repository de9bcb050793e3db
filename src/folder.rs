//! Removes folders that tests have written to, and may have made read-only.

use std::fs;
use std::io::ErrorKind;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::error::{At, Result};

/// Removes all that a folder holds, and makes the folder if it is not there.
pub fn empty_folder(folder: &Path) -> Result<()> {
    let is_empty = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    if is_empty {
        return Ok(());
    }
    // The folder itself stays, since another user could take its name in a shared place.
    fs::create_dir_all(folder).at("create", folder)?;
    let _ = fs::set_permissions(folder, PermissionsExt::from_mode(0o700));
    for entry in fs::read_dir(folder).at("read", folder)?.flatten() {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            remove_folder(&path)?;
        } else {
            fs::remove_file(&path).at("remove", &path)?;
        }
    }
    Ok(())
}

/// Removes a folder, if it is there, whatever modes the folders in it were given.
pub fn remove_folder(folder: &Path) -> Result<()> {
    let removed = match fs::remove_dir_all(folder) {
        Err(cause) if cause.kind() == ErrorKind::PermissionDenied => {
            make_writable(folder);
            fs::remove_dir_all(folder)
        }
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
        other => other,
    };
    removed.at("remove", folder)
}

/// A failure here is not reported, since the removal that follows reports it better.
fn make_writable(folder: &Path) {
    let _ = fs::set_permissions(folder, PermissionsExt::from_mode(0o755));
    let Ok(entries) = fs::read_dir(folder) else {
        return;
    };
    for entry in entries.flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            make_writable(&entry.path());
        }
    }
}
