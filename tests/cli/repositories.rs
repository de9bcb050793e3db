//! Checks the many kinds of repository that people have, and the errors for input that is wrong.

use crate::support::*;

fn driven_commit() -> Repo {
    Repo::python(GIVES_ONE, GIVES_TWO, WANTS_TWO)
}

#[test]
fn bad_input_gets_its_kind_and_cause() {
    let repo = driven_commit();
    for (script, expected) in [
        ("witness -C ..", "not-a-repository: "),
        (
            "witness --commit nope",
            "bad-revision: `nope` names no commit",
        ),
        ("witness --base HEAD", "bad-revision: "),
        ("witness --range HEAD..HEAD", "bad-revision: "),
        ("witness --staged --commit HEAD", "usage: "),
        (
            "witness --python ./absent",
            "no-runner: cannot run ./absent",
        ),
        ("witness show witness-commit-0", "unknown-receipt: "),
        (
            "git clone -q --depth 1 file://$PWD ../shallow; witness -C ../shallow",
            "missing-history: ",
        ),
        (
            "git config uploadpack.allowFilter true
             git clone -q --filter=blob:none file://$PWD ../partial
             witness -C ../partial",
            "missing-history: ",
        ),
        (
            "echo 'timeuot = 1' > ../typo.toml; witness --config ../typo.toml",
            "bad-config: ../typo.toml, line 1: unknown key `timeuot`",
        ),
        (
            "yes '# x' | head -c 17000000 > big.py || true; witness --uncommitted",
            "limit-exceeded: big.py",
        ),
    ] {
        let error = repo.error(script);
        assert!(error.starts_with(expected), "{script}: {error}");
    }
}

#[test]
fn other_kinds_of_clone_give_the_same_answer() {
    let repo = driven_commit();
    for make in [
        "git worktree add -q --detach ../other",
        "git clone -q --bare . ../other",
        "git clone -q --depth 2 file://$PWD ../other",
        "git clone -q . ../other; git -C ../other sparse-checkout set --no-cone /none",
    ] {
        assert_eq!(
            repo.graded(&format!("rm -rf ../other; {make}; witness -C ../other")),
            DRIVEN,
            "{make}"
        );
    }

    let sha256 = Repo::made_by("git init -q --object-format=sha256")
        .commit(&[("a.py", GIVES_ONE)])
        .commit(&[("a.py", GIVES_TWO), ("test_a.py", WANTS_TWO)]);
    assert_eq!(sha256.graded("witness"), DRIVEN);
}

#[test]
fn a_checkout_has_the_submodules_links_modes_and_line_endings_that_git_would_give_it() {
    let script = "\
git init -q ../sub
touch ../sub/data
git -C ../sub add data
git -C ../sub commit -qm Add

git init -q
git submodule -q add ../sub
ln -s sub/data link
touch tool
chmod +x tool
echo '*.txt eol=crlf' > .gitattributes
echo > b.txt
";
    let checks = r"import os
assert os.path.isfile('link')
assert os.access('tool', os.X_OK)
assert open('b.txt', 'rb').read() == b'\r\n'
";
    let repo = Repo::made_by(script)
        .commit(&[("a.py", GIVES_ONE)])
        .commit(&[
            ("a.py", GIVES_TWO),
            ("test_a.py", &format!("{checks}{WANTS_TWO}")),
        ]);
    assert_eq!(repo.graded("witness"), DRIVEN);
}

#[test]
fn source_gives_the_same_outcome_however_it_was_saved() {
    let with_bom_and_crlf: &[u8] = b"\xef\xbb\xbf\r\ndef f():\r\n";
    let in_latin_1: &[u8] = b"# coding: latin-1\ndef f():  # caf\xe9\n";
    for head in [with_bom_and_crlf, in_latin_1] {
        let code = |value: &[u8]| [head, b"    return ", value].concat();
        let repo = Repo::new()
            .commit(&[("a.py", code(b"1"))])
            .commit(&[("a.py", code(b"2")), ("test_a.py", WANTS_TWO.into())]);
        assert_eq!(repo.graded("witness"), "driven: 3 hunk killed assertion");
    }
}

#[test]
fn work_is_witnessed_staged_uncommitted_or_as_a_branch() {
    let repo = Repo::new()
        .commit(&[("notes.md", "")])
        .commit(&[("a.py", GIVES_ONE)])
        .write(&[("a.py", GIVES_TWO), ("test_a.py", WANTS_TWO)]);
    assert!(repo.run("witness").stdout.contains("--uncommitted"));
    assert_eq!(repo.graded("witness --uncommitted"), DRIVEN);
    assert_eq!(repo.graded("git add a.py; witness --staged"), "no-tests: ");

    repo.ok("git switch -qc fix; git commit -qm Fix; git add -A; git commit -qm Test");
    assert_eq!(repo.graded("witness --base main"), DRIVEN);
}

