//! Checks how a `[[suite]]` is graded from its JUnit report.
//!
//! Node and Go need not be installed: a script hands over reports in the shapes that
//! `node --test` and gotestsum write.

use crate::support::*;

/// Notes its arguments, and gives one report for the commit and another for the mutant.
const HANDS_OVER_A_REPORT: &str = r#"report=$1
shift
echo "$@" > "$OUTSIDE/arguments"
if grep -q 'return 2' lib/*; then tree=commit; else tree=mutant; fi
cp "$OUTSIDE/$tree.xml" "$report"
"#;

const NODE_SETTINGS: &str = "\
[[suite]]
name = 'js'
production = ['lib/*.js']
tests = ['test/*.test.js']
run = ['sh', 'report.sh', '{junit}', '{tests}']
assertion = 'ERR_ASSERTION'
";

const GO_SETTINGS: &str = "\
[[suite]]
name = 'go'
production = ['**/*.go']
tests = ['**/*_test.go']
run = ['sh', 'report.sh', '{junit}', '{test_dirs}']
";

const BROKEN: &str = "inconclusive: 1 hunk inconclusive broken";
const DID_NOT_RUN: &str = "inconclusive: 1 hunk inconclusive did-not-run";
const KILLED: &str = "driven: 1 hunk killed assertion";

/// Witnesses the commit, with these test cases as the report of its mutant and of its parent.
fn graded_with(repo: &Repo, mutant_cases: &str, flags: &str) -> String {
    std::fs::write(repo.outside("mutant.xml"), report(mutant_cases)).unwrap();
    repo.graded(&format!("witness {flags}"))
}

fn report(cases: &str) -> String {
    format!("<?xml version='1.0' encoding='utf-8'?>\n<testsuites>\n{cases}\n</testsuites>\n")
}

/// Node 20 names no file, and tells the kind of error only in the text of the failure.
fn node_failure(name: &str, cause: &str) -> String {
    format!(
        "<testcase name='{name}' classname='test'>
<failure type='testCodeFailure' message='failed'>
[Error [ERR_TEST_FAILURE]: failed] {{
  code: 'ERR_TEST_FAILURE',
  cause: {cause}
}}
</failure>
</testcase>"
    )
}

fn go_package(cases: &[&str]) -> String {
    let cases = cases.join("\n");
    format!("<testsuite name='example.invalid/a/lib'>\n{cases}\n</testsuite>")
}

fn go_pass(name: &str) -> String {
    format!("<testcase classname='example.invalid/a/lib' name='{name}'></testcase>")
}

fn go_failure(name: &str, output: &str) -> String {
    format!(
        "<testcase classname='example.invalid/a/lib' name='{name}'>
<failure message='Failed' type=''>{output}</failure>
</testcase>"
    )
}

#[test]
fn a_node_report_tells_an_assertion_from_a_crash_from_a_broken_tree() {
    let passes = "<testcase name='gives two' classname='test'/>";
    let repo = Repo::new()
        .write(&[("../commit.xml", report(passes))])
        .commit(&[
            ("witness.toml", NODE_SETTINGS),
            ("report.sh", HANDS_OVER_A_REPORT),
            ("lib/a.js", "exports.f = () => { return 1 };\n"),
        ])
        .commit(&[
            ("lib/a.js", "exports.f = () => { return 2 };\n"),
            ("test/a.test.js", "test('loads', () => {});\n"),
            (
                "test/b.test.js",
                "test('gives two', () => equal(f(), 2));\n",
            ),
        ]);

    assert_eq!(graded_with(&repo, passes, ""), "undriven: 1 hunk survived");
    assert_eq!(
        repo.ok("cat ../arguments"),
        "test/a.test.js test/b.test.js\n"
    );

    let assertion = node_failure("gives two", "AssertionError [ERR_ASSERTION]: 1 !== 2");
    assert_eq!(graded_with(&repo, &assertion, ""), KILLED);
    assert_eq!(
        repo.json("witness show HEAD")["rows"][0]["killed_by"][0],
        "test/b.test.js::gives two"
    );

    let crash = node_failure("gives two", "TypeError: Cannot read properties of null");
    assert_eq!(
        graded_with(&repo, &crash, ""),
        "driven: 1 hunk killed reproduced"
    );

    let missing_name = node_failure("gives two", "TypeError: f is not a function");
    assert_eq!(graded_with(&repo, &missing_name, "--count-crashes"), BROKEN);

    let does_not_load = node_failure("/checkout/test/b.test.js", "'test failed'");
    assert_eq!(graded_with(&repo, &does_not_load, ""), BROKEN);

    let skipped = "<testcase name='gives two' classname='test'><skipped/></testcase>";
    assert_eq!(graded_with(&repo, skipped, ""), DID_NOT_RUN);
}

