//! Finds an import that an edit has left with no export behind it.
//!
//! Most runners give `undefined` for such a name, and a test that fails on that has checked nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bstr::ByteSlice;

use crate::error::Result;
use crate::lang::javascript::imports::resolve;
use crate::lang::javascript::package::{MANIFEST, PackageManifest};
use crate::lang::javascript::syntax::modules::{self, ImportedName, WHOLE};
use crate::lang::javascript::{ID, JavaScript};
use crate::path::RepoPath;
use crate::project::{Layout, Project};
use crate::syntax::Source;

/// The commit, with some of its files in other versions.
pub struct EditedProject<'a> {
    pub project: &'a Project,
    pub edited: BTreeMap<&'a RepoPath, Arc<Source>>,
}

impl EditedProject<'_> {
    /// Describes a name that is imported and no longer exported, if there is one.
    pub fn missing_export(&self) -> Result<Option<String>> {
        for (path, edited) in self
            .edited
            .iter()
            .filter(|(_, source)| source.parsed_cleanly)
        {
            let commit = self.project.source(path)?;
            let lost = &modules::exports(&commit) - &modules::exports(edited);
            if let Some(found) = self.importer_of(path, &lost)? {
                return Ok(Some(found));
            }
            let known = modules::imports(&commit);
            for import in modules::imports(edited)
                .iter()
                .filter(|import| !known.contains(import))
            {
                if edited.names_read().contains(&import.local)
                    && self.is_surely_missing(path, import)?
                {
                    return Ok(Some(describe(path, import)));
                }
            }
        }
        Ok(None)
    }

    fn source(&self, path: &RepoPath) -> Result<Arc<Source>> {
        self.edited
            .get(path)
            .map_or_else(|| self.project.source(path), |source| Ok(source.clone()))
    }

    fn importer_of(&self, exporter: &RepoPath, lost: &BTreeSet<String>) -> Result<Option<String>> {
        if lost.is_empty() {
            return Ok(None);
        }
        for (file, _) in self
            .project
            .tree
            .iter()
            .filter(|(file, _)| JavaScript.is_source(file))
        {
            if self.project.role_by_name(file)?.language() != Some(ID) {
                continue;
            }
            let text = self
                .edited
                .get(file)
                .map_or_else(|| self.project.text(file), |one| Ok(one.text().to_vec()))?;
            if !lost
                .iter()
                .any(|name| name == "default" || text.contains_str(name))
            {
                continue;
            }
            for import in modules::imports(&*self.source(file)?)
                .iter()
                .filter(|import| lost.contains(&import.name))
            {
                if self.may_come_from(exporter, file, import)? {
                    return Ok(Some(describe(file, import)));
                }
            }
        }
        Ok(None)
    }

    fn may_come_from(
        &self,
        exporter: &RepoPath,
        importer: &RepoPath,
        import: &ImportedName,
    ) -> Result<bool> {
        let Some(named) = resolve(self.project, importer, &import.specifier) else {
            // An alias or the name of a package may lead there, unless that package is a stranger's.
            return Ok(import.name != "default"
                && !self.is_strangers(importer, exporter, &import.specifier)?);
        };
        // It may pass the name on from the exporter, unless it has one of its own.
        let source = self.source(&named)?;
        let passes_on = import.name != "default" && source.text().contains_str("export *");
        Ok((named == *exporter || passes_on)
            && !modules::exports(&source).contains(&import.name)
            && !self.is_moved(exporter, import))
    }

    /// Whether another edited file now exports this name, so that an `export *` may find it there.
    fn is_moved(&self, exporter: &RepoPath, import: &ImportedName) -> bool {
        let mut others = self.edited.iter().filter(|(path, _)| **path != exporter);
        let passes_all_on = |path: &RepoPath| {
            self.source(path)
                .is_ok_and(|one| one.text().contains_str("export *"))
        };
        let is_direct = import.specifier.contains(&*exporter.stem()) && !passes_all_on(exporter);
        !is_direct && others.any(|(_, source)| modules::exports(source).contains(&import.name))
    }

    fn is_strangers(
        &self,
        importer: &RepoPath,
        exporter: &RepoPath,
        specifier: &str,
    ) -> Result<bool> {
        let own = JavaScript.package_name(self.project, exporter)?;
        if own.is_some_and(|name| specifier.starts_with(&name)) {
            return Ok(false);
        }
        let parts = if specifier.starts_with('@') { 2 } else { 1 };
        let package = specifier
            .split('/')
            .take(parts)
            .collect::<Vec<_>>()
            .join("/");
        for folder in importer
            .folders()
            .filter(|folder| self.project.tree.has(&folder.join(MANIFEST)))
        {
            if PackageManifest::of(self.project, &folder)?.depends_on(&package) {
                return Ok(true);
            }
        }
        // Node's own modules have plain names, and an alias has a slash or a sign.
        Ok(specifier.starts_with("node:") || specifier.chars().all(char::is_alphanumeric))
    }

    /// Only a module that lists all its exports by name can be known to lack one.
    fn is_surely_missing(&self, importer: &RepoPath, import: &ImportedName) -> Result<bool> {
        let Some(named) = resolve(self.project, importer, &import.specifier)
            .filter(|path| JavaScript.is_source(path))
        else {
            return Ok(false);
        };
        let source = self.source(&named)?;
        let is_open = ["export *", "...", "Object.", "export ="]
            .iter()
            .any(|words| {
                source.root().named_children().any(|one| {
                    one.bytes().contains_str("export")
                        && one
                            .bytes()
                            .lines()
                            .next()
                            .is_some_and(|line| line.contains_str(words))
                })
            });
        let exports = modules::exports(&source);
        Ok(import.name != WHOLE
            && import.name != "default"
            && source.parsed_cleanly
            && !is_open
            && !exports.is_empty()
            && !exports.contains(&import.name))
    }
}

