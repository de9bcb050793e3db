"""Runs the shell steps of action.yml as a runner would, on a pull request in a real repository."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml
from mock_github import TOKEN, MockGitHub

ROOT = Path(__file__).resolve().parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


class Job:
    """`origin` has the branches `main` and `fix`. The pull request was opened before `main` moved on."""

    def __init__(self, home, github):
        self.home, self.github = home, github
        self.variables = {}
        for folder in ("origin", "temp"):
            (home / folder).mkdir()
        self.shell("git init -q -b main; git config user.name Test; git config user.email test@example.invalid")
        self.commit({"a.py": "def f():\n    return 1\n"})
        self.opened_on = self.shell("git rev-parse HEAD")
        self.shell("git branch fix")
        self.commit({"other.py": "def untested():\n    return 1\n"})
        self.shell("git switch -q fix")

    def shell(self, script, folder="origin"):
        command = ["bash", "-ec", script]
        return subprocess.run(
            command, cwd=self.home / folder, check=True, stdout=subprocess.PIPE, text=True
        ).stdout.strip()

    def commit(self, files, message="Change"):
        for path, text in files.items():
            (self.home / "origin" / path).write_text(text)
        self.shell(f"git add -A; git commit -q --allow-empty -m '{message}'")

    def check_out(self, folder="", depth=2, merged=True):
        merge = "git switch -qC merge main; git merge -q --no-ff --no-edit fix; git switch -q fix"
        branch = "merge" if merged else "fix"
        depth_flag = f"--depth {depth}" if depth else ""
        self.shell(f"{merge}; rm -rf ../work; git clone -q {depth_flag} -b {branch} file://$PWD '../work/{folder}'")
        request = {"number": 7, "base": {"sha": self.opened_on}, "head": {"sha": self.shell("git rev-parse fix")}}
        (self.home / "event").write_text(json.dumps({"pull_request": request}))

    def run(self, only=None, repository="", **inputs):
        """Run the steps, and return the first status that is not 0. The log and the outputs are kept."""
        context = {f"inputs.{name}": inputs.get(name, about["default"]) for name, about in ACTION["inputs"].items()}
        context.update({"inputs.token": inputs.get("token", TOKEN), "github.action_repository": repository})
        files = {name: self.home / name for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY", "GITHUB_PATH")}
        for file in files.values():
            file.write_text("")
        variables = {
            **{name: value for name, value in os.environ.items() if not name.startswith(("GITHUB_", "WITNESS_"))},
            **{name: str(file) for name, file in files.items()},
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_API_URL": self.github.address,
            "GITHUB_SERVER_URL": self.github.address,
            "GITHUB_EVENT_PATH": str(self.home / "event"),
            "GITHUB_REPOSITORY": "team/shop",
            "RUNNER_TEMP": str(self.home / "temp"),
            "no_proxy": "127.0.0.1",
            **self.variables,
        }
        status, self.log = 0, ""
        for step in ACTION["runs"]["steps"]:
            is_comment = "inputs.comment" in step.get("if", "")
            is_due = context["inputs.comment"] == "true" if is_comment else status == 0
            if "run" in step and is_due and only in (None, step["name"]):
                own = {name: context[re.fullmatch(r"\${{ (\S+) }}", value)[1]] for name, value in step["env"].items()}
                done = subprocess.run(
                    ["bash", "-ec", step["run"]],
                    cwd=self.home / "work",
                    env={**variables, **own},
                    stdout=subprocess.PIPE,
                    text=True,
                )
                status, self.log = status or done.returncode, self.log + done.stdout
        self.outputs = dict(line.split("=", 1) for line in files["GITHUB_OUTPUT"].read_text().splitlines())
        self.summary = files["GITHUB_STEP_SUMMARY"].read_text()
        self.added_path = files["GITHUB_PATH"].read_text().strip()
        return status


@pytest.fixture
def job(tmp_path):
    with MockGitHub() as github:
        yield Job(tmp_path, github)
        github.shutdown()
