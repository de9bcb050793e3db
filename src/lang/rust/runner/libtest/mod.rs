//! Reads the text that a libtest binary prints when it runs one test at a time.
//!
//! Tests and their children print among libtest's own lines. So a line counts only where libtest
//! could have put it, and the closing summary has the last word.

mod line;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use super::output::push_line;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LibtestOutcome {
    Passed,
    /// This holds libtest's words, which include the reason if one was given.
    Ignored(String),
    /// This holds what the test printed, if the run lasted until that was shown.
    Failed(Option<String>),
    /// The test started, and the run ended first.
    Unfinished,
}

#[derive(Clone, Debug)]
pub struct LibtestResult {
    pub name: String,
    pub outcome: LibtestOutcome,
}

#[derive(Debug, Default)]
pub struct LibtestReader {
    /// Two tests may share a name, and then have one result.
    results: Vec<LibtestResult>,
    index_by_name: HashMap<String, usize>,
    /// Only these names can be expected, if they are known.
    expected: Option<HashSet<String>>,
    section: OutputSection,
    run: LibtestRun,
}

/// What is known of the current run. A test binary makes one run, but rustdoc makes several.
#[derive(Debug, Default)]
struct LibtestRun {
    /// This is how many tests it holds in all.
    announced: usize,
    /// This is how many of them have yet to start.
    waiting: usize,
    /// This is the index of its first result.
    first: usize,
    /// These are the indices of the results named under the last `failures:` heading.
    listed_as_failed: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum OutputSection {
    #[default]
    Before,
    Running,
    Failures {
        /// This is the index of the test whose output is being shown.
        shown: Option<usize>,
    },
    Ended,
}

impl LibtestReader {
    pub fn expecting(names: impl IntoIterator<Item = String>) -> Self {
        Self {
            expected: Some(names.into_iter().collect()),
            ..Self::default()
        }
    }

    pub fn read_line(&mut self, text: &str) {
        match self.section {
            OutputSection::Before | OutputSection::Ended => self.read_between_runs(text),
            OutputSection::Running => self.read_while_running(text),
            OutputSection::Failures { shown } => self.read_among_failures(text, shown),
        }
    }

    pub fn has_failure(&self) -> bool {
        let mut outcomes = self.results.iter().map(|test| &test.outcome);
        outcomes.any(|outcome| matches!(outcome, LibtestOutcome::Failed(_)))
    }

    pub fn has_ended(&self) -> bool {
        self.section == OutputSection::Ended
    }

    pub fn into_results(mut self) -> Vec<LibtestResult> {
        // libtest goes on at once after a pass, so an `ok` that nothing follows was printed by a
        // test that then died.
        if self.section == OutputSection::Running
            && let Some(test) = self.results[self.run.first..].last_mut()
            && test.outcome == LibtestOutcome::Passed
        {
            test.outcome = LibtestOutcome::Unfinished;
        }
        self.results
    }

    fn read_between_runs(&mut self, text: &str) {
        if let Some(count) = line::announced_count(text) {
            self.section = OutputSection::Running;
            self.run = LibtestRun {
                announced: count,
                waiting: count,
                first: self.results.len(),
                listed_as_failed: Vec::new(),
            };
        }
    }

    fn read_while_running(&mut self, text: &str) {
        if let Some(start) = line::test_start(text)
            && self.can_start(start.name)
        {
            self.start_test(start.name);
            self.read_outcome(start.rest);
        } else if self.run.waiting == 0 && line::is_failures_heading(text) {
            self.section = OutputSection::Failures { shown: None };
        } else if self.is_summary(text) {
            self.end_run();
        } else {
            self.read_outcome(text);
        }
    }

    /// Whether libtest could start a test of this name now.
    fn can_start(&self, name: &str) -> bool {
        if self.run.waiting == 0 {
            return false;
        }
        if self.index_by_name.contains_key(name) {
            // Tests run in the order of their names, so two of one name follow each other.
            let latest = self.results[self.run.first..].last();
            return latest.is_some_and(|test| {
                test.name == name && test.outcome != LibtestOutcome::Unfinished
            });
        }
        match &self.expected {
            Some(names) => names.contains(name),
            None => true,
        }
    }

    fn start_test(&mut self, name: &str) {
        self.run.waiting -= 1;
        if !self.index_by_name.contains_key(name) {
            let index = self.results.len();
            self.index_by_name.insert(name.to_owned(), index);
            self.results.push(LibtestResult {
                name: name.to_owned(),
                outcome: LibtestOutcome::Unfinished,
            });
        }
    }

    /// Notes the outcome of the running test, if this text ends with one.
    fn read_outcome(&mut self, text: &str) {
        let Some(test) = self.results[self.run.first..].last_mut() else {
            return;
        };
        if text == "ignored" || text.starts_with("ignored, ") {
            test.outcome = LibtestOutcome::Ignored(text.to_owned());
        } else if text.ends_with("FAILED") {
            test.outcome = LibtestOutcome::Failed(None);
        } else if text.ends_with("ok") && test.outcome == LibtestOutcome::Unfinished {
            test.outcome = LibtestOutcome::Passed;
        }
    }

    fn read_among_failures(&mut self, text: &str, shown: Option<usize>) {
        // Outputs are shown in the order that the tests ran.
        if let Some(index) = self.index_of(line::output_heading(text))
            && shown.is_none_or(|shown| index > shown)
        {
            self.results[index].outcome = LibtestOutcome::Failed(Some(String::new()));
            self.section = OutputSection::Failures { shown: Some(index) };
        } else if self.is_summary(text) {
            self.end_run();
        } else if let Some(index) = self.index_of(line::listed_failure(text)) {
            self.run.listed_as_failed.push(index);
        } else if line::is_failures_heading(text) {
            self.run.listed_as_failed.clear();
        } else if let Some(index) = shown
            && let LibtestOutcome::Failed(Some(output)) = &mut self.results[index].outcome
        {
            push_line(output, text);
        }
    }

    fn index_of(&self, name: Option<&str>) -> Option<usize> {
        self.index_by_name.get(name?).copied()
    }

    /// A test may print the summary of another run, but hardly one whose counts fit this one.
    fn is_summary(&self, text: &str) -> bool {
        let Some(counts) = line::result(text) else {
            return false;
        };
        self.run.waiting == 0
            && counts.total == self.run.announced
            && counts.failed == self.run.listed_as_failed.len()
    }

    /// Corrects the outcomes of this run by the list of failures, which its summary has confirmed.
    fn end_run(&mut self) {
        for (index, test) in self.results.iter_mut().enumerate().skip(self.run.first) {
            if self.run.listed_as_failed.contains(&index) {
                if !matches!(test.outcome, LibtestOutcome::Failed(Some(_))) {
                    test.outcome = LibtestOutcome::Failed(Some(String::new()));
                }
            } else if !matches!(test.outcome, LibtestOutcome::Ignored(_)) {
                test.outcome = LibtestOutcome::Passed;
            }
        }
        self.section = OutputSection::Ended;
    }
}
