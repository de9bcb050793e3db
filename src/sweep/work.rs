//! What every experiment of one run shares.

use std::sync::Arc;
use std::time::Duration;

use crate::error::Result;
use crate::git::Id;
use crate::lab::{Clock, Lab};
use crate::process::signal;
use crate::progress::Progress;
use crate::project::{Family, Project};
use crate::receipt::Logs;
use crate::runner::Brief;
use crate::settings::Settings;

pub struct Work<'a> {
    pub settings: &'a Settings,
    pub logs: &'a Logs,
    pub progress: Progress,
    pub clock: Arc<Clock>,
    /// The commit that checkouts say they are at.
    pub head: Option<Id>,
}

impl Work<'_> {
    pub fn open_lab(&self, project: &Arc<Project>, family: Family, brief: &Brief) -> Result<Lab> {
        signal::check()?;
        Lab::open(
            project,
            self.head,
            family,
            brief,
            self.settings,
            &self.clock,
        )
    }

    pub fn baseline_time(&self) -> Duration {
        self.settings
            .grading
            .timeout
            .map_or(Duration::from_secs(600), Into::into)
    }

    pub fn mutant_time(&self, baseline: Duration) -> Duration {
        self.settings
            .grading
            .timeout
            .map_or(Duration::from_secs(10).max(baseline * 5), Into::into)
    }

    pub fn name_of(&self, family: Family) -> String {
        match family {
            Family::Python => "Python".to_owned(),
            Family::Rust => "Rust".to_owned(),
            Family::Suite(index) => self.settings.grading.suites[index].name.clone(),
        }
    }
}
