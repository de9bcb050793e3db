//! Finds each language's tests in `HEAD`, and tries a few of them.

use crate::observation::TestFilter;
use crate::words::count;
use std::collections::BTreeSet;
use std::sync::Arc;

use bstr::ByteSlice;

use super::checklist::Checklist;
use crate::change::{Change, TouchedTests, Trailers};
use crate::engine::{BaselineRequest, Engine, Executor, RunContext};
use crate::error::{ErrorKind, Result};
use crate::git::Commit;
use crate::grade::RunStatus;
use crate::mode::invocation::Invocation;
use crate::path::RepoPath;
use crate::process::Log;
use crate::project::{Language, Project};
use crate::receipt::{self, word};
use crate::runner::TestPlan;
use crate::settings::Settings;

/// The line about a baseline names this many of its modules.
const MOST_MODULES_NAMED: usize = 3;

pub fn examine(invocation: &Invocation, checklist: &mut Checklist) -> Result<()> {
    let head = invocation.repo.resolve("HEAD")?;
    let project = &invocation.project(head.tree)?;
    let change = change_of(invocation, &head, project)?;
    let logs = invocation.store.begin(receipt::new_run_id("doctor"))?;
    let run_context = invocation.run_context(&logs, Some(head.id));

    let mut has_tests = false;
    for language in invocation.languages.sorted() {
        let modules = project.all_test_modules(language.id())?;
        let Some(sample) = sample_module(project, &modules) else {
            continue;
        };
        has_tests = true;
        checklist.fact(
            language.about().name,
            describe_modules(project, language, &modules)?,
        );
        let plan = plan(project, language, &change, sample);
        match try_tests(&run_context, project, language, &plan, checklist) {
            Err(error) if error.kind == ErrorKind::NoRunner => {
                checklist.lack("runner", error.message, error.hint);
            }
            result => result?,
        }
    }

    if !has_tests {
        report_no_tests(checklist);
    }
    if let Some(path) = change.unknown.first() {
        let detail = format!("{path}, which HEAD changes, belongs to no [[suite]]");
        checklist.fact("not covered", detail);
    }
    Ok(())
}

fn change_of(invocation: &Invocation, head: &Commit, project: &Arc<Project>) -> Result<Change> {
    let base = invocation.project(invocation.parent_tree(head)?)?;
    // No hunk will be graded, so there cannot be too many.
    let settings = Settings {
        max_hunks: usize::MAX,
        ..invocation.settings.clone()
    };
    Change::new(base, project.clone(), &Trailers::default(), &settings)
}

/// Returns a module near the root, and of those one that seems to skip no test.
fn sample_module<'a>(project: &Project, modules: &'a [RepoPath]) -> Option<&'a RepoPath> {
    let may_skip_tests = |module: &RepoPath| {
        let text = project.text(module);
        text.is_ok_and(|text| text.contains_str("ignore") || text.contains_str("skip"))
    };
    modules
        .iter()
        .min_by_key(|module| (module.folders().count(), may_skip_tests(module)))
}

fn describe_modules(
    project: &Project,
    language: &dyn Language,
    modules: &[RepoPath],
) -> Result<String> {
    let mut packages = BTreeSet::new();
    for module in modules {
        let package = language.package_name(project, module)?;
        packages.insert(package.unwrap_or_else(|| "the repository's root".to_owned()));
    }
    let packages = Vec::from_iter(packages).join(", ");
    Ok(format!(
        "{}, in {packages}",
        count(modules.len(), "test module")
    ))
}

/// Plans to run the tests that `HEAD` touches, or the sample if it touches none.
fn plan(
    project: &Project,
    language: &dyn Language,
    change: &Change,
    sample: &RepoPath,
) -> TestPlan {
    let tests = match change.tests.get(&language.id()) {
        Some(touched) => touched.clone(),
        None => {
            let mut tests = TouchedTests::new(project.language(language.id()));
            tests.modules.insert(sample.clone());
            tests
        }
    };
    let files = language.sample_files(project);
    TestPlan {
        modules: tests.modules,
        with_doctests: tests.with_doctests,
        places: files.into_iter().map(|path| (path, 0..0)).collect(),
    }
}

fn try_tests(
    run_context: &RunContext,
    project: &Arc<Project>,
    language: &dyn Language,
    plan: &TestPlan,
    checklist: &mut Checklist,
) -> Result<()> {
    let name = language.about().name;
    run_context
        .progress
        .stage(&format!("trying the {name} tests"));
    let mut engine = Engine::open(run_context, project, language.id(), plan)?;
    let mut runner = engine.runner().describe();
    if let Some(fast_engine) = language.about().fast_engine
        && run_context.settings.allows_shortcuts()
    {
        runner += &format!("; {fast_engine}");
    }
    checklist.fact("runner", runner);
    for path in engine.setup().empty_submodules {
        let detail = format!(
            "{path} is not on this machine; if tests need it, run `git submodule update --init`"
        );
        checklist.fact("submodule", detail);
    }
    if let Some(path) = engine.setup().unfilled_lfs_files.first() {
        let detail =
            format!("{path} is not on this machine; if tests need it, run `git lfs fetch`");
        checklist.fact("LFS", detail);
    }
    try_baseline(&mut engine, plan, checklist)
}

fn try_baseline(engine: &mut Engine, plan: &TestPlan, checklist: &mut Checklist) -> Result<()> {
    let request = BaselineRequest {
        filter: &TestFilter::All,
        may_set_aside: &|_| false,
        expected_runs: 1,
        coming: &[],
    };
    let result = engine.baseline(request, &mut Log::default())?;
    let baseline = result.summary;
    let named = plan.modules.iter().take(MOST_MODULES_NAMED);
    let modules: Vec<String> = named.map(ToString::to_string).collect();
    let summary = format!(
        "{}: {} of {} in {:.1} s",
        word(baseline.status),
        count(baseline.tests_run, "test"),
        modules.join(", "),
        result.run.took.as_secs_f32()
    );

    let next_step = match baseline.status {
        RunStatus::Green | RunStatus::NotRun => {
            checklist.fact("baseline", summary);
            return Ok(());
        }
        RunStatus::Red => {
            "make those tests pass, or set aside old failures with --allow-red".to_owned()
        }
        RunStatus::Timeout => "raise --timeout".to_owned(),
        RunStatus::Empty | RunStatus::Broken => engine.runner().advice(),
    };
    checklist.lack(
        "baseline",
        format!("{summary}; {}", baseline.detail),
        next_step,
    );
    Ok(())
}

fn report_no_tests(checklist: &mut Checklist) {
    let built_in = crate::lang::built_in();
    let names: Vec<&str> = built_in
        .iter()
        .map(|language| language.about().name)
        .collect();
    checklist.lack(
        "tests",
        format!("HEAD has no test module in any of {}", names.join(", ")),
        "commit one, or describe another language's tests with [[suite]] in witness.toml",
    );
}
