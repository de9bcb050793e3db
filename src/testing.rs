//! What the unit tests share.

use std::path::Path;
use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};

use crate::change::{Change, Trailers};
use crate::git::Repo;
use crate::path::RepoPath;
use crate::project::Project;
use crate::settings::{Options, Settings};

pub const MANIFEST: (&str, &str) = ("Cargo.toml", "[package]\nname = \"a\"\n");

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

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
            settings: Settings::load(Options::default(), None, None).unwrap(),
        }
    }

    pub fn project<T: AsRef<[u8]>>(&self, files: &[(&str, T)]) -> Arc<Project> {
        let entry = |(path, text): &(&str, T)| {
            (
                RepoPath::new(path),
                Some(self.repo.file_of(text.as_ref()).unwrap()),
            )
        };
        let tree = self
            .repo
            .amend(
                self.repo.empty_tree(),
                files.iter().map(entry).collect::<Vec<_>>(),
            )
            .unwrap();
        Project::open(
            &self.repo,
            tree,
            &crate::lang::registry(&self.settings),
            &self.settings.scope.excluded,
        )
        .unwrap()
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

    pub fn python(&self, old: &str, new: &str) -> Change {
        self.change(&[("a.py", old)], &[("a.py", new)])
    }

    pub fn rust(&self, old: &str, new: &str) -> Change {
        self.change(
            &[MANIFEST, ("src/lib.rs", old)],
            &[MANIFEST, ("src/lib.rs", new)],
        )
    }
}
