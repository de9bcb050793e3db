//! Finds single commits: by name, as a parent, or as the base of two.

use bstr::ByteSlice;

use super::errors::{NOT_FOUND, WhileReading, missing_object, root_cause};
use super::{Id, Repo};
use crate::error::{At, Error, ErrorKind, Result};

const DEEPEN_HINT: &str =
    "fetch more history: `git fetch --deepen=1`, or `git fetch --unshallow` for all of it";

/// Git shortens an id to no fewer digits than this, unless it is told to.
const SHORTEST_ID: usize = 7;

#[derive(Clone, Debug)]
pub struct Commit {
    pub id: Id,
    pub tree: Id,
    pub parents: Vec<Id>,
    pub message: String,
    /// This is when it was committed, in seconds since 1970.
    pub time: i64,
}

impl Commit {
    pub fn subject(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }

    pub fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }
}

impl Repo {
    /// Returns the commit that a revision such as `main~2` names.
    pub fn resolve(&self, revision: &str) -> Result<Commit> {
        let found = match &self.reftable {
            Some(refs) => refs.commit_id(revision).ok_or_else(|| NOT_FOUND.to_owned()),
            None => self.commit_id(revision).map_err(|cause| root_cause(&cause)),
        };
        match found {
            Ok(id) => self.commit(id),
            Err(cause) => Err(self.no_such_commit(revision, &cause)),
        }
    }

    pub fn commit(&self, id: Id) -> Result<Commit> {
        let repo = self.gix();
        let commit = repo
            .find_commit(id)
            .map_err(|cause| missing_object(id, &cause))?;
        Ok(Commit {
            id,
            tree: commit.tree_id().reading("a commit")?.detach(),
            parents: commit.parent_ids().map(|parent| parent.detach()).collect(),
            time: commit.time().map_or(0, |time| time.seconds),
            message: commit.message_raw_sloppy().to_str_lossy().into_owned(),
        })
    }

    /// Returns the commit that is checked out, or `None` before the first commit.
    pub fn head(&self) -> Result<Option<Commit>> {
        let is_unborn = match &self.reftable {
            Some(refs) => refs.commit_id("HEAD").is_none(),
            None => self.gix().head().reading("HEAD")?.is_unborn(),
        };
        if is_unborn {
            return Ok(None);
        }
        self.resolve("HEAD").map(Some)
    }

    /// Returns the commits that are being merged into `HEAD`, while a merge waits to be committed.
    pub fn merge_heads(&self) -> Result<Vec<Commit>> {
        let file = self.gix().git_dir().join("MERGE_HEAD");
        if !file.exists() {
            return Ok(Vec::new());
        }
        let ids = std::fs::read_to_string(&file).at("read", &file)?;
        ids.lines().map(|id| self.resolve(id)).collect()
    }

    /// Returns the branch that is checked out, if one is.
    pub fn branch(&self) -> Option<String> {
        if let Some(refs) = &self.reftable {
            return refs.branch();
        }
        match self.gix().head_name() {
            Ok(Some(name)) => Some(name.shorten().to_string()),
            Ok(None) | Err(_) => None,
        }
    }

    /// Returns `None` for a root commit. A commit at the edge of a shallow clone is an error, and
    /// never taken for a root.
    pub fn first_parent(&self, commit: &Commit) -> Result<Option<Commit>> {
        let Some(&parent) = commit.parents.first() else {
            return Ok(None);
        };
        if !self.gix().has_object(parent) {
            let short_id = commit.id.to_hex_with_len(12);
            return Err(Error::new(
                ErrorKind::MissingHistory,
                format!("this clone lacks the parent of commit {short_id}"),
                DEEPEN_HINT,
            ));
        }
        self.commit(parent).map(Some)
    }

    pub fn merge_base(&self, one: &Commit, other: &Commit) -> Result<Commit> {
        if let Some(id) = self.merge_base_id(one.id, other.id) {
            return self.commit(id);
        }
        let message = format!("commits {} and {} share no history here", one.id, other.id);
        if self.is_shallow() {
            return Err(Error::new(ErrorKind::MissingHistory, message, DEEPEN_HINT));
        }
        Err(Error::new(
            ErrorKind::BadRevision,
            message,
            "name the branch that this one started from",
        ))
    }

    fn commit_id(&self, revision: &str) -> gix::Result<Id> {
        let repo = self.gix();
        let object = repo.rev_parse_single(revision)?.object()?;
        Ok(object.peel_to_commit()?.id)
    }

    fn merge_base_id(&self, one: Id, other: Id) -> Option<Id> {
        let repo = self.gix();
        let bases = repo.merge_bases_many(one, &[other]).ok()?;
        bases.first().map(|base| base.detach())
    }

    fn is_shallow(&self) -> bool {
        self.gix().is_shallow().unwrap_or(false)
    }

    fn no_such_commit(&self, revision: &str, cause: &str) -> Error {
        let mut message = format!("`{revision}` names no commit here");
        if cause != NOT_FOUND {
            message += &format!(": {cause}");
        }
        if may_name_an_ancestor(revision) && self.is_shallow() {
            return Error::new(
                ErrorKind::MissingHistory,
                format!("{message} (this is a shallow clone)"),
                DEEPEN_HINT,
            );
        }
        let hint = if is_an_id(revision) {
            "`git fetch` may bring it; `git log --oneline --all` lists the commits that are here"
        } else {
            "`git log --oneline --all` lists the commits"
        };
        Error::new(ErrorKind::BadRevision, message, hint)
    }
}

/// Whether a deeper clone might hold this revision: it is an id, or steps back from another commit.
fn may_name_an_ancestor(revision: &str) -> bool {
    is_an_id(revision) || revision.contains(['~', '^'])
}

fn is_an_id(revision: &str) -> bool {
    revision.len() >= SHORTEST_ID && revision.bytes().all(|byte| byte.is_ascii_hexdigit())
}
