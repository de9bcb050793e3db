//! Grades one family's hunks: asks the ladder what to try, has the jury try it, and looks into each survivor.

mod compiler;
mod reach;
mod rows;
mod survivor;
mod test_set;
mod untested;

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

pub use rows::{hunk_span, skipped};

use crate::change::{self, Change, Skip, Tests};
use crate::engine::{BaselineRequest, Engine, Executor, RunContext};
use crate::error::Result;
use crate::grade::SkipReason;
use crate::grade::{
    Baseline, BaselineTests, Cause, Climb, CrashRules, Entry, Evidence, Finding, Grade, MutantId,
    Outcome, RunStatus, Rungs, Unit, climb,
};
use crate::mutant::{Catalogue, Mutant};
use crate::overlay::Overlay;
use crate::process::Log;
use crate::project::LanguageId;
use crate::receipt::{Row, Skipped, Span};
use crate::runner::TestPlan;
use compiler::Compiler;
use reach::{Probes, Reach};
use test_set::TestSet;

/// Mutants are tried this many at a time, which bounds memory and the size of a shared build.
const BATCH: usize = 100;
/// Probes for more lines than this are built only once they are needed.
const MOST_PROBES_AHEAD: usize = 80;

#[derive(Default)]
pub struct Swept {
    pub rows: Vec<Row>,
    pub skipped: Vec<Skipped>,
    /// The hunks for which the commit touches no test module.
    pub untested: Vec<Span>,
    pub baseline: Baseline,
    pub parent: RunStatus,
    pub versions: BTreeMap<String, String>,
}

struct Judged {
    finding: Finding,
    excuse: Option<SkipReason>,
    log: String,
}

struct Sweep<'a> {
    context: &'a RunContext<'a>,
    change: &'a Change,
    language: LanguageId,
    hunks: &'a [usize],
    tests: &'a Tests,
    catalogue: Catalogue<'a>,
    test_set: TestSet<'a>,
    /// For `--tests all`, once a mutant has survived. `None` inside if the rest of the suite cannot judge.
    rest: Option<Option<TestSet<'a>>>,
    parent: Overlay,
    reach: Reach<'a>,
    compiler: Compiler<'a>,
    judged: HashMap<MutantId, Judged>,
}

fn plan(change: &Change, hunks: &[usize], tests: &Tests) -> TestPlan {
    let changed = hunks
        .iter()
        .map(|&hunk| &change.hunks[hunk])
        .map(|hunk| (change.files[hunk.file].path.clone(), hunk.cut.new.clone()));
    let edited = tests
        .edited
        .iter()
        .map(|(file, test)| (file.clone(), test.lines.clone()));
    TestPlan {
        modules: tests.modules.clone(),
        with_doctests: tests.with_doctests.clone(),
        places: changed.chain(edited).collect(),
    }
}

fn crash_rules(context: &RunContext) -> CrashRules {
    let grading = &context.settings.grading;
    CrashRules {
        reproduced_kills: !grading.classic,
        any_kills: grading.count_crashes,
    }
}

fn tag(language: LanguageId) -> String {
    language.to_string()
}

pub fn sweep(
    change: &Change,
    language: LanguageId,
    hunks: &[usize],
    context: &RunContext,
) -> Result<Swept> {
    let Some(tests) = change.tests.get(&language) else {
        return untested::sweep(change, language, hunks, context);
    };
    let grading = &context.settings.grading;
    context.progress.stage(&format!(
        "running the commit's {} tests",
        change.new.language(language).about().name
    ));
    let mut executor = Engine::open(context, &change.new, language, &plan(change, hunks, tests))?;
    let setup = executor.setup();
    let versions = setup.versions;
    if let Some(caveat) = setup.caveat {
        context.logs.remark(caveat);
    }
    let (catalogue, mut reach) = (
        Catalogue::new(change, grading.classic),
        Reach::new(change, context),
    );
    let parent = change::graft(&change.old, &change.new, Some(language))?;

    let mut log = Log::default();
    build_ahead(
        &mut executor,
        &catalogue,
        &hunks[..hunks.len().min(BATCH)],
        &parent,
        &mut reach,
        context,
        &mut log,
    )?;
    let request = BaselineRequest {
        may_set_aside: &|test| grading.allow_red && !tests.is_edited(test),
        expected_runs: hunks.len() + 1,
    };
    let mut baseline = executor.baseline(request, &mut log)?;
    context
        .logs
        .append(&format!("baseline-{}", tag(language)), &log)?;
    if baseline.summary.status != RunStatus::Green {
        if let Some(path) = setup.empty_submodules.first() {
            baseline.summary.detail += &format!(
                " (if the tests need the submodule {path}, which is not on this machine: `git submodule update --init`)"
            );
        }
        return Ok(Swept {
            baseline: baseline.summary,
            versions,
            ..Swept::default()
        });
    }
    let judges = BaselineTests::new(&baseline.summary, crash_rules(context), |test| {
        tests.is_edited(test)
    });
    let test_set = TestSet::new(
        context,
        &tag(language),
        Box::new(executor),
        baseline,
        judges,
        parent.clone(),
    );
    let compiler = Compiler::new(context);
    let sweep = Sweep {
        context,
        change,
        language,
        hunks,
        tests,
        catalogue,
        test_set,
        rest: None,
        parent,
        reach,
        compiler,
        judged: HashMap::new(),
    };
    Ok(Swept {
        versions,
        ..sweep.run()?
    })
}

