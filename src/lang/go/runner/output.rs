//! Reads what a test binary prints under `-test.v=test2json`, where a mark opens each line of its own.

use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;

use crate::lang::braces::{Crash, StackFrame};

pub const MARK: char = '\x16';
/// testify's suites say this, and then fail the test as a check would.
const RECOVERED: &str = "test panicked: ";

static TEST_LINE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\s*(?:===|---) ([A-Z]+):? +(\S+)(?: \(([\d.]+)s\))?").expect("a fixed pattern")
});
static FRAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\s+(/.+\.go):(\d+)( |$)").expect("a fixed pattern"));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GoOutcome {
    Passed,
    Skipped,
    Failed,
    /// The process ended in it.
    Unfinished,
}

#[derive(Debug)]
pub struct GoTest {
    pub name: String,
    pub outcome: GoOutcome,
    /// This is the last thing that it printed.
    pub message: String,
    pub took: Option<Duration>,
    /// These are the lines from the one that tells of a panic which a test library has recovered from.
    recovered: Vec<String>,
}

impl GoTest {
    pub fn recovered_panic(&self, root: &Path) -> Option<Crash> {
        let (_, message) = self.recovered.first()?.split_once(RECOVERED)?;
        Some(crash_of(
            &format!("panic: {message}"),
            &self.recovered,
            root,
        ))
    }
}

/// What one process has printed so far.
#[derive(Default)]
pub struct GoOutput {
    /// These have ended, in this order.
    ended: Vec<GoTest>,
    /// These have started, and are not paused.
    running: Vec<GoTest>,
    /// This many tests had ended when the last one started or went on.
    ended_before_last_start: usize,
    /// These are the lines from the first that may tell of a crash.
    trace: Vec<String>,
    /// Whether the binary has given its closing word.
    pub has_ended: bool,
}

impl GoOutput {
    pub fn read_line(&mut self, line: &str) {
        let Some((_, own)) = line.rsplit_once(MARK) else {
            return self.read_other_line(line);
        };
        self.has_ended = matches!(own, "PASS" | "FAIL");
        let Some(found) = TEST_LINE.captures(own) else {
            return;
        };
        let known = self.running.iter().position(|test| test.name == found[2]);
        let mut test =
            known.map_or_else(|| unfinished(&found[2]), |place| self.running.remove(place));
        // A test that printed such words and went on has not crashed.
        self.trace.clear();
        test.outcome = match &found[1] {
            "PASS" => GoOutcome::Passed,
            "SKIP" => GoOutcome::Skipped,
            "FAIL" => GoOutcome::Failed,
            "PAUSE" => return,
            word => {
                if matches!(word, "RUN" | "CONT") {
                    self.ended_before_last_start = self.ended.len();
                }
                if known.is_some() || matches!(word, "RUN" | "CONT") {
                    self.running.push(test);
                }
                return;
            }
        };
        test.took = found
            .get(3)
            .and_then(|time| Duration::try_from_secs_f64(time.as_str().parse().ok()?).ok());
        self.ended.push(test);
    }

    fn read_other_line(&mut self, line: &str) {
        if !self.trace.is_empty()
            || line.starts_with("panic: ")
            || line.starts_with("fatal error: ")
        {
            self.trace.push(line.to_owned());
        } else if let Some(test) = self.running.last_mut() {
            if !test.recovered.is_empty() || line.contains(RECOVERED) {
                test.recovered.push(line.to_owned());
            } else if line.contains(".go:") {
                test.message = line.trim().to_owned();
            }
        }
    }

    /// Returns what the process printed as it crashed, if it did. `root` is the checkout.
    pub fn crash(&self, root: &Path) -> Option<Crash> {
        let first = self.trace.first().filter(|_first| !self.has_ended)?;
        Some(crash_of(
            first.split(" [recovered").next()?,
            &self.trace,
            root,
        ))
    }

    /// Returns the tests in the order in which they ended. A subtest ends before its test.
    pub fn into_tests(mut self) -> Vec<GoTest> {
        if !self.has_ended && !self.trace.is_empty() {
            // A test that panics is reported as failed, with those that hold it, just before the trace.
            let just_ended = self.ended[self.ended_before_last_start..].iter_mut();
            let mut has_culprit = false;
            for test in just_ended.filter(|test| test.outcome == GoOutcome::Failed) {
                test.outcome = GoOutcome::Unfinished;
                has_culprit = true;
            }
            if has_culprit {
                return self.ended;
            }
        }
        self.ended.extend(self.running.into_iter().rev());
        self.ended
    }
}

