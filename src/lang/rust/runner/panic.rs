//! Tells a failed check from a crash by where a Rust test panicked.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use crate::error::Result;
use crate::lang::rust::syntax::RustDialect;
use crate::observation::{CrashSite, Status};
use crate::path::RepoPath;
use crate::project::{FileRole, Project};
use crate::syntax::Source;

static PANIC: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^thread '.*'(?: \(\d+\))? panicked at (.+):(\d+):(\d+):\r?\n(.*)")
        .expect("a fixed pattern")
});
/// Before Rust 1.73 the message came first, in quotes.
static OLDER_PANIC: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^(thread '.*' panicked at )'((?s:.*?))', (.+:\d+:\d+)$")
        .expect("a fixed pattern")
});
static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^ +\d+: (.+)\n +at (.+?):(\d+)(?::\d+)?$").expect("a fixed pattern")
});

/// How a panic that was caught, or came from another thread, is passed on to the test.
const RELAYS: &[&str] = &[
    "Any { .. }",
    "JoinError",
    "a scoped thread panicked",
    "Test failed: ",
    "TEST FAILED (runtime error)",
    "PoisonError",
    "RecvError",
];

/// The source files of a checkout as they were built.
pub struct Locator {
    pub root: PathBuf,
    sources: HashMap<RepoPath, (Source, Vec<bool>)>,
}

pub struct Failure<'a> {
    pub output: &'a str,
    /// The package's folder, then each above it. A frame's path starts at the first, and a panic's at the workspace.
    pub folders: &'a [PathBuf],
    pub is_doctest: bool,
    /// False where the whole program is the test, and may fail without a word.
    pub has_harness: bool,
}

impl Failure<'_> {
    /// The folders from the workspace's on.
    fn workspace(&self) -> &[PathBuf] {
        &self.folders[self
            .folders
            .iter()
            .position(|folder| folder.join("Cargo.lock").exists())
            .unwrap_or(0)..]
    }
}

impl Locator {
    pub fn new(root: PathBuf) -> Self {
        Self {
            root,
            sources: HashMap::new(),
        }
    }

    /// `None` where only a backtrace can tell, and the output holds none.
    pub fn classify(
        &mut self,
        project: &Project,
        failure: &Failure,
    ) -> Result<Option<(Status, String)>> {
        let output = &*OLDER_PANIC.replace_all(failure.output, "${1}${3}:\n${2}");
        let last_line = output
            .lines()
            .rfind(|line| !line.trim().is_empty())
            .unwrap_or("the test failed")
            .trim()
            .to_owned();
        if failure.is_doctest && output.contains("Couldn't compile the test") {
            return Ok(Some((Status::Broken, last_line)));
        }
        let panics: Vec<_> = PANIC.captures_iter(output).collect();
        let expected_another = [
            "note: test did not panic as expected",
            "note: panic did not contain expected string",
            "note: expected panic with",
        ];
        let relayed =
            |panic: &&regex::Captures| RELAYS.iter().any(|words| panic[4].contains(words));
        let cause = panics
            .iter()
            .rfind(|panic| !relayed(panic))
            .or(panics.last());
        let returned_an_error = |panic: &regex::Captures| {
            output[panic.get_match().end()..]
                .lines()
                .any(|line| line.starts_with("Error: "))
        };
        let Some(panic) = cause.filter(|panic| {
            !expected_another.iter().any(|note| output.contains(note)) && !returned_an_error(panic)
        }) else {
            let is_told = expected_another
                .iter()
                .chain(&["Error: ", "termination value"])
                .any(|words| output.contains(words));
            let status = if output.contains("has overflowed its stack") {
                Status::Crash(site("abort", ""))
            } else if failure.has_harness && !failure.is_doctest && !is_told {
                // A panic hook of the project's own has hidden where it happened.
                Status::Crash(site("panic", ""))
            } else {
                Status::Assertion
            };
            return Ok(Some((status, last_line)));
        };

        let (line, column) = (panic[2].parse().unwrap_or(1), panic[3].parse().unwrap_or(1));
        let message = format!("panicked at {}:{line}: {}", &panic[1], &panic[4]);
        let place = self
            .find(&panic[1], failure.workspace())
            .filter(|_| !failure.is_doctest);
        if let Some(path) = &place {
            match self.production_function(project, path, line)? {
                Some(function) => {
                    return Ok(Some((Status::Crash(site("panic", &function)), message)));
                }
                None if self.is_plain_check(path, line, column, &panic[4]) => {
                    return Ok(Some((Status::Assertion, message)));
                }
                None => {}
            }
        }
        // The panic lies in a library, or `#[track_caller]` may have moved it. The first frame of ours decides.
        let after = &output[panic.get_match().end()..];
        let trace = &after[..PANIC.find(after).map_or(after.len(), |next| next.start())];
        if !trace.contains("stack backtrace:") {
            return Ok(None);
        }
        for frame in FRAME.captures_iter(trace) {
            if frame[1].contains("rust_out::") || frame[1].contains("doctest_") {
                break;
            }
            if let Some(path) = self.find(&frame[2], failure.folders) {
                let function =
                    self.production_function(project, &path, frame[3].parse().unwrap_or(1))?;
                return Ok(Some((
                    function.map_or(Status::Assertion, |function| {
                        Status::Crash(site("panic", &function))
                    }),
                    message,
                )));
            }
        }
        // A build without debug information names no file, and then nothing shows that the test's own check failed.
        let is_own = place.is_some() || failure.is_doctest;
        Ok(Some((
            if is_own {
                Status::Assertion
            } else {
                Status::Crash(site("panic", &panic[1]))
            },
            message,
        )))
    }

