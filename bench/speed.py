#!/usr/bin/env python3
"""Times witness on real commits, beside one run of the commit's tests, diff-cover, and any other command.

Each contender works in a clone of its own. It first runs untimed on the parent's tree, so that the timed run has
warm caches and a tree that is new to it. With --cold, it has no cache.
"""

import argparse
import json
import shlex
import shutil
import statistics
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import Command, git, print_head, print_row, timed

WITNESS = "witness --python {python} --runner {runner}"
CONTENDERS = {
    "tests": "{tests}",
    "witness": f"{WITNESS} --search 0",
    "classic": f"{WITNESS} --classic",
    "plain": f"{WITNESS} --search 0 --engine plain",
    "diff-cover": "{python} -m coverage run --source=. -m {runner} -q {modules}; {python} -m coverage xml -q -i"
    " && {python} -m diff_cover.diff_cover_tool coverage.xml --compare-branch HEAD~1",
}


@dataclass(frozen=True)
class Subject:
    repository: Path
    commit: str
    modules: list[str]

    @property
    def is_rust(self) -> bool:
        return self.modules[0].endswith(".rs")


def subject_of(written: str, clones: Path) -> Subject:
    folder, revision = written.rsplit(":", 1)
    plan = plan_of(clones / folder, revision)
    return Subject((clones / folder).resolve(), plan["commit"], plan["test_modules"])


def tests_of(subject: Subject, python: str, runner: str) -> Command:
    if not subject.is_rust:
        return [python, "-m", runner, "-q", *subject.modules]
    arguments = set()
    for module in map(Path, subject.modules):
        package = next(folder for folder in module.parents if (subject.repository / folder / "Cargo.toml").exists())
        arguments.add(f"--manifest-path={package / 'Cargo.toml'}")
        arguments.add(f"--test={module.stem}" if module.parent == package / "tests" else "--lib")
    return ["cargo", "test", "--quiet", *sorted(arguments)]


def seconds_for(name: str, template: str, subject: Subject, options: argparse.Namespace) -> float:
    home = options.work / name / subject.repository.name
    if options.cold:
        shutil.rmtree(home, ignore_errors=True)
    clone = home / "clone"
    if not clone.exists():
        git(subject.repository, "clone", "--quiet", ".", clone)
    env = {"WITNESS_CACHE": str(home / "cache"), "PYTHONPATH": "src", "PYTHONDONTWRITEBYTECODE": ""}
    tests = tests_of(subject, options.python, options.runner)
    known = {"python": options.python, "runner": options.runner, "home": str(home)}
    known |= {"tests": shlex.join(map(str, tests)), "modules": shlex.join(subject.modules)}

    def run_at(revision: str, more: str = "") -> float:
        git(clone, "checkout", "--quiet", "--force", revision)
        command = template.format(commit=revision, **known)
        run = timed(["sh", "-c", f"exec 2>&1; {command} {more}"], clone, env)
        (home / f"{subject.commit[:12]}.log").write_text(run.output)
        return run.seconds

    has_cache = subject.is_rust or template.startswith(("witness", "{tests}"))
    if has_cache and not options.cold:
        # This undoes the commit, so it has the parent's tree and touches the same tests.
        undoing = git(clone, "commit-tree", f"{subject.commit}~1^{{tree}}", "-p", subject.commit, "-m", "Undo")
        run_at(undoing, only_first_hunk(clone, undoing) if template.startswith("witness") else "")
    return run_at(subject.commit)


def plan_of(repository: Path, revision: str) -> Any:
    return json.loads(timed(["witness", "--commit", revision, "--dry-run", "--json"], repository).output)


def only_first_hunk(repository: Path, revision: str) -> str:
    """Return the flag that keeps a warm-up short."""
    return "".join(f"--only {hunk['path']}:{hunk['start']}" for hunk in plan_of(repository, revision)["hunks"][:1])


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commits", nargs="+", metavar="SET|FOLDER:COMMIT", help="commits.toml has the sets")
    parser.add_argument("--clones", type=Path, default=Path(), help="the folder that holds the repositories")
    parser.add_argument("--cold", action="store_true")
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
    parser.add_argument("--against", action="append", default=["tests"], metavar="NAME", help="give medians for it too")
    return parser.parse_args()


def main() -> None:
    options = arguments()
    sets = tomllib.loads(Path(__file__).with_name("commits.toml").read_text())
    subjects = [subject_of(one, options.clones) for word in options.commits for one in sets.get(word, [word])]
    contenders = CONTENDERS | dict(contender.split("=", 1) for contender in options.also)
    if any(subject.is_rust for subject in subjects):
        del contenders["diff-cover"]
    contenders = {name: command for name, command in contenders.items() if command}

    print_head("commit", *(f"{name} (s)" for name in contenders))
    rows = []
    for subject in subjects:
        rows.append({name: seconds_for(name, template, subject, options) for name, template in contenders.items()})
        print_row(f"{subject.repository.name} {subject.commit[:8]}", *rows[-1].values())
    for base in options.against:
        medians = [statistics.median(row[name] / row[base] for row in rows) for name in contenders]
        print_row(f"median, as a multiple of {base}", *medians)


if __name__ == "__main__":
    main()