/// Where one build can hold many mutants, puts in it the reverts and all that they are likely to lead to.
fn build_ahead(
    executor: &mut dyn Executor,
    catalogue: &Catalogue,
    hunks: &[usize],
    parent: &Overlay,
    reach: &mut Reach,
    context: &RunContext,
    log: &mut Log,
) -> Result<()> {
    if !executor.can_prepare() {
        return Ok(());
    }
    let (change, grading) = (catalogue.change, &context.settings.grading);
    let source = |hunk: usize| &change.files[change.hunks[hunk].file].new;
    let is_in_a_body = |hunk: usize| source(hunk).is_inside_function(&change.hunks[hunk].cut.new);
    let later = hunks
        .iter()
        .filter(|&&hunk| grading.deep || !is_in_a_body(hunk))
        .flat_map(|&hunk| catalogue.moves_inside(hunk));
    let moves: Vec<MutantId> = hunks
        .iter()
        .map(|&hunk| MutantId::Revert(hunk))
        .chain(later)
        .take(2 * BATCH)
        .collect();
    let mut lines: Vec<_> = moves
        .iter()
        .flat_map(|action| {
            reach::lines_of(
                &catalogue.mutant(action),
                !matches!(action, MutantId::Revert(_)),
            )
        })
        .collect();
    lines.retain(|&(file, line)| {
        !grading.classic && executor.can_prepare_edit_at(&change.files[file].new, line)
    });
    lines.sort();
    lines.dedup();
    if lines.len() <= MOST_PROBES_AHEAD {
        reach.ready = Probes::new(change, lines, &executor.marks_folder());
    }
    let hoped = [parent.clone(), reach.ready.overlay.clone()]
        .into_iter()
        .filter(|overlay| !grading.classic && !overlay.is_empty());
    executor.prepare(
        &mut moves
            .iter()
            .map(|action| catalogue.mutant(action).overlay()),
        &mut { hoped },
        log,
    )
}

