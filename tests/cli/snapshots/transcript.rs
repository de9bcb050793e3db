//! Compares what a command prints with its snapshot, masking what differs between runs or machines.

use crate::support::Repo;

/// Each pattern is replaced by the text beside it, in this order.
const MASKS: &[(&str, &str)] = &[
    (r"((?:witness|arb-red)-[\w-]*?)[0-9a-f]{32}\b", "${1}[id]"),
    (r"sha256:[0-9a-f]{64}", "[digest]"),
    (r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+Z", "[time]"),
    (r#"("timestamp_utc": ?")[^"]+"#, "${1}[time]"),
    (r"(FAILED \w+) \([\w.]+\)", "${1} [unittest id]"),
    (r#"(_ms": ?)\d+"#, "${1}0"),
    (r#"( time=")[\d.]+"#, "${1}0"),
    (r"\b\d+\.\d+ ?s\b", "[seconds]"),
    (
        r#"("(?:python|pytest|rustc|cargo|witness)": ")[^"]*\d\.\d[^"]*"#,
        "${1}[version]",
    ),
    (
        r"\b(?i:(python|pytest|rustc|cargo|witness)) \d+\.\d+\.\d+",
        "${1} [version]",
    ),
    (r" at 0x[0-9a-f]+", " at [address]"),
    // The frames of a traceback in a JSON string name files of the Python installation.
    (
        r"(most recent call last\):)(?:\\n  (?:[^\\]|\\[^n])*)+",
        "${1} [frames]",
    ),
];

/// Returns the command, its exit status and all that it printed.
pub fn transcript(repo: &Repo, command: &str) -> String {
    let answer = repo.run(command);
    let mut text = format!("$ {command}\nexit {}\n{}", answer.status, answer.stdout);
    if !answer.stderr.is_empty() {
        text += &format!("stderr:\n{}", answer.stderr);
    }
    text
}

/// Compares the command's masked transcript with the snapshot of this name.
#[track_caller]
pub fn assert_run(name: &str, repo: &Repo, command: &str) {
    assert_masked(name, repo, &transcript(repo, command));
}

/// Compares text from a fresh run in this repository with the snapshot of this name.
#[track_caller]
pub fn assert_masked(name: &str, repo: &Repo, text: &str) {
    let home = repo.outside("").canonicalize().unwrap();
    let text = text
        .replace(home.to_str().unwrap(), "[home]")
        .replace(env!("CARGO_TARGET_TMPDIR"), "[target]");
    insta::with_settings!({ filters => MASKS.to_vec() }, { assert_exact(name, &text) });
}

/// Compares text that is the same on each run with the snapshot of this name.
#[track_caller]
pub fn assert_exact(name: &str, text: &str) {
    // SARIF names the version of the witness that prints the report.
    let version = format!("\"version\": \"{}\"", env!("CARGO_PKG_VERSION"));
    let text = text.replace(&version, "\"version\": \"[version]\"");
    insta::with_settings!({
        snapshot_path => "expected",
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, {
        insta::assert_snapshot!(name, text);
    });
}
