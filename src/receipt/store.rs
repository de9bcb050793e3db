//! The store: receipts, their logs, and the ledger.
//!
//! A run writes under `pending/`, and its files are renamed into place at the end, so a receipt is there whole or
//! not at all.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Sealed, Secrets};
use crate::error::{At, Error, Result};
use crate::process::{Log, signal};

/// A log that several runs have added to stops growing here.
const LARGEST_LOG: u64 = 8 << 20;

#[derive(Clone)]
pub struct Store {
    pub folder: PathBuf,
    pub secrets: Secrets,
}

/// What is needed to find a receipt. It is read without checking the digest.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Summary {
    pub run_id: String,
    pub schema: String,
    pub timestamp_utc: String,
    pub commit: Option<String>,
    pub base: Option<String>,
    pub tree: Option<String>,
    pub base_tree: Option<String>,
    pub spans_commits: bool,
    pub subject: Option<String>,
    pub verdict: Option<String>,
    pub req_id: Option<String>,
    pub failure_class: Option<String>,
    pub base_provenance: Option<String>,
    pub exit_status: u8,
}

/// The logs of a run that has no receipt yet. They go if it never gets one.
pub struct Logs {
    pub run_id: String,
    folder: PathBuf,
    secrets: Secrets,
    remarks: Mutex<Vec<String>>,
    _lock: File,
}

impl Store {
    fn receipt_path(&self, run_id: &str) -> PathBuf {
        self.folder.join("receipts").join(format!("{run_id}.json"))
    }

    fn ledger(&self) -> Result<File> {
        let path = self.folder.join("ledger.jsonl");
        File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(&path)
            .at("write", &path)
    }

    /// Fails now if a receipt could not be stored later.
    pub fn begin(&self, run_id: String) -> Result<Logs> {
        for name in ["receipts", "logs", "pending"] {
            fs::create_dir_all(self.folder.join(name)).at("create", &self.folder.join(name))?;
        }
        // Under the ledger's lock, no other run is between making its folder and locking it.
        let ledger = self.ledger()?;
        ledger.lock().at("lock", &self.folder)?;
        let pending = self.folder.join("pending");
        for left in fs::read_dir(&pending).at("read", &pending)?.flatten() {
            if File::open(left.path()).is_ok_and(|folder| folder.try_lock().is_ok()) {
                let _ = fs::remove_dir_all(left.path());
            }
        }
        let folder = pending.join(&run_id);
        let lock = fs::create_dir_all(&folder)
            .and_then(|()| File::open(&folder))
            .and_then(|lock| lock.lock().map(|()| lock))
            .at("create", &folder)?;
        Ok(Logs {
            run_id,
            folder,
            secrets: self.secrets.clone(),
            remarks: Mutex::default(),
            _lock: lock,
        })
    }

    pub fn save(&self, sealed: &Sealed, logs: Logs) -> Result<()> {
        signal::check()?;
        let (staged, path) = (logs.folder.join("receipt"), self.receipt_path(&logs.run_id));
        let text = serde_json::to_string_pretty(&sealed.json).map_err(Error::internal)? + "\n";
        File::create(&staged)
            .and_then(|mut file| {
                file.write_all(text.as_bytes())
                    .and_then(|()| file.sync_all())
            })
            .at("write", &path)?;

        let ledger = self.ledger()?;
        ledger.lock().at("lock", &self.folder)?;
        fs::rename(&staged, &path).at("write", &path)?;
        let home = self.folder.join("logs").join(&logs.run_id);
        let has_logs = fs::read_dir(&logs.folder).is_ok_and(|mut inside| inside.next().is_some());
        let moved = if has_logs {
            fs::rename(&logs.folder, &home).at("write", &home)
        } else {
            Ok(())
        };
        let saved = moved.and_then(|()| {
            append_line(&ledger, &sealed.ledger_line().to_string())
                .at("write", &self.folder.join("ledger.jsonl"))
        });
        if saved.is_err() {
            let _ = (fs::remove_file(&path), fs::remove_dir_all(&home));
        }
        saved
    }

    pub fn run_ids(&self) -> Result<Vec<String>> {
        let folder = self.folder.join("receipts");
        let entries = match fs::read_dir(&folder) {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.at("read", &folder)?,
        };
        Ok(entries
            .flatten()
            .filter_map(|entry| {
                Some(
                    entry
                        .file_name()
                        .to_str()?
                        .strip_suffix(".json")?
                        .to_owned(),
                )
            })
            .collect())
    }

    /// `None` if there is none with this id.
    pub fn text(&self, run_id: &str) -> Result<Option<Vec<u8>>> {
        let path = self.receipt_path(run_id);
        match fs::read(&path) {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(None),
            text => text.map(Some).at("read", &path),
        }
    }

    /// Of these receipts, newest first. One that cannot be read is known by its id alone, and counts as the newest.
    pub fn summaries(&self, run_ids: Vec<String>) -> Vec<Summary> {
        let read = |run_id: String| {
            let summary = fs::read(self.receipt_path(&run_id))
                .ok()
                .and_then(|text| serde_json::from_slice(&text).ok());
            Summary {
                run_id,
                ..summary.unwrap_or_default()
            }
        };
        let mut found: Vec<Summary> = run_ids.into_par_iter().map(read).collect();
        Summary::sort(&mut found);
        found
    }
}

impl Summary {
    pub fn sort(summaries: &mut [Self]) {
        summaries.sort_by(|a, b| {
            (b.timestamp_utc.is_empty(), &b.timestamp_utc, &b.run_id).cmp(&(
                a.timestamp_utc.is_empty(),
                &a.timestamp_utc,
                &a.run_id,
            ))
        });
    }
}

/// A line that a crash cut off is closed first, so that it spoils only itself.
fn append_line(mut ledger: &File, line: &str) -> std::io::Result<()> {
    let mut last = [b'\n'];
    if let Some(end) = ledger.metadata()?.len().checked_sub(1) {
        ledger.read_exact_at(&mut last, end)?;
    }
    ledger.write_all(format!("{}{line}\n", if last == [b'\n'] { "" } else { "\n" }).as_bytes())
}

impl Logs {
    /// Where the log of this name will be, from the store's folder.
    pub fn path(&self, name: &str) -> String {
        format!("logs/{}/{name}.log", self.run_id)
    }

    pub fn append(&self, name: &str, log: &Log) -> Result<()> {
        let (path, bytes) = (self.folder.join(format!("{name}.log")), log.bytes());
        let write = |path: &Path| {
            let mut file = File::options().append(true).create(true).open(path)?;
            if file.metadata()?.len() < LARGEST_LOG {
                file.write_all(&self.secrets.mask(&bytes))
            } else {
                Ok(())
            }
        };
        write(&path).at("write", &path)
    }

    pub fn note(&self, name: &str, note: &str) -> Result<()> {
        let mut log = Log::default();
        log.note(note);
        self.append(name, &log)
    }

    /// Something that the receipt's reader should know.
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
