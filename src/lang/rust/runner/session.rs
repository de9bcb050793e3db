//! Runs the tests of one checkout.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use bstr::ByteSlice;

use super::CargoSetup;
use super::build::{Binary, Builder};
use super::libtest::{LibtestOutcome, Reader, keep_ends};
use super::panic::{Failure, Locator};
use crate::error::Result;
use crate::lang::rust::layout::{self, Package, TargetKind};
use crate::lang::rust::{ID, Rust};
use crate::observation::{CrashSite, Observation, RunFailure, Status, TestFilter, TestResult};
use crate::path::RepoPath;
use crate::process::{self, Ending, Flow, Log, Running};
use crate::project::Language;
use crate::runner::{
    BuildFailure, BuildRequest, Session, SharedBound, TestRequest, WorkerDirs, overrun,
};
use crate::test_id::TestId;
use crate::test_id::{TestKind, TestName};

pub struct CargoSession {
    setup: Arc<CargoSetup>,
    place: WorkerDirs,
    builder: Builder,
    locator: Locator,
    programs: Vec<Arc<Program>>,
}

/// Something that runs tests: a test binary, or rustdoc for the examples of one file.
struct Program {
    package: Arc<Package>,
    kind: ProgramKind,
}

enum ProgramKind {
    /// With its tests in the order that it runs them.
    Libtest(Binary, Vec<TestId>),
    /// `harness = false`: the whole binary is one test.
    Whole(Binary, TestId),
    Doctests(RepoPath),
}

/// The packages and targets that hold these modules' tests.
type Wanted = BTreeMap<RepoPath, (Arc<Package>, BTreeSet<usize>)>;

impl CargoSession {
    pub fn new(setup: Arc<CargoSetup>, place: WorkerDirs) -> Result<Self> {
        let (builder, locator) = (
            Builder::new(setup.clone(), place.clone())?,
            Locator::new(place.root.clone()),
        );
        Ok(Self {
            setup,
            place,
            builder,
            locator,
            programs: Vec::new(),
        })
    }

    fn wanted(&self, modules: &BTreeSet<RepoPath>) -> Result<Wanted> {
        let mut wanted = Wanted::new();
        for module in modules {
            let Some(package) = layout::package_of(&self.setup.project, module)? else {
                continue;
            };
            let has_unit_tests = self.setup.project.holds_tests(ID, module)?;
            // A file that both a library and a binary hold is tested in the first.
            let target = package
                .placements(module)
                .iter()
                .map(|place| place.target)
                .min()
                .filter(|_| has_unit_tests);
            wanted
                .entry(package.folder.clone())
                .or_insert((package, BTreeSet::new()))
                .1
                .extend(target);
        }
        Ok(wanted)
    }

    fn program(&self, package: &Arc<Package>, index: usize, binary: Binary) -> Result<Program> {
        let target = &package.targets[index];
        let kind = if target.has_harness {
            let mut command = self.command(package, &binary);
            command.args(["--list", "--format=terse"]);
            let listing = process::ask(command)?.unwrap_or_default();
            let names = listing.lines().filter_map(|line| {
                line.strip_suffix(": test")
                    .or(line.strip_suffix(": benchmark"))
            });
            let mut files: HashMap<&str, &RepoPath> = HashMap::new();
            let mut id = |name| {
                let module = str::rsplit_once(name, "::").map_or("", |(module, _)| module);
                let file = *files
                    .entry(module)
                    .or_insert_with(|| package.file_of_test(index, name));
                TestId::new(file.clone(), Rust.test_name(name))
            };
            let mut tests: Vec<TestId> = names.map(&mut id).collect();
            tests.dedup();
            ProgramKind::Libtest(binary, tests)
        } else {
            ProgramKind::Whole(
                binary,
                TestId::new(target.root.clone(), Rust.test_name(&target.name)),
            )
        };
        Ok(Program {
            package: package.clone(),
            kind,
        })
    }

