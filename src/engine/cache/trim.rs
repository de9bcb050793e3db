//! Keeps the cache below its bound on size.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::slot::{SIZE_FILE, SLOTS_FOLDER, try_lock_slot};
use crate::error::Result;
use crate::folder::remove_folder;

/// A shared folder grows slowly and holds many small files, so it is measured only this often.
const SHARED_SIZE_LIFETIME: Duration = Duration::from_secs(3600);

/// The order of the fields sorts the least recently used slot first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct IdleSlot {
    /// A slot is measured after each use, so this tells when it was last used.
    measured: SystemTime,
    size: u64,
    folder: PathBuf,
}

/// Removes idle slots, the least recently used first, until the cache is no larger than `bound`.
/// The `shared` folders, which all runs use, go last, and only if no slot is in use. Returns the
/// number of bytes freed.
pub fn trim(cache: &Path, bound: u64, shared: &[&str]) -> Result<u64> {
    let mut idle = Vec::new();
    let mut is_any_slot_busy = false;
    for folder in slot_folders(cache) {
        match try_lock_slot(&folder)? {
            Some(_lock) => idle.push(idle_slot(folder)),
            None => is_any_slot_busy = true,
        }
    }
    idle.sort();

    let shared: Vec<PathBuf> = shared.iter().map(|name| cache.join(name)).collect();
    let slots_size: u64 = idle.iter().map(|slot| slot.size).sum();
    let shared_size: u64 = shared.iter().map(|folder| shared_size(folder)).sum();
    let total = slots_size + shared_size;

    let mut freed = 0;
    for slot in idle {
        if total - freed <= bound {
            break;
        }
        // Another run may have taken the slot since it was measured.
        let Some(_lock) = try_lock_slot(&slot.folder)? else {
            is_any_slot_busy = true;
            continue;
        };
        remove_folder(&slot.folder)?;
        freed += slot.size;
    }
    if total - freed <= bound || is_any_slot_busy {
        return Ok(freed);
    }
    for folder in &shared {
        remove_folder(folder)?;
    }
    Ok(total)
}

fn slot_folders(cache: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(cache.join(SLOTS_FOLDER)) else {
        return Vec::new();
    };
    let paths = entries.flatten().map(|entry| entry.path());
    paths.filter(|path| path.is_dir()).collect()
}

fn idle_slot(folder: PathBuf) -> IdleSlot {
    let size = recorded_size(&folder).unwrap_or_else(|| measure_and_record(&folder));
    IdleSlot {
        measured: when_measured(&folder).unwrap_or(SystemTime::UNIX_EPOCH),
        size,
        folder,
    }
}

fn shared_size(folder: &Path) -> u64 {
    if let Some(measured) = when_measured(folder)
        && let Ok(age) = measured.elapsed()
        && age < SHARED_SIZE_LIFETIME
        && let Some(size) = recorded_size(folder)
    {
        return size;
    }
    measure_and_record(folder)
}

fn recorded_size(folder: &Path) -> Option<u64> {
    let text = fs::read_to_string(folder.join(SIZE_FILE)).ok()?;
    text.parse().ok()
}

fn when_measured(folder: &Path) -> Option<SystemTime> {
    folder.join(SIZE_FILE).metadata().ok()?.modified().ok()
}

fn measure_and_record(folder: &Path) -> u64 {
    let mut size = 0;
    for entry in walkdir::WalkDir::new(folder).into_iter().flatten() {
        if let Ok(metadata) = entry.metadata() {
            size += metadata.len();
        }
    }
    // If this fails, the folder is only measured again next time.
    let _ = fs::write(folder.join(SIZE_FILE), size.to_string());
    size
}
