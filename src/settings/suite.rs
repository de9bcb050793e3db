//! A `[[suite]]` of `witness.toml`, and the checks on it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::globs::Globs;
use crate::error::{Error, ErrorKind, Result};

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

/// The files that a suite claims.
#[derive(Clone, Debug)]
pub struct SuiteFiles {
    pub production: Globs,
    pub tests: Globs,
}

impl Suite {
    /// Refuses a suite that could never work.
    pub(super) fn check(&self) -> Result<()> {
        if !self.run.iter().any(|word| word.contains("{junit}")) {
            return Err(self.error(
                "`run` does not hold `{junit}`",
                "put {junit} where the command takes the path of its report",
            ));
        }
        if self.production.is_empty() || self.tests.is_empty() {
            return Err(self.error(
                "`production` and `tests` each need a glob",
                "write one such as \"web/src/**/*.js\"",
            ));
        }
        if let Some(pattern) = &self.assertion
            && let Err(cause) = regex::Regex::new(pattern)
        {
            let problem = format!("`assertion`: {cause}");
            return Err(self.error(&problem, "write a regular expression"));
        }
        Ok(())
    }

    pub(super) fn files(&self) -> Result<SuiteFiles> {
        Ok(SuiteFiles {
            production: Globs::new("production", &self.production)?,
            tests: Globs::new("tests", &self.tests)?,
        })
    }

    fn error(&self, problem: &str, hint: &str) -> Error {
        let message = format!("suite `{}`: {problem}", self.name);
        Error::new(ErrorKind::BadConfig, message, hint)
    }
}
