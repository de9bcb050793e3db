//! Runs pytest or unittest through the probe, a Python package that is written beside the cache.

pub mod events;
mod interpreter;
mod warm;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use serde::Serialize;

use super::{Allowance, Brief, Habits, Place, Run, Runner, Session};
use crate::error::{At, Error, Kind, Result};
use crate::observation::{Observation, Pick, Status, Trouble};
use crate::path::RepoPath;
use crate::process::{self, Bounds, Ending, Log};
use crate::project::{Project, python as layout};
use crate::settings::{Engine, PythonRunner, Settings};
use interpreter::Interpreter;
use warm::WarmParent;

macro_rules! bundled {
    ($($path:literal),*) => { &[$(($path, include_str!($path))),*] };
}

const PROBE: &[(&str, &str)] = bundled!(
    "sitecustomize.py",
    "witness_probe/__init__.py",
    "witness_probe/bytecode.py",
    "witness_probe/checks.py",
    "witness_probe/failure.py",
    "witness_probe/job.py",
    "witness_probe/main.py",
    "witness_probe/with_pytest.py",
    "witness_probe/with_unittest.py"
);

/// `-c` puts the current folder on the path, which a job decides for itself.
const START: &str = "import sys; del sys.path[:sys.path[0] == '']; from witness_probe.main import main; main()";

#[derive(Clone)]
pub struct Python(Arc<Setup>);

struct Setup {
    project: Arc<Project>,
    interpreter: Interpreter,
    runner: PythonRunner,
    may_fork: bool,
    /// Holds the probe, and the bytecode of everything that it imports.
    home: PathBuf,
    import_roots: Vec<RepoPath>,
    test_code: Vec<String>,
    /// Each changed production file, and the name that it is imported by.
    changed: BTreeMap<String, String>,
}

#[derive(Serialize)]
struct Job<'a> {
    action: &'a str,
    root: &'a Path,
    folder: PathBuf,
    events: PathBuf,
    files: Vec<String>,
    only: Option<Vec<(String, &'a str)>>,
    may_stop: bool,
    watch_checks: bool,
    test_code: &'a [String],
    changed: &'a BTreeMap<String, String>,
}