    fn find(&self, written: &str, folders: &[PathBuf]) -> Option<RepoPath> {
        let mut paths = folders
            .iter()
            .filter_map(|folder| RepoPath::within(&self.root, &folder.join(Path::new(written))));
        paths.find(|path| self.root.join(path.as_path()).is_file())
    }

    fn source(&mut self, path: &RepoPath) -> &(Source, Vec<bool>) {
        self.sources.entry(path.clone()).or_insert_with(|| {
            let source = Source::parse(
                &RustDialect,
                std::fs::read(self.root.join(path.as_path())).unwrap_or_default(),
            );
            let mask = source.test_mask();
            (source, mask)
        })
    }

    /// `None` for test code.
    fn production_function(
        &mut self,
        project: &Project,
        path: &RepoPath,
        line: usize,
    ) -> Result<Option<String>> {
        if matches!(
            project.role(path)?,
            FileRole::TestModule(_) | FileRole::TestSupport(_)
        ) {
            return Ok(None);
        }
        let ((source, mask), line) = (self.source(path), line.saturating_sub(1));
        let name = || {
            source
                .outermost_function_at(line)
                .map_or_else(|| path.to_string(), |function| function.name)
        };
        Ok((mask.get(line) != Some(&true)).then(name))
    }

    /// Whether the test itself called a macro, or the standard `unwrap`, at this very place.
    fn is_plain_check(
        &mut self,
        path: &RepoPath,
        line: usize,
        column: usize,
        message: &str,
    ) -> bool {
        let text = String::from_utf8_lossy(self.source(path).0.lines.line(line.saturating_sub(1)))
            .into_owned();
        let here: String = text.chars().skip(column.saturating_sub(1)).collect();
        let after_name = here
            .trim_start_matches(|letter: char| letter.is_alphanumeric() || "_:".contains(letter));
        after_name.starts_with('!') && !after_name.starts_with("!=")
            || here.starts_with("unwrap") && message.starts_with("called `")
    }
}

fn site(kind: &str, function: &str) -> CrashSite {
    CrashSite {
        kind: kind.to_owned(),
        function: function.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{MANIFEST, Sample};

    #[test]
    fn only_a_failure_that_is_shown_to_be_the_tests_own_is_an_assertion() {
        let (sample, code) = (
            Sample::new(),
            "fn f() { panic!() }\n#[test]\nfn t() { assert!(f()) }\n",
        );
        let (project, root) = (
            sample.project(&[MANIFEST, ("src/lib.rs", code)]),
            sample.folder.path().to_owned(),
        );
        std::fs::create_dir(root.join("src"))
            .and_then(|()| std::fs::write(root.join("src/lib.rs"), code))
            .unwrap();
        for (output, expected) in [
            (
                "thread 't' (7) panicked at src/lib.rs:3:10:\nassertion failed",
                Status::Assertion,
            ),
            (
                "thread 't' panicked at src/lib.rs:1:10:\nno",
                Status::Crash(site("panic", "f")),
            ),
            (
                "thread 't' panicked at 'left: 1,\nright: 2', src/lib.rs:3:10",
                Status::Assertion,
            ),
            (
                "thread 't' panicked at 'no', src/lib.rs:1:10",
                Status::Crash(site("panic", "f")),
            ),
            ("Error: Empty", Status::Assertion),
            ("note: test did not panic as expected", Status::Assertion),
            (
                "The application panicked (crashed).",
                Status::Crash(site("panic", "")),
            ),
        ] {
            let failure = Failure {
                output,
                folders: std::slice::from_ref(&root),
                is_doctest: false,
                has_harness: true,
            };
            assert_eq!(
                Locator::new(root.clone())
                    .classify(&project, &failure)
                    .unwrap()
                    .unwrap()
                    .0,
                expected,
                "{output}"
            );
        }
    }
}
