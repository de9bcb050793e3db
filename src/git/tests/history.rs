//! Checks revisions, ranges, dates and notes.

use super::TempRepo;
use crate::error::ErrorKind;
use crate::git::{NOTES_REF, Repo, parse_date};

/// Makes this history, in which only `side 1` changes the tree:
///
/// ```text
/// root - main 1 ---------- merge - last
///     \- side 1 - side 2 -/
/// ```
fn merged_history() -> TempRepo {
    let temp = TempRepo::new();
    temp.commit("root");
    temp.git(&["tag", "--annotate", "--message=first", "root"]);
    temp.git(&["switch", "--create", "side"]);
    temp.write("side.txt", "side");
    temp.commit("side 1");
    temp.commit("side 2");
    temp.git(&["switch", "main"]);
    temp.commit("main 1");
    temp.git(&["merge", "side", "--message=merge"]);
    temp.commit("last\n\nThis is the body.");
    temp
}

fn subjects(commits: &[crate::git::Commit]) -> Vec<&str> {
    commits.iter().map(|commit| commit.subject()).collect()
}

#[test]
fn a_range_has_parents_first_and_no_merges() {
    let temp = merged_history();
    let commits = temp.open().range("root..main", false).unwrap();
    assert_eq!(subjects(&commits), ["main 1", "side 1", "side 2", "last"]);
}

#[test]
fn a_range_of_first_parents_has_the_merge_in_place_of_its_branch() {
    let temp = merged_history();
    let commits = temp.open().range("root..main", true).unwrap();
    assert_eq!(subjects(&commits), ["main 1", "merge", "last"]);
}

#[test]
fn an_end_of_a_range_that_is_left_out_is_head() {
    let temp = merged_history();
    let repo = temp.open();
    let commits = repo.range("side..", false).unwrap();
    assert_eq!(subjects(&commits), ["main 1", "last"]);
    assert!(repo.range("..side", false).unwrap().is_empty());
}

#[test]
fn only_two_commits_with_two_dots_between_them_are_a_range() {
    let temp = merged_history();
    for (range, complaint) in [
        ("main", "`main` is not a range"),
        ("side...main", "`side...main` is not a range"),
        ("nowhere..main", "`nowhere` names no commit here"),
    ] {
        let error = temp.open().range(range, false).unwrap_err();
        assert_eq!(error.kind, ErrorKind::BadRevision);
        assert!(error.message.starts_with(complaint), "{error}");
    }
}

#[test]
fn a_tag_names_its_commit_and_a_root_has_no_parent() {
    let temp = merged_history();
    let repo = temp.open();
    let root = repo.resolve("root").unwrap();
    assert_eq!(root.id, temp.git_id(&["rev-parse", "root^{commit}"]));
    assert!(repo.first_parent(&root).unwrap().is_none());
}

#[test]
fn two_branches_meet_at_their_merge_base_if_they_have_one() {
    let temp = merged_history();
    temp.git(&["switch", "--orphan", "apart"]);
    temp.commit("apart");
    let repo = temp.open();
    let [main, side, apart] = ["main~2", "side", "apart"].map(|name| repo.resolve(name).unwrap());
    assert_eq!(repo.merge_base(&main, &side).unwrap().subject(), "root");
    let error = repo.merge_base(&main, &apart).unwrap_err();
    assert_eq!(error.kind, ErrorKind::BadRevision);
}

#[test]
fn commits_with_one_tree_are_listed_together() {
    let temp = merged_history();
    let repo = temp.open();
    let head = repo.resolve("HEAD").unwrap();
    let by_tree = repo.history_by_tree(head.id).unwrap();
    assert_eq!(by_tree[&repo.empty_tree()].len(), 2);
    assert_eq!(by_tree[&head.tree].len(), 4);
}

#[test]
fn the_edge_of_a_shallow_clone_is_missing_history_and_no_root() {
    let origin = merged_history();
    let address = format!("file://{}", origin.root().display());
    let clone = TempRepo::made_by(&["clone", "--depth=1", &address, "."]);
    let repo = clone.open();
    let edge = repo.resolve("HEAD").unwrap();
    let error = repo.first_parent(&edge).unwrap_err();
    assert_eq!(error.kind, ErrorKind::MissingHistory);

    let kind_of = |revision| repo.resolve(revision).unwrap_err().kind;
    assert_eq!(kind_of("HEAD~2"), ErrorKind::MissingHistory);
    assert_eq!(kind_of("0123abc"), ErrorKind::MissingHistory);
    assert_eq!(kind_of("nowhere"), ErrorKind::BadRevision);
}

#[test]
fn a_new_repository_has_no_head_and_a_detached_one_no_branch() {
    let temp = TempRepo::new();
    assert!(temp.open().head().unwrap().is_none());
    assert_eq!(temp.open().branch().as_deref(), Some("main"));

    temp.commit("root");
    temp.git(&["switch", "--detach"]);
    assert_eq!(temp.open().head().unwrap().unwrap().subject(), "root");
    assert_eq!(temp.open().branch(), None);
}

#[test]
fn a_folder_outside_any_repository_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let error = Repo::discover(folder.path()).err().unwrap();
    assert_eq!(error.kind, ErrorKind::NotARepository);
}

#[test]
fn a_note_holds_each_line_once() {
    let temp = TempRepo::new();
    temp.commit("root");
    assert!(temp.open().notes().unwrap().is_empty());

    let head = temp.git_id(&["rev-parse", "HEAD"]);
    for line in ["one", "two", "one"] {
        temp.open().add_to_note(head, line).unwrap();
    }
    assert_eq!(temp.open().notes().unwrap(), [b"one\ntwo\n"]);
    assert_eq!(temp.git(&["notes", "--ref", NOTES_REF, "show"]), "one\ntwo");
}

#[test]
fn a_date_is_read_as_git_writes_it() {
    assert_eq!(
        parse_date("2001-09-09 01:46:40 +0000").unwrap(),
        1_000_000_000
    );
    assert!(parse_date("2 weeks ago").unwrap() < parse_date("1 week ago").unwrap());
    assert_eq!(parse_date("").unwrap_err().kind, ErrorKind::Usage);
}
