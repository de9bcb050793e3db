//! Files that the product loads or is built from get a row where a test minds them, and are named
//! otherwise.

use serde_json::json;

use crate::support::{MANIFEST, Repo};

const PACKAGE: (&str, &str) = (
    "a/__init__.py",
    "import pathlib\nWORDS = (pathlib.Path(__file__).parent / 'words.txt').read_text().split()\n",
);
const WORDS: &str = "a/words.txt";

fn words_become(words: &str, check: &str) -> Repo {
    let test = format!("from a import WORDS\ndef test_words():\n    assert {check}\n");
    Repo::new()
        .commit(&[PACKAGE, (WORDS, "one\nand\ntwo\n")])
        .commit(&[(WORDS, words), ("test_a.py", &test)])
}

fn passes_the_gate(repo: &Repo) -> bool {
    repo.json("witness verify HEAD")["ok"] == true
}

#[test]
fn a_killed_hunk_of_package_data_gets_its_row() {
    let repo = words_become("one\nand\n", "'two' not in WORDS");
    assert_eq!(repo.graded("witness"), "driven: 2 hunk killed assertion");
    let receipt = repo.json("witness show HEAD");
    assert_eq!(receipt["blind_to"], json!([]));
    assert_eq!(receipt["parent_run"]["status"], "red");
    assert!(passes_the_gate(&repo));

    let classic = repo.json("witness --classic");
    assert_eq!(classic["verdict"], "no-production-hunks");
    assert_eq!(classic["blind_to"], json!([]));
}

#[test]
fn a_hunk_that_no_test_minds_is_not_accused_and_its_file_is_named() {
    let repo = words_become("uno\nand\ndos\n", "'uno' in WORDS");
    assert_eq!(repo.graded("witness"), "driven: 1 hunk killed assertion");
    let blind_to = &repo.json("witness show HEAD")["blind_to"];
    assert!(blind_to[0].as_str().unwrap().starts_with(WORDS));

    let only = |line: u8| repo.graded(&format!("witness --only {WORDS}:{line}"));
    assert_eq!(only(1), "driven: 1 hunk killed assertion");
    assert_eq!(only(3), "no-production-hunks: ");
}

#[test]
fn a_loaded_file_is_only_named_where_the_tests_are_red_or_pass_on_the_parent() {
    for check in ["False", "('uno' in WORDS) == ('dos' in WORDS)"] {
        let repo = words_become("uno\nand\ndos\n", check);
        assert_eq!(repo.graded("witness"), "no-production-hunks: ", "{check}");
        assert!(!passes_the_gate(&repo), "{check}");
    }
}

#[test]
fn many_hunks_are_tried_one_by_one_only_if_the_tests_mind_them_together() {
    let graded = |check: &str| {
        let test = format!("from a import WORDS\ndef test_words():\n    assert {check}\n");
        let repo = Repo::new()
            .commit(&[PACKAGE, (WORDS, "a\n-\nb\n+\nc\n")])
            .commit(&[(WORDS, "x\n-\ny\n+\nz\n"), ("test_a.py", &test)]);
        repo.graded("witness")
    };
    assert_eq!(graded("'y' in WORDS"), "driven: 3 hunk killed assertion");
    assert_eq!(graded("WORDS"), "no-production-hunks: ");
}

#[test]
fn a_binary_file_is_named_until_a_trailer_waives_it() {
    let repo = Repo::new()
        .commit(&[PACKAGE])
        .commit(&[("a/icon.png", "\0")]);
    assert_eq!(repo.graded("witness"), "no-production-hunks: ");
    assert!(!passes_the_gate(&repo));

    repo.ok("git commit --amend -qm Draw -m 'Witness-Skip: a/icon.png only a picture'");
    assert_eq!(repo.graded("witness"), "no-production-hunks: 1 waived");
    assert!(passes_the_gate(&repo));
}

#[test]
fn a_build_script_is_graded_and_the_parent_gets_the_file_that_it_included() {
    let script =
        |value: u8| format!("fn main() {{\n    println!(\"cargo:rustc-env=N={value}\");\n}}\n");
    let library = |file: &str| {
        format!(
            "pub const N: &str = env!(\"N\");\npub const WORD: &str = include_str!(\"{file}\");\n"
        )
    };
    let test = "#[test]\nfn both() { assert_eq!((a::N, a::WORD), (\"2\", \"new\")); }\n";
    let repo = Repo::new().commit(&[
        MANIFEST,
        ("build.rs", &script(1)),
        ("src/lib.rs", &library("old.txt")),
        ("src/old.txt", "old"),
    ]);
    repo.ok("git rm -q src/old.txt");
    let repo = repo.commit(&[
        ("build.rs", &*script(2)),
        ("src/lib.rs", &library("new.txt")),
        ("src/new.txt", "new"),
        ("tests/both.rs", test),
    ]);
    let receipt = repo.json("witness");
    assert_eq!(receipt["parent_run"]["status"], "red");
    assert_eq!(receipt["rows"][0]["label"], "build.rs:2-2");
    assert_eq!(receipt["rows"][0]["outcome"], "killed");
    assert_eq!(receipt["verdict"], "driven");
}
