//! Witnesses each commit of a range.

use std::collections::{BTreeMap, HashMap};
use std::str::FromStr;

use super::commit::{self, Comparison};
use super::find::Archive;
use super::{Invocation, ModeResult, short};
use crate::error::{Error, ErrorKind, Result};
use crate::git::{self, Commit};
use crate::grade::SkipReason;
use crate::grade::{self, Verdict};
use crate::path::RepoPath;
use crate::project::{LanguageId, Project};
use crate::receipt::{AuditReceipt, AuditedCommit, Body, CommitReceipt, Row, Sealed, word};
use crate::runner::TestPlan;
use crate::settings::Globs;

/// A survivor's patch is copied into the audit's receipt up to this size.
const LARGEST_DIFF: usize = 4 << 10;

/// Which commits are meant.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub range: String,
    pub first_parent: bool,
    pub grep: Vec<String>,
    pub since: Option<String>,
    pub paths: Vec<String>,
}

/// The `index`th of `count` shares, from 1.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let shard = text.split_once('/').and_then(|(index, count)| {
            Some(Self {
                index: index.parse().ok()?,
                count: count.parse().ok()?,
            })
        });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or_else(|| "expected K/N with K from 1 to N, such as 2/4".to_owned())
    }
}

impl Shard {
    /// By the commit's id alone, so that its share is the same in any range and on any machine.
    fn holds(self, commit: &Commit) -> bool {
        commit
            .id
            .as_bytes()
            .iter()
            .take(7)
            .fold(0, |number, &byte| number << 8 | u64::from(byte))
            % self.count
            == self.index - 1
    }
}

impl Selection {
    /// Oldest first.
    pub fn commits(&self, invocation: &Invocation) -> Result<Vec<Commit>> {
        let repo = &invocation.repo;
        let compile = |pattern: &String| {
            let built = regex::RegexBuilder::new(pattern).multi_line(true).build();
            built.map_err(|cause| {
                Error::new(
                    ErrorKind::Usage,
                    format!("--grep: {cause}"),
                    "write a regular expression, such as \"^fix\"",
                )
            })
        };
        let patterns = self.grep.iter().map(compile).collect::<Result<Vec<_>>>()?;
        let since = self.since.as_deref().map(git::parse_date).transpose()?;
        let here = repo
            .workdir()
            .zip(std::env::current_dir().ok())
            .and_then(|(root, here)| RepoPath::within(root, &here))
            .unwrap_or_default();
        let outside = |path: &String| {
            Error::new(
                ErrorKind::Usage,
                format!("{path} is no path in the repository"),
                "give a path or glob, with `:!` before it to leave it out",
            )
        };
        let (mut places, mut left_out) = (Vec::new(), Vec::new());
        for written in &self.paths {
            let excluded = [":!", ":^", ":(exclude)"]
                .iter()
                .find_map(|magic| written.strip_prefix(magic));
            let path = Some(excluded.unwrap_or(written))
                .filter(|path| !path.starts_with(':'))
                .and_then(|path| here.resolve(path));
            if excluded.is_some() {
                &mut left_out
            } else {
                &mut places
            }
            .push(path.ok_or_else(|| outside(written))?);
        }
        let (wanted, unwanted) = (Globs::as_pathspecs(&places), Globs::as_pathspecs(&left_out));
        let is_wanted = |path: &RepoPath| {
            (places.is_empty() || wanted.matches(path)) && !unwanted.matches(path)
        };
        let touches = |commit: &Commit| {
            let base = repo
                .first_parent(commit)?
                .map_or_else(|| repo.empty_tree(), |parent| parent.tree);
            let changes = repo.changes(base, commit.tree)?;
            let mut paths = changes
                .iter()
                .flat_map(|change| change.old.iter().chain(&change.new))
                .map(|(path, _)| path);
            Ok::<_, Error>(paths.any(is_wanted))
        };
        let mut commits = repo.range(&self.range, self.first_parent)?;
        commits.retain(|commit| {
            (patterns.is_empty() || patterns.iter().any(|pattern| pattern.is_match(&commit.message)))
                && since.is_none_or(|since| commit.time >= since)
                // One whose changes cannot be read stays, and gets an error of its own.
                && (self.paths.is_empty() || touches(commit).unwrap_or(true))
        });
        Ok(commits)
    }
}

