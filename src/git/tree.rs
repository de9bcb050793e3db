//! Reads a tree as a flat list of files, and makes new trees in memory.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use gix::objs::tree::{EntryKind, EntryMode};

use super::errors::{WhileReading, missing_object};
use super::{Id, Repo};
use crate::error::{Error, ErrorKind, Result};
use crate::path::RepoPath;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Plain,
    Executable,
    Link,
    /// In a tree this is a submodule. In a checkout it is an empty folder.
    Folder,
}

/// What a tree holds at one path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TreeEntry {
    pub kind: FileKind,
    pub id: Id,
}

impl TreeEntry {
    /// Returns `None` for a subtree.
    pub(super) fn new(mode: EntryMode, id: Id) -> Option<Self> {
        let kind = match mode.kind() {
            EntryKind::Blob => FileKind::Plain,
            EntryKind::BlobExecutable => FileKind::Executable,
            EntryKind::Link => FileKind::Link,
            EntryKind::Commit => FileKind::Folder,
            EntryKind::Tree => return None,
        };
        Some(Self { kind, id })
    }

    /// Whether this is a regular file, and not a link or a submodule.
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

/// Every file, link and submodule of a tree, in path order.
#[derive(Clone)]
pub struct Tree {
    pub id: Id,
    files: BTreeMap<RepoPath, TreeEntry>,
}

impl Tree {
    pub fn get(&self, path: &RepoPath) -> Option<TreeEntry> {
        self.files.get(path).copied()
    }

    pub fn has(&self, path: &RepoPath) -> bool {
        self.files.contains_key(path)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&RepoPath, &TreeEntry)> {
        self.files.iter()
    }

    /// Returns every path below `folder`, at any depth.
    pub fn below<'a>(&'a self, folder: &RepoPath) -> impl Iterator<Item = &'a RepoPath> + use<'a> {
        // The final slash keeps `src` from taking in `src2`.
        let prefix = folder.join("");
        self.files
            .range(prefix.clone()..)
            .map(|(path, _)| path)
            .take_while(move |path| path.bytes().starts_with(prefix.bytes()))
    }
}

impl Repo {
    pub fn empty_tree(&self) -> Id {
        self.gix().object_hash().empty_tree()
    }

    pub fn tree(&self, id: Id) -> Result<Tree> {
        let repo = self.gix();
        let mut files = Vec::new();
        let mut pending = vec![(RepoPath::default(), id)];
        while let Some((folder, folder_id)) = pending.pop() {
            let subtree = repo
                .find_tree(folder_id)
                .map_err(|cause| missing_object(folder_id, &cause))?;
            for entry in subtree.iter() {
                let entry = entry.reading("a tree")?;
                let path = folder.join(entry.filename());
                if is_forbidden_name(entry.filename()) {
                    return Err(forbidden_path(&path));
                }
                match TreeEntry::new(entry.mode(), entry.object_id()) {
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

    /// Returns the id of the regular file at one path of a tree, without listing the rest.
    pub fn file_id(&self, tree: Id, path: &RepoPath) -> Result<Option<Id>> {
        let repo = self.gix();
        let tree = repo.find_tree(tree).reading("a tree")?;
        let entry = tree.lookup_entry_by_path(path.as_path());
        match entry.reading("a tree")? {
            Some(entry) if entry.mode().is_blob() => Ok(Some(entry.object_id())),
            _ => Ok(None),
        }
    }

    /// Makes the tree `id` with some entries replaced, or removed for `None`. The new tree exists
    /// in memory only.
    pub fn amend(
        &self,
        id: Id,
        entries: impl IntoIterator<Item = (RepoPath, Option<TreeEntry>)>,
    ) -> Result<Id> {
        let repo = self.gix();
        let mut editor = repo.edit_tree(id).reading("a tree")?;
        for (path, entry) in entries {
            let path = path.bytes().as_bstr();
            let edited = match entry {
                Some(entry) => editor.upsert(path, entry.git_kind(), entry.id),
                None => editor.remove(path),
            };
            edited.reading("a tree")?;
        }
        Ok(editor.write().reading("a tree")?.detach())
    }

    /// Makes a regular file with this content. It exists in memory only.
    pub fn file_of(&self, content: &[u8]) -> Result<TreeEntry> {
        Ok(TreeEntry {
            kind: FileKind::Plain,
            id: self.gix().write_blob(content).reading("a file")?.detach(),
        })
    }
}

/// With such a name, a crafted tree could write outside the checkout, or into its git folder.
fn is_forbidden_name(name: &[u8]) -> bool {
    matches!(name, b"" | b"." | b"..") || name.eq_ignore_ascii_case(b".git") || name.contains(&b'/')
}

fn forbidden_path(path: &RepoPath) -> Error {
    Error::new(
        ErrorKind::UnsupportedRepository,
        format!("the tree holds the path {path:?}, which git itself refuses to check out"),
        "`git fsck` names the commit",
    )
}
