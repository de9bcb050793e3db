//! Runs pytest or unittest through the reporter, a Python package that is written beside the cache.

pub mod events;
mod interpreter;
mod session;
mod warm;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::layout;
use crate::error::{At, Error, ErrorKind, Result};
use crate::path::RepoPath;
use crate::project::Project;
use crate::runner::{Capabilities, Runner, Session, TestPlan, WorkerDirs};
use crate::settings::{EngineChoice, PythonRunner, Settings};
use interpreter::Interpreter;
use session::PythonSession;

macro_rules! bundled {
    ($($path:literal),*) => { &[$(($path, include_str!($path))),*] };
}

const REPORTER: &[(&str, &str)] = bundled!(
    "sitecustomize.py",
    "witness_reporter/__init__.py",
    "witness_reporter/bytecode.py",
    "witness_reporter/checks.py",
    "witness_reporter/compiled.py",
    "witness_reporter/failure.py",
    "witness_reporter/job.py",
    "witness_reporter/main.py",
    "witness_reporter/reach.py",
    "witness_reporter/warm.py",
    "witness_reporter/with_django.py",
    "witness_reporter/with_pytest.py",
    "witness_reporter/with_unittest.py"
);

#[derive(Clone)]
pub struct PythonTestRunner(Arc<PythonSetup>);

struct PythonSetup {
    project: Arc<Project>,
    interpreter: Interpreter,
    runner: PythonRunner,
    may_fork: bool,
    /// Holds the reporter, and the bytecode of everything that it imports.
    home: PathBuf,
    import_roots: Vec<RepoPath>,
    test_code: Vec<String>,
    /// Each changed production file, and the name that it is imported by.
    changed: BTreeMap<String, String>,
    /// The first and last line of each change in those files, from 1.
    changed_lines: BTreeMap<String, Vec<usize>>,
    /// The test modules, by the folder that they are run from.
    modules: BTreeMap<RepoPath, Vec<RepoPath>>,
    /// The modules that the test modules import as they load, and the names that may be modules.
    imported: BTreeSet<String>,
    /// The third-party modules that the baseline imported, where they are worth loading ahead.
    libraries: OnceLock<Vec<String>>,
    /// Where all workers keep the code of the mutants, in the first one's folder.
    compiled: OnceLock<PathBuf>,
}

impl PythonTestRunner {
    pub fn detect(project: &Arc<Project>, plan: &TestPlan, settings: &Settings) -> Result<Self> {
        let files = || {
            plan.places
                .iter()
                .map(|(path, _)| path)
                .chain(&plan.modules)
        };
        let roots: BTreeSet<RepoPath> =
            files().map(|path| layout::root_of(project, path)).collect();
        let homes = roots
            .iter()
            .chain([&RepoPath::default()])
            .filter_map(|root| Some(project.repo.workdir()?.join(root.as_path())))
            .collect::<Vec<_>>();
        let interpreter = Interpreter::find(settings.python.as_deref(), &homes)?;
        let runner = interpreter.runner(settings.grading.runner)?;
        if interpreter.pytest.is_none() && settings.grading.runner.is_none() {
            require_unittest_style(project, plan, &interpreter)?;
        }

        let (mut import_roots, mut changed, mut test_code) =
            (Vec::new(), BTreeMap::new(), Vec::new());
        for path in files().collect::<BTreeSet<_>>() {
            for root in layout::import_roots(project, path)? {
                import_roots.extend((!import_roots.contains(&root)).then_some(root));
            }
            if !layout::is_test_code(project, path)? {
                changed.insert(path.to_string(), layout::module_name(project, path)?);
            }
        }
        for (path, _) in project
            .tree
            .iter()
            .filter(|(path, _)| !roots.is_empty() && path.extension() == "py")
        {
            test_code.extend(layout::is_test_code(project, path)?.then(|| path.to_string()));
        }
        let mut changed_lines: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (path, lines) in plan
            .places
            .iter()
            .filter(|(path, _)| changed.contains_key(&path.to_string()))
        {
            changed_lines
                .entry(path.to_string())
                .or_default()
                .extend([lines.start + 1, lines.end]);
        }
        let mut modules: BTreeMap<RepoPath, Vec<RepoPath>> = BTreeMap::new();
        let mut imported = BTreeSet::new();
        for module in &plan.modules {
            let source = project.source(module)?;
            let unindented = (0..source.lines.count()).filter(|&line| {
                source.lines.line(line).starts_with(b"import ")
                    || source.lines.line(line).starts_with(b"from ")
            });
            imported.extend(
                unindented
                    .flat_map(|line| source.imports(&(line..line + 1)))
                    .map(|import| import.origin.join(".")),
            );
            modules
                .entry(layout::root_of(project, module))
                .or_default()
                .push(module.clone());
        }
        let may_fork = settings.engine == EngineChoice::Auto && cfg!(target_os = "linux");
        let home = settings.cache.join(super::CACHE_FOLDER);
        Ok(Self(Arc::new(PythonSetup {
            project: project.clone(),
            interpreter,
            runner,
            may_fork,
            home,
            import_roots,
            test_code,
            changed,
            changed_lines,
            modules,
            imported,
            libraries: OnceLock::new(),
            compiled: OnceLock::new(),
        })))
    }
}