#[test]
fn a_dry_run_follows_a_rename_and_stores_nothing() {
    let body = "x = 0\n".repeat(9);
    let repo = Repo::new().commit(&[("old.py", format!("{body}{GIVES_ONE}"))]);
    repo.ok("git mv old.py a.py");
    let repo = repo.commit(&[("a.py", format!("{body}{GIVES_TWO}"))]);
    assert_eq!(
        each(&repo.json("witness --dry-run")["hunks"], &["label"]),
        ["a.py:11-11"]
    );
    assert!(!repo.outside("repo/.git/witness").exists());
}

#[test]
fn a_repository_that_the_environment_marks_as_safe_may_hold_a_large_file() {
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, WANTS_TWO);
    repo.ok("head -c 20000000 /dev/zero > big && git add big && git commit -q --amend --no-edit");
    // Only root can give a folder away. For anyone else this checks the large file alone.
    repo.run("chown -R 1234 .");
    let safe = "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=safe.directory GIT_CONFIG_VALUE_0='*'";
    assert_eq!(repo.graded(&format!("{safe} witness")), DRIVEN);
}

#[test]
fn a_repository_with_its_refs_in_a_reftable_works_as_any_other() {
    let tests = format!(
        "{WANTS_TWO}import subprocess
def test_tag():
    assert subprocess.check_output(['git', 'describe', '--tags']).startswith(b'v1')
"
    );
    let repo = Repo::made_by("git init -q --ref-format=reftable");
    assert!(repo.error("witness").starts_with("bad-revision"));
    let repo = repo.commit(&[("a.py", GIVES_ONE)]);
    repo.ok("git tag -a -m First v1");
    let repo = repo.write(&[("a.py", GIVES_TWO), ("test_a.py", &tests)]);
    assert_eq!(repo.graded("witness --uncommitted"), DRIVEN);

    let repo = repo.commit(&[("README", "")]);
    assert_eq!(
        repo.json("witness --range v1..main")["git"]["branch"],
        "main"
    );
    repo.ok("witness publish HEAD && witness publish HEAD && rm -r .git/witness");
    assert_eq!(repo.ok("git notes --ref witness show | wc -l").trim(), "1");
    assert_eq!(repo.json("witness verify HEAD")["ok"], true);
}

#[test]
fn an_lfs_file_is_filled_from_the_local_object_or_named_as_missing() {
    let id = "ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb";
    let pointer = format!("version https://git-lfs.github.com/spec/v1\noid sha256:{id}\nsize 1\n");
    let tests = format!("{WANTS_TWO}def test_data():\n    assert open('a.bin').read() == 'a'\n");
    let repo = Repo::new()
        .commit(&[
            ("a.py", GIVES_ONE),
            (".gitattributes", "*.bin filter=lfs -text\n"),
            ("a.bin", &pointer),
        ])
        .commit(&[("a.py", GIVES_TWO), ("test_a.py", &tests)]);
    assert!(words(&repo.json("witness"), &["detail"]).contains("need a.bin"));

    let repo = repo.write(&[(&format!(".git/lfs/objects/ca/97/{id}"), "a")]);
    assert_eq!(repo.graded("witness"), DRIVEN);
}

#[test]
fn an_lfs_file_whose_old_content_is_missing_earns_no_kill() {
    let pointer = |digit: &str| {
        let id = digit.repeat(64);
        format!("version https://git-lfs.github.com/spec/v1\noid sha256:{id}\nsize 1\n")
    };
    let tests = "def test_data():\n    assert open('a/words.dat').read() == 'a'\n";
    let receipt = Repo::new()
        .write(&[(&format!(".git/lfs/objects/22/22/{}", "2".repeat(64)), "a")])
        .commit(&[
            ("a/__init__.py", ""),
            (".gitattributes", "*.dat filter=lfs -text\n"),
            ("a/words.dat", &pointer("1")),
        ])
        .commit(&[("a/words.dat", &*pointer("2")), ("test_a.py", tests)])
        .json("witness");
    assert_eq!(receipt["verdict"], "no-production-hunks");
    assert!(words(&receipt, &["blind_to"]).contains("a/words.dat"));
}

#[test]
fn a_merge_that_is_being_concluded_is_charged_only_with_its_own_lines() {
    let module = |first, last| format!("A = {first}\nB = 0\nC = 0\nD = 0\nE = {last}\n");
    let repo = Repo::new().commit(&[("a.py", module(0, 0)), ("gone.py", module(7, 7))]);
    repo.ok("git switch -qc other; git rm -q gone.py");
    let repo = repo.commit(&[("a.py", &*module(0, 1)), ("new.py", GIVES_ONE)]);
    repo.ok("git switch -q main");
    let repo = repo.commit(&[("a.py", module(1, 0))]);
    repo.ok("git merge -q --no-commit other");
    assert_eq!(repo.graded("witness --staged"), "no-production-hunks: ");

    let of_branch = repo.json("witness --base other --uncommitted --dry-run");
    assert_eq!(each(&of_branch["hunks"], &["label"]), ["a.py:1-1"]);

    repo.ok("sed -i 's/C = 0/C = 1/' a.py; git add a.py");
    let plan = repo.json("witness --staged --dry-run");
    assert_eq!(each(&plan["hunks"], &["label"]), ["a.py:3-3"]);
}
