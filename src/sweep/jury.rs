//! Puts mutants before a set of tests: the parent, and each mutant's trial.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use parking_lot::Mutex;

use super::RunContext;
use crate::engine::{self, Lab, RunOptions, Seat};
use crate::error::Result;
use crate::grade::{
    Baseline, BaselineTests, Cause, CrashRules, Finding, Grade, RunStatus, Trial, TrialRequest,
};
use crate::mutant::Mutant;
use crate::observation::{Observation, RunFailure, Status, TestFilter, TestResult};
use crate::overlay::Overlay;
use crate::process::Log;
use crate::runner::StartMode;
use crate::test_id::TestId;

/// Below this, starting one more run costs about what leaving out most tests saves.
const SLOW_SUITE: Duration = Duration::from_secs(1);

pub struct Jury<'a> {
    work: &'a RunContext<'a>,
    pub lab: Lab,
    pub baseline: Baseline,
    pub baseline_run: Observation,
    pub panel: BaselineTests,
    /// The bound on a mutant's run.
    pub time: Duration,
    parent: Parent,
}

struct Parent {
    overlay: Overlay,
    log: String,
    /// `None` until it has run.
    seen: Mutex<Option<(RunStatus, Observation)>>,
}

/// One mutant's trial so far.
struct Case<'a> {
    mutant: &'a Mutant<'a>,
    key: crate::overlay::OverlayKey,
    log: &'a str,
    trial: Trial<'a>,
    start_mode: StartMode,
    /// Whether something was seen that the fast engine may have caused.
    is_doubtful: bool,
    was_preloaded: bool,
}

impl Case<'_> {
    fn tell(&mut self, answer: Observation) {
        self.was_preloaded |= answer.was_preloaded;
        self.trial.tell(answer);
        let is_ungraded =
            matches!(self.trial.finding(), Some(finding) if !finding.grade.is_graded());
        let is_flaky = matches!(self.trial.finding(), Some(finding) if finding.grade == Grade::Inconclusive(Cause::Flaky));
        if (is_ungraded && self.is_doubtful || is_flaky && self.was_preloaded) && self.may_hurry() {
            self.start_mode = StartMode::Fresh;
            self.trial.restart();
        }
    }

    fn may_hurry(&self) -> bool {
        self.start_mode != StartMode::Fresh
    }
}

impl<'a> Jury<'a> {
    /// `name` sets this jury's logs apart. `is_edited` says which tests to try first.
    pub fn new(
        work: &'a RunContext,
        name: &str,
        lab: Lab,
        (baseline, baseline_run): (Baseline, Observation),
        parent: Overlay,
        is_edited: impl Fn(&TestId) -> bool,
    ) -> Self {
        let grading = &work.settings.grading;
        let crashes = CrashRules {
            reproduced_kills: !grading.classic,
            any_kills: grading.count_crashes,
        };
        let panel = BaselineTests::new(&baseline, crashes, is_edited);
        let parent = Parent {
            overlay: parent,
            log: format!("parent-{name}"),
            seen: Mutex::new(None),
        };
        Self {
            time: work.mutant_time(baseline_run.took),
            work,
            lab,
            baseline,
            baseline_run,
            panel,
            parent,
        }
    }

