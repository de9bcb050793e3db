//! Tests which module may use which.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;

use super::{SourceFile, assert_none, source_files};
use crate::support::ROOT;

/// Returns the modules in the table of `docs/architecture.md`, lowest first.
fn layers() -> Vec<String> {
    let page = std::fs::read_to_string(format!("{ROOT}/docs/architecture.md")).unwrap();
    let row = Regex::new(r"(?m)^\| `src/(\w+)(?:/|\.rs)` \|").unwrap();
    row.captures_iter(&page)
        .map(|found| found[1].to_owned())
        .collect()
}

#[test]
fn a_module_uses_only_those_above_it_in_the_table() {
    let layers = layers();
    let mut faults = Vec::new();
    for file in source_files() {
        let module = file.module();
        if ["lib", "main"].contains(&module) {
            continue;
        }
        let Some(own) = layers.iter().position(|layer| layer == module) else {
            panic!("{module} is not in the table");
        };
        for lower in &layers[own + 1..] {
            faults.extend(file.lines_with(&Regex::new(&format!(r"\bcrate::{lower}\b")).unwrap()));
        }
    }
    assert_none(&faults);
}

#[test]
fn some_things_have_only_a_few_users() {
    let users: [(&str, &[&str]); 5] = [
        (r"\bgix::", &["git"]),
        (r"\btree_sitter", &["syntax", "lang"]),
        (r"\bsimilar::", &["change"]),
        (
            r"\bStartMode\b|\bMutantSwitch\b",
            &["runner", "lang", "engine"],
        ),
        (r"grading\.(classic|deep)\b", &["grade", "settings"]),
    ];
    let files = source_files();
    let mut faults = Vec::new();
    for (pattern, modules) in users {
        let pattern = Regex::new(pattern).unwrap();
        assert!(
            files.iter().any(|file| pattern.is_match(&file.code)),
            "{pattern} is unused"
        );
        for file in files
            .iter()
            .filter(|file| !modules.contains(&file.module()))
        {
            faults.extend(file.lines_with(&pattern));
        }
    }
    assert_none(&faults);
}

#[test]
fn grading_touches_nothing_outside_itself() {
    let effects =
        Regex::new(r"\b(fs|env|process|thread|Instant|SystemTime|git|project|runner)(::|\.now)")
            .unwrap();
    let mut files = source_files();
    files.retain(|file| file.module() == "grade");
    assert_none(&Vec::from_iter(
        files.iter().flat_map(|file| file.lines_with(&effects)),
    ));
}

/// Returns, for each file directly in this folder but `mod.rs`, the others there that it imports.
fn imports_within(folder: &str, files: &[SourceFile]) -> BTreeMap<String, BTreeSet<String>> {
    let import = Regex::new(&format!(
        r"\b(?:super|crate::{})::(\w+|\{{)",
        folder.replace('/', "::")
    ))
    .unwrap();
    let mut imports = BTreeMap::new();
    for file in files {
        let name = file.path.file_stem().unwrap().to_str().unwrap();
        if file.path.parent() == Some(Path::new(folder)) && name != "mod" {
            let used = import
                .captures_iter(&file.code)
                .map(|found| found[1].to_owned());
            imports.insert(name.to_owned(), used.collect());
        }
    }
    imports
}

#[test]
fn the_files_of_the_core_folders_import_each_other_in_no_circle() {
    let files = source_files();
    for folder in ["syntax", "grade/ladder", "grade/trial", "engine", "sweep"] {
        let mut left = imports_within(folder, &files);
        let subfolder = |name: &str| Path::new(ROOT).join("src").join(folder).join(name).is_dir();
        for (file, used) in &left {
            // An item that is taken from `mod.rs` would hide which file it comes from.
            let hidden = used
                .iter()
                .find(|name| !left.contains_key(*name) && !subfolder(name));
            assert_eq!(
                hidden, None,
                "{folder}/{file} should name the file that it imports from"
            );
        }
        while !left.is_empty() {
            let is_free =
                |used: &BTreeSet<String>| used.iter().all(|name| !left.contains_key(name));
            let Some((free, _)) = left.iter().find(|(_, used)| is_free(used)) else {
                panic!(
                    "there is a circle among these files of {folder}: {:?}",
                    left.keys()
                );
            };
            left.remove(&free.clone());
        }
    }
}
