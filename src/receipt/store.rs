//! The store: a folder of receipts, their logs, and the ledger.
//!
//! A run writes under `pending/`, and its files are renamed into place at the end, so a receipt is
//! there whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::ledger::Ledger;
use super::logs::Logs;
use super::sealed::Sealed;
use super::secrets::Secrets;
use super::summary::Summary;
use crate::error::{At, Error, Result};
use crate::process::signal;

const RECEIPTS: &str = "receipts";
const LOGS: &str = "logs";
const PENDING: &str = "pending";

#[derive(Clone)]
pub struct Store {
    pub folder: PathBuf,
    pub secrets: Secrets,
}

impl Store {
    /// Makes room for a run. This fails now if its receipt could not be stored later.
    pub fn begin(&self, run_id: String) -> Result<Logs> {
        for name in [RECEIPTS, LOGS, PENDING] {
            let folder = self.folder.join(name);
            fs::create_dir_all(&folder).at("create", &folder)?;
        }
        // Under the ledger's lock, no other run is between making its folder and locking it.
        let _ledger = Ledger::lock(&self.folder)?;
        let pending = self.folder.join(PENDING);
        Logs::remove_abandoned(&pending)?;
        Logs::create(&pending, run_id, self.secrets.clone())
    }

    /// Stores the receipt, its logs and its line in the ledger, or else none of them.
    pub fn save(&self, sealed: &Sealed, logs: Logs) -> Result<()> {
        signal::check()?;
        let draft = logs.folder.join("receipt");
        let receipt_path = self.receipt_path(&logs.run_id);
        let logs_path = self.folder.join(LOGS).join(&logs.run_id);
        let text = serde_json::to_string_pretty(&sealed.json).map_err(Error::internal)? + "\n";
        write_and_sync(&draft, &text).at("write", &receipt_path)?;

        let ledger = Ledger::lock(&self.folder)?;
        fs::rename(&draft, &receipt_path).at("write", &receipt_path)?;
        let saved = logs
            .keep_at(&logs_path)
            .and_then(|()| ledger.record(sealed));
        if saved.is_err() {
            let _ = fs::remove_file(&receipt_path);
            let _ = fs::remove_dir_all(&logs_path);
        }
        saved
    }

    pub fn run_ids(&self) -> Result<Vec<String>> {
        let folder = self.folder.join(RECEIPTS);
        let entries = match fs::read_dir(&folder) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.at("read", &folder)?,
        };
        let mut run_ids = Vec::new();
        for entry in entries.flatten() {
            let name = entry.file_name();
            if let Some(run_id) = name.to_str().and_then(|name| name.strip_suffix(".json")) {
                run_ids.push(run_id.to_owned());
            }
        }
        Ok(run_ids)
    }

    /// Returns the unchecked text of a receipt, or `None` if there is none with this id.
    pub fn text(&self, run_id: &str) -> Result<Option<Vec<u8>>> {
        let path = self.receipt_path(run_id);
        match fs::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            text => text.map(Some).at("read", &path),
        }
    }

    /// Returns the summaries of these receipts, newest first.
    pub fn summaries(&self, run_ids: Vec<String>) -> Vec<Summary> {
        let mut summaries: Vec<Summary> = run_ids
            .into_par_iter()
            .map(|run_id| self.summary(run_id))
            .collect();
        Summary::sort(&mut summaries);
        summaries
    }

    /// A receipt that cannot be read is known by its id alone.
    fn summary(&self, run_id: String) -> Summary {
        let text = fs::read(self.receipt_path(&run_id)).unwrap_or_default();
        let summary = serde_json::from_slice(&text).unwrap_or_default();
        Summary { run_id, ..summary }
    }

    fn receipt_path(&self, run_id: &str) -> PathBuf {
        self.folder.join(RECEIPTS).join(format!("{run_id}.json"))
    }
}

fn write_and_sync(path: &Path, text: &str) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(text.as_bytes())?;
    file.sync_all()
}
