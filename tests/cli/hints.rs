//! Checks that the commands which a report gives work as they are printed, and that the JSON says
//! all that the text does.

use crate::support::*;

const CALLS_ONLY: &str = "from a import f\ndef test_f():\n    f()\n";

/// Returns the first command that stands between backticks.
fn command_in(text: &str) -> String {
    let (_, rest) = text.split_once("`witness").unwrap();
    format!("witness{}", rest.split('`').next().unwrap())
}

#[test]
fn the_command_to_run_again_sees_a_new_test_whether_or_not_it_is_committed() {
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, CALLS_ONLY);
    let first =
        repo.json("cd ..; witness -C repo --config-from HEAD~ --fail-on shown,survivor --deep");
    let again = format!("cd ..; {}", words(&first, &["rerun"]));
    assert_eq!(repo.json(&again)["verdict"], "undriven");

    let repo = repo.write(&[
        ("test_a.py", WANTS_TWO),
        ("witness.toml", "exclude = ['*']"),
    ]);
    for save in [
        "true",
        "git commit -qa --amend --no-edit",
        "git add -A; git commit -qm More",
    ] {
        let receipt = repo.json(&format!("{save}; {again}"));
        assert_eq!(receipt["verdict"], "driven", "{save}; {again}");
        assert_eq!(receipt["settings"], first["settings"]);
    }
}

#[test]
fn the_note_on_uncommitted_work_gives_no_false_all_clear() {
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, CALLS_ONLY)
        .write(&[("test_a.py", format!("{CALLS_ONLY}    f()\n"))]);
    let hint = command_in(&words(&repo.json("witness"), &["notes"]));
    assert_eq!(repo.json(&hint)["verdict"], "undriven", "{hint}");
}

#[test]
fn an_older_commit_is_run_again_by_its_id() {
    let repo = Repo::new()
        .commit(&[("notes.md", "")])
        .commit(&[("a b.py", GIVES_ONE)])
        .commit(&[("c.py", GIVES_ONE)])
        .commit(&[("notes.md", "later")]);
    for flags in [
        "--commit HEAD~",
        "--commit HEAD~ --base HEAD~3 --only 'a b.py'",
    ] {
        let first = repo.json(&format!("witness {flags}"));
        let second = repo.json(&words(&first, &["rerun"]));
        let fields = ["commit", "base", "untested", "settings"];
        assert_eq!(words(&second, &fields), words(&first, &fields));
    }
}

#[test]
fn the_gate_names_a_command_that_satisfies_it() {
    let repo = Repo::new().commit(&[("notes.md", "")]);
    let gate = "witness verify HEAD --classic --store '../my store'";
    repo.ok(&command_in(&repo.run(gate).stdout));
    repo.ok(gate);
}

#[test]
fn the_json_of_a_survivor_holds_each_sentence_of_the_text() {
    let repo = Repo::new()
        .commit(&[
            ("a.py", GIVES_ONE),
            ("test_a.py", "def test_old():\n    pass\n"),
        ])
        .commit(&[("a.py", GIVES_TWO), ("test_0.py", CALLS_ONLY)]);
    let row = &repo.json("witness --search 0")["rows"][0];
    assert_eq!(row["test_file"], "test_a.py");

    let text = repo.ok("witness show HEAD");
    let labels = ["survived: ", "  = note: ", "  = help: "];
    let said = text
        .lines()
        .filter_map(|line| labels.iter().find_map(|label| line.strip_prefix(label)));
    let sentences = [
        &row["headline"],
        &row["notes"][0],
        &row["help"][0],
        &row["help"][1],
    ];
    assert_eq!(
        Vec::from_iter(said),
        sentences.map(|sentence| sentence.as_str().unwrap())
    );
}

#[test]
fn a_branch_is_named_by_its_newest_commit_and_counted() {
    let repo = Repo::new().commit(&[("notes.md", "")]);
    repo.ok("git switch -qc side; git commit -q --allow-empty -m First; git commit -q --allow-empty -m Second
             git switch -q main; git merge -q --no-ff side -m \"Merge $(git rev-parse side)\"
             git clone -q --depth 2 \"file://$PWD\" ../shallow");
    for flags in ["", "--base HEAD^"] {
        let page = repo.ok(&format!("witness {flags} --format html"));
        assert!(
            page.contains(" Second</title>") && page.contains("is 2 commits on base"),
            "{page}"
        );
        let cut_short = repo.ok(&format!("witness -C ../shallow {flags}"));
        assert!(
            cut_short.contains("at least 1 commit on base"),
            "{cut_short}"
        );
    }
}
