//! The commands that start each runner, and the scripts that they are given.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;

use super::{NodeRunner, package_folders};
use crate::error::{At, Error, Result};
use crate::lang::javascript::package::{TestCommand, TestTool};
use crate::path::RepoPath;
use crate::runner::WorkerDirs;
use crate::syntax::notation::NAME_SEPARATOR;
use crate::test_id::TestId;

/// This is the name and the text of each file.
const SCRIPTS: [(&str, &str); 8] = [
    ("events.cjs", include_str!("scripts/events.cjs")),
    ("held-files.cjs", include_str!("scripts/held-files.cjs")),
    ("jest.cjs", include_str!("scripts/jest.cjs")),
    ("jest-caches.cjs", include_str!("scripts/jest-caches.cjs")),
    ("leftovers.cjs", include_str!("scripts/leftovers.cjs")),
    ("node.mjs", include_str!("scripts/node.mjs")),
    ("vitest.mjs", include_str!("scripts/vitest.mjs")),
    ("warm.cjs", include_str!("scripts/warm.cjs")),
];

/// An older vitest cannot be told to leave snapshots alone, and does so unless it is told otherwise.
const FIRST_VITEST_WITH_UPDATE_NONE: [u32; 2] = [4, 1];

fn script_folder(dirs: &WorkerDirs) -> PathBuf {
    dirs.scratch.join("scripts")
}

/// The reporters write to this file, which lies beside them.
pub fn events_file(dirs: &WorkerDirs) -> PathBuf {
    script_folder(dirs).join("events.jsonl")
}

pub fn empty_events(dirs: &WorkerDirs) -> Result<()> {
    let file = events_file(dirs);
    fs::write(&file, "").at("write", &file)
}

pub fn install_scripts(dirs: &WorkerDirs) -> Result<()> {
    let folder = script_folder(dirs);
    fs::create_dir_all(&folder).at("create", &folder)?;
    for (name, text) in SCRIPTS {
        fs::write(folder.join(name), text).at("write", &folder)?;
    }
    Ok(())
}

/// Returns a command that runs these modules and writes their events. If `only` has tests, then only
/// those with such titles run.
pub fn reporting(
    runner: &NodeRunner,
    test: &TestCommand,
    dirs: &WorkerDirs,
    modules: &[RepoPath],
    only: &[TestId],
) -> Result<Command> {
    let mut command = start(runner, test, dirs)?;
    command
        .args(reporter_options(test.tool, dirs))
        .args(title_filter(test.tool, only))
        .args(last_arguments(test, dirs, modules));
    Ok(command)
}

/// Returns a command that loads the runner, and then does each job that [`write_job`] puts on file.
pub fn warm(test: &TestCommand, dirs: &WorkerDirs) -> Result<Command> {
    let mut command = node(test, dirs)?;
    if test.tool == TestTool::Node {
        // Node hands its own options on to the process of each module.
        command.args(&test.options);
    }
    command
        .arg(script_folder(dirs).join("warm.cjs"))
        .arg(test.tool.name())
        .arg(script(&dirs.root, test).unwrap_or_default())
        .arg(&dirs.root);
    Ok(command)
}

/// With `skips_tests`, the modules are only loaded.
pub fn write_job(
    runner: &NodeRunner,
    test: &TestCommand,
    dirs: &WorkerDirs,
    modules: &[RepoPath],
    skips_tests: bool,
) -> Result<()> {
    let mut options = tool_options(runner, test);
    options.extend(reporter_options(test.tool, dirs));
    if skips_tests {
        options.push("--testNamePattern=(?!)".to_owned());
    }
    if test.tool == TestTool::Jest {
        options.push("--openHandlesTimeout=0".to_owned());
    }
    let modules = last_arguments(test, dirs, modules);
    let modules = modules.iter().map(|module| module.to_string_lossy());
    let job = serde_json::json!({ "options": options, "modules": Vec::from_iter(modules) });
    let file = script_folder(dirs).join("job.json");
    fs::write(&file, job.to_string()).at("write", &file)
}

