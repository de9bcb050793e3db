//! Checks the trees that stand for the index and the working tree against those that git makes.

use std::fs;

use super::{TempRepo, as_text};
use crate::error::ErrorKind;
use crate::path::RepoPath;

/// Makes a repository with every kind of uncommitted change.
fn dirty_repository() -> TempRepo {
    let temp = TempRepo::new();
    temp.write(".gitignore", "*.log\nbuilt/\n");
    for path in ["edited", "place/inner", "removed", "same", "staged"] {
        temp.write(path, path);
    }
    temp.commit("root");

    temp.write("staged", "a staged change");
    temp.git(&["add", "staged"]);
    temp.write("announced", "not staged yet");
    temp.git(&["add", "--intent-to-add", "announced"]);
    temp.write("edited", "an unstaged change");
    fs::remove_file(temp.root().join("removed")).unwrap();
    fs::remove_dir_all(temp.root().join("place")).unwrap();
    temp.write("place", "a file where a folder was");
    temp.write("new/untracked", "text");
    for ignored in ["top.log", "new/run.log", "new/built/deep/output"] {
        temp.write(ignored, "text");
    }
    temp
}

#[test]
fn the_staged_tree_is_what_git_would_commit() {
    let temp = dirty_repository();
    let staged = temp.open().staged_tree().unwrap();
    assert_eq!(staged, temp.git_id(&["write-tree"]));
}

#[test]
fn the_working_tree_is_what_git_would_commit_after_adding_all() {
    let temp = dirty_repository();
    let objects_before = temp.git(&["count-objects"]);
    let working = temp.open().working_tree().unwrap();
    assert_eq!(temp.git(&["count-objects"]), objects_before);
    assert_eq!(working, temp.commit("all"));
}

#[test]
fn uncommitted_paths_are_all_the_changed_ones_that_are_not_ignored() {
    let temp = dirty_repository();
    let mut paths = as_text(&temp.open().uncommitted_paths().unwrap());
    paths.sort();
    let expected = [
        "announced",
        "edited",
        "new/untracked",
        "place",
        "place/inner",
        "removed",
        "staged",
    ];
    assert_eq!(paths, expected);
}

#[test]
fn ignored_files_are_found_only_below_the_given_paths() {
    let temp = dirty_repository();
    let repo = temp.open();
    let ignored = repo.ignored_files(&[RepoPath::new("new")]).unwrap();
    assert_eq!(as_text(&ignored), ["new/built/deep/output", "new/run.log"]);
    assert!(repo.ignored_files(&[]).unwrap().is_empty());
}

#[test]
fn an_unresolved_conflict_is_named() {
    let temp = TempRepo::new();
    temp.commit("root");
    temp.git(&["branch", "side"]);
    for branch in ["side", "main"] {
        temp.git(&["switch", branch]);
        temp.write("disputed", branch);
        temp.commit(branch);
    }
    let merge = temp.command(&["merge", "side"]).output().unwrap();
    assert!(!merge.status.success());

    let error = temp.open().working_tree().unwrap_err();
    assert_eq!(error.message, "disputed has an unresolved merge conflict");
}

#[test]
fn a_bare_repository_has_no_staged_tree() {
    let temp = TempRepo::made_by(&["init", "--bare"]);
    let error = temp.open().staged_tree().unwrap_err();
    assert_eq!(error.kind, ErrorKind::Usage);
}
