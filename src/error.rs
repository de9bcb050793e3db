//! The one error type: a kind that scripts can match, the cause, and the next step.

use std::fmt::Display;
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
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>, hint: impl Into<String>) -> Self {
        let code = match kind {
            ErrorKind::NoCoveringTest => 1,
            ErrorKind::LockTimeout => 75,
            _ => 2,
        };
        Self {
            kind,
            code,
            message: message.into(),
            hint: hint.into(),
        }
    }

    pub fn internal(message: impl Display) -> Self {
        Self::new(
            ErrorKind::Internal,
            message.to_string(),
            "this is a fault in witness; please report it",
        )
    }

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

/// Says which file an I/O error was about.
pub trait At<T> {
    fn at(self, action: &str, path: &Path) -> Result<T>;
}

impl<T> At<T> for std::io::Result<T> {
    fn at(self, action: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| {
            let hint = match cause.kind() {
                std::io::ErrorKind::StorageFull | std::io::ErrorKind::QuotaExceeded => {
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