    fn command(&self, package: &Package, binary: &Binary) -> Command {
        let mut command = self.place.command(&binary.path, &package.folder);
        command.env(
            "CARGO_MANIFEST_DIR",
            self.place.root.join(package.folder.as_path()),
        );
        if !binary.environment.is_empty() {
            command.env_clear().envs(binary.environment.iter().cloned());
        }
        command
    }

    /// Runs these tests of a program; `only` is empty for all of them.
    fn launch(
        &self,
        program: &Program,
        only: &[&TestId],
        backtrace: bool,
        allowance: &SharedBound,
        log: &mut Log,
    ) -> Result<Launched> {
        let (mut command, mut reader) = match &program.kind {
            ProgramKind::Libtest(binary, all) => {
                let mut command = self.command(&program.package, binary);
                let names = || only.iter().map(|test| test.name().to_owned());
                command
                    .args(["--test-threads=1", "--color=never", "--exact"])
                    .args(names().filter(|_| only.len() < all.len()));
                (command, Reader::expecting(names()))
            }
            ProgramKind::Whole(binary, _) => (
                self.command(&program.package, binary),
                Reader::expecting([]),
            ),
            ProgramKind::Doctests(file) => {
                let mut command = self.builder.cargo("test", &program.package);
                // rustdoc splits its arguments at spaces, and matches any part of a name.
                let path = file.parts_below(&program.package.folder).join("/");
                command
                    .args(["--doc", "--", "--test-threads=1", "--color=never"])
                    .args(path.rsplit(' ').next());
                (command, Reader::default())
            }
        };
        command
            .env("RUST_BACKTRACE", if backtrace { "1" } else { "0" })
            .env("RUST_LIB_BACKTRACE", "0");
        log.command(&command);
        let mut output = String::new();
        let ending = Running::start(command)?.watch(allowance.left(), &mut |line| {
            log.line(line);
            reader.line(&line.to_str_lossy());
            keep_ends(&mut output, &line.to_str_lossy());
            Flow::Continue
        })?;
        let has_ended = reader.has_ended() && reader.has_failure() != ending.is_success();
        let (tests, has_ended) = match (&program.kind, ending) {
            (ProgramKind::Whole(_, id), Ending::Exited(0)) => {
                (vec![(id.name().to_owned(), LibtestOutcome::Ok)], true)
            }
            (ProgramKind::Whole(_, id), Ending::Exited(1..128)) => (
                vec![(
                    id.name().to_owned(),
                    LibtestOutcome::Failed(Some(output.clone())),
                )],
                true,
            ),
            (ProgramKind::Whole(_, id), _) => {
                (vec![(id.name().to_owned(), LibtestOutcome::Nothing)], false)
            }
            _ => (reader.into_tests(), has_ended),
        };
        Ok(Launched {
            tests,
            ending,
            has_ended,
            output,
        })
    }

    fn observe(
        &mut self,
        program: &Program,
        only: &[&TestId],
        run: &TestRequest,
        allowance: &SharedBound,
        log: &mut Log,
    ) -> Result<Observation> {
        let is_doctest = matches!(program.kind, ProgramKind::Doctests(_));
        let launched = self.launch(program, only, is_doctest, allowance, log)?;
        let death = format!("the test process ended with {}", launched.ending);
        let mut seen = Observation {
            exit_status: launched.ending.status(),
            ..Observation::default()
        };
        if !launched.has_ended {
            let never_started = launched
                .tests
                .is_empty()
                .then(|| RunFailure::Broken(format!("{death}: {}", log.first_error())));
            seen.failure = overrun(launched.ending)
                .or(never_started)
                .or(Some(RunFailure::Died(death.clone())));
        }
        let by_name: HashMap<&str, &TestId> =
            only.iter().map(|test| (test.name(), *test)).collect();
        let doctests = if let ProgramKind::Doctests(file) = &program.kind {
            self.name_doctests(file, &launched.tests)
        } else {
            HashMap::new()
        };
        for (name, said) in &launched.tests {
            let Some(id) = by_name.get(&**name).copied().or(doctests.get(name)) else {
                continue;
            };
            let (status, message) = match said {
                LibtestOutcome::Ok => (Status::Passed, String::new()),
                LibtestOutcome::Ignored(why) => (Status::Skipped, why.clone()),
                LibtestOutcome::Failed(output) => {
                    self.explain(program, id, output.as_deref(), run, log)?
                }
                LibtestOutcome::Nothing if overrun(launched.ending).is_some() => {
                    (Status::Stuck, death.clone())
                }
                LibtestOutcome::Nothing => {
                    let last = launched
                        .output
                        .lines()
                        .rfind(|line| !line.trim().is_empty())
                        .unwrap_or_default();
                    (
                        Status::Crash(CrashSite {
                            kind: launched.ending.to_string(),
                            function: String::new(),
                        }),
                        format!("{death}: {last}"),
                    )
                }
            };
            let is_enough = run.may_stop && status == Status::Assertion;
            seen.tests
                .push(TestResult::new(id.clone(), status, message));
            if is_enough {
                break;
            }
        }
        Ok(seen)
    }

