//! Says whether tests that fail in a checkout pass in the user's own tree.
//!
//! That tells a fault of the project's from one of witness's. The tests are run there by the plain
//! command, and the kernel keeps them from writing to the repository.

use bstr::ByteSlice;

use super::worker::WorkerSpec;
use crate::error::{ErrorKind, Result};
use crate::process::{self, Ending, Log};
use crate::runner::WorkerDirs;

/// These are the words for the error that a write to the tree ends in.
const WRITE_REFUSED: &str = "Permission denied";
/// A shell gives this status for a program that is not there.
const NOT_STARTED: i32 = 127;

/// Returns a clause for the baseline's detail, unless the user's tree is at another commit.
pub fn compare(spec: &WorkerSpec, worker: &WorkerDirs, log: &mut Log) -> Result<Option<String>> {
    let (repo, tree) = (&spec.project.repo, spec.project.tree.id);
    let Some(root) = repo.workdir() else {
        return Ok(None);
    };
    let is_at_commit = repo.head()?.is_some_and(|head| head.tree == tree);
    let is_same = repo.working_tree().is_ok_and(|working| working == tree);
    if !is_at_commit && !is_same {
        return Ok(None);
    }

    let dirs = WorkerDirs {
        root: root.to_owned(),
        ..worker.clone()
    };
    let protected = [root, repo.common_dir()];
    let allowed = [&*dirs.scratch, &*dirs.temp];
    let Some(ending) = process::without_writes_to(&protected, &allowed, || run(spec, &dirs, log))
    else {
        return Ok(Some(
            "run them in your working tree, to see whether they fail there too".to_owned(),
        ));
    };
    let clause = match ending? {
        Ending::Exited(0) if is_same => {
            "the same tests pass in your working tree, so either they need a file that git \
             ignores, which `setup` can supply, or witness is at fault"
        }
        Ending::Exited(0) => {
            "the same tests pass in your working tree, so they may need its uncommitted changes"
        }
        Ending::Exited(NOT_STARTED) => "their command could not be started in your working tree",
        Ending::Exited(_) if log.bytes().contains_str(WRITE_REFUSED) => {
            "they could not be tried in your working tree, as they would write to it"
        }
        Ending::Exited(_) => "they fail in your working tree too",
        Ending::TimedOut | Ending::OutOfMemory => "they did not finish in your working tree",
    };
    Ok(Some(clause.to_owned()))
}

/// Returns how the first command that failed ended, or else a success.
fn run(spec: &WorkerSpec, dirs: &WorkerDirs, log: &mut Log) -> Result<Ending> {
    let bounds = spec.bounds(spec.context.baseline_time());
    for command in spec.runner.plain_commands(dirs, &spec.modules)? {
        let ending = match process::run(command, bounds, log, &mut |_| {}) {
            // A program that only `setup` makes is not there.
            Err(error) if error.kind == ErrorKind::Io => Ending::Exited(NOT_STARTED),
            other => other?,
        };
        if !ending.is_success() {
            return Ok(ending);
        }
    }
    Ok(Ending::Exited(0))
}
