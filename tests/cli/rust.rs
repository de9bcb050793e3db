use crate::support::*;

const ONE: &str = "pub fn f() -> u8 {\n    1\n}\n";
const TWO: &str = "pub fn f() -> u8 {\n    2\n}\n";
const CHECK: &str = "#[test]\nfn two() { assert_eq!(a::f(), 2); }\n";

#[test]
fn in_line_tests_and_doctests_are_the_commits_tests() {
    let inline = format!(
        "{TWO}#[cfg(test)]\nmod tests {{ #[test] fn two() {{ assert_eq!(super::f(), 2); }} }}\n"
    );
    let repo = Repo::new()
        .commit(&[MANIFEST, ("src/lib.rs", ONE)])
        .commit(&[("src/lib.rs", inline)]);
    assert_eq!(
        repo.json("witness")["rows"][0]["killed_by"][0],
        "src/lib.rs::tests::two"
    );
    let repo = repo.commit(&[("src/lib.rs", ONE)]);
    let repo = repo.commit(&[(
        "src/lib.rs",
        format!("/// ```\n/// assert_eq!(a::f(), 2);\n/// ```\n{TWO}"),
    )]);
    assert_eq!(repo.graded("witness"), "driven: 5 hunk killed assertion");
}

#[test]
fn a_panic_in_production_code_is_a_crash_and_not_an_assertion() {
    let (old, new) = (
        "pub fn first(a: &[u8]) -> u8 {\n    a[0]\n}\n",
        "pub fn first(a: &[u8]) -> u8 {\n    *a.first().unwrap_or(&0)\n}\n",
    );
    let repo = Repo::rust(old, new, "#[test]\nfn empty() { a::first(&[]); }\n");
    assert_eq!(repo.graded("witness"), "driven: 2 hunk killed reproduced");
    assert_eq!(
        repo.graded("witness --classic"),
        "inconclusive: 2 declaration inconclusive crash"
    );
}

#[test]
fn hunks_that_build_only_together_are_graded_together() {
    let old = "fn step() -> u8 {\n    1\n}\npub fn f() -> u8 {\n    step()\n}\n";
    let new = "fn step(n: u8) -> u8 { n *\n    1\n}\npub fn f() -> u8 {\n    step(2)\n}\n";
    assert_eq!(
        Repo::rust(old, new, CHECK).graded("witness"),
        "driven: 1 group killed assertion"
    );
}

#[test]
fn code_that_is_not_built_or_is_built_alike_is_no_survivor() {
    let code = |n: u8, text: &str| {
        format!(
            "pub fn f() -> u8 {{\n    {n}\n}}\n#[cfg(windows)]\npub fn g() -> u8 {{\n    {n}\n}}\npub fn h(x: u8) -> String {{\n    format!({text})\n}}\n"
        )
    };
    let repo = Repo::rust(&code(1, "\"{}\", x"), &code(2, "\"{x}\""), CHECK);
    assert_eq!(
        repo.graded("witness"),
        format!("{DRIVEN}, 6 not-built, 9 equivalent")
    );
}

#[test]
fn features_denied_warnings_and_a_shared_target_folder_hide_no_mutant() {
    let manifest = format!("{}[features]\nextra = []\n", MANIFEST.1);
    let code = |value: &str| {
        format!(
            "#![deny(warnings)] #[cfg(feature = \"extra\")] pub fn f() -> u8 {{\n    {value}\n}}\n"
        )
    };
    let repo = Repo::new()
        .commit(&[
            ("Cargo.toml", manifest),
            ("src/lib.rs", code("let unused = 0; 1")),
        ])
        .commit(&[("src/lib.rs", &*code("2")), ("tests/t.rs", CHECK)]);
    for engine in ["auto", "plain"] {
        assert_eq!(
            repo.graded(&format!(
                "CARGO_TARGET_DIR=$OUTSIDE/target witness --engine {engine}"
            )),
            DRIVEN
        );
    }
}

#[test]
fn a_workspace_member_may_depend_on_a_path_outside_the_repository() {
    let member = format!(
        "{}[dependencies]\nb = {{ path = \"../../b\" }}\n",
        MANIFEST.1
    );
    let repo = Repo::new()
        .write(&[
            ("../b/Cargo.toml", &*MANIFEST.1.replace("\"a\"", "\"b\"")),
            ("../b/src/lib.rs", TWO),
        ])
        .commit(&[
            ("Cargo.toml", "[workspace]\nmembers = [\"a\"]\n"),
            ("a/Cargo.toml", &member),
            ("a/src/lib.rs", ONE),
        ])
        .commit(&[
            ("a/src/lib.rs", &*ONE.replace('1', "b::f()")),
            ("a/tests/t.rs", CHECK),
        ]);
    assert_eq!(repo.graded("witness"), DRIVEN);
}

#[test]
fn features_are_switched_on_where_the_tests_are_red_without_them() {
    let manifest = format!("{}[features]\nextra = []\n", MANIFEST.1);
    let tests = format!("{CHECK}#[test]\nfn needs() {{ assert!(cfg!(feature = \"extra\")); }}\n");
    let repo = Repo::new()
        .commit(&[("Cargo.toml", &*manifest), ("src/lib.rs", ONE)])
        .commit(&[("src/lib.rs", TWO), ("tests/t.rs", &tests)]);
    let report = repo.ok("witness");
    assert!(
        report.contains("verdict=driven") && report.contains("only with the features extra"),
        "{report}"
    );
}

#[test]
fn code_that_calls_a_dependencys_generic_function_can_be_shown_equivalent() {
    let manifest = format!("{}[dependencies]\nb = {{ path = \"b\" }}\n", MANIFEST.1);
    let code =
        |text: &str| format!("pub fn f(x: u8) -> String {{\n    b::same(format!({text}))\n}}\n");
    let repo = Repo::new()
        .write(&[
            ("b/Cargo.toml", &*MANIFEST.1.replace("\"a\"", "\"b\"")),
            ("b/src/lib.rs", "pub fn same<T>(a: T) -> T { a }"),
        ])
        .commit(&[("Cargo.toml", manifest), ("src/lib.rs", code("\"{}\", x"))])
        .commit(&[("src/lib.rs", code("\"{x}\""))]);
    assert_eq!(repo.graded("witness"), "no-production-hunks: 2 equivalent");
}

#[test]
fn a_baseline_of_ignored_tests_gives_their_reason() {
    let receipt = Repo::rust(
        ONE,
        TWO,
        "#[test]\n#[ignore = \"needs nightly\"]\nfn ui() {}\n",
    )
    .json("witness");
    assert!(
        words(&receipt, &["verdict", "detail"])
            .ends_with("tests/t.rs::ui (ignored, needs nightly)"),
        "{receipt}"
    );
}

#[test]
fn a_test_that_aborts_has_not_passed() {
    let tests = "#[test]\nfn dies() { if a::f() != 2 { eprintln!(\"in a hook\"); eprintln!(\"hook\"); std::process::abort() } }\n";
    assert_eq!(
        Repo::rust(ONE, TWO, tests).graded("witness"),
        "driven: 2 hunk killed reproduced"
    );
}
