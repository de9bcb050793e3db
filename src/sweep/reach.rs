//! Whether any test runs some lines: they are given probes that make a file, and the tests are run.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use super::RunContext;
use super::test_set::TestSet;
use crate::change::Change;

use crate::error::Result;
use crate::mutant::Mutant;
use crate::observation::{Observation, RunFailure, TestFilter};
use crate::overlay::Overlay;
use crate::process::Log;
use crate::syntax::{LineRange, Source, Splice};

/// A line of one of the change's files.
pub type Line = (usize, usize);

/// The commit's files with a probe on some lines.
#[derive(Default)]
pub struct Probes {
    pub overlay: Overlay,
    /// The name of the file that each line makes. Lines of one statement share a probe.
    marks: HashMap<Line, String>,
}

impl Probes {
    pub fn new(change: &Change, lines: impl IntoIterator<Item = Line>, folder: &Path) -> Self {
        Self::in_sources(change, lines, folder, &|file| &change.files[file].new)
    }

    fn in_sources<'s>(
        change: &Change,
        lines: impl IntoIterator<Item = Line>,
        folder: &Path,
        source: &dyn Fn(usize) -> &'s Source,
    ) -> Self {
        let (mut marks, mut by_place, mut splices) = (
            HashMap::new(),
            HashMap::new(),
            BTreeMap::<usize, Vec<Splice>>::new(),
        );
        for (file, line) in lines {
            let mark = format!("{file}-{line}");
            let Some(probe) = source(file).reach_probe(line, &folder.join(&mark).to_string_lossy())
            else {
                continue;
            };
            let place = (
                file,
                probe
                    .iter()
                    .map(|splice| splice.range.start)
                    .collect::<Vec<_>>(),
            );
            let shared = by_place.entry(place).or_insert_with(|| {
                splices.entry(file).or_default().extend(probe);
                mark
            });
            marks.insert((file, line), shared.clone());
        }
        let probed = |(file, splices): (usize, Vec<Splice>)| {
            (
                change.files[file].path.clone(),
                Some(Splice::apply(source(file).text(), &splices)),
            )
        };
        Self {
            overlay: splices.into_iter().map(probed).collect(),
            marks,
        }
    }
}

/// The lines whose running means that this mutant's code ran. A guard or function runs if its first line does.
pub fn lines_of(mutant: &Mutant, only_first: bool) -> Vec<Line> {
    let of_edit = |edit: &crate::mutant::Edit| -> Vec<Line> {
        let source = mutant.source(edit);
        let lines = edit.lines.iter().flat_map(|lines| {
            if only_first {
                vec![lines.start]
            } else {
                telling_lines(source, lines)
            }
        });
        lines.map(|line| (edit.file, line)).collect()
    };
    mutant.edits.iter().flat_map(of_edit).collect()
}

fn telling_lines(source: &Source, lines: &LineRange) -> Vec<usize> {
    let all = [
        source.logic_lines(lines),
        source.code_lines(lines),
        lines.clone().collect(),
    ];
    all.into_iter()
        .find(|lines| !lines.is_empty())
        .unwrap_or_default()
}

pub struct Reach<'a> {
    change: &'a Change,
    context: &'a RunContext<'a>,
    /// Probes that were built ahead with the mutants.
    pub ready: Probes,
    known: HashMap<Line, Option<bool>>,
}

impl<'a> Reach<'a> {
    pub fn new(change: &'a Change, context: &'a RunContext) -> Self {
        Self {
            change,
            context,
            ready: Probes::default(),
            known: HashMap::new(),
        }
    }

    /// Whether asking about these lines takes no build.
    pub fn is_ready_for(&self, test_set: &TestSet, lines: &[Line]) -> bool {
        !lines.is_empty()
            && lines.iter().all(|line| self.ready.marks.contains_key(line))
            && !test_set.executor.needs_build(&self.ready.overlay)
    }

    /// For each set of lines, whether any of them runs; `None` where that cannot be told.
    pub fn ask(&mut self, test_set: &mut TestSet, sets: &[Vec<Line>]) -> Result<Vec<Option<bool>>> {
        let open: Vec<&[Line]> = sets
            .iter()
            .filter(|set| {
                self.answer(set).is_none() && set.iter().any(|line| !self.known.contains_key(line))
            })
            .map(Vec::as_slice)
            .collect();
        let lines = open.concat();
        if !lines.is_empty() {
            let own = (!self.is_ready_for(test_set, &lines)).then(|| {
                Probes::new(
                    self.change,
                    lines.iter().copied(),
                    &test_set.executor.marks_folder(),
                )
            });
            let (reached, is_complete) =
                self.run(test_set, own.as_ref().unwrap_or(&self.ready), &open)?;
            let marks = &own.as_ref().unwrap_or(&self.ready).marks;
            for line in marks.keys().chain(&lines) {
                let is_reached = marks.get(line).and_then(|mark| {
                    if reached.contains(mark) {
                        Some(true)
                    } else {
                        is_complete.then_some(false)
                    }
                });
                if is_reached.is_some() || is_complete || lines.contains(line) {
                    self.known.insert(*line, is_reached);
                }
            }
        }
        sets.iter()
            .map(|set| {
                self.answer(set).map_or_else(
                    || self.in_const_function(test_set, set),
                    |known| Ok(Some(known)),
                )
            })
            .collect()
    }

