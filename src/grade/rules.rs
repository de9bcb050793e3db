//! The rules that flags can change. No other code grades by `--classic` or `--deep`.

use crate::settings::{Grading, TestScope};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    /// Whether a hunk that only moves a definition or changes names that nobody sees is skipped.
    pub skips_moves_and_renames: bool,
    pub restored_deletions: RestoredDeletions,
    pub guards: GuardRule,
    /// Whether the ladder has rungs 3 and 4.
    pub has_groups_and_placebos: bool,
    /// Whether hunks are cut into pieces, each of which must be accounted for.
    pub grades_pieces: bool,
    /// Whether the guards and new functions of a killed hunk get rows too, and pieces go below the
    /// statement.
    pub looks_inside_kills: bool,
    pub crashes: CrashRules,
    /// Whether a change to a function's body is killed only by a test that runs the function.
    pub killers_must_run_the_code: bool,
    /// Whether a change to imports, typing or logging, or one that compiles to the same code, is
    /// skipped if no test minds it.
    pub excuses_harmless_changes: bool,
    /// Whether the files that the product loads or is built from are tried, named if no test minds
    /// them, and taken from the parent for the run there.
    pub witnesses_loaded_files: bool,
    /// Whether a survivor also faces the tests that the commit did not touch.
    pub tries_rest_of_suite: bool,
    /// Whether the whole suite stands in for the commit's tests, where it has none.
    pub falls_back_on_whole_suite: bool,
    /// Whether the commit's tests run once on the parent's production code.
    pub runs_parent: bool,
    /// Whether a survivor's row says if any test runs its lines.
    pub reports_reach: bool,
    /// Whether an input that shows a survivor is searched for.
    pub searches_for_differences: bool,
    /// Whether a test that the commit did not edit may fail in the baseline.
    pub sets_aside_old_failures: bool,
}

/// Which of the hunks that only remove lines are graded, by putting the lines back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RestoredDeletions {
    None,
    /// Those that hold a piece are: something that remains can feel their loss.
    WhereTheyAreFelt,
    All,
}

/// Which guards rung 2 tries, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuardRule {
    /// Each guard that starts in the hunk is removed, and gets a row whatever comes of that.
    RemoveEvery,
    /// Each guard that the parent lacks gets the nearest edit that builds. One that lies inside a
    /// survivor is not tried.
    DisarmNew,
}

/// When a test that crashes on a mutant kills it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CrashRules {
    /// It kills if it crashes in the same way on the parent. So does a quick test that hangs on both.
    pub reproduced_kills: bool,
    /// Whether that holds too where nothing shows the place of the crash.
    pub trusts_unplaced: bool,
    /// It kills whatever it does on the parent.
    pub any_kills: bool,
}

impl Rules {
    /// These hold where no flag says otherwise.
    pub const STANDARD: Self = Self {
        skips_moves_and_renames: true,
        restored_deletions: RestoredDeletions::WhereTheyAreFelt,
        guards: GuardRule::DisarmNew,
        has_groups_and_placebos: true,
        grades_pieces: true,
        looks_inside_kills: false,
        crashes: CrashRules {
            reproduced_kills: true,
            trusts_unplaced: true,
            any_kills: false,
        },
        killers_must_run_the_code: true,
        excuses_harmless_changes: true,
        witnesses_loaded_files: true,
        tries_rest_of_suite: false,
        falls_back_on_whole_suite: false,
        runs_parent: true,
        reports_reach: true,
        searches_for_differences: true,
        sets_aside_old_failures: false,
    };

    /// These hold under `--classic`, which only reverts hunks and removes guards.
    pub const CLASSIC: Self = Self {
        skips_moves_and_renames: false,
        restored_deletions: RestoredDeletions::None,
        guards: GuardRule::RemoveEvery,
        has_groups_and_placebos: false,
        grades_pieces: false,
        crashes: CrashRules {
            reproduced_kills: false,
            trusts_unplaced: true,
            any_kills: false,
        },
        killers_must_run_the_code: false,
        excuses_harmless_changes: false,
        witnesses_loaded_files: false,
        runs_parent: false,
        reports_reach: false,
        searches_for_differences: false,
        ..Self::STANDARD
    };

    pub fn of(grading: &Grading) -> Self {
        let mut rules = if grading.classic {
            Self::CLASSIC
        } else {
            Self::STANDARD
        };
        if grading.deep {
            rules.looks_inside_kills = true;
            rules.restored_deletions = RestoredDeletions::All;
        }
        rules.crashes.any_kills = grading.count_crashes;
        rules.tries_rest_of_suite = grading.tests == TestScope::All;
        rules.falls_back_on_whole_suite = rules.tries_rest_of_suite && !grading.classic;
        rules.sets_aside_old_failures = grading.allow_red;
        rules
    }

    /// Whether a test that fails in the baseline is set aside. One that the commit edited never is.
    pub fn may_set_aside(&self, is_edited: bool) -> bool {
        self.sets_aside_old_failures && !is_edited
    }
}
