//! Follows imports backwards from a file, to learn whether production code leads to it.

use std::collections::HashSet;

use super::{FileRole, Layout, Project};
use crate::error::Result;
use crate::path::RepoPath;

impl Project {
    /// Whether production code below `root` imports this file, itself or through other files there.
    /// `imports` says whether its first file imports its second.
    pub fn is_led_to_from_product(
        &self,
        language: &dyn Layout,
        root: &RepoPath,
        path: &RepoPath,
        imports: impl Fn(&RepoPath, &RepoPath) -> Result<bool>,
    ) -> Result<bool> {
        let may_import =
            |file: &&RepoPath| language.is_source(file) && !language.is_named_as_test(file);
        let files: Vec<&RepoPath> = self.tree.below(root).filter(may_import).collect();
        let (mut seen, mut waiting) = (HashSet::from([path]), vec![path]);
        while let Some(imported) = waiting.pop() {
            for &file in &files {
                if seen.contains(file) || !imports(file, imported)? {
                    continue;
                }
                if matches!(self.role_by_name(file)?, FileRole::Production(_)) {
                    return Ok(true);
                }
                seen.insert(file);
                waiting.push(file);
            }
        }
        Ok(false)
    }
}