impl Python {
    pub fn detect(project: &Arc<Project>, brief: &Brief, settings: &Settings) -> Result<Self> {
        let files = || brief.places.iter().map(|(path, _)| path).chain(&brief.modules);
        let roots: BTreeSet<RepoPath> = files().map(|path| layout::root_of(project, path)).collect();
        let homes = roots
            .iter()
            .chain([&RepoPath::default()])
            .filter_map(|root| Some(project.repo.workdir()?.join(root.as_path())))
            .collect::<Vec<_>>();
        let interpreter = Interpreter::find(settings.python.as_deref(), &homes)?;
        let runner = interpreter.runner(settings.grading.runner)?;
        if interpreter.pytest.is_none() && settings.grading.runner.is_none() {
            require_unittest_style(project, brief, &interpreter)?;
        }

        let (mut import_roots, mut changed, mut test_code) = (Vec::new(), BTreeMap::new(), Vec::new());
        for path in files().collect::<BTreeSet<_>>() {
            for root in layout::import_roots(project, path)? {
                import_roots.extend((!import_roots.contains(&root)).then_some(root));
            }
            if !layout::is_test_code(project, path)? {
                changed.insert(path.to_string(), layout::module_name(project, path)?);
            }
        }
        for (path, _) in project.tree.iter().filter(|(path, _)| !roots.is_empty() && path.extension() == "py") {
            test_code.extend(layout::is_test_code(project, path)?.then(|| path.to_string()));
        }
        let may_fork = settings.engine == Engine::Auto && cfg!(target_os = "linux");
        let home = settings.cache.join("python");
        Ok(Self(Arc::new(Setup {
            project: project.clone(),
            interpreter,
            runner,
            may_fork,
            home,
            import_roots,
            test_code,
            changed,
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
fn require_unittest_style(project: &Project, brief: &Brief, interpreter: &Interpreter) -> Result<()> {
    for module in &brief.modules {
        let source = project.source(module)?;
        let imports_pytest = source
            .imports(&(0..source.lines.count()))
            .iter()
            .any(|import| import.origin.first().is_some_and(|top| top == "pytest"));
        let tests = source.test_functions();
        if imports_pytest || !tests.is_empty() && tests.iter().all(|test| test.path.len() == 1) {
            let message = format!("{module} is written for pytest, which {} does not have", interpreter.path.display());
            return Err(Error::new(Kind::NoRunner, message, environment_advice(project)));
        }
    }
    Ok(())
}

impl Runner for Python {
    fn habits(&self) -> Habits {
        Habits { dates_by_content: true, ..Habits::default() }
    }

    fn versions(&self) -> BTreeMap<String, String> {
        let pytest = self.0.interpreter.pytest.clone().filter(|_| self.0.runner == PythonRunner::Pytest);
        [("python".to_owned(), self.0.interpreter.version_text())]
            .into_iter()
            .chain(pytest.map(|version| ("pytest".to_owned(), version)))
            .collect()
    }

    fn describe(&self) -> String {
        let interpreter = &self.0.interpreter;
        let runner = self.versions().get("pytest").map_or("unittest".to_owned(), |version| format!("pytest {version}"));
        format!("{runner} under {} (Python {})", interpreter.path.display(), interpreter.version_text())
    }

    fn advice(&self) -> String {
        environment_advice(&self.0.project).to_owned()
    }

    fn session(&self, place: Place) -> Result<Box<dyn Session>> {
        let probe = install_probe(&self.0.home)?;
        Ok(Box::new(PythonSession { setup: self.0.clone(), place, probe, warm: None, may_fork: self.0.may_fork }))
    }
}

/// The folder is named by its content and appears whole, so runs side by side and other versions cannot clash.
fn install_probe(home: &Path) -> Result<PathBuf> {
    let folder = home.join(format!("probe-{:x}", crate::digest(PROBE.iter().map(|(_, text)| text)) as u64));
    let install = || {
        std::fs::create_dir_all(home)?;
        let staged = tempfile::tempdir_in(home)?;
        std::fs::create_dir(staged.path().join("witness_probe"))?;
        PROBE.iter().try_for_each(|(path, text)| std::fs::write(staged.path().join(path), text))?;
        std::fs::rename(staged.path(), &folder).or_else(|cause| if folder.exists() { Ok(()) } else { Err(cause) })
    };
    if !folder.exists() {
        install().at("write", &folder)?;
    }
    Ok(folder)
}

struct PythonSession {
    setup: Arc<Setup>,
    place: Place,
    probe: PathBuf,
    warm: Option<WarmParent>,
    may_fork: bool,
}

impl PythonSession {
    fn action(&self) -> &'static str {
        match self.setup.runner {
            PythonRunner::Pytest => "pytest",
            PythonRunner::Unittest => "unittest",
        }
    }

    fn job_file(&self) -> PathBuf {
        self.place.scratch.join("job.json")
    }

    fn command(&self, mode: &str) -> Result<Command> {
        let (setup, root) = (&self.setup, &self.place.root);
        let inherited = std::env::var_os("PYTHONPATH").unwrap_or_default();
        let own = setup.import_roots.iter().map(|folder| root.join(folder.as_path()).components().collect());
        // A relative entry means a folder of the tree that the tests run in.
        let theirs = std::env::split_paths(&inherited)
            .filter(|entry| !entry.as_os_str().is_empty())
            .map(|entry| root.join(entry));
        let join = |paths: Vec<PathBuf>| -> Result<OsString> {
            std::env::join_paths(paths).map_err(|_| {
                Error::new(
                    Kind::UnsupportedRepository,
                    format!("Python cannot import from a path with a colon: {}", root.display()),
                    "rename that folder",
                )
            })
        };
        let mut command = self.place.command(&setup.interpreter.path, &RepoPath::default());
        command.args(["-c", START, mode]).arg(self.job_file()).arg(self.action());
        command.env("PYTHONPATH", join([self.probe.clone()].into_iter().chain(own).chain(theirs).collect())?);
        let programs = std::env::var_os("PATH").unwrap_or_default();
        let beside = setup
            .interpreter
            .path
            .parent()
            .filter(|folder| folder.with_file_name("pyvenv.cfg").exists())
            .map(Path::to_owned);
        command.env("PATH", join(beside.into_iter().chain(std::env::split_paths(&programs)).collect())?);
        command.env("PYTHONPYCACHEPREFIX", setup.home.join("bytecode")).env("WITNESS_CHECKOUT", root);
        command.env("WITNESS_USER_TREE", setup.project.repo.workdir().unwrap_or(Path::new("")));
        command.env(
            "PYTHONHASHSEED",
            std::env::var_os("PYTHONHASHSEED").filter(|seed| seed != "random").unwrap_or("0".into()),
        );
        for name in [
            "PYTHONDONTWRITEBYTECODE",
            "PYTHONOPTIMIZE",
            "PYTHONINSPECT",
            "PYTEST_CURRENT_TEST",
            "COVERAGE_PROCESS_START",
        ] {
            command.env_remove(name);
        }
        Ok(command)
    }

    fn job<'a>(&self, setup: &'a Setup, root: &'a Path, folder: &RepoPath, files: &[&RepoPath]) -> Job<'a> {
        Job {
            action: self.action(),
            root,
            folder: root.join(folder.as_path()).components().collect(),
            events: self.place.scratch.join("events.jsonl"),
            files: files.iter().map(ToString::to_string).collect(),
            only: None,
            may_stop: false,
            watch_checks: false,
            test_code: &setup.test_code,
            changed: &setup.changed,
        }
    }

    /// The job's events, and how its process ended.
    fn perform(&mut self, job: &Job, bounds: Bounds, may_hurry: bool, log: &mut Log) -> Result<(Vec<u8>, Ending)> {
        let text = serde_json::to_vec(job).map_err(|_| {
            Error::new(Kind::Io, "the checkout's path is not UTF-8", "name another folder in WITNESS_CACHE")
        })?;
        std::fs::write(self.job_file(), text).at("write", &self.job_file())?;
        std::fs::write(&job.events, "").at("write", &job.events)?;
        log.note(&format!("{} {}", job.action, job.files.join(" ")));
        if may_hurry {
            self.warm_up()?;
        }
        let ending = match self.warm.take_if(|_| may_hurry) {
            Some(parent) => {
                let ending;
                (ending, self.warm) = parent.fork(bounds, log)?;
                ending
            }
            None => {
                let mut command = self.command("once")?;
                command.arg("");
                process::Running::start(command)?.watch(bounds, &mut |line| {
                    log.line(line);
                    process::Flow::Continue
                })?
            }
        };
        Ok((std::fs::read(&job.events).at("read", &job.events)?, ending))
    }
}

impl Session for PythonSession {
    fn warm_up(&mut self) -> Result<()> {
        if self.may_fork && self.warm.is_none() {
            self.warm = WarmParent::start(self.command("warm")?)?;
            self.may_fork = self.warm.is_some();
        }
        Ok(())
    }

    fn test(&mut self, run: &Run, log: &mut Log) -> Result<Observation> {
        let (setup, root, allowance) = (self.setup.clone(), self.place.root.clone(), Allowance::new(run.bounds));
        let only = if let Pick::Only(tests) = run.pick { Some(tests) } else { None };
        let mut by_root: BTreeMap<RepoPath, Vec<&RepoPath>> = BTreeMap::new();
        for module in
            run.modules.iter().filter(|module| only.is_none_or(|tests| tests.iter().any(|test| test.file == **module)))
        {
            by_root.entry(layout::root_of(&setup.project, module)).or_default().push(module);
        }
        let mut seen = Observation::default();
        for (folder, files) in by_root {
            let job = Job {
                only: only.map(|tests| tests.iter().map(|test| (test.file.to_string(), &*test.name)).collect()),
                may_stop: run.may_stop,
                watch_checks: run.watch_checks,
                ..self.job(&setup, &root, &folder, &files)
            };
            let (events, ending) = self.perform(&job, allowance.left(), run.may_hurry, log)?;
            let mut part = events::observation(&events, ending, &log.last_words());
            if let Some(Trouble::Broken(message)) = part
                .trouble
                .as_mut()
                .filter(|_| events.starts_with(br#"{"event": "broken", "message": "pytest stopped"#))
            {
                *message += &format!(": {}", log.first_error());
            }
            seen.extend(part);
            let has_stopped = run.may_stop && seen.tests.iter().any(|test| test.status == Status::Assertion);
            if has_stopped || matches!(seen.trouble, Some(Trouble::Timeout | Trouble::Memory)) {
                break;
            }
        }
        Ok(seen)
    }

    fn compiled(&mut self, path: &RepoPath, log: &mut Log) -> Result<Option<String>> {
        let (setup, root) = (self.setup.clone(), self.place.root.clone());
        let job = Job { action: "compile", ..self.job(&setup, &root, &RepoPath::default(), &[path]) };
        let bounds = Bounds { time: std::time::Duration::from_secs(120), memory: None };
        Ok(events::digest(&self.perform(&job, bounds, self.warm.is_some(), log)?.0))
    }
}
