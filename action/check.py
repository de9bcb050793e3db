"""Witnesses the change, and gives the result to the log, the annotations, the summary and the outputs."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import tempfile
from argparse import ArgumentParser

from base import deepen, find_base
from workflow import ActionError, append, commands_stopped, setting, temporary

# The step that comments reads this file.
REPORT = "witness-report.md"
# Whatever happens after this is written, no earlier comment stands as if it were this run's.
NO_VERDICT = "### witness: no verdict\n\nThe run ended with an error. The job's log says why.\n"


def check() -> int:
    temporary(REPORT).write_text(NO_VERDICT, encoding="utf-8")
    folder, flags = _split_off_folder(setting("ARGS"))
    base = find_base(folder)
    if base:
        deepen(folder, base)
        if not _has(flags, "--base"):
            flags += ["--base", base]
        if not _has(flags, "--config", "--config-from"):
            flags += ["--config-from", base]

    os.environ.setdefault("WITNESS_CACHE", str(temporary("witness-kept") / "cache"))
    status, run_id = _run(folder, flags)

    def show(format: str) -> str:
        command = ["witness", "show", run_id, *_flags_for_show(flags), "--format", format]
        return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout

    receipt = temporary("witness-receipt.json")
    receipt.write_text(show("json"), encoding="utf-8")
    verdict = json.loads(receipt.read_text(encoding="utf-8")).get("verdict", "")
    append("GITHUB_OUTPUT", f"verdict={verdict}\nreceipt={receipt}")
    report = show("markdown")
    temporary(REPORT).write_text(report, encoding="utf-8")
    append("GITHUB_STEP_SUMMARY", report)
    print(show("github"), end="")
    return 0 if setting("FAIL").lower() == "false" and status == 1 else status


def _split_off_folder(arguments: str) -> tuple[str, list[str]]:
    """`-C` is not passed on, as the command in the comment would then work only on a runner."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("-C", dest="folder", default=".")
    try:
        known, others = parser.parse_known_args(shlex.split(arguments))
    except ValueError as error:
        raise ActionError(f"cannot read `args`: {error}; quote them as for a shell") from error
    if not os.path.isdir(known.folder):
        raise ActionError(f"there is no folder {known.folder}; check `-C` in `args`")
    return known.folder, others


def _has(flags: list[str], *names: str) -> bool:
    return any(flag.split("=")[0] in names for flag in flags)


def _flags_for_show(flags: list[str]) -> list[str]:
    """Return those of the flags that say where the store is."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    for name in ("--store", "--config", "--config-from"):
        parser.add_argument(name, dest=name)
    given = vars(parser.parse_known_args(flags)[0])
    return [f"{name}={value}" for name, value in given.items() if value]


def _run(folder: str, flags: list[str]) -> tuple[int, str]:
    """Return the exit status and the receipt's id. Progress goes to the log as it comes."""
    with tempfile.TemporaryFile() as output, commands_stopped():
        with subprocess.Popen(
            ["witness", "--format", "text", *flags], cwd=folder, stdout=output, stderr=subprocess.PIPE, encoding="utf-8"
        ) as witness:
            diagnostics = []
            for line in witness.stderr or []:
                print(line, end="", flush=True)
                diagnostics.append(line)
        output.seek(0)
        report = output.read().decode()
        print(report, end="", flush=True)
    if " receipt=" not in report:
        errors = [line for line in diagnostics if not line.startswith("witness: ")]
        raise ActionError("".join(errors).strip() or f"witness ended with status {witness.returncode}")
    return witness.returncode, report.rsplit(" receipt=", 1)[1].strip()
