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
TEST = "    def test_{number}(self):\n        self.assertEqual(a{module}.f{number}(), 2)\n"
RUN = ["witness", "--runner", "unittest"]


def fix(folder: Path, files: int, hunks: int) -> Path:
    """Each hunk has a test that kills it. A module holds fifty of them."""
    modules = [range(start, min(start + 50, hunks)) for start in range(0, hunks, 50)]
    old, new = {f"data/d{number // 100}/f{number}.txt": f"{number}\n" for number in range(files)}, {}
    for module, numbers in enumerate(modules):
        old[f"a{module}.py"] = "".join(CODE.format(number=number, value=1) for number in numbers)
        new[f"a{module}.py"] = "".join(CODE.format(number=number, value=2) for number in numbers)
        tests = "".join(TEST.format(number=number, module=module) for number in numbers)
        new[f"test_a{module}.py"] = f"import unittest, a{module}\nclass T(unittest.TestCase):\n{tests}"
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


def best(command: Command, folder: Path, rounds: int = ROUNDS) -> Timed:
    runs = [timed(command, folder, {"WITNESS_CACHE": f"{folder}-cache"}) for _ in range(rounds)]
    assert all(run.status == 0 for run in runs), runs[0].output
    return min(runs)


def compare(name: str, command: Command, folders: list[Path], rounds: int = ROUNDS) -> None:
    small, large = (best(command, folder, rounds) for folder in folders)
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
    compare("1,000 hunks: a run, tests included", RUN, hunks, rounds=1)
    receipts = sized("receipts", stocked, 10_000)
    for verb in (["list"], ["show", "HEAD"], ["verify", "HEAD"]):
        compare(f"10,000 receipts: `{' '.join(verb)}`", ["witness", *verb], receipts)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
