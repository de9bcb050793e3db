//! A production file that a change edits, in both its versions.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use crate::error::Result;
use crate::git::FileChange;
use crate::path::RepoPath;
use crate::project::{FileRole, LanguageId, Project};
use crate::syntax::{Source, Waiver};

/// A version that does not exist is empty.
pub struct ChangedFile {
    pub path: RepoPath,
    pub language: LanguageId,
    pub old: Arc<Source>,
    pub new: Arc<Source>,
    pub is_removed: bool,
    /// These are the waivers in the new version.
    pub(super) waivers: Vec<Waiver>,
    unbound_names: OnceLock<BTreeSet<String>>,
}

impl ChangedFile {
    pub(super) fn read(
        old: &Project,
        new: &Project,
        change: &FileChange,
        language: LanguageId,
    ) -> Result<Self> {
        let path = change.path();
        let new_source = new.source(&path)?;
        // Code that comes out of a test file is new to production.
        let old_source = match &change.old {
            Some((old_path, _))
                if *old_path == path || old.role(old_path)? == FileRole::Production(language) =>
            {
                old.source(old_path)?
            }
            _ => Arc::new(new_source.version(Vec::new())),
        };
        Ok(Self::between(change, language, old_source, new_source))
    }

    pub(super) fn between(
        change: &FileChange,
        language: LanguageId,
        old: Arc<Source>,
        new: Arc<Source>,
    ) -> Self {
        Self {
            path: change.path(),
            language,
            waivers: new.waivers(),
            old,
            new,
            is_removed: change.new.is_none(),
            unbound_names: OnceLock::new(),
        }
    }

    pub fn is_new(&self) -> bool {
        self.old.text().is_empty()
    }

    /// Returns the name by which an import knows this file.
    pub(super) fn module_name(&self) -> String {
        if self.new.dialect.may_stand_for_its_folder(&self.path.stem()) {
            self.path.parent().name().into_owned()
        } else {
            self.path.stem().into_owned()
        }
    }

    /// Whether both versions have a syntax tree that can be trusted.
    pub(super) fn parsed_cleanly(&self) -> bool {
        self.old.parsed_cleanly && self.new.parsed_cleanly
    }

    pub(super) fn can_be_cut_into_pieces(&self) -> bool {
        self.parsed_cleanly() && self.new.dialect.pieces().is_some()
    }

    /// Returns the names that either version leaves unbound.
    pub fn unbound_names(&self) -> &BTreeSet<String> {
        self.unbound_names.get_or_init(|| {
            let mut names = self.old.unbound_names();
            names.extend(self.new.unbound_names());
            names
        })
    }
}
