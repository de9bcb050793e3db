//! Says what lies at a place that a panic names, in the source as it was built.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use bstr::ByteSlice;
use regex::bytes::Regex;

use crate::error::Result;
use crate::lang::rust::syntax::RustDialect;
use crate::path::RepoPath;
use crate::project::{FileRole, Project};
use crate::syntax::{Node, NodeRole, Source};
use crate::test_id::TestId;

static HOOK_SETTER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\bset_(panic_)?hook\(").expect("a fixed pattern"));

/// The source files of a checkout, which are parsed when first needed. They are read from the disk,
/// since a mutant moves the lines that the commit has. Lines and columns count from one.
pub struct BuiltSources {
    project: Arc<Project>,
    root: PathBuf,
    files: HashMap<RepoPath, BuiltFile>,
}

struct BuiltFile {
    source: Source,
    is_test_line: Vec<bool>,
}

impl BuiltSources {
    pub fn new(project: Arc<Project>, root: PathBuf) -> Self {
        Self {
            project,
            root,
            files: HashMap::new(),
        }
    }

    /// Forgets what was read, since the checkout has changed.
    pub fn forget(&mut self) {
        self.files.clear();
    }

    /// Finds a file of the checkout whose path is written from `start`, or from a folder above it.
    pub fn find(&self, written: &str, start: &RepoPath) -> Option<RepoPath> {
        start
            .upwards()
            .map(|folder| self.on_disk(&folder).join(written))
            .filter_map(|path| RepoPath::within(&self.root, &path))
            .find(|path| self.on_disk(path).is_file())
    }

    /// Returns the top of the package's workspace, which is where the lock file lies.
    pub fn workspace_of(&self, package_folder: &RepoPath) -> RepoPath {
        package_folder
            .upwards()
            .find(|folder| self.on_disk(folder).join("Cargo.lock").exists())
            .unwrap_or_else(|| package_folder.clone())
    }

    /// Returns the name of the function at this line, or that of the file if there is no function.
    /// Returns `None` for test code.
    pub fn production_function(&mut self, path: &RepoPath, line: usize) -> Result<Option<String>> {
        if let FileRole::TestModule(_) | FileRole::TestSupport(_) = self.project.role(path)? {
            return Ok(None);
        }
        let file = self.file(path);
        let line = line.saturating_sub(1);
        if file.is_test_line.get(line) == Some(&true) {
            return Ok(None);
        }
        Ok(Some(match file.source.outermost_function_at(line) {
            Some(function) => function.name,
            None => path.to_string(),
        }))
    }

    /// Returns the function of a test, unless a macro makes it.
    pub fn test_function(&mut self, id: &TestId) -> Option<Node<'_>> {
        let file = self.file(&id.file);
        let nodes = file.source.root().descendants();
        let namesakes = nodes.filter(|node| {
            node.is(NodeRole::Function) && node.child_text("name") == id.function_name()
        });
        // A test is often named for the function that it tests, which stands above it.
        namesakes.last()
    }

    /// Whether some code of the package may replace the hook that prints where a panic lies. A
    /// `main` does not run in a test binary.
    pub fn sets_panic_hook(&self, package_folder: &RepoPath) -> Result<bool> {
        let files = self.project.tree.below(package_folder);
        let sources: Vec<RepoPath> = files
            .filter(|file| file.extension() == "rs")
            .cloned()
            .collect();
        for file in self.project.mentioning(&sources, HOOK_SETTER.as_str())? {
            let source = self.project.source(&file)?;
            for (number, line) in source.text().lines().enumerate() {
                let function = || source.outermost_function_at(number);
                if HOOK_SETTER.is_match(line) && function().is_none_or(|one| one.name != "main") {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Returns the text from this place to the end of its line.
    pub fn text_at(&mut self, path: &RepoPath, line: usize, column: usize) -> String {
        let text = self.file(path).source.lines.line(line.saturating_sub(1));
        text.chars().skip(column.saturating_sub(1)).collect()
    }

    fn on_disk(&self, path: &RepoPath) -> PathBuf {
        self.root.join(path.as_path())
    }

    fn file(&mut self, path: &RepoPath) -> &BuiltFile {
        let on_disk = self.on_disk(path);
        self.files.entry(path.clone()).or_insert_with(|| {
            let text = std::fs::read(on_disk).unwrap_or_default();
            let source = Source::parse(&RustDialect, text);
            BuiltFile {
                is_test_line: source.test_mask(),
                source,
            }
        })
    }
}
