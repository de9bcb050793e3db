use super::*;

fn shell(script: &str, seconds: f32, memory: Option<u64>) -> (Ending, Vec<String>, Log) {
    let mut child = command("sh");
    child.args(["-c", script]);
    let (mut lines, mut log) = (Vec::new(), Log::default());
    let bounds = Bounds {
        time: Duration::from_secs_f32(seconds),
        memory,
    };
    let mut keep_first = |line: &[u8]| {
        lines.extend((lines.len() < 9).then(|| String::from_utf8_lossy(line).into_owned()))
    };
    (
        run(child, bounds, &mut log, &mut keep_first).unwrap(),
        lines,
        log,
    )
}

fn is_alive(pid: &str) -> bool {
    Path::new("/proc").join(pid).exists()
}

#[test]
fn both_streams_and_the_status_come_back() {
    let (ending, lines, _) = shell("echo out; echo err >&2; printf last; exit 3", 60.0, None);
    assert_eq!(
        (ending, lines),
        (
            Ending::Exited(3),
            vec!["out".into(), "err".into(), "last".into()]
        )
    );
    assert_eq!(shell("kill -ABRT $$", 60.0, None).0, Ending::Exited(134));
}

#[test]
fn a_child_reads_no_input() {
    assert_eq!(shell("cat; echo done", 60.0, None).1, ["done"]);
}

#[test]
fn a_detached_descendant_does_not_outlive_the_child() {
    let (ending, lines, _) = shell("setsid env -i sh -c 'sleep 300 & echo $!'", 60.0, None);
    assert_eq!(ending, Ending::Exited(0));
    assert!(!is_alive(&lines[0]));
}

#[test]
fn a_hang_that_ignores_sigterm_is_ended_with_its_descendants() {
    let (ending, lines, _) = shell("trap '' TERM; setsid sleep 300 & echo $!; wait", 1.0, None);
    assert_eq!(ending, Ending::TimedOut);
    assert!(!is_alive(&lines[0]));
}

#[test]
fn memory_is_counted_in_a_grandchild() {
    let script = "python3 -c 'import time; held = b\"x\" * (200 << 20); time.sleep(60)'; true";
    assert_eq!(shell(script, 60.0, Some(100 << 20)).0, Ending::OutOfMemory);
}

#[test]
fn a_flood_keeps_its_first_and_last_lines() {
    let log = String::from_utf8(shell("seq 2000000", 60.0, None).2.bytes()).unwrap();
    assert!(log.len() < 2 << 20 && log.contains("\n1\n2\n") && log.ends_with("\n2000000\n"));
    assert!(log.contains("bytes left out"));
}

#[test]
fn a_missing_program_is_an_error() {
    assert!(Running::start(command("no-such-program-anywhere")).is_err());
}
