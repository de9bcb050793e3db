//! A parent that has imported the test runner but never the project, and forks for each job.

use std::io::{PipeWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::error::{At, Result};
use crate::process::{Bounds, Ending, Flow, Log, Running};

pub struct WarmParent {
    process: Running,
    requests: PipeWriter,
    /// Opens the line by which the parent says that a job has ended. No test can guess it.
    token: String,
}

impl WarmParent {
    /// `None` where a fork would not start as a fresh process does.
    pub fn start(mut command: Command) -> Result<Option<Self>> {
        let (input, requests) = std::io::pipe().at("open", Path::new("a pipe"))?;
        let token = uuid::Uuid::new_v4().simple().to_string();
        command.arg(&token).stdin(input);
        let parent = Self {
            process: Running::start(command)?,
            requests,
            token,
        };
        Ok(parent
            .await_answer(
                Bounds {
                    time: Duration::from_secs(120),
                    memory: None,
                },
                &mut Log::default(),
            )?
            .1)
    }

    /// Runs the job that is on file. The parent comes back if it can be used again.
    pub fn fork(mut self, bounds: Bounds, log: &mut Log) -> Result<(Ending, Option<Self>)> {
        // If the parent is gone, the watch that follows says so.
        let _ = self.requests.write_all(b"\n");
        self.await_answer(bounds, log)
    }

    fn await_answer(mut self, bounds: Bounds, log: &mut Log) -> Result<(Ending, Option<Self>)> {
        let mut has_answered = false;
        let ending = self.process.watch(bounds, &mut |line| match line
            .strip_prefix(self.token.as_bytes())
        {
            Some(status) => {
                has_answered = true;
                Flow::Done(String::from_utf8_lossy(status).trim().parse().unwrap_or(1))
            }
            None => {
                log.line(line);
                Flow::Continue
            }
        })?;
        // What a test left running ends with the parent, and so never meets the next mutant.
        let is_reusable = has_answered && self.process.is_alone();
        Ok((ending, is_reusable.then_some(self)))
    }
}
