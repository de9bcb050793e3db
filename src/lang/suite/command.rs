//! Fills in the placeholders of a suite's command.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use crate::path::RepoPath;
use crate::runner::WorkerDirs;

const TESTS: &str = "{tests}";
const TEST_DIRS: &str = "{test_dirs}";
const JUNIT: &str = "{junit}";

/// Whether the command may run this test module when it is asked for those.
pub fn may_run(words: &[String], asked: &[&RepoPath], module: &RepoPath) -> bool {
    if words.iter().any(|word| word == TESTS) {
        asked.contains(&module)
    } else if words.iter().any(|word| word == TEST_DIRS) {
        asked.iter().any(|one| module.is_within(&one.parent()))
    } else {
        true
    }
}

/// Returns the program and its arguments, for a run of `modules` that writes to `report`.
pub fn expand(words: &[String], modules: &[&RepoPath], report: &Path) -> Vec<OsString> {
    let mut expanded = Vec::new();
    for word in words {
        match word.as_str() {
            TESTS => expanded.extend(modules.iter().map(|module| module_argument(module))),
            TEST_DIRS => expanded.extend(folder_arguments(modules)),
            _ => expanded.push(word.replace(JUNIT, &report.to_string_lossy()).into()),
        }
    }
    expanded
}

/// Returns the command that runs this program and its arguments at the top of the tree.
pub fn at_top(dirs: &WorkerDirs, words: Vec<OsString>) -> Command {
    let mut words = words.into_iter();
    let program = words.next().unwrap_or_default();
    let mut command = dirs.command(program, &RepoPath::default());
    // With this variable Node takes itself for a child of its test runner, and writes no report.
    command.args(words).env_remove("NODE_TEST_CONTEXT");
    command
}

/// Puts `./` before a name that would pass for an option.
fn module_argument(module: &RepoPath) -> OsString {
    if module.bytes().starts_with(b"-") {
        with_leading_dot(module)
    } else {
        module.as_path().into()
    }
}

/// Puts `./` before each folder, so that none passes for one of Go's standard packages.
fn folder_arguments(modules: &[&RepoPath]) -> BTreeSet<OsString> {
    modules
        .iter()
        .map(|module| with_leading_dot(&module.parent()))
        .collect()
}

fn with_leading_dot(path: &RepoPath) -> OsString {
    Path::new(".").join(path.as_path()).into_os_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expanded(word: &str) -> Vec<OsString> {
        let modules = ["-a.js", "fmt/b.js", "fmt/c.js"].map(RepoPath::new);
        expand(&[word.to_owned()], &modules.each_ref(), Path::new("/r.xml"))
    }

    #[test]
    fn no_module_can_pass_for_an_option() {
        assert_eq!(expanded("{tests}"), ["./-a.js", "fmt/b.js", "fmt/c.js"]);
    }

    #[test]
    fn each_folder_is_named_once() {
        assert_eq!(expanded("{test_dirs}"), ["./", "./fmt"]);
    }

    #[test]
    fn the_report_may_be_part_of_a_word() {
        assert_eq!(expanded("--out={junit}"), ["--out=/r.xml"]);
    }
}
