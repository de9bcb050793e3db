"""Checks what the Action witnesses, by which settings, and what it says."""

import json
from pathlib import Path

from mock_github import BOT

FIX = {"a.py": "def f():\n    return 2\n"}
WEAK_TEST = {"test_a.py": "import a\ndef test_f():\n    assert a.f()\n"}
GOOD_TEST = {"test_a.py": "import a, os\ndef test_f():\n    assert a.f() == 2 and 'TOKEN' not in os.environ\n"}


def test_one_comment_goes_from_red_to_green_and_blames_no_other_commit(job):
    for _ in range(100):
        job.github.add_comment(BOT, "Another bot's comment")
    job.commit({**FIX, **WEAK_TEST})
    job.check_out()
    assert job.run(comment="true") == 1
    assert job.outputs["verdict"] == "undriven"
    assert "::error file=a.py,line=2" in job.log
    red = job.github.comments[-1]["body"]
    assert job.summary.strip() in red and "other.py" not in red

    job.github.comments[0] = {"id": 0, "user": {"login": "author", "type": "User"}, "body": red}
    job.commit(GOOD_TEST)
    job.shell(red.split("```sh\n")[1].split("\n")[0])
    job.check_out()
    assert job.run(comment="true") == 0
    assert len(job.github.comments) == 101 and job.github.comments[0]["body"] == red
    green = job.github.comments[-1]["body"]
    assert "### witness: driven" in green and "** 2 commits on base" in green


def test_two_commits_of_history_are_enough_where_no_more_can_be_fetched(job):
    job.commit(FIX)
    job.commit(GOOD_TEST)
    job.check_out()
    job.shell("git remote remove origin", "work")
    assert job.run() == 0
    assert "at least 1 commit on base" in job.summary


def test_the_settings_are_those_of_the_base_in_any_folder(job):
    job.commit({**FIX, "witness.toml": "exclude = ['a.py']\nfail_on = []\n"})
    job.check_out("my code")
    assert job.run(args="-C 'my code' --store ../store") == 1
    receipt = json.loads(Path(job.outputs["receipt"]).read_text())
    assert receipt["failed_on"] == ["no-tests"] and "-C" not in receipt["rerun"]
    assert job.run(args="-C 'my code'", fail="false") == 0


def test_a_checkout_of_the_branch_itself_is_witnessed_whole(job):
    job.commit(FIX)
    job.commit({"notes.md": ""})
    job.opened_on = job.shell("git rev-parse main")
    job.check_out(merged=False)
    assert job.run() == 1
    assert job.outputs["verdict"] == "no-tests"


def test_a_checkout_of_other_work_is_an_error_that_replaces_the_comment(job):
    job.commit({**FIX, **GOOD_TEST})
    job.check_out(depth=0)
    assert job.run(comment="true") == 0
    job.shell("git checkout -q origin/main", "work")
    assert job.run(comment="true", fail="false") == 2
    assert "::error title=witness::. holds neither" in job.log
    assert ["no verdict" in comment["body"] for comment in job.github.comments] == [True]


def test_an_error_of_witness_is_an_annotation(job):
    job.commit(FIX)
    job.check_out()
    assert job.run(args="--config absent.toml", fail="false") == 2
    assert "::error title=witness::error: cannot read absent.toml" in job.log


def test_a_token_that_cannot_write_gives_a_warning_and_keeps_the_result(job):
    job.commit({**FIX, **GOOD_TEST})
    job.check_out()
    assert job.run(comment="true", token="that-of-a-fork") == 0
    assert "::warning title=witness::cannot comment" in job.log and not job.github.comments
