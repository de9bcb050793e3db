//! An executor that runs nothing: a function of the source's text says what each test does.

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::change::Change;
use crate::engine::{
    BaselineRequest, BaselineResult, Executor, RunContext, RunOptions, TestSetup, TrialBatch,
    TrialResult,
};
use crate::error::{Error, Result};
use crate::grade::{Baseline, Rules, Trial, TrialRequest};
use crate::observation::{Observation, Status, TestFilter, TestResult};
use crate::overlay::Overlay;
use crate::path::RepoPath;
use crate::process::Log;
use crate::progress::Progress;
use crate::receipt::{Secrets, Store};
use crate::runner::TestPlan;
use crate::settings::{Grading, TestScope};
use crate::sweep::{Sweep, SweepResult};
use crate::test_id::{TestId, TestName};
use crate::testing::Sample;

pub const SOURCE: &str = "a.py";
/// The commit adds this test module.
pub const NEW_TESTS: &str = "test_new.py";
/// The commit leaves this one as it was.
pub const OLD_TESTS: &str = "test_old.py";
const ONE_TEST: &str = "def test_it():\n    assert True\n";

/// Says what the one test of a module does, given the module's path and the text of [`SOURCE`].
pub type Script<'a> = &'a dyn Fn(&str, &str) -> Status;

struct Scripted<'a> {
    script: Script<'a>,
    commits_text: &'a str,
    tests: Vec<TestId>,
    marks: PathBuf,
    /// The budget is spent after this many more runs.
    runs_left: &'a Cell<usize>,
}

impl Scripted<'_> {
    fn observe(&self, overlay: &Overlay, filter: &TestFilter) -> Result<Observation> {
        let runs_left = self.runs_left.get().checked_sub(1);
        self.runs_left
            .set(runs_left.ok_or_else(Error::budget_spent)?);
        let text = match overlay.get(&RepoPath::new(SOURCE)) {
            Some(text) => str::from_utf8(text.as_deref().unwrap_or_default()).unwrap(),
            None => self.commits_text,
        };
        let mut run = Observation::default();
        for test in &self.tests {
            if matches!(filter, TestFilter::Only(tests) if !tests.contains(test)) {
                continue;
            }
            let status = (self.script)(&test.file.to_string(), text);
            run.tests.push(TestResult::new(test.clone(), status, ""));
        }
        Ok(run)
    }
}

impl Executor for Scripted<'_> {
    fn setup(&self) -> TestSetup {
        TestSetup::default()
    }

    fn baseline(&mut self, request: BaselineRequest, _: &mut Log) -> Result<BaselineResult> {
        let run = self.observe(&Overlay::new(), &TestFilter::All)?;
        let summary = Baseline::of(&run, request.may_set_aside);
        Ok(BaselineResult { summary, run })
    }

    fn run(&mut self, overlay: &Overlay, options: RunOptions, _: &mut Log) -> Result<Observation> {
        self.observe(overlay, options.filter)
    }

    fn run_trials(&mut self, batch: &TrialBatch) -> Result<Vec<TrialResult>> {
        let mut findings = Vec::new();
        for subject in batch.subjects {
            let mut trial = Trial::new(batch.tests, subject.hints.clone());
            while let Some(request) = trial.request() {
                trial.tell(match request {
                    TrialRequest::Screen(filter)
                    | TrialRequest::Search(filter)
                    | TrialRequest::Confirm(filter) => {
                        self.observe(&subject.mutant.overlay(), filter)
                    }
                    TrialRequest::Shared(_) => Ok(Observation::default()),
                    TrialRequest::Restored(filter) => self.observe(&Overlay::new(), filter),
                    TrialRequest::Parent(tests) => {
                        self.observe(&batch.parent.overlay, &TestFilter::Only(tests.clone()))
                    }
                }?);
            }
            findings.extend(trial.finding().cloned().map(TrialResult::from));
        }
        Ok(findings)
    }

    fn builds(&mut self, _: &Overlay, _: &mut Log) -> Result<bool> {
        Ok(true)
    }

    /// This compiler ignores nothing but the word `same`, and whatever follows it on its line.
    fn compiled(
        &mut self,
        overlay: &Overlay,
        path: &RepoPath,
        _: &mut Log,
    ) -> Result<Option<String>> {
        let text = match overlay.get(path) {
            Some(Some(text)) => str::from_utf8(text).unwrap(),
            _ => self.commits_text,
        };
        Ok(Some(
            text.lines()
                .filter_map(|line| line.split("same").next())
                .collect(),
        ))
    }

    fn other_copy(
        &mut self,
        _: &[&RepoPath],
        _: &TestFilter,
        _: Duration,
    ) -> Result<Option<String>> {
        Ok(None)
    }

    fn marks_folder(&self) -> PathBuf {
        self.marks.clone()
    }
}

