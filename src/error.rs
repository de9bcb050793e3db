//! The one error type: a kind that scripts can match, the cause, and the next step.
//!
//! An error is printed as JSON too, so the doc comments of its types are published in a schema.

use std::fmt::Display;
use std::io;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Kind")]
pub enum ErrorKind {
    Usage,
    NotARepository,
    UnsupportedRepository,
    BadRevision,
    MissingHistory,
    BadConfig,
    NoRunner,
    LimitExceeded,
    DirtyTree,
    BadProof,
    NoCoveringTest,
    UnknownReceipt,
    BadReceipt,
    Io,
    Internal,
    LockTimeout,
    Interrupted,
}

#[derive(Clone, Debug, thiserror::Error, Serialize, Deserialize, JsonSchema)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    /// The exit status.
    pub code: u8,
    pub message: String,
    /// What to do next.
    pub hint: String,
    /// Such an error is caught by whoever can still make a receipt.
    #[serde(skip)]
    is_budget_spent: bool,
}

impl ErrorKind {
    fn exit_status(self) -> u8 {
        match self {
            // This is a finding about the tests, and not a failure to look at them.
            Self::NoCoveringTest => 1,
            // This is `EX_TEMPFAIL` of sysexits.h, which asks the caller to try again later.
            Self::LockTimeout => 75,
            _ => 2,
        }
    }
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            kind,
            code: kind.exit_status(),
            message: message.into(),
            hint: hint.into(),
            is_budget_spent: false,
        }
    }

    /// Makes an error for something that only a fault in witness can cause.
    pub fn internal(message: impl Display) -> Self {
        Self::new(
            ErrorKind::Internal,
            message.to_string(),
            "this is a fault in witness; please report it",
        )
    }

    pub fn budget_spent() -> Self {
        let error = Self::new(
            ErrorKind::LimitExceeded,
            "the time that `budget` allows was spent",
            "raise --budget",
        );
        Self {
            is_budget_spent: true,
            ..error
        }
    }

    /// Makes an error with the exit status that a shell reports for this signal.
    pub fn interrupted(signal: u8) -> Self {
        let error = Self::new(
            ErrorKind::Interrupted,
            format!("stopped by signal {signal}"),
            "run it again when ready",
        );
        Self {
            code: 128 + signal,
            ..error
        }
    }
}

pub trait WithinBudget<T> {
    /// Returns `None` if the work was stopped because the budget was spent.
    fn within_budget(self) -> Result<Option<T>>;
}

impl<T> WithinBudget<T> for Result<T> {
    fn within_budget(self) -> Result<Option<T>> {
        match self {
            Err(error) if error.is_budget_spent => Ok(None),
            other => other.map(Some),
        }
    }
}

/// Says which file an I/O error was about.
pub trait At<T> {
    /// The message reads "cannot `action` `path`", and then gives the cause.
    fn at(self, action: &str, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, action: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| {
            let hint = match cause.kind() {
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                    "free some space on that disk"
                }
                _ => "check the path and its permissions",
            };
            Error::new(
                ErrorKind::Io,
                format!("cannot {action} {}: {cause}", path.display()),
                hint,
            )
        })
    }
}
