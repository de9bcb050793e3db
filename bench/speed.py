#!/usr/bin/env python3
"""Times witness on real commits, beside its plain engine, one run of the commit's tests, and any other command.

Each contender works in a clone of its own. It first runs untimed, to warm its caches, and the clone is then taken
to the parent and tested there, so that the timed run meets a tree that is new to it.
"""

import argparse
import json
import shlex
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from common import Command, git, print_head, print_row, timed


@dataclass(frozen=True)
class Subject:
    repository: Path
    commit: str
    modules: list[str]


def tests_of(subject: Subject, python: str, runner: str) -> Command:
    if not subject.modules[0].endswith(".rs"):
        return [python, "-m", runner, "-q", *subject.modules]
    targets = {f"--test={Path(path).stem}" if path.startswith("tests/") else "--lib" for path in subject.modules}
    return ["cargo", "test", "--quiet", *sorted(targets)]


def seconds_for(name: str, template: str, subject: Subject, options: argparse.Namespace, is_first: bool) -> float:
    home = options.work / name / subject.repository.name
    clone = home / "clone"
    if not clone.exists():
        git(subject.repository, "clone", "--quiet", ".", clone)
    env = {"WITNESS_CACHE": str(home / "cache"), "PYTHONPATH": "src", "PYTHONDONTWRITEBYTECODE": ""}
    tests = tests_of(subject, options.python, options.runner)
    known = {"python": options.python, "runner": options.runner, "home": str(home), "commit": subject.commit}
    known |= {"tests": shlex.join(map(str, tests)), "modules": shlex.join(subject.modules)}
    command = ["sh", "-c", "exec 2>&1; " + template.format(**known)]

    def run_at(revision: str, command: Command) -> float:
        git(clone, "checkout", "--quiet", "--force", revision)
        run = timed(command, clone, env)
        (home / f"{subject.commit[:12]}.log").write_text(run.output)
        return run.seconds

    if is_first:
        run_at(subject.commit, command)
    if template.startswith("witness"):
        run_at(f"{subject.commit}~1", ["witness", "doctor", "--python", options.python, "--runner", options.runner])
    elif template == "{tests}":
        run_at(f"{subject.commit}~1", command)
    return run_at(subject.commit, command)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commits", nargs="+", metavar="REPOSITORY:COMMIT")
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--runner", default="pytest", choices=["pytest", "unittest"])
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir()) / "witness-bench")
    parser.add_argument(
        "--also",
        action="append",
        default=[],
        metavar="NAME=COMMAND",
        help="run in a clone at the commit; it may hold {commit}, {python}, {runner}, {modules} and {home}, "
        "a folder that is kept. With no command, that contender is left out",
    )
    options = parser.parse_args()
    witness = "witness --python {python} --runner {runner}"
    contenders = {"witness": witness, "plain": f"{witness} --engine plain", "tests": "{tests}"}
    contenders |= dict(contender.split("=", 1) for contender in options.also)
    contenders = {name: command for name, command in contenders.items() if command}

    print_head("commit", *(f"{name} (s)" for name in contenders))
    rows = []
    for written in options.commits:
        folder, revision = written.rsplit(":", 1)
        plan = json.loads(timed(["witness", "--commit", revision, "--dry-run", "--json"], Path(folder)).output)
        subject = Subject(Path(folder).resolve(), plan["commit"], plan["test_modules"])
        row = []
        for name, template in contenders.items():
            is_first = not (options.work / name / subject.repository.name).exists()
            row.append(seconds_for(name, template, subject, options, is_first))
        rows.append(row)
        print_row(f"{subject.repository.name} {subject.commit[:8]}", *row)
    ratios = zip(*([seconds / row[0] for seconds in row] for row in rows), strict=True)
    print_row("median, as a multiple of witness", *map(statistics.median, ratios))


if __name__ == "__main__":
    main()
