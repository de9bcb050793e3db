//! Lists all that a checkout must hold: the tree, its submodules, and a git folder of its own.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use super::conversion::{Conversion, converting_attributes, uses_lfs};
use super::tree::TreeEntry;
use super::{FileKind, Id, Repo, Tree};
use crate::error::{At, Result};
use crate::path::RepoPath;

const OWNER_MAY_EXECUTE: u32 = 0o100;

/// The files of a checkout. The content of a file is read only when it has to be written.
pub struct Blueprint {
    repo: Arc<Repo>,
    files: BTreeMap<RepoPath, BlueprintFile>,
    conversion: Option<Mutex<Conversion>>,
    /// This is part of each tracked file's key, since other attributes may give it other content.
    attributes_key: u128,
    /// The commits of these submodules are not on this machine.
    pub empty_submodules: Vec<RepoPath>,
    /// The content of these LFS files is not on this machine, so they stay pointers.
    pub unfilled_lfs_files: Vec<RepoPath>,
}

pub struct BlueprintFile {
    pub kind: FileKind,
    /// Two files with one key have the same kind and content.
    pub key: u128,
    content: ContentSource,
}

enum ContentSource {
    Blob(Arc<Repo>, Id),
    Bytes(Vec<u8>),
    Disk(PathBuf),
}

impl BlueprintFile {
    /// `identity` must change whenever the content does.
    fn new(kind: FileKind, identity: &[&[u8]], content: ContentSource) -> Self {
        let kind_tag: &[u8] = &[kind as u8];
        let key = crate::digest([&[kind_tag], identity].concat());
        Self { kind, key, content }
    }

    fn empty_folder() -> Self {
        Self::new(FileKind::Folder, &[], ContentSource::Bytes(Vec::new()))
    }

    fn of_bytes(bytes: Vec<u8>) -> Self {
        let identity = crate::digest([&bytes]).to_be_bytes();
        Self::new(FileKind::Plain, &[&identity], ContentSource::Bytes(bytes))
    }

    fn on_disk(path: &Path) -> Result<Self> {
        let metadata = path.metadata().at("read", path)?;
        let kind = if metadata.mode() & OWNER_MAY_EXECUTE == 0 {
            FileKind::Plain
        } else {
            FileKind::Executable
        };
        let identity = format!(
            "{} {} {} {}",
            metadata.ino(),
            metadata.size(),
            metadata.ctime(),
            metadata.ctime_nsec()
        );
        let content = ContentSource::Disk(path.to_owned());
        Ok(Self::new(kind, &[identity.as_bytes()], content))
    }
}

impl Blueprint {
    /// `head` is what `git rev-parse HEAD` gives in the checkout.
    pub fn new(repo: &Arc<Repo>, tree: &Tree, head: Option<Id>) -> Result<Self> {
        let attributes = converting_attributes(repo, tree)?;
        let conversion = match attributes {
            Some(_) => Some(Mutex::new(Conversion::new(repo, tree.id)?)),
            None => None,
        };
        let mut blueprint = Self {
            repo: repo.clone(),
            files: BTreeMap::new(),
            conversion,
            attributes_key: crate::digest([attributes.unwrap_or_default()]),
            empty_submodules: Vec::new(),
            unfilled_lfs_files: Vec::new(),
        };
        blueprint.add_repository(&RepoPath::default(), repo, tree, head)?;
        Ok(blueprint)
    }

    /// Adds a file of the user's working tree that git does not track, unless something else
    /// stands at its path or in the place of one of its folders.
    pub fn carry(&mut self, path: RepoPath, from: &Path) -> Result<()> {
        let file = BlueprintFile::on_disk(from)?;
        let is_taken = path.upwards().any(|place| self.files.contains_key(&place));
        if !is_taken {
            self.files.insert(path, file);
        }
        Ok(())
    }

    pub fn files(&self) -> &BTreeMap<RepoPath, BlueprintFile> {
        &self.files
    }

    /// Returns the bytes to write for a file, or the target of a link.
    pub fn content(&self, path: &RepoPath, file: &BlueprintFile) -> Result<Vec<u8>> {
        match &file.content {
            ContentSource::Blob(repo, id) if file.kind == FileKind::Link => repo.blob(*id),
            ContentSource::Blob(repo, id) => self.convert(path, repo.blob(*id)?),
            ContentSource::Bytes(bytes) => Ok(bytes.clone()),
            ContentSource::Disk(from) => std::fs::read(from).at("read", from),
        }
    }

    /// Turns content as git stores it into what git would check out.
    pub fn convert(&self, path: &RepoPath, stored: Vec<u8>) -> Result<Vec<u8>> {
        if let Some(object) = self.repo.lfs_object(&stored)
            && object.is_file()
        {
            return std::fs::read(&object).at("read", &object);
        }
        match &self.conversion {
            Some(conversion) => conversion.lock().convert(&self.repo, path, &stored),
            None => Ok(stored),
        }
    }

    /// Adds, in `folder`, the files of the repository or of one of its submodules.
    fn add_repository(
        &mut self,
        folder: &RepoPath,
        repo: &Arc<Repo>,
        tree: &Tree,
        head: Option<Id>,
    ) -> Result<()> {
        let uses_lfs = uses_lfs(repo, tree)?;
        for (path_in_tree, entry) in tree.iter() {
            let path = folder.join(path_in_tree.bytes());
            if uses_lfs
                && entry.is_file()
                && let Some(object) = repo.lfs_object_of(entry)?
            {
                self.add_lfs_file(path, repo, entry, object);
            } else if entry.kind != FileKind::Folder {
                self.add_tracked_file(path, repo, entry);
            } else if let Some(module) = repo.submodule(tree, path_in_tree, entry.id) {
                let module_tree = module.tree(module.commit(entry.id)?.tree)?;
                self.add_repository(&path, &Arc::new(module), &module_tree, Some(entry.id))?;
            } else {
                self.empty_submodules.push(path.clone());
                self.files.insert(path, BlueprintFile::empty_folder());
            }
        }

        let git_folder = folder.join(".git");
        self.files
            .insert(git_folder.join("refs"), BlueprintFile::empty_folder());
        for (name, bytes) in repo.git_folder_files(tree.id, head)? {
            self.files
                .insert(git_folder.join(name), BlueprintFile::of_bytes(bytes));
        }
        Ok(())
    }

    fn add_lfs_file(
        &mut self,
        path: RepoPath,
        repo: &Arc<Repo>,
        entry: &TreeEntry,
        object: PathBuf,
    ) {
        if object.is_file() {
            let identity = [entry.id.as_bytes(), b"filled"];
            let file = BlueprintFile::new(entry.kind, &identity, ContentSource::Disk(object));
            self.files.insert(path, file);
        } else {
            self.unfilled_lfs_files.push(path.clone());
            self.add_tracked_file(path, repo, entry);
        }
    }

    fn add_tracked_file(&mut self, path: RepoPath, repo: &Arc<Repo>, entry: &TreeEntry) {
        let identity = [entry.id.as_bytes(), &self.attributes_key.to_be_bytes()];
        let content = ContentSource::Blob(repo.clone(), entry.id);
        let file = BlueprintFile::new(entry.kind, &identity, content);
        self.files.insert(path, file);
    }
}