    /// A test that fails on the parent only out of order would hide a green parent. So where the verdict hangs on it,
    /// a failure in part of the tests counts only if that test is among the `killers`, which passed alone on the commit.
    pub fn parent_status(&mut self, killers: Option<&[&TestId]>) -> Result<RunStatus> {
        let is_sure = |(status, run): &(RunStatus, Observation)| {
            let is_red = |test: &&TestId| run.status(test).is_some_and(Status::is_failure);
            *status != RunStatus::NotRun
                && (*status != RunStatus::Red
                    || killers.is_none_or(|killers| killers.iter().any(is_red)))
        };
        if let Some(&killer) = killers
            .and_then(<[_]>::first)
            .filter(|_| !self.lab.builds())
        {
            self.parent.ask_about(
                vec![killer.clone()],
                &self.lab,
                Seat::default(),
                self.time,
                self.work,
            )?;
            let said = self
                .parent
                .answer(&TrialRequest::Parent(vec![killer.clone()]))
                .unwrap_or_default();
            if said
                .tests
                .iter()
                .any(|test| test.status.is_failure() && test.status != Status::Stuck)
            {
                return Ok(RunStatus::Red);
            }
        }
        if !self.parent.seen.get_mut().as_ref().is_some_and(is_sure) {
            let seat = self.lab.lone_seat()?;
            let first = if killers.is_none() {
                self.panel.edited.clone()
            } else {
                Vec::new()
            };
            let panel = BaselineTests {
                edited: first,
                ..self.panel.clone()
            };
            self.parent
                .run(&self.lab, seat, &panel, self.time, self.work)?;
        }
        Ok(self
            .parent
            .seen
            .get_mut()
            .as_ref()
            .map_or(RunStatus::NotRun, |(status, _)| *status))
    }

