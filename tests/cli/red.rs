use crate::support::*;

fn red(repo: &Repo, flags: &str) -> String {
    words(
        &repo.json(&format!("witness {flags}")),
        &["failure_class", "cause", "base_provenance", "exit_status"],
    )
}

#[test]
fn a_requirement_is_red_only_if_its_test_needs_the_implementation() {
    let repo = Repo::example();
    assert_eq!(
        [red(&repo, "--req SHOP-8"), red(&repo, "--req SHOP-7")],
        ["assertion reconstructed 0", "none reconstructed 1"]
    );
    assert!(
        repo.error("witness --req SHOP")
            .starts_with("no-covering-test")
    );
    assert_eq!(
        each(
            &repo.json("witness verify --req SHOP-8 --req SHOP-7")["problems"],
            &["kind"]
        ),
        ["not-passing"]
    );
}

#[test]
fn a_damaged_receipt_does_not_give_way_to_an_older_red() {
    let script = "witness --req SHOP-8 >&2; id=$(witness --req SHOP-8 | sed -n 's/.*receipt=//p'); : > .git/witness/receipts/$id.json; \
        witness verify --req SHOP-8";
    assert_eq!(
        each(&Repo::example().json(script)["problems"], &["kind"]),
        ["tampered"]
    );
}

#[test]
fn a_missing_name_is_a_weak_red() {
    let repo = Repo::new()
        .commit(&[("a.py", "")])
        .write(&[("a.py", GIVES_TWO), ("test_a.py", WANTS_TWO)]);
    assert_eq!(
        red(&repo, "--test test_a.py::test_f"),
        "error working-tree 0"
    );
}

#[test]
fn a_test_written_after_its_implementation_is_not_accused() {
    let repo = Repo::new()
        .commit(&[("a.py", GIVES_ONE)])
        .commit(&[("a.py", GIVES_TWO)])
        .commit(&[("test_a.py", WANTS_TWO)]);
    assert_eq!(
        red(&repo, "--test test_a.py::test_f"),
        "not-applicable nothing-withheld reconstructed 0"
    );
    assert_eq!(
        red(&repo, "--test test_a.py::test_f --base HEAD~2"),
        "assertion reconstructed 0"
    );
}

#[test]
fn an_in_line_rust_test_is_grafted_onto_the_old_code() {
    let new = "pub fn f() -> u8 { 2 }\n// @covers R-1\n#[test]\nfn two() { assert_eq!(f(), 2); }\n";
    let repo = Repo::new()
        .commit(&[MANIFEST, ("src/lib.rs", "pub fn f() -> u8 { 1 }\n")])
        .commit(&[("src/lib.rs", new)]);
    assert_eq!(red(&repo, "--req R-1"), "assertion reconstructed 0");
}

#[test]
fn a_suite_is_graded_by_its_report_and_not_without_one() {
    let settings = |run: &str| {
        format!(
            "[[suite]]\nname = \"any\"\nproduction = [\"a.py\"]\ntests = [\"test_*\"]\nrun = {run}\n"
        )
    };
    let writes = r#"["python", "-B", "-m", "pytest", "--junitxml={junit}", "{tests}"]"#;
    let repo =
        Repo::python(GIVES_ONE, GIVES_TWO, WANTS_TWO).write(&[("witness.toml", settings(writes))]);
    assert_eq!(
        [
            repo.graded("witness"),
            red(&repo, "--test test_a.py::test_f")
        ],
        [DRIVEN, "assertion reconstructed 0"]
    );
    let only_when_green =
        r#"["sh", "-c", "grep -q 2 a.py && python -B -m pytest --junitxml={junit}"]"#;
    let repo = repo.write(&[("witness.toml", settings(only_when_green))]);
    assert_eq!(
        repo.graded("witness"),
        "inconclusive: 2 hunk inconclusive did-not-run"
    );
}
