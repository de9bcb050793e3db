//! Asks the `git` program for what gix cannot do: refs in the reftable format, and whether the
//! environment marks a repository as safe.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use bstr::ByteSlice;

/// Git, as it is run for one repository.
pub struct GitProgram {
    folder: PathBuf,
}

impl GitProgram {
    /// `folder` lies in the repository. Git reads the same variables as gix did to find it.
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
        }
    }

    /// Returns what git prints, without the last newline. The error holds git's own words.
    pub fn ask(&self, arguments: &[&str]) -> io::Result<String> {
        let answer = self.run(arguments, b"")?;
        Ok(answer.trim_end().to_str_lossy().into_owned())
    }

    pub fn run(&self, arguments: &[&str], input: &[u8]) -> io::Result<Vec<u8>> {
        let mut child = Command::new("git")
            .args(arguments)
            .current_dir(&self.folder)
            .env("GIT_NO_LAZY_FETCH", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        if let Some(mut stdin) = child.stdin.take() {
            stdin.write_all(input)?;
        }
        let output = child.wait_with_output()?;
        if !output.status.success() {
            return Err(io::Error::other(output.stderr.trim().to_str_lossy()));
        }
        Ok(output.stdout)
    }
}
