//! Chooses the commits of a range, for an audit or for the gate.

use regex::{Regex, RegexBuilder};

use super::invocation::Invocation;
use crate::error::{Error, ErrorKind, Result};
use crate::git::{self, Commit, Repo};
use crate::path::RepoPath;
use crate::settings::Globs;

/// As in git, a path that starts with one of these is left out.
const EXCLUDE_PREFIXES: [&str; 3] = [":!", ":^", ":(exclude)"];

/// A range and its filters, as the user wrote them.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub range: String,
    pub first_parent: bool,
    pub grep: Vec<String>,
    pub since: Option<String>,
    pub paths: Vec<String>,
}

impl Selection {
    /// Returns the commits that pass every filter, oldest first.
    pub(super) fn commits(&self, invocation: &Invocation) -> Result<Vec<Commit>> {
        let patterns = compile_patterns(&self.grep)?;
        let since = self.since.as_deref().map(git::parse_date).transpose()?;
        let paths = PathFilter::parse(&self.paths, &invocation.repo)?;

        let mut commits = invocation.repo.range(&self.range, self.first_parent)?;
        if !patterns.is_empty() {
            commits.retain(|commit| {
                patterns
                    .iter()
                    .any(|pattern| pattern.is_match(&commit.message))
            });
        }
        if let Some(since) = since {
            commits.retain(|commit| commit.time >= since);
        }
        if !self.paths.is_empty() {
            // A commit whose changes cannot be read stays, and gets an error of its own.
            commits.retain(|commit| paths.is_touched_by(commit, invocation).unwrap_or(true));
        }
        Ok(commits)
    }
}

fn compile_patterns(patterns: &[String]) -> Result<Vec<Regex>> {
    let bad_pattern = |cause| {
        Error::new(
            ErrorKind::Usage,
            format!("--grep: {cause}"),
            "write a regular expression, such as \"^fix\"",
        )
    };
    let mut compiled = Vec::new();
    for pattern in patterns {
        let built = RegexBuilder::new(pattern).multi_line(true).build();
        compiled.push(built.map_err(bad_pattern)?);
    }
    Ok(compiled)
}

/// The paths that a commit must touch to be chosen.
struct PathFilter {
    /// Where this is `None`, every path is included.
    included: Option<Globs>,
    excluded: Globs,
}

impl PathFilter {
    /// The paths are relative to the current folder.
    fn parse(paths: &[String], repo: &Repo) -> Result<Self> {
        let here = current_folder(repo).unwrap_or_default();
        let mut included = Vec::new();
        let mut excluded = Vec::new();
        for written in paths {
            let resolve = |path: &str| match here.resolve(path) {
                // The rest of git's pathspec magic also starts with a colon, and is not understood.
                Some(resolved) if !path.starts_with(':') => Ok(resolved),
                _ => Err(Error::new(
                    ErrorKind::Usage,
                    format!("{written} is no path in the repository"),
                    "give a path or glob, with `:!` before it to leave it out",
                )),
            };
            match EXCLUDE_PREFIXES
                .iter()
                .find_map(|prefix| written.strip_prefix(prefix))
            {
                Some(path) => excluded.push(resolve(path)?),
                None => included.push(resolve(written)?),
            }
        }
        Ok(Self {
            included: (!included.is_empty()).then(|| Globs::as_pathspecs(&included)),
            excluded: Globs::as_pathspecs(&excluded),
        })
    }

    fn matches(&self, path: &RepoPath) -> bool {
        let is_included = self
            .included
            .as_ref()
            .is_none_or(|globs| globs.matches(path));
        is_included && !self.excluded.matches(path)
    }

    fn is_touched_by(&self, commit: &Commit, invocation: &Invocation) -> Result<bool> {
        let base_tree = invocation.parent_tree(commit)?;
        for change in invocation.repo.changes(base_tree, commit.tree)? {
            let mut sides = change.old.iter().chain(&change.new);
            if sides.any(|(path, _)| self.matches(path)) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Returns the current folder, if it lies in the working tree.
fn current_folder(repo: &Repo) -> Option<RepoPath> {
    RepoPath::within(repo.workdir()?, &std::env::current_dir().ok()?)
}
