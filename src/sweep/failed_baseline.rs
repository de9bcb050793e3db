//! Ends a sweep whose baseline is not green, and says all that is known of why.

use super::input::{Sweep, SweepResult};
use crate::engine::{BaselineResult, Executor};
use crate::error::{Result, WithinBudget};
use crate::grade::RunStatus;
use crate::observation::RunFailure;
use crate::process::Log;

pub fn without_rows(
    sweep: &Sweep,
    BaselineResult { mut summary, run }: BaselineResult,
    executor: &mut dyn Executor,
) -> Result<SweepResult> {
    let setup = executor.setup();
    if let Some(path) = setup.empty_submodules.first() {
        summary.detail += &format!(
            " (if the tests need the submodule {path}, which is not on this machine: `git submodule update --init`)"
        );
    }
    if let Some(path) = setup.unfilled_lfs_files.first() {
        summary.detail += &format!(
            " (if the tests need {path}, whose content is not on this machine: `git lfs fetch`)"
        );
    }

    // A bound or a wrong copy is explained already, and may be slow to meet twice.
    let has_failed_tests = matches!(summary.status, RunStatus::Red | RunStatus::Broken)
        && !matches!(
            run.failure,
            Some(RunFailure::Memory | RunFailure::WrongCopy(_))
        );
    if has_failed_tests {
        let context = sweep.context;
        context
            .progress
            .stage("trying the same tests in your working tree");
        let mut log = Log::default();
        let compared = executor.compare_with_users_tree(&mut log).within_budget()?;
        if let Some(clause) = compared.flatten() {
            summary.detail += &format!("; {clause}");
            context
                .logs
                .append(&format!("working-tree-{}", sweep.language), &log)?;
        }
    }
    Ok(SweepResult {
        baseline: summary,
        versions: setup.versions,
        ..SweepResult::default()
    })
}
