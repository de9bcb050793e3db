//! The logs of a run that is still going, in a folder of its own under the store's `pending/`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::secrets::Secrets;
use crate::error::{At, Result};
use crate::process::Log;

/// A log that several runs have added to stops growing at this many bytes.
const LARGEST_LOG: u64 = 8 << 20;

/// The logs of a run that has no receipt yet. They are removed if it never gets one.
pub struct Logs {
    pub run_id: String,
    pub(super) folder: PathBuf,
    secrets: Secrets,
    remarks: Mutex<Vec<String>>,
    /// This lock on the folder tells other runs that this one is alive.
    _lock: File,
}

impl Logs {
    pub(super) fn create(pending: &Path, run_id: String, secrets: Secrets) -> Result<Self> {
        let folder = pending.join(&run_id);
        let lock = create_and_lock(&folder).at("create", &folder)?;
        Ok(Self {
            run_id,
            folder,
            secrets,
            remarks: Mutex::default(),
            _lock: lock,
        })
    }

    /// Removes the folders of runs that were killed, which no process has locked any more.
    pub(super) fn remove_abandoned(pending: &Path) -> Result<()> {
        for entry in fs::read_dir(pending).at("read", pending)?.flatten() {
            let folder = entry.path();
            let is_abandoned = File::open(&folder).is_ok_and(|lock| lock.try_lock().is_ok());
            if is_abandoned {
                let _ = fs::remove_dir_all(&folder);
            }
        }
        Ok(())
    }

    /// Moves the folder to its lasting place, unless it is empty.
    pub(super) fn keep_at(&self, destination: &Path) -> Result<()> {
        let has_logs = fs::read_dir(&self.folder).is_ok_and(|mut logs| logs.next().is_some());
        if has_logs {
            fs::rename(&self.folder, destination).at("write", destination)?;
        }
        Ok(())
    }

    /// Says where the log of this name will be, from the store's folder.
    pub fn path(&self, name: &str) -> String {
        format!("logs/{}/{name}.log", self.run_id)
    }

    /// Adds to the log of this name, with secrets masked.
    pub fn append(&self, name: &str, log: &Log) -> Result<()> {
        let path = self.folder.join(format!("{name}.log"));
        self.append_to_file(&path, log).at("write", &path)
    }

    fn append_to_file(&self, path: &Path, log: &Log) -> io::Result<()> {
        let mut file = File::options().append(true).create(true).open(path)?;
        if file.metadata()?.len() < LARGEST_LOG {
            file.write_all(&self.secrets.mask(&log.bytes()))?;
        }
        Ok(())
    }

    /// Adds a line in witness's own words to the log of this name.
    pub fn note(&self, name: &str, note: &str) -> Result<()> {
        let mut log = Log::default();
        log.note(note);
        self.append(name, &log)
    }

    /// Keeps something that the receipt's reader should know.
    pub fn remark(&self, remark: String) {
        self.remarks.lock().push(remark);
    }

    pub fn remarks(&self) -> Vec<String> {
        self.remarks.lock().clone()
    }
}

impl Drop for Logs {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}

fn create_and_lock(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let lock = File::open(folder)?;
    lock.lock()?;
    Ok(lock)
}
