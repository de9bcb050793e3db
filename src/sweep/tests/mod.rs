//! Tests of the whole sweep, from a change to its rows, with no process started for any test.

mod budget;
mod scripted;

use super::SweepResult;
use crate::grade::{Rules, RunStatus};
use crate::observation::{CrashSite, Status};
use crate::receipt::word;
use crate::testing::Sample;
use scripted::{NEW_TESTS, sweep, sweep_untested, sweep_with_old_tests};

const OLD: &str = "def f():\n    return 1\n\ndef g():\n    return 2\n";
const NEW: &str = "def f():\n    return 10\n\ndef g():\n    return 20\n";

/// Returns a line for each row, skip and untested hunk.
fn listing(result: &SweepResult) -> Vec<String> {
    let mut lines = Vec::new();
    for row in &result.rows {
        let why = row
            .evidence
            .map(word)
            .or(row.cause.map(word))
            .unwrap_or_default();
        let line = format!(
            "{} {} {} {why}",
            row.span.start,
            word(row.unit),
            word(row.outcome)
        );
        lines.push(line.trim_end().to_owned());
    }
    for skip in &result.skipped {
        lines.push(format!("{} skipped {}", skip.span.start, word(skip.reason)));
    }
    for span in &result.untested {
        lines.push(format!("{} untested", span.start));
    }
    lines
}

fn check(holds: bool) -> Status {
    if holds {
        Status::Passed
    } else {
        Status::Assertion
    }
}

#[test]
fn a_hunk_that_no_test_minds_survives_beside_one_that_is_killed() {
    let result = sweep(OLD, NEW, Rules::STANDARD, &|_, text| {
        check(text.contains("return 10"))
    });
    assert_eq!(
        listing(&result),
        ["2 hunk killed assertion", "5 hunk survived"]
    );
    assert_eq!(result.rows[0].killed_by, ["test_new.py::test_it"]);
    assert_eq!(result.rows[1].reached, Some(false));
    assert_eq!(result.parent, RunStatus::Red);
}

#[test]
fn the_classic_rules_ask_nothing_of_the_parent_or_of_reach() {
    let result = sweep(OLD, NEW, Rules::CLASSIC, &|_, text| {
        check(text.contains("return 10"))
    });
    assert_eq!(
        listing(&result),
        ["2 hunk killed assertion", "5 hunk survived"]
    );
    assert_eq!(result.rows[1].reached, None);
    assert_eq!(result.parent, RunStatus::NotRun);
}

#[test]
fn typing_for_another_version_leaves_no_blind_spot() {
    let skip_for = |line: &str| {
        let head = |name| format!("if sys.version_info < (3, 0):\n    {line} {name}\n");
        let (old, new) = (head("A") + OLD, head("B") + &OLD.replace('1', "10"));
        let result = sweep(&old, &new, Rules::STANDARD, &|_, text| {
            check(text.contains("return 10"))
        });
        listing(&result).pop().unwrap()
    };
    assert_eq!(skip_for("from typing import"), "2 skipped typing");
    assert_eq!(skip_for("from backport import"), "2 skipped not-built");
}

#[test]
fn a_red_baseline_gives_no_rows() {
    let result = sweep(OLD, NEW, Rules::STANDARD, &|_, _| Status::Assertion);
    assert_eq!(result.baseline.status, RunStatus::Red);
    assert!(listing(&result).is_empty());
}

#[test]
fn kills_do_not_count_where_the_tests_pass_on_the_parent() {
    let both_or_neither = |_: &str, text: &str| check(text.contains("10") == text.contains("20"));
    let result = sweep(OLD, NEW, Rules::STANDARD, &|module, text| {
        // A probe's path may hold any digits.
        if text.contains("marks") {
            Status::Passed
        } else {
            both_or_neither(module, text)
        }
    });
    assert_eq!(
        listing(&result),
        [
            "2 hunk killed assertion",
            "5 hunk killed assertion",
            "2 group survived"
        ]
    );
    assert!(result.rows[2].log.ends_with("parent-python.log"));
}

#[test]
fn the_rest_of_the_suite_has_a_say_only_when_asked() {
    let script = |module: &str, text: &str| {
        check(text.contains(if module == NEW_TESTS {
            "return 10"
        } else {
            "return 20"
        }))
    };
    let killers = |tries_rest_of_suite| {
        let rules = Rules {
            tries_rest_of_suite,
            ..Rules::STANDARD
        };
        sweep(OLD, NEW, rules, &script).rows[1].killed_by.clone()
    };
    assert!(killers(false).is_empty());
    assert_eq!(killers(true), ["test_old.py::test_it"]);
}

#[test]
fn the_whole_suite_grades_a_commit_with_no_test_when_asked() {
    let mut flags = Sample::new().settings.grading;
    let script = |_: &str, text: &str| check(text.contains("return 10"));
    let graded = sweep_with_old_tests(OLD, NEW, &flags, &script);
    assert_eq!(
        listing(&graded),
        ["2 hunk killed assertion", "5 hunk survived"]
    );

    let (old, new) = ("log.info('a')\n", "log.info('b')\n");
    let harmless = sweep_with_old_tests(old, new, &flags, &|_, _| panic!("a test ran"));
    assert_eq!(listing(&harmless), ["1 skipped logging"]);

    flags.classic = true;
    let classic = sweep_with_old_tests(OLD, NEW, &flags, &script);
    assert_eq!(listing(&classic), ["2 untested", "5 untested"]);
}

