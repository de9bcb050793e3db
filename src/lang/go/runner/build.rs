//! Runs one `go` build, with the files that a mutant or a probe needs laid over the checkout's.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use bstr::ByteSlice;
use itertools::Itertools;

use super::GoRunner;
use super::switch::SWITCH_FUNCTION;
use super::unused::{UnusedName, mended};
use crate::error::{At, Result};
use crate::lang::braces::StackFrame;
use crate::lang::go::syntax::MARKING_FUNCTION;
use crate::observation::RunFailure;
use crate::path::RepoPath;
use crate::process::{self, Bounds, Log};
use crate::runner::{BuildFailure, BuildResult, CompileError, WorkerDirs, overrun};

/// A mend may bring more unused names to light.
const MOST_MENDS: usize = 6;

/// With one of these errors, the folder only has nothing to build here.
const NOTHING_TO_BUILD: [&str; 3] = [
    "no Go files",
    "no non-test Go files",
    "build constraints exclude all Go files",
];

/// The builds of one state of the checkout.
pub struct GoBuild<'a> {
    runner: &'a GoRunner,
    dirs: &'a WorkerDirs,
    /// These folders hold edited files. Where there are none, the commit's code is built as it is.
    edited_packages: BTreeSet<RepoPath>,
    /// Go reads each of these files from another place. An empty place hides the file.
    replaced: BTreeMap<PathBuf, PathBuf>,
}

impl<'a> GoBuild<'a> {
    pub fn new(runner: &'a GoRunner, dirs: &'a WorkerDirs, edited: &[&RepoPath]) -> Result<Self> {
        let mut build = Self {
            runner,
            dirs,
            edited_packages: edited.iter().map(|path| path.parent()).collect(),
            replaced: BTreeMap::new(),
        };
        for path in edited.iter().filter(|path| path.extension() == "go") {
            let place = dirs.root.join(path.as_path());
            let Ok(text) = fs::read(&place) else { continue };
            if text.trim_ascii().is_empty() {
                // The revert of a new file leaves it empty, which Go takes for an error.
                build.replaced.insert(place, PathBuf::new());
            } else if text.contains_str(MARKING_FUNCTION) || text.contains_str(SWITCH_FUNCTION) {
                // By its name, this file's `init` runs before the package's own.
                build.replace(
                    &path.parent().join("0_witness_support.go"),
                    &support_source(&text),
                )?;
            }
        }
        Ok(build)
    }

    /// `arguments` follow `go <verb>`, which is run in the package's folder.
    pub fn run(
        &mut self,
        verb: &str,
        package: &RepoPath,
        arguments: &[&str],
        log: &mut Log,
    ) -> Result<BuildResult> {
        if !self.dirs.root.join(package.as_path()).is_dir() {
            return Ok(Ok(()));
        }
        let mut mends = 0;
        loop {
            let mut output = Vec::new();
            let command = self.command(verb, package, arguments)?;
            let bounds = Bounds::of_time(self.runner.build_timeout);
            let ending = process::run(command, bounds, log, &mut |line| {
                output.push(line.to_str_lossy().into_owned())
            })?;
            let is_empty =
                |first: &String| NOTHING_TO_BUILD.iter().any(|words| first.contains(words));
            if ending.is_success() || (output.len() == 1 && is_empty(&output[0])) {
                return Ok(Ok(()));
            }
            mends += 1;
            if self.edited_packages.is_empty()
                || mends > MOST_MENDS
                || !self.mend(package, &output)?
            {
                return Ok(Err(BuildFailure {
                    cause: overrun(ending).unwrap_or_else(|| RunFailure::Broken(reason(&output))),
                    errors: self.errors(package, &output),
                    exit_status: None,
                }));
            }
            log.note("with a use for each name that the edit left unused");
        }
    }

    /// Returns the option that has Go read the replaced files, if there are any.
    pub fn overlay_option(&self) -> Option<String> {
        (!self.replaced.is_empty()).then(|| format!("-overlay={}", self.overlay_file().display()))
    }

    fn overlay_file(&self) -> PathBuf {
        self.dirs.scratch.join("overlay.json")
    }

