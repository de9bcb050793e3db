"""Gives the cases of a test function the same names in every run, though their parameters hold a clock or a UUID."""

from __future__ import annotations

from .job import Job, printable


def first_names(job: Job, tests: list[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """Return, for each of these files and names that is new in this run, the name that the test first had.

    The cases of a function that no run has collected yet are reported, for later jobs to bring along.
    """
    by_function: dict[tuple[str, str], list[str]] = {}
    for file, name in tests:
        if "[" in name:
            by_function.setdefault((file, name.split("[")[0]), []).append(name)

    renamed = {}
    for (file, function), names in by_function.items():
        key = f"{file}::{function}"
        known = job.known_cases.get(key)
        if known is None:
            job.emit("cases", function=key, names=names)
        elif len(known) == len(names):
            for name, first_name in _pairs(names, known):
                renamed[file, name] = first_name
    return renamed


def _pairs(names: list[str], known: list[str]) -> list[tuple[str, str]]:
    """Pair the names that are new with those that are gone, in order."""
    now, before = set(map(printable, names)), set(known)
    new = [name for name in names if printable(name) not in before]
    gone = [name for name in known if name not in now]
    return list(zip(new, gone))
