//! Runs one cargo build, and reads from its JSON messages what it made or why it failed.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use bstr::ByteSlice;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Artifact, Message};

use super::commands::Cargo;
use crate::error::Result;
use crate::lang::rust::layout::CargoPackage;
use crate::lang::rust::lists::NAMES;
use crate::observation::RunFailure;
use crate::path::RepoPath;
use crate::process::{Bounds, Ending, Flow, Log, Running};
use crate::runner::{BuildFailure, CompileError, ErrorsWanted, overrun};

const STATUS_OF_A_FAILED_BUILD: i32 = 101;

pub type CargoResult = Result<BuildOutput, BuildFailure>;

#[derive(Default)]
pub struct BuildOutput {
    pub binaries: Vec<TestBinary>,
    /// This holds the root file of each target that was compiled.
    pub roots: HashSet<RepoPath>,
}

#[derive(Clone, Debug)]
pub struct TestBinary {
    /// This is the root file of the target that it was built from.
    pub root: RepoPath,
    pub path: PathBuf,
    /// This is the environment that cargo would run it in. It is empty if that is not known.
    pub environment: BTreeMap<OsString, OsString>,
    /// Cargo would start it by this command, unless that is empty.
    pub runner: Vec<OsString>,
}

/// Runs a cargo command that was given `--message-format=json`.
pub fn run_build(
    cargo: &Cargo,
    command: Command,
    package: &CargoPackage,
    log: &mut Log,
) -> Result<CargoResult> {
    let bounds = Bounds::of_time(cargo.setup.build_timeout);
    let mut reader = MessageReader {
        cargo,
        package,
        output: BuildOutput::default(),
        compiler_errors: Vec::new(),
        first_cargo_error: None,
    };
    log.command(&command);
    let ending = Running::start(command)?.watch(bounds, &mut |line| {
        reader.read_line(line, log);
        // The compiler would go on to check the rest of the crate, and cargo its other jobs.
        if cargo.errors_wanted == ErrorsWanted::First && !reader.compiler_errors.is_empty() {
            Flow::Done(STATUS_OF_A_FAILED_BUILD)
        } else {
            Flow::Continue
        }
    })?;
    if ending.is_success() {
        Ok(Ok(reader.output))
    } else {
        Ok(Err(reader.failure(ending, log)))
    }
}

struct MessageReader<'a> {
    cargo: &'a Cargo,
    package: &'a CargoPackage,
    output: BuildOutput,
    compiler_errors: Vec<Diagnostic>,
    /// Cargo prints its own errors as plain text.
    first_cargo_error: Option<String>,
}

impl MessageReader<'_> {
    fn read_line(&mut self, line: &[u8], log: &mut Log) {
        match serde_json::from_slice(line) {
            Ok(Message::CompilerArtifact(artifact)) => self.read_artifact(artifact),
            Ok(Message::CompilerMessage(compiler)) => self.read_diagnostic(compiler.message, log),
            Ok(_) => {}
            Err(_) => {
                log.line(line);
                if self.first_cargo_error.is_none() && line.starts_with(b"error") {
                    self.first_cargo_error = Some(line.to_str_lossy().into_owned());
                }
            }
        }
    }

    fn read_artifact(&mut self, artifact: Artifact) {
        let source = artifact.target.src_path.as_std_path();
        let Some(root) = RepoPath::within(&self.cargo.dirs.root, source) else {
            return;
        };
        if artifact.profile.test
            && let Some(executable) = artifact.executable
        {
            self.output.binaries.push(TestBinary {
                root: root.clone(),
                path: executable.into(),
                environment: BTreeMap::new(),
                runner: Vec::new(),
            });
        }
        self.output.roots.insert(root);
    }

    fn read_diagnostic(&mut self, diagnostic: Diagnostic, log: &mut Log) {
        if let DiagnosticLevel::Error | DiagnosticLevel::Ice = diagnostic.level {
            let rendered = diagnostic.rendered.as_deref().unwrap_or_default();
            log.line(rendered.as_bytes());
            self.compiler_errors.push(diagnostic);
        }
    }

    fn failure(&self, ending: Ending, log: &Log) -> BuildFailure {
        let errors = self.compiler_errors.iter();
        BuildFailure {
            cause: overrun(ending).unwrap_or_else(|| RunFailure::Broken(self.reason(log))),
            exit_status: ending.status(),
            errors: errors.filter_map(|error| self.locate(error)).collect(),
        }
    }

    /// Says in one line why the build failed.
    fn reason(&self, log: &Log) -> String {
        if let Some(error) = self.compiler_errors.first() {
            return match error.spans.first() {
                Some(span) => format!("{}: {}", span.file_name, error.message),
                None => error.message.clone(),
            };
        }
        match &self.first_cargo_error {
            Some(error) => error.clone(),
            None => log.last_words(),
        }
    }

    /// Returns `None` for an error that points at no code.
    fn locate(&self, error: &Diagnostic) -> Option<CompileError> {
        let primary = error.spans.iter().find(|span| span.is_primary)?;
        let code = error.code.as_ref().map(|code| code.code.as_str());
        let is_clash = code.is_some_and(|code| NAMES.clash_errors.contains(code));

        let mut places = Vec::new();
        if !is_clash {
            let through_macro_calls =
                std::iter::successors(Some(primary), |span| Some(&span.expansion.as_ref()?.span));
            for span in through_macro_calls {
                if let Some(path) = self.find_file(&span.file_name) {
                    places.push((path, span.byte_start as usize));
                }
            }
        }
        Some(CompileError {
            message: format!("{}: {}", primary.file_name, error.message),
            places,
        })
    }

    /// The compiler names a file from the top of the workspace, which is where the lock file lies.
    fn find_file(&self, written: &str) -> Option<RepoPath> {
        let has_lock_file = |folder: &RepoPath| {
            let folder = self.cargo.dirs.root.join(folder.as_path());
            folder.join("Cargo.lock").exists()
        };
        let folders = self.package.folder.upwards();
        folders
            .skip_while(|folder| !has_lock_file(folder))
            .filter_map(|folder| folder.resolve(written))
            .find(|path| self.cargo.setup.project.tree.has(path))
    }
}
