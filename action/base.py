"""Finds the commit that the change under test starts from."""

from __future__ import annotations

import subprocess

from workflow import ActionError, event, setting

# A shallow clone is deepened by each of these in turn.
DEEPENINGS = (32, 512)
SECONDS_TO_FETCH = 120


def find_base(folder: str) -> str | None:
    """Return `None` where the event has no base, so that HEAD is witnessed alone."""
    if setting("BASE"):
        return setting("BASE")
    payload = event()
    if "merge_group" in payload:
        return str(payload["merge_group"]["base_sha"])
    if "pull_request" not in payload:
        return None

    request = payload["pull_request"]
    head = _git(folder, "rev-parse", "HEAD")
    if head == request["head"]["sha"]:
        return str(request["base"]["sha"])
    # The event's base may be older than the one that this merge was made on.
    header = (_git(folder, "cat-file", "commit", "HEAD") or "").split("\n\n")[0]
    parents = [line.split()[1] for line in header.splitlines() if line.startswith("parent ")]
    if len(parents) == 2 and parents[1] == request["head"]["sha"]:
        return parents[0]
    if len(parents) == 2 and head == setting("GITHUB_SHA") and setting("GITHUB_EVENT_NAME") == "pull_request":
        return parents[0]
    raise ActionError(
        f"{folder} holds neither this pull request nor its merge; "
        "use actions/checkout on `pull_request`, or give `base`"
    )


def deepen(folder: str, base: str) -> None:
    """Try to get the branch's own commits, so that they are counted and their messages read."""
    head = _git(folder, "rev-parse", "HEAD") or "HEAD"
    tip = _git(folder, "rev-parse", "--verify", "--quiet", "HEAD^2") or head
    # A checkout of the branch alone lacks a base that has moved on.
    wanted = [head] if _git(folder, "cat-file", "-e", base) is not None else [head, base]
    for commits in DEEPENINGS:
        if _git(folder, "rev-parse", "--is-shallow-repository") != "true" or _git(folder, "merge-base", base, tip):
            return
        if _git(folder, "fetch", "--quiet", "--no-tags", f"--deepen={commits}", "origin", *wanted) is None:
            return


def _git(folder: str, *arguments: str) -> str | None:
    """Return what git prints, or `None` if it fails."""
    try:
        done = subprocess.run(
            ["git", "-C", folder, *arguments], stdin=subprocess.DEVNULL, capture_output=True, timeout=SECONDS_TO_FETCH
        )
    except subprocess.TimeoutExpired:
        return None
    return done.stdout.decode(errors="replace").strip() if done.returncode == 0 else None