fn reporter_options(tool: TestTool, dirs: &WorkerDirs) -> Vec<String> {
    let reporter = |name: &str| script_folder(dirs).join(name).display().to_string();
    match tool {
        TestTool::Vitest => vec![format!("--reporter={}", reporter("vitest.mjs"))],
        TestTool::Jest => vec![
            format!("--reporters={}", reporter("jest.cjs")),
            format!("--cacheDirectory={}", dirs.scratch.join("jest").display()),
        ],
        TestTool::Node => vec![format!("--test-reporter={}", reporter("node.mjs"))],
    }
}

fn title_filter(tool: TestTool, tests: &[TestId]) -> Option<String> {
    if tests.is_empty() {
        return None;
    }
    let own_titles = tests
        .iter()
        .filter_map(|test| test.name().rsplit(NAME_SEPARATOR).next());
    let titles = own_titles.map(regex::escape).join("|");
    Some(match tool {
        TestTool::Node => format!("--test-name-pattern=^({titles})$"),
        // These match a test's title with those of its groups before it.
        TestTool::Vitest | TestTool::Jest => format!("--testNamePattern=(^| )({titles})$"),
    })
}

/// Returns a command that runs these modules with the runner's own reporter.
pub fn plain(
    runner: &NodeRunner,
    test: &TestCommand,
    dirs: &WorkerDirs,
    modules: &[RepoPath],
) -> Result<Command> {
    let mut command = start(runner, test, dirs)?;
    command.args(last_arguments(test, dirs, modules));
    Ok(command)
}

/// Returns a command that finds the programs of the installed packages, as a script would.
pub fn in_package(program: &str, dirs: &WorkerDirs, package: &RepoPath) -> Result<Command> {
    let own = package_folders(&dirs.root, package).map(|folder| folder.join(".bin"));
    let users = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(own.chain(env::split_paths(&users))).map_err(Error::internal)?;
    let mut command = dirs.command(program, package);
    // With these, a run would report to the test process that started witness.
    command
        .env("PATH", path)
        .env_remove("NODE_TEST_CONTEXT")
        .env_remove("NODE_V8_COVERAGE");
    Ok(command)
}

fn node(test: &TestCommand, dirs: &WorkerDirs) -> Result<Command> {
    let mut command = in_package("node", dirs, &test.folder)?;
    command
        .envs(test.variables.iter().cloned())
        .args(&test.node_options);
    Ok(command)
}

fn start(runner: &NodeRunner, test: &TestCommand, dirs: &WorkerDirs) -> Result<Command> {
    let mut command = node(test, dirs)?;
    command
        .args(script(&dirs.root, test))
        .args(tool_options(runner, test));
    if test.tool == TestTool::Jest {
        command.arg("--forceExit");
    }
    Ok(command)
}

fn tool_options(runner: &NodeRunner, test: &TestCommand) -> Vec<String> {
    let mut options = match test.tool {
        TestTool::Vitest => vec![
            "run",
            "--coverage.enabled=false",
            "--allowOnly",
            "--bail=0",
            "--passWithNoTests",
        ],
        TestTool::Jest => vec![
            "--ci",
            "--coverage=false",
            "--runInBand",
            "--watchman=false",
            "--bail=0",
        ],
        TestTool::Node => vec!["--test"],
    };
    if test.tool == TestTool::Vitest && runner.is_at_least(test.tool, FIRST_VITEST_WITH_UPDATE_NONE)
    {
        options.push("--update=none");
    }
    let own = options.into_iter().map(str::to_owned);
    own.chain(test.options.iter().cloned()).collect()
}

/// Returns the file that starts the runner, unless that is Node itself.
fn script(root: &Path, test: &TestCommand) -> Option<PathBuf> {
    let name = match test.tool {
        TestTool::Vitest => "vitest.mjs",
        TestTool::Jest => "bin/jest.js",
        TestTool::Node => return None,
    };
    let mut scripts =
        package_folders(root, &test.folder).map(|folder| folder.join(test.tool.name()).join(name));
    Some(scripts.find(|one| one.exists()).unwrap_or(name.into()))
}

fn last_arguments(test: &TestCommand, dirs: &WorkerDirs, modules: &[RepoPath]) -> Vec<PathBuf> {
    let mut arguments = Vec::new();
    if test.tool == TestTool::Jest {
        arguments.push("--runTestsByPath".into());
    }
    arguments.extend(
        modules
            .iter()
            .map(|module| dirs.root.join(module.as_path())),
    );
    arguments
}
