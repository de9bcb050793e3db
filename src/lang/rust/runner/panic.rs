//! Reads panics and their backtraces out of what a failed test printed.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

static PANIC: LazyLock<Regex> = LazyLock::new(|| {
    let thread = r"(?m)^thread '.*'(?: \(\d+\))?";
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

/// One panic, as the standard hook prints it. Lines and columns count from one.
pub struct PanicReport<'a> {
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

/// Returns the panic that made the test fail, or `None` if it failed for another reason.
pub fn fatal_panic(output: &str) -> Option<PanicReport<'_>> {
    if has_unmet_should_panic(output) {
        return None;
    }
    let mut panics = all_panics(output);
    let last = panics.len().checked_sub(1)?;
    let last_original = panics.iter().rposition(|panic| !panic.is_relayed());
    let panic = panics.swap_remove(last_original.unwrap_or(last));

    let test_returned_error = panic.rest.lines().any(|line| line.starts_with("Error: "));
    if test_returned_error {
        None
    } else {
        Some(panic)
    }
}

/// Whether the output gives a reason for the failure that is not a panic.
pub fn shows_other_reason(output: &str) -> bool {
    let test_returned_error = output.contains("Error: ") || output.contains("termination value");
    test_returned_error || has_unmet_should_panic(output)
}

fn has_unmet_should_panic(output: &str) -> bool {
    UNMET_SHOULD_PANIC.iter().any(|note| output.contains(note))
}

fn all_panics(output: &str) -> Vec<PanicReport<'_>> {
    let mut panics = Vec::new();
    for found in PANIC.captures_iter(output) {
        let (_, [file, line, column, message]) = found.extract();
        panics.push(PanicReport {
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
    fn is_relayed(&self) -> bool {
        RELAYS.iter().any(|words| self.message.contains(words))
    }

    /// Returns the frames that name a file, innermost first, or `None` if there is no backtrace.
    pub fn backtrace(&self) -> Option<Vec<BacktraceFrame<'a>>> {
        let own_text = match PANIC.find(self.rest) {
            Some(next_panic) => &self.rest[..next_panic.start()],
            None => self.rest,
        };
        if !own_text.contains("stack backtrace:") {
            return None;
        }
        let frames = FRAME.captures_iter(own_text).map(|found| {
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
