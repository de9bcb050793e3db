//! Tells a failed check from a crash by where a Rust test panicked.

use super::output::last_line;
use super::panic::{self, FailureSign, PanicReport};
use super::sources::BuiltSources;
use crate::error::Result;
use crate::lang::rust::lists::NAMES;
use crate::observation::{CrashSite, Status};
use crate::path::RepoPath;
use crate::test_id::TestId;

pub struct FailedTest<'a> {
    pub id: &'a TestId,
    pub output: &'a str,
    pub package_folder: &'a RepoPath,
    pub is_doctest: bool,
    /// libtest always shows why a test failed. Any other test may fail without a word.
    pub is_libtest: bool,
}

/// How a test failed, with one line to show for it.
pub struct FailureCause {
    pub status: Status,
    pub message: String,
}

/// Returns `None` where only a backtrace can tell, and the output holds none.
pub fn classify(test: &FailedTest, sources: &mut BuiltSources) -> Result<Option<FailureCause>> {
    let output = panic::in_current_format(test.output);
    let with_last_line = |status| {
        let line = last_line(&output).unwrap_or("the test failed");
        let message = line.trim().to_owned();
        Some(FailureCause { status, message })
    };
    if test.is_doctest && output.contains("Couldn't compile the test") {
        return Ok(with_last_line(Status::Broken));
    }
    // libtest names each test's thread after the test.
    let thread = if test.is_libtest {
        Some(test.id.name())
    } else {
        None
    };
    let panic = match panic::failure_sign(&output, thread) {
        FailureSign::Panic(panic) => panic,
        FailureSign::NeedsBacktrace => return Ok(None),
        FailureSign::UnmetShouldPanic => return Ok(with_last_line(Status::Assertion)),
        FailureSign::ErrorLine if has_returned_error(test, sources)? => {
            return Ok(with_last_line(Status::Assertion));
        }
        FailureSign::ErrorLine | FailureSign::Nothing => {
            return Ok(with_last_line(status_without_panic(test, &output)));
        }
    };
    let Some(mut status) = status_of_panic(test, &panic, sources)? else {
        return Ok(None);
    };
    if let Status::Crash(site) = &mut status {
        site.is_stub = NAMES.stub_messages.has_prefix_of(panic.message.as_bytes());
    }
    let message = format!(
        "panicked at {}:{}: {}",
        panic.file, panic.line, panic.message
    );
    Ok(Some(FailureCause { status, message }))
}

/// A panic hook may print a line that starts as a returned `Err` does, and hide the panic.
fn has_returned_error(test: &FailedTest, sources: &mut BuiltSources) -> Result<bool> {
    if test.output.contains("has overflowed its stack") {
        return Ok(false);
    }
    let function = sources.test_function(test.id);
    let returns_nothing = function.is_some_and(|function| function.child("return_type").is_none());
    Ok(!returns_nothing && !sources.sets_panic_hook(test.package_folder)?)
}

fn status_without_panic(test: &FailedTest, output: &str) -> Status {
    if output.contains("has overflowed its stack") {
        crash("abort", "")
    } else if test.is_libtest {
        // A panic hook of the project's own has hidden where it happened.
        crash("panic", "")
    } else {
        Status::Assertion
    }
}

fn status_of_panic(
    test: &FailedTest,
    panic: &PanicReport,
    sources: &mut BuiltSources,
) -> Result<Option<Status>> {
    // A panic's path starts at the workspace. For a doctest, only the backtrace is trusted.
    let file = if test.is_doctest {
        None
    } else {
        sources.find(panic.file, &sources.workspace_of(test.package_folder))
    };
    if let Some(file) = &file {
        if let Some(function) = sources.production_function(file, panic.line)? {
            return Ok(Some(crash("panic", &function)));
        }
        let code = sources.text_at(file, panic.line, panic.column);
        if is_plain_check(&code, panic.message) {
            return Ok(Some(Status::Assertion));
        }
    }

    // The panic lies in a library, or `#[track_caller]` may have moved it. The innermost frame in
    // the project decides. A frame's path starts at the package.
    let Some(frames) = panic.backtrace() else {
        return Ok(None);
    };
    for frame in frames.iter().take_while(|frame| !frame.is_doctest()) {
        if let Some(file) = sources.find(frame.file, test.package_folder) {
            return Ok(Some(
                match sources.production_function(&file, frame.line)? {
                    Some(function) => crash("panic", &function),
                    None => Status::Assertion,
                },
            ));
        }
    }

    if file.is_some() || test.is_doctest {
        return Ok(Some(Status::Assertion));
    }
    // A build without debug information names no file in its frames, and then nothing shows that
    // the test's own check failed.
    Ok(Some(crash("panic", "")))
}

/// Whether this test code starts with the call of a macro, or of the standard `unwrap`.
fn is_plain_check(code: &str, panic_message: &str) -> bool {
    let is_in_name = |letter: char| letter.is_alphanumeric() || "_:".contains(letter);
    let after_name = code.trim_start_matches(is_in_name);
    let is_macro_call = after_name.starts_with('!') && !after_name.starts_with("!=");
    let is_standard_unwrap = code.starts_with("unwrap") && panic_message.starts_with("called `");
    is_macro_call || is_standard_unwrap
}

