//! Watches a test fail without its implementation.

mod origin;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Invocation, ModeResult};
use crate::change::{self};
use crate::engine::{Engine, Executor, RunContext, RunOptions};
use crate::error::{Error, ErrorKind, Result};
use crate::git::{Commit, Id};
use crate::grade::{FailureClass, Red, RedCause, red_baseline, red_class};
use crate::observation::{Observation, TestFilter};
use crate::overlay::Overlay;
use crate::process::Log;
use crate::project::plan_for_tests;
use crate::project::{LanguageId, NamedTest, Project};
use crate::receipt::{Body, Provenance, RedReceipt, Sealed};

use crate::syntax::Normalization;
use crate::test_id::TestId;

const LONGEST_TAIL: usize = 4000;

pub enum RedTarget {
    Requirement(String),
    Test(String),
}

/// Where the production code comes from.
struct Base {
    commit: Option<Commit>,
    /// The tree of the commit that introduced the tests, where the base was found by that.
    introduced_in: Option<Id>,
}

impl RedTarget {
    fn not_found(&self) -> Error {
        match self {
            Self::Requirement(id) => Error::new(
                ErrorKind::NoCoveringTest,
                format!("no test covers {id}"),
                format!(
                    "write `@covers {id}` in a test's docstring, or in a comment just above it"
                ),
            ),
            Self::Test(name) => Error::new(
                ErrorKind::NoCoveringTest,
                format!("there is no test {name}"),
                {
                    let languages = crate::lang::built_in();
                    let examples: Vec<&str> = languages
                        .iter()
                        .filter_map(|language| language.about().example_test_id)
                        .collect();
                    format!(
                        "name it as <file>::<name>, such as {}",
                        examples.join(" or ")
                    )
                },
            ),
        }
    }

    fn tests(&self, project: &Project) -> Result<Vec<NamedTest>> {
        let found = match self {
            Self::Test(name) => Vec::from_iter(project.test_named(name)?),
            Self::Requirement(id) => project
                .tests_mentioning(id)?
                .into_iter()
                .filter(|test| {
                    test.written
                        .as_ref()
                        .is_some_and(|written| written.covers.contains(id))
                })
                .collect(),
        };
        if found.is_empty() {
            Err(self.not_found())
        } else {
            Ok(found)
        }
    }
}

pub fn witness(
    invocation: &Invocation,
    target: &RedTarget,
    base: Option<Commit>,
    obpi_id: Option<String>,
) -> Result<Sealed> {
    let (project, head) = (
        invocation.project(invocation.repo.working_tree()?)?,
        invocation.repo.head()?,
    );
    let tests = target.tests(&project)?;
    let base = match base {
        Some(commit) => Base {
            commit: Some(commit),
            introduced_in: None,
        },
        None => find_base(invocation, head.clone(), &tests)?,
    };
    let (head, base_id) = (
        head.map(|head| head.id),
        base.commit.as_ref().map(|base| base.id),
    );
    let old = invocation.project(
        base.commit
            .as_ref()
            .map_or_else(|| invocation.repo.empty_tree(), |base| base.tree),
    )?;
    let req_id = if let RedTarget::Requirement(id) = target {
        Some(id.clone())
    } else {
        None
    };
    invocation.record(&format!("req-{}", req_id.as_deref().unwrap_or("test")), head, |work| {
        let (mut trials, mut versions) = (Vec::new(), BTreeMap::new());
        for language in tests.iter().map(|test| test.language).collect::<BTreeSet<_>>() {
            let own: Vec<&NamedTest> = tests.iter().filter(|test| test.language == language).collect();
            let mut trial = try_family(work, &old, &project, &own, &mut versions)?.ok_or_else(|| target.not_found())?;
            if let Some(tree) = base.introduced_in.filter(|_| trial.red.class == FailureClass::None)
                && !withholds(&old, &*invocation.project(tree)?, language)?.0
            {
                trial.red = Red::not_applicable(RedCause::NothingWithheld, "the commit that added the test changed no production code, so the implementation came earlier; name its parent with --base");
            }
            trials.push(trial);
        }
        // The strongest red of any language stands, and a run that shows nothing outranks a pass.
        let order = [FailureClass::Assertion, FailureClass::Error, FailureClass::NotApplicable, FailureClass::None];
        let trial = trials.into_iter().min_by_key(|trial| order.iter().position(|class| *class == trial.red.class)).ok_or_else(|| target.not_found())?;
        let output = invocation.store.secrets.mask_text(&String::from_utf8_lossy(&trial.log.bytes()));
        let surplus = output.chars().count().saturating_sub(LONGEST_TAIL);
        let exit_status = u8::from(trial.red.class == FailureClass::None || trial.red.class == FailureClass::NotApplicable && invocation.settings.strict);
        let receipt = RedReceipt {
            req_id,
            obpi_id,
            tests: tests.iter().map(|test| test.id.to_string()).collect(),
            tree: project.tree.id.to_string(),
            base_commit: base_id.map(|id| id.to_string()),
            base_provenance: if base_id == head { Provenance::WorkingTree } else { Provenance::Reconstructed },
            failure_class: trial.red.class,
            cause: trial.red.cause,
            detail: trial.red.detail,
            output_tail: output.chars().skip(surplus).collect(),
            output_truncated: surplus > 0,
            graft_exit_status: trial.exit_status,
        };
        Ok(ModeResult { body: Body::Red(receipt), exit_status, versions })
    })
}

