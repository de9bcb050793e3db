//! Puts each receipt through the gate's checks, and gathers the problems.

use std::collections::HashSet;

use super::history::{HeadHistory, PlaceInHistory};
use super::{checks, replay};
use crate::error::{ErrorKind, Result};
use crate::mode::invocation::Invocation;
use crate::mode::stored::Archive;
use crate::receipt::{Body, Problem, ProblemKind, Receipt, Verification, Waived};

pub struct Inspector<'a> {
    invocation: &'a Invocation,
    archive: &'a Archive<'a>,
    history: &'a HeadHistory<'a>,
    /// This is in seconds.
    max_age: Option<u64>,
    replays: bool,
    /// These are the ids of the receipts that have been looked at.
    checked: HashSet<String>,
    problems: Vec<Problem>,
    waivers: Vec<Waived>,
}

impl<'a> Inspector<'a> {
    pub fn new(
        invocation: &'a Invocation,
        archive: &'a Archive<'a>,
        history: &'a HeadHistory<'a>,
        max_age: Option<u64>,
        replays: bool,
    ) -> Self {
        Self {
            invocation,
            archive,
            history,
            max_age,
            replays,
            checked: HashSet::new(),
            problems: Vec::new(),
            waivers: Vec::new(),
        }
    }

    pub fn report(&mut self, kind: ProblemKind, subject: &str, detail: impl Into<String>) {
        self.problems.push(Problem {
            kind,
            subject: subject.to_owned(),
            detail: detail.into(),
        });
    }

    /// Checks a receipt, unless that has been done already.
    pub fn check(&mut self, run_id: &str) -> Result<()> {
        if !self.checked.insert(run_id.to_owned()) {
            return Ok(());
        }
        match self.archive.read(run_id) {
            Ok(sealed) => self.check_intact(&sealed.receipt),
            Err(error) if error.kind == ErrorKind::BadReceipt => {
                let detail = error
                    .message
                    .trim_start_matches(run_id)
                    .trim_start_matches(": ");
                self.report(ProblemKind::Tampered, run_id, detail);
                Ok(())
            }
            Err(error) => Err(error),
        }
    }

    fn check_intact(&mut self, receipt: &Receipt) -> Result<()> {
        let run_id = &receipt.run_id;
        let place = self.place_of(&receipt.body)?;
        let earlier_problems = self.problems.len();
        let gate = &self.invocation.settings;
        if let Some(detail) = checks::settings_difference(receipt, &gate.grading)
            .or_else(|| checks::why_not_searched(receipt, gate))
        {
            self.report(ProblemKind::SettingsDiffer, run_id, detail);
        }
        let is_policy_given = self.invocation.settings.fail_on.is_some();
        let policy = is_policy_given.then(|| self.invocation.policy());
        if let Some(detail) = checks::why_not_passing(&receipt.body, policy.as_ref()) {
            self.report(ProblemKind::NotPassing, run_id, detail);
        }
        if let Some(detail) = self.why_stale(receipt, place.as_ref())? {
            self.report(ProblemKind::Stale, run_id, detail);
        }
        self.list_waivers(&receipt.body);

        let has_passed_so_far = self.problems.len() == earlier_problems;
        if self.replays
            && has_passed_so_far
            && let Some(detail) = replay::difference(self.invocation, receipt, place)?
        {
            self.report(ProblemKind::ReplayDiffers, run_id, detail);
        }
        Ok(())
    }

    /// Only the receipt of a commit can have a place.
    fn place_of(&self, body: &Body) -> Result<Option<PlaceInHistory>> {
        let Body::Commit(body) = body else {
            return Ok(None);
        };
        self.history.place_of(body)
    }

    fn why_stale(
        &self,
        receipt: &Receipt,
        place: Option<&PlaceInHistory>,
    ) -> Result<Option<String>> {
        if matches!(receipt.body, Body::Commit(_)) && place.is_none() {
            let detail = "it stands for no commit that HEAD reaches: that work was amended, rebased or never committed";
            return Ok(Some(detail.to_owned()));
        }
        if let Body::Proof(body) = &receipt.body {
            let head = self.invocation.repo.head()?;
            if head.is_none_or(|head| head.tree != body.tree) {
                return Ok(Some("it proves another tree than HEAD's".to_owned()));
            }
        }
        if let Some(seconds) = self.max_age
            && checks::is_older_than(receipt, seconds)
        {
            return Ok(Some(format!("it is more than {seconds} s old")));
        }
        Ok(None)
    }

    fn list_waivers(&mut self, body: &Body) {
        let Body::Commit(body) = body else {
            return;
        };
        for skip in body.waivers() {
            self.waivers.push(Waived {
                path: skip.span.path.clone(),
                note: skip.note.clone().unwrap_or_default(),
            });
        }
    }

    /// Returns the gate's answer. To have checked nothing is a problem too.
    pub fn finish(mut self) -> Verification {
        if self.checked.is_empty() && self.problems.is_empty() {
            let detail = "name a receipt, a revision, --range, --req or --cited";
            self.report(ProblemKind::Empty, "verify", detail);
        }
        Verification {
            ok: self.problems.is_empty(),
            checked: self.checked.len(),
            problems: self.problems,
            waivers: self.waivers,
        }
    }
}
