//! Says what was detected, tries the tests, and gives the next step for whatever is missing.

use std::collections::BTreeSet;
use std::sync::Arc;

use bstr::ByteSlice;

use super::Invocation;
use crate::change::{Change, TouchedTests, Trailers};
use crate::engine::{BaselineRequest, BaselineResult, Engine, Executor, RunContext};
use crate::error::{ErrorKind, Result};
use crate::grade::RunStatus;
use crate::path::RepoPath;
use crate::process::Log;
use crate::project::{Language, LanguageId, Project};
use crate::receipt::{self, Detected, Diagnosis, word};
use crate::runner::TestPlan;
use crate::settings::EngineChoice;

#[derive(Default)]
struct Findings(Vec<Detected>);

impl Findings {
    fn fact(&mut self, topic: &str, detail: impl ToString) {
        self.0.push(Detected {
            topic: topic.to_owned(),
            detail: detail.to_string(),
            next_step: None,
        });
    }

    fn lack(&mut self, topic: &str, detail: impl ToString, next_step: impl ToString) {
        self.0.push(Detected {
            topic: topic.to_owned(),
            detail: detail.to_string(),
            next_step: Some(next_step.to_string()),
        });
    }
}

pub fn doctor(invocation: &Invocation) -> Result<Diagnosis> {
    let (repo, settings, mut found) = (&invocation.repo, &invocation.settings, Findings::default());
    found.fact(
        "repository",
        repo.workdir().unwrap_or(repo.common_dir()).display(),
    );
    found.fact(
        "settings",
        settings
            .file
            .as_ref()
            .map_or("no witness.toml; defaults and flags".to_owned(), |file| {
                file.display().to_string()
            }),
    );
    found.fact("store", invocation.store.folder.display());
    found.fact(
        "cache",
        format!(
            "{}, kept below {}",
            settings.cache.display(),
            indicatif::HumanBytes(settings.cache_size)
        ),
    );
    let engine = if settings.engine == EngineChoice::Auto {
        let fast = |language: &dyn Language| {
            let about = language.about();
            Some(format!("{} for {}", about.fast_engine?, about.name))
        };
        let parts: Vec<String> = invocation.languages.iter().filter_map(fast).collect();
        format!("auto: {}", parts.join(", "))
    } else {
        "plain".to_owned()
    };
    found.fact("engine", format!("{engine}; {} jobs", settings.jobs));
    match examine(invocation, &mut found) {
        Err(error) if error.kind == ErrorKind::Interrupted => return Err(error),
        Err(error) => found.lack("commit", error.message, error.hint),
        Ok(()) => {}
    }
    let mask = |text: &String| invocation.store.secrets.mask_text(text);
    let findings: Vec<_> = found
        .0
        .iter()
        .map(|found| Detected {
            detail: mask(&found.detail),
            ..found.clone()
        })
        .collect();
    Ok(Diagnosis {
        ok: findings.iter().all(|found| found.next_step.is_none()),
        findings,
    })
}

fn examine(invocation: &Invocation, found: &mut Findings) -> Result<()> {
    let head = invocation.repo.resolve("HEAD")?;
    let project = invocation.project(head.tree)?;
    let base = invocation.project(
        invocation
            .repo
            .first_parent(&head)?
            .map_or_else(|| invocation.repo.empty_tree(), |parent| parent.tree),
    )?;
    let settings = crate::settings::Settings {
        max_hunks: usize::MAX,
        ..invocation.settings.clone()
    };
    let change = Change::new(base, project.clone(), &Trailers::default(), &settings)?;
    let logs = invocation.store.begin(receipt::new_run_id("doctor"))?;
    let work = invocation.run_context(&logs, Some(head.id));
    let mut has_tests = false;
    for known in invocation.languages.sorted() {
        let language = known.id();
        let modules = project.test_modules(language, &RepoPath::default())?;
        let may_not_run = |module| {
            project
                .text(module)
                .is_ok_and(|text| text.contains_str("ignore") || text.contains_str("skip"))
        };
        let Some(first) = modules
            .iter()
            .min_by_key(|module| (module.folders().count(), may_not_run(module)))
        else {
            continue;
        };
        has_tests = true;
        let name = known.about().name;
        let homes = modules
            .iter()
            .map(|module| {
                Ok(known
                    .package_name(&project, module)?
                    .unwrap_or_else(|| "the repository's root".to_owned()))
            })
            .collect::<Result<BTreeSet<_>>>()?;
        found.fact(
            name,
            format!(
                "{} test modules, in {}",
                modules.len(),
                Vec::from_iter(homes).join(", ")
            ),
        );
        let tests = change.tests.get(&language).cloned().unwrap_or_else(|| {
            let mut tests = TouchedTests::new(project.language(language));
            tests.modules.insert(first.clone());
            tests
        });
        let plan = TestPlan {
            modules: tests.modules,
            with_doctests: tests.with_doctests,
            places: known
                .sample_files(&project)
                .into_iter()
                .map(|path| (path, 0..0))
                .collect(),
        };
        match try_tests(&work, &project, language, &plan, found) {
            Err(error) if error.kind == ErrorKind::NoRunner => {
                found.lack("runner", error.message, error.hint)
            }
            other => other?,
        }
    }
    if !has_tests {
        let built_in = crate::lang::built_in();
        let names: Vec<&str> = built_in
            .iter()
            .map(|language| language.about().name)
            .collect();
        found.lack(
            "tests",
            format!("no {} test module is in HEAD", names.join(" or ")),
            "commit one, or describe another language's tests with [[suite]] in witness.toml",
        );
    }
    if let Some(path) = change.unknown.first() {
        found.fact(
            "not covered",
            format!("{path}, which HEAD changes, belongs to no [[suite]]"),
        );
    }
    Ok(())
}

fn try_tests(
    work: &RunContext,
    project: &Arc<Project>,
    language: LanguageId,
    plan: &TestPlan,
    found: &mut Findings,
) -> Result<()> {
    work.progress.stage(&format!(
        "trying the {} tests",
        project.language(language).about().name
    ));
    let mut engine = Engine::open(work, project, language, plan)?;
    found.fact("runner", engine.runner().describe());
    for path in engine.setup().empty_submodules {
        found.fact(
            "submodule",
            format!(
                "{path} is not on this machine; if tests need it, run `git submodule update --init`"
            ),
        );
    }
    let request = BaselineRequest {
        may_set_aside: &|_| false,
        expected_runs: 1,
    };
    let BaselineResult {
        summary: baseline,
        run,
    } = engine.baseline(request, &mut Log::default())?;
    let modules: Vec<String> = plan
        .modules
        .iter()
        .take(3)
        .map(ToString::to_string)
        .collect();
    let summary = format!(
        "{}: {} tests of {} in {:.1} s",
        word(baseline.status),
        baseline.tests_run,
        modules.join(", "),
        run.took.as_secs_f32()
    );
    let step = match baseline.status {
        RunStatus::Green | RunStatus::NotRun => {
            found.fact("baseline", summary);
            return Ok(());
        }
        RunStatus::Red => {
            "make those tests pass, or set aside old failures with --allow-red".to_owned()
        }
        RunStatus::Timeout => "raise --timeout".to_owned(),
        RunStatus::Empty | RunStatus::Broken => engine.runner().advice(),
    };
    found.lack("baseline", format!("{summary}; {}", baseline.detail), step);
    Ok(())
}
