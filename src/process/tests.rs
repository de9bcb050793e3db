//! Checks that a child's output and ending come back, that its bounds hold, and that none of its
//! descendants is left.

use std::process::Command;
use std::time::Duration;

use rustix::process::{Pid, test_kill_process};

use super::{Bounds, Ending, Log, Running, command, run};

const MEBIBYTE: u64 = 1 << 20;

/// No script here needs nearly this long.
const AMPLE: Bounds = Bounds::of_time(Duration::from_secs(60));

/// Only this many lines are kept, since one script prints millions.
const MOST_LINES: usize = 9;

/// This variable is set where the test binary was started with text on its stdin.
const HAS_INPUT: &str = "WITNESS_TEST_HAS_INPUT";

struct ShellRun {
    ending: Ending,
    first_lines: Vec<String>,
    log: Log,
}

fn shell(script: &str, bounds: Bounds) -> ShellRun {
    let mut child = command("sh");
    child.args(["-c", script]);
    let mut first_lines = Vec::new();
    let mut log = Log::default();
    let mut keep_first = |line: &[u8]| {
        if first_lines.len() < MOST_LINES {
            first_lines.push(String::from_utf8_lossy(line).into_owned());
        }
    };
    let ending = run(child, bounds, &mut log, &mut keep_first).unwrap();
    ShellRun {
        ending,
        first_lines,
        log,
    }
}

/// Whether a process has this id. Text that is no id fails the test.
fn is_alive(id: &str) -> bool {
    let id = Pid::from_raw(id.parse().unwrap()).unwrap();
    test_kill_process(id).is_ok()
}

#[test]
fn both_streams_and_the_status_come_back() {
    let exited = shell("echo out; echo err >&2; printf last; exit 3", AMPLE);
    assert_eq!(exited.ending, Ending::Exited(3));
    assert_eq!(exited.first_lines, ["out", "err", "last"]);

    let aborted = shell("kill -ABRT $$", AMPLE);
    assert_eq!(aborted.ending, Ending::Exited(128 + libc::SIGABRT));
}

/// The test binary's own stdin is often empty, and then a child that inherited it would read
/// nothing either. So this test runs itself again, with text on its stdin.
#[test]
fn a_child_reads_no_input() {
    if std::env::var_os(HAS_INPUT).is_some() {
        assert_eq!(shell("cat; echo done", AMPLE).first_lines, ["done"]);
        return;
    }
    let again = Command::new("sh")
        .args(["-c", "echo typed | \"$0\" a_child_reads_no_input"])
        .arg(std::env::current_exe().unwrap())
        .env(HAS_INPUT, "1")
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&again.stdout);
    assert!(report.contains("ok. 1 passed"), "{report}");
}

#[test]
fn a_detached_descendant_does_not_outlive_the_child() {
    assert!(is_alive(&std::process::id().to_string()));
    let detaches = shell("setsid env -i sh -c 'sleep 300 & echo $!'", AMPLE);
    assert_eq!(detaches.ending, Ending::Exited(0));
    assert!(!is_alive(&detaches.first_lines[0]));
}

#[test]
fn a_hang_that_ignores_sigterm_is_ended_with_its_descendants() {
    let one_second = Bounds {
        time: Duration::from_secs(1),
        ..AMPLE
    };
    let hangs = shell("trap '' TERM; setsid sleep 300 & echo $!; wait", one_second);
    assert_eq!(hangs.ending, Ending::TimedOut);
    assert!(!is_alive(&hangs.first_lines[0]));
}

#[test]
fn memory_is_counted_in_a_grandchild() {
    // The last command keeps the shell from replacing itself with Python.
    let script = "python3 -c 'import time; held = b\"x\" * (200 << 20); time.sleep(60)'; true";
    let capped = Bounds {
        memory: Some(100 * MEBIBYTE),
        ..AMPLE
    };
    assert_eq!(shell(script, capped).ending, Ending::OutOfMemory);
}

#[test]
fn a_flood_keeps_its_first_and_last_lines() {
    let log = String::from_utf8(shell("seq 2000000", AMPLE).log.bytes()).unwrap();
    assert!((log.len() as u64) < 2 * MEBIBYTE);
    assert!(log.contains("\n1\n2\n"));
    assert!(log.contains("bytes left out"));
    assert!(log.ends_with("\n2000000\n"));
}

#[test]
fn a_missing_program_is_an_error() {
    assert!(Running::start(command("no-such-program-anywhere")).is_err());
}

#[test]
fn the_first_error_is_one_of_the_latest_command() {
    let mut log = Log::default();
    log.note("$ earlier");
    log.line(b"error: stale");
    log.note("$ build --deny-errors");
    log.line(b"usage: build [--deny-errors]");
    log.line(b"  gave up  ");
    assert_eq!(log.first_error(), "gave up");

    log.line(b"main.x:3:14: undefined: total");
    log.line(b"Error: one more");
    assert_eq!(log.first_error(), "main.x:3:14: undefined: total");
}

#[test]
fn a_bound_on_silence_starts_anew_with_any_output() {
    let bounds = Bounds {
        silence: Some(Duration::from_secs(1)),
        ..AMPLE
    };
    let run = shell(
        "for i in $(seq 15); do printf .; sleep 0.1; done; sleep 50",
        bounds,
    );
    assert_eq!(run.ending, Ending::TimedOut);
    assert_eq!(run.first_lines, [".".repeat(15)]);
}
