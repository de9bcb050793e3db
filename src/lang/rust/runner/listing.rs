//! Asks a libtest binary for its tests, and finds the file that holds each.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use bstr::ByteSlice;

use super::messages::TestBinary;
use super::program::{binary_command, test_name};
use crate::error::Result;
use crate::lang::rust::layout::{CargoPackage, TargetId};
use crate::path::RepoPath;
use crate::process;
use crate::project::Project;
use crate::runner::WorkerDirs;
use crate::test_id::TestId;

pub fn list_tests(
    project: &Project,
    dirs: &WorkerDirs,
    package: &CargoPackage,
    target: TargetId,
    binary: &TestBinary,
) -> Result<Vec<TestId>> {
    let mut command = binary_command(dirs, package, binary);
    command.args(["--list", "--format=terse"]);
    let listing = process::ask(command)?.unwrap_or_default();
    let compiled = compiled_files(package, binary);

    // Finding the files means searching the package, so it is done once for each module.
    let mut files_of_module: HashMap<&str, Vec<&RepoPath>> = HashMap::new();
    let mut tests = Vec::new();
    for name in listing.lines().filter_map(listed_name) {
        let (module, function) = name.rsplit_once("::").unwrap_or(("", name));
        let files = files_of_module.entry(module).or_insert_with(|| {
            let mut files = package.files_of_test(target, name);
            if files.iter().any(|file| compiled.contains(*file)) {
                files.retain(|file| compiled.contains(*file));
            }
            files
        });
        let file = likeliest_holder(project, files, function)?;
        let file = file.unwrap_or(&package.targets[target].root);
        tests.push(TestId::new(file.clone(), test_name(name)));
    }
    tests.dedup();
    Ok(tests)
}

fn listed_name(line: &str) -> Option<&str> {
    line.strip_suffix(": test")
        .or(line.strip_suffix(": benchmark"))
}

/// Returns the files that the compiler read, which it lists beside the binary as rules for `make`.
/// Their paths start at the workspace, which is some folder above the package.
fn compiled_files(package: &CargoPackage, binary: &TestBinary) -> HashSet<RepoPath> {
    let rules = std::fs::read(binary.path.with_extension("d")).unwrap_or_default();
    let mut files = HashSet::new();
    for written in rules.lines().filter_map(|line| line.strip_suffix(b":")) {
        let written = written.replace(r"\ ", " ");
        let folders = package.folder.upwards();
        files.extend(folders.filter_map(|folder| folder.resolve(&written)));
    }
    files
}

/// Of the files of one module, returns that which defines the function, or else one that names it.
fn likeliest_holder<'a>(
    project: &Project,
    files: &[&'a RepoPath],
    function: &str,
) -> Result<Option<&'a RepoPath>> {
    if let [only] = files {
        return Ok(Some(only));
    }
    let mut ranked = Vec::new();
    for &file in files {
        let text = project.text(file)?;
        let defines = text.contains_str(format!("fn {function}("));
        ranked.push((Reverse((defines, text.contains_str(function))), file));
    }
    Ok(ranked.into_iter().min().map(|(_, file)| file))
}
