//! Checks how Rust commits are graded: which tests count, how a failure is classed, and which
//! hunks are skipped.

use crate::support::*;

#[test]
fn in_line_tests_and_doctests_are_the_commits_tests() {
    let in_line_test = "\
#[cfg(test)]
mod tests { #[test] fn two() { assert_eq!(super::f(), 2); } }
";
    let repo = Repo::new()
        .commit(&[MANIFEST, ("src/lib.rs", RUST_GIVES_ONE)])
        .commit(&[("src/lib.rs", format!("{RUST_GIVES_TWO}{in_line_test}"))]);
    assert_eq!(
        repo.json("witness")["rows"][0]["killed_by"][0],
        "src/lib.rs::tests::two"
    );

    let doctest = "\
/// ```
/// assert_eq!(a::f(), 2);
/// ```
";
    let repo = repo
        .commit(&[("src/lib.rs", RUST_GIVES_ONE)])
        .commit(&[("src/lib.rs", format!("{doctest}{RUST_GIVES_TWO}"))]);
    assert_eq!(repo.graded("witness"), "driven: 5 hunk killed assertion");
}

#[test]
fn a_panic_in_production_code_is_a_crash_and_not_an_assertion() {
    let old = "\
pub fn first(a: &[u8]) -> u8 {
    a[0]
}
";
    let new = old.replace("a[0]", "*a.first().unwrap_or(&0)");
    let repo = Repo::rust(old, &new, "#[test]\nfn empty() { a::first(&[]); }\n");
    assert_eq!(repo.graded("witness"), "driven: 2 hunk killed reproduced");
    assert_eq!(
        repo.graded("witness --classic"),
        "inconclusive: 2 declaration inconclusive crash"
    );
}

/// The panic's message names a line of the test, so only the backtrace shows where it began.
#[test]
fn a_panic_that_track_caller_moves_into_the_test_is_still_a_crash() {
    let old = "\
#[track_caller]
pub fn first(a: &[u8]) -> u8 {
    *a.first().unwrap()
}
";
    let new = old.replace("unwrap()", "unwrap_or(&0)");
    let tests = "\
#[test]
fn empty() {
    let first = a::first(&[]);
    assert_eq!(first, 0);
}
";
    let repo = Repo::rust(old, &new, tests);
    for engine in ["auto", "plain"] {
        let receipt = repo.json(&format!("witness --engine {engine}"));
        let rows = each(&receipt["rows"], &["evidence", "message"]);
        assert!(
            matches!(&rows[..], [row] if row.starts_with("reproduced panicked at tests/t.rs:3")),
            "{engine}: {rows:?}"
        );
    }
}

#[test]
fn a_test_that_aborts_has_not_passed() {
    let tests = r#"#[test]
fn dies() {
    if a::f() != 2 {
        eprintln!("in a hook");
        eprintln!("hook");
        std::process::abort()
    }
}
"#;
    assert_eq!(
        Repo::rust(RUST_GIVES_ONE, RUST_GIVES_TWO, tests).graded("witness"),
        "driven: 2 hunk killed reproduced"
    );
}

#[test]
fn a_baseline_of_ignored_tests_gives_their_reason() {
    let tests = r#"#[test]
#[ignore = "needs nightly"]
fn ui() {}
"#;
    let receipt = Repo::rust(RUST_GIVES_ONE, RUST_GIVES_TWO, tests).json("witness");
    assert!(
        words(&receipt, &["detail"]).ends_with("tests/t.rs::ui (ignored, needs nightly)"),
        "{receipt}"
    );
}

#[test]
fn hunks_that_build_only_together_are_graded_together() {
    let old = "\
fn step() -> u8 {
    1
}
pub fn f() -> u8 {
    step()
}
";
    let new = "\
fn step(n: u8) -> u8 { n *
    1
}
pub fn f() -> u8 {
    step(2)
}
";
    assert_eq!(
        Repo::rust(old, new, RUST_WANTS_TWO).graded("witness"),
        "driven: 1 group killed assertion"
    );
}

#[test]
fn code_that_is_not_built_or_is_built_alike_is_no_survivor() {
    let old = r#"pub fn f() -> u8 {
    1
}
#[cfg(windows)]
pub fn g() -> u8 {
    1
}
pub fn h(x: u8) -> String {
    vec![format!("{}", x)].concat()
}
"#;
    let new = old.replace('1', "2").replace(r#""{}", x"#, r#""{x}""#);
    assert_eq!(
        Repo::rust(old, &new, RUST_WANTS_TWO).graded("witness"),
        format!("{DRIVEN}, 6 not-built, 9 equivalent")
    );
}

#[test]
fn a_condition_that_holds_here_with_and_without_its_change_is_no_survivor() {
    let file = |value: u8, [g, h, i]: [&str; 3]| {
        format!(
            "pub fn f() -> u8 {{\n    {value}\n}}\n{g}\npub fn g() {{}}\n{h}\npub fn h() {{}}\n{i}\npub fn i() {{}}\n"
        )
    };
    let old = file(1, ["", "#[cfg(unix)]", "#[cfg(windows)]"]);
    let either = "#[cfg(any(unix, windows))]";
    let new = file(2, ["#[cfg(unix)]", either, either]);
    assert_eq!(
        Repo::rust(&old, &new, RUST_WANTS_TWO).graded("witness"),
        "undriven: 2 hunk killed assertion, 8 hunk survived, 4 not-built, 6 not-built"
    );
}

#[test]
fn a_new_condition_needs_no_test_unless_it_takes_code_out_of_this_build() {
    let graded = |condition: &str| {
        let old = "pub fn f() {}\n";
        Repo::new()
            .commit(&[("Cargo.toml", &*manifest_with("")), ("src/lib.rs", old)])
            .commit(&[("src/lib.rs", format!("#[cfg({condition})]\n{old}"))])
            .graded("witness")
    };
    assert_eq!(graded("unix"), "inconclusive: 1 not-built");
    assert!(graded("windows").starts_with("no-tests"));
}

#[test]
fn equal_strings_in_other_functions_do_not_hide_that_code_is_built_alike() {
    let old = r#"pub fn f(x: u8) -> String {
    vec![format!("{}", x), "a".to_owned()].concat()
}
pub fn g() -> &'static str {
    "a"
}
"#;
    let repo = Repo::new()
        .commit(&[("Cargo.toml", &*manifest_with("")), ("src/lib.rs", old)])
        .commit(&[("src/lib.rs", old.replace(r#""{}", x"#, r#""{x}""#))]);
    assert_eq!(repo.graded("witness"), "no-production-hunks: 2 equivalent");
}

#[test]
fn code_that_calls_a_dependencys_generic_function_can_be_shown_equivalent() {
    let old = r#"pub fn f(x: u8) -> String {
    b::same(vec![format!("{}", x)]).concat()
}
"#;
    let new = old.replace(r#""{}", x"#, r#""{x}""#);
    let manifest = manifest_with("[dependencies]\nb = { path = 'b' }\n");
    let repo = Repo::new()
        .commit(&[
            ("Cargo.toml", &*manifest),
            ("src/lib.rs", old),
            ("b/Cargo.toml", MANIFEST_OF_B),
            ("b/src/lib.rs", "pub fn same<T>(a: T) -> T { a }"),
        ])
        .commit(&[("src/lib.rs", new)]);
    assert_eq!(repo.graded("witness"), "no-production-hunks: 2 equivalent");
}
