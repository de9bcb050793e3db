//! Reads what a Swift process prints as it traps.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::lang::braces::{Crash, StackFrame};
use crate::observation::{CrashSite, Status};

static MESSAGE: LazyLock<Regex> = LazyLock::new(|| {
    let words =
        "Fatal error|Precondition failed|Assertion failed|Swift runtime failure|Program crashed";
    Regex::new(&format!(r"({words}).*")).expect("a fixed pattern")
});
static FRAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^ *\d+ .* at (/.+\.swift):([1-9]\d*)").expect("a fixed pattern"));

/// A thrown error keeps no stack, so only what it says of itself tells it from another.
pub fn thrown(description: &str) -> Status {
    Status::Crash(CrashSite {
        kind: format!("error{description}"),
        ..CrashSite::default()
    })
}

/// `how` says how the process ended. `root` is the checkout.
pub fn read(output: &[String], how: &str, root: &Path) -> Crash {
    let last_test = output
        .iter()
        .rposition(|line| line.contains("' started") || line.ends_with(" started."));
    let lines = &output[last_test.unwrap_or(0)..];
    let message = lines
        .iter()
        .find_map(|line| MESSAGE.find(line))
        .map_or(how, |found| found.as_str());
    let mut frames = lines.iter().filter_map(|line| FRAME.captures(line));
    Crash {
        // An address or a value may follow, which differs from run to run.
        kind: message
            .split(|letter: char| letter.is_ascii_digit())
            .next()
            .unwrap_or_default()
            .to_owned(),
        message: message.to_owned(),
        frame: frames.find_map(|found| StackFrame::within(root, &found[1], &found[2])),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trap_lies_in_the_first_frame_of_the_checkout() {
        let output = [
            "Test Case 'A.testB' started at 2026-01-01 00:00:00.000",
            "Swift/ContiguousArrayBuffer.swift:675: Fatal error: Index out of range",
            "*** Program crashed: Illegal instruction at 0x00007f01 ***",
            "0 0x00007f01 _assertionFailure(_:_:file:line:flags:) + 438 in libswiftCore.so",
            "1 [ra] 0x000055d1 first(_:) + 60 in APackageTests.xctest at /r/Sources/A/A.swift:2:17",
            "2 [ra] 0x000055d2 A.testB() + 9 in APackageTests.xctest at /r/Tests/A.swift:5:9",
        ];
        let crash = read(&output.map(str::to_owned), "signal 4", Path::new("/r"));
        assert_eq!(crash.kind, "Fatal error: Index out of range");
        assert_eq!(
            crash.frame,
            StackFrame::within(Path::new("/r"), "/r/Sources/A/A.swift", "2")
        );
    }
}
