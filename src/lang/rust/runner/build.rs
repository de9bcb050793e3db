//! Builds test binaries with cargo, and learns how cargo would run them.

use std::collections::{BTreeSet, HashSet};
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use bstr::ByteSlice;
use cargo_metadata::Message;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};

use super::CargoSetup;
use crate::error::{At, Result};
use crate::lang::rust::layout::{Package, Target, TargetKind};
use crate::observation::RunFailure;
use crate::path::RepoPath;
use crate::process::{Bounds, Flow, Log, Running};
use crate::runner::{BuildFailure, CompileError, WorkerDirs, overrun};

/// Unlike `RUSTFLAGS`, a wrapper keeps the project's flags and leaves dependencies alone.
const CAP_LINTS: &str = "#!/bin/sh\nexec \"$@\" --cap-lints=allow\n";

/// Stands where cargo would start a test binary, and notes the environment that it was given.
const NOTE_ENVIRONMENT: &str =
    r#"{ cat /proc/$$/environ || env -0; } > "$0/${1##*/}.env" 2> /dev/null"#;

/// Errors of duplicate definitions, which can come of putting two versions of a function side by side.
const CLASHES: &[&str] = &["E0119", "E0201", "E0428", "E0592", "E0034"];

pub struct Builder {
    setup: Arc<CargoSetup>,
    place: WorkerDirs,
}

#[derive(Clone, Debug)]
pub struct Binary {
    pub root: RepoPath,
    pub path: PathBuf,
    pub environment: Vec<(OsString, OsString)>,
}

#[derive(Default)]
pub struct BuildOutput {
    pub binaries: Vec<Binary>,
    /// The root file of each target that was compiled.
    pub roots: HashSet<RepoPath>,
}

fn selector(target: &Target) -> Vec<&str> {
    match target.kind {
        TargetKind::Lib => vec!["--lib"],
        TargetKind::Bin => vec!["--bin", &target.name],
        TargetKind::Test => vec!["--test", &target.name],
    }
}

impl Builder {
    pub fn new(setup: Arc<CargoSetup>, place: WorkerDirs) -> Result<Self> {
        let wrapper = place.scratch.join("cap-lints");
        if std::fs::read(&wrapper).ok().as_deref() != Some(CAP_LINTS.as_bytes())
            || !is_executable(&wrapper)
        {
            std::fs::write(&wrapper, CAP_LINTS)
                .and_then(|()| std::fs::set_permissions(&wrapper, PermissionsExt::from_mode(0o755)))
                .at("write", &wrapper)?;
        }
        Ok(Self { setup, place })
    }

    pub fn cargo(&self, verb: &str, package: &Package) -> Command {
        let target = self.place.scratch.join("target");
        let mut command = self.place.command("cargo", &package.folder);
        command.args([verb, "--color=never"]);
        command
            .env("CARGO_TARGET_DIR", &target)
            .env("CARGO_BUILD_BUILD_DIR", &target);
        command.env(
            "RUSTC_WORKSPACE_WRAPPER",
            self.place.scratch.join("cap-lints"),
        );
        // Enough for a backtrace, and much faster to build and link.
        let minor = self
            .setup
            .version
            .split('.')
            .nth(1)
            .and_then(|minor| minor.parse::<u32>().ok());
        let debug = if minor >= Some(71) {
            "line-tables-only"
        } else {
            "1"
        };
        command
            .env("CARGO_PROFILE_DEV_DEBUG", debug)
            .env("CARGO_PROFILE_TEST_DEBUG", debug);
        command
            .env("CARGO_BUILD_INCREMENTAL", "true")
            .env("RUST_BACKTRACE", "0");
        for name in [
            "CARGO_INCREMENTAL",
            "RUST_TEST_NOCAPTURE",
            "RUST_TEST_SHUFFLE",
            "RUST_TEST_SHUFFLE_SEED",
            "CARGO_MAKEFLAGS",
        ] {
            command.env_remove(name);
        }
        command.args(self.setup.feature_arguments(package, verb == "test"));
        command
    }

    /// Builds these targets of a package as tests.
    pub fn tests(
        &self,
        package: &Package,
        targets: &BTreeSet<usize>,
        cores: usize,
        log: &mut Log,
    ) -> Result<Result<BuildOutput, BuildFailure>> {
        let notes = tempfile::tempdir_in(&self.place.temp).at("write", &self.place.temp)?;
        let runner = toml::Value::from(vec![
            "sh",
            "-c",
            NOTE_ENVIRONMENT,
            &notes.path().to_string_lossy(),
        ]);
        let mut command = self.cargo("test", package);
        command.args(
            targets
                .iter()
                .flat_map(|&index| selector(&package.targets[index])),
        );
        command
            .arg("--config")
            .arg(format!("target.{:?}.runner={runner}", self.setup.host));
        command.args([
            "--message-format=json",
            "--jobs",
            &cores.to_string(),
            "--",
            "--list",
        ]);
        Ok(self.run(command, package, log)?.map(|mut built| {
            for binary in &mut built.binaries {
                let note = notes
                    .path()
                    .join(binary.path.file_name().unwrap_or_default())
                    .with_added_extension("env");
                let pairs = std::fs::read(note).unwrap_or_default();
                let pairs = pairs
                    .split_str("\0")
                    .filter_map(|pair| pair.split_once_str("="));
                binary.environment = pairs
                    .map(|(name, value)| {
                        (
                            OsStr::from_bytes(name).into(),
                            OsStr::from_bytes(value).into(),
                        )
                    })
                    .collect();
            }
            built
        }))
    }

