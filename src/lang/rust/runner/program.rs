//! The programs that run tests, and which tests each one holds.

use std::collections::BTreeSet;
use std::process::Command;
use std::sync::Arc;

use super::listing::list_tests;
use super::messages::TestBinary;
use crate::error::Result;
use crate::lang::rust::layout::{CargoPackage, TargetId, documents_of};
use crate::path::RepoPath;
use crate::project::Project;
use crate::runner::WorkerDirs;
use crate::test_id::{TestId, TestName};

/// Something that runs tests: a test binary, or rustdoc for the examples of one file.
pub struct TestProgram {
    pub package: Arc<CargoPackage>,
    pub harness: TestHarness,
}

pub enum TestHarness {
    /// The tests are in the order that the binary runs them.
    Libtest {
        binary: TestBinary,
        tests: Vec<TestId>,
    },
    /// The target has `harness = false`, so the whole binary is one test.
    Custom { binary: TestBinary, test: TestId },
    /// The tests are not known until they have run. The file includes the documents.
    Rustdoc {
        file: RepoPath,
        documents: BTreeSet<RepoPath>,
    },
}

impl TestProgram {
    pub fn for_binary(
        project: &Project,
        dirs: &WorkerDirs,
        package: &Arc<CargoPackage>,
        target_id: TargetId,
        binary: TestBinary,
    ) -> Result<Self> {
        let target = &package.targets[target_id];
        let harness = if target.has_harness {
            let tests = list_tests(project, dirs, package, target_id, &binary)?;
            TestHarness::Libtest { binary, tests }
        } else {
            let test = TestId::new(target.root.clone(), test_name(&target.name));
            TestHarness::Custom { binary, test }
        };
        Ok(Self {
            package: package.clone(),
            harness,
        })
    }

    pub fn for_doctests(
        project: &Project,
        package: &Arc<CargoPackage>,
        file: &RepoPath,
    ) -> Result<Self> {
        Ok(Self {
            package: package.clone(),
            harness: TestHarness::Rustdoc {
                file: file.clone(),
                documents: documents_of(project, file)?,
            },
        })
    }

    pub fn is_rustdoc(&self) -> bool {
        matches!(self.harness, TestHarness::Rustdoc { .. })
    }
}

/// libtest names a test by its path, and rustdoc names an example as `src/a.rs - f (line 3)`.
pub fn test_name(spelled: &str) -> TestName {
    if spelled.contains("(line ") {
        TestName::doctest(spelled)
    } else {
        TestName::function(spelled.split("::").map(str::to_owned).collect())
    }
}

/// Returns a command that starts this binary as cargo would.
pub fn binary_command(dirs: &WorkerDirs, package: &CargoPackage, binary: &TestBinary) -> Command {
    let mut command = match binary.runner.split_first() {
        Some((runner, arguments)) => {
            let mut command = dirs.command(runner, &package.folder);
            command.args(arguments).arg(&binary.path);
            command
        }
        None => dirs.command(&binary.path, &package.folder),
    };
    if binary.environment.is_empty() {
        let folder = dirs.root.join(package.folder.as_path());
        command.env("CARGO_MANIFEST_DIR", folder);
    } else {
        command.env_clear().envs(&binary.environment);
    }
    command
}
