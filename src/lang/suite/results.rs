//! Makes test results of a report's cases: finds each one's module, and says how it failed.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use super::junit::{CaseEnding, ReportedCase};
use super::owner::{SuiteModule, ends_with_path, likeliest_owners};
use super::test_name;
use crate::observation::{CrashSite, Observation, RunFailure, Status, TestResult};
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

/// What it takes to understand the report of one run.
pub struct ReportContext<'a> {
    /// The command was to run these.
    pub wanted: &'a [&'a RepoPath],
    /// The command may have run any of these, which include the wanted ones.
    pub modules: Vec<&'a SuiteModule>,
    /// A `<failure>` that does not match this is a crash.
    pub assertion: Option<&'a Regex>,
}

/// Where a case comes from.
enum CaseOwner<'a> {
    Wanted(&'a RepoPath),
    Other,
    Unknown,
}

impl ReportContext<'_> {
    /// Returns the result of each case that belongs to a wanted module.
    pub fn observation(&self, cases: &[ReportedCase]) -> Observation {
        let mut times_seen: HashMap<(&RepoPath, &str), usize> = HashMap::new();
        let mut results = Vec::new();
        let mut stray_failure = None;
        for case in cases {
            let file = match self.owner_of(case) {
                CaseOwner::Wanted(file) => file,
                CaseOwner::Unknown if case.has_failed() => {
                    let name = &case.name;
                    let why = format!("`{name}` fails, and the report does not show its module");
                    stray_failure.get_or_insert(RunFailure::Died(why));
                    continue;
                }
                CaseOwner::Other | CaseOwner::Unknown => continue,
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
        Observation {
            failure: load_failure(&results).or(stray_failure),
            tests: results,
            ..Observation::default()
        }
    }

    fn owner_of(&self, case: &ReportedCase) -> CaseOwner<'_> {
        let owners = likeliest_owners(case, &self.modules);
        let is_wanted = |owner: &&RepoPath| self.wanted.contains(owner);
        let Some(wanted) = owners.iter().copied().find(is_wanted) else {
            let must_be_wanted =
                self.modules.len() == self.wanted.len() || case.name == WHOLE_PACKAGE;
            return match self.wanted.first() {
                Some(first) if must_be_wanted => CaseOwner::Wanted(first),
                _ if owners.is_empty() => CaseOwner::Unknown,
                _ => CaseOwner::Other,
            };
        };
        // Where another module fits as well, its test must not kill in this one's name.
        if !owners.iter().all(is_wanted) && case.name != WHOLE_PACKAGE {
            return CaseOwner::Unknown;
        }
        CaseOwner::Wanted(wanted)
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
                if self.says_a_name_is_missing(message, file) =>
            {
                Status::Broken
            }
            CaseEnding::Failure(message) if self.is_assertion(message) => Status::Assertion,
            CaseEnding::Failure(message) | CaseEnding::Error(message) => error_status(message),
        })
    }

    /// A failed check quotes the text that it expected, which may read like such an error.
    fn says_a_name_is_missing(&self, message: &str, file: &RepoPath) -> bool {
        let phrases = &PHRASES.missing_name;
        let is_a_whole_error = |string: &str| {
            let mut each = phrases.iter();
            each.any(|phrase| string.contains(phrase) && string.trim() != phrase.trim())
        };
        let module = self.modules.iter().find(|module| module.path == *file);
        let rest = module.map(|module| module.without_own_strings(message, is_a_whole_error));
        holds_any(rest.as_deref().unwrap_or(message), phrases)
    }

    fn is_assertion(&self, message: &str) -> bool {
        self.assertion
            .is_none_or(|pattern| pattern.is_match(message))
    }
}

/// Returns the failure of the run, if these results say that a module did not load.
fn load_failure(results: &[TestResult]) -> Option<RunFailure> {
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
    ends_with_path(name, &file.to_string()) || name == WHOLE_PACKAGE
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
    let line = message
        .lines()
        .find(|line| holds_any(line, &PHRASES.error_line))
        .or(message.lines().next())
        .unwrap_or_default();
    let mut frames = message
        .lines()
        .filter_map(|line| line.trim().strip_prefix("at "));
    let function = frames.next().and_then(|frame| frame.split_once('('));
    Status::Crash(CrashSite {
        // Line numbers and addresses differ between versions of the code.
        kind: line
            .trim()
            .replace(|letter: char| letter.is_ascii_digit(), ""),
        function: function.map_or("", |(name, _)| name.trim()).to_owned(),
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

    /// Reads these cases as the report of a command that also ran `old.js`.
    fn observation(cases: &str) -> Observation {
        let modules = [
            ("a.js", "it('adds'); it('works'); add('a is not defined')"),
            ("b.js", "func divides()"),
            ("old.js", "it('add'); it('works')"),
        ];
        let modules = modules.map(|(path, text)| SuiteModule::read(RepoPath::new(path), text));
        let assertion = Regex::new("ERR_ASSERTION").unwrap();
        let context = ReportContext {
            wanted: &[&modules[0].path, &modules[1].path],
            modules: modules.iter().collect(),
            assertion: Some(&assertion),
        };
        let report = format!("<testsuites>{cases}</testsuites>");
        context.observation(&junit::read(report.as_bytes()).unwrap())
    }

    fn results(cases: &str) -> Vec<TestResult> {
        observation(cases).tests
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
    fn a_failure_is_dropped_only_if_it_is_known_to_be_another_modules() {
        let failing = |name: &str| format!("<testcase name='{name}'><failure/></testcase>");
        let old = observation(&failing("add"));
        assert!(old.tests.is_empty() && old.failure.is_none());

        for cases in [failing("subtracts"), failing("works")] {
            let stray = observation(&cases);
            assert!(stray.tests.is_empty());
            assert!(matches!(stray.failure, Some(RunFailure::Died(_))));
        }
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
    fn a_text_that_the_module_expects_is_no_missing_name() {
        let expected = "<failure>ERR_ASSERTION: '' is not 'a is not defined'</failure>";
        assert_eq!(status_of(expected), Status::Assertion);
    }

    #[test]
    fn a_crash_is_known_by_the_line_of_its_error_and_its_first_frame() {
        let site = CrashSite {
            kind: "RangeError: index ".to_owned(),
            function: "f".to_owned(),
            is_stub: false,
        };
        let status =
            status_of("<failure>failed\n  RangeError: index 12\n  at f (a.js:1)</failure>");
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
