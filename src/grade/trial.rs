//! The trial of one mutant: which runs to make, and what they show.
//!
//! [`judge`] is given the answers so far and replays its reasoning from the start, so that reasoning reads straight
//! down while the caller is free to order and share runs.

use std::collections::{HashMap, HashSet};

use super::{Cause, Evidence, Grade};
use crate::observation::{Observation, RunFailure, Status, TestFilter, TestResult};
use crate::test_id::TestId;

/// A run that was cut short goes on without the test at fault, but only so often: each hang costs a whole timeout.
const MOST_HANGS: usize = 2;
const MOST_RESUMES: usize = 12;

/// The tests that judge, and the rules that they judge by.
#[derive(Clone, Debug, Default)]
pub struct BaselineTests {
    /// Those that passed in the baseline, in order.
    pub passed: Vec<TestId>,
    /// Those of them that are likeliest to kill.
    pub first: Vec<TestId>,
    /// Those that already failed there.
    pub set_aside: Vec<TestId>,
    pub count_crashes: bool,
    /// Whether a crash that the parent shares is a kill.
    pub reproduces: bool,
}

impl BaselineTests {
    /// Whether this is a case that the baseline lacks, of a test that passed there: its parameters come from the code.
    pub fn is_new_case(&self, test: &TestId) -> bool {
        let is_sibling = |other: &TestId| other.shares_function_with(test);
        !self.passed.contains(test)
            && !self.set_aside.contains(test)
            && self.passed.iter().any(is_sibling)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// As `Search`, with likely tests. It only finds suspects and trouble: no pass or failure in it is final.
    Screen(TestFilter),
    /// A run on the mutant, which may stop at the first failed assertion.
    Search(TestFilter),
    /// A run on the mutant while no other test runs.
    Confirm(TestFilter),
    /// A run on the commit's own tree while no other test runs.
    Restored(TestFilter),
    /// What these tests do on the parent's production code.
    Parent(Vec<TestId>),
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub grade: Grade,
    pub evidence: Option<Evidence>,
    pub killed_by: Vec<TestId>,
    /// What the deciding test or the compiler said.
    pub message: String,
}

impl Finding {
    pub fn new(grade: Grade, message: impl Into<String>) -> Self {
        Self {
            grade,
            evidence: None,
            killed_by: Vec::new(),
            message: message.into(),
        }
    }

    pub fn inconclusive(cause: Cause, message: impl Into<String>) -> Self {
        Self::new(Grade::Inconclusive(cause), message)
    }
}

/// The finding, or the next run that is needed. `answers` are those to the earlier requests, in order.
/// `near` are tests that are known to run the mutant's code, and so worth trying before the rest.
pub fn judge(
    panel: &BaselineTests,
    near: &[TestId],
    answers: &[Observation],
) -> Result<Finding, Request> {
    let wrong_copy = answers.iter().find_map(|answer| {
        if let Some(RunFailure::WrongCopy(how)) = &answer.failure {
            Some(how)
        } else {
            None
        }
    });
    match wrong_copy {
        Some(how) => Ok(Finding::inconclusive(Cause::WrongCopy, how)),
        None => Trial {
            panel,
            judges: panel.passed.iter().collect(),
            answers: answers.iter(),
        }
        .search(near),
    }
}

struct Trial<'a> {
    panel: &'a BaselineTests,
    judges: HashSet<&'a TestId>,
    answers: std::slice::Iter<'a, Observation>,
}

/// A failure that would be a kill if it were confirmed.
type Suspect<'a> = (Evidence, &'a TestResult);

