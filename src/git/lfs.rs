//! Finds the content of a Git LFS file among the objects on this machine. Nothing is ever fetched.

use std::path::PathBuf;

use bstr::ByteSlice;

use super::tree::TreeEntry;
use super::{FileKind, Repo};
use crate::error::Result;

/// The format allows no longer pointer.
const LONGEST_POINTER: u64 = 1024;
const ID_LENGTH: usize = 64;

impl Repo {
    /// Returns where the content belongs if this file is a pointer, whether or not it is there.
    pub(super) fn lfs_object_of(&self, entry: &TreeEntry) -> Result<Option<PathBuf>> {
        if entry.kind == FileKind::Link || self.blob_size(entry.id)? > LONGEST_POINTER {
            return Ok(None);
        }
        Ok(self.lfs_object(&self.blob(entry.id)?))
    }

    /// Whether this text is a pointer whose content is not on this machine.
    pub fn is_unfilled_lfs_pointer(&self, text: &[u8]) -> bool {
        self.lfs_object(text)
            .is_some_and(|object| !object.is_file())
    }

    pub(super) fn lfs_object(&self, pointer: &[u8]) -> Option<PathBuf> {
        let mut lines = pointer.lines();
        lines.next()?.strip_prefix(b"version https://git-lfs")?;
        let id = lines.find_map(|line| line.strip_prefix(b"oid sha256:"))?;
        if id.len() != ID_LENGTH || !id.iter().all(u8::is_ascii_hexdigit) {
            return None;
        }
        let id = id.to_str().ok()?;
        let storage = self.gix().config_snapshot().string("lfs.storage");
        let storage = storage.map_or("lfs".to_owned(), |folder| folder.to_string());
        let objects = self.common_dir().join(storage).join("objects");
        Some(objects.join(&id[..2]).join(&id[2..4]).join(id))
    }
}
