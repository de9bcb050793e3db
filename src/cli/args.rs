//! The command line. Doc comments on its types and their fields are its help.

use std::path::PathBuf;

use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum};

use crate::error::{Error, ErrorKind, Result};
use crate::mode::audit::Shard;
use crate::mode::{Selection, SettingsSource};
use crate::settings::Options;

// These are headings in the help.
const WHAT: &str = "What to witness";
const RANGES: &str = "Ranges";

/// Find out whether a commit's tests could ever fail without its changes.
///
/// witness reverts each production hunk alone in a detached checkout, runs the commit's own tests, and stores a
/// receipt that says driven, undriven or inconclusive.
#[derive(Debug, Parser)]
#[command(name = "witness", version, max_term_width = 100)]
#[command(group(ArgGroup::new("subject").args(["commit", "staged", "uncommitted", "range", "req", "test"])))]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// The commit to witness, against its first parent [default: HEAD]
    #[arg(long, value_name = "REV", help_heading = WHAT)]
    pub commit: Option<String>,
    /// Witness the index against HEAD
    #[arg(long, help_heading = WHAT)]
    pub staged: bool,
    /// Witness the working tree, with its untracked files, against HEAD
    #[arg(long, help_heading = WHAT)]
    pub uncommitted: bool,
    /// Watch the tests that cover this requirement fail without its implementation
    #[arg(long, value_name = "ID", help_heading = WHAT, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub req: Option<String>,
    /// Watch this test, as <file>::<name>, fail without its implementation
    #[arg(long, value_name = "TEST", help_heading = WHAT)]
    pub test: Option<String>,
    /// Take everything since the merge base with this branch as one change; with --req or --test, take the
    /// production code from this commit
    #[arg(long, value_name = "REV", help_heading = WHAT, conflicts_with = "range")]
    pub base: Option<String>,
    /// The work item that owns the requirement, for the receipt and the ledger
    #[arg(long, value_name = "ID", help_heading = WHAT)]
    pub obpi: Option<String>,
    /// Grade only the hunks and pieces there; may be repeated
    #[arg(long, value_name = "PATH[:LINE]", help_heading = WHAT, conflicts_with_all = ["range", "req", "test"])]
    pub only: Vec<String>,
    /// List test modules, hunks and skips; run nothing and store nothing
    #[arg(long, help_heading = WHAT, conflicts_with_all = ["range", "req", "test"])]
    pub dry_run: bool,

    #[command(flatten)]
    pub range: RangeArguments,
    /// Audit only the Kth of N fixed shares of the range
    #[arg(long, value_name = "K/N", help_heading = RANGES)]
    pub shard: Option<Shard>,
    /// Witness commits again even if they have a receipt
    #[arg(long, help_heading = RANGES)]
    pub fresh: bool,

    /// Run as if started in this folder
    #[arg(short = 'C', global = true, value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// Read settings from this file [default: witness.toml at the root of the working tree]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Read witness.toml from this commit, so that a change cannot set its own rules
    #[arg(long, global = true, value_name = "REV", conflicts_with = "config")]
    config_from: Option<String>,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Debug, Args)]
pub struct RangeArguments {
    /// Each commit after A up to B, oldest first, merges aside
    #[arg(long, value_name = "A..B", help_heading = RANGES)]
    pub range: Option<String>,
    /// Follow only first parents, and take merges too
    #[arg(long, help_heading = RANGES)]
    first_parent: bool,
    /// Only commits whose message matches; may be repeated
    #[arg(long, value_name = "REGEX", help_heading = RANGES)]
    grep: Vec<String>,
    /// Only commits made since this date
    #[arg(long, value_name = "DATE", help_heading = RANGES)]
    since: Option<String>,
    /// Only commits that touch these paths
    #[arg(last = true, value_name = "PATH", help_heading = RANGES)]
    paths: Vec<String>,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Print a stored receipt
    Show {
        /// A receipt's id or the start of one, or a commit, whose newest receipt is meant
        #[arg(value_name = "RUN_ID|REV", default_value = "HEAD")]
        name: String,
    },
    /// Print the tests that show a receipt's survivors, as one patch for `git apply`
    Suggest {
        /// A receipt or a commit, as for `show` [default: the newest receipt of HEAD or of uncommitted work]
        #[arg(value_name = "RUN_ID|REV")]
        name: Option<String>,
    },
    /// List the stored receipts, newest first
    List,
    /// Pass only if receipts are there, unchanged, current and good
    Verify(VerifyArguments),
    /// Take in receipts that were made elsewhere
    Import {
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
    },
    /// Attach a receipt to its commit under refs/notes/witness
    Publish {
        #[arg(value_name = "RUN_ID|REV", default_value = "HEAD")]
        name: String,
    },
    /// Run the written mutation proofs
    Prove(ProveArguments),
    /// See that every check cites a proof that names it
    Lint {
        /// Read the proofs from here [default: witness-proofs.toml]
        #[arg(long, value_name = "FILE")]
        file: Option<PathBuf>,
    },
    /// Say what was detected, try the tests, and say what is missing
    Doctor,
    /// Empty the cache of checkouts and builds; receipts stay
    Clean,
    /// Print a JSON Schema
    Schema {
        #[arg(default_value = "commit")]
        name: SchemaName,
    },
    /// Print a script that completes witness's flags in a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
}

