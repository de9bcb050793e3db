//! The settings that say which files and lines count.

use std::fmt;
use std::path::Path;

use super::globs::Globs;
use super::suite::{Suite, SuiteFiles};
use crate::error::{Error, ErrorKind, Result};
use crate::path::RepoPath;

/// The files that are excluded, and those that each `[[suite]]` claims.
#[derive(Debug, Default)]
pub struct FileScope {
    pub excluded: Globs,
    pub suites: Vec<SuiteFiles>,
}

impl FileScope {
    pub fn new(exclude: &[String], suites: &[Suite]) -> Result<Self> {
        let mut scope = Self {
            excluded: Globs::new("exclude", exclude)?,
            suites: Vec::new(),
        };
        for suite in suites {
            suite.check()?;
            scope.suites.push(suite.files()?);
        }
        Ok(scope)
    }
}

/// A place that was given to `--only`.
#[derive(Clone, Debug)]
pub struct Only {
    pub path: RepoPath,
    /// This counts from 1.
    pub line: Option<usize>,
}

impl Only {
    /// Reads `PATH` or `PATH:LINE`. The path is taken from the current folder if it is found there,
    /// and otherwise from the root, as the label of a hunk is.
    pub fn parse(text: &str, root: Option<&Path>) -> Result<Self> {
        let (written, line) = split_off_line(text);
        let path =
            from_current_folder(written, root).or_else(|| RepoPath::default().resolve(written));
        match path {
            Some(path) => Ok(Self { path, line }),
            None => Err(Error::new(
                ErrorKind::Usage,
                format!("--only {text}: that is outside the repository"),
                "give a path from its root",
            )),
        }
    }
}

impl fmt::Display for Only {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}", self.path),
            None => write!(f, "{}", self.path),
        }
    }
}

/// Of a range of lines such as `:3-7`, which a label may end with, only the first line counts.
fn split_off_line(text: &str) -> (&str, Option<usize>) {
    if let Some((path, lines)) = text.rsplit_once(':')
        && let Some(first) = lines.split('-').next()
        && let Ok(line) = first.parse()
    {
        return (path, Some(line));
    }
    (text, None)
}

fn from_current_folder(written: &str, root: Option<&Path>) -> Option<RepoPath> {
    let absolute = Path::new(written).canonicalize().ok()?;
    RepoPath::within(root?, &absolute)
}
