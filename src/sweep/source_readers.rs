//! Learns whether a killer runs the functions that its mutant changes, or only reads their source.
//!
//! That takes a run with probes, so it is asked only where the test code has words for reading source.
//! A function may also run as its module loads. Then a run with the commit's text in a comment tells.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use bstr::ByteSlice;

use super::input::Sweep;
use super::probes::{Probes, marks_in};
use crate::engine::{Executor, RunOptions};
use crate::error::Result;
use crate::folder::empty_folder;
use crate::grade;
use crate::ids::FileLine;
use crate::mutant::{FileEdit, Mutant};
use crate::observation::{Status, TestFilter};
use crate::process::Log;
use crate::project::FileRole;
use crate::test_id::TestId;

pub struct SourceReaders<'a> {
    sweep: &'a Sweep<'a>,
    /// Each run has this bound.
    time: Duration,
    /// Whether any test support has words for reading source, once that has been asked.
    support_may_read: Option<bool>,
    /// There is one in each changed function, so that all runs can share a build.
    probes: Option<Probes>,
    runs: HashMap<TestId, ProbedRun>,
}

/// What one test did, alone on the commit with the probes.
struct ProbedRun {
    status: Option<Status>,
    marks: HashSet<String>,
}

impl<'a> SourceReaders<'a> {
    pub fn new(sweep: &'a Sweep<'a>, time: Duration) -> Self {
        Self {
            sweep,
            time,
            support_may_read: None,
            probes: None,
            runs: HashMap::new(),
        }
    }

    /// Whether this mutant only changes functions, and this test was seen to mind only their text.
    pub fn only_reads(
        &mut self,
        test: &TestId,
        mutant: &Mutant,
        executor: &mut dyn Executor,
        log: &mut Log,
    ) -> Result<bool> {
        if !self.may_read_source(test, mutant)? {
            return Ok(false);
        }
        let functions = changed_functions(mutant);
        if functions.is_empty() {
            return Ok(false);
        }

        let sweep = self.sweep;
        let probes = self.probes.get_or_insert_with(|| {
            Probes::new(
                sweep.change,
                function_starts(sweep),
                &executor.marks_folder(),
            )
        });
        let mut marks = Vec::new();
        for function in &functions {
            let Some(mark) = probes.marks.get(function) else {
                return Ok(false);
            };
            marks.push(mark);
        }

        if !self.runs.contains_key(test) {
            let run = ProbedRun::of(test, probes, self.time, executor, log)?;
            self.runs.insert(test.clone(), run);
        }
        let run = &self.runs[test];
        let runs_the_code = marks.into_iter().any(|mark| run.marks.contains(mark));
        Ok(grade::only_reads_source(run.status.as_ref(), runs_the_code)
            || self.is_content_with_comment(test, mutant, executor, log)?)
    }

    /// Whether a test that names the mutant's file passes on it, once the commit's text is there too.
    fn is_content_with_comment(
        &self,
        test: &TestId,
        mutant: &Mutant,
        executor: &mut dyn Executor,
        log: &mut Log,
    ) -> Result<bool> {
        let project = &self.sweep.change.new;
        let Some(opener) = project.language(self.sweep.language).about().line_comment else {
            return Ok(false);
        };
        let (module, mut overlay) = (project.source(&test.file)?, mutant.overlay());
        if !overlay.keys().any(|path| module.quotes(&path.name())) {
            return Ok(false);
        }
        for (path, text) in &mut overlay {
            let Some(text) = text else { continue };
            for line in project.text(path)?.lines() {
                text.extend([b"\n", opener.as_bytes(), b" ", line].concat());
            }
            // A test may add code to the text that it has read, and run that.
            text.push(b'\n');
        }
        log.begin("on the mutant, with the commit's text in a comment");
        let alone = TestFilter::Only(vec![test.clone()]);
        let run = executor.run(&overlay, RunOptions::new(&alone, self.time), log)?;
        Ok(run.status(test) == Some(&Status::Passed))
    }

    fn may_read_source(&mut self, test: &TestId, mutant: &Mutant) -> Result<bool> {
        let (project, id) = (&self.sweep.change.new, self.sweep.language);
        let language = project.language(id);
        if language.is_source(&test.file) {
            let module = project.source(&test.file)?;
            let reads_edited_function = |edit: &FileEdit| {
                let mut places = edit.lines.iter();
                places.any(|lines| module.may_read_function(mutant.source(edit), lines))
            };
            if module.may_read_source() || mutant.edits.iter().any(reads_edited_function) {
                return Ok(true);
            }
        }
        if let Some(answer) = self.support_may_read {
            return Ok(answer);
        }
        let mut answer = false;
        for (path, _) in project.tree.iter() {
            // A file that is too large to parse is data.
            if language.is_source(path)
                && project.role(path)? == FileRole::TestSupport(id)
                && project.source(path).is_ok_and(|one| one.may_read_source())
            {
                answer = true;
                break;
            }
        }
        self.support_may_read = Some(answer);
        Ok(answer)
    }
}

impl ProbedRun {
    fn of(
        test: &TestId,
        probes: &Probes,
        time: Duration,
        executor: &mut dyn Executor,
        log: &mut Log,
    ) -> Result<Self> {
        let folder = executor.marks_folder();
        empty_folder(&folder)?;
        log.begin("on the commit, with a probe in each changed function");
        let alone = TestFilter::Only(vec![test.clone()]);
        let mut options = RunOptions::new(&alone, time);
        options.forbids_other_tests = true;
        let run = executor.run(&probes.overlay, options, log)?;
        Ok(Self {
            status: run.status(test).cloned(),
            marks: marks_in(&folder),
        })
    }
}

/// Returns the first line of each function that a hunk of the sweep's language touches.
fn function_starts(sweep: &Sweep) -> Vec<FileLine> {
    let change = sweep.change;
    let mut starts = Vec::new();
    for (file, changed) in change.files.iter_enumerated() {
        if changed.language != sweep.language {
            continue;
        }
        for function in changed.new.outermost_functions() {
            let mut hunks = change.hunks_of(file);
            if hunks.any(|hunk| function.is_touched_by(&change.hunks[hunk].lines.new)) {
                let line = function.lines.start;
                starts.push(FileLine { file, line });
            }
        }
    }
    starts
}

/// Returns the first line of each function whose body the mutant changes, or none if it changes
/// other code too.
fn changed_functions(mutant: &Mutant) -> Vec<FileLine> {
    let mut functions = Vec::new();
    for edit in &mutant.edits {
        let source = mutant.source(edit);
        let Some(changed) = source.bodies_changed_in(&source.edited(&edit.splices)) else {
            return Vec::new();
        };
        functions.extend(changed.into_iter().map(|function| FileLine {
            file: edit.file,
            line: function.lines.start,
        }));
    }
    functions
}
