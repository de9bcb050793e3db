//! Sample repositories and other helpers that the unit tests share.

use std::path::Path;
use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};

use crate::change::{Change, Trailers};
use crate::git::Repo;
use crate::path::RepoPath;
use crate::project::Project;
use crate::settings::{Options, Settings};

/// This file makes a sample into a Rust package.
pub const MANIFEST: (&str, &str) = ("Cargo.toml", "[package]\nname = \"a\"\n");

/// Returns settings under which a property test tries the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Runs git without the user's own settings, and says whether it succeeded.
pub fn git(folder: &Path, arguments: &[&str]) -> bool {
    let mut command = crate::process::command("git");
    command
        .args(arguments)
        .current_dir(folder)
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .status()
        .unwrap()
        .success()
}

/// An empty repository, in which trees are made from files given as text.
pub struct Sample {
    pub folder: tempfile::TempDir,
    pub repo: Arc<Repo>,
    pub settings: Settings,
}

impl Sample {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        assert!(git(folder.path(), &["init", "--quiet"]));
        let repo = Arc::new(Repo::discover(folder.path()).unwrap());
        Self {
            folder,
            repo,
            settings: Settings::load(Options::default(), None).unwrap(),
        }
    }

    /// Returns the project that has these paths with these contents.
    pub fn project<T: AsRef<[u8]>>(&self, files: &[(&str, T)]) -> Arc<Project> {
        let mut entries = Vec::new();
        for (path, text) in files {
            let file = self.repo.file_of(text.as_ref()).unwrap();
            entries.push((RepoPath::new(path), Some(file)));
        }
        let tree = self.repo.amend(self.repo.empty_tree(), entries).unwrap();
        let languages = crate::lang::registry(&self.settings);
        Project::open(&self.repo, tree, &languages, &self.settings.scope.excluded).unwrap()
    }

    pub fn change<T: AsRef<[u8]>>(&self, old: &[(&str, T)], new: &[(&str, T)]) -> Change {
        Change::new(
            self.project(old),
            self.project(new),
            &Trailers::default(),
            &self.settings,
        )
        .unwrap()
    }

    /// Returns a change to one Python module.
    pub fn python(&self, old: &str, new: &str) -> Change {
        self.change(&[("a.py", old)], &[("a.py", new)])
    }

    /// Returns a change to the one source file of a Rust library.
    pub fn rust(&self, old: &str, new: &str) -> Change {
        self.change(
            &[MANIFEST, ("src/lib.rs", old)],
            &[MANIFEST, ("src/lib.rs", new)],
        )
    }
}