    /// A finding for each mutant, which comes with the name of its log.
    pub fn try_all<'m>(&mut self, mutants: &[(&'m Mutant<'m>, &'m str)]) -> Result<Vec<Finding>> {
        let tests = self.panel.clone();
        let open = |&(mutant, log): &(&'m Mutant, &'m str)| {
            let near = self.tests_near(mutant);
            Case {
                mutant,
                key: engine::key(&mutant.overlay()),
                log,
                trial: Trial::new(&tests, near),
                // A second parent for each worker pays only over several mutants.
                start_mode: if mutants.len() >= 3 * self.work.settings.jobs {
                    StartMode::Preloaded
                } else {
                    StartMode::Warm
                },
                was_preloaded: false,
                is_doubtful: false,
            }
        };
        let mut cases: Vec<Case> = mutants.iter().map(open).collect();
        while cases.iter().any(|case| case.trial.request().is_some()) {
            self.side_by_side(&mut cases)?;
            self.one_by_one(&mut cases)?;
        }
        Ok(cases
            .into_iter()
            .filter_map(|case| case.trial.finding().cloned())
            .collect())
    }

    /// The tests that called the mutant's function in the baseline, if a run of only those would save much.
    fn tests_near(&self, mutant: &Mutant) -> Vec<TestId> {
        let is_near = |test: &&TestResult| {
            test.status == Status::Passed
                && test
                    .reached
                    .iter()
                    .any(|(path, line)| mutant.touches(path, *line))
                && !self.panel.edited.contains(&test.id)
        };
        let near: Vec<TestId> = self
            .baseline_run
            .tests
            .iter()
            .filter(is_near)
            .map(|test| test.id.clone())
            .collect();
        let saves_much =
            self.baseline_run.took > SLOW_SUITE && 4 * near.len() < self.panel.passed.len();
        if saves_much { near } else { Vec::new() }
    }

    /// Takes each case as far as it can go among other workers.
    fn side_by_side(&mut self, cases: &mut [Case]) -> Result<()> {
        let Self {
            work,
            lab,
            panel,
            parent,
            time,
            ..
        } = self;
        // A mutant that took a build is confirmed while it is in place, though the other workers then wait.
        let can_go_on = |lab: &Lab, case: &Case| match case.trial.request() {
            Some(TrialRequest::Screen(_) | TrialRequest::Search(_)) => true,
            Some(TrialRequest::Confirm(_)) => !lab.is_at_hand(case.key) || !case.may_hurry(),
            _ => false,
        };
        // A build of the parent is best made among the others. Without one, its tests wait until they are needed.
        let is_parent_due =
            panel.crashes.reproduced_kills && lab.builds() && parent.seen.get_mut().is_none();
        let mut jobs: Vec<(_, Option<&mut Case>)> =
            Vec::from_iter(is_parent_due.then(|| (Some(engine::key(&parent.overlay)), None)));
        jobs.extend(
            cases
                .iter_mut()
                .filter(|case| can_go_on(lab, case))
                .map(|case| (case.may_hurry().then_some(case.key), Some(case))),
        );
        if jobs.is_empty() {
            return Ok(());
        }
        lab.each(jobs, |lab, seat, case| {
            let Some(case) = case else {
                return parent.run(lab, seat, panel, *time, work);
            };
            let is_first_turn = !case.trial.has_started() && case.may_hurry();
            loop {
                match case
                    .trial
                    .request()
                    .and_then(|request| parent.answer(request))
                {
                    Some(known) => case.tell(known),
                    None if can_go_on(lab, case) => run_mutant(lab, seat, *time, work, case)?,
                    None => break,
                }
            }
            if is_first_turn {
                work.progress.advance();
            }
            Ok(())
        })
    }

    /// Makes the runs that need the machine to themselves, sharing those that several cases ask for.
    fn one_by_one(&mut self, cases: &mut [Case]) -> Result<()> {
        let is_plain = |case: &Case| {
            case.trial.request().is_some() && (!case.may_hurry() || !self.lab.is_at_hand(case.key))
        };
        let asks_parent = cases
            .iter()
            .any(|case| matches!(case.trial.request(), Some(TrialRequest::Parent(_))));
        let seat = if asks_parent || cases.iter().any(is_plain) {
            self.lab.lone_seat()?
        } else {
            Seat::default()
        };
        let unsure = cases.iter().flat_map(|case| {
            if let Some(TrialRequest::Parent(tests)) = case.trial.request() {
                &tests[..]
            } else {
                &[]
            }
        });
        self.parent.ask_about(
            unsure.cloned().collect(),
            &self.lab,
            seat,
            self.time,
            self.work,
        )?;
        for case in cases.iter_mut() {
            if let Some(known) = case
                .trial
                .request()
                .and_then(|request| self.parent.answer(request))
            {
                case.tell(known);
            }
            if matches!(case.trial.request(), Some(TrialRequest::Confirm(_)))
                && self.lab.is_at_hand(case.key)
            {
                run_mutant(&self.lab, seat, self.time, self.work, case)?;
            }
        }
        self.restore(cases, seat)
    }

    /// Makes each run on the commit's own tree once, however many cases ask for it. No mutant runs meanwhile.
    fn restore(&mut self, cases: &mut [Case], seat: Seat) -> Result<()> {
        let wanted = |case: &Case| match case.trial.request() {
            Some(TrialRequest::Restored(filter)) => {
                Some((filter.clone(), case.start_mode.min(StartMode::Warm)))
            }
            _ => None,
        };
        let (time, restored) = (self.time, Mutex::new(HashMap::new()));
        let run = |lab: &Lab, seat, (filter, start_mode): (TestFilter, StartMode), alone| {
            let mut log = Log::default();
            log.note("on the restored tree");
            let seen = lab.observe(
                seat,
                &Overlay::new(),
                RunOptions {
                    start_mode,
                    alone,
                    ..RunOptions::new(&filter, time)
                },
                &mut log,
            )?;
            restored.lock().insert((filter, start_mode), (seen, log));
            Ok(())
        };
        // Single tests may overlap: one that fails for that is tried again, in order and alone.
        let (shared, lone): (Vec<_>, Vec<_>) = cases
            .iter()
            .filter_map(wanted)
            .collect::<HashSet<_>>()
            .into_iter()
            .partition(|(filter, _)| *filter != TestFilter::All && !self.lab.builds());
        if !shared.is_empty() {
            self.lab.each(
                shared.into_iter().map(|key| (None, key)).collect(),
                |lab, seat, key| run(lab, seat, key, false),
            )?;
        }
        lone.into_iter()
            .try_for_each(|key| run(&self.lab, seat, key, true))?;
        let restored = restored.into_inner();
        for case in cases {
            let Some(key @ (filter, _)) = &wanted(case) else {
                continue;
            };
            let (run, log) = &restored[key];
            self.work.logs.append(case.log, log)?;
            case.is_doubtful |= *filter == TestFilter::All
                && self.lab.is_hurrying()
                && self
                    .panel
                    .passed
                    .iter()
                    .any(|test| run.status(test) != Some(&Status::Passed));
            case.tell(run.clone());
        }
        Ok(())
    }
}

