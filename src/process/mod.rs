//! Runs one child under bounds, and ends all its descendants.

mod bounds;
pub mod budget;
#[cfg(target_os = "linux")]
mod confinement;
mod environment;
mod keeper;
mod lines;
mod log;
mod memory;
#[cfg(target_os = "linux")]
mod opens;
#[cfg(target_os = "linux")]
mod read_only;
mod running;
pub mod signal;
#[cfg(test)]
mod tests;

use std::process::Command;
use std::time::Duration;

pub use bounds::{Bounds, Ending};
#[cfg(target_os = "linux")]
pub use confinement::{confined, is_confining};
pub use environment::command;
pub use lines::Flow;
pub use log::Log;
#[cfg(target_os = "linux")]
pub use opens::opened_during;
#[cfg(target_os = "linux")]
pub use read_only::without_writes_to;
pub use running::Running;

use crate::error::Result;

const QUERY_BOUNDS: Bounds = Bounds::of_time(Duration::from_secs(120));

/// Fails if a signal has come, or the budget is spent.
pub fn may_go_on() -> Result<()> {
    signal::check()?;
    budget::check()
}

/// Runs `command` to its end. Each line that it prints, on either stream, goes into `log` and to
/// `on_line`.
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

/// Returns the output of a short query, or `None` if it cannot be started or fails.
pub fn ask(command: Command) -> Result<Option<String>> {
    let Ok(mut running) = Running::start(command) else {
        return Ok(None);
    };
    let mut answer = String::new();
    let ending = running.watch(QUERY_BOUNDS, &mut |line| {
        answer += &String::from_utf8_lossy(line);
        answer.push('\n');
        Flow::Continue
    })?;
    Ok(ending.is_success().then_some(answer))
}

/// Only Linux shows which files a run opens.
#[cfg(not(target_os = "linux"))]
pub fn opened_during<T>(
    _work: impl FnOnce() -> T,
) -> Option<(T, std::collections::BTreeSet<std::path::PathBuf>)> {
    None
}

/// Only Linux lets a process give up its right to write.
#[cfg(not(target_os = "linux"))]
pub fn without_writes_to<T>(
    _protected: &[&std::path::Path],
    _allowed: &[&std::path::Path],
    _work: impl FnOnce() -> T,
) -> Option<T> {
    None
}

/// Only Linux can confine a child.
#[cfg(not(target_os = "linux"))]
pub fn confined<T>(_writable: &[std::path::PathBuf], _work: impl FnOnce() -> T) -> Option<T> {
    None
}

#[cfg(not(target_os = "linux"))]
pub fn is_confining() -> bool {
    false
}