impl<'a> Trial<'a> {
    fn ask(&mut self, request: Request) -> Result<&'a Observation, Request> {
        self.answers.next().ok_or(request)
    }

    fn search(&mut self, near: &[TestId]) -> Result<Finding, Request> {
        let panel = self.panel;
        let mut seen = Seen::default();
        for likely in [&panel.first, near]
            .into_iter()
            .filter(|likely| !likely.is_empty() && likely.len() < panel.passed.len())
        {
            let filter = TestFilter::Only(likely.to_vec());
            let run = self.ask(Request::Screen(filter.clone()))?;
            if let Some(finding) = self.prosecute(run, filter)? {
                return Ok(finding);
            }
            let spans_all_modules = panel
                .passed
                .iter()
                .all(|test| likely.iter().any(|tried| tried.file == test.file));
            match &run.failure {
                Some(RunFailure::Broken(why)) if run.tests.is_empty() && spans_all_modules => {
                    return Ok(Finding::inconclusive(Cause::Broken, why));
                }
                // Other results out of order are forgotten, but a hang is not worth waiting for twice.
                Some(RunFailure::Timeout | RunFailure::Memory) => {
                    seen.add(run, |test| test.status == Status::Stuck);
                    break;
                }
                _ => {}
            }
        }
        for round in 0..=MOST_RESUMES {
            let left: Vec<TestId> = panel
                .passed
                .iter()
                .filter(|test| !seen.results.contains_key(test))
                .cloned()
                .collect();
            let count = seen.results.len();
            if left.is_empty() || seen.hangs > MOST_HANGS || seen.hangs > 0 && count == 0 {
                break;
            }
            let filter = if round == 0 && count == 0 {
                TestFilter::All
            } else {
                TestFilter::Only(left)
            };
            let run = self.ask(Request::Search(filter.clone()))?;
            if let Some(finding) = self.prosecute(run, filter)? {
                return Ok(finding);
            }
            seen.add(run, |test| self.judges.contains(&test.id));
            let was_cut_short = run.failure.as_ref().map_or(
                run.tests
                    .last()
                    .is_some_and(|test| test.status.is_failure()),
                |failure| !matches!(failure, RunFailure::Broken(_)),
            );
            // Among all the tests, one that was set aside may have stopped the run before any judge.
            if seen.results.len() == count && round > 0 || !was_cut_short {
                break;
            }
        }
        Ok(seen.finding(panel))
    }

    /// The failures of this run that would kill, strongest first.
    fn suspects(&mut self, run: &'a Observation) -> Result<Vec<Suspect<'a>>, Request> {
        let failed: Vec<&TestResult> = run
            .tests
            .iter()
            .filter(|test| test.status.is_failure() && self.judges.contains(&test.id))
            .collect();
        let (panel, none) = (self.panel, Observation::default());
        let needs_parent = |test: &&&TestResult| match test.status {
            Status::Crash(_) => panel.reproduces,
            Status::Missing(_) => panel.reproduces || panel.count_crashes,
            _ => false,
        };
        let unsure: Vec<TestId> = failed
            .iter()
            .filter(needs_parent)
            .map(|test| test.id.clone())
            .collect();
        let has_assertion = failed.iter().any(|test| test.status == Status::Assertion);
        let parent = if unsure.is_empty() || has_assertion {
            &none
        } else {
            self.ask(Request::Parent(unsure))?
        };
        let evidence = |test: &TestResult| {
            let is_shared = parent.status(&test.id) == Some(&test.status);
            match test.status {
                Status::Assertion => Some(Evidence::Assertion),
                Status::Crash(_) | Status::Missing(_) if is_shared && panel.reproduces => {
                    Some(Evidence::Reproduced)
                }
                Status::Crash(_) if panel.count_crashes => Some(Evidence::Crash),
                Status::Missing(_) if is_shared && panel.count_crashes => Some(Evidence::Crash),
                _ => None,
            }
        };
        let mut suspects: Vec<Suspect> = failed
            .into_iter()
            .filter_map(|test| Some((evidence(test)?, test)))
            .collect();
        suspects.sort_by_key(|(evidence, _)| *evidence);
        Ok(suspects)
    }

    /// Follows up what looks like a kill in `run`. `None` if there is none.
    fn prosecute(
        &mut self,
        run: &'a Observation,
        filter: TestFilter,
    ) -> Result<Option<Finding>, Request> {
        let suspects = self.suspects(run)?;
        let Some(&(evidence, suspect)) = suspects.first() else {
            return Ok(None);
        };
        let killed = |evidence, test: &TestResult| Finding {
            grade: Grade::Killed,
            evidence: Some(evidence),
            killed_by: vec![test.id.clone()],
            message: test.message.clone(),
        };
        let passes =
            |run: &Observation, test: &TestResult| run.status(&test.id) == Some(&Status::Passed);
        let fails_alike =
            |run: &Observation, test: &TestResult| run.status(&test.id) == Some(&test.status);

        let alone = TestFilter::Only(vec![suspect.id.clone()]);
        let fails_again = fails_alike(self.ask(Request::Confirm(alone.clone()))?, suspect);
        if fails_again && passes(self.ask(Request::Restored(alone))?, suspect) {
            return Ok(Some(killed(evidence, suspect)));
        }

        let in_order = self.ask(Request::Confirm(TestFilter::All))?;
        let mut twice = self.suspects(in_order)?;
        let flaky = |test: &TestResult| {
            Finding::inconclusive(
                Cause::Flaky,
                format!("{} does not give the same result each time", test.id),
            )
        };
        if let Some(&(_, newcomer)) = twice.first() {
            // One failure is never a kill, so a test that had not failed before must do it again.
            let earlier = if twice.iter().any(|(_, test)| fails_alike(run, test)) {
                run
            } else {
                self.ask(Request::Confirm(TestFilter::All))?
            };
            twice.retain(|(_, test)| fails_alike(earlier, test));
            let restored = self.ask(Request::Restored(TestFilter::All))?;
            let killer = twice.into_iter().find(|(_, test)| passes(restored, test));
            return Ok(Some(killer.map_or_else(
                || flaky(newcomer),
                |(evidence, test)| killed(evidence, test),
            )));
        }
        let fails_out_of_order = fails_again
            || filter != TestFilter::All
                && self
                    .ask(Request::Restored(filter))?
                    .status(&suspect.id)
                    .is_some_and(Status::is_failure);
        if !fails_out_of_order
            || !passes(in_order, suspect)
            || !passes(self.ask(Request::Restored(TestFilter::All))?, suspect)
        {
            return Ok(Some(flaky(suspect)));
        }
        let mut seen = Seen::default();
        seen.add(in_order, |test| self.judges.contains(&test.id));
        Ok(Some(seen.finding(self.panel)))
    }
}

