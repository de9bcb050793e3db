//! Opens a repository, and reads single objects from it.

use std::path::{Path, PathBuf};

use gix::sec::Trust;
use parking_lot::{Mutex, MutexGuard};

use super::Id;
use super::errors::{NOT_FOUND, missing_object, root_cause};
use super::program::GitProgram;
use super::reftable::Reftable;
use crate::error::{At, Error, ErrorKind, Result};

pub struct Repo {
    inner: Mutex<gix::Repository>,
    workdir: Option<PathBuf>,
    common_dir: PathBuf,
    /// Where this is set, gix sees no refs.
    pub(super) reftable: Option<Reftable>,
}

impl Repo {
    /// Finds the repository around `folder`. Variables such as `GIT_DIR` count as they do for git.
    pub fn discover(folder: &Path) -> Result<Self> {
        let not_found = |cause: gix::Error| no_repository(folder, &root_cause(&cause));
        let mut inner = gix::discover_with_environment_overrides(folder).map_err(not_found)?;
        let git = GitProgram::new(folder);

        // gix limits what it reads of another owner's repository, and takes `safe.directory` from
        // files alone. Git answers only in a repository that it trusts.
        if inner.git_dir_trust() != Trust::Full && git.ask(&["rev-parse", "--git-dir"]).is_ok() {
            let trusting =
                gix::open::Options::default_for_level(Trust::Full).with_enforced_trust(Trust::Full);
            inner = gix::ThreadSafeRepository::discover_with_environment_overrides_opts(
                folder,
                Default::default(),
                |_, _| trusting,
            )
            .map_err(not_found)?
            .to_thread_local();
        }
        let ref_format = inner.config_snapshot().string("extensions.refStorage");
        let has_reftable = ref_format.is_some_and(|format| format != "files");
        let mut repo = Self::from_gix(inner)?;
        if has_reftable {
            repo.reftable = Some(Reftable::open(git)?);
        }
        Ok(repo)
    }

    pub(super) fn from_gix(inner: gix::Repository) -> Result<Self> {
        let absolute = |path: &Path| path.canonicalize().at("open", path);
        Ok(Self {
            workdir: inner.workdir().map(absolute).transpose()?,
            common_dir: absolute(inner.common_dir())?,
            reftable: None,
            inner: Mutex::new(inner.with_object_memory()),
        })
    }

    /// Returns the root of the user's working tree. A bare repository has none.
    pub fn workdir(&self) -> Option<&Path> {
        self.workdir.as_deref()
    }

    /// Returns the git folder that all linked worktrees share.
    pub fn common_dir(&self) -> &Path {
        &self.common_dir
    }

    pub fn has_sha1_ids(&self) -> bool {
        self.gix().object_hash() == gix::hash::Kind::Sha1
    }

    pub fn blob(&self, id: Id) -> Result<Vec<u8>> {
        match self.gix().find_blob(id) {
            Ok(mut blob) => Ok(blob.take_data()),
            Err(cause) => Err(missing_object(id, &cause)),
        }
    }

    pub fn blob_size(&self, id: Id) -> Result<u64> {
        match self.gix().find_header(id) {
            Ok(header) => Ok(header.size()),
            Err(cause) => Err(missing_object(id, &cause)),
        }
    }

    /// Locks the handle. A method that is called while the lock is held must not lock it again.
    pub(super) fn gix(&self) -> MutexGuard<'_, gix::Repository> {
        self.inner.lock()
    }
}

fn no_repository(folder: &Path, cause: &str) -> Error {
    let message = if cause == NOT_FOUND {
        format!("{} is not inside a git repository", folder.display())
    } else {
        format!("no git repository at {}: {cause}", folder.display())
    };
    Error::new(
        ErrorKind::NotARepository,
        message,
        "run witness inside a repository, or name one with -C DIR",
    )
}