    fn answer(&self, set: &[Line]) -> Option<bool> {
        let known = || {
            set.iter()
                .map(|line| self.known.get(line).copied().flatten())
        };
        if known().any(|known| known == Some(true)) {
            Some(true)
        } else {
            (!set.is_empty() && known().all(|known| known.is_some())).then_some(false)
        }
    }

    /// Whether the lines that this mutant brings back would run.
    pub fn ask_restored(&self, test_set: &mut TestSet, mutant: &Mutant) -> Result<Option<bool>> {
        let edit = &mutant.edits[0];
        let (restored, start) = (
            mutant.source(edit).edited(&edit.splices),
            edit.lines[0].start,
        );
        let count = restored
            .lines
            .count()
            .saturating_sub(mutant.source(edit).lines.count());
        let lines: Vec<Line> = telling_lines(&restored, &(start..start + count))
            .into_iter()
            .map(|line| (edit.file, line))
            .collect();
        let probes = Probes::in_sources(
            self.change,
            lines.iter().copied(),
            &test_set.executor.marks_folder(),
            &|_| &restored,
        );
        let (reached, is_complete) = self.run(test_set, &probes, &[&lines])?;
        Ok(if reached.is_empty() {
            (is_complete && probes.marks.len() == lines.len()).then_some(false)
        } else {
            Some(true)
        })
    }

    /// The marks that were made, and whether every test ran and passed. It ends early once each set has a mark.
    fn run(
        &self,
        test_set: &mut TestSet,
        probes: &Probes,
        sets: &[&[Line]],
    ) -> Result<(HashSet<String>, bool)> {
        let (folder, mut reached) = (test_set.executor.marks_folder(), HashSet::new());
        crate::folder::empty_folder(&folder)?;
        let picks = test_set.tests.edited_then_all().into_iter();
        for filter in picks.filter(|_| !probes.overlay.is_empty()) {
            let run = self.observe(test_set, &probes.overlay, &filter)?;
            reached = std::fs::read_dir(&folder)
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.file_name().to_string_lossy().into_owned())
                .collect();
            let has_mark = |set: &&[Line]| {
                set.iter()
                    .filter_map(|line| probes.marks.get(line))
                    .any(|mark| reached.contains(mark))
            };
            if filter == TestFilter::All || sets.iter().all(has_mark) {
                return Ok((
                    reached,
                    filter == TestFilter::All && all_pass(test_set, &run),
                ));
            }
        }
        Ok((reached, false))
    }

    fn observe(
        &self,
        test_set: &mut TestSet,
        overlay: &Overlay,
        filter: &TestFilter,
    ) -> Result<Observation> {
        let mut log = Log::default();
        let run = test_set.run(overlay, filter, &mut log)?;
        self.context.logs.append("reach", &log).map(|()| run)
    }

    /// A `const fn` can make no file, so its probe is a panic: at build time, or in a test.
    fn in_const_function(&self, test_set: &mut TestSet, set: &[Line]) -> Result<Option<bool>> {
        let Some(&(index, _)) = set
            .first()
            .filter(|first| set.iter().all(|line| line.0 == first.0))
        else {
            return Ok(None);
        };
        let file = &self.change.files[index];
        let Some(probe) = file.new.dialect.failing_probe(
            &file.new,
            &set.iter().map(|line| line.1).collect::<Vec<_>>(),
        ) else {
            return Ok(None);
        };
        let run = self.observe(
            test_set,
            &[(
                file.path.clone(),
                Some(Splice::apply(file.new.text(), &probe)),
            )]
            .into(),
            &TestFilter::All,
        )?;
        Ok(match &run.failure {
            Some(RunFailure::Broken(why)) => file.new.dialect.is_probe_failure(why).then_some(true),
            Some(RunFailure::Timeout | RunFailure::Memory | RunFailure::WrongCopy(_)) => None,
            _ => Some(!all_pass(test_set, &run)),
        })
    }
}

fn all_pass(test_set: &TestSet, run: &Observation) -> bool {
    run.failure.is_none() && test_set.tests.all_pass_in(run)
}