#[test]
fn a_crash_is_reproduced_only_in_a_function_that_the_parent_had() {
    let crash_without = |needed: &'static str| {
        move |_: &str, text: &str| {
            if text.contains(needed) {
                Status::Passed
            } else {
                Status::Crash(CrashSite::default())
            }
        }
    };
    let fixed = sweep(
        OLD,
        &OLD.replace('1', "10"),
        Rules::STANDARD,
        &crash_without("return 10"),
    );
    assert_eq!(listing(&fixed), ["2 hunk killed reproduced"]);

    let with_api = format!("{OLD}def added(n):\n    return n + 1\n");
    let added = sweep(OLD, &with_api, Rules::STANDARD, &crash_without("def added"));
    assert_eq!(
        listing(&added),
        ["7 statement survived", "6 placebo survived"]
    );
}

#[test]
fn hunks_that_need_each_other_are_graded_as_a_group() {
    let old = "import os\n\ndef f():\n    g(1)\n";
    let new = "import os\nLIMIT = 9\n\ndef f():\n    g(LIMIT)\n";
    let result = sweep(old, new, Rules::STANDARD, &|_, text| match (
        text.contains("LIMIT = 9"),
        text.contains("g(LIMIT)"),
    ) {
        (true, true) => Status::Passed,
        (false, false) => Status::Assertion,
        _ => Status::Broken,
    });
    assert_eq!(listing(&result), ["5 group killed assertion"]);
    assert_eq!(result.rows[0].members.len(), 2);
}

#[test]
fn a_harmless_survivor_is_skipped_but_not_under_the_classic_rules() {
    let old = "def f():\n    log.info('a')\n    g()\n    same = 1\n";
    let new = "def f():\n    log.info('b')\n    g()\n    same = 0 + 1\n";
    let passes = |_: &str, _: &str| Status::Passed;
    assert_eq!(
        listing(&sweep(old, new, Rules::STANDARD, &passes)),
        ["2 skipped logging", "4 skipped equivalent"]
    );
    assert_eq!(
        listing(&sweep(old, new, Rules::CLASSIC, &passes)),
        ["2 hunk survived", "4 hunk survived"]
    );
}

#[test]
fn with_no_test_hunks_are_skipped_only_if_all_are_harmless() {
    let old = "def f():\n    log.info('a')\n    g()\n    return 1\n";
    let logs = old.replace("'a'", "'b'");
    assert_eq!(
        listing(&sweep_untested(old, &logs, Rules::STANDARD)),
        ["2 skipped logging"]
    );
    assert_eq!(
        listing(&sweep_untested(old, &logs, Rules::CLASSIC)),
        ["2 untested"]
    );
    assert_eq!(
        listing(&sweep_untested(
            old,
            &logs.replace('1', "2"),
            Rules::STANDARD
        )),
        ["2 untested", "4 untested"]
    );
}

#[test]
fn a_harmless_piece_is_no_skip_if_its_hunk_is_nothing_else_and_is_killed() {
    let old = "def f():\n    log.info('a')\n";
    let result = sweep(
        old,
        &old.replace("'a'", "'b'"),
        Rules::STANDARD,
        &|_, text| check(text.contains("'b'")),
    );
    assert_eq!(listing(&result), ["2 hunk killed assertion"]);
}

#[test]
fn the_pieces_that_one_test_would_reach_share_a_row() {
    let new = "def f():\n    return 10\ndef g():\n    save()\n    log.info('a')\n    send()\n";
    let result = sweep(
        "def f():\n    return 1\n",
        new,
        Rules::STANDARD,
        &|_, text| check(text.contains("return 10")),
    );
    let survivors = result.rows.iter().filter(|row| row.span.start > 2);
    let reasons: Vec<&str> = survivors.map(|row| &*row.reason).collect();
    assert_eq!(reasons, ["no test calls this function"]);
}

#[test]
fn a_value_whose_near_misses_only_crash_says_so_where_nothing_is_killed() {
    let result = sweep(
        "import os\n",
        "import os\nCODEC = 'utf-8'\n",
        Rules::STANDARD,
        &|_, text| match (text.contains("CODEC"), text.contains("'utf-8'")) {
            (true, true) => Status::Passed,
            (true, false) => Status::Crash(CrashSite::default()),
            (false, _) => Status::Broken,
        },
    );
    assert_eq!(listing(&result), ["2 placebo inconclusive crash"]);
}

#[test]
fn a_crash_with_no_known_place_is_reproduced_only_by_the_parents_own_code() {
    let aborts_unless_new = |new: &'static str| {
        move |_: &str, text: &str| {
            if text == new {
                Status::Passed
            } else {
                Status::Crash(CrashSite::default())
            }
        }
    };
    let one_hunk = "def f():\n    return 10\n\ndef g():\n    return 2\n";
    let alone = sweep(OLD, one_hunk, Rules::STANDARD, &aborts_unless_new(one_hunk));
    assert_eq!(listing(&alone), ["2 hunk killed reproduced"]);

    let one_of_two = sweep(OLD, NEW, Rules::STANDARD, &aborts_unless_new(NEW));
    assert_eq!(
        listing(&one_of_two),
        ["2 hunk inconclusive crash", "5 hunk inconclusive crash"]
    );
}

#[test]
fn a_hunk_whose_only_stand_in_is_excused_is_listed_as_skipped() {
    let old = "import logging\n";
    let new = "import logging\ndef f():\n    logging.info('a')\n";
    let needs_f = |_: &str, text: &str| {
        if text.contains("def f") {
            Status::Passed
        } else {
            Status::Broken
        }
    };
    let without_pieces = Rules {
        grades_pieces: false,
        ..Rules::STANDARD
    };
    for rules in [Rules::STANDARD, without_pieces] {
        let result = sweep(old, new, rules, &needs_f);
        assert_eq!((result.rows.len(), result.skipped.len()), (0, 1));
    }
}
