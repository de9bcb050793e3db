//! Checks what is read from real repositories, which git itself has made.

mod blueprint;
mod history;
mod trees;
mod worktree;

use std::fs;
use std::path::Path;

use super::{Id, Repo};
use crate::path::RepoPath;

/// A repository in a temporary folder, on the branch `main`.
struct TempRepo {
    folder: tempfile::TempDir,
}

impl TempRepo {
    fn new() -> Self {
        Self::made_by(&["init", "--initial-branch=main"])
    }

    /// Runs a command of git that makes a repository in the current folder.
    fn made_by(arguments: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let repo = Self { folder };
        repo.git(arguments);
        repo
    }

    fn root(&self) -> &Path {
        self.folder.path()
    }

    fn open(&self) -> Repo {
        Repo::discover(self.root()).unwrap()
    }

    fn command(&self, arguments: &[&str]) -> std::process::Command {
        let mut command = crate::process::command("git");
        command
            .args(["-c", "user.name=Test", "-c", "user.email=test@localhost"])
            .args(arguments)
            .current_dir(self.root())
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env("GIT_CONFIG_NOSYSTEM", "1");
        command
    }

    /// Runs git, which must succeed, and returns what it printed.
    fn git(&self, arguments: &[&str]) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "git {arguments:?}: {output:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    /// Runs a command of git that prints one id.
    fn git_id(&self, arguments: &[&str]) -> Id {
        Id::from_hex(self.git(arguments).as_bytes()).unwrap()
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Commits all that is in the working tree, and returns the id of the commit's tree.
    fn commit(&self, message: &str) -> Id {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "--message", message]);
        self.git_id(&["rev-parse", "HEAD^{tree}"])
    }
}

fn as_text<'a>(paths: impl IntoIterator<Item = &'a RepoPath>) -> Vec<String> {
    paths.into_iter().map(ToString::to_string).collect()
}
