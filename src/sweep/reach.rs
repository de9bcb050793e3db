//! Learns whether any test runs some lines, by running the tests with probes on them.
//!
//! An answer is `None` where that cannot be told.

use std::collections::HashMap;

use itertools::Itertools;

use super::probed_runs::{MarksMade, ProbedRuns};
use super::probes::{self, Probes};
use super::test_set::TestSet;
use crate::change::{Change, PieceKind};
use crate::error::Result;
use crate::grade::MutantId;
use crate::ids::FileLine;
use crate::mutant::Mutant;
use crate::observation::{RunFailure, TestFilter};
use crate::overlay::Overlay;
use crate::process::Log;
use crate::receipt::Logs;
use crate::syntax::Splice;

pub struct Reach<'a> {
    change: &'a Change,
    logs: &'a Logs,
    /// The executor was told of these along with the first mutants.
    prepared: Probes,
    known: HashMap<FileLine, LineReach>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LineReach {
    Reached,
    Unreached,
    /// It was asked about, and the probes could not tell.
    Unknown,
}

impl MarksMade {
    fn reach_of(&self, line: &FileLine, probes: &Probes) -> LineReach {
        match probes.marks.get(line) {
            Some(mark) if self.names.contains(mark) => LineReach::Reached,
            Some(_) if self.is_complete => LineReach::Unreached,
            _ => LineReach::Unknown,
        }
    }
}

impl<'a> Reach<'a> {
    pub fn new(change: &'a Change, logs: &'a Logs, prepared: Probes) -> Self {
        Self {
            change,
            logs,
            prepared,
            known: HashMap::new(),
        }
    }

    pub fn prepared(&self) -> &Probes {
        &self.prepared
    }

    /// Whether the prepared probes cover these lines, so that asking about them takes no build.
    pub fn is_prepared_for(&self, tests: &TestSet, lines: &[FileLine]) -> bool {
        !lines.is_empty()
            && lines
                .iter()
                .all(|line| self.prepared.marks.contains_key(line))
            && !tests.executor.needs_build(&self.prepared.overlay)
    }

    /// Says, for each mutant, whether a test runs its code.
    pub fn of_mutants(
        &mut self,
        tests: &mut TestSet,
        mutants: &[(&MutantId, Mutant)],
    ) -> Result<Vec<Option<bool>>> {
        let sets: Vec<_> = mutants
            .iter()
            .map(|(id, mutant)| probes::lines_of(id, mutant))
            .collect();
        let mut answers = self.of_line_sets(tests, &sets)?;
        for (index, (id, mutant)) in mutants.iter().enumerate() {
            let restores_a_deletion = match id {
                MutantId::Piece { piece, .. } => {
                    self.change.pieces[*piece].kind == PieceKind::Removed
                }
                _ => matches!(id, MutantId::Revert(_)) && sets[index].is_empty(),
            };
            if restores_a_deletion {
                answers[index] = self.of_restored_lines(tests, mutant)?;
            }
        }
        Ok(answers)
    }

    /// Says whether a test runs any of these lines.
    pub fn of_lines(&mut self, tests: &mut TestSet, lines: Vec<FileLine>) -> Result<Option<bool>> {
        Ok(self.of_line_sets(tests, &[lines])?[0])
    }

    fn of_line_sets(
        &mut self,
        tests: &mut TestSet,
        sets: &[Vec<FileLine>],
    ) -> Result<Vec<Option<bool>>> {
        let mut open: Vec<&[FileLine]> = Vec::new();
        for set in sets {
            let has_new_line = set.iter().any(|line| !self.known.contains_key(line));
            if has_new_line && self.known_answer(set).is_none() {
                open.push(set);
            }
        }
        if !open.is_empty() {
            self.learn(tests, &open)?;
        }

        let mut answers = Vec::new();
        for set in sets {
            answers.push(match self.known_answer(set) {
                Some(answer) => Some(answer),
                None => self.by_failing_probe(tests, set)?,
            });
        }
        Ok(answers)
    }

    fn known_answer(&self, set: &[FileLine]) -> Option<bool> {
        let is = |line, reach| self.known.get(line) == Some(&reach);
        if set.iter().any(|line| is(line, LineReach::Reached)) {
            Some(true)
        } else if !set.is_empty() && set.iter().all(|line| is(line, LineReach::Unreached)) {
            Some(false)
        } else {
            None
        }
    }

