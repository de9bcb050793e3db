//! Watches tests fail without their implementation, for `--req` and `--test`.

mod base;
mod graft;
mod origin;
mod runs;
mod target;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use target::RedTarget;

use super::invocation::{Invocation, ModeResult};
use crate::engine::RunContext;
use crate::error::{Result, WithinBudget};
use crate::git::{Commit, Id};
use crate::grade;
use crate::project::{LanguageId, NamedTest, Project};
use crate::receipt::{Body, Provenance, RedReceipt, Sealed};
use base::RedBase;
use graft::Graft;
use runs::{CoveringTests, DecidingRun};

/// The receipt keeps this many characters of the deciding run's output.
const LONGEST_TAIL: usize = 4000;

pub fn witness(
    invocation: &Invocation,
    target: &RedTarget,
    named_base: Option<Commit>,
    obpi_id: Option<String>,
) -> Result<Sealed> {
    let _budget = invocation.start_budget();
    let working = invocation.project(invocation.repo.working_tree()?)?;
    let head = invocation.repo.head()?;
    let tests = target.tests(&working)?;
    let base = match named_base {
        Some(commit) => RedBase::at(Some(commit)),
        None => RedBase::find(invocation, head.as_ref(), &tests)?,
    };
    let request = RedRequest {
        invocation,
        target,
        obpi_id,
        tests,
        working,
        old: invocation.project(invocation.tree_or_empty(base.commit.as_ref()))?,
        base,
        head: head.map(|head| head.id),
    };

    let label = format!("req-{}", target.requirement().unwrap_or("test"));
    invocation.record(&label, request.head, |run_context| request.run(run_context))
}

/// What was asked for, with its tests and its base found.
struct RedRequest<'a> {
    invocation: &'a Invocation,
    target: &'a RedTarget,
    obpi_id: Option<String>,
    tests: Vec<NamedTest>,
    /// The tests come from the working tree.
    working: Arc<Project>,
    /// The production code comes from the base.
    old: Arc<Project>,
    base: RedBase,
    head: Option<Id>,
}

impl RedRequest<'_> {
    fn run(&self, run_context: &RunContext) -> Result<ModeResult> {
        let mut by_language: BTreeMap<LanguageId, Vec<&NamedTest>> = BTreeMap::new();
        for test in &self.tests {
            by_language.entry(test.language).or_default().push(test);
        }

        let mut runs = Vec::new();
        let mut versions = BTreeMap::new();
        for (language, tests) in by_language {
            let graft = Graft::new(&self.old, &self.working, language)?;
            let opened = CoveringTests::open(run_context, &self.working, language, &tests, graft);
            let ran = opened.and_then(|covering| {
                versions.extend(covering.versions());
                covering.run()
            });
            let mut run = match ran.within_budget()? {
                Some(found) => found.ok_or_else(|| self.target.not_found())?,
                None => DecidingRun::of_spent_budget(),
            };
            run.red = run
                .red
                .unless_implemented_earlier(|| self.tests_came_without_code(language))?;
            runs.push(run);
        }

        let Some(run) = grade::strongest_red(runs, |run| run.red.class) else {
            return Err(self.target.not_found());
        };
        Ok(ModeResult {
            exit_status: run.red.class.exit_status(self.invocation.settings.strict),
            body: Body::Red(self.receipt(run)),
            versions,
        })
    }

    /// Whether the base was found by a commit that added tests and none of this language's code.
    fn tests_came_without_code(&self, language: LanguageId) -> Result<bool> {
        let Some(tree) = self.base.tree_that_added_tests else {
            return Ok(false);
        };
        let with_tests = self.invocation.project(tree)?;
        Ok(!Graft::new(&self.old, &with_tests, language)?.withholds_code)
    }

    fn receipt(&self, run: DecidingRun) -> RedReceipt {
        let secrets = &self.invocation.store.secrets;
        let output = secrets.mask_text(&String::from_utf8_lossy(&run.log.bytes()));
        let surplus = output.chars().count().saturating_sub(LONGEST_TAIL);
        let base = self.base.commit.as_ref().map(|base| base.id);
        let base_provenance = if base == self.head {
            Provenance::WorkingTree
        } else {
            Provenance::Reconstructed
        };
        RedReceipt {
            req_id: self.target.requirement().map(str::to_owned),
            obpi_id: self.obpi_id.clone(),
            tests: self.tests.iter().map(|test| test.id.to_string()).collect(),
            tree: self.working.tree.id.to_string(),
            base_commit: base.map(|id| id.to_string()),
            base_provenance,
            failure_class: run.red.class,
            cause: run.red.cause,
            detail: run.red.detail,
            output_tail: output.chars().skip(surplus).collect(),
            output_truncated: surplus > 0,
            graft_exit_status: run.graft_exit_status,
        }
    }
}
