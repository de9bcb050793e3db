//! Checks how Go commits are graded.

use crate::support::*;

fn commit_with(old: &str, new: &str, tests: &str) -> Repo {
    let tests = format!("package a\nimport \"testing\"\n{tests}");
    Repo::new()
        .commit(&[
            ("go.mod", "module a\ngo 1.21\n"),
            ("a.go", &format!("package a\n{old}")),
        ])
        .commit(&[("a.go", format!("package a\n{new}")), ("a_test.go", tests)])
}

#[test]
fn a_revert_that_leaves_names_unused_is_still_graded() {
    let old = "\nfunc F(a string) string {\n\treturn a\n}\n\nfunc G() int {\n\treturn 1\n}\n";
    let new = "import \"strings\"\n\nfunc F(a string) string {\n\treturn strings.TrimSpace(a)\n}\n\nfunc G() int {\n\treturn 2\n}\n";
    let repo = commit_with(
        old,
        new,
        "func TestF(t *testing.T) { if F(\" \") != \"\" { t.Fail() } }\n",
    );
    assert_eq!(
        repo.graded("witness"),
        "undriven: 2 declaration inconclusive broken, 5 hunk killed assertion, 9 hunk survived not-reached"
    );
}

#[test]
fn a_panic_is_a_crash_and_hides_no_later_subtest() {
    let code = "func F(a string) string {\n\treturn a[FROM:TO]\n}\n";
    let tests = r#"func TestF(t *testing.T) {
	t.Run("one letter", func(t *testing.T) { F("a") })
	t.Run("two (2)", func(t *testing.T) { if CHECK { t.Fail() } })
}
"#;
    let (old, new) = (
        code.replace("FROM:TO", "1:2"),
        code.replace("FROM:TO", ":1"),
    );
    let receipt = commit_with(&old, &new, &tests.replace("CHECK", r#"F("ab") != "a""#))
        .json("witness --classic");
    assert_eq!(
        receipt["rows"][0]["killed_by"][0],
        "a_test.go::TestF/two_(2)"
    );

    let unchecked = commit_with(&old, &new, &tests.replace("CHECK", "false"));
    assert!(
        unchecked
            .graded("witness --classic")
            .starts_with("inconclusive")
    );
    assert_eq!(
        unchecked.graded("witness"),
        "driven: 3 hunk killed reproduced"
    );
}

#[test]
fn a_tag_that_a_test_needs_is_set_and_another_platform_is_not_built() {
    let code = |number: u8, name: &str| {
        format!("package a\nfunc {name}() int {{\n\treturn {number}\n}}\n")
    };
    let tests = "//go:build slow\n\npackage a\nimport \"testing\"\nfunc TestF(t *testing.T) { if F() != 2 { t.Fail() } }\n";
    let repo = Repo::new()
        .commit(&[
            ("m/go.mod", "module a\n".to_owned()),
            ("go.work", "go 1.21\nuse ./m\n".to_owned()),
        ])
        .commit(&[("m/a.go", code(1, "F")), ("m/a_plan9.go", code(1, "G"))])
        .commit(&[
            ("m/a.go", code(2, "F")),
            ("m/a_plan9.go", code(2, "G")),
            ("m/a_test.go", tests.to_owned()),
        ]);
    assert_eq!(
        repo.graded("witness"),
        "driven: 3 hunk killed assertion, 3 not-built"
    );
    assert_eq!(
        repo.json("witness --test m/a_test.go::TestF")["failure_class"],
        "assertion"
    );
}

#[test]
fn a_go_that_a_test_starts_builds_the_mended_mutant() {
    let old = "\nfunc F() string {\n\treturn \"\"\n}\n";
    let new = "import \"strings\"\n\nfunc F() string {\n\treturn strings.ToLower(\"\")\n}\n";
    let tests = "import \"os/exec\"\nfunc TestBuilds(t *testing.T) { if exec.Command(\"go\", \"build\").Run() != nil { t.Fail() } }\n";
    assert!(
        commit_with(old, new, tests)
            .graded("witness --classic")
            .ends_with("5 hunk survived")
    );
}
