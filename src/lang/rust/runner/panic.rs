//! Reads panics and their backtraces out of what a failed test printed.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

static PANIC: LazyLock<Regex> = LazyLock::new(|| {
    let thread = r"(?m)^thread '(?<thread>.*)'(?: \(\d+\))?";
    let place = r"(?<file>.+):(?<line>\d+):(?<column>\d+)";
    Regex::new(&format!(
        r"{thread} panicked at {place}:\r?\n(?<message>.*)"
    ))
    .expect("a fixed pattern")
});

/// Before Rust 1.73 the message came first, in quotes.
static OLDER_PANIC: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?m)^(?<start>thread '.*' panicked at )'(?<message>(?s:.*?))', (?<place>.+:\d+:\d+)$",
    )
    .expect("a fixed pattern")
});

static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^ +\d+: (?<function>.+)\n +at (?<file>.+?):(?<line>\d+)(?::\d+)?$")
        .expect("a fixed pattern")
});

/// With these words a panic that was caught, or came from another thread, is passed on to the test.
const RELAYS: &[&str] = &[
    "Any { .. }",
    "JoinError",
    "a scoped thread panicked",
    "Test failed: ",
    "TEST FAILED (runtime error)",
    "PoisonError",
    "RecvError",
];

/// With these words a test that should panic is failed for not doing so, or not as it should.
const UNMET_SHOULD_PANIC: &[&str] = &[
    "note: test did not panic as expected",
    "note: panic did not contain expected string",
    "note: expected panic with",
];

const BACKTRACE_HEADING: &str = "stack backtrace:";

/// One panic, as the standard hook prints it. Lines and columns count from one.
pub struct PanicReport<'a> {
    thread: &'a str,
    pub file: &'a str,
    pub line: usize,
    pub column: usize,
    /// This is only the first line of the message.
    pub message: &'a str,
    /// This is all of the output that follows.
    rest: &'a str,
}

/// One call in a backtrace.
pub struct BacktraceFrame<'a> {
    function: &'a str,
    pub file: &'a str,
    pub line: usize,
}

/// Rewrites the panics of older compilers in the form that the rest of this module reads.
pub fn in_current_format(output: &str) -> Cow<'_, str> {
    OLDER_PANIC.replace_all(output, "${start}${place}:\n${message}")
}

/// Why a test failed, as far as its output shows.
pub enum FailureSign<'a> {
    Panic(PanicReport<'a>),
    /// A test that should panic did not, or not as it should.
    UnmetShouldPanic,
    /// The test returned an `Err`, or else something printed a line that looks like that.
    ErrorLine,
    /// An error follows a panic, and only a backtrace can tell whether that panic was caught.
    NeedsBacktrace,
    Nothing,
}

/// Reads a failed test's output. `thread` is the name of the test's own thread, if that is known.
pub fn failure_sign<'a>(output: &'a str, thread: Option<&str>) -> FailureSign<'a> {
    if has_unmet_should_panic(output) {
        return FailureSign::UnmetShouldPanic;
    }
    let mut panics = all_panics(output);
    let own = panics
        .iter()
        .rposition(|panic| Some(panic.thread) == thread);
    // What follows the test's own panic did not cause it. Its message may quote another program's.
    if let Some(own) = own {
        panics.truncate(own + 1);
    }
    let Some(last) = panics.last() else {
        return match error_line(output) {
            Some(_) => FailureSign::ErrorLine,
            None => FailureSign::Nothing,
        };
    };

    let is_elsewhere = thread.is_some() && own.is_none();
    if is_elsewhere {
        if error_line(output).is_some_and(|line| !is_relayed(line)) {
            return FailureSign::ErrorLine;
        }
    } else if error_line(last.rest).is_some() {
        let Some(backtrace) = last.backtrace_text() else {
            return FailureSign::NeedsBacktrace;
        };
        if backtrace.contains("catch_unwind") && error_line(backtrace).is_some() {
            return FailureSign::ErrorLine;
        }
    }

    let original = panics.iter().rposition(|panic| !is_relayed(panic.message));
    FailureSign::Panic(panics.swap_remove(original.unwrap_or(panics.len() - 1)))
}

/// Returns the first line that reads as the `Err` that a test returned.
fn error_line(text: &str) -> Option<&str> {
    text.lines().find(|line| line.starts_with("Error: "))
}

fn is_relayed(message: &str) -> bool {
    RELAYS.iter().any(|words| message.contains(words))
}

fn has_unmet_should_panic(output: &str) -> bool {
    UNMET_SHOULD_PANIC.iter().any(|note| output.contains(note))
}

fn all_panics(output: &str) -> Vec<PanicReport<'_>> {
    let mut panics = Vec::new();
    for found in PANIC.captures_iter(output) {
        let (_, [thread, file, line, column, message]) = found.extract();
        panics.push(PanicReport {
            thread,
            file,
            line: line.parse().unwrap_or(1),
            column: column.parse().unwrap_or(1),
            message,
            rest: &output[found.get_match().end()..],
        });
    }
    panics
}

impl<'a> PanicReport<'a> {
    /// Returns the output from this panic's backtrace up to any later one.
    fn backtrace_text(&self) -> Option<&'a str> {
        let mut parts = self.rest.split(BACKTRACE_HEADING);
        let message = parts.next()?;
        // A message may quote another program's backtrace. A test's own has a frame of the test.
        let frame_of_test = format!("::{}\n", self.thread);
        if let Some(own) = parts.clone().find(|text| text.contains(&frame_of_test))
            && self.thread != "main"
        {
            return Some(own);
        }
        if PANIC.is_match(message) {
            return None;
        }
        parts.next()
    }

    /// Returns the frames that name a file, innermost first, or `None` if there is no backtrace.
    pub fn backtrace(&self) -> Option<Vec<BacktraceFrame<'a>>> {
        let frames = FRAME.captures_iter(self.backtrace_text()?).map(|found| {
            let (_, [function, file, line]) = found.extract();
            BacktraceFrame {
                function,
                file,
                line: line.parse().unwrap_or(1),
            }
        });
        Some(frames.collect())
    }
}

impl BacktraceFrame<'_> {
    /// Whether this is the function that rustdoc makes of an example.
    pub fn is_doctest(&self) -> bool {
        self.function.contains("rust_out::") || self.function.contains("doctest_")
    }
}
