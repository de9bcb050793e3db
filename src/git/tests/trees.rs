//! Checks how trees are listed, compared and amended.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use super::{TempRepo, as_text};
use crate::error::ErrorKind;
use crate::git::{FileChange, FileKind};
use crate::path::RepoPath;

#[test]
fn a_tree_knows_the_kind_of_each_file() {
    let temp = TempRepo::new();
    temp.write("deep/down/plain", "text");
    temp.write("tool", "text");
    fs::set_permissions(temp.root().join("tool"), PermissionsExt::from_mode(0o755)).unwrap();
    symlink("tool", temp.root().join("link")).unwrap();
    let id = temp.commit("root");

    let repo = temp.open();
    let tree = repo.tree(id).unwrap();
    let kind_at = |path| tree.get(&RepoPath::new(path)).map(|entry| entry.kind);
    assert_eq!(kind_at("deep/down/plain"), Some(FileKind::Plain));
    assert_eq!(kind_at("tool"), Some(FileKind::Executable));
    assert_eq!(kind_at("link"), Some(FileKind::Link));
    assert_eq!(kind_at("deep"), None);

    let id_at = |path| repo.file_id(id, &RepoPath::new(path)).unwrap();
    assert_eq!(repo.blob(id_at("tool").unwrap()).unwrap(), b"text");
    assert_eq!([id_at("link"), id_at("deep"), id_at("absent")], [None; 3]);
}

#[test]
fn a_folder_does_not_hold_the_files_of_one_with_a_longer_name() {
    let temp = TempRepo::new();
    for path in ["src.txt", "src/a", "src/b/c", "src2/d"] {
        temp.write(path, "text");
    }
    let id = temp.commit("root");
    let tree = temp.open().tree(id).unwrap();
    let below_src = as_text(tree.below(&RepoPath::new("src")));
    assert_eq!(below_src, ["src/a", "src/b/c"]);
    assert_eq!(tree.below(&RepoPath::default()).count(), 4);
}

#[test]
fn a_tree_that_git_would_not_check_out_is_refused() {
    let temp = TempRepo::new();
    temp.write("file", "text");
    let blob = temp.git(&["hash-object", "-w", "file"]);
    for name in ["..", ".GIT"] {
        temp.write("listing", &format!("100644 blob {blob}\t{name}\n"));
        let listing = fs::File::open(temp.root().join("listing")).unwrap();
        let made = temp.command(&["mktree"]).stdin(listing).output().unwrap();
        let id = crate::git::Id::from_hex(made.stdout.trim_ascii()).unwrap();
        let error = temp.open().tree(id).err().unwrap();
        assert_eq!(error.kind, ErrorKind::UnsupportedRepository, "{name}");
    }
}

fn summary(change: &FileChange) -> String {
    let [old, new] = [&change.old, &change.new].map(|side| match side {
        Some((path, _)) => path.to_string(),
        None => "nothing".to_owned(),
    });
    format!("{old} -> {new}")
}

#[test]
fn changes_follow_renames_and_leave_out_links() {
    let temp = TempRepo::new();
    for name in ["edited", "gone", "now-a-link", "old-name", "same"] {
        temp.write(name, &name.repeat(20));
    }
    let old = temp.commit("old");
    temp.write("added/file", "new");
    temp.write("edited", "other");
    temp.git(&["rm", "gone", "now-a-link"]);
    temp.git(&["mv", "old-name", "renamed"]);
    symlink("same", temp.root().join("link")).unwrap();
    symlink("edited", temp.root().join("now-a-link")).unwrap();
    let new = temp.commit("new");

    let repo = temp.open();
    let changes = repo.changes(old, new).unwrap();
    let expected = [
        "nothing -> added/file",
        "edited -> edited",
        "gone -> nothing",
        "now-a-link -> nothing",
        "old-name -> renamed",
    ];
    assert_eq!(changes.iter().map(summary).collect::<Vec<_>>(), expected);

    let edited = &changes[1];
    let [before, after] = [&edited.old, &edited.new].map(|side| side.as_ref().unwrap().1.id);
    assert_eq!(repo.blob(before).unwrap(), b"edited".repeat(20));
    assert_eq!(repo.blob(after).unwrap(), b"other");
}

#[test]
fn an_amended_tree_is_not_written_to_the_repository() {
    let temp = TempRepo::new();
    temp.write("kept", "text");
    temp.write("removed", "text");
    let id = temp.commit("root");
    let objects_before = temp.git(&["count-objects"]);

    let repo = temp.open();
    let added = repo.file_of(b"new").unwrap();
    let edits = [
        (RepoPath::new("folder/added"), Some(added)),
        (RepoPath::new("removed"), None),
    ];
    let amended = repo.tree(repo.amend(id, edits).unwrap()).unwrap();
    let paths = as_text(amended.below(&RepoPath::default()));
    assert_eq!(paths, ["folder/added", "kept"]);
    assert_eq!(repo.blob(added.id).unwrap(), b"new");
    assert_eq!(temp.git(&["count-objects"]), objects_before);
}
