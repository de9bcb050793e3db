//! Checks the search for inputs that show survivors, and the tests that it suggests.

use serde_json::Value;

use crate::support::*;

const OLD_FEE: &str = "def fee(cents):\n    if cents > 5000:\n        return 0\n    return 499\n";
const FEE_TESTS: &str = "from a import fee\n\n\ndef test_fee():\n    assert fee(100) == 499\n    assert fee(9000) == 0\n";

/// Makes a commit whose one change, at a boundary, its tests do not pin.
fn boundary() -> Repo {
    Repo::python(OLD_FEE, &OLD_FEE.replace('>', ">="), FEE_TESTS)
}

/// Returns the input and both answers of each survivor, or `none`.
fn differences(receipt: &Value) -> Vec<String> {
    let rows = receipt["rows"].as_array().unwrap().iter();
    let survivors = rows.filter(|row| row["outcome"] == "survived");
    let described = |row: &Value| match &row["difference"] {
        Value::Null => "none".to_owned(),
        difference => words(difference, &["input", "commit", "mutant"]),
    };
    survivors.map(described).collect()
}

/// Applies the suggested tests, and returns their lines.
fn applied_suggestion(repo: &Repo, test_command: &str) -> String {
    let patch = repo.ok("witness suggest | tee $OUTSIDE/patch");
    repo.ok(&format!(
        "git apply $OUTSIDE/patch && git commit -qa --amend --no-edit && {test_command}"
    ));
    let added = patch
        .lines()
        .skip(2)
        .filter_map(|line| line.strip_prefix('+'));
    let code = added.filter(|line| {
        !line.trim().is_empty() && !line.contains("This pins what the code does now")
    });
    Vec::from_iter(code).join("\n")
}

#[test]
fn a_suggested_test_pins_the_input_and_kills_the_survivor() {
    let repo = boundary();
    let receipt = repo.json("witness --fail-on shown");
    assert_eq!(differences(&receipt), ["fee(5000) 0 499"]);
    assert_eq!(receipt["failed_on"][0], "shown");
    assert_eq!(receipt["suggest"], "witness suggest --fail-on shown");
    assert_eq!(
        repo.json("witness --fail-on shown --engine plain")["rows"][0]["difference"],
        receipt["rows"][0]["difference"]
    );
    for format in ["text", "markdown", "html", "sarif", "github", "junit"] {
        assert!(
            repo.ok(&format!("witness show --format {format}"))
                .contains("fee(5000)"),
            "{format}"
        );
    }
    assert_eq!(repo.ok("git status --porcelain"), "");

    let test = applied_suggestion(&repo, "pytest -qp no:cacheprovider");
    assert_eq!(test, "def test_fee_with_5000():\n    assert fee(5000) == 0");
    assert_eq!(repo.graded("witness"), DRIVEN);
}

