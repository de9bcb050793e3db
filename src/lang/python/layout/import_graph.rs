//! Follows the imports of production code, to find the files that their names would rule out.
//!
//! Imports are found with a pattern, since parsing a large project would take seconds. Only a file
//! that seems to import such a file is parsed, to see that the import is not in a string.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use bstr::ByteSlice;
use regex::bytes::{Captures, Regex};

use super::imports::import_roots;
use super::packages::{is_package, is_source};
use super::pyproject::Pyproject;
use super::role::{is_named_as_test, role_of};
use crate::error::Result;
use crate::path::RepoPath;
use crate::project::{FileRole, Project, is_test_folder_name};

static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?mx-u)
        ^(?<indent>[\x20\t]*)
        (?: from [\x20\t]+ (?<from>[\w.]+) [\x20\t]+ )?
        import \b [\x20\t]* (?<names> \([^)]*\) | (?:\\\r?\n | [^\n\#;])* )
        | \b(?:import_module|__import__) \(\s* ["'] (?<called>[\w.]+) ["']"#;
    Regex::new(pattern).expect("the pattern is fixed")
});

static USES_A_TEST_RUNNER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m-u)^(import|from)\s+(pytest|unittest|django\.test)\b")
        .expect("the pattern is fixed")
});

/// The files that production code imports, though their names say that they are something else.
#[derive(Clone)]
struct ImportedDespiteName(Arc<BTreeSet<RepoPath>>);

/// Whether production code imports this file, which its name rules out, directly or through others.
pub fn is_imported_by_product(project: &Project, path: &RepoPath) -> Result<bool> {
    if !is_source(path) || is_surely_test_code(project, path)? {
        return Ok(false);
    }
    let imported = project.remember(&RepoPath::default(), || follow_imports(project))?;
    Ok(imported.0.contains(path))
}

/// A script that runs the tests imports these, and that makes them no part of the product.
fn is_surely_test_code(project: &Project, path: &RepoPath) -> Result<bool> {
    if path.name() == "conftest.py" {
        return Ok(true);
    }
    if !matches!(role_of(project, path)?, FileRole::TestModule(_)) {
        return Ok(false);
    }
    Ok(project.test_folder(path)?.is_some() || USES_A_TEST_RUNNER.is_match(&project.text(path)?))
}

fn follow_imports(project: &Project) -> Result<ImportedDespiteName> {
    let mut imported = BTreeSet::new();
    let mut pending = Vec::new();
    for (path, _) in project.tree.iter() {
        if path.name() == Pyproject::FILE {
            imported.extend(files_of_commands(project, path)?);
        } else if is_source(path) && is_plainly_production(project, path)? {
            pending.push(path.clone());
        }
    }
    pending.extend(imported.iter().cloned());

    while let Some(importer) = pending.pop() {
        for file in ruled_out_files_imported_by(project, &importer)? {
            if imported.insert(file.clone()) {
                pending.push(file);
            }
        }
    }
    Ok(ImportedDespiteName(Arc::new(imported)))
}

/// Helpers such as `testing/tools.py` count as production, but may well import test support.
fn is_plainly_production(project: &Project, path: &RepoPath) -> Result<bool> {
    let may_serve_tests = is_named_as_test(path)
        || is_test_folder_name(&path.stem())
        || path
            .folders()
            .any(|folder| is_test_folder_name(&folder.name()));
    Ok(!may_serve_tests && matches!(project.role_by_name(path)?, FileRole::Production(_)))
}

/// Returns the files behind the commands that a project installs, where their names rule them out.
fn files_of_commands(project: &Project, manifest: &RepoPath) -> Result<Vec<RepoPath>> {
    let mut files = Vec::new();
    if !manifest.parent().is_root() && project.is_aside(manifest) {
        return Ok(files);
    }
    let roots = import_roots(project, manifest)?;
    for module in Pyproject::parse(&project.text(manifest)?.to_str_lossy()).command_modules() {
        for file in files_run_by_import(project, &roots, &module) {
            if role_of(project, &file)? == FileRole::Other {
                files.push(file);
            }
        }
    }
    Ok(files)
}

