//! Finds the commit that introduced a test.

use bstr::ByteSlice;

use crate::error::Result;
use crate::git::{Commit, Id, Repo};
use crate::path::RepoPath;
use crate::project::NamedTest;
use crate::syntax::{Dialect, Source};

/// The commit that introduced a test.
pub struct Introduction {
    pub commit: Commit,
    /// This says how far behind `HEAD` it lies.
    pub steps_back: usize,
}

/// A test's file, as one commit has it.
struct TestFileVersion {
    path: RepoPath,
    blob: Id,
}

/// Returns `None` if `head` lacks the test.
pub fn introduction(
    repo: &Repo,
    head: &Commit,
    test: &NamedTest,
    dialect: &'static dyn Dialect,
) -> Result<Option<Introduction>> {
    let path = test.id.file.clone();
    let Some(blob) = repo.file_id(head.tree, &path)? else {
        return Ok(None);
    };
    let has_test = |blob: Id| Ok(holds_test(repo.blob(blob)?, test, dialect));
    if !has_test(blob)? {
        return Ok(None);
    }

    let mut commit = head.clone();
    let mut file = TestFileVersion { path, blob };
    let mut steps_back = 0;
    while let Some((parent, earlier)) = parent_with_test(repo, &commit, &file, has_test)? {
        commit = parent;
        file = earlier;
        steps_back += 1;
    }
    Ok(Some(Introduction { commit, steps_back }))
}

/// Returns the first parent that has the test too, and the file that holds it there.
fn parent_with_test(
    repo: &Repo,
    commit: &Commit,
    file: &TestFileVersion,
    has_test: impl Fn(Id) -> Result<bool>,
) -> Result<Option<(Commit, TestFileVersion)>> {
    // This fails at the edge of a shallow clone, with an error that says so.
    repo.first_parent(commit)?;
    for &id in &commit.parents {
        let parent = repo.commit(id)?;
        if let Some(earlier) = earlier_version(repo, &parent, commit, &file.path)?
            && (earlier.blob == file.blob || has_test(earlier.blob)?)
        {
            return Ok(Some((parent, earlier)));
        }
    }
    Ok(None)
}

/// Returns the file in a parent, under whatever name it had there.
fn earlier_version(
    repo: &Repo,
    parent: &Commit,
    commit: &Commit,
    path: &RepoPath,
) -> Result<Option<TestFileVersion>> {
    if let Some(blob) = repo.file_id(parent.tree, path)? {
        let path = path.clone();
        return Ok(Some(TestFileVersion { path, blob }));
    }
    let changes = repo.changes(parent.tree, commit.tree)?;
    let change = changes.into_iter().find(|change| change.path() == *path);
    let Some((path, entry)) = change.and_then(|change| change.old) else {
        return Ok(None);
    };
    let blob = entry.id;
    Ok(Some(TestFileVersion { path, blob }))
}

fn holds_test(text: Vec<u8>, test: &NamedTest, dialect: &'static dyn Dialect) -> bool {
    let Some(written) = &test.written else {
        return test.id.is_titled_in(&text) || text.contains_str(test.id.function_name());
    };
    let path = &written.function.path;
    // Looking for the name first spares parsing a file that cannot hold the test.
    if !path.last().is_some_and(|name| text.contains_str(name)) {
        return false;
    }
    let source = Source::parse(dialect, text);
    source
        .test_functions()
        .iter()
        .any(|other| other.path == *path)
}
