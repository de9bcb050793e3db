//! What a child may use, and the ways in which it can end.

use std::fmt;
use std::time::Duration;

/// As in a shell, the status of a process that a signal ended is this plus the signal's number.
pub const SIGNAL_BASE: i32 = 128;

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub time: Duration,
    /// This counts the resident bytes of the child and its descendants together.
    pub memory: Option<u64>,
    /// The child also times out if it prints nothing for this long.
    pub silence: Option<Duration>,
}

impl Bounds {
    pub const fn of_time(time: Duration) -> Self {
        Self {
            time,
            memory: None,
            silence: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// This holds the exit status, or 128 plus the signal that ended the child.
    Exited(i32),
    TimedOut,
    OutOfMemory,
}

impl Ending {
    pub fn status(self) -> Option<i32> {
        match self {
            Self::Exited(status) => Some(status),
            Self::TimedOut | Self::OutOfMemory => None,
        }
    }

    pub fn is_success(self) -> bool {
        self == Self::Exited(0)
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exited(status) if status > SIGNAL_BASE => {
                write!(f, "signal {}", status - SIGNAL_BASE)
            }
            Self::Exited(status) => write!(f, "status {status}"),
            Self::TimedOut => f.write_str("a timeout"),
            Self::OutOfMemory => f.write_str("too much memory in use"),
        }
    }
}
