//! The command line. Doc comments here are its help.

use std::path::PathBuf;

use clap::{ArgGroup, Parser, Subcommand, ValueEnum};

use crate::error::{Error, Kind, Result};
use crate::settings::Options;

const WHAT: &str = "What to witness";

/// Find out whether a commit's tests could ever fail without its changes.
///
/// witness reverts each production hunk alone in a detached checkout, runs the commit's own tests, and stores a
/// receipt that says driven, undriven or inconclusive.
#[derive(Debug, Parser)]
#[command(name = "witness", version, max_term_width = 100)]
#[command(group(ArgGroup::new("subject").args(["commit", "staged", "uncommitted"])))]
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
    /// Take everything since the merge base with this branch as one change
    #[arg(long, value_name = "REV", help_heading = WHAT)]
    pub base: Option<String>,
    /// Grade only the hunks there; may be repeated
    #[arg(long, value_name = "PATH[:LINE]", help_heading = WHAT)]
    pub only: Vec<String>,
    /// List test modules, hunks and skips; run nothing and store nothing
    #[arg(long, help_heading = WHAT)]
    pub dry_run: bool,

    /// Run as if started in this folder
    #[arg(short = 'C', global = true, value_name = "DIR", help_heading = None::<&str>)]
    pub folder: Option<PathBuf>,
    /// Read settings from this file [default: witness.toml at the root of the working tree]
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Print a stored receipt
    Show {
        /// A receipt's id or the start of one, or a commit, whose newest receipt is meant
        #[arg(value_name = "RUN_ID|REV", default_value = "HEAD")]
        name: String,
    },
    /// List the stored receipts, newest first
    List,
    /// Empty the cache of checkouts and builds; receipts stay
    Clean,
    /// Print a JSON Schema
    Schema {
        #[arg(default_value = "commit")]
        name: SchemaName,
    },
    /// Print a script that completes witness's flags in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum SchemaName {
    #[value(alias = "witness.commit.v1")]
    Commit,
    #[value(alias = "witness.plan.v1")]
    Plan,
    List,
    Error,
    /// witness.toml
    Settings,
}

impl Arguments {
    /// Refuses what clap cannot: flags that say what to witness, beside a command that witnesses nothing.
    pub fn check(&self) -> Result<()> {
        let names_a_subject = self.commit.is_some()
            || self.base.is_some()
            || self.staged
            || self.uncommitted
            || self.dry_run
            || !self.only.is_empty();
        if self.command.is_some() && names_a_subject {
            return Err(Error::new(
                Kind::Usage,
                "a flag that says what to witness stands before a command",
                "put the command first: `witness COMMAND --help` lists its flags",
            ));
        }
        Ok(())
    }
}
