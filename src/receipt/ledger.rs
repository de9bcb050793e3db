//! The ledger: a line of JSON for each receipt that was stored. Its lock is the lock of the store.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::common::Body;
use super::sealed::Sealed;
use crate::error::{At, Result};

/// The ledger, which stays locked until this is dropped.
pub struct Ledger {
    path: PathBuf,
    file: File,
}

impl Ledger {
    /// Waits until no other run holds the ledger of this store.
    pub fn lock(store_folder: &Path) -> Result<Self> {
        let path = store_folder.join("ledger.jsonl");
        let file = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(&path)
            .at("write", &path)?;
        file.lock().at("lock", store_folder)?;
        Ok(Self { path, file })
    }

    pub fn record(&self, sealed: &Sealed) -> Result<()> {
        self.append_line(&event(sealed)).at("write", &self.path)
    }

    fn append_line(&self, event: &Value) -> io::Result<()> {
        let mut text = format!("{event}\n");
        // A line that a crash cut off is closed first, so that it spoils only itself.
        if self.ends_inside_a_line()? {
            text.insert(0, '\n');
        }
        (&self.file).write_all(text.as_bytes())
    }

    fn ends_inside_a_line(&self) -> io::Result<bool> {
        let size = self.file.metadata()?.len();
        if size == 0 {
            return Ok(false);
        }
        let mut last_byte = [0];
        self.file.read_exact_at(&mut last_byte, size - 1)?;
        Ok(last_byte != *b"\n")
    }
}

/// Returns what the ledger says of a receipt.
pub fn event(sealed: &Sealed) -> Value {
    let (name, copied_fields): (&str, &[&str]) = match sealed.receipt.body {
        Body::Commit(_) => ("red_commit_receipt_emitted", &["commit", "tree", "verdict"]),
        Body::Audit(_) => ("audit_receipt_emitted", &["range", "counts"]),
        Body::Red(_) => (
            "red_receipt_emitted",
            &["req_id", "obpi_id", "tests", "failure_class"],
        ),
        Body::Proof(_) => ("proof_receipt_emitted", &["commit", "verdict"]),
    };
    let mut event = json!({
        "event": name,
        "receipt_id": sealed.receipt.run_id,
        "ts": sealed.receipt.timestamp_utc,
    });
    for field in copied_fields {
        event[field] = sealed.json[field].clone();
    }
    event
}
