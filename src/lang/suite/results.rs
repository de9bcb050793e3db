//! Makes test results of a report's cases: finds each one's module, and says how it failed.

use std::collections::HashMap;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::Regex;
use serde::Deserialize;

use super::junit::{CaseEnding, ReportedCase};
use super::test_name;
use crate::observation::{CrashSite, RunFailure, Status, TestResult};
use crate::path::RepoPath;
use crate::syntax::{NameList, load_lists};
use crate::test_id::TestId;

const LONGEST_MESSAGE: usize = 2000;

/// gotestsum gives this name to a failure of a whole package.
const WHOLE_PACKAGE: &str = "TestMain";

static PHRASES: LazyLock<ErrorPhrases> =
    LazyLock::new(|| load_lists(include_str!("grammars/errors.toml")));

/// The lists in `grammars/errors.toml`, which explains each of them.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ErrorPhrases {
    missing_name: NameList,
    error_line: NameList,
}

/// A test module that the command was to run.
pub struct SuiteModule<'a> {
    pub path: &'a RepoPath,
    pub text: Vec<u8>,
}

/// What it takes to understand the report of one run.
pub struct ReportContext<'a> {
    pub modules: Vec<SuiteModule<'a>>,
    /// Whether the command can have run no modules but these.
    pub ran_only_these: bool,
    /// A `<failure>` that does not match this is a crash.
    pub assertion: Option<&'a Regex>,
}

impl ReportContext<'_> {
    /// Returns the result of each case that belongs to one of the modules.
    pub fn results(&self, cases: &[ReportedCase]) -> Vec<TestResult> {
        let mut times_seen: HashMap<(&RepoPath, &str), usize> = HashMap::new();
        let mut results = Vec::new();
        for case in cases {
            let Some(file) = self.module_of(case) else {
                continue;
            };
            let Some(status) = self.status(case, file) else {
                continue;
            };

            // Tests of one module may share a name, but each needs an id of its own.
            let count = times_seen.entry((file, &case.name)).or_default();
            *count += 1;
            let name = match *count {
                1 => case.name.clone(),
                count => format!("{} #{count}", case.name),
            };
            let id = TestId::new(file.clone(), test_name::parse(&name));
            results.push(TestResult::new(id, status, message(&case.ending)));
        }
        results
    }

    fn module_of(&self, case: &ReportedCase) -> Option<&RepoPath> {
        for module in &self.modules {
            let path = module.path.to_string();
            if case.file_hints.iter().any(|hint| hint.ends_with(&path)) {
                return Some(module.path);
            }
        }

        // A report may name no file. Then the test is in the module that spells its name.
        let name = case.name.as_str();
        for spelling in [
            name,
            test_name::without_subtest(name),
            test_name::without_groups(name),
        ] {
            for module in &self.modules {
                if module.text.contains_str(spelling) {
                    return Some(module.path);
                }
            }
        }

        // A case that must concern one of the modules is put down to the first.
        if self.ran_only_these || name == WHOLE_PACKAGE {
            return self.modules.first().map(|module| module.path);
        }
        None
    }

    /// Returns `None` for a case that only says that a whole module loaded.
    fn status(&self, case: &ReportedCase, file: &RepoPath) -> Option<Status> {
        if stands_for_module(&case.name, file) {
            return match case.ending {
                CaseEnding::Passed | CaseEnding::Skipped | CaseEnding::Todo => None,
                CaseEnding::Failure(_) | CaseEnding::Error(_) => Some(Status::Broken),
            };
        }
        Some(match &case.ending {
            CaseEnding::Passed => Status::Passed,
            CaseEnding::Skipped => Status::Skipped,
            CaseEnding::Todo => Status::ExpectedFailure,
            CaseEnding::Failure(message) | CaseEnding::Error(message)
                if holds_any(message, &PHRASES.missing_name) =>
            {
                Status::Broken
            }
            CaseEnding::Failure(message) if self.is_assertion(message) => Status::Assertion,
            CaseEnding::Failure(message) | CaseEnding::Error(message) => error_status(message),
        })
    }

    fn is_assertion(&self, message: &str) -> bool {
        self.assertion
            .is_none_or(|pattern| pattern.is_match(message))
    }
}

/// Returns the failure of the run, if these results say that a module did not load.
pub fn load_failure(results: &[TestResult]) -> Option<RunFailure> {
    let unloaded = results.iter().find(|test| {
        test.status == Status::Broken && stands_for_module(test.id.name(), &test.id.file)
    })?;
    Some(RunFailure::Broken(format!(
        "{} did not load",
        unloaded.id.file
    )))
}

