//! Reads the text that a libtest binary prints when it runs one test at a time.

use std::collections::HashMap;

/// How much of one test's output is kept: its start and its end.
const KEPT: usize = 64 << 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LibtestOutcome {
    Ok,
    /// With the reason, if one was given.
    Ignored(String),
    /// With what the test printed, if the run lasted until that was shown.
    Failed(Option<String>),
    /// It started, and the run ended first.
    Nothing,
}

/// Tests and their children print among libtest's own lines, so a line counts only where libtest could have put it,
/// and the closing summary has the last word.
#[derive(Debug, Default)]
pub struct Reader {
    tests: Vec<(String, LibtestOutcome)>,
    places: HashMap<String, usize>,
    /// How many tests of the current run have yet to start.
    waiting: usize,
    /// How many it holds in all. Two may share a name, and are then one entry.
    announced: usize,
    /// Where the current run's tests begin; rustdoc makes several runs.
    first: usize,
    phase: OutputSection,
    /// The names under the last `failures:` heading.
    listed: Vec<usize>,
    /// The names that can be expected, if they are known.
    expected: Option<std::collections::HashSet<String>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum OutputSection {
    #[default]
    Before,
    Running,
    /// With the test whose output is being shown.
    Failures(Option<usize>),
    Ended,
}

impl Reader {
    pub fn expecting(names: impl IntoIterator<Item = String>) -> Self {
        Self {
            expected: Some(names.into_iter().collect()),
            ..Self::default()
        }
    }

    pub fn line(&mut self, line: &str) {
        let count = line
            .strip_prefix("running ")
            .and_then(|rest| rest.split_once(" test")?.0.parse().ok());
        match (self.phase, count) {
            (OutputSection::Before | OutputSection::Ended, Some(count)) => {
                (self.announced, self.waiting, self.first, self.phase) =
                    (count, count, self.tests.len(), OutputSection::Running);
                self.listed.clear();
            }
            (OutputSection::Before | OutputSection::Ended, None) => {}
            (OutputSection::Running, _) => self.while_running(line),
            (OutputSection::Failures(shown), _) => self.among_failures(line, shown),
        }
    }

    fn while_running(&mut self, line: &str) {
        let header = line.strip_prefix("test ").and_then(|rest| {
            rest.split_once(" ... ")
                .or(rest.strip_suffix(" ...").map(|name| (name, "")))
        });
        let header = header.map(|(name, rest)| {
            let modes = [" - should panic", " - compile fail", " - compile"];
            (
                modes
                    .iter()
                    .find_map(|mode| name.strip_suffix(mode))
                    .unwrap_or(name),
                rest,
            )
        });
        let is_next = |name: &str| {
            self.waiting > 0
                && !self.places.contains_key(name)
                && self
                    .expected
                    .as_ref()
                    .is_none_or(|names| names.contains(name))
        };
        let is_twin = |name: &str| {
            self.waiting > 0
                && self.tests[self.first..]
                    .last()
                    .is_some_and(|(last, said)| last == name && *said != LibtestOutcome::Nothing)
        };
        let rest = match header.filter(|(name, _)| is_next(name) || is_twin(name)) {
            Some((name, rest)) if is_twin(name) => {
                self.waiting -= 1;
                rest
            }
            Some((name, rest)) => {
                self.places.insert(name.to_owned(), self.tests.len());
                self.tests.push((name.to_owned(), LibtestOutcome::Nothing));
                self.waiting -= 1;
                rest
            }
            None if self.waiting == 0 && line == "failures:" => {
                return self.phase = OutputSection::Failures(None);
            }
            None if self.is_summary(line) => return self.end(),
            None => line,
        };
        if let Some((_, said)) = self.tests[self.first..].last_mut() {
            match rest {
                _ if rest == "ignored" || rest.starts_with("ignored, ") => {
                    *said = LibtestOutcome::Ignored(rest.to_owned())
                }
                _ if rest.ends_with("FAILED") => *said = LibtestOutcome::Failed(None),
                _ if rest.ends_with("ok") && *said == LibtestOutcome::Nothing => {
                    *said = LibtestOutcome::Ok
                }
                _ => {}
            }
        }
    }

    fn among_failures(&mut self, line: &str, shown: Option<usize>) {
        let heading = line
            .strip_prefix("---- ")
            .and_then(|rest| rest.strip_suffix(" stdout ----"));
        if let Some(&place) = heading
            .and_then(|name| self.places.get(name))
            .filter(|&&place| shown.is_none_or(|shown| place > shown))
        {
            self.tests[place].1 = LibtestOutcome::Failed(Some(String::new()));
            return self.phase = OutputSection::Failures(Some(place));
        }
        if self.is_summary(line) {
            return self.end();
        }
        match line
            .strip_prefix("    ")
            .and_then(|name| self.places.get(name))
        {
            Some(&place) => return self.listed.push(place),
            None if line == "failures:" => return self.listed.clear(),
            None => {}
        }
        if let Some((_, LibtestOutcome::Failed(Some(output)))) =
            shown.map(|place| &mut self.tests[place])
        {
            keep_ends(output, line);
        }
    }