impl Sweep<'_> {
    fn run(mut self) -> Result<Swept> {
        let grading = &self.context.settings.grading;
        let entries = loop {
            let grades = self
                .judged
                .iter()
                .map(|(action, judged)| (action.clone(), judged.finding.grade))
                .collect();
            match climb(
                self.hunks,
                &self.catalogue,
                Rungs {
                    classic: grading.classic,
                    deep: grading.deep,
                },
                &grades,
            ) {
                Climb::Done(entries) => break entries,
                Climb::Try(moves) => {
                    self.context.progress.expect(moves.len(), "mutants");
                    moves
                        .chunks(BATCH)
                        .try_for_each(|batch| self.try_moves(batch))?;
                }
            }
        };
        self.context.progress.stage("looking into what survived");
        let mut swept = Swept {
            baseline: self.test_set.baseline.summary.clone(),
            ..Swept::default()
        };
        let (excused, mut entries): (Vec<_>, Vec<_>) = entries
            .into_iter()
            .partition(|entry| self.judged[&entry.shown].excuse.is_some());
        for entry in &excused {
            swept.skipped.extend(self.skips_for(entry, &entries));
        }
        let opened = self.hunks.iter().filter(|&&hunk| {
            matches!(
                self.judged[&MutantId::Revert(hunk)].finding.grade,
                Grade::Inconclusive(Cause::Broken | Cause::Crash)
            )
        });
        for &hunk in opened {
            let waived = self.catalogue.waived_inside(hunk).iter();
            swept.skipped.extend(waived.map(|(lines, skip)| {
                skipped(
                    rows::span(self.change, self.change.hunks[hunk].file, lines),
                    skip,
                )
            }));
        }
        if !grading.classic && !entries.is_empty() {
            swept.parent = self.consult_parent(&mut entries, &mut swept.skipped)?;
        }
        let row = |entry: &Entry| {
            rows::row(
                entry,
                &self.catalogue.mutant(&entry.shown),
                &self.judged[&entry.shown],
                self.context.logs.path(&self.judged[&entry.shown].log),
            )
        };
        swept.rows = entries.iter().map(row).collect();
        if !grading.classic {
            let survivors: Vec<usize> = (0..entries.len())
                .filter(|&place| swept.rows[place].outcome == Outcome::Survived)
                .collect();
            for (place, reached) in survivors
                .iter()
                .zip(self.reached(survivors.iter().map(|&place| &entries[place].shown))?)
            {
                swept.rows[*place].reached = reached;
            }
        }
        Ok(swept)
    }

    fn try_moves(&mut self, moves: &[MutantId]) -> Result<()> {
        let mutants: Vec<Mutant> = moves
            .iter()
            .map(|action| self.catalogue.mutant(action))
            .collect();
        let logs: Vec<String> = (self.judged.len()..)
            .take(moves.len())
            .map(|number| format!("{}-{}", tag(self.language), number + 1))
            .collect();
        let unbound = |mutant: &Mutant| {
            mutant.unbound_name().map(|name| {
                Finding::inconclusive(
                    Cause::Broken,
                    format!(
                        "the name `{}` would be left unbound",
                        name.trim_start_matches('.')
                    ),
                )
            })
        };
        let mut findings: Vec<Option<Finding>> = mutants.par_iter().map(unbound).collect();
        for (finding, name) in findings
            .iter()
            .zip(&logs)
            .filter_map(|(finding, name)| Some((finding.as_ref()?, name)))
        {
            self.context
                .logs
                .note(name, &format!("not run: {}", finding.message))?;
            self.context.progress.advance();
        }

        let open: Vec<usize> = (0..moves.len())
            .filter(|&place| findings[place].is_none())
            .collect();
        let hoped = self.likely_next(moves);
        let mut log = Log::default();
        self.test_set.executor.prepare(
            &mut open.iter().map(|&place| mutants[place].overlay()),
            &mut hoped.into_iter(),
            &mut log,
        )?;
        self.context
            .logs
            .append(&format!("baseline-{}", tag(self.language)), &log)?;
        let cases: Vec<_> = open
            .iter()
            .map(|&place| (&mutants[place], &*logs[place]))
            .collect();
        open.iter()
            .zip(self.test_set.judge(&cases)?)
            .for_each(|(&place, finding)| findings[place] = Some(finding));

        let findings = findings
            .into_iter()
            .flatten()
            .zip(moves)
            .map(|(finding, action)| {
                let is_new_api =
                    || matches!(action, MutantId::Revert(hunk) if self.catalogue.only_adds_api(*hunk));
                match finding.evidence {
                    Some(Evidence::Reproduced) if is_new_api() => Finding::inconclusive(
                        Cause::Broken,
                        "the test only asks for a function that the parent lacks",
                    ),
                    _ => finding,
                }
            });
        let judged: Vec<_> = findings
            .zip(logs)
            .map(|(finding, log)| Judged {
                finding,
                excuse: None,
                log,
            })
            .collect();
        self.judged.extend(moves.iter().cloned().zip(judged));
        self.look_into_survivors(moves, &mutants)
    }

    /// What is worth having in a build that is made for these moves.
    fn likely_next(&self, moves: &[MutantId]) -> Vec<Overlay> {
        if !self.test_set.executor.can_prepare() || self.judged.is_empty() {
            return Vec::new();
        }
        let mut hunks: Vec<usize> = moves
            .iter()
            .filter_map(|action| {
                if let MutantId::Guard { hunk, .. } = action {
                    Some(*hunk)
                } else {
                    None
                }
            })
            .collect();
        hunks.dedup();
        let inside = hunks
            .into_iter()
            .flat_map(|hunk| self.catalogue.moves_inside(hunk))
            .filter(|action| !self.judged.contains_key(action));
        let probes = Some(self.reach.ready.overlay.clone()).filter(|overlay| !overlay.is_empty());
        inside
            .take(BATCH)
            .map(|action| self.catalogue.mutant(&action).overlay())
            .chain(probes)
            .collect()
    }

    /// What an excused entry puts in `skipped`. An excused guard or stand-in is simply no row, unless it is not built.
    fn skips_for(&self, entry: &Entry, rows: &[Entry]) -> Vec<Skipped> {
        let Some(reason) = self.judged[&entry.shown].excuse else {
            return Vec::new();
        };
        let spans = match &entry.shown {
            MutantId::Revert(hunk) => vec![hunk_span(self.change, *hunk)],
            MutantId::Group(members) => {
                let is_open = |hunk: &&usize| {
                    self.judged
                        .get(&MutantId::Revert(**hunk))
                        .is_some_and(|judged| !judged.finding.grade.is_graded())
                };
                members
                    .iter()
                    .filter(is_open)
                    .filter(|&&hunk| rows.iter().all(|row| row.hunk != hunk))
                    .map(|&hunk| hunk_span(self.change, hunk))
                    .collect()
            }
            action => {
                let (file, lines) = rows::place(entry, &self.catalogue.mutant(action));
                Vec::from_iter(
                    (reason == SkipReason::NotBuilt).then(|| rows::span(self.change, file, &lines)),
                )
            }
        };
        spans
            .into_iter()
            .map(|span| skipped(span, &Skip::new(reason)))
            .collect()
    }

    /// Tests that pass on the parent cannot tell the commit from it, so then the whole change has survived.
    fn consult_parent(
        &mut self,
        entries: &mut Vec<Entry>,
        skips: &mut Vec<Skipped>,
    ) -> Result<RunStatus> {
        let findings = || {
            entries
                .iter()
                .map(|entry| &self.judged[&entry.shown].finding)
        };
        let has_survivor = findings().any(|finding| finding.grade == Grade::Survived);
        let mut killers = Vec::new();
        if !has_survivor {
            killers.extend(findings().flat_map(|finding| finding.killed_by.clone()));
        }
        let mut status = self.test_set.parent_status(&killers)?;
        if let Some(Some(rest)) = self.rest.as_mut().filter(|_| status == RunStatus::Green) {
            status = Some(rest.parent_status(&killers)?)
                .filter(|status| *status != RunStatus::Empty)
                .unwrap_or(status);
        }
        if status != RunStatus::Green || has_survivor || !self.context.settings.only.is_empty() {
            return Ok(status);
        }
        let mut open: Vec<usize> = entries.iter().map(|entry| entry.hunk).collect();
        open.dedup();
        let is_member = |&hunk: &usize| {
            self.change.hunks[hunk].may_matter()
                && self.change.files[self.change.hunks[hunk].file].language == self.language
        };
        let members: Vec<usize> = (0..self.change.hunks.len()).filter(is_member).collect();
        if let Some(reasons) = untested::quiet_reasons(self.change, self.hunks) {
            let rowed = self
                .hunks
                .iter()
                .zip(reasons)
                .filter(|(hunk, _)| open.contains(hunk));
            skips.extend(
                rowed.map(|(&hunk, reason)| {
                    skipped(hunk_span(self.change, hunk), &Skip::new(reason))
                }),
            );
            entries.clear();
            return Ok(RunStatus::NotRun);
        }
        let shown = MutantId::Group(members);
        let finding = self.unless_a_test_was_skipped(Finding::new(
            Grade::Survived,
            "the commit's tests pass on its parent",
        ));
        let is_said = |entry: &Entry| self.judged[&entry.shown].finding.grade == finding.grade;
        if entries.iter().any(is_said) {
            return Ok(status);
        }
        self.judged.insert(
            shown.clone(),
            Judged {
                finding,
                excuse: None,
                log: format!("parent-{}", tag(self.language)),
            },
        );
        entries.retain(|entry| entry.shown != shown);
        entries.push(Entry {
            hunk: open[0],
            unit: Unit::Group,
            shown,
        });
        Ok(status)
    }
}
