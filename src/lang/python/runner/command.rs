//! The command that starts the reporter in a checkout, and its environment.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::interpreter::DROP_CURRENT_FOLDER;
use super::job::{in_checkout, job_file};
use super::setup::PythonSetup;
use crate::error::{Error, ErrorKind, Result};
use crate::path::RepoPath;
use crate::runner::WorkerDirs;
use crate::settings::PythonRunner;

/// These variables of the user's would change how the tests run, or what they leave behind.
const REMOVED_VARIABLES: &[&str] = &[
    "PYTHONDONTWRITEBYTECODE",
    "PYTHONOPTIMIZE",
    "PYTHONINSPECT",
    "PYTEST_CURRENT_TEST",
    "COVERAGE_PROCESS_START",
];

/// Returns a command that starts the reporter, which is installed in the folder `reporter`. It
/// lacks its last argument: a warm parent's token, or an empty one for a process that does one job.
pub fn start_reporter(setup: &PythonSetup, dirs: &WorkerDirs, reporter: &Path) -> Result<Command> {
    let program = format!("{DROP_CURRENT_FOLDER}; from witness_reporter.main import main; main()");
    let user_tree = setup.project.repo.workdir().unwrap_or(Path::new(""));

    let roots = setup.import_roots.iter();
    let roots: Vec<PathBuf> = roots.map(|root| in_checkout(dirs, root)).collect();

    let mut command = dirs.command(&setup.interpreter.path, &RepoPath::default());
    command
        .args(["-c", &program])
        .arg(job_file(dirs))
        .env(
            "PYTHONPATH",
            join(import_path(&roots, dirs, reporter), dirs)?,
        )
        .env("PATH", join(program_path(setup), dirs)?)
        .env("PYTHONPYCACHEPREFIX", bytecode_folder(setup))
        .env("PYTHONHASHSEED", hash_seed())
        .env("WITNESS_IMPORT_ROOTS", join(roots, dirs)?)
        .env("WITNESS_CHECKOUT", &dirs.root)
        .env("WITNESS_USER_TREE", user_tree);
    for name in REMOVED_VARIABLES {
        command.env_remove(name);
    }
    Ok(command)
}

/// Returns the command by which a user would run these modules from this folder.
pub fn plain(
    setup: &PythonSetup,
    dirs: &WorkerDirs,
    folder: &RepoPath,
    modules: &[RepoPath],
) -> Result<Command> {
    let mut command = dirs.command(&setup.interpreter.path, folder);
    match setup.runner {
        PythonRunner::Pytest => {
            let cache = format!("cache_dir={}", dirs.temp.join("pytest-cache").display());
            command.args(["-m", "pytest", "-q", "-o", &cache])
        }
        PythonRunner::Unittest => command.args(["-m", "unittest"]),
    };
    // A part of the tests would miss a floor on coverage.
    if setup.runner == PythonRunner::Pytest && setup.interpreter.has_pytest_cov {
        command.arg("--no-cov");
    }
    command
        .args(
            modules
                .iter()
                .map(|module| dirs.root.join(module.as_path())),
        )
        .env("PATH", join(program_path(setup), dirs)?)
        .env("PYTHONDONTWRITEBYTECODE", "1")
        .env("COVERAGE_FILE", dirs.temp.join("coverage"));
    Ok(command)
}

fn bytecode_folder(setup: &PythonSetup) -> PathBuf {
    setup.cache.join("bytecode")
}

/// Returns the folder that holds the bytecode of this checkout's modules, and of no others.
pub fn bytecode_of_checkout(setup: &PythonSetup, dirs: &WorkerDirs) -> PathBuf {
    let from_root = dirs.root.strip_prefix("/").unwrap_or(&dirs.root);
    bytecode_folder(setup).join(from_root)
}

/// Returns the module that this bytecode stands for. Any other file stands for itself.
pub fn source_of(setup: &PythonSetup, file: &Path) -> PathBuf {
    let (Some(folder), Some(module)) = (file.parent(), file.file_prefix()) else {
        return file.to_owned();
    };
    if file.extension() != Some("pyc".as_ref()) {
        return file.to_owned();
    }
    let folder = match folder.strip_prefix(bytecode_folder(setup)) {
        Ok(from_root) => Path::new("/").join(from_root),
        Err(_) => folder.with_file_name(""),
    };
    folder.join(module).with_extension("py")
}

fn import_path(roots: &[PathBuf], dirs: &WorkerDirs, reporter: &Path) -> Vec<PathBuf> {
    let mut folders = vec![reporter.to_owned()];
    folders.extend_from_slice(roots);
    for entry in env::split_paths(&env::var_os("PYTHONPATH").unwrap_or_default()) {
        if !entry.as_os_str().is_empty() {
            // A relative entry means a folder of the tree that the tests run in.
            folders.push(dirs.root.join(entry));
        }
    }
    folders
}

/// Puts a virtual environment's programs first, as activating it would.
fn program_path(setup: &PythonSetup) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    if let Some(programs) = setup.interpreter.environment_programs() {
        folders.push(programs.to_owned());
    }
    folders.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    folders
}

/// Returns a fixed seed, so that sets have the same order in every run.
fn hash_seed() -> OsString {
    match env::var_os("PYTHONHASHSEED") {
        Some(seed) if seed != "random" => seed,
        _ => "0".into(),
    }
}

fn join(folders: Vec<PathBuf>, dirs: &WorkerDirs) -> Result<OsString> {
    env::join_paths(folders).map_err(|_| {
        let message = format!(
            "Python cannot import from a path with a colon: {}",
            dirs.root.display()
        );
        Error::new(
            ErrorKind::UnsupportedRepository,
            message,
            "rename that folder",
        )
    })
}
