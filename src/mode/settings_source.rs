//! Finds the settings file that a run is to go by.

use std::path::{Path, PathBuf};

use crate::error::{Error, ErrorKind, Result};
use crate::git::Repo;
use crate::path::RepoPath;
use crate::receipt::short;
use crate::settings::{SETTINGS_FILE_NAME, SettingsFile};

#[derive(Clone, Debug)]
pub enum SettingsSource {
    WorkingTree,
    File(PathBuf),
    /// This is a revision. A change cannot edit what its base holds.
    Commit(String),
}

impl SettingsSource {
    pub(super) fn read(&self, repo: &Repo) -> Result<Option<SettingsFile>> {
        match (self, repo.workdir()) {
            (Self::WorkingTree, Some(root)) => SettingsFile::find_in(root),
            (Self::WorkingTree, None) => Ok(None),
            (Self::File(path), _) => SettingsFile::read(path).map(Some),
            (Self::Commit(revision), _) => read_from_commit(repo, revision),
        }
    }

    /// Returns where in the repository the file belongs, unless it lies outside.
    pub(super) fn place_in(&self, repo: &Repo) -> Option<RepoPath> {
        match self {
            Self::WorkingTree | Self::Commit(_) => Some(RepoPath::new(SETTINGS_FILE_NAME)),
            Self::File(path) => RepoPath::within(repo.workdir()?, &path.canonicalize().ok()?),
        }
    }
}

fn read_from_commit(repo: &Repo, revision: &str) -> Result<Option<SettingsFile>> {
    let commit = repo.resolve(revision)?;
    let name = format!("{SETTINGS_FILE_NAME} of commit {}", short(commit.id));
    let Some(entry) = repo
        .tree(commit.tree)?
        .get(&RepoPath::new(SETTINGS_FILE_NAME))
    else {
        return Ok(None);
    };
    if !entry.is_file() {
        return Err(Error::new(
            ErrorKind::BadConfig,
            format!("{name} is a link, which --config-from does not follow"),
            "commit the file itself in that place",
        ));
    }
    let folder = repo.workdir().unwrap_or(Path::new(""));
    SettingsFile::from_bytes(name, &repo.blob(entry.id)?, folder).map(Some)
}