    /// Probes the lines of all these sets at once, and notes what that shows.
    fn learn(&mut self, tests: &mut TestSet, sets: &[&[FileLine]]) -> Result<()> {
        let asked = sets.concat();
        let probes = if self.is_prepared_for(tests, &asked) {
            &self.prepared
        } else {
            &Probes::new(self.change, asked.clone(), &tests.executor.marks_folder())
        };
        let marks = self.run_probes(tests, probes, sets, false)?;
        for line in probes.marks.keys().chain(&asked) {
            let reach = marks.reach_of(line, probes);
            // A run that ended early says nothing of the other prepared lines, so they stay open.
            if reach != LineReach::Unknown || asked.contains(line) {
                self.known.insert(*line, reach);
            }
        }
        Ok(())
    }

    /// Says whether the lines that this mutant brings back would run.
    fn of_restored_lines(&self, tests: &mut TestSet, mutant: &Mutant) -> Result<Option<bool>> {
        let edit = &mutant.edits[0];
        let commit = mutant.source(edit);
        let restored = commit.edited(&edit.splices);
        // Restored lines may start at the end of the line before them.
        let splice = &edit.splices[0];
        let opens_a_line =
            splice.text.starts_with(b"\n") && !commit.lines.before(splice.range.start).is_empty();
        let start = edit.lines[0].start + usize::from(opens_a_line);
        let count = restored.lines.count().saturating_sub(commit.lines.count());
        let lines = restored.lines_to_probe(&(start..start + count));

        let mut probes = Probes::default();
        probes.add_file(
            self.change,
            edit.file,
            &restored,
            &lines,
            &tests.executor.marks_folder(),
        );
        let probed: Vec<FileLine> = probes.marks.keys().copied().collect();
        let marks = self.run_probes(tests, &probes, &[&probed], true)?;
        if !marks.names.is_empty() {
            Ok(Some(true))
        } else if marks.is_complete && probed.len() == lines.len() {
            Ok(Some(false))
        } else {
            Ok(None)
        }
    }

    /// Runs tests until each set of lines has made a mark, or cannot. Restored lines are not
    /// the commit's, so its coverage says nothing of them.
    fn run_probes(
        &self,
        tests: &mut TestSet,
        probes: &Probes,
        sets: &[&[FileLine]],
        is_restored: bool,
    ) -> Result<MarksMade> {
        let marks = probes.marks.iter().sorted();
        let runs = ProbedRuns {
            change: self.change,
            overlay: &probes.overlay,
            marks: marks
                .map(|(&line, mark)| (&**mark, (!is_restored).then_some(line)))
                .collect(),
            open_ended: &[],
            is_enough: &|made| {
                let is_reached = |line| {
                    probes
                        .marks
                        .get(line)
                        .is_some_and(|mark| made.contains(mark))
                };
                sets.iter().all(|set| set.iter().any(is_reached))
            },
        };
        let mut log = Log::default();
        log.begin("with a probe on the lines of each survivor");
        let made = runs.run(tests, &mut log)?;
        self.logs.append("reach", &log)?;
        Ok(made)
    }

    /// Some code, such as what a compiler may evaluate, cannot make a file. Its probe fails
    /// instead: during the build, or in a test.
    fn by_failing_probe(&self, tests: &mut TestSet, set: &[FileLine]) -> Result<Option<bool>> {
        let Some(first) = set.first() else {
            return Ok(None);
        };
        if set.iter().any(|at| at.file != first.file) {
            return Ok(None);
        }
        let file = &self.change.files[first.file];
        let dialect = file.new.dialect;
        let lines: Vec<usize> = set.iter().map(|at| at.line).collect();
        let Some(probe) = dialect.failing_probe(&file.new, &lines) else {
            return Ok(None);
        };

        let text = Splice::apply(file.new.text(), &probe);
        let overlay = Overlay::from([(file.path.clone(), Some(text))]);
        let mut log = Log::default();
        log.begin("with a probe that fails");
        let run = tests.run(&overlay, &TestFilter::All, &mut log)?;
        self.logs.append("reach", &log)?;
        Ok(match &run.failure {
            Some(RunFailure::Broken(why)) if dialect.is_probe_failure(why) => Some(true),
            None | Some(RunFailure::Died(_)) => Some(!tests.is_green(&run)),
            Some(_) => None,
        })
    }
}
