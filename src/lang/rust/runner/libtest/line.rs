//! The forms of the lines that libtest prints. A test may print the same, so a line that has one of
//! these forms may still not be libtest's.

/// libtest and rustdoc put these after the name of a test, but they are no part of it.
const MODES: &[&str] = &[" - should panic", " - compile fail", " - compile"];

/// The line `test a::b ... ok`.
pub struct TestStartLine<'a> {
    pub name: &'a str,
    /// This is the outcome, or the start of what the test printed.
    pub rest: &'a str,
}

/// The line `test result: ok. 2 passed; 0 failed; 1 ignored`.
pub struct ResultLine {
    /// This is the sum of the tests that passed, failed or were ignored.
    pub total: usize,
    pub failed: usize,
}

/// Reads `running 2 tests`.
pub fn announced_count(line: &str) -> Option<usize> {
    let (count, _) = line.strip_prefix("running ")?.split_once(" test")?;
    count.parse().ok()
}

pub fn test_start(line: &str) -> Option<TestStartLine<'_>> {
    let line = line.strip_prefix("test ")?;
    let (name, rest) = match line.split_once(" ... ") {
        Some(parts) => parts,
        None => (line.strip_suffix(" ...")?, ""),
    };
    let without_mode = MODES.iter().find_map(|mode| name.strip_suffix(mode));
    Some(TestStartLine {
        name: without_mode.unwrap_or(name),
        rest,
    })
}

/// Whether this is the heading that stands before the failed tests' output, and again before the
/// list of their names.
pub fn is_failures_heading(line: &str) -> bool {
    line == "failures:"
}

/// Reads the name in `---- a::b stdout ----`.
pub fn output_heading(line: &str) -> Option<&str> {
    line.strip_prefix("---- ")?.strip_suffix(" stdout ----")
}

/// Reads a name in the list of failed tests.
pub fn listed_failure(line: &str) -> Option<&str> {
    line.strip_prefix("    ")
}

pub fn result(line: &str) -> Option<ResultLine> {
    let words = line.strip_prefix("test result: ")?.split(' ');
    let mut counts = words.filter_map(|word| word.parse::<usize>().ok());
    let passed = counts.next()?;
    let failed = counts.next()?;
    let ignored = counts.next().unwrap_or(0);
    Some(ResultLine {
        total: passed.checked_add(failed)?.checked_add(ignored)?,
        failed,
    })
}
