//! Reads the user's repository. The only user of gix.
//!
//! The handle keeps the objects that it makes in memory, so nothing done through it can change the repository.

mod blueprint;
mod history;
mod notes;
mod range;
mod tree;
mod worktree;

use std::path::{Path, PathBuf};

use parking_lot::{Mutex, MutexGuard};

pub use blueprint::Blueprint;
pub use gix::ObjectId as Id;
pub use history::Commit;
pub use notes::NOTES_REF;
pub use range::parse_date;
pub use tree::{FileChange, FileKind, Tree};

use crate::error::{At, Error, ErrorKind, Result};

pub struct Repo {
    inner: Mutex<gix::Repository>,
    workdir: Option<PathBuf>,
    common_dir: PathBuf,
}

impl Repo {
    /// Finds the repository around `folder`, honouring `GIT_DIR` and its kin as git does.
    pub fn discover(folder: &Path) -> Result<Self> {
        let inner = gix::discover_with_environment_overrides(folder).map_err(|cause| {
            Error::new(
                ErrorKind::NotARepository,
                match explain(&cause) {
                    why if why == "NotFound" => {
                        format!("{} is not inside a git repository", folder.display())
                    }
                    why => format!("no git repository at {}: {why}", folder.display()),
                },
                "run witness inside a repository, or name one with -C DIR",
            )
        })?;
        if inner
            .config_snapshot()
            .string("extensions.refStorage")
            .is_some_and(|format| format != "files")
        {
            return Err(Error::new(
                ErrorKind::UnsupportedRepository,
                "this repository keeps its refs in the reftable format, which witness cannot read",
                "convert it with `git refs migrate --ref-format=files`, or witness a clone of it",
            ));
        }
        Self::from_gix(inner)
    }

    fn from_gix(inner: gix::Repository) -> Result<Self> {
        let absolute = |path: &Path| path.canonicalize().at("open", path);
        Ok(Self {
            workdir: inner.workdir().map(absolute).transpose()?,
            common_dir: absolute(inner.common_dir())?,
            inner: Mutex::new(inner.with_object_memory()),
        })
    }

    /// The root of the user's working tree; a bare repository has none.
    pub fn workdir(&self) -> Option<&Path> {
        self.workdir.as_deref()
    }

    /// The git folder that all linked worktrees share.
    pub fn common_dir(&self) -> &Path {
        &self.common_dir
    }

    pub fn has_sha1_ids(&self) -> bool {
        self.gix().object_hash() == gix::hash::Kind::Sha1
    }

    pub fn blob(&self, id: Id) -> Result<Vec<u8>> {
        Ok(self
            .gix()
            .find_blob(id)
            .map_err(|cause| missing(id, &cause))?
            .take_data())
    }

    pub fn blob_size(&self, id: Id) -> Result<u64> {
        Ok(self
            .gix()
            .find_header(id)
            .map_err(|cause| missing(id, &cause))?
            .size())
    }

    fn gix(&self) -> MutexGuard<'_, gix::Repository> {
        self.inner.lock()
    }
}

/// The innermost cause: gix wraps it in layers that say little.
fn explain(error: &(dyn std::error::Error + 'static)) -> String {
    let innermost = std::iter::successors(Some(error), |error| error.source())
        .last()
        .unwrap_or(error)
        .to_string();
    innermost
        .split(", at ")
        .next()
        .unwrap_or_default()
        .to_owned()
}

fn missing(id: Id, cause: &gix::Error) -> Error {
    Error::new(
        ErrorKind::MissingHistory,
        format!("cannot read object {id}: {}", explain(cause)),
        "in a shallow clone run `git fetch --unshallow`; in a partial one, `git fetch --refetch --no-filter`",
    )
}

/// Says what was being read when gix failed.
trait Reading<T> {
    fn reading(self, what: &str) -> Result<T>;
}

impl<T> Reading<T> for gix::Result<T> {
    fn reading(self, what: &str) -> Result<T> {
        self.map_err(|cause| {
            Error::new(
                ErrorKind::UnsupportedRepository,
                format!("cannot read {what}: {}", explain(&cause)),
                "see whether `git status` and `git fsck` work here",
            )
        })
    }
}
