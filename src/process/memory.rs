//! How much memory a family of processes holds.
//!
//! It is measured, not limited with `setrlimit`: a limit on address space breaks runtimes that reserve much and
//! touch little, and turns into a `MemoryError` that a test could catch and fail on.

/// The private resident bytes of every descendant of `root`. Zero where there is no `/proc`.
pub fn resident_below(root: u32) -> u64 {
    let mut pending = children(root);
    let mut pages = 0;
    while let Some(pid) = pending.pop() {
        let sizes = std::fs::read_to_string(format!("/proc/{pid}/statm")).unwrap_or_default();
        let mut sizes = sizes
            .split(' ')
            .skip(1)
            .map(|count| count.parse::<u64>().unwrap_or(0));
        let (resident, shared) = (sizes.next().unwrap_or(0), sizes.next().unwrap_or(0));
        pages += resident.saturating_sub(shared);
        pending.extend(children(pid));
    }
    pages * rustix::param::page_size() as u64
}

pub fn children(pid: u32) -> Vec<u32> {
    let threads = std::fs::read_dir(format!("/proc/{pid}/task"))
        .into_iter()
        .flatten()
        .flatten();
    let lists =
        threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok());
    lists
        .flat_map(|list| {
            list.split_whitespace()
                .filter_map(|pid| pid.parse().ok())
                .collect::<Vec<_>>()
        })
        .collect()
}
