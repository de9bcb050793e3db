//! Edits to several of the commit's files. A harness, probes and a mutant may share one file.

use std::collections::BTreeMap;

use crate::error::Result;
use crate::mutant::Mutant;
use crate::overlay::Overlay;
use crate::path::RepoPath;
use crate::project::Project;
use crate::syntax::Splice;

#[derive(Clone, Default)]
pub struct TreeEdits(BTreeMap<RepoPath, Vec<Splice>>);

impl TreeEdits {
    pub fn of(mutant: &Mutant) -> Self {
        let mut edits = Self::default();
        for edit in &mutant.edits {
            edits.add(&mutant.change.files[edit.file].path, edit.splices.clone());
        }
        edits
    }

    pub fn add(&mut self, path: &RepoPath, splices: impl IntoIterator<Item = Splice>) {
        self.0.entry(path.clone()).or_default().extend(splices);
    }

    pub fn and(mut self, other: &Self) -> Self {
        for (path, splices) in &other.0 {
            self.add(path, splices.clone());
        }
        self
    }

    pub fn overlay(&self, project: &Project) -> Result<Overlay> {
        let mut overlay = Overlay::new();
        for (path, splices) in &self.0 {
            let text = Splice::apply(project.source(path)?.text(), splices);
            overlay.insert(path.clone(), Some(text));
        }
        Ok(overlay)
    }
}
