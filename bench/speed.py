#!/usr/bin/env python3
"""Times witness on real commits, beside one run of the commit's tests, diff-cover, and any other command.

Each contender works in a clone of its own. It first runs untimed, to warm its caches, and the clone is then taken
to the parent and tested there, so that the timed run meets a tree that is new to it. With --cold, it has no cache.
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
    plan = json.loads(timed(["witness", "--commit", revision, "--dry-run", "--json"], clones / folder).output)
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
    is_first = not clone.exists()
    if is_first:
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

    if not options.cold:
        if is_first:
            run_at(f"{subject.commit}~1", command)
        if template.startswith("witness"):
            doctor = ["witness", "doctor", "--python", options.python, "--runner", options.runner]
            run_at(f"{subject.commit}~1", doctor)
        elif template == "{tests}":
            run_at(f"{subject.commit}~1", command)
    return run_at(subject.commit, command)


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
