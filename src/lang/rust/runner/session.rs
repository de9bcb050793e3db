//! Decides what to build and which programs to run in one checkout.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::build;
use super::commands::{Cargo, CargoVerb};
use super::kept_doctests::{self, KeptDoctests};
use super::observe::ProgramObserver;
use super::program::{TestHarness, TestProgram};
use super::programs_for_tests::{link_target_folder, remove_earlier_programs};
use super::setup::CargoSetup;
use super::sources::BuiltSources;
use crate::error::Result;
use crate::folder::empty_folder;
use crate::lang::rust::ID;
use crate::lang::rust::layout::{self, CargoPackage, TargetId};
use crate::observation::{Observation, TestFilter};
use crate::path::RepoPath;
use crate::process::Log;
use crate::project::Project;
use crate::runner::{
    BuildRequest, BuildResult, ErrorsWanted, Session, SharedBound, TestRequest, WorkerDirs,
};
use crate::test_id::{TestId, TestKind};

/// Each field but `cargo` is about the latest build.
pub struct CargoSession {
    cargo: Cargo,
    programs: Vec<TestProgram>,
    /// These are by the places of their programs.
    kept_doctests: HashMap<usize, Option<KeptDoctests>>,
    /// This holds the root file of each target that was compiled.
    compiled_roots: HashSet<RepoPath>,
    sources: BuiltSources,
}

/// A package that holds some of the wanted test modules.
pub struct TestedPackage {
    pub package: Arc<CargoPackage>,
    /// These targets hold the tests. There are none if only doctests are wanted.
    pub targets: BTreeSet<TargetId>,
}

impl CargoSession {
    pub fn new(setup: Arc<CargoSetup>, dirs: WorkerDirs) -> Result<Self> {
        Ok(Self {
            sources: BuiltSources::new(setup.project.clone(), dirs.root.clone()),
            cargo: Cargo::new(setup, dirs)?,
            programs: Vec::new(),
            kept_doctests: HashMap::new(),
            compiled_roots: HashSet::new(),
        })
    }

    /// Builds the wanted tests of one package, and adds the programs that run them.
    fn build_tests(
        &mut self,
        TestedPackage { package, targets }: &TestedPackage,
        request: &BuildRequest,
        log: &mut Log,
    ) -> Result<BuildResult> {
        let result = if !targets.is_empty() {
            build::test_binaries(&self.cargo, package, targets, request.cores, log)?
        } else if let Some(library) = package.library() {
            build::without_tests(&self.cargo, CargoVerb::Build, package, library, log)?
        } else {
            return Ok(Ok(()));
        };
        let output = match result {
            Ok(output) => output,
            Err(failure) => return Ok(Err(failure)),
        };
        link_target_folder(
            &self.cargo.dirs,
            &self.sources.workspace_of(&package.folder),
        )?;

        for &target in targets {
            let root = &package.targets[target].root;
            for binary in output.binaries.iter().filter(|built| built.root == *root) {
                let project = &self.cargo.setup.project;
                let program = TestProgram::for_binary(
                    project,
                    &self.cargo.dirs,
                    package,
                    target,
                    binary.clone(),
                )?;
                self.programs.push(program);
            }
        }
        let with_doctests = &self.cargo.setup.with_doctests;
        for file in request.modules.intersection(with_doctests) {
            if package.runs_doctests_of(file) {
                let project = &self.cargo.setup.project;
                self.programs
                    .push(TestProgram::for_doctests(project, package, file)?);
            }
        }
        self.compiled_roots.extend(output.roots);
        Ok(Ok(()))
    }

    /// Sees that an edited file compiles, unless building the tests has shown that already.
    fn check_file(&mut self, path: &RepoPath, log: &mut Log) -> Result<BuildResult> {
        let Some(package) = layout::package_of(&self.cargo.setup.project, path)? else {
            return Ok(Ok(()));
        };
        let Some(target) = package.targets_holding(path).next() else {
            return Ok(Ok(()));
        };
        let mut holders = package.targets_holding(path);
        if holders.any(|holder| self.compiled_roots.contains(&holder.root)) {
            return Ok(Ok(()));
        }
        let result = build::without_tests(&self.cargo, CargoVerb::Check, &package, target, log)?;
        Ok(result.map(|output| self.compiled_roots.extend(output.roots)))
    }
}