#[test]
fn a_go_report_counts_only_the_commits_tests_and_never_a_failed_build() {
    let subtest = "TestF/gives_two";
    let passes = go_package(&[&go_pass(subtest), &go_pass("TestOld")]);
    let repo = Repo::new()
        .write(&[("../commit.xml", report(&passes))])
        .commit(&[
            ("witness.toml", GO_SETTINGS),
            ("report.sh", HANDS_OVER_A_REPORT),
            ("lib/a.go", "func F() int { return 1 }\n"),
            ("lib/old_test.go", "func TestOld(t *testing.T) {}\n"),
        ])
        .commit(&[
            ("lib/a.go", "func F() int { return 2 }\n"),
            ("lib/a_test.go", "func TestF(t *testing.T) {}\n"),
        ]);

    let fails = go_package(&[&go_failure(subtest, "a_test.go:1: got 1")]);
    assert_eq!(graded_with(&repo, &fails, ""), KILLED);
    assert_eq!(repo.ok("cat ../arguments"), "./lib\n");
    assert_eq!(
        repo.json("witness show HEAD")["rows"][0]["killed_by"][0],
        "lib/a_test.go::TestF/gives_two"
    );

    let old_test_fails = go_package(&[&go_pass(subtest), &go_failure("TestOld", "got 1")]);
    assert_eq!(
        graded_with(&repo, &old_test_fails, ""),
        "undriven: 1 hunk survived"
    );

    let old_test_ends_the_run = go_package(&[&go_failure("TestOld", "panic: no value")]);
    assert_eq!(graded_with(&repo, &old_test_ends_the_run, ""), DID_NOT_RUN);

    let does_not_build = go_package(&[&go_failure("TestMain", "FAIL lib [build failed]")]);
    assert_eq!(graded_with(&repo, &does_not_build, ""), BROKEN);

    let builds_only_the_commit = "build = ['grep', '-q', 'return 2', 'lib/a.go']\n";
    let repo = repo.write(&[(
        "witness.toml",
        format!("{GO_SETTINGS}{builds_only_the_commit}"),
    )]);
    assert_eq!(graded_with(&repo, &fails, ""), BROKEN);
}

#[test]
fn a_suite_is_graded_by_its_report_and_not_without_one() {
    let settings = "\
[[suite]]
name = 'any'
production = ['a.py']
tests = ['test_*']
";
    let always = "run = ['python', '-B', '-m', 'pytest', '--junitxml={junit}', '{tests}']";
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, WANTS_TWO)
        .write(&[("witness.toml", format!("{settings}{always}"))]);
    assert_eq!(repo.graded("witness"), DRIVEN);
    assert_eq!(
        words(
            &repo.json("witness --test test_a.py::test_f"),
            &["failure_class", "cause", "base_provenance", "exit_status"]
        ),
        "assertion reconstructed 0"
    );

    let only_when_green =
        "run = ['sh', '-c', 'grep -q 2 a.py && python -B -m pytest --junitxml={junit}']";
    let repo = repo.write(&[("witness.toml", format!("{settings}{only_when_green}"))]);
    assert_eq!(
        repo.graded("witness"),
        "inconclusive: 2 hunk inconclusive did-not-run"
    );
}
