//! Takes receipts that were made elsewhere into the store.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::error::{At, Error, ErrorKind, Result};
use crate::mode::invocation::Invocation;
use crate::receipt::{Sealed, Store};

const LARGEST_INPUT: u64 = 64 << 20;

/// The ids of the receipts that an import was given.
#[derive(Default)]
pub struct ImportedIds {
    pub new: Vec<String>,
    pub already_there: Vec<String>,
}

/// A receipt that has been read, and may go into the store.
struct IncomingReceipt {
    sealed: Sealed,
    is_already_there: bool,
}

/// Takes in all of these files, or none if one of them is bad.
pub fn import(invocation: &Invocation, files: &[PathBuf]) -> Result<ImportedIds> {
    let store = &invocation.store;
    // Files are read twice, so that many receipts need not be held at once. A pipe can be read only
    // once, so its receipt is held.
    let mut held = Vec::new();
    for file in files {
        let incoming = read_receipt(store, file)?;
        held.push(if file.is_file() { None } else { Some(incoming) });
    }

    let mut ids = ImportedIds::default();
    for (file, held) in files.iter().zip(held) {
        let incoming = match held {
            Some(incoming) => incoming,
            None => read_receipt(store, file)?,
        };
        let run_id = incoming.sealed.receipt.run_id.clone();
        if incoming.is_already_there {
            ids.already_there.push(run_id);
        } else {
            store.save(&incoming.sealed, store.begin(run_id.clone())?)?;
            ids.new.push(run_id);
        }
    }
    Ok(ids)
}

fn read_receipt(store: &Store, file: &Path) -> Result<IncomingReceipt> {
    let sealed = Sealed::open(&read_input(file)?, &file.to_string_lossy())?;
    let run_id = &sealed.receipt.run_id;
    // A damaged copy in the store counts as none, so that an import can mend it.
    let stored = store
        .text(run_id)?
        .and_then(|text| Sealed::open(&text, run_id).ok());
    if let Some(stored) = &stored
        && stored.receipt.digest != sealed.receipt.digest
    {
        return Err(Error::new(
            ErrorKind::BadReceipt,
            format!(
                "{}: the store holds another receipt with the id {run_id}",
                file.display()
            ),
            "one of the two was edited; witness it again",
        ));
    }
    Ok(IncomingReceipt {
        sealed,
        is_already_there: stored.is_some(),
    })
}

/// Reads a receipt or ticket that the user names, where `-` is stdin.
pub fn read_input(path: &Path) -> Result<Vec<u8>> {
    let source: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).at("read", path)?)
    };
    let mut bytes = Vec::new();
    source
        .take(LARGEST_INPUT + 1)
        .read_to_end(&mut bytes)
        .at("read", path)?;
    if bytes.len() as u64 > LARGEST_INPUT {
        let message = format!(
            "{} is larger than 64 MiB, the fixed limit for a receipt or ticket",
            path.display()
        );
        return Err(Error::new(
            ErrorKind::LimitExceeded,
            message,
            "check that this is the right file",
        ));
    }
    Ok(bytes)
}
