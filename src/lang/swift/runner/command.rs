//! The commands that run some tests of one library: `swift test`, or the binary that it would start.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;
use regex::Regex;

use super::{build_folder, swift};
use crate::error::{Error, Result};
use crate::lang::swift::syntax::TestLibrary;
use crate::path::RepoPath;
use crate::process;
use crate::runner::WorkerDirs;
use crate::test_id::TestId;

/// This has a trap print where it lies, and little else.
const BACKTRACE: &str =
    "enable=yes,interactive=no,color=no,threads=crashed,images=none,registers=none,limit=30";

/// What one process is to run.
pub struct SwiftCommand<'a> {
    pub dirs: &'a WorkerDirs,
    pub package: &'a RepoPath,
    pub library: TestLibrary,
    pub tests: &'a [&'a TestId],
    /// Swift Testing writes its events to this file.
    pub events: &'a Path,
}

impl SwiftCommand<'_> {
    pub fn through_swift(&self) -> Command {
        let mut command = swift("test", self.dirs, self.package, &self.dirs.scratch);
        command
            .arg("--skip-build")
            .env("SWIFT_BACKTRACE", BACKTRACE);
        match self.library {
            TestLibrary::XcTest => command.arg("--disable-swift-testing"),
            TestLibrary::SwiftTesting => command.arg("--disable-xctest"),
        };
        self.add_options(&mut command);
        command
    }

    /// This spares the second that `swift test` takes to start. Returns `None` where the tests are not
    /// one plain executable, as on macOS.
    pub fn direct(&self) -> Result<Option<Command>> {
        let Some(binary) = self.binary() else {
            return Ok(None);
        };
        let start = || {
            let mut command = self.dirs.command(&binary, self.package);
            command
                .env("SWIFT_BACKTRACE", BACKTRACE)
                .env("NO_COLOR", "1");
            command
        };
        let (mut command, mut listing) = (start(), start());
        if self.library == TestLibrary::SwiftTesting {
            self.add_options(command.args(["--testing-library", "swift-testing"]));
            return Ok(Some(command));
        }

        // XCTest takes no pattern, and its names start with the module's.
        listing.arg("--list-tests");
        let listed = process::ask(listing)?.unwrap_or_default();
        let filter = Regex::new(&self.filter()).map_err(Error::internal)?;
        let names = listed
            .lines()
            .filter(|name| filter.is_match(name))
            .join(",");
        command.arg(&names);
        Ok((!names.is_empty()).then_some(command))
    }

    fn binary(&self) -> Option<PathBuf> {
        let folder = build_folder(self.package, &self.dirs.scratch).join("debug");
        let files = fs::read_dir(folder).ok()?.flatten().map(|one| one.path());
        let is_binary =
            |path: &PathBuf| path.extension() == Some("xctest".as_ref()) && path.is_file();
        files.filter(is_binary).exactly_one().ok()
    }

    fn add_options(&self, command: &mut Command) {
        command.args(["--no-parallel", "--filter", &self.filter()]);
        if self.library == TestLibrary::SwiftTesting {
            command.args(["--event-stream-version", "0", "--event-stream-output-path"]);
            command.arg(self.events);
        }
    }

    fn filter(&self) -> String {
        let mut names = self
            .tests
            .iter()
            .map(|test| regex::escape(test.name()).replace(r"\.", "/"));
        format!(r"^[^./]+\.({})($|\()", names.join("|"))
    }
}
