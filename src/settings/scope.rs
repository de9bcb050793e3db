//! Settings that say which files count.

use std::fmt;
use std::path::Path;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorKind, Result};
use crate::path::RepoPath;

/// Patterns for paths from the repository's root. One that names a folder takes in all that it holds.
#[derive(Clone, Debug, Default)]
pub struct Globs(GlobSet);

impl Globs {
    pub fn new(key: &str, patterns: &[String]) -> Result<Self> {
        let bad = |cause: globset::Error| {
            Error::new(
                ErrorKind::BadConfig,
                format!("`{key}`: {cause}"),
                "write a glob such as \"src/generated/**\"",
            )
        };
        let mut set = GlobSetBuilder::new();
        for pattern in patterns {
            let pattern = pattern.trim_start_matches("./").trim_matches('/');
            set.add(
                GlobBuilder::new(pattern)
                    .literal_separator(true)
                    .build()
                    .map_err(bad)?,
            );
        }
        set.build().map(Self).map_err(bad)
    }

    /// As git reads the paths after `--`: a `*` matches across folders, and what is no glob is only a name.
    pub fn as_pathspecs(paths: &[RepoPath]) -> Self {
        let patterns = paths
            .iter()
            .map(ToString::to_string)
            .flat_map(|path| [globset::escape(&path), path]);
        Self(
            GlobSet::new(patterns.filter_map(|pattern| globset::Glob::new(&pattern).ok()))
                .unwrap_or_default(),
        )
    }

    pub fn matches(&self, path: &RepoPath) -> bool {
        !self.0.is_empty() && path.as_path().ancestors().any(|path| self.0.is_match(path))
    }
}

/// Tests in another language, run by a command that writes JUnit XML.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Suite {
    pub name: String,
    /// Globs for its production files.
    pub production: Vec<String>,
    /// Globs for its test modules.
    pub tests: Vec<String>,
    /// A command whose failure means that the code does not compile.
    #[serde(default)]
    pub build: Vec<String>,
    /// The test command. `{junit}` stands for the report's path, `{tests}` for the test modules, and `{test_dirs}`
    /// for their folders.
    pub run: Vec<String>,
    /// A failure that does not match this regular expression is a crash.
    pub assertion: Option<String>,
}

#[derive(Clone, Debug)]
pub struct SuiteFiles {
    pub production: Globs,
    pub tests: Globs,
}

#[derive(Debug, Default)]
pub struct FileScope {
    pub excluded: Globs,
    pub suites: Vec<SuiteFiles>,
}

impl FileScope {
    pub fn new(exclude: &[String], suites: &[Suite]) -> Result<Self> {
        let files = |suite: &Suite| {
            let bad = |problem: &str, hint: &str| {
                Error::new(
                    ErrorKind::BadConfig,
                    format!("suite `{}`: {problem}", suite.name),
                    hint,
                )
            };
            if !suite.run.iter().any(|word| word.contains("{junit}")) {
                return Err(bad(
                    "`run` does not hold `{junit}`",
                    "put {junit} where the command takes the path of its report",
                ));
            }
            if suite.production.is_empty() || suite.tests.is_empty() {
                return Err(bad(
                    "`production` and `tests` each need a glob",
                    "write one such as \"web/src/**/*.js\"",
                ));
            }
            if let Some(Err(cause)) = suite.assertion.as_deref().map(regex::Regex::new) {
                return Err(bad(
                    &format!("`assertion`: {cause}"),
                    "write a regular expression",
                ));
            }
            Ok(SuiteFiles {
                production: Globs::new("production", &suite.production)?,
                tests: Globs::new("tests", &suite.tests)?,
            })
        };
        Ok(Self {
            excluded: Globs::new("exclude", exclude)?,
            suites: suites.iter().map(files).collect::<Result<_>>()?,
        })
    }
}

/// A place given to `--only`.
#[derive(Clone, Debug)]
pub struct Only {
    pub path: RepoPath,
    /// From 1.
    pub line: Option<usize>,
}

impl Only {
    /// A path is taken from the current folder if it is found there, and otherwise from the root, as labels are.
    pub fn parse(text: &str, root: Option<&Path>) -> Result<Self> {
        let with_line = text
            .rsplit_once(':')
            .and_then(|(path, lines)| Some((path, lines.split('-').next()?.parse().ok()?)));
        let (written, line) = with_line.map_or((text, None), |(path, line)| (path, Some(line)));
        let nearby = root
            .zip(Path::new(written).canonicalize().ok())
            .and_then(|(root, path)| RepoPath::within(root, &path));
        let path = nearby
            .or_else(|| RepoPath::default().resolve(written))
            .ok_or_else(|| {
                Error::new(
                    ErrorKind::Usage,
                    format!("--only {text}: that is outside the repository"),
                    "give a path from its root",
                )
            })?;
        Ok(Self { path, line })
    }
}

impl fmt::Display for Only {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}",
            self.path,
            self.line.map(|line| format!(":{line}")).unwrap_or_default()
        )
    }
}
