//! Reads and writes the refs of a repository in the reftable format, through the `git` program.

use std::io;

use super::Id;
use super::program::GitProgram;
use crate::error::{Error, ErrorKind, Result};
use crate::path::RepoPath;

pub struct Reftable(GitProgram);

impl Reftable {
    pub fn open(git: GitProgram) -> Result<Self> {
        match git.ask(&["rev-parse", "--git-dir"]) {
            Ok(_) => Ok(Self(git)),
            Err(cause) => Err(Error::new(
                ErrorKind::UnsupportedRepository,
                format!(
                    "this repository's refs are in the reftable format, and `git` cannot read them: {cause}"
                ),
                "put git 2.45 or later on PATH",
            )),
        }
    }

    /// Returns the commit that this revision names, if it names one.
    pub fn commit_id(&self, revision: &str) -> Option<Id> {
        // The second step is apart, since a revision such as `:/text` takes in all that follows.
        let object = self.object_id(revision)?;
        self.object_id(&format!("{object}^{{commit}}"))
    }

    fn object_id(&self, revision: &str) -> Option<Id> {
        let answer = self
            .0
            .ask(&["rev-parse", "--verify", "--end-of-options", revision]);
        answer.ok()?.parse().ok()
    }

    pub fn branch(&self) -> Option<String> {
        self.0.ask(&["symbolic-ref", "--short", "HEAD"]).ok()
    }

    /// Returns a line for each tag, as `packed-refs` has them.
    pub fn tags(&self) -> Vec<u8> {
        match self.0.ask(&["show-ref", "--tags"]) {
            Ok(lines) => format!("{lines}\n").into_bytes(),
            // Git takes it for a failure that there are none.
            Err(_) => Vec::new(),
        }
    }

    /// Returns the paths at which the working tree differs from the index, untracked files too. gix
    /// reads `HEAD` to learn that.
    pub fn unstaged_paths(&self) -> io::Result<Vec<RepoPath>> {
        let kinds = ["--modified", "--others", "--exclude-standard"];
        let arguments = [&["ls-files", "-z", "--full-name"], &kinds[..], &[":/"]].concat();
        let listing = self.0.run(&arguments, b"")?;
        // A folder that is a repository of its own is listed with a final slash.
        let is_file = |path: &&[u8]| !path.is_empty() && !path.ends_with(b"/");
        let paths = listing.split(|&byte| byte == 0).filter(is_file);
        Ok(paths.map(RepoPath::new).collect())
    }

    /// Adds a line to a commit's note, unless it is there.
    pub fn add_to_note(&self, notes_ref: &str, commit: Id, line: &str) -> io::Result<()> {
        let commit = commit.to_string();
        let known = self.0.ask(&["notes", "--ref", notes_ref, "show", &commit]);
        let known = known.unwrap_or_default();
        if known.lines().any(|other| other == line) {
            return Ok(());
        }
        let mut arguments = Vec::new();
        if self.0.ask(&["var", "GIT_COMMITTER_IDENT"]).is_err() {
            arguments.extend([
                "-c",
                "user.name=witness",
                "-c",
                "user.email=witness@localhost",
            ]);
        }
        arguments.extend([
            "notes", "--ref", notes_ref, "add", "--force", "--file=-", &commit,
        ]);
        self.0
            .run(&arguments, format!("{known}\n{line}\n").as_bytes())?;
        Ok(())
    }
}
