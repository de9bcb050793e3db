//! Looks up the facts by which the parent's run has its say.

use super::input::Sweep;
use super::test_set::{TestSet, other_copy};
use crate::change::Change;
use crate::error::Result;
use crate::grade::{ParentFacts, RunStatus, SkipReason};
use crate::ids::HunkId;
use crate::mutant::{self, Mutant};
use crate::test_id::TestId;

pub struct WholeChange<'s, 'a> {
    pub sweep: &'s Sweep<'a>,
    pub own_tests: &'s mut TestSet<'a>,
    pub rest_of_suite: Option<&'s mut TestSet<'a>>,
    pub skipped_test: Option<&'s str>,
}

impl ParentFacts for WholeChange<'_, '_> {
    fn status(&mut self, killers: &[TestId]) -> Result<RunStatus> {
        self.own_tests.parent_status(killers)
    }

    fn status_in_rest_of_suite(&mut self, killers: &[TestId]) -> Result<Option<RunStatus>> {
        match &mut self.rest_of_suite {
            Some(rest) => rest.parent_status(killers).map(Some),
            None => Ok(None),
        }
    }

    fn whole_change(&self) -> Option<Vec<HunkId>> {
        let Sweep {
            context,
            change,
            language,
            ..
        } = self.sweep;
        if !context.settings.only.is_empty() {
            return None;
        }
        let members = change
            .hunks
            .iter_enumerated()
            .filter(|(_, hunk)| hunk.may_matter() && change.files[hunk.file].language == *language);
        Some(members.map(|(id, _)| id).collect())
    }

    fn harmless_reasons(&self) -> Option<Vec<(HunkId, SkipReason)>> {
        harmless_together(self.sweep.change, self.sweep.hunks)
    }

    fn skipped_test(&self) -> Option<&str> {
        self.skipped_test
    }

    fn other_copy(&mut self) -> Result<Option<String>> {
        let parent = self.own_tests.parent.overlay.clone();
        other_copy(self.own_tests, self.rest_of_suite.as_deref_mut(), &parent)
    }
}

/// Returns a reason for each of these hunks, if undoing them all changes nothing that a test should
/// mind.
pub fn harmless_together(change: &Change, hunks: &[HunkId]) -> Option<Vec<(HunkId, SkipReason)>> {
    let reason_of_all = mutant::harmless_reason(&Mutant::revert(change, hunks))?;
    let with_reason = |&hunk: &HunkId| {
        let own = mutant::apparent_harmless_reason(&Mutant::revert(change, &[hunk]));
        (hunk, own.unwrap_or(reason_of_all))
    };
    Some(hunks.iter().map(with_reason).collect())
}
