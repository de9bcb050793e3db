//! Checks which files a checkout is given, and with what content.

use std::sync::Arc;

use super::{TempRepo, as_text};
use crate::git::Blueprint;
use crate::path::RepoPath;

fn blueprint_of_head(temp: &TempRepo) -> Blueprint {
    let repo = Arc::new(temp.open());
    let head = repo.resolve("HEAD").unwrap();
    Blueprint::new(&repo, &repo.tree(head.tree).unwrap(), Some(head.id)).unwrap()
}

fn text_at(blueprint: &Blueprint, path: &str) -> String {
    let path = RepoPath::new(path);
    let content = blueprint.content(&path, &blueprint.files()[&path]);
    String::from_utf8(content.unwrap()).unwrap()
}

#[test]
fn attributes_change_a_files_line_endings_and_so_its_key() {
    let temp = TempRepo::new();
    temp.write("lines.txt", "one\ntwo\n");
    temp.commit("as stored");
    let plain = blueprint_of_head(&temp);
    temp.write(".gitattributes", "*.txt text eol=crlf\n");
    temp.commit("converted");
    let converted = blueprint_of_head(&temp);

    assert_eq!(text_at(&plain, "lines.txt"), "one\ntwo\n");
    assert_eq!(text_at(&converted, "lines.txt"), "one\r\ntwo\r\n");
    let path = RepoPath::new("lines.txt");
    assert_ne!(plain.files()[&path].key, converted.files()[&path].key);
}

#[test]
fn the_git_folder_has_the_head_and_the_tags() {
    let temp = TempRepo::new();
    temp.commit("root");
    temp.git(&["tag", "v1"]);
    let head = temp.git(&["rev-parse", "HEAD"]);
    let blueprint = blueprint_of_head(&temp);
    assert_eq!(text_at(&blueprint, ".git/HEAD"), format!("{head}\n"));
    let tags = text_at(&blueprint, ".git/packed-refs");
    assert_eq!(tags, format!("{head} refs/tags/v1\n"));
}

#[test]
fn a_submodule_is_filled_only_if_its_commit_is_on_this_machine() {
    let library = TempRepo::new();
    library.write("inner", "from the library");
    library.commit("root");
    let temp = TempRepo::new();
    let address = library.root().to_str().unwrap();
    temp.git(&["clone", address, "vendor"]);
    temp.git(&["submodule", "add", address, "vendor"]);
    temp.git(&["submodule", "absorbgitdirs"]);
    temp.commit("root");
    // This leaves only the copy in the git folder.
    temp.git(&["submodule", "deinit", "vendor"]);

    let filled = blueprint_of_head(&temp);
    assert_eq!(text_at(&filled, "vendor/inner"), "from the library");
    assert!(filled.empty_submodules.is_empty());

    let clone = TempRepo::made_by(&["clone", temp.root().to_str().unwrap(), "."]);
    let unfilled = blueprint_of_head(&clone);
    assert_eq!(as_text(&unfilled.empty_submodules), ["vendor"]);
}

#[test]
fn a_carried_file_never_displaces_a_tracked_one() {
    let temp = TempRepo::new();
    temp.write("tracked", "committed");
    temp.commit("root");
    temp.write("loose", "carried");
    let mut blueprint = blueprint_of_head(&temp);
    for path in ["free", "tracked", "tracked/below"] {
        let from = temp.root().join("loose");
        blueprint.carry(RepoPath::new(path), &from).unwrap();
    }
    assert_eq!(text_at(&blueprint, "free"), "carried");
    assert_eq!(text_at(&blueprint, "tracked"), "committed");
    let below = RepoPath::new("tracked/below");
    assert!(!blueprint.files().contains_key(&below));
}
