#!/usr/bin/env python3
"""Kills runs of witness at random moments, several side by side, and looks for any harm. Linux only."""

import argparse
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from common import git, history, timed

SIGNALS = [signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT]
WITNESS = ["witness", "--runner", "unittest", "--json"]
TESTS = """import subprocess, unittest, a
class T(unittest.TestCase):
    def test_f(self):
        subprocess.Popen(["sleep", "300"], start_new_session=True)
        open("litter", "w").close()
        self.assertEqual(a.f(), 2)
"""


def version(value: int) -> dict[str, str]:
    return {
        "a.py": f"def f():\n    return {value}\ndef g():\n    return {value}\n",
        "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n',
        "src/lib.rs": f"pub fn f() -> u8 {{\n    {value}\n}}\npub const UNREAD: u8 = {value};\n",
    }


def bearers_of(mark: str) -> list[str]:
    found = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        with suppress(OSError):
            found += [environment.parent.name] if mark.encode() in environment.read_bytes() else []
    return found


def outcomes(folder: Path) -> list[tuple[str, str]]:
    return [(row["label"], row["outcome"]) for row in json.loads(timed(WITNESS, folder).output)["rows"]]


def interrupt(folder: Path, delay: float, blow: signal.Signals) -> bool:
    """Whether the run was still going. Its descendants are known by a variable that they inherit."""
    mark = uuid.uuid4().hex
    quiet = subprocess.DEVNULL
    run = subprocess.Popen(WITNESS, cwd=folder, env={**os.environ, "SOAK": mark}, stdout=quiet, stderr=quiet)
    with suppress(subprocess.TimeoutExpired):
        run.wait(delay)
    run.send_signal(blow)
    status = run.wait(60)
    assert status in (1, -blow, 128 + blow), f"exit status {status} after {blow.name}"
    deadline = time.monotonic() + 5
    while orphans := bearers_of(mark):
        assert time.monotonic() < deadline, f"orphans after {blow.name}: {orphans}"
        time.sleep(0.05)
    return status != 1


def main(work: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--side-by-side", type=int, default=4)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    os.environ["WITNESS_CACHE"] = str(work / "cache")
    tests = {"test_a.py": TESTS, "tests/t.rs": "#[test]\nfn two() { assert_eq!(a::f(), 2); }\n"}
    folder, dice = history(work / "repo", version(1), version(2) | tests), random.Random(options.seed)

    def state() -> list[object]:
        files = (path for path in sorted(folder.rglob("*")) if path.is_file() and ".git/witness" not in str(path))
        return [(path, path.read_bytes()) for path in files]

    git(folder, "status", "--short")
    before, clean, kills = state(), outcomes(folder), 0
    assert {outcome for _, outcome in clean} == {"killed", "survived"}, clean
    with ThreadPoolExecutor(options.side_by_side) as pool:
        span = max(run.seconds for run in pool.map(lambda _: timed(WITNESS, folder), range(options.side_by_side)))
        while kills < options.kills:
            blows = [(dice.uniform(0, span), dice.choice(SIGNALS)) for _ in range(5 * options.side_by_side)]
            kills += sum(pool.map(lambda blow: interrupt(folder, *blow), blows))
            # As many at once, so that every slot that a kill left behind is used again.
            assert all(found == clean for found in pool.map(outcomes, [folder] * options.side_by_side))
            assert state() == before, "the repository changed"
            print(f"{kills} kills", file=sys.stderr)
    receipts = list(folder.glob(".git/witness/receipts/*"))
    assert timed(["witness", "import", "--store", work / "copy", *receipts], folder).status == 0, "a torn receipt"
    assert all(
        [(row["label"], row["outcome"]) for row in json.loads(path.read_text())["rows"]] == clean for path in receipts
    )
    print(f"{kills} runs killed: no orphan, no change to the repository, {len(receipts)} receipts whole and alike")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
