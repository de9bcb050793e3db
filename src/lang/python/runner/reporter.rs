//! Carries the reporter's Python source in the binary, and writes it to the cache.

use std::io;
use std::path::{Path, PathBuf};

use crate::error::{At, Result};

macro_rules! with_texts {
    ($($path:literal,)*) => { &[$(($path, include_str!($path))),*] };
}

const PACKAGE: &str = "witness_reporter";

/// This is the path and the text of each file.
const FILES: &[(&str, &str)] = with_texts![
    "sitecustomize.py",
    "witness_reporter/__init__.py",
    "witness_reporter/bytecode.py",
    "witness_reporter/cases.py",
    "witness_reporter/checks.py",
    "witness_reporter/code_cache.py",
    "witness_reporter/escapes.py",
    "witness_reporter/examples.py",
    "witness_reporter/failure.py",
    "witness_reporter/frames.py",
    "witness_reporter/head_start.py",
    "witness_reporter/inputs.py",
    "witness_reporter/job.py",
    "witness_reporter/main.py",
    "witness_reporter/missing.py",
    "witness_reporter/origins.py",
    "witness_reporter/outcome.py",
    "witness_reporter/probes.py",
    "witness_reporter/raised.py",
    "witness_reporter/reach.py",
    "witness_reporter/views.py",
    "witness_reporter/warm.py",
    "witness_reporter/watcher.py",
    "witness_reporter/with_django.py",
    "witness_reporter/with_pytest.py",
    "witness_reporter/with_unittest.py",
];

/// Writes the reporter below `cache` unless it is there, and returns the folder to import it from.
///
/// The folder is named by its content, so other versions of witness cannot clash with this one.
pub fn install(cache: &Path) -> Result<PathBuf> {
    let digest = crate::digest(FILES.iter().map(|(_, text)| text)) as u64;
    let folder = cache.join(format!("reporter-{digest:x}"));
    if !folder.exists() {
        write_whole(cache, &folder).at("write", &folder)?;
    }
    Ok(folder)
}

/// Makes the folder appear with all its files at once, since another run may be about to use it.
fn write_whole(cache: &Path, folder: &Path) -> io::Result<()> {
    std::fs::create_dir_all(cache)?;
    let staged = tempfile::tempdir_in(cache)?;
    std::fs::create_dir(staged.path().join(PACKAGE))?;
    for (path, text) in FILES {
        std::fs::write(staged.path().join(path), text)?;
    }
    match std::fs::rename(staged.path(), folder) {
        // Another run was quicker.
        Err(_) if folder.exists() => Ok(()),
        renamed => renamed,
    }
}
