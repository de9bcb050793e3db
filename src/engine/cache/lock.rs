//! Locks between runs of witness. The system frees such a lock however its process ends.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::error::{At, Error, ErrorKind, Result};
use crate::process::signal;

const RETRY_PAUSE: Duration = Duration::from_millis(50);

/// Returns `None` if another holds the lock. The lock lasts until the file is dropped.
pub fn try_lock(path: &Path) -> Result<Option<File>> {
    fs::create_dir_all(path.parent().unwrap_or(path)).at("create", path)?;
    let opened = File::options().create(true).append(true).open(path);
    let file = opened.at("create", path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(cause)) => Err(cause).at("lock", path),
    }
}

/// Waits for the one lock that every `witness --lock` with this cache shares. If it has to wait at
/// all, it calls `on_wait` first.
pub fn hold_lock(cache: &Path, patience: Duration, on_wait: impl FnOnce()) -> Result<File> {
    let started = Instant::now();
    let mut on_wait = Some(on_wait);
    loop {
        if let Some(lock) = try_lock(&cache.join("lock"))? {
            return Ok(lock);
        }
        if started.elapsed() >= patience {
            let seconds = patience.as_secs();
            return Err(Error::new(
                ErrorKind::LockTimeout,
                format!("another witness still held the lock after {seconds} s; nothing was run"),
                "try again later, or raise --lock-wait",
            ));
        }
        if let Some(on_wait) = on_wait.take() {
            on_wait();
        }
        signal::check()?;
        std::thread::sleep(RETRY_PAUSE);
    }
}
