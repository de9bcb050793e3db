//! The cache: a slot for each worker of each repository, the locks on them, and the bound on their size.

use std::fs::{self, File, TryLockError};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use crate::error::{At, Error, ErrorKind, Result};
use crate::folder::remove_folder;
use crate::git::Repo;
use crate::process::signal;

/// A folder of the cache that is this process's alone. The system frees the lock however the process ends.
pub struct Slot {
    pub folder: PathBuf,
    _lock: File,
}

fn open_lock(path: &Path) -> Result<File> {
    let open = || {
        fs::create_dir_all(path.parent().unwrap_or(path))
            .and_then(|()| File::options().create(true).append(true).open(path))
    };
    open().at("create", path)
}

fn try_lock(path: &Path) -> Result<Option<File>> {
    let file = open_lock(path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(cause)) => Err(cause).at("lock", path),
    }
}

impl Slot {
    /// The first free slot of this kind. Runs come back to the same paths, which keeps their builds warm.
    pub fn take(cache: &Path, repo: &Repo, kind: &str) -> Result<Self> {
        let home = repo.workdir().unwrap_or(repo.common_dir());
        fs::create_dir_all(cache.join("slots")).at("create", cache)?;
        let cache = cache.canonicalize().at("open", cache)?;
        if cache.starts_with(home)
            && repo.workdir().is_some()
            && home.parent().is_some()
            && Some(home) != dirs::home_dir().as_deref()
        {
            let _ = fs::remove_dir(cache.join("slots")).and_then(|()| fs::remove_dir(&cache));
            let message = format!(
                "the cache {} lies inside the repository, whose workspace and conftest.py a checkout would inherit",
                cache.display()
            );
            return Err(Error::new(
                ErrorKind::Usage,
                message,
                "name a folder outside it in WITNESS_CACHE",
            ));
        }
        let owner = crate::digest([home.as_os_str().as_bytes()]) as u32;
        for number in 0.. {
            let folder = cache
                .join("slots")
                .join(format!("{owner:08x}-{kind}{number}"));
            if let Some(lock) = try_lock(&folder.with_extension("lock"))? {
                fs::create_dir_all(&folder).at("create", &folder)?;
                // Until it is weighed again, its size is not known.
                let _ = fs::remove_file(folder.join("size"));
                return Ok(Self {
                    folder,
                    _lock: lock,
                });
            }
        }
        Err(Error::internal("no free slot"))
    }
}

fn weigh(folder: &Path) -> u64 {
    walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.metadata().ok())
        .map(|about| about.len())
        .sum()
}

/// Removes idle slots, the least recently used first, until the cache is no larger than `bound`. Gives the bytes freed.
/// The `shared` folders, which all runs use, go last.
pub fn trim(cache: &Path, bound: u64, shared: &[&str]) -> Result<u64> {
    let (mut idle, mut is_busy) = (Vec::new(), false);
    for entry in fs::read_dir(cache.join("slots"))
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| entry.path().is_dir())
    {
        let (folder, note) = (entry.path(), entry.path().join("size"));
        let Some(_lock) = try_lock(&folder.with_extension("lock"))? else {
            is_busy = true;
            continue;
        };
        let size = fs::read_to_string(&note)
            .ok()
            .and_then(|size| size.parse().ok())
            .unwrap_or_else(|| {
                let size = weigh(&folder);
                let _ = fs::write(&note, size.to_string());
                size
            });
        idle.push((
            note.metadata()
                .and_then(|about| about.modified())
                .unwrap_or(SystemTime::UNIX_EPOCH),
            size,
            folder,
        ));
    }
    idle.sort();
    let shared: Vec<PathBuf> = shared.iter().map(|name| cache.join(name)).collect();
    let total = idle.iter().map(|(_, size, _)| size).sum::<u64>()
        + shared
            .iter()
            .map(|folder| weigh_hourly(folder))
            .sum::<u64>();
    let mut freed = 0;
    for (_, size, folder) in idle {
        if total - freed <= bound {
            return Ok(freed);
        }
        // Lock files stay: one that was removed could be held twice.
        match try_lock(&folder.with_extension("lock"))? {
            Some(_lock) => remove_folder(&folder).map(|()| freed += size)?,
            None => is_busy = true,
        }
    }
    if total - freed > bound && !is_busy {
        for folder in &shared {
            remove_folder(folder)?;
        }
        freed = total;
    }
    Ok(freed)
}

/// For the folder that all runs share, which grows slowly and holds many small files.
fn weigh_hourly(folder: &Path) -> u64 {
    let note = folder.join("size");
    let is_fresh = note
        .metadata()
        .and_then(|about| about.modified())
        .is_ok_and(|at| at.elapsed().is_ok_and(|age| age.as_secs() < 3600));
    fs::read_to_string(&note)
        .ok()
        .filter(|_| is_fresh)
        .and_then(|size| size.parse().ok())
        .unwrap_or_else(|| {
            let size = weigh(folder);
            let _ = fs::write(&note, size.to_string());
            size
        })
}

/// Waits for the one lock that every `witness --lock` with this cache shares.
pub fn hold_lock(cache: &Path, patience: Duration, on_wait: impl FnOnce()) -> Result<File> {
    let (started, mut on_wait) = (Instant::now(), Some(on_wait));
    loop {
        if let Some(lock) = try_lock(&cache.join("lock"))? {
            return Ok(lock);
        }
        if started.elapsed() >= patience {
            let message = format!(
                "another witness still held the lock after {} s; nothing was run",
                patience.as_secs()
            );
            return Err(Error::new(
                ErrorKind::LockTimeout,
                message,
                "try again later, or raise --lock-wait",
            ));
        }
        on_wait.take().into_iter().for_each(|tell| tell());
        signal::check()?;
        std::thread::sleep(Duration::from_millis(50));
    }
}