pub fn audit(
    invocation: &Invocation,
    selection: &Selection,
    shard: Option<Shard>,
    fresh: bool,
) -> Result<Sealed> {
    let mut commits = selection.commits(invocation)?;
    let newest = commits.last().map(|commit| commit.tree).ok_or_else(|| {
        Error::new(
            ErrorKind::BadRevision,
            format!("no commit in {} is left to audit", selection.range),
            "`git log` with the same range and filters shows what it holds",
        )
    })?;
    commits.retain(|commit| shard.is_none_or(|shard| shard.holds(commit)));
    let mut earlier = Earlier {
        invocation,
        archive: Archive::open(invocation)?,
        project: invocation.project(newest)?,
        versions: HashMap::new(),
    };
    let reusable: Vec<Option<String>> = commits
        .iter()
        .map(|commit| (!fresh).then(|| earlier.receipt_for(commit)).flatten())
        .collect();

    invocation.record("audit", None, |work| {
        // Reused commits take no time, and would spoil the estimate of what is left.
        invocation
            .progress
            .expect(reusable.iter().filter(|id| id.is_none()).count(), "commits");
        let (mut entries, mut versions) = (Vec::new(), BTreeMap::new());
        for (commit, reused) in commits.iter().zip(&reusable) {
            crate::process::signal::check()?;
            let sealed = match reused {
                Some(run_id) => earlier.archive.read(run_id),
                None => Comparison::commit(invocation, commit.clone())
                    .and_then(|subject| commit::witness(invocation, &subject)),
            };
            let sealed = match sealed {
                Err(error) if error.kind == ErrorKind::Interrupted => return Err(error),
                sealed => sealed.inspect(|sealed| versions.extend(sealed.receipt.tool.clone())),
            };
            if reused.is_none() {
                sealed
                    .iter()
                    .for_each(|sealed| work.clock.add(&sealed.receipt.timing));
                invocation.progress.advance();
                invocation.trim_cache();
            }
            entries.push(entry(commit, sealed, reused.is_some()));
        }
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        entries.iter().for_each(|entry| {
            *counts
                .entry(entry.verdict.map_or("error".to_owned(), word))
                .or_default() += 1
        });
        let statuses = entries.iter().map(|entry| {
            entry
                .verdict
                .map_or(2, |verdict| verdict.exit_status(invocation.settings.strict))
        });
        let exit_status = statuses.max().unwrap_or(0);
        let shard = shard.map(|shard| format!("{}/{}", shard.index, shard.count));
        Ok(ModeResult {
            body: Body::Audit(AuditReceipt {
                range: selection.range.clone(),
                shard,
                commits: entries,
                counts,
            }),
            exit_status,
            versions,
        })
    })
}

fn entry(commit: &Commit, sealed: Result<Sealed>, reused: bool) -> AuditedCommit {
    let own = sealed.as_ref().ok().and_then(|sealed| {
        if let Body::Commit(own) = &sealed.receipt.body {
            Some(own)
        } else {
            None
        }
    });
    let slim = |row: &Row| {
        let keeps_diff = row.outcome == grade::Outcome::Survived && row.diff.len() <= LARGEST_DIFF;
        Row {
            diff: if keeps_diff {
                row.diff.clone()
            } else {
                String::new()
            },
            message: row.message.chars().take(200).collect(),
            ..row.clone()
        }
    };
    AuditedCommit {
        commit: commit.id.to_string(),
        subject: commit.subject().to_owned(),
        committed_utc: jiff::Timestamp::from_second(commit.time)
            .unwrap_or_default()
            .to_string(),
        verdict: own.map(|own| own.verdict),
        detail: own.map(|own| own.detail.clone()).unwrap_or_default(),
        receipt_id: sealed
            .as_ref()
            .ok()
            .map(|sealed| sealed.receipt.run_id.clone()),
        reused,
        rows: own.iter().flat_map(|own| &own.rows).map(slim).collect(),
        error: sealed.err(),
    }
}

/// The receipts that were there when the audit began.
struct Earlier<'a> {
    invocation: &'a Invocation,
    archive: Archive<'a>,
    project: std::sync::Arc<Project>,
    /// Of each family's tools, by the folder of the tests, since each project may have its own environment.
    versions: HashMap<(LanguageId, RepoPath), BTreeMap<String, String>>,
}

impl Earlier<'_> {
    /// The id of a receipt that makes it needless to witness this commit again.
    fn receipt_for(&mut self, commit: &Commit) -> Option<String> {
        let ids: Vec<String> = self
            .archive
            .of_change(commit)
            .into_iter()
            .map(|summary| summary.run_id.clone())
            .collect();
        ids.into_iter().find(|id| {
            let Ok(Sealed { receipt, .. }) = self.archive.read(id) else {
                return false;
            };
            let Body::Commit(own) = &receipt.body else {
                return false;
            };
            // Waivers can stand in a message, which another commit with the same change need not share.
            let has_waivers = own
                .skipped
                .iter()
                .any(|skip| skip.reason == SkipReason::Waived)
                || commit.message.to_lowercase().contains("witness-skip");
            own.verdict != Verdict::Inconclusive
                && receipt.settings == self.invocation.settings.grading
                && (!has_waivers || own.commit.as_ref().map(short) == Some(short(commit.id)))
                && receipt
                    .tool
                    .iter()
                    .all(|(tool, version)| self.version(tool, own).as_ref() == Some(version))
        })
    }

    fn version(&mut self, tool: &str, receipt: &CommitReceipt) -> Option<String> {
        let mut languages = self.invocation.languages.iter();
        let Some(language) = languages.find(|language| language.about().tools.contains(&tool))
        else {
            return Some(env!("CARGO_PKG_VERSION").to_owned());
        };
        let module = receipt
            .test_modules
            .iter()
            .map(RepoPath::new)
            .find(|module| language.is_source(module))
            .unwrap_or_default();
        let find = || {
            let mut plan = TestPlan::default();
            if self.project.tree.has(&module) {
                plan.modules.insert(module.clone());
            }
            let runner = language.runner(&self.project, &plan, &self.invocation.settings);
            runner.map(|runner| runner.versions()).unwrap_or_default()
        };
        self.versions
            .entry((language.id(), module.parent()))
            .or_insert_with(find)
            .get(tool)
            .cloned()
    }
}
