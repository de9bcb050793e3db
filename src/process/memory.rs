//! Measures how much memory a process's descendants hold.
//!
//! Memory is measured, and not limited with `setrlimit`. A limit on address space breaks runtimes
//! that reserve much and touch little, and it turns into an exception that a test could catch and
//! fail on.

use std::fs;

/// Returns the private resident bytes of all descendants of `root`, or zero without a `/proc`.
pub fn resident_below(root: u32) -> u64 {
    let mut pages = 0;
    let mut pending = children(root);
    while let Some(pid) = pending.pop() {
        pages += private_pages(pid);
        pending.extend(children(pid));
    }
    pages * rustix::param::page_size() as u64
}

/// Returns the children of all the threads of a process.
pub fn children(pid: u32) -> Vec<u32> {
    let Ok(threads) = fs::read_dir(format!("/proc/{pid}/task")) else {
        return Vec::new();
    };
    let mut children = Vec::new();
    for thread in threads.flatten() {
        let list = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        let ids = list.split_whitespace();
        children.extend(ids.filter_map(|id| id.parse::<u32>().ok()));
    }
    children
}

/// A process that has ended meanwhile has no pages.
fn private_pages(pid: u32) -> u64 {
    let statm = fs::read_to_string(format!("/proc/{pid}/statm")).unwrap_or_default();
    let counts: Vec<u64> = statm
        .split(' ')
        .map(|count| count.parse().unwrap_or(0))
        .collect();
    match counts[..] {
        [_total, resident, shared, ..] => resident.saturating_sub(shared),
        _ => 0,
    }
}