/// Sweeps a commit that turns [`SOURCE`] from `old` into `new`, and adds [`NEW_TESTS`].
pub fn sweep(old: &str, new: &str, rules: Rules, script: Script) -> SweepResult {
    sweep_within(usize::MAX, old, new, rules, script)
}

/// Does so under a budget that lasts for this many runs.
pub fn sweep_within(
    runs: usize,
    old: &str,
    new: &str,
    rules: Rules,
    script: Script,
) -> SweepResult {
    let sample = Sample::new();
    let change = sample.change(
        &[(SOURCE, old), (OLD_TESTS, ONE_TEST)],
        &[(SOURCE, new), (OLD_TESTS, ONE_TEST), (NEW_TESTS, ONE_TEST)],
    );
    run(&sample, &change, new, rules, script, runs)
}

/// Sweeps a commit that turns [`SOURCE`] from `old` into `new`, and has no test.
pub fn sweep_untested(old: &str, new: &str, rules: Rules) -> SweepResult {
    let sample = Sample::new();
    let change = sample.change(&[(SOURCE, old)], &[(SOURCE, new)]);
    run(
        &sample,
        &change,
        new,
        rules,
        &|_, _| panic!("a test ran"),
        usize::MAX,
    )
}

/// Sweeps such a commit, which leaves [`OLD_TESTS`] as it was, under `--tests all` and these flags.
pub fn sweep_with_old_tests(old: &str, new: &str, flags: &Grading, script: Script) -> SweepResult {
    let mut sample = Sample::new();
    sample.settings.grading = flags.clone();
    sample.settings.grading.tests = TestScope::All;
    let change = sample.change(
        &[(SOURCE, old), (OLD_TESTS, ONE_TEST)],
        &[(SOURCE, new), (OLD_TESTS, ONE_TEST)],
    );
    run(
        &sample,
        &change,
        new,
        Rules::of(&sample.settings.grading),
        script,
        usize::MAX,
    )
}

fn run(
    sample: &Sample,
    change: &Change,
    commits_text: &str,
    rules: Rules,
    script: Script,
    runs: usize,
) -> SweepResult {
    let runs_left = &Cell::new(runs);
    let store = Store {
        folder: sample.folder.path().join("store"),
        secrets: Secrets::of([]),
    };
    let logs = store.begin("run".to_owned()).unwrap();
    let context = RunContext {
        settings: &sample.settings,
        logs: &logs,
        progress: Progress::new(false),
        clock: Arc::default(),
        head: None,
    };
    let open = |plan: &TestPlan| -> Result<Box<dyn Executor>> {
        let test_of = |module: &RepoPath| {
            TestId::new(
                module.clone(),
                TestName::function(vec!["test_it".to_owned()]),
            )
        };
        Ok(Box::new(Scripted {
            script,
            commits_text,
            tests: plan.modules.iter().map(test_of).collect(),
            marks: sample.folder.path().join("marks"),
            runs_left,
        }))
    };
    let (language, hunks) = change.witnessed().pop_first().unwrap();
    let sweep = Sweep {
        context: &context,
        change,
        language,
        hunks: &hunks,
        rules,
        open_executor: &open,
    };
    sweep.run().unwrap()
}
