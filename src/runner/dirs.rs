//! The folders of one worker, and the environment of a command that runs in them.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;

use crate::path::RepoPath;
use crate::process;

/// These variables tell a snapshot library to accept whatever it sees.
const SNAPSHOT_SWITCHES: &[&str] = &[
    "BLESS",
    "INSTA_FORCE_PASS",
    "INSTA_FORCE_UPDATE",
    "INSTA_FORCE_UPDATE_SNAPSHOTS",
    "INSTA_WORKSPACE_ROOT",
    "SNAPSHOTS",
    "TRYBUILD",
    "TRYCMD",
    "UPDATE_EXPECT",
    "UPDATE_GOLDENFILES",
    "UPDATE_SNAPSHOT",
    "UPDATE_SNAPSHOTS",
];

#[derive(Clone, Debug)]
pub struct WorkerDirs {
    /// This is the top of the checkout.
    pub root: PathBuf,
    /// This is emptied before each run of tests.
    pub temp: PathBuf,
    /// This is the runner's own, and is kept from one run of witness to the next.
    pub scratch: PathBuf,
}

impl WorkerDirs {
    /// Returns a command that runs in `folder` of this checkout.
    pub fn command(&self, program: impl AsRef<OsStr>, folder: &RepoPath) -> Command {
        let mut command = process::command(program);
        for name in SNAPSHOT_SWITCHES {
            command.env_remove(name);
        }
        command.env("INSTA_UPDATE", "no");
        for name in ["TMPDIR", "TMP", "TEMP"] {
            command.env(name, &self.temp);
        }
        // Collecting the components drops the slash that joining an empty path leaves.
        let folder: PathBuf = self.root.join(folder.as_path()).components().collect();
        command.env("PWD", &folder).current_dir(folder);
        command
    }
}
