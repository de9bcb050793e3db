//! Checks tickets that go from red to green, and branches that are squashed or rebased.

use crate::gate::problems;
use crate::support::*;

const CITE: &str = "witness --format markdown >> ../ticket";
const CHECK: &str = "witness verify --cited ../ticket";

/// The ticket cites the receipt of a fix with no test.
fn red_ticket() -> Repo {
    let repo = Repo::new()
        .commit(&[("a.py", GIVES_ONE)])
        .commit(&[("a.py", GIVES_TWO)]);
    assert_eq!(repo.run(CITE).status, 1);
    repo
}

#[test]
fn the_receipt_of_an_amended_commit_replaces_the_red_one() {
    let repo = red_ticket().write(&[("test_a.py", WANTS_TWO)]);
    repo.ok("git add -A; git commit -q --amend -m 'Other words'");
    assert_eq!(problems(&repo, CHECK), "not-passing stale");
    repo.ok(CITE);
    assert_eq!(problems(&repo, &format!("{CHECK} --range HEAD~..HEAD")), "");
}

#[test]
fn a_receipt_that_spans_the_red_commit_replaces_it_and_no_other_does() {
    let repo = red_ticket().commit(&[("test_a.py", WANTS_TWO)]);
    repo.ok(CITE);
    assert_eq!(problems(&repo, CHECK), "not-passing");
    repo.ok(&format!("{CITE} --base HEAD~2"));
    assert_eq!(problems(&repo, CHECK), "");

    repo.run(&format!("{CITE} --commit HEAD~"));
    assert_eq!(problems(&repo, CHECK), "not-passing");
}

#[test]
fn later_work_on_the_same_file_does_not_replace_red_work_that_it_lies_on() {
    let repo = red_ticket().write(&[("notes.md", "")]);
    repo.ok("git add -A; git commit -q --amend --no-edit");
    let more = format!("{GIVES_TWO}\n\n\ndef g():\n    return 3\n");
    let test = "import a\ndef test_g():\n    assert a.g() == 3\n";
    let repo = repo.commit(&[("a.py", &*more), ("test_a.py", test)]);
    repo.ok(&format!("{CITE} --base HEAD~"));
    assert_eq!(problems(&repo, CHECK), "not-passing stale");
}

#[test]
fn other_work_on_the_same_base_replaces_nothing() {
    let repo = red_ticket();
    repo.ok("git reset -q --hard HEAD~");
    let repo = repo.commit(&[("notes.md", "")]);
    repo.ok(CITE);
    assert_eq!(problems(&repo, CHECK), "not-passing stale");
}

#[test]
fn a_branchs_receipt_stands_for_its_squash_or_rebase_while_its_files_are_as_they_were() {
    let padding = "\n\n\n\n";
    let repo = Repo::new().commit(&[("a.py", format!("{GIVES_ONE}{padding}"))]);
    repo.ok("git tag start; git switch -qc fix");
    let repo = repo
        .commit(&[("a.py", format!("{GIVES_TWO}{padding}"))])
        .commit(&[("test_a.py", WANTS_TWO)]);
    repo.ok(&format!("{CITE} --base main"));

    let squash = "git merge -q --squash fix; git commit -qm Fix";
    for (moves_on, lands, expected) in [
        ("echo >> notes.md", squash, ""),
        ("echo >> notes.md", "git cherry-pick start..fix", ""),
        ("echo 'n = 1' >> a.py", squash, "stale missing"),
        (
            "echo >> notes.md",
            "git merge -q --squash fix; echo 'n = 1' > b.py; git add -A; git commit -qm Fix",
            "stale missing",
        ),
    ] {
        repo.ok(&format!(
            "git switch -qC main start; {moves_on}; git add -A; git commit -qm Other; git tag -f moved; {lands}"
        ));
        let found = problems(&repo, &format!("{CHECK} --range moved..HEAD"));
        assert_eq!(found, expected, "{moves_on}; {lands}");
    }
}

#[test]
fn a_receipt_from_another_clone_is_missing_until_it_is_published() {
    let answer = red_ticket().run(&format!("git clone -q . ../other; cd ../other; {CHECK}"));
    assert_eq!(answer.status, 1);
    assert!(
        answer.stdout.contains("`witness publish` shares one"),
        "{answer:?}"
    );
}

#[test]
fn a_base_that_shares_no_history_is_refused() {
    let repo = Repo::new().commit(&[("a.py", GIVES_ONE)]);
    let error = repo.error("witness --uncommitted --base $(git commit-tree -m Other HEAD^{tree})");
    assert!(error.ends_with("share no history here"), "{error}");
}
