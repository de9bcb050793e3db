//! What a tree holds: each file's role, and which tests go with which files.
//!
//! The rules here hold for every language. Each [`Language`] is asked for the rest.

mod importers;
mod language;
mod loaded;
mod named_test;
mod namesakes;
mod quoted_paths;
mod role;
mod test_modules;

use std::any::{Any, TypeId};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use parking_lot::Mutex;

pub use language::{
    About, CheckoutNeeds, Doctests, FileUse, Language, LanguageId, Languages, Layout, Presence,
    SupportUsers,
};
pub use loaded::Loader;
pub use named_test::{NamedTest, plan_for_tests};
pub use namesakes::is_named_for;
pub use role::{FileRole, is_side_folder, is_test_folder_name};

use crate::error::{Error, ErrorKind, Result};
use crate::git::{Id, Repo, Tree};
use crate::path::RepoPath;
use crate::settings::Globs;
use crate::syntax::{LineRange, NoGrammar, Source};

const LARGEST_SOURCE: u64 = 16 << 20;

/// One tree of a repository, as the languages read it.
pub struct Project {
    pub repo: Arc<Repo>,
    pub tree: Tree,
    pub languages: Arc<Languages>,
    excluded: Globs,
    remembered: Mutex<HashMap<(TypeId, RepoPath), Box<dyn Any + Send>>>,
}

impl Project {
    pub fn open(
        repo: &Arc<Repo>,
        tree: Id,
        languages: &Arc<Languages>,
        excluded: &Globs,
    ) -> Result<Arc<Self>> {
        Ok(Arc::new(Self {
            repo: repo.clone(),
            tree: repo.tree(tree)?,
            languages: languages.clone(),
            excluded: excluded.clone(),
            remembered: Mutex::default(),
        }))
    }

    /// Opens another tree of the same repository, under the same settings.
    pub fn at(&self, tree: Id) -> Result<Arc<Self>> {
        Self::open(&self.repo, tree, &self.languages, &self.excluded)
    }

    pub fn language(&self, id: LanguageId) -> &Arc<dyn Language> {
        self.languages.get(id)
    }

    pub fn is_excluded(&self, path: &RepoPath) -> bool {
        self.excluded.matches(path)
    }

    /// Returns the content of a file, which is empty where the tree has no such file.
    pub fn text(&self, path: &RepoPath) -> Result<Vec<u8>> {
        match self.tree.get(path) {
            Some(entry) if entry.is_file() => self.repo.blob(entry.id),
            _ => Ok(Vec::new()),
        }
    }

    /// Refuses a source file that is too large to parse.
    pub fn check_size(&self, path: &RepoPath) -> Result<()> {
        if let Some(entry) = self.tree.get(path)
            && entry.is_file()
            && self.repo.blob_size(entry.id)? > LARGEST_SOURCE
        {
            return Err(Error::new(
                ErrorKind::LimitExceeded,
                format!("{path} is larger than 16 MiB, the fixed limit for a changed source file"),
                "if a tool writes it, list it under `exclude`",
            ));
        }
        Ok(())
    }

    /// Returns a file as its language parses it. A file of no language is only lines.
    pub fn source(&self, path: &RepoPath) -> Result<Arc<Source>> {
        self.remember(path, || {
            self.check_size(path)?;
            let text = self.text(path)?;
            let source = match self.languages.of_source(path) {
                Some(language) => language.parse(self, path, text)?,
                None => Source::parse(&NoGrammar, text),
            };
            Ok(Arc::new(source))
        })
    }

    /// Whether any of these test modules has words for reading source code.
    pub fn may_read_source(&self, modules: &BTreeSet<RepoPath>) -> Result<bool> {
        for module in modules {
            if self.source(module)?.may_read_source() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Says how to learn whether these lines are part of the program on this machine.
    pub fn presence(&self, path: &RepoPath, lines: &LineRange) -> Result<Presence> {
        match self.languages.of_source(path) {
            Some(language) => language.presence(self, path, lines),
            None => Ok(Presence::Certain),
        }
    }

    /// Returns what `make` gives for this path, and calls it only if no value of that type is known
    /// for the path yet. So each fact that is remembered needs a type of its own.
    pub fn remember<T: Any + Clone + Send>(
        &self,
        path: &RepoPath,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let key = (TypeId::of::<T>(), path.clone());
        if let Some(known) = self.remembered.lock().get(&key)
            && let Some(known) = known.downcast_ref::<T>()
        {
            return Ok(known.clone());
        }
        // The lock is not held meanwhile, since `make` may ask the project for more.
        let made = make()?;
        self.remembered.lock().insert(key, Box::new(made.clone()));
        Ok(made)
    }
}