    /// Sees whether a target that no test needs compiles.
    pub fn check(
        &self,
        package: &Package,
        target: &Target,
        verb: &str,
        log: &mut Log,
    ) -> Result<Result<BuildOutput, BuildFailure>> {
        let mut command = self.cargo(verb, package);
        command.args(selector(target)).arg("--message-format=json");
        self.run(command, package, log)
    }

    /// A digest of the target's MIR, with positions and the names of locals masked.
    pub fn mir(&self, package: &Package, target: &Target, log: &mut Log) -> Result<Option<String>> {
        // If cargo finds nothing to do, the file is still the one for these sources.
        let mut command = self.cargo("rustc", package);
        let identity = crate::digest([format!(
            "{:?} {:?}",
            target.root,
            command.get_args().collect::<Vec<_>>()
        )]);
        let file = self
            .place
            .scratch
            .join(format!("{:x}.mir", identity as u64));
        // Not in check mode: that leaves dependencies without the MIR of their generic functions.
        command
            .args(selector(target))
            .args(["--message-format=json", "--"]);
        command.arg(
            [OsStr::new("--emit=mir="), file.as_os_str()]
                .into_iter()
                .collect::<OsString>(),
        );
        let mir = self
            .run(command, package, log)?
            .ok()
            .and_then(|_| std::fs::read(file).ok());
        Ok(mir.map(|mir| {
            format!(
                "{:x}",
                crate::digest([super::mir::masked(&mir.to_str_lossy())])
            )
        }))
    }

    fn run(
        &self,
        command: Command,
        package: &Package,
        log: &mut Log,
    ) -> Result<Result<BuildOutput, BuildFailure>> {
        let (mut built, mut errors, mut complaint) = (BuildOutput::default(), Vec::new(), None);
        log.command(&command);
        let ending = Running::start(command)?.watch(
            Bounds {
                time: self.setup.build_timeout,
                memory: None,
            },
            &mut |line| {
                match serde_json::from_slice(line) {
                    Ok(Message::CompilerArtifact(artifact)) => {
                        let root = RepoPath::within(
                            &self.place.root,
                            artifact.target.src_path.as_std_path(),
                        );
                        let path = artifact
                            .executable
                            .filter(|_| artifact.profile.test)
                            .map(Into::into);
                        built
                            .binaries
                            .extend(root.clone().zip(path).map(|(root, path)| Binary {
                                root,
                                path,
                                environment: Vec::new(),
                            }));
                        built.roots.extend(root);
                    }
                    Ok(Message::CompilerMessage(said))
                        if matches!(
                            said.message.level,
                            DiagnosticLevel::Error | DiagnosticLevel::Ice
                        ) =>
                    {
                        log.line(
                            said.message
                                .rendered
                                .as_deref()
                                .unwrap_or_default()
                                .as_bytes(),
                        );
                        errors.push(said.message);
                    }
                    Ok(_) => {}
                    Err(_) => {
                        log.line(line);
                        complaint = complaint.take().or_else(|| {
                            line.starts_with(b"error")
                                .then(|| line.to_str_lossy().into_owned())
                        });
                    }
                }
                Flow::Continue
            },
        )?;
        if ending.is_success() {
            return Ok(Ok(built));
        }
        let first = errors.first().map(|error| match error.spans.first() {
            Some(span) => format!("{}: {}", span.file_name, error.message),
            None => error.message.clone(),
        });
        let failure = overrun(ending).unwrap_or_else(|| {
            RunFailure::Broken(first.or(complaint).unwrap_or_else(|| log.last_words()))
        });
        Ok(Err(BuildFailure {
            cause: failure,
            exit_status: ending.status(),
            errors: errors
                .iter()
                .filter_map(|error| self.locate(error, package))
                .collect(),
        }))
    }

    fn locate(&self, error: &Diagnostic, package: &Package) -> Option<CompileError> {
        let primary = error.spans.iter().find(|span| span.is_primary)?;
        let place = |span: &DiagnosticSpan| {
            let is_member = |folder: &RepoPath| {
                !self
                    .place
                    .root
                    .join(folder.as_path())
                    .join("Cargo.lock")
                    .exists()
            };
            let mut paths = package
                .folder
                .upwards()
                .skip_while(is_member)
                .filter_map(|folder| folder.resolve(&span.file_name));
            Some((
                paths.find(|path| self.setup.project.tree.has(path))?,
                span.byte_start as usize,
            ))
        };
        let calls = std::iter::successors(Some(primary), |span| {
            span.expansion.as_ref().map(|expansion| &expansion.span)
        });
        let is_to_blame = error
            .code
            .as_ref()
            .is_none_or(|code| !CLASHES.contains(&&*code.code));
        Some(CompileError {
            message: format!("{}: {}", primary.file_name, error.message),
            places: calls.filter(|_| is_to_blame).filter_map(place).collect(),
        })
    }
}

fn is_executable(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|about| about.permissions().mode() & 0o100 != 0)
}
