//! Tests of what is taken out of test code, so that it loads on the parent.

use crate::change::{Change, graft, trimmed_grafts};
use crate::path::RepoPath;
use crate::testing::{MANIFEST, Sample};

/// Returns a file as each trimmed graft has it, with one space between its words.
fn versions(change: &Change, path: &str) -> Vec<String> {
    let language = change.files.first().unwrap().language;
    let parent = graft(&change.old, &change.new, Some(language)).unwrap();
    let mut versions = Vec::new();
    for overlay in trimmed_grafts(change, language, &parent).unwrap() {
        let text = String::from_utf8(overlay[&RepoPath::new(path)].clone().unwrap()).unwrap();
        versions.push(text.split_whitespace().collect::<Vec<_>>().join(" "));
    }
    versions
}

#[test]
fn python_loses_only_what_its_import_would_evaluate() {
    let sample = Sample::new();
    let trimmed = |tests: &str| {
        let change = sample.change(
            &[("a.py", "def old(): ...\n")],
            &[
                ("a.py", "def old(): ...\ndef new(): ...\nLIMIT = 1\n"),
                ("b.py", "def other(): ...\n"),
                ("tests/test_a.py", tests),
            ],
        );
        versions(&change, "tests/test_a.py")
    };
    assert_eq!(
        trimmed("from a import new, old, LIMIT\n"),
        ["from a import old"]
    );
    assert_eq!(
        trimmed("import a\nfrom a import (new,)\nimport b\n"),
        ["import a"]
    );
    assert_eq!(
        trimmed(
            "from a import new as n\nX = n()\n@case(X)\ndef test_x(): ...\ndef test_y(): n()\n"
        ),
        ["def test_y(): n()"]
    );
    assert_eq!(
        trimmed("import a\nclass TestA:\n    x = a.LIMIT\n    y = a.new()\n"),
        ["import a"]
    );
    assert!(trimmed("import a\ndef test_x(): a.new()\n").is_empty());
}

#[test]
fn rust_loses_the_tests_that_need_a_new_name_and_then_a_new_signature() {
    let sample = Sample::new();
    let old = "fn old() {}\nfn wider() {}\n";
    let new = "\
fn old() {}
fn wider(n: u8) {}
fn fresh() {}
#[cfg(test)]
mod tests {
    use super::{fresh, old, wider};
    fn helper() { fresh() }
    #[test]
    fn old_one() { old() }
    #[test]
    fn fresh_one() { helper() }
    #[test]
    fn wider_one() { wider(1) }
}
";
    let change = sample.change(
        &[MANIFEST, ("src/lib.rs", old)],
        &[MANIFEST, ("src/lib.rs", new)],
    );
    let versions = versions(&change, "src/lib.rs");
    let start = "fn old() {} fn wider() {} #[cfg(test)] mod tests { use super::{ old";
    let old_one = "#[test] fn old_one() { old() }";
    assert_eq!(
        versions,
        [
            format!("{start}, wider}}; {old_one} #[test] fn wider_one() {{ wider(1) }} }}"),
            format!("{start}}}; {old_one} }}"),
        ]
    );
}
