//! Checks that mutants share their run of the tests that do not reach them, and that this fools nothing.

use crate::support::*;

/// Only a suite that takes some time is worth sharing. This test notes each time that it runs.
const SLOW_TEST: &str = "
def test_slow():
    import os, time
    with open(os.environ['OUTSIDE'] + '/notes', 'a') as notes:
        print('ran', file=notes)
    time.sleep(0.3)
";

/// Makes a commit in which each `N` goes from 1 to 2, and which adds these tests before the slow one.
fn commit_with(code: &str, tests: &str) -> Repo {
    let tests = format!("import a\n{tests}{SLOW_TEST}");
    Repo::python(&code.replace('N', "1"), &code.replace('N', "2"), &tests)
}

/// Returns the grades, on which both engines agree, and how often the default one ran the slow test.
#[track_caller]
fn grades_and_long_runs(repo: &Repo) -> (String, usize) {
    let grades = repo.graded("witness");
    let long_runs = repo.ok("cat ../notes").lines().count();
    assert_eq!(grades, repo.graded("witness --engine plain"));
    (grades, long_runs)
}

#[test]
fn survivors_share_one_run_of_the_other_tests() {
    let code = "def f():\n    return N\ndef g():\n    return N\ndef h():\n    return N\ndef k():\n    return N\n";
    let tests =
        "def test_f():\n    assert a.f() == 2\ndef test_others():\n    assert a.g() and a.h()\n";
    let (grades, long_runs) = grades_and_long_runs(&commit_with(code, tests));
    assert_eq!(
        grades,
        "undriven: 2 hunk killed assertion, 4 hunk survived reached, 6 hunk survived reached, \
         8 hunk survived not-reached"
    );
    // The others are the baseline, the run on the parent, and the one that shows `k` unreached.
    assert_eq!(long_runs, 4);
}

#[test]
fn a_test_that_only_checks_what_an_earlier_one_left_still_kills() {
    let code = "def f():\n    return N\ndef g():\n    return N\ndef h():\n    return N\n";
    let tests = "
left = []
def test_leave():
    left.append(a.f())
    assert a.g() and a.h()
def test_look():
    assert 1 not in left
";
    assert_eq!(
        grades_and_long_runs(&commit_with(code, tests)).0,
        "undriven: 2 hunk killed assertion, 4 hunk survived reached, 6 hunk survived reached"
    );
}

#[test]
fn mutants_that_make_up_for_each_other_through_state_are_each_killed() {
    let code = "level = 0\ndef up():\n    global level\n    level += N\ndef down():\n    global level\n    level -= N\n";
    let tests = "def test_up():\n    a.up()\ndef test_down():\n    a.down()\ndef test_level():\n    assert a.level == 0\n";
    assert_eq!(
        grades_and_long_runs(&commit_with(code, tests)).0,
        "undriven: 4 hunk killed assertion, 4 group survived reached, 7 hunk killed assertion"
    );
}

#[test]
fn mutants_that_make_up_for_each_other_are_killed_however_a_test_gets_to_them() {
    let code = "def up(x):\n    return x + N\ndef down(x):\n    return x - N\n";
    let in_child = "[sys.executable, '-c', 'import a; exit(a.down(a.up(0)))']";
    for tests in [
        format!("import subprocess, sys\ndef test_it():\n    assert subprocess.call({in_child}) == 0\n"),
        format!("import subprocess, sys\ndef test_it():\n    assert subprocess.call({in_child}, env={{}}) == 0\n"),
        "import subprocess, sys\ndef test_it():\n    script = open('a.py').read() + 'exit(down(up(0)))'\n    \
         assert subprocess.call([sys.executable, '-c', script]) == 0\n".to_owned(),
        "AT_IMPORT = a.down(a.up(0))\ndef test_it():\n    assert AT_IMPORT == 0\n".to_owned(),
        "import runpy\ndef test_it():\n    b = runpy.run_path('a.py')\n    assert b['down'](b['up'](0)) == 0\n".to_owned(),
        "import pytest\n@pytest.fixture(scope='module')\ndef made():\n    return a.down(a.up(0))\n\
         def test_first(made):\n    pass\ndef test_it(made):\n    assert made == 0\n".to_owned(),
    ] {
        let repo = commit_with(code, &format!("def test_nothing():\n    pass\n{tests}"));
        let grades = repo.graded("witness");
        assert_eq!(grades.matches("hunk killed").count(), 2, "{grades} for {tests}");
    }
}