fn run_mutant(
    lab: &Lab,
    seat: Seat,
    time: Duration,
    work: &RunContext,
    case: &mut Case,
) -> Result<()> {
    // A library that is loaded early may miss what the project does first, so only a screening may have that.
    let (filter, alone, start_mode) = match case.trial.request() {
        Some(TrialRequest::Screen(filter)) => (filter, false, case.start_mode),
        Some(TrialRequest::Search(filter)) => (filter, false, case.start_mode.min(StartMode::Warm)),
        Some(TrialRequest::Confirm(filter)) => (filter, true, case.start_mode.min(StartMode::Warm)),
        _ => return Ok(()),
    };
    let mut log = Log::default();
    log.note(if alone {
        "on the mutant, with no other test running"
    } else {
        "on the mutant"
    });
    let order = RunOptions {
        alone,
        may_stop: !alone,
        start_mode,
        ..RunOptions::new(filter, time)
    };
    let run = lab.observe(seat, &case.mutant.overlay(), order, &mut log)?;
    work.logs.append(case.log, &log)?;
    if run.was_preloaded && run.failure.is_some() {
        case.start_mode = StartMode::Warm;
        return Ok(());
    }
    // Many bodies in one function take more stack.
    case.is_doubtful |= matches!(run.failure, Some(RunFailure::Died(_))) && lab.is_hurrying();
    case.tell(run);
    Ok(())
}

impl Parent {
    /// The likeliest tests go first: if one fails, the status is known.
    fn run(
        &self,
        lab: &Lab,
        seat: Seat,
        panel: &BaselineTests,
        time: Duration,
        work: &RunContext,
    ) -> Result<()> {
        let mut log = Log::default();
        let is_part = !panel.edited.is_empty() && panel.edited.len() < panel.passed.len();
        let mut seen = (RunStatus::NotRun, Observation::default());
        for filter in is_part
            .then(|| TestFilter::Only(panel.edited.clone()))
            .into_iter()
            .chain([TestFilter::All])
        {
            let run = lab.observe(
                seat,
                &self.overlay,
                RunOptions::new(&filter, time),
                &mut log,
            )?;
            let status = Baseline::of(&run, |test| {
                !panel.passed.contains(test) && !panel.is_new_case(test)
            })
            .status;
            seen = (status, run);
            if !matches!(status, RunStatus::Green | RunStatus::Empty) {
                break;
            }
        }
        *self.seen.lock() = Some(seen);
        work.logs.append(&self.log, &log)
    }

    /// Learns what these tests do, unless that is known.
    fn ask_about(
        &self,
        mut tests: Vec<TestId>,
        lab: &Lab,
        seat: Seat,
        time: Duration,
        work: &RunContext,
    ) -> Result<()> {
        tests.retain(|test| {
            self.answer(&TrialRequest::Parent(vec![test.clone()]))
                .is_none()
        });
        tests.sort();
        tests.dedup();
        if tests.is_empty() {
            return Ok(());
        }
        let mut log = Log::default();
        let run = lab.observe(
            seat,
            &self.overlay,
            RunOptions::new(&TestFilter::Only(tests.clone()), time),
            &mut log,
        )?;
        let mut seen = self.seen.lock();
        let known = &mut seen.get_or_insert_default().1;
        // A test that did not run there reproduces nothing, and is not asked about again.
        let absent = tests
            .into_iter()
            .filter(|test| run.status(test).is_none())
            .map(|test| TestResult::new(test, Status::Skipped, ""));
        known
            .tests
            .extend(absent.collect::<Vec<_>>().into_iter().chain(run.tests));
        work.logs.append(&self.log, &log)
    }

    fn answer(&self, request: &TrialRequest) -> Option<Observation> {
        let (TrialRequest::Parent(tests), seen) = (request, self.seen.lock()) else {
            return None;
        };
        let (_, known) = seen.as_ref()?;
        let results: Vec<_> = known
            .tests
            .iter()
            .filter(|result| tests.contains(&result.id))
            .cloned()
            .collect();
        tests
            .iter()
            .all(|test| results.iter().any(|result| result.id == *test))
            .then(|| Observation {
                tests: results,
                ..Observation::default()
            })
    }
}
