//! Tests that a budget, wherever it ends, takes claims away and never adds one.

use super::scripted::{Script, sweep, sweep_within};
use super::{NEW, OLD, check, listing};
use crate::grade::{Cause, Outcome, Rules};
use crate::observation::Status;

/// Sweeps under ever larger budgets, up to the first that is enough. Returns each distinct listing.
fn under_each_budget(old: &str, new: &str, script: Script) -> Vec<Vec<String>> {
    let whole = sweep(old, new, Rules::STANDARD, script);
    let mut listings = Vec::new();
    for runs in 0.. {
        let result = sweep_within(runs, old, new, Rules::STANDARD, script);
        for row in result
            .rows
            .iter()
            .filter(|row| row.outcome == Outcome::Survived)
        {
            assert!(
                whole.rows.iter().any(|other| other.diff == row.diff),
                "{row:?}"
            );
        }
        if result
            .rows
            .iter()
            .all(|row| row.cause != Some(Cause::Budget))
        {
            assert_eq!(
                (listing(&result), result.parent),
                (listing(&whole), whole.parent)
            );
            break;
        }
        listings.push(listing(&result));
    }
    listings.dedup();
    listings
}

#[test]
fn a_run_that_is_stopped_after_its_last_mutant_is_not_driven() {
    let both_or_neither = |_: &str, text: &str| {
        check(text.contains("marks") || text.contains("10") == text.contains("20"))
    };
    let listings = under_each_budget(OLD, NEW, &both_or_neither);
    assert_eq!(
        listings[0],
        ["2 hunk inconclusive budget", "5 hunk inconclusive budget"]
    );
    let without_parent_run = [
        "2 hunk killed assertion",
        "5 hunk killed assertion",
        "2 group inconclusive budget",
    ];
    assert!(
        listings
            .iter()
            .any(|listing| *listing == without_parent_run)
    );
}

#[test]
fn a_near_miss_does_not_survive_while_a_later_one_is_untried() {
    let new = "import os\nSIZES = (1, 2)\n";
    let minds_the_last = |_: &str, text: &str| match text.split_once("SIZES = ") {
        Some((_, value)) => check(value.contains(", 2)") || !value.contains("(1, ")),
        None => Status::Broken,
    };
    let whole = sweep("import os\n", new, Rules::STANDARD, &minds_the_last);
    assert_eq!(listing(&whole), ["2 placebo killed assertion"]);
    under_each_budget("import os\n", new, &minds_the_last);
}