#[test]
fn mutants_that_make_up_for_each_other_in_a_script_are_each_killed() {
    let code = "def up(x):\n    return x + N\ndef down(x):\n    return x - N\nif __name__ == '__main__':\n    exit(down(up(0)))\n";
    let tests = "import subprocess, sys\ndef test_nothing():\n    pass\ndef test_it():\n    assert subprocess.call([sys.executable, 'a.py']) == 0\n";
    let repo = commit_with(code, tests);
    assert_eq!(
        repo.graded("witness --classic")
            .matches("hunk killed")
            .count(),
        2
    );
    let timeline = repo.ok("cat $(find . -name timeline.log)");
    assert_eq!(timeline.matches("on the commit\n").count(), 1, "{timeline}");
}

#[test]
fn survivors_that_fail_only_together_are_parted() {
    let code = "def f():\n    return N\ndef g():\n    return N\n";
    let tests = "def test_either():\n    assert 2 in (a.f(), a.g())\n";
    assert_eq!(
        grades_and_long_runs(&commit_with(code, tests)).0,
        "undriven: 2 hunk survived reached, 4 hunk survived reached"
    );
}

#[test]
fn a_test_that_crashes_without_an_earlier_one_is_not_put_down_to_the_mutant() {
    let tests = "made = {}\ndef test_make():\n    made['x'] = 0\ndef test_use():\n    assert a.f() + made['x']\n";
    assert_eq!(
        grades_and_long_runs(&commit_with("def f():\n    return N\n", tests)).0,
        "undriven: 2 hunk survived reached"
    );
}

#[test]
fn a_test_that_minds_being_watched_does_not_spoil_the_baseline() {
    let tests = "def test_f():\n    assert a.f() == 2 and a.f.__code__.co_names == ()\n";
    let repo = commit_with("def f():\n    return N\n", tests);
    assert_eq!(repo.graded("witness"), DRIVEN);
}

#[test]
fn the_rungs_and_the_pieces_share_their_last_checks() {
    let old = "def f(x):\n    return x\n";
    let new = "def f(x):\n    y = x + 1\n    z = y * 2\n    return z + 3\n";
    let repo = Repo::python(
        old,
        new,
        "import a\ndef test_f():\n    assert a.f(1) == 7\n",
    );
    assert_eq!(repo.graded("witness"), DRIVEN);
    let timeline = repo.ok("cat $(find . -name timeline.log)");
    assert!(
        timeline.matches("with no other test running").count() > 1,
        "{timeline}"
    );
    assert_eq!(
        timeline.matches("on the restored tree").count(),
        1,
        "{timeline}"
    );
}

#[test]
fn a_piece_that_only_seemed_to_crash_still_survives() {
    let new = "def f(x):\n    x = abs(x)\n    return x * 2\n";
    let tests = "made = {}
def test_make():
    made['x'] = 0
def test_f():
    assert a.f(1) == 2
def test_use():
    assert a.f(1) + made['x']
";
    let repo = Repo::python("", new, &format!("import a\n{tests}{SLOW_TEST}"));
    let (grades, _) = grades_and_long_runs(&repo);
    assert!(grades.contains("2 statement survived"), "{grades}");
}

#[test]
fn quick_edited_tests_run_together_even_if_some_do_not_reach_the_mutant() {
    let old = "ready = []\ndef prepare():\n    ready.append(1)\ndef f():\n    return ready\n";
    let new = old.replace("    return", "    prepare()\n    return");
    let tests = "import a\ndef test_prepare():\n    a.prepare()\ndef test_f():\n    assert a.f()\n";
    let repo = Repo::python(old, &new, tests);
    assert_eq!(repo.graded("witness"), "undriven: 5 hunk survived reached");
}

#[test]
fn a_function_that_runs_only_as_a_compiled_copy_is_reached() {
    let copy = "import inspect\nscope = {}\nexec(inspect.getsource(a.f), scope)\n";
    let tests = format!("{copy}def test_f():\n    assert scope['f']()\n");
    assert_eq!(
        grades_and_long_runs(&commit_with("def f():\n    return N\n", &tests)).0,
        "undriven: 2 hunk survived reached"
    );
}

#[test]
fn a_test_that_starts_python_faces_only_the_mutants_that_its_child_reaches() {
    let code = "def f():\n    return N\ndef g():\n    return N\ndef h():\n    return N\n";
    let tests = "import os, subprocess, sys
def test_f():
    child = subprocess.run([sys.executable, '-c', 'import a; print(a.f(), a.g(), a.h())'], capture_output=True)
    assert child.stdout.startswith(b'2')
def test_slow_child():
    note = f'print(1, file=open({os.environ[\"OUTSIDE\"] + \"/child\"!r}, \"a\"))'
    subprocess.call([sys.executable, '-c', f'import a, time; time.sleep(0.3); {note}'])
";
    let repo = commit_with(code, tests);
    assert_eq!(
        repo.graded("witness --classic"),
        "undriven: 2 hunk killed assertion, 4 hunk survived, 6 hunk survived"
    );
    // These are the baseline and the shared run.
    assert_eq!(repo.ok("cat ../child").lines().count(), 2);
}