    /// Why a test failed. If its output is lost or does not tell, it runs once more, alone and with a backtrace.
    fn explain(
        &mut self,
        program: &Program,
        id: &TestId,
        output: Option<&str>,
        run: &TestRequest,
        log: &mut Log,
    ) -> Result<(Status, String)> {
        let folders: Vec<PathBuf> = program
            .package
            .folder
            .upwards()
            .map(|folder| self.place.root.join(folder.as_path()))
            .collect();
        let is_doctest = matches!(program.kind, ProgramKind::Doctests(_));
        let (project, has_harness) = (
            self.setup.project.clone(),
            !matches!(program.kind, ProgramKind::Whole(..)),
        );
        if let Some(output) = output
            && let Some(known) = self.locator.classify(
                &project,
                &Failure {
                    output,
                    folders: &folders,
                    is_doctest,
                    has_harness,
                },
            )?
        {
            return Ok(known);
        }
        let again = if is_doctest {
            Vec::new()
        } else {
            self.launch(program, &[id], true, &SharedBound::new(run.bounds), log)?
                .tests
        };
        let known = match again.first() {
            Some((_, LibtestOutcome::Failed(Some(output)))) => self.locator.classify(
                &project,
                &Failure {
                    output,
                    folders: &folders,
                    is_doctest,
                    has_harness,
                },
            )?,
            _ => None,
        };
        Ok(known.unwrap_or((
            Status::Broken,
            "it failed, and no place could be found for the failure".to_owned(),
        )))
    }

    /// The ids of this file's doctests, by the names that rustdoc gave them in this run.
    fn name_doctests(
        &self,
        file: &RepoPath,
        tests: &[(String, LibtestOutcome)],
    ) -> HashMap<String, TestId> {
        let parse = |name: &'_ String| {
            let (item, line) = name.strip_suffix(')')?.rsplit_once("(line ")?;
            file.to_string()
                .ends_with(item.split(" - ").next()?)
                .then_some(())?;
            Some((item.to_owned(), line.parse::<usize>().ok()?, name.clone()))
        };
        let mut found: Vec<_> = tests.iter().filter_map(|(name, _)| parse(name)).collect();
        found.sort();
        let mut known = self.setup.doctest_names.lock();
        let numbered = found
            .chunk_by(|a, b| a.0 == b.0)
            .flat_map(|of_item| of_item.iter().enumerate());
        numbered
            .map(|(number, (item, _, name))| {
                let first = known
                    .entry((item.clone(), number))
                    .or_insert_with(|| name.clone());
                (
                    name.clone(),
                    TestId::new(file.clone(), TestName::doctest(first)),
                )
            })
            .collect()
    }
}

struct Launched {
    tests: Vec<(String, LibtestOutcome)>,
    ending: Ending,
    /// Whether it got through all its tests, and its exit status agrees with what it printed.
    has_ended: bool,
    output: String,
}

