//! Tells an assertion from a crash from a broken tree, by what a test threw.

use std::path::Path;
use std::sync::LazyLock;

use bstr::ByteSlice;
use percent_encoding::percent_decode_str;
use regex::Regex;
use serde::Deserialize;

use crate::error::Result;
use crate::lang::braces::{Crash, StackFrame};
use crate::lang::javascript::syntax::dialect_of;
use crate::observation::Status;
use crate::path::RepoPath;
use crate::project::Project;

static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?m)^\s+at (?:.*?\()?(?:async )?(file://)?(/.+?)(?:\?[^:]*)?:(\d+):\d+\)?$")
});
/// The checks of some libraries throw a plain `Error`, and are known only by their words.
static FAILED_CHECK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(expect[(.]|assert[.(]|Snapshot .* mismatched|promise (resolved|rejected) |plan expected |expected (any )?number of assertions|Expect test to fail)",
    )
});
static MISSING_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"[\w$)]+ is not (defined|a function|a constructor)|does not provide an export|Cannot find (module|package)|before initialization",
    )
});
static TIMEOUT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"^(Test timed out in|test timed out after|(thrown: ")?Exceeded timeout of)"#)
});

fn pattern(written: &str) -> Regex {
    Regex::new(written).expect("a fixed pattern")
}

#[derive(Default, Deserialize)]
pub struct Thrown {
    pub name: String,
    pub message: String,
    pub stack: String,
}

impl Thrown {
    /// Says how a test of this module failed, in the checkout at `root`.
    pub fn status(&self, module: &RepoPath, project: &Project, root: &Path) -> Result<Status> {
        if TIMEOUT.is_match(&self.message) {
            return Ok(Status::Stuck);
        }
        let frame = self.innermost_frame(root);
        let arose_in_test = match &frame {
            Some(frame) => project.role(&frame.file)?.is_test_code(),
            None => true,
        };
        let dialect = dialect_of(frame.as_ref().map_or(module, |frame| &frame.file));
        let site = Crash {
            kind: self.name.clone(),
            message: self.message.clone(),
            frame,
        }
        .site(root, dialect);

        // A check may have caught such an error and failed on it. A test that spells it expects it.
        let is_check =
            self.name.ends_with("AssertionError") || FAILED_CHECK.is_match(&self.message);
        let source = project.text(module)?;
        let is_unexpected = |found: regex::Match| !is_check || !source.contains_str(found.as_str());
        Ok(
            match (
                MISSING_NAME.find_iter(&self.message).any(is_unexpected),
                arose_in_test,
            ) {
                (true, true) => Status::Broken,
                (true, false) => Status::Missing(site),
                (false, true) if is_check => Status::Assertion,
                (false, _) => Status::Crash(site),
            },
        )
    }

    /// The message may quote another error's stack, so only what follows it is read.
    fn innermost_frame(&self, root: &Path) -> Option<StackFrame> {
        let stack = self
            .stack
            .split_once(&self.message)
            .filter(|_parts| !self.message.is_empty());
        let mut frames = FRAME.captures_iter(stack.map_or(&*self.stack, |(_, after)| after));
        frames.find_map(|found| {
            let file = if found.get(1).is_some() {
                percent_decode_str(&found[2]).decode_utf8_lossy()
            } else {
                found[2].into()
            };
            StackFrame::within(root, &file, &found[3])
                .filter(|_frame| !file.contains("/node_modules/"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Sample;

    fn status(name: &str, message: &str, place: &str) -> &'static str {
        let project = Sample::new().project(&[
            ("package.json", r#"{"devDependencies": {"jest": "*"}}"#),
            ("a.js", ""),
            ("a.test.js", "expect(f).toThrow('x is not a function')"),
        ]);
        let stack = format!(
            "{name}: {message}\n    at g (/r/node_modules/b/b.js:1:1)\n    at f (file:///r/{place}:2:3)"
        );
        let thrown = Thrown {
            name: name.into(),
            message: message.into(),
            stack,
        };
        match thrown
            .status(&RepoPath::new("a.test.js"), &project, Path::new("/r"))
            .unwrap()
        {
            Status::Assertion => "assertion",
            Status::Crash(_) => "crash",
            Status::Missing(_) => "missing",
            Status::Stuck => "stuck",
            _ => "broken",
        }
    }

    #[test]
    fn only_a_check_that_fails_in_test_code_is_an_assertion() {
        assert_eq!(
            status("AssertionError", "expected 1 to be 2", "a.test.js"),
            "assertion"
        );
        assert_eq!(
            status("Error", "Snapshot `a 1` mismatched", "a.test.js"),
            "assertion"
        );
        assert_eq!(status("AssertionError", "size > 0", "a.js"), "crash");
        assert_eq!(
            status("TypeError", "Cannot read properties of null", "a.test.js"),
            "crash"
        );
        assert_eq!(
            status("Error", "Test timed out in 5000ms.", "a.test.js"),
            "stuck"
        );
    }

    #[test]
    fn a_missing_name_is_no_assertion_unless_the_test_waits_for_it() {
        assert_eq!(
            status("TypeError", "a.add is not a function", "a.test.js"),
            "broken"
        );
        assert_eq!(
            status("ReferenceError", "limit is not defined", "a.js"),
            "missing"
        );
        assert_eq!(
            status(
                "AssertionError",
                "expected 'full' but got 'a.add is not a function'",
                "a.test.js"
            ),
            "broken"
        );
        assert_eq!(
            status(
                "AssertionError",
                "expected 'x is not a function' but got 'y'",
                "a.test.js"
            ),
            "assertion"
        );
    }
}
