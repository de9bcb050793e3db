//! Learns the environment that cargo gives to a test binary, so that it can be run without cargo.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use bstr::ByteSlice;
use tempfile::TempDir;

use crate::error::{At, Result};

/// Cargo starts this script in place of each test binary, which is `$0`.
const RECORD_ENVIRONMENT: &str =
    r#"{ cat /proc/$$/environ || env -0; } > "$WITNESS_RECORDS/${0##*/}.env" 2> /dev/null"#;

/// After the script above, this keeps a doctest's program under a number, runs it, notes its exit
/// status, and ends as the program did.
const KEEP_AND_RUN: &str = r#"
kept="$WITNESS_RECORDS/$(($(ls "$WITNESS_RECORDS" | grep -c status)))"
ln "$0" "$kept" 2> /dev/null || cp "$0" "$kept"
unset "$WITNESS_RUNNER_VARIABLE" WITNESS_RUNNER_VARIABLE WITNESS_RECORDER WITNESS_RECORDS
"$0" "$@"
status=$?
echo $status > "$kept.status"
[ $status -gt 128 ] && kill -$((status - 128)) $$
exit $status"#;

/// Cargo splits a runner at white space, so the script comes by way of a variable.
const RUN_SCRIPT: &str = r#"sh -c eval${IFS}"$WITNESS_RECORDER""#;

/// These are set or removed only for cargo's sake, so a test gets them as the user has them.
const ONLY_FOR_CARGO: &[&str] = &[
    "RUSTC_WRAPPER",
    "WITNESS_RECORDER",
    "WITNESS_RECORDS",
    "WITNESS_RUNNER_VARIABLE",
    "WITNESS_RUSTC_WRAPPER",
];

/// With these, libtest would not print each test's output with its name, or not keep their order.
const UPSETTING_LIBTEST: &[&str] = &[
    "RUST_TEST_NOCAPTURE",
    "RUST_TEST_SHUFFLE",
    "RUST_TEST_SHUFFLE_SEED",
];

/// A folder that gets one file for each test binary that cargo would have started.
pub struct EnvironmentRecorder {
    folder: TempDir,
    /// This variable names the runner. Unlike an argument, it replaces one of any form.
    runner_variable: String,
}

impl EnvironmentRecorder {
    /// `target` is the triple that the tests are built for.
    pub fn new_in(parent: &Path, target: &str) -> Result<Self> {
        let target = target.to_uppercase().replace(['-', '.'], "_");
        Ok(Self {
            folder: tempfile::tempdir_in(parent).at("write", parent)?,
            runner_variable: format!("CARGO_TARGET_{target}_RUNNER"),
        })
    }

    /// Makes this cargo command start the script.
    pub fn attach_to(&self, cargo: &mut Command) {
        cargo
            .env(&self.runner_variable, RUN_SCRIPT)
            .env("WITNESS_RECORDER", RECORD_ENVIRONMENT)
            .env("WITNESS_RECORDS", self.folder.path());
    }

    /// Makes rustdoc, as this cargo command starts it, keep each program and then run it.
    pub fn attach_to_doctests(&self, cargo: &mut Command) {
        self.attach_to(cargo);
        cargo
            .env(
                "WITNESS_RECORDER",
                [RECORD_ENVIRONMENT, KEEP_AND_RUN].concat(),
            )
            .env("WITNESS_RUNNER_VARIABLE", &self.runner_variable);
    }

    /// Returns each with its exit status, in the order in which they ran.
    pub fn kept_programs(&self) -> Vec<(PathBuf, i32)> {
        let with_status = |number: usize| {
            let path = self.folder.path().join(number.to_string());
            let status = std::fs::read_to_string(path.with_extension("status")).ok()?;
            Some((path, status.trim().parse().ok()?)).filter(|(path, _)| path.exists())
        };
        (0..).map_while(with_status).collect()
    }

    /// Returns the variables that were recorded for this binary, which may be none.
    pub fn variables_of(&self, binary: &Path) -> BTreeMap<OsString, OsString> {
        let name = binary.file_name().unwrap_or_default();
        let file = self.folder.path().join(name).with_added_extension("env");
        let Ok(recorded) = std::fs::read(file) else {
            return BTreeMap::new();
        };

        let os_string = |bytes| OsStr::from_bytes(bytes).to_owned();
        let mut variables: BTreeMap<OsString, OsString> = recorded
            .split_str("\0")
            .filter_map(|variable| variable.split_once_str("="))
            .map(|(name, value)| (os_string(name), os_string(value)))
            .collect();
        for name in UPSETTING_LIBTEST {
            variables.remove(OsStr::new(name));
        }
        for &name in ONLY_FOR_CARGO.iter().chain([&&*self.runner_variable]) {
            match std::env::var_os(name) {
                Some(value) => variables.insert(name.into(), value),
                None => variables.remove(OsStr::new(name)),
            };
        }
        variables
    }
}
