//! What every experiment of one run shares.

use std::sync::Arc;
use std::time::Duration;

use crate::engine::{Clock, Lab};
use crate::error::Result;
use crate::git::Id;
use crate::process::signal;
use crate::progress::Progress;
use crate::project::{LanguageId, Project};
use crate::receipt::Logs;
use crate::runner::TestPlan;
use crate::settings::Settings;

pub struct RunContext<'a> {
    pub settings: &'a Settings,
    pub logs: &'a Logs,
    pub progress: Progress,
    pub clock: Arc<Clock>,
    /// The commit that checkouts say they are at.
    pub head: Option<Id>,
}

impl RunContext<'_> {
    pub fn open_lab(
        &self,
        project: &Arc<Project>,
        language: LanguageId,
        plan: &TestPlan,
    ) -> Result<Lab> {
        signal::check()?;
        Lab::open(
            project,
            self.head,
            language,
            plan,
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
}