impl Session for CargoSession {
    fn build(&mut self, build: &BuildRequest, log: &mut Log) -> Result<Result<(), BuildFailure>> {
        (self.programs, self.locator) = (Vec::new(), Locator::new(self.place.root.clone()));
        let mut compiled = HashSet::new();
        for (package, targets) in self.wanted(build.modules)?.into_values() {
            let library = package
                .targets
                .iter()
                .find(|target| target.kind == TargetKind::Lib);
            let documented = build
                .modules
                .intersection(&self.setup.with_doctests)
                .filter(|file| {
                    package
                        .placements(file)
                        .iter()
                        .any(|place| package.targets[place.target].kind == TargetKind::Lib)
                });
            let documented: Vec<RepoPath> = documented.cloned().collect();
            let built = match library.filter(|_| targets.is_empty()) {
                Some(library) => self.builder.check(&package, library, "build", log)?,
                None if targets.is_empty() => continue,
                None => self.builder.tests(&package, &targets, build.cores, log)?,
            };
            let built = match built {
                Ok(built) => built,
                Err(failure) => return Ok(Err(failure)),
            };
            for &index in &targets {
                for binary in built
                    .binaries
                    .iter()
                    .filter(|binary| binary.root == package.targets[index].root)
                {
                    self.programs
                        .push(Arc::new(self.program(&package, index, binary.clone())?));
                }
            }
            self.programs.extend(documented.into_iter().map(|file| {
                Arc::new(Program {
                    package: package.clone(),
                    kind: ProgramKind::Doctests(file),
                })
            }));
            compiled.extend(built.roots);
        }
        for path in &build.edited {
            let Some(package) = layout::package_of(&self.setup.project, path)? else {
                continue;
            };
            let mut holders = package
                .placements(path)
                .iter()
                .map(|place| &package.targets[place.target]);
            if let Some(target) = holders
                .clone()
                .next()
                .filter(|_| !holders.any(|target| compiled.contains(&target.root)))
            {
                match self.builder.check(&package, target, "check", log)? {
                    Ok(built) => compiled.extend(built.roots),
                    Err(failure) => return Ok(Err(failure)),
                }
            }
        }
        Ok(Ok(()))
    }

    fn test(&mut self, run: &TestRequest, log: &mut Log) -> Result<Observation> {
        let picked: Option<HashSet<&TestId>> = if let TestFilter::Only(tests) = run.filter {
            Some(tests.iter().collect())
        } else {
            None
        };
        let is_picked = |id: &TestId| {
            picked
                .as_ref()
                .is_none_or(|picked| id.with_holders().any(|holder| picked.contains(&holder)))
        };
        let (allowance, mut seen) = (SharedBound::new(run.bounds), Observation::default());
        for program in self.programs.clone() {
            let only: Vec<&TestId> = match &program.kind {
                ProgramKind::Libtest(_, all) => all
                    .iter()
                    .filter(|id| run.modules.contains(&id.file) && is_picked(id))
                    .collect(),
                ProgramKind::Whole(_, id) => [id].into_iter().filter(|id| is_picked(id)).collect(),
                ProgramKind::Doctests(_) => Vec::new(),
            };
            let wants_examples = |file: &RepoPath| {
                picked.as_ref().is_none_or(|picked| {
                    picked
                        .iter()
                        .any(|id| id.file == *file && id.kind() == TestKind::Doctest)
                })
            };
            if only.is_empty()
                && !matches!(&program.kind, ProgramKind::Doctests(file) if run.modules.contains(file) && wants_examples(file))
            {
                continue;
            }
            let mut part = self.observe(&program, &only, run, &allowance, log)?;
            part.tests.retain(|test| is_picked(&test.id));
            seen.extend(part);
            let has_stopped = run.may_stop
                && seen
                    .tests
                    .iter()
                    .any(|test| test.status == Status::Assertion);
            if has_stopped || matches!(seen.failure, Some(RunFailure::Timeout | RunFailure::Memory))
            {
                break;
            }
        }
        Ok(seen)
    }

    fn compiled(&mut self, path: &RepoPath, log: &mut Log) -> Result<Option<String>> {
        let Some(package) = layout::package_of(&self.setup.project, path)? else {
            return Ok(None);
        };
        let Some(place) = package.placements(path).first() else {
            return Ok(None);
        };
        self.builder
            .mir(&package, &package.targets[place.target], log)
    }
}
