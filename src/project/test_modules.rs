//! Finds the files that hold tests: all of a language's, or those that use some test support.

use std::collections::BTreeSet;

use super::{Doctests, FileRole, LanguageId, Project, SupportUsers, is_test_folder_name};
use crate::error::{Error, Result};
use crate::path::RepoPath;

impl Project {
    /// Whether this file holds test functions of this language.
    pub fn holds_tests(&self, id: LanguageId, path: &RepoPath) -> Result<bool> {
        let role = self.role_by_name(path)?;
        if role == FileRole::Production(id) {
            return self.language(id).holds_inline_tests(self, path);
        }
        Ok(role == FileRole::TestModule(id) && self.role(path)? == role)
    }

    /// Returns every file below `folder` that holds test functions of this language.
    pub fn test_modules(&self, id: LanguageId, folder: &RepoPath) -> Result<Vec<RepoPath>> {
        let language = self.language(id);
        let mut found = Vec::new();
        for path in self.tree.below(folder) {
            if language.is_source(path) && self.holds_tests(id, path)? {
                found.push(path.clone());
            }
        }
        Ok(found)
    }

    pub fn all_test_modules(&self, id: LanguageId) -> Result<Vec<RepoPath>> {
        #[derive(Clone)]
        struct TestModules(Vec<RepoPath>);

        let find = || self.test_modules(id, &RepoPath::default()).map(TestModules);
        Ok(self.remember(&RepoPath::new(id.to_string()), find)?.0)
    }

    /// Returns the examples in this file that the tests of this language run.
    pub fn doctests(&self, id: LanguageId, path: &RepoPath) -> Result<Doctests> {
        if self.is_excluded(path) || !self.tree.has(path) {
            return Ok(Doctests::default());
        }
        let doctests = self.language(id).doctests(self, path)?;
        if doctests.texts.is_empty() {
            return Ok(Doctests::default());
        }
        Ok(doctests)
    }

    /// Returns the modules of this language that run examples in documentation.
    pub fn documented_files(&self, id: LanguageId) -> Result<BTreeSet<RepoPath>> {
        let mut found = BTreeSet::new();
        for (path, _) in self.tree.iter() {
            found.extend(self.doctests(id, path)?.modules);
        }
        Ok(found)
    }

    /// Returns the test modules that use this piece of test support. Where the language cannot
    /// tell, they are those that name it or, failing that, those of its test folder.
    pub fn users_of(&self, id: LanguageId, support: &RepoPath) -> Result<Vec<RepoPath>> {
        let SupportUsers { home, known } = self.language(id).users_of(self, support)?;
        if !known.is_empty() {
            return Ok(known);
        }
        let modules = self.test_modules(id, &home)?;

        let mut names = vec![support.name(), support.stem()];
        let folder = support.parent();
        if folder != home && !is_test_folder_name(&folder.name()) {
            names.push(folder.name());
        }
        for name in names {
            let in_a_path = format!(r#"["'/]{}["'/.]"#, regex::escape(&name));
            let users = self.mentioning(&modules, &in_a_path)?;
            if !users.is_empty() {
                return Ok(users);
            }
        }

        for folder in support.folders().take_while(|folder| *folder != home) {
            let mut within = modules.clone();
            within.retain(|module| module.is_within(&folder));
            if !within.is_empty() {
                return Ok(within);
            }
        }
        Ok(Vec::new())
    }

    /// Returns those of these files whose text matches a regular expression.
    pub fn mentioning(&self, files: &[RepoPath], pattern: &str) -> Result<Vec<RepoPath>> {
        let pattern = regex::bytes::Regex::new(pattern).map_err(Error::internal)?;
        let mut found = Vec::new();
        for file in files {
            if pattern.is_match(&self.text(file)?) {
                found.push(file.clone());
            }
        }
        Ok(found)
    }
}