/// Whether a case of this name is no test, but the tool's report on the whole file.
fn stands_for_module(name: &str, file: &RepoPath) -> bool {
    name.ends_with(&file.to_string()) || name == WHOLE_PACKAGE
}

fn message(ending: &CaseEnding) -> String {
    match ending {
        CaseEnding::Passed | CaseEnding::Skipped | CaseEnding::Todo => String::new(),
        CaseEnding::Failure(message) | CaseEnding::Error(message) => {
            message.chars().take(LONGEST_MESSAGE).collect()
        }
    }
}

/// Returns the status of a test that failed, but not by a check of its own.
fn error_status(message: &str) -> Status {
    // A report names no function, so the error's own line stands for the place.
    let line = message
        .lines()
        .find(|line| holds_any(line, &PHRASES.error_line))
        .or(message.lines().next())
        .unwrap_or_default();
    Status::Crash(CrashSite {
        // Line numbers and addresses differ between versions of the code.
        kind: line
            .trim()
            .replace(|letter: char| letter.is_ascii_digit(), ""),
        function: String::new(),
        is_stub: false,
    })
}

fn holds_any(text: &str, phrases: &NameList) -> bool {
    phrases.iter().any(|phrase| text.contains(phrase))
}

#[cfg(test)]
mod tests {
    use super::super::junit;
    use super::*;

    /// Reads these cases as the report of a command that may also have run other modules.
    fn results(cases: &str) -> Vec<TestResult> {
        let paths = ["a.js", "b.js"].map(RepoPath::new);
        let modules = paths.iter().zip(["it('adds')", "it('divides')"]);
        let assertion = Regex::new("ERR_ASSERTION").unwrap();
        let context = ReportContext {
            modules: modules
                .map(|(path, text)| SuiteModule {
                    path,
                    text: text.into(),
                })
                .collect(),
            ran_only_these: false,
            assertion: Some(&assertion),
        };
        let report = format!("<testsuites>{cases}</testsuites>");
        context.results(&junit::read(report.as_bytes()).unwrap())
    }

    fn ids(cases: &str) -> Vec<String> {
        results(cases)
            .iter()
            .map(|test| test.id.to_string())
            .collect()
    }

    fn status_of(problem: &str) -> Status {
        let case = format!("<testcase name='adds'>{problem}</testcase>");
        results(&case).remove(0).status
    }

    #[test]
    fn a_case_is_in_the_module_that_the_report_names() {
        let cases = "<testsuite name='/top/b.js'><testcase name='adds'/></testsuite>";
        assert_eq!(ids(cases), ["b.js::adds"]);
    }

    #[test]
    fn a_case_with_no_file_is_in_the_module_that_spells_its_name() {
        assert_eq!(
            ids("<testcase name='divides/by_0'/>"),
            ["b.js::divides/by_0"]
        );
        assert_eq!(
            ids("<testcase name='x &gt; divides'/>"),
            ["b.js::x > divides"]
        );
        assert!(ids("<testcase name='subtracts'/>").is_empty());
    }

    #[test]
    fn cases_with_one_name_are_numbered() {
        let cases = "<testcase name='adds'/>".repeat(2);
        assert_eq!(ids(&cases), ["a.js::adds", "a.js::adds #2"]);
    }

    #[test]
    fn only_a_failure_that_matches_the_pattern_is_an_assertion() {
        assert_eq!(
            status_of("<failure>ERR_ASSERTION</failure>"),
            Status::Assertion
        );
        assert!(matches!(
            status_of("<error>ERR_ASSERTION</error>"),
            Status::Crash(_)
        ));
        assert_eq!(
            status_of("<failure>f is not defined</failure>"),
            Status::Broken
        );
    }

    #[test]
    fn a_missing_name_is_broken_even_in_an_assertion() {
        let wrapped = "<failure>ERR_ASSERTION: got TypeError: f is not a function</failure>";
        assert_eq!(status_of(wrapped), Status::Broken);
    }

    #[test]
    fn a_crash_is_known_by_the_line_of_its_error_without_numbers() {
        let site = CrashSite {
            kind: "RangeError: index ".to_owned(),
            function: String::new(),
            is_stub: false,
        };
        let status = status_of("<failure>failed\n  RangeError: index 12\n  at f</failure>");
        assert_eq!(status, Status::Crash(site));
    }

    #[test]
    fn a_case_that_is_named_for_its_file_says_whether_the_file_loaded() {
        assert!(results("<testcase name='/top/b.js'/>").is_empty());

        let failed = results("<testcase name='/top/b.js'><failure/></testcase>");
        let failure = RunFailure::Broken("b.js did not load".to_owned());
        assert_eq!(load_failure(&failed), Some(failure));
    }
}
