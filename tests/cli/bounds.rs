//! Hangs, signals and locks.

use std::process::{Child, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, test_kill_process};

use crate::support::*;

/// While `$OUTSIDE/hang` exists, it starts a detached child, says which, and waits.
const HANGS: &str = "import os, subprocess, a\ndef test_f():\n    os.chdir(os.environ['OUTSIDE'])\n    \
    if os.path.exists('hang'):\n        child = subprocess.Popen(['sleep', '300'], start_new_session=True)\n        \
    print(child.pid, file=open('child', 'w'), flush=True)\n        child.wait()\n    assert a.f() == 2\n";

fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    (0..6000)
        .find_map(|_| {
            look().or_else(|| {
                std::thread::sleep(Duration::from_millis(20));
                None
            })
        })
        .expect("it never happened")
}

/// A run that is in the middle of a test, and that test's child.
fn hanging(repo: &Repo, flags: &str) -> (Child, Pid) {
    let script = format!("rm -f ../child; touch ../hang; exec witness {flags}");
    repo.ok("rm -f ../child");
    let witness = repo.command(&script).stderr(Stdio::null()).spawn().unwrap();
    (
        witness,
        eventually(|| {
            Pid::from_raw(
                std::fs::read_to_string(repo.outside("child"))
                    .ok()?
                    .trim()
                    .parse()
                    .ok()?,
            )
        }),
    )
}

#[test]
fn a_signal_leaves_no_process_and_no_receipt_and_the_next_run_is_right() {
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, HANGS);
    for (signal, status) in [
        (Signal::INT, Some(130)),
        (Signal::TERM, Some(143)),
        (Signal::KILL, None),
    ] {
        let (mut witness, child) = hanging(&repo, "");
        kill_process(Pid::from_child(&witness), signal).unwrap();
        assert_eq!(witness.wait().unwrap().code(), status);
        eventually(|| test_kill_process(child).err());
    }
    assert_eq!(repo.ok("rm ../hang; witness list"), "");
    assert_eq!(repo.graded("witness"), DRIVEN);
}

#[test]
fn a_held_lock_keeps_out_only_those_who_ask_for_it() {
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, HANGS);
    let (mut holder, _) = hanging(&repo, "--lock");
    let answers = (
        repo.run("rm ../hang; witness --lock --lock-wait 0").status,
        repo.graded("witness"),
    );
    holder.kill().and_then(|()| holder.wait()).unwrap();
    assert_eq!(answers, (75, DRIVEN.to_owned()));
}

#[test]
fn a_mutant_that_hangs_or_eats_memory_is_not_killed() {
    let graded = |body: &str, flags: &str| {
        let old = format!("def f():\n    {body}\n");
        Repo::python(&old, GIVES_TWO, WANTS_TWO).graded(&format!("witness --classic {flags}"))
    };
    assert_eq!(
        graded("while True: print('flood')", "--timeout 8"),
        "inconclusive: 2 hunk inconclusive timeout"
    );
    let greedy = "held = b'x' * (400 << 20); __import__('time').sleep(60)";
    assert_eq!(
        graded(greedy, "--memory 200M --timeout 50"),
        "inconclusive: 2 hunk inconclusive memory"
    );
}

#[test]
fn a_build_that_never_ends_has_a_bound_of_its_own() {
    let repo = Repo::rust("", "pub fn f() {}\n", "#[test]\nfn t() {}\n");
    let repo = repo.write(&[("build.rs", "fn main() { std::thread::park() }")]);
    let receipt = repo.json("git add -A; git commit -q --amend -C HEAD; witness --build-timeout 2");
    assert_eq!(words(&receipt["baseline"], &["status"]), "timeout");
}

#[test]
fn clean_empties_the_cache_and_keeps_the_receipts() {
    let repo = Repo::example();
    let left = repo.ok("export WITNESS_CACHE=$OUTSIDE/own; witness --commit HEAD~1 --runner unittest >&2; witness clean >&2; find ../own -size +0 -type f");
    assert_eq!(
        (
            &*left,
            each(&repo.json("witness list")["receipts"], &["verdict"])
        ),
        ("", vec!["driven".to_owned()])
    );
}
