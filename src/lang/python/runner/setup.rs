//! Works out, once for all workers, what the tests of a plan run under and what they import.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::advice;
use super::interpreter::Interpreter;
use super::run_folder::{ModulesByFolder, RunFolder};
use crate::error::{Error, ErrorKind, Result};
use crate::lang::python::layout;
use crate::path::RepoPath;
use crate::project::Project;
use crate::runner::TestPlan;
use crate::settings::{PythonRunner, Settings};
use crate::syntax::Source;
use crate::test_id::TestId;

/// The reporter and all bytecode are kept in this folder of the cache.
pub const CACHE_FOLDER: &str = "python";

/// What the sessions of one runner share.
#[derive(Clone)]
pub struct PythonSetup {
    pub project: Arc<Project>,
    pub interpreter: Interpreter,
    pub runner: PythonRunner,
    pub may_fork: bool,
    /// This is the full path of [`CACHE_FOLDER`].
    pub cache: PathBuf,
    /// These folders go on the import path, in this order.
    pub import_roots: Vec<RepoPath>,
    /// These are all the test modules and test support of the tree.
    pub test_code: Vec<String>,
    /// This gives the name that each changed production file is imported by.
    pub changed: BTreeMap<String, String>,
    /// This gives the first and the last line of each change in those files, counted from 1.
    pub changed_lines: BTreeMap<String, Vec<(usize, usize)>>,
    /// These are the plan's test modules.
    pub modules: ModulesByFolder,
    /// The test modules import these as they load. Some may be names within a module.
    pub imported: BTreeSet<String>,
    /// These are the names that the cases of each test function had when it was first collected.
    pub known_cases: Arc<Mutex<BTreeMap<String, Vec<String>>>>,
    /// These examples ran in the baseline.
    pub known_doctests: OnceLock<Vec<TestId>>,
    /// The baseline imported these installed modules. It is set only if they are worth preloading.
    pub libraries: OnceLock<Vec<String>>,
    /// All workers keep the compiled code of the mutants in this folder.
    pub code_cache: OnceLock<PathBuf>,
}

impl PythonSetup {
    pub fn detect(project: &Arc<Project>, plan: &TestPlan, settings: &Settings) -> Result<Self> {
        let changed_files = plan.places.iter().map(|(path, _)| path);
        let files: BTreeSet<&RepoPath> = changed_files.chain(&plan.modules).collect();

        let folders = environment_folders(project, &files);
        let interpreter = Interpreter::find(settings.interpreter.as_deref(), &folders)?;
        let runner = interpreter.runner(settings.grading.runner)?;
        if interpreter.pytest.is_none() && settings.grading.runner.is_none() {
            refuse_pytest_modules(project, plan, &interpreter)?;
        }

        let import_roots = import_roots(project, &files)?;
        let changed = production_module_names(project, &files)?;
        let test_code = if files.is_empty() {
            Vec::new()
        } else {
            all_test_code(project, &changed)?
        };
        let run_folder = match runner {
            PythonRunner::Pytest => RunFolder::OfSettings,
            PythonRunner::Unittest => RunFolder::OfProject,
        };
        Ok(Self {
            project: project.clone(),
            interpreter,
            runner,
            may_fork: settings.allows_shortcuts() && cfg!(target_os = "linux"),
            cache: settings.cache.join(CACHE_FOLDER),
            import_roots,
            test_code,
            changed_lines: changed_lines(plan, &changed),
            changed,
            modules: run_folder.group(project, &plan.modules)?,
            imported: top_level_imports(project, plan)?,
            known_cases: Arc::default(),
            known_doctests: OnceLock::new(),
            libraries: OnceLock::new(),
            code_cache: OnceLock::new(),
        })
    }
}

/// Returns the folders of the user's working tree that may hold a virtual environment.
fn environment_folders(project: &Project, files: &BTreeSet<&RepoPath>) -> Vec<PathBuf> {
    let Some(user_tree) = project.repo.workdir() else {
        return Vec::new();
    };
    let roots: BTreeSet<RepoPath> = files
        .iter()
        .map(|path| layout::root_of(project, path))
        .collect();
    roots
        .into_iter()
        .chain([RepoPath::default()])
        .map(|root| user_tree.join(root.as_path()))
        .collect()
}

/// Fails if a test module needs pytest. unittest would find nothing in it, and hide the cause.
fn refuse_pytest_modules(
    project: &Project,
    plan: &TestPlan,
    interpreter: &Interpreter,
) -> Result<()> {
    for module in &plan.modules {
        if is_written_for_pytest(&*project.source(module)?) {
            let message = format!(
                "{module} is written for pytest, which {} does not have",
                interpreter.path.display()
            );
            let hint = advice::for_environment(project);
            return Err(Error::new(ErrorKind::NoRunner, message, hint));
        }
    }
    Ok(())
}

fn is_written_for_pytest(source: &Source) -> bool {
    let imports_pytest = source
        .imports(&(0..source.lines.count()))
        .iter()
        .any(|import| import.origin.first().is_some_and(|top| top == "pytest"));
    let tests = source.test_functions();
    let has_only_bare_functions =
        !tests.is_empty() && tests.iter().all(|test| test.path.len() == 1);
    imports_pytest || has_only_bare_functions
}

fn import_roots(project: &Project, files: &BTreeSet<&RepoPath>) -> Result<Vec<RepoPath>> {
    let mut roots = Vec::new();
    for path in files {
        for root in layout::import_roots(project, path)? {
            if !roots.contains(&root) {
                roots.push(root);
            }
        }
    }
    Ok(roots)
}

fn production_module_names(
    project: &Project,
    files: &BTreeSet<&RepoPath>,
) -> Result<BTreeMap<String, String>> {
    let mut names = BTreeMap::new();
    for path in files {
        if layout::is_source(path) && !layout::is_test_code(project, path)? {
            names.insert(path.to_string(), layout::module_name(project, path)?);
        }
    }
    Ok(names)
}

fn all_test_code(project: &Project, changed: &BTreeMap<String, String>) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for (path, _) in project.tree.iter() {
        if !layout::is_source(path) || changed.contains_key(&path.to_string()) {
            continue;
        }
        // A test folder is taken at its name, which spares most runs from following the imports.
        if project.test_folder(path)?.is_some() || layout::is_test_code(project, path)? {
            paths.push(path.to_string());
        }
    }
    Ok(paths)
}

fn changed_lines(
    plan: &TestPlan,
    changed: &BTreeMap<String, String>,
) -> BTreeMap<String, Vec<(usize, usize)>> {
    let mut by_file: BTreeMap<String, Vec<(usize, usize)>> = BTreeMap::new();
    for (path, lines) in &plan.places {
        let path = path.to_string();
        if changed.contains_key(&path) {
            let first_and_last = (lines.start + 1, lines.end);
            by_file.entry(path).or_default().push(first_and_last);
        }
    }
    by_file
}

/// Returns what the test modules import on lines with no indent, and so whatever the mutant is.
fn top_level_imports(project: &Project, plan: &TestPlan) -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    for module in &plan.modules {
        let source = project.source(module)?;
        for line in 0..source.lines.count() {
            let text = source.lines.line(line);
            if text.starts_with(b"import ") || text.starts_with(b"from ") {
                let imports = source.imports(&(line..line + 1));
                names.extend(imports.iter().map(|import| import.origin.join(".")));
            }
        }
    }
    Ok(names)
}
