//! Finds the commit that introduced a test.

use bstr::ByteSlice;

use crate::error::Result;
use crate::git::{Commit, Id, Repo};
use crate::path::RepoPath;
use crate::project::NamedTest;
use crate::syntax::{Dialect, Source};

/// The commit that introduced the test, and how many steps back from `head` it lies. `None` if `head` lacks it.
pub fn introduction(
    repo: &Repo,
    head: &Commit,
    test: &NamedTest,
    dialect: &'static dyn Dialect,
) -> Result<Option<(usize, Commit)>> {
    let mut path = test.id.file.clone();
    let Some(mut blob) = repo.file_id(head.tree, &path)? else {
        return Ok(None);
    };
    if !holds(repo, blob, test, dialect)? {
        return Ok(None);
    }
    let mut commit = head.clone();
    'back: for steps in 0.. {
        repo.first_parent(&commit)?;
        for parent in commit.parents.clone() {
            let parent = repo.commit(parent)?;
            if let Some(earlier) = earlier_version(repo, &parent, &commit, &path)?
                && (earlier.1 == blob || holds(repo, earlier.1, test, dialect)?)
            {
                (commit, (path, blob)) = (parent, earlier);
                continue 'back;
            }
        }
        return Ok(Some((steps, commit)));
    }
    Ok(None)
}

/// The file in a parent, under whatever name it had there.
fn earlier_version(
    repo: &Repo,
    parent: &Commit,
    commit: &Commit,
    path: &RepoPath,
) -> Result<Option<(RepoPath, Id)>> {
    if let Some(blob) = repo.file_id(parent.tree, path)? {
        return Ok(Some((path.clone(), blob)));
    }
    let renamed = repo
        .changes(parent.tree, commit.tree)?
        .into_iter()
        .find(|change| change.path() == *path);
    Ok(renamed
        .and_then(|change| change.old)
        .map(|(path, entry)| (path, entry.id)))
}

fn holds(repo: &Repo, blob: Id, test: &NamedTest, dialect: &'static dyn Dialect) -> Result<bool> {
    let text = repo.blob(blob)?;
    Ok(match &test.written {
        Some(written) => {
            let path = &written.function.path;
            path.last().is_some_and(|name| text.contains_str(name))
                && Source::parse(dialect, text)
                    .test_functions()
                    .iter()
                    .any(|other| other.path == *path)
        }
        None => test.id.is_titled_in(&text) || text.contains_str(test.id.function_name()),
    })
}
