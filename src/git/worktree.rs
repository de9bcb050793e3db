//! The index and the working tree, as trees that exist in memory only.

use gix::dir::walk::EmissionMode;
use gix::index::entry::{Flags, Stage};

use super::{Id, Reading, Repo};
use crate::error::{Error, ErrorKind, Result};
use crate::path::RepoPath;

impl Repo {
    /// What `git commit` would record now.
    pub fn staged_tree(&self) -> Result<Id> {
        self.require_workdir()?;
        let repo = self.gix();
        let index = repo.index_or_empty().reading("the index")?;
        let mut editor = repo
            .edit_tree(repo.object_hash().empty_tree())
            .reading("the index")?;
        for entry in index
            .entries()
            .iter()
            .filter(|entry| !entry.flags.contains(Flags::INTENT_TO_ADD))
        {
            let path = entry.path(&index);
            if entry.stage() != Stage::Unconflicted {
                let message = format!("{path} has an unresolved merge conflict");
                return Err(Error::new(
                    ErrorKind::Usage,
                    message,
                    "resolve it and `git add` it first",
                ));
            }
            if let Some(mode) = entry.mode.to_tree_entry_mode() {
                // A sparse index names a whole folder with a final slash.
                let path = bstr::BStr::new(path.strip_suffix(b"/").unwrap_or(path));
                editor
                    .upsert(path, mode.kind(), entry.id)
                    .reading("the index")?;
            }
        }
        Ok(editor.write().reading("the index")?.detach())
    }

    /// What `git add --all` and `git commit` would record now.
    pub fn working_tree(&self) -> Result<Id> {
        let staged = self.staged_tree()?;
        let unstaged = self.unstaged_paths()?;
        let repo = self.gix();
        let (mut filters, index) = repo.filter_pipeline(None).reading("the working tree")?;
        let mut editor = repo.edit_tree(staged).reading("the index")?;
        let mut present = Vec::new();
        // Removals go first, since a file may have taken the place of a folder.
        for path in unstaged.iter().map(|path| bstr::BStr::new(path.bytes())) {
            match filters
                .worktree_file_to_object(path, &index)
                .reading("the working tree")?
            {
                Some((id, kind, _)) => present.push((path, kind, id)),
                None => drop(editor.remove(path).reading("the working tree")?),
            }
        }
        for (path, kind, id) in present {
            editor.upsert(path, kind, id).reading("the working tree")?;
        }
        Ok(editor.write().reading("the working tree")?.detach())
    }

    /// Paths that are staged, modified or untracked.
    pub fn uncommitted_paths(&self) -> Result<Vec<RepoPath>> {
        let head = self
            .head()?
            .map_or_else(|| self.empty_tree(), |head| head.tree);
        let staged = self.changes(head, self.staged_tree()?)?;
        Ok(staged
            .iter()
            .map(super::FileChange::path)
            .chain(self.unstaged_paths()?)
            .collect())
    }

    fn unstaged_paths(&self) -> Result<Vec<RepoPath>> {
        let repo = self.gix();
        let items = (repo
            .status(gix::progress::Discard)
            .reading("the working tree")?)
        .untracked_files(gix::status::UntrackedFiles::Files)
        .index_worktree_rewrites(None)
        .into_index_worktree_iter(Vec::new())
        .reading("the working tree")?;
        let mut paths = Vec::new();
        for item in items {
            let item = item.reading("the working tree")?;
            if item.summary().is_some() {
                paths.push(RepoPath::new(item.rela_path()));
            }
        }
        Ok(paths)
    }

    /// The git-ignored files of the working tree that lie at or below these paths.
    pub fn ignored_files(&self, within: &[RepoPath]) -> Result<Vec<RepoPath>> {
        if self.workdir.is_none() || within.is_empty() {
            return Ok(Vec::new());
        }
        let repo = self.gix();
        let index = repo.index_or_empty().reading("the index")?;
        let options = repo
            .dirwalk_options()
            .reading("the working tree")?
            .emit_ignored(Some(EmissionMode::Matching));
        let patterns = within
            .iter()
            .map(|path| bstr::BString::from([b":(top,literal)", path.bytes()].concat()));
        let mut found = gix::dir::walk::delegate::Collect::default();
        repo.dirwalk(&index, patterns, &Default::default(), options, &mut found)
            .reading("the working tree")?;
        let ignored = (found.into_entries_by_path().into_iter())
            .filter(|(entry, _)| matches!(entry.status, gix::dir::entry::Status::Ignored(_)))
            .map(|(entry, _)| RepoPath::new(entry.rela_path));
        // An ignored folder is reported as one entry.
        let root = self.require_workdir()?;
        let files = (ignored
            .flat_map(|path| walkdir::WalkDir::new(root.join(path.as_path())))
            .flatten())
        .filter(|entry| entry.path().is_file())
        .filter_map(|entry| RepoPath::within(root, entry.path()));
        Ok(files.collect())
    }

    fn require_workdir(&self) -> Result<&std::path::Path> {
        self.workdir().ok_or_else(|| {
            Error::new(
                ErrorKind::Usage,
                "a bare repository has no index or working tree",
                "use --commit REV",
            )
        })
    }
}