    fn command(&self, verb: &str, package: &RepoPath, arguments: &[&str]) -> Result<Command> {
        let mut command = self.runner.command(verb, self.dirs, package);
        if let Some(option) = self.overlay_option() {
            let file = self.overlay_file();
            let replaced = self
                .replaced
                .iter()
                .map(|(from, to)| (from.to_string_lossy(), to.to_string_lossy()));
            let overlay = serde_json::json!({ "Replace": BTreeMap::from_iter(replaced) });
            fs::write(&file, overlay.to_string()).at("write", &file)?;
            command.arg(option);
        }
        for edited in &self.edited_packages {
            // This lifts the limit of ten errors. Go takes the folder only as a relative path.
            let to_root = "../".repeat(package.upwards().count() - 1);
            command.arg(format!("-gcflags=./{to_root}{edited}=-e"));
        }
        command.args(arguments);
        Ok(command)
    }

    /// Places each error at the start of its line in the checkout, since a mend moves no line.
    fn errors(&self, package: &RepoPath, output: &[String]) -> Vec<CompileError> {
        let place_of = |line: &str| {
            let (file, rest) = line.split_once(".go:")?;
            let frame = StackFrame {
                file: self.path_of(package, &format!("{file}.go"))?,
                line: rest.split(':').next()?.parse().ok()?,
            };
            // The parser may stumble long after the code that misled it, and a build of a mutant's
            // own may be able to mend its unused names.
            let is_to_blame = !rest.contains("syntax error") && UnusedName::in_line(line).is_none();
            frame
                .start_of_line(&self.dirs.root)
                .filter(|_place| is_to_blame)
        };
        let error = |line: &String| CompileError {
            message: line.trim_start_matches("./").to_owned(),
            places: Vec::from_iter(place_of(line)),
        };
        telling_errors(output).into_iter().map(error).collect()
    }

    /// Returns whether the only errors were unused names, and each has been given a use.
    fn mend(&mut self, package: &RepoPath, output: &[String]) -> Result<bool> {
        let errors = output.iter().filter(|line| is_error(line));
        let Some(unused) = errors
            .map(|line| UnusedName::in_line(line))
            .collect::<Option<Vec<_>>>()
        else {
            return Ok(false);
        };
        for (file, names) in unused.iter().into_group_map_by(|name| &name.file) {
            let Some(path) = self.path_of(package, file) else {
                return Ok(false);
            };
            let place = self.dirs.root.join(path.as_path());
            let text = fs::read(self.replaced.get(&place).unwrap_or(&place)).unwrap_or_default();
            let Some(text) = mended(text, &names) else {
                return Ok(false);
            };
            self.replace(&path, &text)?;
        }
        Ok(!unused.is_empty())
    }

    /// The compiler names a file by where it read it, from the package's folder if that is shorter.
    fn path_of(&self, package: &RepoPath, written: &str) -> Option<RepoPath> {
        let read = self
            .dirs
            .root
            .join(package.as_path())
            .join(written)
            .canonicalize()
            .ok()?;
        RepoPath::within(&self.replacements(), &read).or(RepoPath::within(&self.dirs.root, &read))
    }

    fn replacements(&self) -> PathBuf {
        self.dirs.scratch.join("replaced")
    }

    fn replace(&mut self, path: &RepoPath, text: &[u8]) -> Result<()> {
        let folder = self.replacements().join(path.parent().as_path());
        fs::create_dir_all(&folder).at("create", &folder)?;
        let file = self.replacements().join(path.as_path());
        fs::write(&file, text).at("write", &file)?;
        self.replaced
            .insert(self.dirs.root.join(path.as_path()), file);
        Ok(())
    }
}

fn is_error(line: &str) -> bool {
    line.contains(".go:") && !line.starts_with(['#', '\t']) && !line.ends_with("too many errors")
}

/// An unused name is to blame only where nothing else is wrong, since it might be mended.
fn telling_errors(output: &[String]) -> Vec<&String> {
    let errors = output.iter().filter(|line| is_error(line));
    let (unused, others): (Vec<_>, Vec<_>) =
        errors.partition(|line| UnusedName::in_line(line).is_some());
    if others.is_empty() { unused } else { others }
}

fn reason(output: &[String]) -> String {
    let first = telling_errors(output)
        .first()
        .copied()
        .or(output.iter().find(|line| !line.starts_with('#')));
    first.map_or("the build failed".to_owned(), |line| {
        line.trim_start_matches("./").to_owned()
    })
}

/// Returns a file with the functions that probes and switches call, for the package of this source.
fn support_source(source: &[u8]) -> Vec<u8> {
    let clause = source
        .lines()
        .find(|line| line.starts_with(b"package "))
        .unwrap_or_default();
    [clause, b"\n", include_bytes!("support.go.txt")].concat()
}
