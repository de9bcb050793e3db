//! Attaches a receipt to its commit, as a git note.

use super::archive::looks_like_an_id;
use super::find::find;
use crate::error::{Error, ErrorKind, Result};
use crate::git::{Commit, Repo};
use crate::mode::invocation::Invocation;
use crate::receipt::{Body, Receipt, Sealed};

/// Which receipt was attached to which commit.
pub struct Publication {
    pub run_id: String,
    pub commit: String,
}

/// `name` is the id of a receipt, or a revision.
pub fn publish(invocation: &Invocation, name: &str) -> Result<Publication> {
    let repo = &invocation.repo;
    let sealed = find(invocation, name)?;
    // A receipt of staged work, or of a commit since reworded, goes to the commit that has its tree
    // now.
    let commit = if looks_like_an_id(name) {
        recorded_commit(repo, &sealed.receipt).or_else(|| with_same_tree(repo, "HEAD", &sealed))
    } else {
        with_same_tree(repo, name, &sealed).or_else(|| recorded_commit(repo, &sealed.receipt))
    };

    let run_id = sealed.receipt.run_id;
    let Some(commit) = commit else {
        return Err(Error::new(
            ErrorKind::Usage,
            format!("{run_id} is of work that no commit here holds"),
            "commit that work, then publish the commit",
        ));
    };
    repo.add_to_note(commit.id, &sealed.json.to_string())?;
    Ok(Publication {
        run_id,
        commit: commit.id.to_string(),
    })
}

/// Returns the commit that the receipt was made on, if this clone has it.
fn recorded_commit(repo: &Repo, receipt: &Receipt) -> Option<Commit> {
    let id = match &receipt.body {
        Body::Commit(body) => body.commit.as_ref()?,
        Body::Proof(body) => &body.commit,
        Body::Audit(_) | Body::Red(_) => receipt.git.commit.as_ref()?,
    };
    repo.resolve(id).ok()
}

/// Returns the commit that this revision names, if it has the receipt's tree.
fn with_same_tree(repo: &Repo, revision: &str, sealed: &Sealed) -> Option<Commit> {
    let commit = repo.resolve(revision).ok()?;
    (sealed.json["tree"] == commit.tree.to_string()).then_some(commit)
}
