//! Starts a child under a keeper, and watches its output, its time and its memory.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::bounds::{Bounds, Ending, SIGNAL_BASE};
use super::lines::{Flow, LineBuffer};
use super::{keeper, may_go_on, memory};
use crate::error::{At, Result};

/// The clock, the memory in use and the signal flag are looked at this often.
const TICK: Duration = Duration::from_millis(40);

const CHUNK_SIZE: usize = 64 << 10;

/// A child and its descendants. Dropping this ends them all.
pub struct Running {
    keeper: Child,
    /// Nothing is written to this pipe. When it closes, the keeper kills the child.
    lifeline: Option<PipeWriter>,
    output: PipeReader,
    lines: LineBuffer,
}

impl Running {
    pub fn start(command: Command) -> Result<Self> {
        let program = PathBuf::from(command.get_program());
        Self::spawn(command).at("run", &program)
    }

    /// Reads output until the child ends, a bound is passed or the reader is done.
    pub fn watch(
        &mut self,
        bounds: Bounds,
        on_line: &mut dyn FnMut(&[u8]) -> Flow,
    ) -> Result<Ending> {
        let started = Instant::now();
        let mut memory_measured = started;
        let mut last_output = started;
        let mut chunk = vec![0; CHUNK_SIZE];
        let ending = loop {
            may_go_on()?;
            let is_silent = bounds
                .silence
                .is_some_and(|most| last_output.elapsed() > most);
            if is_silent || started.elapsed() > bounds.time {
                break Ending::TimedOut;
            }
            if let Some(cap) = bounds.memory
                && memory_measured.elapsed() >= TICK
            {
                memory_measured = Instant::now();
                if memory::resident_below(self.keeper.id()) > cap {
                    break Ending::OutOfMemory;
                }
            }
            if !self.has_output_within_a_tick() {
                continue;
            }
            last_output = Instant::now();
            let read = self.output.read(&mut chunk);
            let length = read.at("read", Path::new("a child's output"))?;
            if length == 0 {
                // The keeper holds the pipe open until every descendant is gone.
                break Ending::Exited(self.wait_for_status()?);
            }
            if let Flow::Done(status) = self.lines.feed(&chunk[..length], on_line) {
                return Ok(Ending::Exited(status));
            }
        };
        self.end();
        self.lines.flush(on_line);
        Ok(ending)
    }

    /// Whether the child has no descendant, either its own or one that the keeper has adopted, but
    /// for children with these names.
    pub fn is_alone_but_for(&self, names: &[&str]) -> bool {
        let is_allowed = |pid: u32| {
            let name = std::fs::read_to_string(format!("/proc/{pid}/comm")).unwrap_or_default();
            names.contains(&name.trim_end())
        };
        match memory::children(self.keeper.id())[..] {
            [child] => memory::children(child).into_iter().all(is_allowed),
            _ => false,
        }
    }

    /// This takes the command by value, since its ends of the output pipe must close here.
    fn spawn(mut command: Command) -> io::Result<Self> {
        let (output, output_writer) = io::pipe()?;
        let (lifeline_reader, lifeline) = io::pipe()?;
        command
            .stdout(output_writer.try_clone()?)
            .stderr(output_writer);
        keeper::install(&mut command, &lifeline_reader);
        // This comes second, so that it runs in the keeper's child and not in the keeper.
        #[cfg(target_os = "linux")]
        super::confinement::install(&mut command);
        Ok(Self {
            keeper: command.spawn()?,
            lifeline: Some(lifeline),
            output,
            lines: LineBuffer::default(),
        })
    }

    /// The end of the output counts as output too.
    fn has_output_within_a_tick(&self) -> bool {
        let timeout = Timespec {
            tv_sec: 0,
            tv_nsec: TICK.subsec_nanos().into(),
        };
        let mut pipes = [PollFd::new(&self.output, PollFlags::IN)];
        poll(&mut pipes, Some(&timeout)).is_ok_and(|ready| ready > 0)
    }

    fn wait_for_status(&mut self) -> Result<i32> {
        let status = self.keeper.wait().at("wait for", Path::new("a child"))?;
        // The keeper blocks every other signal that could end it.
        Ok(status.code().unwrap_or(SIGNAL_BASE + libc::SIGKILL))
    }

    fn end(&mut self) {
        self.lifeline = None;
        let _ = self.keeper.wait();
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.end();
    }
}
