//! What the compiler can say for a survivor: that its code is never built, or is built the same either way.

use std::collections::HashMap;

use super::RunContext;
use crate::engine::Executor;
use crate::error::Result;
use crate::mutant::{Edit, Mutant};
use crate::overlay::Overlay;
use crate::path::RepoPath;
use crate::process::Log;
use crate::project::Presence;
use crate::syntax::Splice;

pub struct Compiler<'a> {
    context: &'a RunContext<'a>,
    /// What it makes of each file as the commit has it.
    originals: HashMap<RepoPath, Option<String>>,
}

/// Whether the compiler may make the same code with and without this mutant, as far as the source tells.
pub fn may_be_equivalent(mutant: &Mutant) -> bool {
    mutant.edits.iter().all(|edit| {
        mutant
            .source(edit)
            .may_compile_alike(&mutant.source(edit).edited(&edit.splices), &edit.lines)
    })
}

pub fn presence(mutant: &Mutant, edit: &Edit) -> Result<Presence> {
    let lines = edit.lines[0].start..edit.lines[edit.lines.len() - 1].end;
    mutant
        .change
        .new
        .presence(&mutant.change.files[edit.file].path, &lines)
}

fn probed(mutant: &Mutant, edit: &Edit, probes: &[Splice]) -> Overlay {
    [(
        mutant.change.files[edit.file].path.clone(),
        Some(Splice::apply(mutant.source(edit).text(), probes)),
    )]
    .into()
}

impl<'a> Compiler<'a> {
    pub fn new(context: &'a RunContext) -> Self {
        Self {
            context,
            originals: HashMap::new(),
        }
    }

    /// Whether the build is none the worse for errors put on the mutant's lines.
    pub fn is_unbuilt(
        &self,
        executor: &mut dyn Executor,
        mutant: &Mutant,
        probes: &[Splice],
        log_name: &str,
    ) -> Result<bool> {
        let mut log = Log::default();
        log.note("with an error on these lines, to see whether they are built");
        let built = executor.builds(&probed(mutant, &mutant.edits[0], probes), &mut log)?;
        self.context.logs.append(log_name, &log).map(|()| built)
    }

    pub fn is_equivalent(
        &mut self,
        executor: &mut dyn Executor,
        mutant: &Mutant,
        log_name: &str,
    ) -> Result<bool> {
        let mut log = Log::default();
        log.note("comparing what the compiler makes");
        let mut is_same = true;
        for edit in &mutant.edits {
            let path = &mutant.change.files[edit.file].path;
            if !self.originals.contains_key(path) {
                self.originals.insert(
                    path.clone(),
                    executor.compiled(&Overlay::new(), path, &mut log)?,
                );
            }
            let original = &self.originals[path];
            is_same = is_same
                && original.is_some()
                && executor.compiled(&mutant.overlay(), path, &mut log)? == *original;
            // Code that this build leaves out would compare equal whatever it said.
            if let Presence::IfBuildBreaks(probes) = presence(mutant, edit)? {
                is_same = is_same
                    && executor
                        .compiled(&probed(mutant, edit, &probes), path, &mut log)?
                        .is_none();
            }
        }
        self.context.logs.append(log_name, &log).map(|()| is_same)
    }
}