fn crash(kind: &str, function: &str) -> Status {
    Status::Crash(CrashSite {
        kind: kind.to_owned(),
        function: function.to_owned(),
        is_stub: false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::rust::runner::test_name;
    use crate::testing::{MANIFEST, Sample};

    const LIBRARY: &str = "fn f() { panic!() }\n#[test]\nfn t() -> R { assert!(f()) }\n";

    /// Classifies the output of a test that failed in a checkout of `LIBRARY`.
    fn status_of(output: &str) -> Option<Status> {
        status_in(LIBRARY, output)
    }

    fn status_in(library: &str, output: &str) -> Option<Status> {
        let sample = Sample::new();
        let project = sample.project(&[MANIFEST, ("src/lib.rs", library)]);
        let root = sample.folder.path();
        std::fs::create_dir(root.join("src")).unwrap();
        std::fs::write(root.join("src/lib.rs"), library).unwrap();

        let test = FailedTest {
            id: &TestId::new(RepoPath::new("src/lib.rs"), test_name("t")),
            output,
            package_folder: &RepoPath::default(),
            is_doctest: false,
            is_libtest: true,
        };
        let mut sources = BuiltSources::new(project, root.to_owned());
        let cause = classify(&test, &mut sources).unwrap();
        cause.map(|cause| cause.status)
    }

    #[test]
    fn a_failure_that_is_shown_to_be_the_tests_own_is_an_assertion() {
        for output in [
            "thread 't' (7) panicked at src/lib.rs:3:15:\nassertion failed",
            "thread 't' panicked at 'left: 1,\nright: 2', src/lib.rs:3:15",
            "Error: Empty",
            "note: test did not panic as expected",
        ] {
            assert_eq!(status_of(output), Some(Status::Assertion), "{output}");
        }
    }

    #[test]
    fn a_panic_in_production_code_is_a_crash_of_its_function() {
        for output in [
            "thread 't' panicked at src/lib.rs:1:10:\nno",
            "thread 't' panicked at 'no', src/lib.rs:1:10",
        ] {
            assert_eq!(status_of(output), Some(crash("panic", "f")), "{output}");
        }
    }

    #[test]
    fn a_panic_that_the_tests_message_quotes_is_not_the_tests() {
        let quoted = "thread 'main' panicked at src/lib.rs:1:10:\nno\n";
        let in_assert = format!("thread 't' panicked at src/lib.rs:3:15:\n\n{quoted}");
        assert_eq!(status_of(&in_assert), Some(Status::Assertion));

        let in_library = format!(
            "thread 't' panicked at /library/command.rs:9:1:\n\n{quoted}\
             stack backtrace:\n   0: a::f\n      at ./src/lib.rs:1:10\n\
             stack backtrace:\n   0: a::t\n      at ./src/lib.rs:3:15\n"
        );
        assert_eq!(status_of(&in_library), Some(Status::Assertion));
    }

    #[test]
    fn an_error_after_a_panic_is_the_tests_result_only_if_the_panic_was_caught() {
        let panic = "thread 't' panicked at src/lib.rs:1:10:\nno\n";
        assert_eq!(status_of(&format!("{panic}Error: x")), None);
        let fatal = format!("{panic}stack backtrace:\n   0: a::t\nError: x");
        assert_eq!(status_of(&fatal), Some(crash("panic", "f")));
        let caught = fatal.replace("0: a::t", "0: std::panic::catch_unwind\n   1: a::t");
        assert_eq!(status_of(&caught), Some(Status::Assertion));
    }

    #[test]
    fn what_a_panic_hook_prints_is_no_returned_error() {
        let hidden = Some(crash("panic", ""));
        assert_eq!(status_of("fatal Error: no"), hidden);
        assert_eq!(status_in("#[test]\nfn t() {}\n", "Error: no"), hidden);
        let with_hook = format!("{LIBRARY}fn g() {{ set_hook(h) }}\n");
        assert_eq!(status_in(&with_hook, "Error: no"), hidden);
    }

    #[test]
    fn neither_a_hook_in_main_nor_a_namesake_hides_a_returned_error() {
        for above in ["fn main() { set_hook(h) }", "mod m { fn t() {} }"] {
            let status = status_in(&format!("{above}\n{LIBRARY}"), "Error: no");
            assert_eq!(status, Some(Status::Assertion), "{above}");
        }
    }

    #[test]
    fn only_a_panic_that_says_so_is_a_stub() {
        let is_stub = |message: &str| {
            let output = format!("thread 't' panicked at src/lib.rs:1:10:\n{message}");
            matches!(status_of(&output), Some(Status::Crash(site)) if site.is_stub)
        };
        assert!(is_stub("not yet implemented"));
        assert!(is_stub("not implemented: negative sizes"));
        assert!(!is_stub("attempt to divide by zero"));
    }

    #[test]
    fn a_panic_whose_place_is_hidden_is_a_crash() {
        let output = "The application panicked (crashed).";
        assert_eq!(status_of(output), Some(crash("panic", "")));
    }

    #[test]
    fn a_panic_in_a_library_is_judged_by_its_backtrace() {
        let panic = "thread 't' panicked at /library/vec.rs:9:1:\nno";
        let called_from = |line: usize| {
            format!("{panic}\nstack backtrace:\n   0: a::x\n      at ./src/lib.rs:{line}:10")
        };
        assert_eq!(status_of(panic), None);
        assert_eq!(status_of(&called_from(1)), Some(crash("panic", "f")));
        assert_eq!(status_of(&called_from(3)), Some(Status::Assertion));
    }
}
