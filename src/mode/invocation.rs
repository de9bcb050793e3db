//! What every mode starts from, and how what it finds becomes a stored receipt.

use super::settings_source::SettingsSource;
use crate::grade::Policy;
use crate::process::budget::{self, RunningBudget};
use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crate::engine::{self, RunContext};
use crate::error::Result;
use crate::git::{Commit, Id, Repo};
use crate::path::RepoPath;
use crate::process::signal;
use crate::progress::Progress;
use crate::project::{Languages, Project};
use crate::receipt::{self, Body, GitState, Logs, Receipt, Sealed, Secrets, Store};
use crate::settings::{Options, Settings};

/// One call of witness: the repository, the settings in force there, and its store.
#[derive(Clone)]
pub struct Invocation {
    pub repo: Arc<Repo>,
    pub settings: Settings,
    pub settings_source: SettingsSource,
    pub languages: Arc<Languages>,
    pub store: Store,
    pub progress: Progress,
    /// A command that is printed as a next step repeats these words of the command line.
    pub repeated_flags: Vec<Vec<String>>,
    uncommitted: OnceLock<Vec<RepoPath>>,
    stores_receipts: bool,
}

/// What a mode found, before it is made a receipt.
pub struct ModeResult {
    pub body: Body,
    pub exit_status: u8,
    /// This holds the version of each tool that ran, by its name.
    pub versions: BTreeMap<String, String>,
}

impl Invocation {
    pub fn open(
        folder: &Path,
        flags: Options,
        settings_source: SettingsSource,
        progress: Progress,
    ) -> Result<Self> {
        let repo = Arc::new(Repo::discover(folder)?);
        let mut settings = Settings::load(flags, settings_source.read(&repo)?)?;
        // A name such as HEAD would mean another commit tomorrow.
        if let Some(revision) = &mut settings.grading.tests_from {
            *revision = repo.resolve(revision)?.id.to_string();
        }
        let store = Store {
            folder: match &settings.store {
                Some(folder) => folder.clone(),
                None => repo.common_dir().join("witness"),
            },
            secrets: Secrets::of(std::env::vars_os()),
        };
        Ok(Self {
            repo,
            languages: crate::lang::registry(&settings),
            settings,
            settings_source,
            store,
            progress,
            repeated_flags: Vec::new(),
            uncommitted: OnceLock::new(),
            stores_receipts: true,
        })
    }

    /// Returns a copy whose receipts are made only to be compared.
    pub(super) fn without_storing(&self) -> Self {
        Self {
            stores_receipts: false,
            ..self.clone()
        }
    }

    /// Returns a command for a shell, which runs witness with these words and this call's settings.
    pub(super) fn command(&self, words: &[String]) -> String {
        let repeated = self.repeated_flags.iter();
        let not_given = repeated.filter(|flag| !words.contains(&flag[0])).flatten();
        let flags = words.iter().chain(not_given).map(String::as_str);
        // Only a NUL cannot be quoted, and no argument holds one.
        shlex::try_join(["witness"].into_iter().chain(flags)).unwrap_or_default()
    }

    pub(super) fn start_budget(&self) -> RunningBudget {
        budget::start(self.settings.grading.budget.map(Duration::from))
    }

    pub(super) fn policy(&self) -> Policy {
        Policy::new(self.settings.fail_on.as_deref(), self.settings.strict)
    }

    pub(super) fn project(&self, tree: Id) -> Result<Arc<Project>> {
        let excluded = &self.settings.scope.excluded;
        Project::open(&self.repo, tree, &self.languages, excluded)
    }

    /// Returns the tree of a base. The first commit has no base, and is compared with nothing.
    pub(super) fn tree_or_empty(&self, base: Option<&Commit>) -> Id {
        match base {
            Some(base) => base.tree,
            None => self.repo.empty_tree(),
        }
    }

    pub(super) fn parent_tree(&self, commit: &Commit) -> Result<Id> {
        let parent = self.repo.first_parent(commit)?;
        Ok(self.tree_or_empty(parent.as_ref()))
    }

    /// Returns the paths that are staged, modified or untracked. A bare repository has none, nor
    /// has one in the middle of a merge.
    pub(super) fn uncommitted_paths(&self) -> &[RepoPath] {
        self.uncommitted
            .get_or_init(|| self.repo.uncommitted_paths().unwrap_or_default())
    }

    /// Does work that runs tests, under `--lock` if that is asked for, and leaves the cache within
    /// its bound.
    pub fn with_the_cache<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let _lock = self.lock_if_asked()?;
        let result = work();
        self.trim_cache();
        result
    }

    fn lock_if_asked(&self) -> Result<Option<File>> {
        let Some(patience) = self.settings.lock else {
            return Ok(None);
        };
        let on_wait = || {
            self.progress
                .stage("waiting for another witness to release the lock");
        };
        engine::cache::hold_lock(&self.settings.cache, patience, on_wait).map(Some)
    }

    pub(super) fn trim_cache(&self) {
        if signal::check().is_ok() {
            // The answer is worth more than a tidy cache.
            let _ = trim_cache(&self.settings.cache, self.settings.cache_size);
        }
    }

    /// `head` is the commit that checkouts say they are at.
    pub(super) fn run_context<'a>(&'a self, logs: &'a Logs, head: Option<Id>) -> RunContext<'a> {
        RunContext {
            settings: &self.settings,
            logs,
            progress: self.progress.below(),
            clock: Arc::default(),
            head,
        }
    }

    /// Runs a mode, and stores its receipt. `label` goes into the receipt's id, and `head` is the
    /// commit that checkouts say they are at.
    pub(super) fn record(
        &self,
        label: &str,
        head: Option<Id>,
        run_mode: impl FnOnce(&RunContext) -> Result<ModeResult>,
    ) -> Result<Sealed> {
        let logs = self.store.begin(receipt::new_run_id(label))?;
        let started = Instant::now();
        let git = self.git_state()?;
        let run_context = self.run_context(&logs, head);
        let result = run_mode(&run_context)?;
        if let Some(timeline) = run_context.clock.timeline() {
            logs.append("timeline", &timeline)?;
        }

        let mut versions = result.versions;
        versions.insert("witness".to_owned(), env!("CARGO_PKG_VERSION").to_owned());
        let receipt = Receipt {
            body: result.body,
            run_id: logs.run_id.clone(),
            exit_status: result.exit_status,
            timestamp_utc: receipt::timestamp(),
            duration_ms: started.elapsed().as_millis() as u64,
            timing: run_context.clock.timing(),
            git,
            tool: versions,
            settings: self.settings.grading.clone(),
            digest: String::new(),
        };
        let sealed = Sealed::seal(&receipt, &self.store.secrets)?;
        if self.stores_receipts {
            self.store.save(&sealed, logs)?;
        }
        Ok(sealed)
    }

    fn git_state(&self) -> Result<GitState> {
        Ok(GitState {
            commit: self.repo.head()?.map(|head| head.id.to_string()),
            branch: self.repo.branch(),
            dirty: !self.uncommitted_paths().is_empty(),
        })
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