    /// A test may print the summary of another run, but hardly one whose counts fit this one.
    fn is_summary(&self, line: &str) -> bool {
        let counts: Vec<usize> = line
            .split(' ')
            .filter_map(|word| word.parse().ok())
            .take(3)
            .collect();
        self.waiting == 0
            && line.starts_with("test result: ")
            && counts
                .iter()
                .try_fold(0usize, |sum, count| sum.checked_add(*count))
                == Some(self.announced)
            && counts.get(1) == Some(&self.listed.len())
    }

    fn end(&mut self) {
        for (place, (_, said)) in self.tests.iter_mut().enumerate().skip(self.first) {
            *said = match (
                self.listed.contains(&place),
                std::mem::replace(said, LibtestOutcome::Nothing),
            ) {
                (true, LibtestOutcome::Failed(Some(output))) => {
                    LibtestOutcome::Failed(Some(output))
                }
                (true, _) => LibtestOutcome::Failed(Some(String::new())),
                (false, ignored @ LibtestOutcome::Ignored(_)) => ignored,
                (false, _) => LibtestOutcome::Ok,
            };
        }
        self.phase = OutputSection::Ended;
    }

    pub fn has_failure(&self) -> bool {
        self.tests
            .iter()
            .any(|(_, said)| matches!(said, LibtestOutcome::Failed(_)))
    }

    pub fn has_ended(&self) -> bool {
        self.phase == OutputSection::Ended
    }

    pub fn into_tests(mut self) -> Vec<(String, LibtestOutcome)> {
        // libtest goes on at once after a pass, so an `ok` that nothing follows was the dying test's own.
        if let Some((_, said @ LibtestOutcome::Ok)) = self.tests[self.first..]
            .last_mut()
            .filter(|_| self.phase == OutputSection::Running)
        {
            *said = LibtestOutcome::Nothing;
        }
        self.tests
    }
}

/// Adds a line, and drops the middle of an output that grows too long.
pub fn keep_ends(output: &mut String, line: &str) {
    output.push_str(line);
    output.push('\n');
    if output.len() > 3 * KEPT {
        let boundary = |from: usize| {
            (from..)
                .find(|&at| output.is_char_boundary(at))
                .unwrap_or(from)
        };
        output.replace_range(boundary(KEPT)..boundary(output.len() - KEPT), "\n");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What each test said, and whether the run ended.
    fn read(output: &str) -> (Vec<LibtestOutcome>, bool) {
        let mut reader = Reader::expecting(["a", "b"].map(str::to_owned));
        output.lines().for_each(|line| reader.line(line));
        let has_ended = reader.has_ended();
        (
            reader
                .into_tests()
                .into_iter()
                .map(|(_, said)| said)
                .collect(),
            has_ended,
        )
    }

    #[test]
    fn the_summary_outranks_what_a_test_prints() {
        let output = "running 2 tests\ntest a ... FAILED\ntest z ... ok\nok\ntest b ... ok\nFAILED\n\nfailures:\n\n\
            ---- b stdout ----\ntest result: ok. 2 passed; 0 failed; 9 ignored\n\nfailures:\n    b\n\n\
            test result: FAILED. 1 passed; 1 failed; 0 ignored";
        let printed = "test result: ok. 2 passed; 0 failed; 9 ignored\n\n\n".to_owned();
        assert_eq!(
            read(output),
            (
                vec![LibtestOutcome::Ok, LibtestOutcome::Failed(Some(printed))],
                true
            )
        );
    }

    #[test]
    fn a_test_that_dies_has_not_passed_whatever_it_printed_last() {
        let output =
            "running 2 tests\ntest a ... ok\ntest b ... \n  7: std::panicking::default_hook";
        assert_eq!(
            read(output),
            (vec![LibtestOutcome::Ok, LibtestOutcome::Nothing], false)
        );
    }

    #[test]
    fn two_tests_of_one_name_are_one() {
        let output = "running 3 tests\ntest a ... ok\ntest a ... ok\ntest b ... ignored, slow\n\n\
            test result: ok. 2 passed; 0 failed; 1 ignored";
        assert_eq!(
            read(output),
            (
                vec![
                    LibtestOutcome::Ok,
                    LibtestOutcome::Ignored("ignored, slow".into())
                ],
                true
            )
        );
    }
}
