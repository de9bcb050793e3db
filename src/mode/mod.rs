//! A page for each thing that witness can be asked to do.

pub mod audit;
pub mod commit;
pub mod doctor;
pub mod find;
pub mod proof;
pub mod red;
mod replay;
pub mod verify;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use crate::engine::{self, RunContext};
use crate::error::Result;
use crate::git::{Id, Repo};
use crate::path::RepoPath;
use crate::process::signal;
use crate::progress::Progress;
use crate::project::{Languages, Project};
use crate::receipt::{self, Body, GitState, Logs, Receipt, Sealed, Secrets, Store, short};
use crate::settings::{Options, Settings};

/// A repository, the settings in force there, and its store.
#[derive(Clone)]
pub struct Invocation {
    pub repo: Arc<Repo>,
    pub settings: Settings,
    pub languages: Arc<Languages>,
    pub store: Store,
    pub progress: Progress,
    uncommitted: OnceLock<Vec<RepoPath>>,
    /// Whether receipts are made only to be compared, and not stored.
    is_rehearsal: bool,
}

/// What a mode found, before it is made a receipt.
pub struct ModeResult {
    pub body: Body,
    pub exit_status: u8,
    pub versions: BTreeMap<String, String>,
}

impl Invocation {
    pub fn open(
        folder: &Path,
        flags: Options,
        config: Option<&Path>,
        progress: Progress,
    ) -> Result<Self> {
        let repo = Arc::new(Repo::discover(folder)?);
        let mut settings = Settings::load(flags, config, repo.workdir())?;
        // A name such as HEAD would mean another commit tomorrow.
        if let Some(revision) = &mut settings.grading.tests_from {
            *revision = repo.resolve(revision)?.id.to_string();
        }
        let folder = settings
            .store
            .clone()
            .unwrap_or_else(|| repo.common_dir().join("witness"));
        let store = Store {
            folder,
            secrets: Secrets::of(std::env::vars_os()),
        };
        Ok(Self {
            repo,
            languages: crate::lang::registry(&settings),
            settings,
            store,
            progress,
            uncommitted: OnceLock::new(),
            is_rehearsal: false,
        })
    }

    pub fn project(&self, tree: Id) -> Result<Arc<Project>> {
        Project::open(
            &self.repo,
            tree,
            &self.languages,
            &self.settings.scope.excluded,
        )
    }

    /// Paths that are staged, modified or untracked. A bare repository has none, nor has one in the middle of a merge.
    pub fn uncommitted_paths(&self) -> &[RepoPath] {
        self.uncommitted
            .get_or_init(|| self.repo.uncommitted_paths().unwrap_or_default())
    }

    /// Does work that runs tests: under `--lock` if that is asked for, and leaving the cache within its bound.
    pub fn with_the_cache<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let wait = |patience| {
            engine::cache::hold_lock(&self.settings.cache, patience, || {
                self.progress
                    .stage("waiting for another witness to release the lock")
            })
        };
        let _lock: Option<File> = self.settings.lock.map(wait).transpose()?;
        let result = work();
        self.trim_cache();
        result
    }

    fn trim_cache(&self) {
        if signal::check().is_ok() {
            // The answer is worth more than a tidy cache.
            let _ = trim_cache(&self.settings.cache, self.settings.cache_size);
        }
    }

    fn work<'a>(&'a self, logs: &'a Logs, head: Option<Id>) -> RunContext<'a> {
        RunContext {
            settings: &self.settings,
            logs,
            progress: self.progress.below(),
            clock: Arc::default(),
            head,
        }
    }

    /// Runs an experiment, and stores its receipt. `subject` goes into the id; `head` is the commit that checkouts are at.
    pub fn record(
        &self,
        subject: &str,
        head: Option<Id>,
        experiment: impl FnOnce(&RunContext) -> Result<ModeResult>,
    ) -> Result<Sealed> {
        let logs = self.store.begin(receipt::new_run_id(subject))?;

        let started = Instant::now();
        let git = GitState {
            commit: self.repo.head()?.map(|head| head.id.to_string()),
            branch: self.repo.branch(),
            dirty: !self.uncommitted_paths().is_empty(),
        };
        let work = self.work(&logs, head);
        let ModeResult {
            body,
            exit_status,
            mut versions,
        } = experiment(&work)?;
        versions.insert("witness".to_owned(), env!("CARGO_PKG_VERSION").to_owned());
        let receipt = Receipt {
            body,
            run_id: logs.run_id.clone(),
            exit_status,
            timestamp_utc: receipt::timestamp(),
            duration_ms: started.elapsed().as_millis() as u64,
            timing: work.clock.timing(),
            git,
            tool: versions,
            settings: self.settings.grading.clone(),
            digest: String::new(),
        };
        let sealed = Sealed::seal(&receipt, &self.store.secrets)?;
        if self.is_rehearsal {
            Ok(sealed)
        } else {
            self.store.save(&sealed, logs).map(|()| sealed)
        }
    }
}

/// Removes from the cache until it is no larger than `bound`. Returns the bytes freed.
pub fn trim_cache(cache: &Path, bound: u64) -> Result<u64> {
    let languages = crate::lang::built_in();
    let shared: Vec<&str> = languages
        .iter()
        .filter_map(|language| language.about().shared_cache_folder)
        .collect();
    engine::cache::trim(cache, bound, &shared)
}