/// What the tests did on a mutant that none of them killed.
#[derive(Default)]
struct Seen<'a> {
    results: HashMap<&'a TestId, &'a TestResult>,
    /// Failures of tests that are no judges.
    others: Vec<&'a TestId>,
    failures: Vec<&'a RunFailure>,
    hangs: usize,
}

impl<'a> Seen<'a> {
    fn add(&mut self, run: &'a Observation, counts: impl Fn(&TestResult) -> bool) {
        self.results.extend(
            run.tests
                .iter()
                .filter(|test| counts(test))
                .map(|test| (&test.id, test)),
        );
        self.others.extend(
            run.tests
                .iter()
                .filter(|test| !counts(test) && test.status.is_failure())
                .map(|test| &test.id),
        );
        self.failures.extend(&run.failure);
        self.hangs += usize::from(matches!(
            run.failure,
            Some(RunFailure::Timeout | RunFailure::Memory)
        ));
    }

    fn finding(&self, panel: &BaselineTests) -> Finding {
        let results = || {
            panel
                .passed
                .iter()
                .filter_map(|test| self.results.get(test))
        };
        let test = |wanted: fn(&Status) -> bool| {
            results()
                .find(|test| wanted(&test.status))
                .map(|test| format!("{}: {}", test.id, test.message))
        };
        let stuck = || {
            results()
                .find(|test| test.status == Status::Stuck)
                .map_or("the tests".to_owned(), |test| test.id.to_string())
        };
        let broken = self.failures.iter().find_map(|failure| {
            if let RunFailure::Broken(why) = failure {
                Some(why.clone())
            } else {
                None
            }
        });
        let died = self.failures.iter().find_map(|failure| {
            if let RunFailure::Died(how) = failure {
                Some(how.clone())
            } else {
                None
            }
        });
        let absent = panel.passed.iter().find(|test| {
            self.results
                .get(test)
                .is_none_or(|result| result.status != Status::Passed)
        });
        if self.failures.contains(&&RunFailure::Memory) {
            Finding::inconclusive(
                Cause::Memory,
                format!("{} ran past the memory cap", stuck()),
            )
        } else if self.hangs > 0 || test(|status| *status == Status::Stuck).is_some() {
            Finding::inconclusive(
                Cause::Timeout,
                format!("{} did not finish in time", stuck()),
            )
        } else if let Some(why) = broken.filter(|_| absent.is_some()).or(test(|status| {
            matches!(status, Status::Broken | Status::Missing(_))
        })) {
            Finding::inconclusive(Cause::Broken, why)
        } else if let Some(how) = test(Status::is_failure).or(died) {
            Finding::inconclusive(Cause::Crash, how)
        } else if let Some(test) = absent {
            Finding::inconclusive(Cause::DidNotRun, format!("{test} did not run"))
        } else if let Some(test) = self.others.iter().find(|test| panel.is_new_case(test)) {
            Finding::inconclusive(
                Cause::DidNotRun,
                format!("{test} fails, but is a case that the baseline does not have"),
            )
        } else {
            Finding::new(Grade::Survived, "")
        }
    }
}
