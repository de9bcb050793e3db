//! A tree as a flat list of files, and the difference between two.

use std::collections::BTreeMap;

use gix::objs::tree::{EntryKind, EntryMode};

use super::{Id, Reading, Repo, explain, missing};
use crate::error::{Error, ErrorKind, Result};
use crate::path::RepoPath;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Plain,
    Executable,
    Link,
    /// A submodule in a tree; an empty folder in a checkout.
    Folder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub kind: FileKind,
    pub id: Id,
}

impl Entry {
    fn new(mode: EntryMode, id: Id) -> Option<Self> {
        let kind = match mode.kind() {
            EntryKind::Blob => FileKind::Plain,
            EntryKind::BlobExecutable => FileKind::Executable,
            EntryKind::Link => FileKind::Link,
            EntryKind::Commit => FileKind::Folder,
            EntryKind::Tree => return None,
        };
        Some(Self { kind, id })
    }

    pub fn is_file(&self) -> bool {
        matches!(self.kind, FileKind::Plain | FileKind::Executable)
    }

    fn git_kind(&self) -> EntryKind {
        match self.kind {
            FileKind::Plain => EntryKind::Blob,
            FileKind::Executable => EntryKind::BlobExecutable,
            FileKind::Link => EntryKind::Link,
            FileKind::Folder => EntryKind::Commit,
        }
    }
}

#[derive(Clone)]
pub struct Tree {
    pub id: Id,
    files: BTreeMap<RepoPath, Entry>,
}

impl Tree {
    pub fn get(&self, path: &RepoPath) -> Option<Entry> {
        self.files.get(path).copied()
    }

    pub fn has(&self, path: &RepoPath) -> bool {
        self.files.contains_key(path)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&RepoPath, &Entry)> {
        self.files.iter()
    }

    /// Every path below `folder`, at any depth.
    pub fn below<'a>(&'a self, folder: &RepoPath) -> impl Iterator<Item = &'a RepoPath> + use<'a> {
        let prefix = folder.join("");
        self.files
            .range(prefix.clone()..)
            .map(|(path, _)| path)
            .take_while(move |path| path.bytes().starts_with(prefix.bytes()))
    }
}

/// One regular file that differs. Links and submodules count as absent.
#[derive(Clone, Debug)]
pub struct FileChange {
    pub old: Option<(RepoPath, Entry)>,
    pub new: Option<(RepoPath, Entry)>,
}

impl Repo {
    pub fn empty_tree(&self) -> Id {
        self.gix().object_hash().empty_tree()
    }

    pub fn tree(&self, id: Id) -> Result<Tree> {
        let repo = self.gix();
        let mut files = Vec::new();
        let mut pending = vec![(RepoPath::default(), id)];
        while let Some((folder, id)) = pending.pop() {
            for entry in repo
                .find_tree(id)
                .map_err(|cause| missing(id, &cause))?
                .iter()
            {
                let entry = entry.reading("a tree")?;
                let (name, path) = (entry.filename(), folder.join(entry.filename()));
                // A crafted tree could otherwise write outside the checkout, or into its git folder.
                if matches!(&**name, b"" | b"." | b"..")
                    || name.eq_ignore_ascii_case(b".git")
                    || name.contains(&b'/')
                {
                    let message = format!(
                        "the tree holds the path {path:?}, which git itself refuses to check out"
                    );
                    return Err(Error::new(
                        ErrorKind::UnsupportedRepository,
                        message,
                        "`git fsck` names the commit",
                    ));
                }
                match Entry::new(entry.mode(), entry.object_id()) {
                    Some(file) => files.push((path, file)),
                    None => pending.push((path, entry.object_id())),
                }
            }
        }
        Ok(Tree {
            id,
            files: files.into_iter().collect(),
        })
    }

    /// The tree `id` with some entries replaced, or removed for `None`. It exists in memory only.
    pub fn amend(
        &self,
        id: Id,
        entries: impl IntoIterator<Item = (RepoPath, Option<Entry>)>,
    ) -> Result<Id> {
        let repo = self.gix();
        let mut editor = repo.edit_tree(id).reading("a tree")?;
        for (path, entry) in entries {
            let path = bstr::BStr::new(path.bytes());
            match entry {
                Some(entry) => editor.upsert(path, entry.git_kind(), entry.id),
                None => editor.remove(path),
            }
            .reading("a tree")?;
        }
        Ok(editor.write().reading("a tree")?.detach())
    }

    /// A regular file with this content. It exists in memory only.
    pub fn file_of(&self, content: &[u8]) -> Result<Entry> {
        Ok(Entry {
            kind: FileKind::Plain,
            id: self.gix().write_blob(content).reading("a file")?.detach(),
        })
    }

    /// The files that differ, with renames followed, in path order.
    pub fn changes(&self, old: Id, new: Id) -> Result<Vec<FileChange>> {
        use gix::object::tree::diff::ChangeDetached as Change;

        let repo = self.gix();
        let tree = |id| repo.find_tree(id).map_err(|cause| missing(id, &cause));
        let options =
            gix::diff::Options::default().with_rewrites(Some(gix::diff::Rewrites::default()));
        let changes = repo
            .diff_tree_to_tree(&tree(old)?, &tree(new)?, options)
            .map_err(|cause| {
                let message = format!("cannot compare the two trees: {}", explain(&cause));
                Error::new(
                    ErrorKind::MissingHistory,
                    message,
                    "in a partial clone, run `git fetch --refetch --no-filter`",
                )
            })?;
        let side = |path: &bstr::BString, mode, id| {
            Entry::new(mode, id)
                .filter(Entry::is_file)
                .map(|entry| (RepoPath::new(path), entry))
        };
        let mut files: Vec<FileChange> = (changes.iter())
            .map(|change| match *change {
                Change::Addition {
                    ref location,
                    entry_mode,
                    id,
                    ..
                } => (None, side(location, entry_mode, id)),
                Change::Deletion {
                    ref location,
                    entry_mode,
                    id,
                    ..
                } => (side(location, entry_mode, id), None),
                Change::Modification {
                    ref location,
                    previous_entry_mode,
                    previous_id,
                    entry_mode,
                    id,
                } => (
                    side(location, previous_entry_mode, previous_id),
                    side(location, entry_mode, id),
                ),
                Change::Rewrite {
                    ref source_location,
                    source_entry_mode,
                    source_id,
                    ref location,
                    entry_mode,
                    id,
                    ..
                } => (
                    side(source_location, source_entry_mode, source_id),
                    side(location, entry_mode, id),
                ),
            })
            .filter(|(old, new)| old.is_some() || new.is_some())
            .map(|(old, new)| FileChange { old, new })
            .collect();
        files.sort_by_key(FileChange::path);
        Ok(files)
    }
}

impl FileChange {
    /// Where the file is now or, if it was removed, where it was.
    pub fn path(&self) -> RepoPath {
        self.new
            .as_ref()
            .or(self.old.as_ref())
            .map(|(path, _)| path.clone())
            .unwrap_or_default()
    }
}
