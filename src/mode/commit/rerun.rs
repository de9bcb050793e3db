//! Words the commands that a receipt gives as next steps. Each must work as it is printed.

use std::time::Duration;

use super::comparison::Comparison;
use crate::change::Change;
use crate::error::Result;
use crate::mode::invocation::Invocation;
use crate::receipt::short;

/// A budget that was spent is offered again this many times as large.
const MORE_TIME: f64 = 4.0;

/// Returns the command that witnesses this change again.
pub fn rerun(invocation: &Invocation, comparison: &Comparison) -> Result<String> {
    Ok(invocation.command(&change_flags(invocation, comparison)?))
}

pub fn rerun_with_more_time(invocation: &Invocation, comparison: &Comparison) -> Result<String> {
    let mut words = change_flags(invocation, comparison)?;
    if let Some(budget) = invocation.settings.grading.budget {
        let seconds = (Duration::from(budget).as_secs_f64() * MORE_TIME).ceil();
        words.extend(["--budget".to_owned(), seconds.to_string()]);
    }
    Ok(invocation.command(&words))
}

pub fn suggest_command(invocation: &Invocation, comparison: &Comparison) -> Result<String> {
    let mut words = vec!["suggest".to_owned()];
    if !is_of_head(invocation, comparison)? {
        words.extend(comparison.commit.as_ref().map(|commit| short(commit.id)));
    }
    Ok(invocation.command(&words))
}

/// Whoever has just witnessed `HEAD` will add a test next, so there the flags take in all later work,
/// whether that is committed or not.
fn change_flags(invocation: &Invocation, comparison: &Comparison) -> Result<Vec<String>> {
    let base = comparison.base.as_ref();
    let since_base = base.map_or(Vec::new(), |base| vec!["--base".to_owned(), short(base.id)]);
    let is_merging = base.is_some_and(|base| base.tree != comparison.base_tree);

    let mut words = Vec::new();
    match &comparison.commit {
        Some(commit) if !follows_head(invocation, comparison)? => {
            words.extend(["--commit".to_owned(), short(commit.id)]);
            if comparison.spans_commits {
                words.extend(since_base);
            }
        }
        _ => {
            if !is_merging {
                words.extend(since_base);
            }
            let work = if comparison.is_staged {
                "--staged"
            } else {
                "--uncommitted"
            };
            words.push(work.to_owned());
        }
    }
    for place in &invocation.settings.only {
        words.extend(["--only".to_owned(), place.to_string()]);
    }
    Ok(words)
}

/// Someone who witnesses `HEAD` may think that their later edits to code were witnessed too.
pub fn uncommitted_note(
    invocation: &Invocation,
    comparison: &Comparison,
    change: &Change,
) -> Result<Option<String>> {
    if !is_of_head(invocation, comparison)? {
        return Ok(None);
    }
    let next_step = if follows_head(invocation, comparison)? {
        format!("`{}` takes them in", rerun(invocation, comparison)?)
    } else {
        "amend the commit to take them in".to_owned()
    };
    for path in invocation.uncommitted_paths() {
        if change.new.counts_as_code(path)? {
            return Ok(Some(format!(
                "{path} has uncommitted changes, which were not witnessed; {next_step}"
            )));
        }
    }
    Ok(None)
}

fn is_of_head(invocation: &Invocation, comparison: &Comparison) -> Result<bool> {
    Ok(match (&comparison.commit, invocation.repo.head()?) {
        (Some(commit), Some(head)) => commit.id == head.id,
        _ => false,
    })
}

fn follows_head(invocation: &Invocation, comparison: &Comparison) -> Result<bool> {
    Ok(is_of_head(invocation, comparison)?
        && comparison.base.is_some()
        && invocation.repo.workdir().is_some()
        && invocation.settings.grading.tests_from.is_none())
}