impl Session for CargoSession {
    fn build(&mut self, request: &BuildRequest, log: &mut Log) -> Result<BuildResult> {
        self.cargo.errors_wanted = request.errors_wanted;
        self.programs.clear();
        self.kept_doctests.clear();
        empty_folder(&kept_doctests::folder(&self.cargo.dirs))?;
        self.compiled_roots.clear();
        self.sources.forget();
        if let Some(package) = self.cargo.setup.tested_packages.first() {
            self.cargo.take_users_builds(package)?;
        }
        remove_earlier_programs(&self.cargo.dirs)?;

        for programs in &self.cargo.setup.programs_for_tests {
            match build::programs_for_tests(&self.cargo, programs, log)? {
                Ok(output) => self.compiled_roots.extend(output.roots),
                Err(failure) => return Ok(Err(failure)),
            }
        }
        for tested in tested_packages(&self.cargo.setup.project, request.modules)? {
            if let Err(failure) = self.build_tests(&tested, request, log)? {
                return Ok(Err(failure));
            }
        }
        for path in &request.edited {
            if let Err(failure) = self.check_file(path, log)? {
                return Ok(Err(failure));
            }
        }
        Ok(Ok(()))
    }

    fn test(&mut self, request: &TestRequest, log: &mut Log) -> Result<Observation> {
        let wanted = RequestedTests::new(request);
        let bound = SharedBound::new(request.bounds);
        let mut observation = Observation::default();
        for (place, program) in self.programs.iter().enumerate() {
            let Some(tests) = wanted.in_program(program) else {
                continue;
            };
            let mut observer = ProgramObserver {
                cargo: &self.cargo,
                program,
                kept_doctests: self.kept_doctests.entry(place).or_default(),
                request,
                sources: &mut self.sources,
                log,
            };
            let mut part = observer.observe(&tests, bound.left())?;
            part.tests.retain(|test| wanted.passes_filter(&test.id));
            observation.extend(part);
            if request.is_answered_by(&observation) {
                break;
            }
        }
        Ok(observation)
    }

    fn compiled(&mut self, path: &RepoPath, log: &mut Log) -> Result<Option<String>> {
        let Some(package) = layout::package_of(&self.cargo.setup.project, path)? else {
            return Ok(None);
        };
        let Some(target) = package.targets_holding(path).next() else {
            return Ok(None);
        };
        self.cargo.errors_wanted = ErrorsWanted::First;
        build::mir_digest(&self.cargo, &package, target, log)
    }
}

/// Returns the packages that hold these test modules, in the order of their folders.
pub fn tested_packages(
    project: &Project,
    modules: &BTreeSet<RepoPath>,
) -> Result<Vec<TestedPackage>> {
    let mut by_folder = BTreeMap::new();
    for module in modules {
        let Some(package) = layout::package_of(project, module)? else {
            continue;
        };
        let tested = by_folder
            .entry(package.folder.clone())
            .or_insert_with(|| TestedPackage {
                package: package.clone(),
                targets: BTreeSet::new(),
            });
        // A file that both a library and a binary hold is tested in the library, which comes first.
        let holders = package.placements(module).iter().map(|place| place.target);
        if project.holds_tests(ID, module)?
            && let Some(first) = holders.min()
        {
            tested.targets.insert(first);
        }
    }
    Ok(by_folder.into_values().collect())
}

/// The tests that a request asks for, in a form that is quick to search.
struct RequestedTests<'a> {
    modules: &'a BTreeSet<RepoPath>,
    /// This is `None` if every test of the modules is wanted.
    only: Option<HashSet<&'a TestId>>,
}

impl<'a> RequestedTests<'a> {
    fn new(request: &TestRequest<'a>) -> Self {
        let only = match request.filter {
            TestFilter::All => None,
            TestFilter::Only(tests) => Some(tests.iter().collect()),
        };
        Self {
            modules: request.modules,
            only,
        }
    }

    fn passes_filter(&self, id: &TestId) -> bool {
        match &self.only {
            Some(only) => id.with_holders().any(|holder| only.contains(&holder)),
            None => true,
        }
    }

    fn includes_doctests_of(&self, file: &RepoPath) -> bool {
        let is_doctest_here = |id: &&TestId| id.file == *file && id.kind() == TestKind::Doctest;
        let passes_filter = match &self.only {
            Some(only) => only.iter().any(is_doctest_here),
            None => true,
        };
        self.modules.contains(file) && passes_filter
    }

    /// Returns the tests to ask this program for, or `None` if it need not run.
    fn in_program<'program>(
        &self,
        program: &'program TestProgram,
    ) -> Option<Vec<&'program TestId>> {
        match &program.harness {
            TestHarness::Libtest { tests, .. } => {
                let is_wanted =
                    |id: &&TestId| self.modules.contains(&id.file) && self.passes_filter(id);
                let wanted: Vec<&TestId> = tests.iter().filter(is_wanted).collect();
                if wanted.is_empty() {
                    None
                } else {
                    Some(wanted)
                }
            }
            TestHarness::Custom { test, .. } if self.passes_filter(test) => Some(vec![test]),
            TestHarness::Rustdoc { file, .. } if self.includes_doctests_of(file) => {
                Some(Vec::new())
            }
            TestHarness::Custom { .. } | TestHarness::Rustdoc { .. } => None,
        }
    }
}
