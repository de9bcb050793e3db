//! Checks what happens at a hang, a memory cap, a signal and a held lock, and what `clean` removes.

use std::process::{Child, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, test_kill_process};

use crate::support::*;

/// While `$OUTSIDE/hang` exists, this test starts a detached child, writes the child's id to
/// `$OUTSIDE/child`, and waits for the child.
const HANGS: &str = "\
import os, subprocess, a
def test_f():
    os.chdir(os.environ['OUTSIDE'])
    if os.path.exists('hang'):
        child = subprocess.Popen(['sleep', '300'], start_new_session=True)
        print(child.pid, file=open('child', 'w'), flush=True)
        child.wait()
    assert a.f() == 2
";

const PAUSE: Duration = Duration::from_millis(20);
/// These pauses add up to two minutes.
const MOST_PAUSES: usize = 6000;

const LOCK_TIMEOUT_STATUS: i32 = 75;

/// Asks until there is an answer.
fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    for _ in 0..MOST_PAUSES {
        if let Some(found) = look() {
            return found;
        }
        std::thread::sleep(PAUSE);
    }
    panic!("the wait did not end");
}

/// A run of witness that is in the middle of the test `HANGS`.
struct HangingRun {
    witness: Child,
    detached_child: Pid,
}

impl HangingRun {
    fn start(repo: &Repo, flags: &str) -> Self {
        repo.ok("rm -f ../child; touch ../hang");
        let mut command = repo.command(&format!("exec witness {flags}"));
        let read_child_id = || {
            let text = std::fs::read_to_string(repo.outside("child")).ok()?;
            Pid::from_raw(text.trim().parse().ok()?)
        };
        Self {
            witness: command.stderr(Stdio::null()).spawn().unwrap(),
            detached_child: eventually(read_child_id),
        }
    }
}

#[test]
fn a_signal_leaves_no_process_and_no_receipt_and_the_next_run_is_right() {
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, HANGS);
    for (signal, status) in [
        (Signal::INT, Some(130)),
        (Signal::TERM, Some(143)),
        (Signal::KILL, None),
    ] {
        let mut run = HangingRun::start(&repo, "");
        kill_process(Pid::from_child(&run.witness), signal).unwrap();
        assert_eq!(run.witness.wait().unwrap().code(), status);
        eventually(|| test_kill_process(run.detached_child).err());
    }
    assert_eq!(repo.ok("rm ../hang; witness list"), "");
    assert_eq!(repo.graded("witness"), DRIVEN);
}

#[test]
fn a_held_lock_keeps_out_only_those_who_ask_for_it() {
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, HANGS);
    let mut holder = HangingRun::start(&repo, "--lock").witness;
    let with_lock = repo.run("rm ../hang; witness --lock --lock-wait 0");
    let without_lock = repo.graded("witness");
    // The holder is ended first, so that a failed check does not leave it running.
    holder.kill().unwrap();
    holder.wait().unwrap();
    assert_eq!(with_lock.status, LOCK_TIMEOUT_STATUS);
    assert_eq!(without_lock, DRIVEN);
}

#[test]
fn a_mutant_that_hangs_or_eats_memory_is_not_killed() {
    let graded = |old_body: &str, flags: &str| {
        let old = format!("def f():\n    {old_body}\n");
        Repo::python(&old, GIVES_TWO, WANTS_TWO).graded(&format!("witness --classic {flags}"))
    };
    assert_eq!(
        graded("while True: print('flood')", "--timeout 8"),
        "inconclusive: 2 hunk inconclusive timeout"
    );
    let eats_memory = "held = b'x' * (400 << 20); __import__('time').sleep(60)";
    assert_eq!(
        graded(eats_memory, "--memory 200M --timeout 50"),
        "inconclusive: 2 hunk inconclusive memory"
    );
}

#[test]
fn a_build_that_never_ends_has_a_bound_of_its_own() {
    let repo = Repo::rust("", "pub fn f() {}\n", "#[test]\nfn t() {}\n")
        .write(&[("build.rs", "fn main() { std::thread::park() }")]);
    repo.ok("git add -A; git commit -q --amend --no-edit");
    let receipt = repo.json("witness --build-timeout 2");
    assert_eq!(receipt["baseline"]["status"], "timeout");
}

#[test]
fn clean_empties_the_cache_and_keeps_the_receipts() {
    let repo = Repo::example();
    // The usual cache holds bytecode that all the tests share, so this test has a cache of its own.
    repo.ok("WITNESS_CACHE=$OUTSIDE/own witness --commit HEAD~1 --runner unittest");
    repo.ok("WITNESS_CACHE=$OUTSIDE/own witness clean");
    assert_eq!(repo.ok("find ../own -size +0 -type f"), "");
    assert_eq!(
        each(&repo.json("witness list")["receipts"], &["verdict"]),
        ["driven"]
    );
}
