//! Learns the environment that cargo gives to a test binary, so that it can be run without cargo.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;
use tempfile::TempDir;

use crate::error::{At, Result};

/// Cargo starts this script in place of each test binary. `$0` is the folder to write to, and `$1`
/// is the binary.
const RECORD_ENVIRONMENT: &str =
    r#"{ cat /proc/$$/environ || env -0; } > "$0/${1##*/}.env" 2> /dev/null"#;

/// A folder that gets one file for each test binary that cargo would have started.
pub struct EnvironmentRecorder {
    folder: TempDir,
}

impl EnvironmentRecorder {
    pub fn new_in(parent: &Path) -> Result<Self> {
        let folder = tempfile::tempdir_in(parent).at("write", parent)?;
        Ok(Self { folder })
    }

    /// Returns the value for cargo's `--config` that makes it start the script.
    pub fn cargo_config(&self, host: &str) -> String {
        let folder = self.folder.path().to_string_lossy();
        let runner = toml::Value::from(vec!["sh", "-c", RECORD_ENVIRONMENT, &folder]);
        format!("target.{host:?}.runner={runner}")
    }

    /// Returns the variables that were recorded for this binary, which may be none.
    pub fn variables_of(&self, binary: &Path) -> Vec<(OsString, OsString)> {
        let name = binary.file_name().unwrap_or_default();
        let file = self.folder.path().join(name).with_added_extension("env");
        let recorded = std::fs::read(file).unwrap_or_default();

        let os_string = |bytes| OsStr::from_bytes(bytes).to_owned();
        recorded
            .split_str("\0")
            .filter_map(|variable| variable.split_once_str("="))
            .map(|(name, value)| (os_string(name), os_string(value)))
            .collect()
    }
}
