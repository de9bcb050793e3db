//! Reads the index and the working tree, as trees that exist in memory only.

use std::path::Path;

use bstr::{BString, ByteSlice};
use gix::dir::walk::EmissionMode;
use gix::index::entry::{Flags, Stage};

use super::errors::WhileReading;
use super::{FileChange, Id, Repo};
use crate::error::{At, Error, ErrorKind, Result};
use crate::path::RepoPath;

const INDEX: &str = "the index";
const WORKING_TREE: &str = "the working tree";

impl Repo {
    /// Returns the tree that `git commit` would record now.
    pub fn staged_tree(&self) -> Result<Id> {
        self.require_workdir()?;
        let empty_tree = self.empty_tree();
        let repo = self.gix();
        let index = repo.index_or_empty().reading(INDEX)?;
        let mut editor = repo.edit_tree(empty_tree).reading(INDEX)?;
        for entry in index.entries() {
            if entry.flags.contains(Flags::INTENT_TO_ADD) {
                continue;
            }
            let path = entry.path(&index);
            if entry.stage() != Stage::Unconflicted {
                return Err(Error::new(
                    ErrorKind::Usage,
                    format!("{path} has an unresolved merge conflict"),
                    "resolve it and `git add` it first",
                ));
            }
            if let Some(mode) = entry.mode.to_tree_entry_mode() {
                // A sparse index names a whole folder with a final slash.
                let path = path.strip_suffix(b"/").unwrap_or(path).as_bstr();
                editor.upsert(path, mode.kind(), entry.id).reading(INDEX)?;
            }
        }
        Ok(editor.write().reading(INDEX)?.detach())
    }

    /// Returns the tree that `git add --all` and `git commit` would record now.
    pub fn working_tree(&self) -> Result<Id> {
        let staged = self.staged_tree()?;
        let unstaged = self.unstaged_paths()?;
        let repo = self.gix();
        let (mut filters, index) = repo.filter_pipeline(None).reading(WORKING_TREE)?;
        let mut editor = repo.edit_tree(staged).reading(INDEX)?;

        // Removals go first, since a file may have taken the place of a folder.
        let mut present = Vec::new();
        for path in &unstaged {
            let path = path.bytes().as_bstr();
            let object = filters.worktree_file_to_object(path, &index);
            if let Some((id, kind, _)) = object.reading(WORKING_TREE)? {
                present.push((path, kind, id));
            } else {
                editor.remove(path).reading(WORKING_TREE)?;
            }
        }
        for (path, kind, id) in present {
            editor.upsert(path, kind, id).reading(WORKING_TREE)?;
        }
        Ok(editor.write().reading(WORKING_TREE)?.detach())
    }

    /// Returns the paths that are staged, modified or untracked.
    pub fn uncommitted_paths(&self) -> Result<Vec<RepoPath>> {
        let committed = match self.head()? {
            Some(head) => head.tree,
            None => self.empty_tree(),
        };
        let staged = self.changes(committed, self.staged_tree()?)?;
        let mut paths: Vec<RepoPath> = staged.iter().map(FileChange::path).collect();
        paths.extend(self.unstaged_paths()?);
        Ok(paths)
    }

    /// Returns the git-ignored files of the working tree that lie at or below these paths.
    pub fn ignored_files(&self, within: &[RepoPath]) -> Result<Vec<RepoPath>> {
        let Some(root) = self.workdir() else {
            return Ok(Vec::new());
        };
        // To git, an empty list of paths means every path.
        if within.is_empty() {
            return Ok(Vec::new());
        }
        let mut files = Vec::new();
        for ignored in self.ignored_paths(within)? {
            let walk = walkdir::WalkDir::new(root.join(ignored.as_path()));
            for entry in walk.into_iter().flatten() {
                if entry.path().is_file() {
                    files.extend(RepoPath::within(root, entry.path()));
                }
            }
        }
        Ok(files)
    }

    /// Returns what git ignores at or below these paths. An ignored folder is one path.
    fn ignored_paths(&self, within: &[RepoPath]) -> Result<Vec<RepoPath>> {
        let repo = self.gix();
        let index = repo.index_or_empty().reading(INDEX)?;
        let options = repo
            .dirwalk_options()
            .reading(WORKING_TREE)?
            .emit_ignored(Some(EmissionMode::Matching));
        let pathspecs = within
            .iter()
            .map(|path| BString::from([b":(top,literal)", path.bytes()].concat()));
        let mut found = gix::dir::walk::delegate::Collect::default();
        repo.dirwalk(&index, pathspecs, &Default::default(), options, &mut found)
            .reading(WORKING_TREE)?;

        let mut ignored = Vec::new();
        for (entry, _) in found.into_entries_by_path() {
            if matches!(entry.status, gix::dir::entry::Status::Ignored(_)) {
                ignored.push(RepoPath::new(entry.rela_path));
            }
        }
        Ok(ignored)
    }

    /// Returns the paths at which the working tree differs from the index, untracked files too.
    fn unstaged_paths(&self) -> Result<Vec<RepoPath>> {
        if let Some(refs) = &self.reftable {
            return refs.unstaged_paths().at("read", self.require_workdir()?);
        }
        let repo = self.gix();
        let status = repo.status(gix::progress::Discard).reading(WORKING_TREE)?;
        let items = status
            .untracked_files(gix::status::UntrackedFiles::Files)
            .index_worktree_rewrites(None)
            .into_index_worktree_iter(Vec::new())
            .reading(WORKING_TREE)?;
        let mut paths = Vec::new();
        for item in items {
            let item = item.reading(WORKING_TREE)?;
            let is_a_change = item.summary().is_some();
            if is_a_change {
                paths.push(RepoPath::new(item.rela_path()));
            }
        }
        Ok(paths)
    }

    fn require_workdir(&self) -> Result<&Path> {
        self.workdir().ok_or_else(|| {
            Error::new(
                ErrorKind::Usage,
                "a bare repository has no index or working tree",
                "use --commit REV",
            )
        })
    }
}