fn crash_of(message: &str, trace: &[String], root: &Path) -> Crash {
    let kind = if message.starts_with("panic: ") && !message.starts_with("panic: runtime error") {
        "panic".to_owned()
    } else {
        message.replace(|letter: char| letter.is_ascii_digit(), "")
    };
    let mut frames = trace.iter().filter_map(|line| FRAME.captures(line));
    let frame = frames.find_map(|found| StackFrame::within(root, &found[1], &found[2]));
    Crash {
        kind,
        message: message.to_owned(),
        frame,
    }
}

fn unfinished(name: &str) -> GoTest {
    GoTest {
        name: name.to_owned(),
        outcome: GoOutcome::Unfinished,
        message: String::new(),
        took: None,
        recovered: Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use GoOutcome::{Failed, Passed, Skipped, Unfinished};

    /// `^` stands for the mark.
    fn read(printed: &str) -> GoOutput {
        let mut output = GoOutput::default();
        printed
            .replace('^', &MARK.to_string())
            .lines()
            .for_each(|line| output.read_line(line));
        output
    }

    fn outcomes(printed: &str) -> Vec<GoOutcome> {
        read(printed)
            .into_tests()
            .iter()
            .map(|test| test.outcome)
            .collect()
    }

    #[test]
    fn only_marked_lines_tell_of_a_test() {
        let printed = "^=== RUN   TestA\n--- PASS: TestA (0.00s)\npanic: no\n    a_test.go:5: got 1\n^--- FAIL: TestA (0.25s)\n\
                       ^=== NAME  \n^=== RUN   TestB\nopen line^--- SKIP: TestB (0.00s)\n^FAIL\n";
        assert_eq!(outcomes(printed), [Failed, Skipped]);
        assert!(read(printed).has_ended && read(printed).crash(Path::new("/r")).is_none());
    }

    #[test]
    fn a_panic_is_put_down_to_its_subtest_and_not_to_one_that_failed_before() {
        let printed = "^=== RUN   TestA\n^=== RUN   TestA/one\n^--- FAIL: TestA/one (0.00s)\n^=== RUN   TestA/two\n\
                       ^--- FAIL: TestA/two (0.00s)\n^--- FAIL: TestA (0.00s)\n\
                       panic: runtime error: index out of range [3] with length 0 [recovered, repanicked]\n\n\
                       goroutine 7 [running]:\npanic({0x1?})\n\t/go/src/runtime/panic.go:860 +0x13a\n\
                       a.F(...)\n\t/r/a.go:4\na.TestA.func2(0x1)\n\t/r/a_test.go:9 +0x1\n";
        assert_eq!(outcomes(printed), [Failed, Unfinished, Unfinished]);
        let crash = read(printed).crash(Path::new("/r")).unwrap();
        assert_eq!(
            crash.kind,
            "panic: runtime error: index out of range [] with length "
        );
        assert_eq!(
            crash.frame,
            StackFrame::within(Path::new("/r"), "/r/a.go", "4")
        );
    }

    #[test]
    fn a_panic_that_a_library_recovers_from_is_still_known() {
        let printed = "^=== RUN   TestA\n    suite.go:87: test panicked: no\n        a.F()\n        \t/r/a.go:4 +0x1\n^--- FAIL: TestA (0.00s)\n^FAIL\n";
        let crash = read(printed).into_tests()[0]
            .recovered_panic(Path::new("/r"))
            .unwrap();
        assert_eq!(
            crash.frame,
            StackFrame::within(Path::new("/r"), "/r/a.go", "4")
        );
    }

    #[test]
    fn an_exit_leaves_the_running_test_unfinished_and_a_paused_one_unrun() {
        let printed = "^=== RUN   TestA\n^--- PASS: TestA (0.00s)\n^=== RUN   TestB\n^=== PAUSE TestB\n^=== RUN   TestC\n";
        assert_eq!(outcomes(printed), [Passed, Unfinished]);
    }
}