fn describe(importer: &RepoPath, import: &ImportedName) -> String {
    format!(
        "{importer} imports `{}` from {}, which does not export it",
        import.name, import.specifier
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Sample;

    /// `a.ts` exports `A` and `B` in the commit.
    fn is_broken(user: &str, edited_path: &str, edited: &str) -> bool {
        let project = Sample::new().project(&[
            (
                "package.json",
                r#"{"devDependencies": {"vitest": "*", "other": "*"}}"#,
            ),
            ("a.ts", "export const A = 1, B = 2;"),
            ("index.ts", "export * from './a';"),
            ("b.ts", user),
        ]);
        let path = RepoPath::new(edited_path);
        let source = project.source(&path).unwrap().version(edited.into());
        let edited = EditedProject {
            project: &project,
            edited: BTreeMap::from([(&path, Arc::new(source))]),
        };
        edited.missing_export().unwrap().is_some()
    }

    #[test]
    fn an_export_that_is_taken_away_breaks_each_way_to_import_it() {
        for user in [
            "import { B as b } from './a.js';",
            "import { B } from '.';",
            "import { B } from '@/a';",
            "import * as a from './a'; a.B;",
            "const { B } = require('./a');",
            "export { B } from './a';",
        ] {
            assert!(is_broken(user, "a.ts", "export const A = 1;"), "{user}");
        }
    }

    #[test]
    fn a_namesake_or_a_type_breaks_nothing() {
        for user in [
            "import { A } from './a';",
            "import { B } from 'other';",
            "import type { B } from './a';",
        ] {
            assert!(!is_broken(user, "a.ts", "export const A = 1;"), "{user}");
        }
    }

    #[test]
    fn an_import_that_comes_back_needs_its_export() {
        assert!(is_broken("", "b.ts", "import { C } from './a'; f(C);"));
        assert!(!is_broken("", "b.ts", "import { A } from './a'; f(A);"));
    }
}
