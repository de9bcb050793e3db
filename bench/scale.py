#!/usr/bin/env python3
"""Shows how witness's own time and memory grow with ten times the files, hunks and receipts."""

import hashlib
import json
import tempfile
from collections.abc import Callable
from pathlib import Path

from common import Command, Timed, git, history, print_head, print_row, timed

ROUNDS = 3
CODE = "def f{number}():\n    return {value}\n"
TEST = """import unittest
class T(unittest.TestCase):
    def test_all(self):
        for number in range({hunks}):
            self.assertEqual(getattr(__import__(f"a{{number // 50}}"), f"f{{number}}")(), 2)
"""
RUN = ["witness", "--runner", "unittest"]


def fix(folder: Path, files: int, hunks: int) -> Path:
    """One test kills every hunk. A module holds fifty of them."""
    modules = [range(start, min(start + 50, hunks)) for start in range(0, hunks, 50)]
    old, new = {f"data/d{number // 100}/f{number}.txt": f"{number}\n" for number in range(files)}, {}
    for module, numbers in enumerate(modules):
        old[f"a{module}.py"] = "".join(CODE.format(number=number, value=1) for number in numbers)
        new[f"a{module}.py"] = "".join(CODE.format(number=number, value=2) for number in numbers)
    new["test_a.py"] = TEST.format(hunks=hunks)
    git(history(folder, old, new), "repack", "-adq")
    return folder


def stocked(folder: Path, receipts: int) -> Path:
    receipt = json.loads(timed([*RUN, "--json"], fix(folder, 0, 1)).output)
    del receipt["digest"]
    for number in range(receipts - 1):
        receipt |= {"run_id": f"witness-commit-{number:012x}-{number:032x}", "tree": f"{number:040x}"}
        digest = hashlib.sha256(json.dumps(receipt, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
        text = json.dumps(receipt | {"digest": f"sha256:{digest}"})
        (folder / f".git/witness/receipts/{receipt['run_id']}.json").write_text(text)
    return folder


def once(command: Command, folder: Path) -> Timed:
    run = timed(command, folder, {"WITNESS_CACHE": f"{folder}-cache"})
    assert run.status == 0, run.output
    return run


def best(command: Command, folder: Path) -> Timed:
    return min(once(command, folder) for _ in range(ROUNDS))


def less_its_tests(command: Command, folder: Path) -> Timed:
    run = once(command, folder)
    return run._replace(seconds=run.seconds - json.loads(run.output)["timing"]["test_ms"] / 1000)


def compare(name: str, command: Command, folders: list[Path], measure: Callable[[Command, Path], Timed] = best) -> None:
    small, large = (measure(command, folder) for folder in folders)
    print_row(name, small.seconds, large.seconds, large.seconds / small.seconds, small.megabytes, large.megabytes)


def main(work: Path) -> None:
    def sized(name: str, make: Callable[[Path, int], Path], largest: int) -> list[Path]:
        return [make(work / f"{name}{size}", size) for size in (largest // 10, largest)]

    print_head("job", "a tenth (s)", "whole (s)", "growth", "a tenth (MB)", "whole (MB)")
    files = sized("files", lambda folder, size: fix(folder, size, 1), 50_000)
    compare("50,000 files: `--dry-run`", ["witness", "--dry-run"], files)
    compare(
        "50,000 files: `git diff-tree -p`, `git ls-tree -r`",
        ["sh", "-c", "git diff-tree -p @; git ls-tree -r @"],
        files,
    )
    compare("50,000 files: a run", RUN, files)
    hunks = sized("hunks", lambda folder, size: fix(folder, 0, size), 1_000)
    compare("1,000 hunks: `--dry-run`", ["witness", "--dry-run"], hunks)
    compare("1,000 hunks: a run, less its tests", [*RUN, "--jobs", "1", "--json"], hunks, less_its_tests)
    receipts = sized("receipts", stocked, 10_000)
    for verb in (["list"], ["show", "HEAD"], ["verify", "HEAD"]):
        compare(f"10,000 receipts: `{' '.join(verb)}`", ["witness", *verb], receipts)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