/// `HEAD` if a test is not committed yet; otherwise the parent of the commit that introduced the oldest.
fn find_base(invocation: &Invocation, head: Option<Commit>, tests: &[NamedTest]) -> Result<Base> {
    let Some(head) = head else {
        return Ok(Base {
            commit: None,
            introduced_in: None,
        });
    };
    let origins = tests
        .iter()
        .map(|test| {
            origin::introduction(
                &invocation.repo,
                &head,
                test,
                invocation.languages.get(test.language).dialect(),
            )
        })
        .collect::<Result<Option<Vec<_>>>>()?;
    Ok(
        match origins.and_then(|origins| origins.into_iter().max_by_key(|(steps, _)| *steps)) {
            Some((_, oldest)) => Base {
                commit: invocation.repo.first_parent(&oldest)?,
                introduced_in: Some(oldest.tree),
            },
            None => Base {
                commit: Some(head),
                introduced_in: None,
            },
        },
    )
}

/// The graft, and whether it takes away anything that runs.
fn withholds(old: &Project, new: &Project, language: LanguageId) -> Result<(bool, Overlay)> {
    let (graft, mut matters) = (change::graft(old, new, Some(language))?, false);
    for (path, text) in &graft {
        let source = new.source(path)?;
        matters = matters
            || text.as_ref().is_none_or(|text| {
                source.first_equal_under(&source.version(text.clone()))
                    != Some(Normalization::Annotation)
            });
    }
    Ok((matters, graft))
}

struct Trial {
    red: Red,
    /// Of the run that decided.
    log: Log,
    exit_status: Option<i32>,
}

/// `None` if a test that only a run could find is not there.
fn try_family(
    work: &RunContext,
    old: &Project,
    project: &Arc<Project>,
    tests: &[&NamedTest],
    versions: &mut BTreeMap<String, String>,
) -> Result<Option<Trial>> {
    let (language, ids) = (
        tests[0].language,
        tests
            .iter()
            .map(|test| test.id.clone())
            .collect::<Vec<TestId>>(),
    );
    let (matters, graft) = withholds(old, project, language)?;
    let mut engine = Engine::open_plain(
        work,
        project,
        language,
        &plan_for_tests(tests, graft.keys().filter(|path| project.tree.has(path))),
    )?;
    versions.extend(engine.runner().versions());

    let mut run =
        |name: &str, overlay: &Overlay, filter: &TestFilter, time| -> Result<(Observation, Log)> {
            work.progress
                .stage(&format!("running the tests on the {name}"));
            let mut log = Log::default();
            let seen = engine.run(overlay, RunOptions::new(filter, time), &mut log)?;
            work.logs
                .append(&name.replace(' ', "-"), &log)
                .map(|()| (seen, log))
        };

    let mut filter = TestFilter::Only(ids.clone());
    let (mut baseline, mut log) = run(
        "working tree",
        &Overlay::new(),
        &filter,
        work.baseline_time(),
    )?;
    if baseline.failure.is_none()
        && baseline.tests.is_empty()
        && tests.iter().any(|test| test.written.is_none())
    {
        return Ok(None);
    }
    // A test may need those before it.
    if baseline.failure.is_none()
        && red_baseline(&baseline, &ids)
            .is_some_and(|red| red.cause == Some(RedCause::InvalidBaseline))
    {
        filter = TestFilter::All;
        (baseline, log) = run(
            "working tree",
            &Overlay::new(),
            &filter,
            work.baseline_time(),
        )?;
    }
    let nothing = || {
        Red::not_applicable(
            RedCause::NothingWithheld,
            "the base has the same production code as the working tree; name an earlier one with --base",
        )
    };
    if let Some(red) = red_baseline(&baseline, &ids).or_else(|| (!matters).then(nothing)) {
        return Ok(Some(Trial {
            red,
            log,
            exit_status: None,
        }));
    }
    let mut on_graft = || -> Result<Trial> {
        let (seen, log) = run("graft", &graft, &filter, work.mutant_time(baseline.took))?;
        Ok(Trial {
            red: red_class(&baseline, &seen, &ids),
            log,
            exit_status: seen.exit_status,
        })
    };
    // One failure may be chance, so a red is the second of two.
    let first = on_graft()?;
    if matches!(
        first.red.class,
        FailureClass::Assertion | FailureClass::Error
    ) {
        on_graft()
    } else {
        Ok(first)
    }
    .map(Some)
}
