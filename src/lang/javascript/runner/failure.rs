//! Tells an assertion from a crash from a broken tree, by what a test threw.

use std::path::Path;
use std::sync::LazyLock;

use bstr::ByteSlice;
use percent_encoding::percent_decode_str;
use regex::{Captures, Regex};
use serde::Deserialize;

use crate::error::Result;
use crate::lang::braces::{Crash, StackFrame};
use crate::lang::javascript::syntax::dialect_of;
use crate::observation::Status;
use crate::path::RepoPath;
use crate::project::Project;
use crate::syntax::Source;

static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?m)^\s+at (?:.*?\()?(?:async )?(file://)?(/.+?)(?:\?[^:]*)?:(\d+):\d+\)?$")
});
/// The checks of some libraries throw a plain `Error`, and are known only by their words.
static FAILED_CHECK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(expect[(.]|assert[.(]|Snapshot .* mismatched|promise resolved |plan expected |expected (any )?number of assertions|Expect test to fail)",
    )
});
static MISSING_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"[\w$)]+ is not (defined|a function|a constructor)|does not provide an export|Cannot find (module|package)|before initialization",
    )
});
/// No edit takes such a method away. The code was given a value that is no string or array.
static WRONG_TYPE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"([\w$)]+)\.(to(Lower|Upper)Case|trim(Start|End)?|(starts|ends)With|pad(Start|End)|char(Code)?At|substring|replace(All)?|split|slice|includes|indexOf|forEach|map|join|toFixed) is not a function",
    )
});
static TIMEOUT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"^(Test timed out in|test timed out after|(thrown: ")?Exceeded timeout of)"#)
});

fn pattern(written: &str) -> Regex {
    Regex::new(written).expect("a fixed pattern")
}

/// A promise that the test only waited for was rejected.
static REJECTION: LazyLock<Regex> =
    LazyLock::new(|| pattern("promise rejected.* instead of resolv"));

const HOOKS: [&str; 6] = [
    "after",
    "afterAll",
    "afterEach",
    "before",
    "beforeAll",
    "beforeEach",
];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Thrown {
    pub name: String,
    pub message: String,
    pub stack: String,
    /// This is what a check found, where the runner says so.
    pub actual: String,
}

impl Thrown {
    /// Says how a test of this module failed, in the checkout at `root`.
    pub fn status(&self, module: &RepoPath, project: &Project, root: &Path) -> Result<Status> {
        if TIMEOUT.is_match(&self.message) {
            return Ok(Status::Stuck);
        }
        let frames = self.frames(root);
        let source = project.source(module)?;
        if frames
            .iter()
            .any(|frame| frame.file == *module && is_in_hook(&source, frame.line))
        {
            return Ok(Status::Broken);
        }
        let frame = frames.into_iter().next();
        let arose_in_test = match &frame {
            Some(frame) => project.role(&frame.file)?.is_test_code(),
            None => true,
        };
        let is_rejection = REJECTION.is_match(&self.message);
        let dialect = dialect_of(frame.as_ref().map_or(module, |frame| &frame.file));
        // A rejection's place is lost, so only its words tell it from another.
        let kind = if is_rejection {
            &self.message
        } else {
            &self.name
        };
        let mut site = Crash {
            kind: kind.clone(),
            message: self.message.clone(),
            frame,
        }
        .site(root, dialect);
        // The test may only have asked for a field that is not written yet.
        site.is_stub |= arose_in_test && self.message.contains("properties of undefined");

        // A check may have caught such an error and failed on it. A test that spells it expects it.
        let is_check = !is_rejection
            && (self.name.ends_with("AssertionError") || FAILED_CHECK.is_match(&self.message));
        let is_spelled = |text: &str| source.text().contains_str(text);
        let is_unexpected = |found: regex::Match| !is_check || !is_spelled(found.as_str());
        let misses_a_name = [&self.message, &self.actual].iter().any(|text| {
            let rest = WRONG_TYPE.replace_all(text, |found: &Captures| {
                let is_products_own =
                    &found[1] == "this" || is_spelled(&format!(".{}(", &found[2]));
                if is_check && !is_products_own {
                    String::new()
                } else {
                    found[0].to_owned()
                }
            });
            MISSING_NAME.find_iter(&rest).any(is_unexpected)
        });
        Ok(match (misses_a_name, arose_in_test) {
            (true, true) => Status::Broken,
            (true, false) => Status::Missing(site),
            (false, true) if is_check => Status::Assertion,
            (false, _) => Status::Crash(site),
        })
    }

    /// Returns those in the checkout, the innermost first. The message may quote another error's
    /// stack, so only what follows it is read.
    fn frames(&self, root: &Path) -> Vec<StackFrame> {
        let parts = self
            .stack
            .split_once(&self.message)
            .filter(|_parts| !self.message.is_empty());
        let lines = FRAME.captures_iter(parts.map_or(&*self.stack, |(_, after)| after));
        let frames = lines.filter_map(|found| {
            let file = if found.get(1).is_some() {
                percent_decode_str(&found[2]).decode_utf8_lossy()
            } else {
                found[2].into()
            };
            StackFrame::within(root, &file, &found[3])
                .filter(|_frame| !file.contains("/node_modules/"))
        });
        frames.collect()
    }
}

/// Not every runner says that it was a hook which failed. The line counts from 1.
fn is_in_hook(module: &Source, line: usize) -> bool {
    if !(1..=module.lines.count()).contains(&line) {
        return false;
    }
    let mut holders = module.node_on(line - 1).upwards();
    holders.any(|node| HOOKS.contains(&&*node.child_text("function")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Sample;

    fn status(name: &str, message: &str, place: &str) -> &'static str {
        let project = Sample::new().project(&[
            ("package.json", r#"{"devDependencies": {"jest": "*"}}"#),
            ("a.js", ""),
            (
                "a.test.js",
                "expect(f.map()).toThrow('x is not a function')",
            ),
        ]);
        let stack = format!(
            "{name}: {message}\n    at g (/r/node_modules/b/b.js:1:1)\n    at f (file:///r/{place}:2:3)"
        );
        let thrown = Thrown {
            name: name.into(),
            message: message.into(),
            stack,
            ..Thrown::default()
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
    fn a_value_of_the_wrong_type_is_no_missing_name_to_a_check() {
        let caught = |call| {
            status(
                "AssertionError",
                &format!("expected 'no text' but got '{call} is not a function'"),
                "a.test.js",
            )
        };
        assert_eq!(["a.trim", "this.trim"].map(caught), ["assertion", "broken"]);
        // The test module calls this one, so it may be the project's own.
        assert_eq!(caught("a.map"), "broken");
        assert_eq!(
            status("TypeError", "a.trim is not a function", "a.js"),
            "missing"
        );
    }

    #[test]
    fn a_rejection_that_the_test_did_not_ask_for_is_a_crash() {
        let message =
            "expect(received).resolves.toBe()\n\nReceived promise rejected instead of resolved";
        assert_eq!(status("Error", message, "a.test.js"), "crash");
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
