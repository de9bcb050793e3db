//! Finds an earlier receipt that makes it needless to witness a commit again.

use crate::settings::Grading;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::git::Commit;
use crate::grade::{SkipReason, Verdict};
use crate::mode::invocation::Invocation;
use crate::mode::stored::Archive;
use crate::path::RepoPath;
use crate::project::{Language, LanguageId, Project};
use crate::receipt::{Body, CommitReceipt, CutShort, Receipt, short};
use crate::runner::TestPlan;

pub struct Reuse<'a> {
    invocation: &'a Invocation,
    /// These are the receipts that were there when the audit began.
    archive: &'a Archive<'a>,
    /// The tools that would run now are found from the newest commit of the range.
    newest: Arc<Project>,
    /// These are the versions of a language's tools. They are kept by the folder of the tests, since
    /// each project in a repository may have its own environment.
    versions: HashMap<(LanguageId, RepoPath), BTreeMap<String, String>>,
}

impl<'a> Reuse<'a> {
    pub fn new(invocation: &'a Invocation, archive: &'a Archive<'a>, newest: Arc<Project>) -> Self {
        Self {
            invocation,
            archive,
            newest,
            versions: HashMap::new(),
        }
    }

    /// Returns the id of the newest receipt that can stand for this commit.
    pub fn receipt_for(&mut self, commit: &Commit) -> Option<String> {
        let archive = self.archive;
        for summary in archive.of_change(commit) {
            if let Ok(sealed) = archive.read(&summary.run_id)
                && self.can_stand_for(&sealed.receipt, commit)
            {
                return Some(summary.run_id.clone());
            }
        }
        None
    }

    fn can_stand_for(&mut self, receipt: &Receipt, commit: &Commit) -> bool {
        let Body::Commit(body) = &receipt.body else {
            return false;
        };
        // A budget that was not spent has changed nothing.
        let settings = &self.invocation.settings.grading;
        let mut recorded = Grading {
            budget: settings.budget,
            ..receipt.settings.clone()
        };
        // Nor could another search, where every survivor has its difference.
        if body.survivors().all(|row| row.difference.is_some()) {
            recorded.search = settings.search;
        }
        let mut searches = body.survivors().filter_map(|row| row.searched.as_ref());
        body.verdict != Verdict::Inconclusive
            && !body.has_spent_its_budget()
            && searches.all(|searched| searched.cut_short != Some(CutShort::Budget))
            && recorded == *settings
            && has_same_waivers(body, commit)
            && receipt.tool == self.tools_now(receipt, body)
    }

    /// Returns the versions that the receipt would hold if it were made now.
    fn tools_now(&mut self, receipt: &Receipt, body: &CommitReceipt) -> BTreeMap<String, String> {
        let invocation = self.invocation;
        let own_version = env!("CARGO_PKG_VERSION").to_owned();
        let mut tools = BTreeMap::from([("witness".to_owned(), own_version)]);
        for language in invocation.languages.iter() {
            if !receipt.tool.keys().any(|tool| language.uses_tool(tool)) {
                continue;
            }
            let mut modules = body.test_modules.iter().map(RepoPath::new);
            let module = modules
                .find(|module| language.is_source(module))
                .unwrap_or_default();
            let versions = self
                .versions
                .entry((language.id(), module.parent()))
                .or_insert_with(|| tool_versions(invocation, &self.newest, language, module));
            tools.extend(versions.clone());
        }
        tools
    }
}

/// Waivers can stand in a message, which another commit with the same change need not share.
fn has_same_waivers(receipt: &CommitReceipt, commit: &Commit) -> bool {
    let had_waivers = receipt
        .skipped
        .iter()
        .any(|skip| skip.reason == SkipReason::Waived);
    let has_waivers = commit.message.to_lowercase().contains("witness-skip");
    let is_same_commit = receipt.commit.as_ref().map(short) == Some(short(commit.id));
    is_same_commit || !(had_waivers || has_waivers)
}

/// Returns the versions of the tools that would run this test module, or none if it has no runner.
fn tool_versions(
    invocation: &Invocation,
    project: &Arc<Project>,
    language: &dyn Language,
    module: RepoPath,
) -> BTreeMap<String, String> {
    let mut plan = TestPlan::default();
    if project.tree.has(&module) {
        plan.modules.insert(module);
    }
    match language.runner(project, &plan, &invocation.settings) {
        Ok(runner) => runner.versions(),
        Err(_) => BTreeMap::new(),
    }
}
