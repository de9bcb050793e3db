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

#[test]
fn one_build_holds_the_mutants_and_gives_what_a_build_for_each_does() {
    let old = "type T struct{ n int }\n\nfunc (t *T) F(all ...int) (sum int, err error) {\n\treturn 0, nil\n}\n";
    let new = "type T struct{ n int }\n\nfunc (t *T) F(all ...int) (sum int, err error) {
\tdefer func() { sum += t.n }()
\tfirst, err := all[0], error(nil)
\tif first < 0 {
\t\treturn
\t}
\treturn first * 2, err\n}\n";
    let tests = "func TestF(t *testing.T) { if n, _ := (&T{1}).F(3); n != 7 { t.Fail() } }\n";
    let repo = commit_with(old, new, tests);
    let [auto, plain] =
        ["auto", "plain"].map(|one| repo.json(&format!("{ON_ONE_WORKER} --engine {one}")));
    let keys = ["start", "unit", "outcome", "pieces", "diff"];
    assert_eq!(each(&auto["rows"], &keys), each(&plain["rows"], &keys));
    assert_eq!(auto["verdict"], "undriven");
    let builds = |receipt: &serde_json::Value| receipt["timing"]["builds"].as_u64().unwrap();
    assert!(builds(&auto) <= 3 && builds(&plain) > 6);
}

#[test]
fn a_fix_of_the_order_of_variables_is_graded_with_a_build_of_its_own() {
    let code = "var A = f()\nvar b = one()\nvar count int\nfunc one() int { count++; return count }\nfunc f() int {\n\tUSE\n\treturn one()\n}\n";
    let tests = "func TestA(t *testing.T) { if A != 2 { t.Fail() } }\n";
    let repo = commit_with(
        &code.replace("USE", "_ = 0"),
        &code.replace("USE", "_ = b"),
        tests,
    );
    assert_eq!(repo.graded("witness"), "driven: 7 hunk killed assertion");
}

#[test]
fn many_mutants_with_unused_names_in_another_package_share_a_build() {
    let code = |result: &str| {
        let function =
            |number| format!("func F{number}() int {{\n\tx := 1\n\treturn {result}\n}}\n");
        format!("package lib\n{}", String::from_iter((0..70).map(function)))
    };
    let tests =
        "package e2e\nimport (\"a/lib\"; \"testing\")\nfunc TestF(t *testing.T) { lib.F0() }\n";
    let repo = Repo::new()
        .commit(&[("go.mod", "module a\n"), ("lib/a.go", &code("0"))])
        .commit(&[("lib/a.go", &*code("x")), ("e2e/a_test.go", tests)]);
    let receipt = repo.json(&format!("{ON_ONE_WORKER} --classic"));
    assert_eq!(each(&receipt["rows"], &["outcome"]), ["survived"; 70]);
    assert_eq!(receipt["timing"]["builds"], 1);
}

#[test]
fn a_subtest_that_is_not_there_is_an_error() {
    let code = "func F() int {\n\treturn N\n}\n";
    let tests = "func TestF(t *testing.T) { t.Run(\"two\", func(t *testing.T) { if F() != 2 { t.Fail() } }) }\n";
    let repo = commit_with(&code.replace('N', "1"), &code.replace('N', "2"), tests);
    let answer = repo.run("witness --test a_test.go::TestF/too --json");
    assert!(
        answer.stderr.contains("no-covering-test"),
        "{}",
        answer.stderr
    );
}

#[test]
fn older_tests_are_tried_on_a_survivor_only_on_request() {
    let code = "package a\nfunc F() int {\n\treturn N\n}\n";
    let test = |name: &str, check: &str| {
        format!(
            "package a\nimport \"testing\"\nfunc {name}(t *testing.T) {{ if {check} {{ t.Fail() }} }}\n"
        )
    };
    let repo = Repo::new()
        .commit(&[
            ("go.mod", "module a\n"),
            ("a.go", &code.replace('N', "1")),
            ("old_test.go", &test("TestOld", "F() != 2")),
        ])
        .commit(&[
            ("a.go", code.replace('N', "2")),
            ("a_test.go", test("TestNew", "F() < 0")),
        ]);
    assert!(repo.json("witness")["rows"][0]["searched"].is_null());
    let asked = repo.json("witness --search 1");
    assert_eq!(
        asked["rows"][0]["difference"]["test"],
        "old_test.go::TestOld"
    );
}