#[derive(Debug, Args)]
pub struct VerifyArguments {
    /// Receipts, or commits that must have one
    #[arg(value_name = "RUN_ID|REV")]
    pub names: Vec<String>,
    /// A requirement that must have a witnessed red; may be repeated
    #[arg(long, value_name = "ID")]
    pub req: Vec<String>,
    /// Check every receipt id in this text; - for stdin
    #[arg(long, value_name = "FILE")]
    pub cited: Option<PathBuf>,
    /// Refuse receipts older than this
    #[arg(long, value_name = "SECONDS")]
    pub max_age: Option<u64>,
    /// Run each receipt's experiment again, which alone shows forgery
    #[arg(long)]
    pub replay: bool,
    #[command(flatten)]
    pub range: RangeArguments,
}

#[derive(Debug, Args)]
pub struct ProveArguments {
    /// The entries to prove [default: all]
    #[arg(value_name = "ID")]
    pub ids: Vec<String>,
    /// The commit to prove [default: HEAD]
    #[arg(long, value_name = "REV")]
    pub commit: Option<String>,
    /// Read the proofs from here [default: witness-proofs.toml in that commit]
    #[arg(long, value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// Prove the commit although there is uncommitted work
    #[arg(long)]
    pub allow_dirty: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum SchemaName {
    #[value(alias = "witness.commit.v1")]
    Commit,
    #[value(alias = "witness.audit.v1")]
    Audit,
    #[value(alias = "witness.req.v1")]
    Req,
    #[value(alias = "witness.proof.v1")]
    Proof,
    #[value(alias = "witness.plan.v1")]
    Plan,
    #[value(alias = "witness.verify.v1")]
    Verify,
    #[value(alias = "witness.lint.v1")]
    Lint,
    #[value(alias = "witness.doctor.v1")]
    Doctor,
    List,
    Error,
    /// witness.toml
    Settings,
    /// witness-proofs.toml
    Proofs,
}

pub fn usage_error(message: &str) -> Error {
    Error::new(
        ErrorKind::Usage,
        message,
        "`witness --help` lists the flags",
    )
}

impl Arguments {
    /// Refuses flags that would have no effect, where clap cannot.
    pub fn check(&self) -> Result<()> {
        let is_audit = self.range.selection()?.is_some();
        let is_red = self.req.is_some() || self.test.is_some();
        if self.command.is_some() && (is_audit || is_red || self.describes_a_change()) {
            return Err(usage_error(
                "a flag that says what to witness stands before a command",
            ));
        }
        if !is_audit && (self.shard.is_some() || self.fresh) {
            return Err(usage_error("--shard and --fresh need --range"));
        }
        if !is_red && self.obpi.is_some() {
            return Err(usage_error("--obpi needs --req or --test"));
        }
        Ok(())
    }

    pub fn settings_source(&self) -> SettingsSource {
        match (&self.config_from, &self.config) {
            (Some(revision), _) => SettingsSource::Commit(revision.clone()),
            (None, Some(path)) => SettingsSource::File(path.clone()),
            (None, None) => SettingsSource::WorkingTree,
        }
    }

    fn describes_a_change(&self) -> bool {
        self.commit.is_some()
            || self.base.is_some()
            || self.staged
            || self.uncommitted
            || self.dry_run
            || !self.only.is_empty()
    }
}

impl RangeArguments {
    /// Returns the commits that are asked for, or `None` without `--range`.
    pub fn selection(&self) -> Result<Option<Selection>> {
        let Some(range) = &self.range else {
            if self.narrows_the_range() {
                return Err(usage_error(
                    "--first-parent, --grep, --since and paths after `--` need --range",
                ));
            }
            return Ok(None);
        };
        Ok(Some(Selection {
            range: range.clone(),
            first_parent: self.first_parent,
            grep: self.grep.clone(),
            since: self.since.clone(),
            paths: self.paths.clone(),
        }))
    }

    fn narrows_the_range(&self) -> bool {
        self.first_parent || self.since.is_some() || !self.grep.is_empty() || !self.paths.is_empty()
    }
}
