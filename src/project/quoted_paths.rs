//! Finds the files that production code names in a string, as in `open("data/rates.csv")`.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::{FileRole, FileUse, LanguageId, Project};
use crate::error::Result;
use crate::path::RepoPath;

/// This captures a string that holds a dot or a slash, up to its end or to a part that varies.
static QUOTED_PATH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)["'}]([\w$-]*[./][\w./-]*)["'{*]"#).expect("the pattern is fixed")
});

/// A string in a source file that may be a path.
struct QuotedPath {
    text: String,
    file: RepoPath,
    offset: usize,
}

/// All such strings of a tree, by their last component.
#[derive(Clone)]
struct QuotedPaths(Arc<HashMap<String, Vec<QuotedPath>>>);

impl Project {
    /// Returns the language whose production code or build script names this file, or its folder.
    pub(super) fn language_naming(&self, path: &RepoPath) -> Result<Option<LanguageId>> {
        let all = self.remember(&RepoPath::default(), || self.quoted_paths())?;
        for place in path.upwards() {
            for quoted in all.0.get(&*place.name()).into_iter().flatten() {
                let names_it = if place == *path {
                    quoted.may_end(path)
                } else {
                    quoted.is_folder(&place) && !self.holds_source(&place)
                };
                if names_it && let Some(language) = self.product_language_at(quoted)? {
                    return Ok(Some(language));
                }
            }
        }
        Ok(None)
    }

    /// Whether the code at this offset of a file is neither a comment nor test code.
    pub fn is_production_code_at(&self, file: &RepoPath, offset: usize) -> Result<bool> {
        // A file that is too large to parse is given the benefit of the doubt.
        if self.check_size(file).is_err() {
            return Ok(true);
        }
        let source = self.source(file)?;
        let line = source.text()[..offset].find_iter("\n").count();
        let is_test_code = source.test_mask().get(line) == Some(&true);
        Ok(!is_test_code && !source.code_lines(&(line..line + 1)).is_empty())
    }

    /// A string such as `src/` says nothing of the data in that folder.
    fn holds_source(&self, folder: &RepoPath) -> bool {
        let mut files = self.tree.below(folder);
        files.any(|file| self.languages.of_source(file).is_some())
    }

    fn product_language_at(&self, quoted: &QuotedPath) -> Result<Option<LanguageId>> {
        let Some(language) = self.languages.of_source(&quoted.file) else {
            return Ok(None);
        };
        if self.is_release_tooling(&quoted.file) {
            return Ok(None);
        }
        let is_in_product = matches!(self.role(&quoted.file)?, FileRole::Production(_))
            || language.use_of(self, &quoted.file)? == FileUse::BuiltFrom;
        if is_in_product && self.is_production_code_at(&quoted.file, quoted.offset)? {
            return Ok(Some(language.id()));
        }
        Ok(None)
    }

    fn quoted_paths(&self) -> Result<QuotedPaths> {
        let mut by_name: HashMap<String, Vec<QuotedPath>> = HashMap::new();
        for (file, _) in self.tree.iter() {
            if self.languages.of_source(file).is_none() || self.test_folder(file)?.is_some() {
                continue;
            }
            let source = self.text(file)?;
            for found in QUOTED_PATH.captures_iter(&source) {
                let text = found[1].to_str_lossy().into_owned();
                let name = text.trim_end_matches('/').rsplit('/').next();
                let same_name = by_name.entry(name.unwrap_or_default().to_owned());
                same_name.or_default().push(QuotedPath {
                    text,
                    file: file.clone(),
                    offset: found.get_match().start(),
                });
            }
        }
        by_name.remove("");
        Ok(QuotedPaths(Arc::new(by_name)))
    }
}

impl QuotedPath {
    /// Whether the path ends so. The folder that the code starts from is known only at run time.
    fn may_end(&self, path: &RepoPath) -> bool {
        let is_name = |part: &&str| !matches!(*part, "" | "." | "..") && !part.starts_with('$');
        let names: Vec<&str> = self.text.split('/').filter(is_name).collect();
        format!("/{path}").ends_with(&format!("/{}", names.join("/")))
    }

    /// A string that starts with a slash is more often a part of a URL than a folder.
    fn is_folder(&self, folder: &RepoPath) -> bool {
        self.text.contains('/') && !self.text.starts_with('/') && self.may_end(folder)
    }
}
