//! A parent that has imported the test runner but never the project, and forks for each job.
//!
//! `witness_reporter/warm.py` is the other end.

use std::io::{PipeWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::error::{At, Result};
use crate::process::{Bounds, Ending, Flow, Log, Running};

const START_BOUNDS: Bounds = Bounds::of_time(Duration::from_secs(120));

pub struct WarmParent {
    process: Running,
    /// The parent forks once for each byte that it reads from this pipe.
    requests: PipeWriter,
    /// This opens the line by which the parent says that a job has ended. No test can guess it.
    token: String,
}

/// How a warm parent's start, or one of its forks, ended.
pub struct ForkEnding {
    pub ending: Ending,
    /// This is the parent, if it can be used again.
    pub parent: Option<WarmParent>,
}

impl WarmParent {
    /// Starts a parent for jobs like the one on file. Returns `None` if a fork of it would not
    /// start as a fresh process does.
    pub fn start(mut command: Command) -> Result<Option<Self>> {
        let (input, requests) = std::io::pipe().at("open", Path::new("a pipe"))?;
        let token = uuid::Uuid::new_v4().simple().to_string();
        command.arg(&token).stdin(input);
        let parent = Self {
            process: Running::start(command)?,
            requests,
            token,
        };
        let started = parent.await_answer(START_BOUNDS, &mut Log::default())?;
        Ok(started.parent)
    }

    /// Has a fork do the job that is on file.
    pub fn fork(mut self, bounds: Bounds, log: &mut Log) -> Result<ForkEnding> {
        // If the parent is gone, the wait that follows says so.
        let _ = self.requests.write_all(b"\n");
        self.await_answer(bounds, log)
    }

    fn await_answer(mut self, bounds: Bounds, log: &mut Log) -> Result<ForkEnding> {
        let mut has_answered = false;
        let ending = self.process.watch(bounds, &mut |line| {
            let Some(status) = line.strip_prefix(self.token.as_bytes()) else {
                log.line(line);
                return Flow::Continue;
            };
            has_answered = true;
            Flow::Done(String::from_utf8_lossy(status).trim().parse().unwrap_or(1))
        })?;
        // What a test left running ends with the parent, and so never meets the next mutant.
        let is_reusable = has_answered && self.process.is_alone();
        Ok(ForkEnding {
            ending,
            parent: is_reusable.then_some(self),
        })
    }
}