#[test]
fn with_no_search_nothing_is_shown_or_suggested_and_no_gate_on_shown_is_met() {
    let repo = boundary();
    let receipt = repo.json("witness --search 0 --fail-on shown");
    assert_eq!(differences(&receipt), ["none"]);
    assert_eq!(words(&receipt, &["verdict", "exit_status"]), "undriven 0");
    assert!(
        repo.ok("witness show --format markdown")
            .contains("**What to do:** read 1 survivor with no known")
    );

    let answer = repo.run("witness suggest");
    assert_eq!((answer.status, &*answer.stdout), (0, ""));
    assert!(answer.stderr.contains("made with no search"), "{answer:?}");
    assert_eq!(repo.run("witness verify HEAD --fail-on shown").status, 1);
    assert_eq!(
        repo.run("witness verify HEAD --fail-on shown --search 0 --replay")
            .status,
        0
    );
    let audit = repo.json("witness --range HEAD~..HEAD --fail-on shown");
    assert_eq!(
        each(&audit["commits"], &["reused", "failed_on"]),
        [r#"not-reused ["shown"]"#]
    );
}

#[test]
fn an_error_is_expected_in_the_style_and_line_ends_of_the_module() {
    let old = "class Refused(Exception):\n    pass\n\n\ndef code(text):\n    if len(text) > 8:\n        raise Refused\n    return text\n";
    let tests = "import unittest\nfrom a import code\n\nclass T(unittest.TestCase):\n\tdef test_code(self):\n\t\tself.assertEqual(code('ab'), 'ab')\n";
    let new = old.replace("len(text) > 8", "len(text) > 8 or '!' in text");
    let tests = format!("{tests}\t\tself.assertRaises(Exception, code, 'abcdefghij')\n");
    let repo = Repo::python(old, &new, &tests.replace('\n', "\r\n"));
    assert!(differences(&repo.json("witness --runner unittest"))[0].contains("raises Refused"));

    let test = applied_suggestion(&repo, "python -B -m unittest");
    assert!(
        test.starts_with(
            "from a import Refused\n\tdef test_code_rejects_exclamation_mark(self):\n"
        ),
        "{test}"
    );
    assert!(
        test.contains("\n\t\twith self.assertRaises(Refused):\n\t\t\tcode('"),
        "{test}"
    );
    assert_eq!(repo.ok("grep -vc $'\\r$' test_a.py || true"), "0\n");
}

#[test]
fn what_changes_by_itself_or_is_private_or_is_only_wording_is_no_difference() {
    let old = r#"import os, time, uuid


class Order:
    def __init__(self, count):
        if count < 0:
            raise ValueError("negative" + "")
        self.count = count
        self._steps = count + 0
        self.made = [uuid.uuid4().hex, time.time(), id(self), os.getpid() + 0, __file__]
"#;
    let new = old
        .replace("+ \"\"", "+ str(count)")
        .replace("count + 0", "count * 1 + (count > 5)");
    let tests = "import pytest\nfrom a import Order\n\n\ndef test_order():\n    assert Order(2).count == 2\n    assert Order(2)._steps == 2\n    with pytest.raises(ValueError) as caught:\n        Order(-1)\n    assert 'negative' in str(caught.value)\n";
    let repo = Repo::python(old, &new, tests);
    let receipt = repo.json("witness --search 300");
    assert!(
        differences(&receipt).iter().all(|one| one == "none"),
        "{receipt}"
    );
    let survivor = receipt["rows"].as_array().unwrap().last().unwrap();
    assert!(
        survivor["searched"]["reached"].as_u64().unwrap() > 50,
        "{survivor}"
    );
    assert!(repo.ok("witness show").contains("there may still be one"));
}

#[test]
fn a_varied_input_touches_no_file_outside_and_is_never_suggested() {
    // `ctypes` gets past Python's own notice of what an input does, so only the kernel can stop this.
    let old = r#"import ctypes, os


def expire(days):
    if days < 0:
        ctypes.CDLL(None).unlink(os.environ["OUTSIDE"].encode() + b"/keep")
    if days > 30:
        os.mkdir(os.environ["OUTSIDE"] + "/made")
    return days
"#;
    let tests = "from a import expire\n\n\ndef test_expire():\n    assert expire(7) == 7\n";
    let repo = Repo::python(old, &old.replace("> 30", ">= 30"), tests).write(&[("../keep", "")]);
    assert_eq!(differences(&repo.json("witness")), ["none"]);
    assert!(repo.outside("keep").exists() && !repo.outside("made").exists());
    repo.ok("python -Bc 'import a; a.expire(-1)'");
    assert!(!repo.outside("keep").exists());
}

#[test]
fn an_older_test_that_fails_on_a_survivor_is_named_and_no_test_is_suggested() {
    let repo = Repo::new()
        .commit(&[
            ("a.py", OLD_FEE),
            (
                "test_old.py",
                "import a\ndef test_edge():\n    assert a.fee(5000) == 0\n",
            ),
        ])
        .commit(&[
            ("a.py", &*OLD_FEE.replace('>', ">=")),
            ("test_a.py", FEE_TESTS),
        ]);
    let receipt = repo.json("witness");
    assert_eq!(
        words(
            &receipt["rows"][0]["difference"],
            &["test", "commit", "patch"]
        ),
        "test_old.py::test_edge passes"
    );
    assert_eq!(repo.ok("witness suggest"), "");
}

#[test]
fn code_that_only_an_older_test_runs_is_reached_under_all_tests() {
    let repo = Repo::new()
        .commit(&[
            ("a.py", "def f(n):\n    return n + n\n"),
            (
                "test_old.py",
                "import a\ndef test_f():\n    assert a.f(1) == 2\n",
            ),
        ])
        .commit(&[
            ("a.py", "def f(n):\n    return 2 * n\n"),
            ("test_a.py", "def test_other():\n    assert True\n"),
        ]);
    assert_eq!(
        repo.graded("witness"),
        "undriven: 2 hunk survived not-reached"
    );
    assert_eq!(
        repo.graded("witness --tests all"),
        "undriven: 2 hunk survived reached"
    );
}

#[test]
fn the_rows_of_a_table_with_a_tuple_of_one_name_are_unpacked() {
    let tests = "import pytest\nfrom a import fee\n\n\n@pytest.mark.parametrize(('cents',), [(1,), (2,)])\ndef test_fee(cents):\n    assert fee(cents) == 499\n";
    let repo = Repo::python(OLD_FEE, &OLD_FEE.replace('>', ">="), tests);
    assert_eq!(differences(&repo.json("witness")), ["fee(5000) 0 499"]);
}

#[test]
fn the_search_starts_from_the_tests_that_ran_the_function() {
    // No name leads from the one useful test to the survivor, and the others are too many to take all.
    let others =
        (0..400).map(|number| format!("def test_{number}():\n    assert len('fee') == 3\n"));
    let tests = format!(
        "import b\n{}def test_it():\n    assert b.price(100) == 499\n",
        String::from_iter(others)
    );
    let repo = Repo::new()
        .commit(&[("a.py", OLD_FEE), ("b.py", "from a import fee as price\n")])
        .commit(&[("a.py", OLD_FEE.replace('>', ">=")), ("test_a.py", tests)]);
    assert_eq!(differences(&repo.json("witness")), ["b.price(5000) 0 499"]);
}

#[test]
fn text_is_made_to_match_a_pattern_of_the_code() {
    let old = "import re\n\nCOLOR = re.compile(r'#[0-9a-f]{6}')\n\n\ndef is_color(text):\n    return bool(COLOR.fullmatch(text))\n";
    let new = old.replace("{6}'", r"{6}|rgb\(\d+ \d+ \d+\)'");
    let tests = "from a import is_color\n\n\ndef test_color():\n    assert is_color('#00ff00')\n";
    let found = differences(&Repo::python(old, &new, tests).json("witness"));
    assert!(found[0].starts_with("is_color('rgb("), "{found:?}");
}

#[test]
fn a_value_gets_another_type_only_if_the_survivor_asks_about_it() {
    let old = "def size(text):\n    return len(text)\n";
    let tests = "from a import size\n\n\ndef test_size():\n    assert size('ab') == 2\n";
    let asking = old.replace("len(text)", "0 if text is None else len(text)");
    let found = differences(&Repo::python(old, &asking, tests).json("witness"));
    assert!(found[0].starts_with("size(None) 0"), "{found:?}");

    // This takes `None` too, but nothing says that it is meant to.
    let tolerant = old.replace("len(text)", "len(text or '')");
    let found = differences(&Repo::python(old, &tolerant, tests).json("witness"));
    assert_eq!(found, ["none"]);
}

#[test]
fn an_input_that_hangs_is_dropped_and_the_search_goes_on() {
    let old = "def fee(cents):\n    while cents == 101:\n        pass\n    return 0 if cents > 5000 else 499\n";
    let repo = Repo::python(old, &old.replace('>', ">="), FEE_TESTS);
    assert_eq!(differences(&repo.json("witness")), ["fee(5000) 0 499"]);
}

#[test]
fn rust_tests_are_varied_through_tables_helpers_and_macros_and_never_past_the_public_api() {
    let old = r#"#![no_std]

pub fn fee(cents: u32) -> Option<u32> {
    if cents > 5000 { None } else { Some(499) }
}

pub fn is_flag(word: &str) -> bool {
    word.starts_with("--")
}

fn half(count: u8) -> u8 {
    count / 2
}

pub fn pair() -> u8 {
    half(4)
}
"#;
    let tests = r#"
#[cfg(test)]
mod tests {
    use super::*;

    fn check(cents: u32, wanted: Option<u32>) {
        assert_eq!(fee(cents), wanted);
    }

    #[test]
    fn fees() {
        for &(cents, wanted) in &[(100, Some(499)), (9000, None)] {
            check(cents, wanted);
        }
        assert_eq!(half(4), 2);
        assert_eq!("1".parse(), Ok(1u8));
    }

    macro_rules! flags {
        ($name:ident, $($word:expr),*) => {
            #[test]
            fn $name() { $(assert!(is_flag($word));)* }
        };
    }
    flags!(long, "--a", "--bc");
}
"#;
    let new = old
        .replace("> 5000", ">= 5000")
        .replace("(\"--\")", "(\"--\") && !word.contains('=')")
        .replace("count / 2", "count.div_ceil(2)");
    let repo = Repo::new()
        .commit(&[MANIFEST, ("src/lib.rs", old), (".gitignore", "Cargo.lock")])
        .commit(&[("src/lib.rs", new + tests)]);
    let found = differences(&repo.json("witness"));
    assert_eq!(found.len(), 3, "{found:?}");
    assert!(
        found[0].ends_with("None Some(499)") && found[0].contains("5000"),
        "{found:?}"
    );
    assert!(
        found[1].contains('=') && found[1].ends_with("false true"),
        "{found:?}"
    );
    assert_eq!(found[2], "none");

    let added = applied_suggestion(&repo, "cargo test -q --lib --target-dir $OUTSIDE/target");
    assert!(
        added.contains("    #[test]\n    fn fee_with_5000() {\n"),
        "{added}"
    );
    assert_eq!(differences(&repo.json("witness --search 0")), ["none"]);
}

#[test]
fn the_order_of_a_set_is_no_difference() {
    let old = "def kinds(words):\n    return sorted(set(words))\n";
    let tests = "from a import kinds\n\n\ndef test_kinds():\n    assert sorted(kinds(['a', 'b', 'a'])) == ['a', 'b']\n";
    let repo = Repo::python(old, &old.replace("sorted", "list"), tests);
    assert_eq!(differences(&repo.json("witness --search 100")), ["none"]);
}