fn ruled_out_files_imported_by(project: &Project, importer: &RepoPath) -> Result<Vec<RepoPath>> {
    let text = project.text(importer)?;
    let mut roots = import_roots(project, importer)?;
    if !is_package(project, &importer.parent()) {
        roots.insert(0, importer.parent());
    }

    let mut files = Vec::new();
    for found in IMPORT.captures_iter(&text) {
        let import = WrittenImport::read(&found);
        for file in import.files(project, importer, &roots) {
            if can_make_production(project, &import, &file)?
                && import.is_code(project, importer, &text)?
            {
                files.push(file);
            }
        }
    }
    Ok(files)
}

fn can_make_production(project: &Project, import: &WrittenImport, file: &RepoPath) -> Result<bool> {
    if matches!(role_of(project, file)?, FileRole::Production(_)) {
        return Ok(false);
    }
    // A package may import its test folder inside a function, to offer a way to run its tests.
    if import.place != ImportPlace::TopLevel && project.test_folder(file)?.is_some() {
        return Ok(false);
    }
    Ok(!is_surely_test_code(project, file)?)
}

/// What looks like an import in the text of a file.
struct WrittenImport {
    /// These are the dotted names that may be modules. A relative one starts with dots.
    modules: Vec<String>,
    place: ImportPlace,
    offset: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ImportPlace {
    TopLevel,
    Indented,
    /// It is a call of a function such as `import_module`.
    Call,
}

impl WrittenImport {
    fn read(found: &Captures) -> Self {
        let part = |name: &str| Some(found.name(name)?.as_bytes().to_str_lossy().into_owned());
        let offset = found.get_match().start();
        if let Some(module) = part("called") {
            return Self {
                modules: vec![module],
                place: ImportPlace::Call,
                offset,
            };
        }

        let mut modules = listed_names(&part("names").unwrap_or_default());
        if let Some(from) = part("from") {
            let separator = if from.ends_with('.') { "" } else { "." };
            for name in &mut modules {
                *name = format!("{from}{separator}{name}");
            }
        }
        let place = if found["indent"].is_empty() {
            ImportPlace::TopLevel
        } else {
            ImportPlace::Indented
        };
        Self {
            modules,
            place,
            offset,
        }
    }

    /// Returns the files of the tree that this import runs.
    fn files(&self, project: &Project, importer: &RepoPath, roots: &[RepoPath]) -> Vec<RepoPath> {
        let mut files = Vec::new();
        for module in &self.modules {
            let name = module.trim_start_matches('.');
            let dots = module.len() - name.len();
            if dots == 0 {
                files.extend(files_run_by_import(project, roots, name));
            } else if let Some(package) = importer.folders().nth(dots - 1) {
                files.extend(files_run_by_import(project, &[package], name));
            }
        }
        files.dedup();
        files
    }

    /// Whether it is code, and not an example in a docstring or a comment.
    fn is_code(&self, project: &Project, importer: &RepoPath, text: &[u8]) -> Result<bool> {
        // A file that is too large to parse is taken at its word.
        if project.check_size(importer).is_err() {
            return Ok(true);
        }
        let source = project.source(importer)?;
        let line = text[..self.offset].find_iter("\n").count();
        let lines = line..line + 1;
        Ok(match self.place {
            ImportPlace::Call => !source.code_lines(&lines).is_empty(),
            ImportPlace::TopLevel | ImportPlace::Indented => !source.imports(&lines).is_empty(),
        })
    }
}

/// Returns `a` and `c.d` for `(a as b, c.d)`.
fn listed_names(list: &str) -> Vec<String> {
    let mut code = String::new();
    for line in list.lines() {
        code += line.split('#').next().unwrap_or_default();
        code += " ";
    }
    let code = code.replace(['(', ')', '\\'], " ");
    let names = code
        .split(',')
        .filter_map(|item| item.split_whitespace().next());
    names.map(str::to_owned).collect()
}

/// Returns the module of this dotted name and the packages on the way to it, from the first of
/// these folders that has any.
fn files_run_by_import(project: &Project, roots: &[RepoPath], dotted: &str) -> Vec<RepoPath> {
    for root in roots {
        let mut files = Vec::new();
        let mut folder = root.clone();
        for name in dotted.split('.') {
            let module = folder.join(format!("{name}.py"));
            folder = folder.join(name);
            if is_package(project, &folder) {
                files.push(folder.join("__init__.py"));
            } else if project.tree.has(&module) {
                files.push(module);
                break;
            }
        }
        if !files.is_empty() {
            return files;
        }
    }
    Vec::new()
}
