//! Commits: naming them and finding their parents.

use bstr::ByteSlice;

use super::{Id, Reading, Repo, explain, missing};
use crate::error::{Error, ErrorKind, Result};

const DEEPEN: &str =
    "fetch more history: `git fetch --deepen=1`, or `git fetch --unshallow` for all of it";

#[derive(Clone, Debug)]
pub struct Commit {
    pub id: Id,
    pub tree: Id,
    pub parents: Vec<Id>,
    pub message: String,
    /// When it was committed, in seconds since 1970.
    pub time: i64,
}

impl Commit {
    pub fn subject(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }
}

impl Repo {
    pub fn resolve(&self, revision: &str) -> Result<Commit> {
        let id = {
            let repo = self.gix();
            let peeled = repo
                .rev_parse_single(revision)
                .and_then(|id| Ok(id.object()?.peel_to_commit()?.id));
            peeled.map_err(|cause| {
                let why = Some(explain(&cause))
                    .filter(|why| why != "NotFound")
                    .map(|why| format!(": {why}"));
                let message = format!(
                    "`{revision}` names no commit here{}",
                    why.unwrap_or_default()
                );
                let is_an_id =
                    revision.len() >= 7 && revision.bytes().all(|byte| byte.is_ascii_hexdigit());
                let walks_back = is_an_id || revision.contains(['~', '^']);
                if walks_back && repo.is_shallow().unwrap_or(false) {
                    Error::new(
                        ErrorKind::MissingHistory,
                        format!("{message} (this is a shallow clone)"),
                        DEEPEN,
                    )
                } else {
                    Error::new(
                        ErrorKind::BadRevision,
                        message,
                        "`git log --oneline --all` lists the commits",
                    )
                }
            })?
        };
        self.commit(id)
    }

    pub fn commit(&self, id: Id) -> Result<Commit> {
        let repo = self.gix();
        let commit = repo.find_commit(id).map_err(|cause| missing(id, &cause))?;
        Ok(Commit {
            id,
            tree: commit.tree_id().reading("a commit")?.detach(),
            parents: commit.parent_ids().map(|parent| parent.detach()).collect(),
            time: commit.time().map_or(0, |time| time.seconds),
            message: commit.message_raw_sloppy().to_str_lossy().into_owned(),
        })
    }

    /// `None` before the first commit.
    pub fn head(&self) -> Result<Option<Commit>> {
        let unborn = self.gix().head().reading("HEAD")?.is_unborn();
        (!unborn).then(|| self.resolve("HEAD")).transpose()
    }

    /// The branch that is checked out, if one is.
    pub fn branch(&self) -> Option<String> {
        Some(self.gix().head_name().ok()??.shorten().to_string())
    }

    /// `None` for a root commit. A commit at the edge of a shallow clone is an error, never a root.
    pub fn first_parent(&self, commit: &Commit) -> Result<Option<Commit>> {
        let Some(&parent) = commit.parents.first() else {
            return Ok(None);
        };
        if !self.gix().has_object(parent) {
            let message = format!(
                "this clone lacks the parent of commit {}",
                commit.id.to_hex_with_len(12)
            );
            return Err(Error::new(ErrorKind::MissingHistory, message, DEEPEN));
        }
        self.commit(parent).map(Some)
    }

    pub fn merge_base(&self, one: &Commit, other: &Commit) -> Result<Commit> {
        let id = {
            let repo = self.gix();
            let bases = repo
                .merge_bases_many(one.id, &[other.id])
                .unwrap_or_default();
            bases.first().map(|id| id.detach()).ok_or_else(|| {
                let message = format!("commits {} and {} share no history here", one.id, other.id);
                if repo.is_shallow().unwrap_or(false) {
                    Error::new(ErrorKind::MissingHistory, message, DEEPEN)
                } else {
                    Error::new(
                        ErrorKind::BadRevision,
                        message,
                        "name the branch that this one started from",
                    )
                }
            })?
        };
        self.commit(id)
    }

    /// The commits that `tip` reaches and `base` does not, newest first.
    pub fn commits_between(&self, base: Option<Id>, tip: Id) -> Result<Vec<Commit>> {
        let ids: Vec<Id> = {
            let repo = self.gix();
            let walk = repo
                .rev_walk([tip])
                .with_hidden(base)
                .all()
                .reading("the history")?;
            walk.map(|info| info.map(|info| info.id))
                .collect::<gix::Result<_>>()
                .reading("the history")?
        };
        ids.into_iter().map(|id| self.commit(id)).collect()
    }
}
