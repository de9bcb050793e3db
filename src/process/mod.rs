//! Runs one child under bounds, and ends all its descendants.

mod keeper;
mod log;
mod memory;
pub mod signal;

use std::ffi::OsStr;
use std::io::{PipeReader, PipeWriter, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

pub use log::Log;

use crate::error::{At, Result};

/// How often the clock, the memory in use and the signal flag are looked at.
const TICK: Duration = Duration::from_millis(40);

/// A longer line of output reaches its reader cut to this length.
const LONGEST_LINE: usize = 4 << 20;

/// What `git rev-parse --local-env-vars` lists, and the others by which a hook points git at a repository. Those that
/// carry `-c` settings stay, as they do when git enters a submodule.
const REPOSITORY_VARIABLES: &[&str] = &[
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_NO_REPLACE_OBJECTS",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_REPLACE_REF_BASE",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub time: Duration,
    /// Resident bytes of the child and its descendants together.
    pub memory: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The exit status, or 128 plus the signal that ended it.
    Exited(i32),
    TimedOut,
    OutOfMemory,
}

impl Ending {
    pub fn status(self) -> Option<i32> {
        if let Self::Exited(status) = self {
            Some(status)
        } else {
            None
        }
    }

    pub fn is_success(self) -> bool {
        self == Self::Exited(0)
    }
}

impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Exited(status @ 129..) => write!(f, "signal {}", status - 128),
            Self::Exited(status) => write!(f, "status {status}"),
            Self::TimedOut => f.write_str("a timeout"),
            Self::OutOfMemory => f.write_str("too much memory in use"),
        }
    }
}

/// A command with no input that cannot find the user's repository through its environment.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    for name in REPOSITORY_VARIABLES {
        command.env_remove(name);
    }
    command.stdin(Stdio::null());
    command
}

/// Runs `command` to its end. Each line of its output, both streams, goes to `on_line` and into `log`.
pub fn run(
    command: Command,
    bounds: Bounds,
    log: &mut Log,
    on_line: &mut dyn FnMut(&[u8]),
) -> Result<Ending> {
    log.command(&command);
    Running::start(command)?.watch(bounds, &mut |line| {
        log.line(line);
        on_line(line);
        Flow::Continue
    })
}

/// The output of a short query, or `None` if it cannot be started or fails.
pub fn ask(command: Command) -> Result<Option<String>> {
    let Ok(mut running) = Running::start(command) else {
        return Ok(None);
    };
    let mut answer = String::new();
    let ending = running.watch(
        Bounds {
            time: Duration::from_secs(120),
            memory: None,
        },
        &mut |line| {
            answer += &String::from_utf8_lossy(line);
            answer.push('\n');
            Flow::Continue
        },
    )?;
    Ok(ending.is_success().then_some(answer))
}

/// What a reader of output wants next.
pub enum Flow {
    Continue,
    /// Stop watching, and report this exit status. The child goes on until it is dropped.
    Done(i32),
}

/// A child and its descendants. Dropping this ends them all.
pub struct Running {
    keeper: Child,
    lifeline: Option<PipeWriter>,
    output: PipeReader,
    unread: Vec<u8>,
}

impl Running {
    pub fn start(mut command: Command) -> Result<Self> {
        let program = Path::new(command.get_program()).to_owned();
        let mut start = move || {
            let (output, sink) = std::io::pipe()?;
            let (watched, lifeline) = std::io::pipe()?;
            command.stdout(sink.try_clone()?).stderr(sink);
            keeper::install(&mut command, &watched);
            Ok(Self {
                keeper: command.spawn()?,
                lifeline: Some(lifeline),
                output,
                unread: Vec::new(),
            })
        };
        start().at("run", &program)
    }

    /// Reads output until the child ends, a bound is passed or the reader has had enough.
    pub fn watch(
        &mut self,
        bounds: Bounds,
        on_line: &mut dyn FnMut(&[u8]) -> Flow,
    ) -> Result<Ending> {
        let started = Instant::now();
        let mut weighed = started;
        let mut chunk = vec![0; 1 << 16];
        loop {
            signal::check()?;
            if started.elapsed() > bounds.time {
                return Ok(self.cut_short(Ending::TimedOut, on_line));
            }
            if let Some(cap) = bounds.memory.filter(|_| weighed.elapsed() >= TICK) {
                weighed = Instant::now();
                if memory::resident_below(self.keeper.id()) > cap {
                    return Ok(self.cut_short(Ending::OutOfMemory, on_line));
                }
            }
            let wait = Timespec {
                tv_sec: 0,
                tv_nsec: TICK.subsec_nanos().into(),
            };
            if !poll(&mut [PollFd::new(&self.output, PollFlags::IN)], Some(&wait))
                .is_ok_and(|ready| ready > 0)
            {
                continue;
            }
            let count = self
                .output
                .read(&mut chunk)
                .at("read", Path::new("a child's output"))?;
            if count == 0 {
                // The keeper holds the pipe open until every descendant is gone.
                let status = self.keeper.wait().at("wait for", Path::new("a child"))?;
                return Ok(self.cut_short(
                    Ending::Exited(status.code().unwrap_or(128 + libc::SIGKILL)),
                    on_line,
                ));
            }
            if let Some(status) = self.split_lines(&chunk[..count], on_line) {
                return Ok(Ending::Exited(status));
            }
        }
    }

    /// Whether the child has no descendant, adopted or its own.
    pub fn is_alone(&self) -> bool {
        matches!(memory::children(self.keeper.id())[..], [child] if memory::children(child).is_empty())
    }

    fn split_lines(&mut self, chunk: &[u8], on_line: &mut dyn FnMut(&[u8]) -> Flow) -> Option<i32> {
        for piece in chunk.split_inclusive(|&byte| byte == b'\n') {
            let text = piece.strip_suffix(b"\n").unwrap_or(piece);
            // The end of a line says more than its middle, so that is what a flood overwrites.
            self.unread.truncate(LONGEST_LINE);
            self.unread.extend_from_slice(text);
            if text.len() < piece.len() {
                let flow = on_line(&self.unread);
                self.unread.clear();
                if let Flow::Done(status) = flow {
                    return Some(status);
                }
            }
        }
        None
    }

    fn cut_short(&mut self, ending: Ending, on_line: &mut dyn FnMut(&[u8]) -> Flow) -> Ending {
        self.end();
        if !self.unread.is_empty() {
            on_line(&std::mem::take(&mut self.unread));
        }
        ending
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

#[cfg(test)]
mod tests;
