//! Asks the compiler about a mutant: whether its lines are built, and whether it changes the code.

use std::collections::HashMap;

use crate::engine::Executor;
use crate::error::Result;
use crate::mutant::{FileEdit, Mutant};
use crate::overlay::Overlay;
use crate::path::RepoPath;
use crate::process::Log;
use crate::project::Presence;
use crate::receipt::Logs;
use crate::syntax::{ConditionChange, Splice};

pub struct Compiler<'a> {
    logs: &'a Logs,
    /// This is what it makes of each file as the commit has it, where that can be had.
    originals: HashMap<RepoPath, Option<String>>,
}

/// Whether the source leaves it open that the compiler makes the same code with this mutant.
pub fn may_compile_the_same(mutant: &Mutant) -> bool {
    if condition_change(mutant).is_some() {
        return true;
    }
    mutant.edits.iter().all(|edit| {
        let commit = mutant.source(edit);
        commit.may_compile_alike(&commit.edited(&edit.splices), &edit.lines)
    })
}

/// Says how the commit differs from this mutant, if that is only in which builds have some code.
pub fn condition_change(mutant: &Mutant) -> Option<ConditionChange> {
    let mut changes = Vec::new();
    for edit in &mutant.edits {
        let commit = mutant.source(edit);
        let edited = commit.edited(&edit.splices);
        changes.push(commit.dialect.condition_change(commit, &edited)?);
    }
    changes.into_iter().max()
}

/// Says how to learn whether the lines of this edit are part of the program on this machine.
pub fn presence(mutant: &Mutant, edit: &FileEdit) -> Result<Presence> {
    let lines = edit.lines[0].start..edit.lines[edit.lines.len() - 1].end;
    mutant.change.new.presence(path(mutant, edit), &lines)
}

fn path<'a>(mutant: &Mutant<'a>, edit: &FileEdit) -> &'a RepoPath {
    &mutant.change.files[edit.file].path
}

/// Returns the commit's version of the edit's file, with these errors put in.
fn with_errors(mutant: &Mutant, edit: &FileEdit, errors: &[Splice]) -> Overlay {
    let text = Splice::apply(mutant.source(edit).text(), errors);
    Overlay::from([(path(mutant, edit).clone(), Some(text))])
}

impl<'a> Compiler<'a> {
    pub fn new(logs: &'a Logs) -> Self {
        Self {
            logs,
            originals: HashMap::new(),
        }
    }

    /// Whether the build is none the worse for these errors on the mutant's lines.
    pub fn builds_despite(
        &self,
        errors: &[Splice],
        mutant: &Mutant,
        executor: &mut dyn Executor,
        log_name: &str,
    ) -> Result<bool> {
        let mut log = Log::default();
        log.begin("with an error on these lines, to see whether they are built");
        let builds = executor.builds(&with_errors(mutant, &mutant.edits[0], errors), &mut log)?;
        self.logs.append(log_name, &log)?;
        Ok(builds)
    }

    pub fn compiles_the_same(
        &mut self,
        mutant: &Mutant,
        executor: &mut dyn Executor,
        log_name: &str,
    ) -> Result<bool> {
        let mut log = Log::default();
        log.note("comparing what the compiler makes");
        let mut is_same = true;
        for edit in &mutant.edits {
            is_same = is_same && self.is_file_the_same(mutant, edit, executor, &mut log)?;
        }
        self.logs.append(log_name, &log)?;
        Ok(is_same)
    }

    fn is_file_the_same(
        &mut self,
        mutant: &Mutant,
        edit: &FileEdit,
        executor: &mut dyn Executor,
        log: &mut Log,
    ) -> Result<bool> {
        let path = path(mutant, edit);
        if !self.originals.contains_key(path) {
            let original = executor.compiled(&Overlay::new(), path, log)?;
            self.originals.insert(path.clone(), original);
        }
        let original = &self.originals[path];
        if original.is_none() || executor.compiled(&mutant.overlay(), path, log)? != *original {
            return Ok(false);
        }

        // Code that this build leaves out would compare equal whatever it said.
        let Presence::IfBuildBreaks(errors) = presence(mutant, edit)? else {
            return Ok(true);
        };
        let despite_errors = executor.compiled(&with_errors(mutant, edit, &errors), path, log)?;
        Ok(despite_errors.is_none())
    }
}
