//! Witnesses one change: sweeps each of its languages, and makes one receipt of the results.

mod comparison;
mod describe;
mod detail;
mod explain;
mod left_out;
mod rerun;
mod test_file;
mod totals;

pub use comparison::Comparison;

use super::changed_paths::changed_paths;
use super::invocation::{Invocation, ModeResult};
use crate::change::Change;
use crate::engine::{Engine, RunContext};
use crate::error::Result;
use crate::git::Commit;
use crate::grade::{self, Rules};
use crate::ids::HunkId;
use crate::mutant::Mutant;
use crate::project::LanguageId;
use crate::receipt::{Body, CommitReceipt, Plan, PlannedHunk, Sealed, Span, short};
use crate::search::{Search, SearchSubject};
use crate::sweep::{Sweep, SweepResult};
use explain::explain_rows;
use left_out::left_out;
use rerun::{rerun, rerun_with_more_time, suggest_command, uncommitted_note};
use totals::Totals;

/// Says what would be witnessed, for `--dry-run`.
pub fn plan(invocation: &Invocation, comparison: &Comparison) -> Result<Plan> {
    let change = comparison.change(invocation)?;
    let mut spans = describe::witnessed_spans(&change);
    let mut tried = Vec::new();
    for file in change.loaded.iter().filter(|file| file.judged_by.is_some()) {
        tried.extend(describe::witnessed_spans(&file.change));
    }
    let untried = describe::uncovered_files(&change, &tried);
    spans.extend(tried);

    let mut hunks = Vec::new();
    for span in spans {
        let label = span.label();
        hunks.push(PlannedHunk { label, span });
    }
    Ok(Plan {
        commit: comparison.commit_id(),
        base: comparison.base_id(),
        tree: comparison.tree.to_string(),
        test_modules: describe::test_modules(&change),
        hunks,
        skipped: describe::early_skips(&change),
        blind_to: describe::blind_to(&change, &[], &untried),
        left_out: left_out(invocation, &change)?,
    })
}

pub fn witness(invocation: &Invocation, comparison: &Comparison) -> Result<Sealed> {
    let _budget = invocation.start_budget();
    let change = comparison.change(invocation)?;
    let id = match &comparison.commit {
        Some(commit) => commit.id,
        None => comparison.tree,
    };
    let head = comparison.newest_commit().map(|commit| commit.id);
    invocation.record(&format!("commit-{}", short(id)), head, |run_context| {
        let totals = sweep_each_language(run_context, &change)?;
        let mut notes = run_context.logs.remarks();
        notes.extend(uncommitted_note(invocation, comparison, &change)?);
        result(invocation, comparison, &change, totals, notes)
    })
}

fn sweep_each_language(run_context: &RunContext, change: &Change) -> Result<Totals> {
    let mut totals = Totals::new(describe::early_skips(change));
    let mut by_language = change.witnessed();
    for language in change.loaded.iter().filter_map(|file| file.judged_by) {
        by_language.entry(language).or_default();
    }
    let rules = Rules::of(&run_context.settings.grading);
    let mut results = Vec::new();
    for (&language, hunks) in &by_language {
        let sweep = Sweep {
            context: run_context,
            change,
            language,
            hunks,
            rules,
            open_executor: &|plan| {
                let engine = Engine::open(run_context, &change.new, language, plan)?;
                Ok(Box::new(engine))
            },
        };
        results.push(sweep.run()?);
    }
    // All the grading comes first, so that the search cannot spend the budget that it needs.
    for ((&language, hunks), mut result) in by_language.iter().zip(results) {
        if rules.searches_for_differences {
            search_for_differences(run_context, change, language, hunks, &mut result)?;
        }
        totals.add(change.new.language(language).about().name, result);
    }
    totals.sort();
    Ok(totals)
}

fn search_for_differences(
    context: &RunContext,
    change: &Change,
    language: LanguageId,
    hunks: &[HunkId],
    result: &mut SweepResult,
) -> Result<()> {
    let subjects = result.survivors.iter().map(|survivor| SearchSubject {
        mutant: Mutant {
            change,
            edits: survivor.edits.clone(),
        },
        is_trap: survivor.is_trap,
        callers: survivor.callers.iter().collect(),
    });
    let search = Search {
        context,
        change,
        language,
        hunks,
        survivors: subjects.collect(),
        passed: &result.faced,
        has_faced_all_tests: Rules::of(&context.settings.grading).tries_rest_of_suite,
    };
    for (survivor, found) in result.survivors.iter().zip(search.run()?) {
        let row = &mut result.rows[survivor.row];
        (row.difference, row.searched) = (found.difference, Some(found.searched));
    }
    Ok(())
}

fn result(
    invocation: &Invocation,
    comparison: &Comparison,
    change: &Change,
    mut totals: Totals,
    notes: Vec<String>,
) -> Result<ModeResult> {
    let verdict = totals.tally().verdict();
    let subject = comparison
        .commit
        .as_ref()
        .map_or("uncommitted work", Commit::subject);
    let with_rows: Vec<Span> = totals.rows.iter().map(|row| row.span.clone()).collect();
    let uncovered_files = describe::uncovered_files(change, &with_rows);
    explain_rows(&mut totals.rows, change, &invocation.store.secrets)?;
    let changed_paths = if comparison.spans_commits {
        changed_paths(&invocation.repo, comparison.base_tree, comparison.tree)?
    } else {
        Vec::new()
    };
    let mut receipt = CommitReceipt {
        commit: comparison.commit_id(),
        base: comparison.base_id(),
        tree: comparison.tree.to_string(),
        base_tree: comparison.base_tree.to_string(),
        spans_commits: comparison.spans_commits,
        spanned: comparison.spanned(invocation)?,
        changed_paths,
        subject: subject.to_owned(),
        verdict,
        detail: detail::detail(&totals),
        failed_on: None,
        test_modules: describe::test_modules(change),
        baseline: totals.baseline,
        parent_run: totals.parent_run,
        blind_to: describe::blind_to(change, &totals.skipped, &uncovered_files),
        left_out: left_out(invocation, change)?,
        untested: totals.untested,
        notes,
        rerun: None,
        suggest: None,
        diff: describe::whole_diff(change),
        rows: totals.rows,
        skipped: totals.skipped,
    };
    let failed_on = invocation.policy().failed_on(&receipt.policy_facts());
    let exit_status = grade::exit_status(&failed_on);
    receipt.failed_on = Some(failed_on);
    receipt.rerun = Some(if receipt.has_spent_its_budget() {
        rerun_with_more_time(invocation, comparison)?
    } else {
        rerun(invocation, comparison)?
    });
    if !receipt.suggested_patch().is_empty() {
        receipt.suggest = Some(suggest_command(invocation, comparison)?);
    }
    Ok(ModeResult {
        body: Body::Commit(Box::new(receipt)),
        exit_status,
        versions: totals.versions,
    })
}