/// How to give witness the environment that this project's own tool makes.
fn environment_advice(project: &Project) -> &'static str {
    let has = |name: &str| project.tree.has(&RepoPath::new(name));
    match () {
        () if has("uv.lock") => {
            "run `uv sync --all-extras`, whose .venv witness then finds; for another folder, use `uv run witness`"
        }
        () if has("poetry.lock") => {
            "run `poetry install`, then `poetry run witness`, or add --python \"$(poetry env info --executable)\""
        }
        () if has("pdm.lock") => "run `pdm install`, then `pdm run witness`",
        () if has("environment.yml") || has("environment.yaml") => {
            "make and activate the conda environment, or name its python with --python EXE"
        }
        () => {
            "install pytest and the project's test dependencies in .venv, or name an interpreter that has them with --python EXE"
        }
    }
}

/// unittest would find nothing in tests written for pytest, and the cause would be hidden.
fn require_unittest_style(
    project: &Project,
    plan: &TestPlan,
    interpreter: &Interpreter,
) -> Result<()> {
    for module in &plan.modules {
        let source = project.source(module)?;
        let imports_pytest = source
            .imports(&(0..source.lines.count()))
            .iter()
            .any(|import| import.origin.first().is_some_and(|top| top == "pytest"));
        let tests = source.test_functions();
        if imports_pytest || !tests.is_empty() && tests.iter().all(|test| test.path.len() == 1) {
            let message = format!(
                "{module} is written for pytest, which {} does not have",
                interpreter.path.display()
            );
            return Err(Error::new(
                ErrorKind::NoRunner,
                message,
                environment_advice(project),
            ));
        }
    }
    Ok(())
}

impl Runner for PythonTestRunner {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            dated_by_content: Some("py"),
            ..Capabilities::default()
        }
    }

    fn versions(&self) -> BTreeMap<String, String> {
        let pytest = self
            .0
            .interpreter
            .pytest
            .clone()
            .filter(|_| self.0.runner == PythonRunner::Pytest);
        [("python".to_owned(), self.0.interpreter.version_text())]
            .into_iter()
            .chain(pytest.map(|version| ("pytest".to_owned(), version)))
            .collect()
    }

    fn describe(&self) -> String {
        let interpreter = &self.0.interpreter;
        let runner = self
            .versions()
            .get("pytest")
            .map_or("unittest".to_owned(), |version| format!("pytest {version}"));
        format!(
            "{runner} under {} (Python {})",
            interpreter.path.display(),
            interpreter.version_text()
        )
    }

    fn advice(&self) -> String {
        environment_advice(&self.0.project).to_owned()
    }

    fn session(&self, place: WorkerDirs) -> Result<Box<dyn Session>> {
        let compiled = place.scratch.join("compiled");
        if self.0.may_fork && self.0.compiled.set(compiled.clone()).is_ok() {
            let _ = std::fs::remove_dir_all(&compiled);
            std::fs::create_dir(&compiled).at("create", &compiled)?;
        }
        Ok(Box::new(PythonSession::new(
            self.0.clone(),
            place,
            install_reporter(&self.0.home)?,
        )))
    }
}

/// The folder is named by its content and appears whole, so runs side by side and other versions cannot clash.
fn install_reporter(home: &Path) -> Result<PathBuf> {
    let folder = home.join(format!(
        "reporter-{:x}",
        crate::digest(REPORTER.iter().map(|(_, text)| text)) as u64
    ));
    let install = || {
        std::fs::create_dir_all(home)?;
        let staged = tempfile::tempdir_in(home)?;
        std::fs::create_dir(staged.path().join("witness_reporter"))?;
        REPORTER
            .iter()
            .try_for_each(|(path, text)| std::fs::write(staged.path().join(path), text))?;
        std::fs::rename(staged.path(), &folder)
            .or_else(|cause| if folder.exists() { Ok(()) } else { Err(cause) })
    };
    if !folder.exists() {
        install().at("write", &folder)?;
    }
    Ok(folder)
}
