//! Matches paths against the patterns that users write.

use globset::{Glob, GlobBuilder, GlobSet, GlobSetBuilder};

use crate::error::{Error, ErrorKind, Result};
use crate::path::RepoPath;

/// Patterns for paths from the repository's root. One that names a folder takes in all that the
/// folder holds.
#[derive(Clone, Debug, Default)]
pub struct Globs(GlobSet);

impl Globs {
    /// Reads the patterns of the setting `key`. In them, a `*` stays within one folder.
    pub fn new(key: &str, patterns: &[String]) -> Result<Self> {
        let refusal = |problem: String| {
            Error::new(
                ErrorKind::BadConfig,
                format!("`{key}`: {problem}"),
                "write a glob such as \"src/generated/**\", or \"**\" for every file",
            )
        };
        if let Some(empty) = patterns
            .iter()
            .find(|pattern| from_root(pattern).trim().is_empty())
        {
            return Err(refusal(format!("the pattern {empty:?} names no file")));
        }
        compile(patterns)
            .map(Self)
            .map_err(|cause| refusal(cause.to_string()))
    }

    /// Reads patterns much as git reads the paths after `--`. A `*` matches across folders, and
    /// each pattern also matches the path that is spelled just like it, even if it is no glob.
    pub fn as_pathspecs(paths: &[RepoPath]) -> Self {
        let mut set = GlobSetBuilder::new();
        for path in paths {
            let pattern = path.to_string();
            let literal = globset::escape(&pattern);
            for glob in [Glob::new(&literal), Glob::new(&pattern)]
                .into_iter()
                .flatten()
            {
                set.add(glob);
            }
        }
        Self(set.build().unwrap_or_default())
    }

    pub fn matches(&self, path: &RepoPath) -> bool {
        let mut path_and_folders = path.as_path().ancestors();
        !self.0.is_empty() && path_and_folders.any(|place| self.0.is_match(place))
    }
}

fn compile(patterns: &[String]) -> Result<GlobSet, globset::Error> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        set.add(
            GlobBuilder::new(from_root(pattern))
                .literal_separator(true)
                .build()?,
        );
    }
    set.build()
}

fn from_root(pattern: &str) -> &str {
    pattern.trim_start_matches("./").trim_matches('/')
}
