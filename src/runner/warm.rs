//! A process that has loaded a test runner, and does one job after another.
//!
//! Its last argument is a token. It prints a line with that and a status when it is ready, and again
//! after each job. It does the job that is on file for each byte of its input.

use std::io::{PipeWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::error::{At, Result};
use crate::process::{Bounds, Ending, Flow, Log, Running};

const START_BOUNDS: Bounds = Bounds::of_time(Duration::from_secs(120));

pub struct WarmProcess {
    process: Running,
    requests: PipeWriter,
    /// No test can guess this.
    token: String,
    /// Its children with these names are the runner's own, and may stay between jobs.
    helpers: &'static [&'static str],
}

/// How a warm process's start, or one of its jobs, ended.
pub struct JobEnding {
    pub ending: Ending,
    /// This is the process, if it can be used again.
    pub process: Option<WarmProcess>,
}

impl WarmProcess {
    /// Returns `None` if it ends before it is ready.
    pub fn start(mut command: Command, helpers: &'static [&'static str]) -> Result<Option<Self>> {
        let (input, requests) = std::io::pipe().at("open", Path::new("a pipe"))?;
        let token = uuid::Uuid::new_v4().simple().to_string();
        command.arg(&token).stdin(input);
        let warm = Self {
            process: Running::start(command)?,
            requests,
            token,
            helpers,
        };
        let started = warm.await_answer(START_BOUNDS, &mut Log::default())?;
        Ok(started.process)
    }

    pub fn do_job(mut self, bounds: Bounds, log: &mut Log) -> Result<JobEnding> {
        // If the process is gone, the wait that follows says so.
        let _ = self.requests.write_all(b"\n");
        self.await_answer(bounds, log)
    }

    fn await_answer(mut self, bounds: Bounds, log: &mut Log) -> Result<JobEnding> {
        let mut has_answered = false;
        let ending = self.process.watch(bounds, &mut |line| {
            let Some(status) = line.strip_prefix(self.token.as_bytes()) else {
                log.line(line);
                return Flow::Continue;
            };
            has_answered = true;
            Flow::Done(String::from_utf8_lossy(status).trim().parse().unwrap_or(1))
        })?;
        // What a test left running ends with this process, and so never meets the next mutant.
        let is_reusable = has_answered && self.process.is_alone_but_for(self.helpers);
        Ok(JobEnding {
            ending,
            process: is_reusable.then_some(self),
        })
    }
}
