"""Keeps one comment on the pull request up to date."""

from __future__ import annotations

import hashlib
import json
from itertools import count
from typing import Any, Iterator
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from check import NO_VERDICT, REPORT
from workflow import annotate, event, setting, temporary

PAGE_SIZE = 100
SECONDS_TO_ANSWER = 60


def comment() -> int:
    """A comment that cannot be posted never fails the job, since a fork's token can only read."""
    request = event().get("pull_request")
    if request is None:
        return 0
    report = temporary(REPORT)
    text = report.read_text(encoding="utf-8") if report.exists() else NO_VERDICT
    try:
        _post_or_update(request["number"], text)
    except OSError as error:
        annotate(
            "warning",
            f"cannot comment: {error}; that takes `pull-requests: write`, which a fork's run never has. "
            "The job's summary holds the same text",
        )
    return 0


def _post_or_update(number: int, text: str) -> None:
    # Each job, and each use of the action in it, has a comment of its own.
    use = "\n".join(map(setting, ("GITHUB_WORKFLOW", "GITHUB_JOB", "ARGS")))
    mark = f"<!-- witness {hashlib.sha256(use.encode()).hexdigest()[:12]} -->\n"
    issues = f"/repos/{setting('GITHUB_REPOSITORY')}/issues"
    body = {"body": mark + text}

    login = _own_login()
    for earlier in _all_pages(f"{issues}/{number}/comments"):
        author = earlier["user"] or {}
        is_ours = author.get("login") == login if login else author.get("type") == "Bot"
        if is_ours and earlier["body"].startswith(mark.strip()):
            _call("PATCH", f"{issues}/comments/{earlier['id']}", body)
            return
    _call("POST", f"{issues}/{number}/comments", body)


def _own_login() -> str | None:
    """Return `None` for the token of a workflow or an app, which is no user's."""
    try:
        return str(_call("GET", "/user")["login"])
    except HTTPError:
        return None


def _all_pages(path: str) -> Iterator[Any]:
    for page in count(1):
        items = _call("GET", f"{path}?per_page={PAGE_SIZE}&page={page}")
        yield from items
        if len(items) < PAGE_SIZE:
            return


def _call(method: str, path: str, body: object = None) -> Any:
    request = Request(
        setting("GITHUB_API_URL") + path,
        method=method,
        data=None if body is None else json.dumps(body).encode(),
        headers={
            "Authorization": f"Bearer {setting('TOKEN')}",
            "Accept": "application/vnd.github+json",
            "Content-Type": "application/json",
        },
    )
    with urlopen(request, timeout=SECONDS_TO_ANSWER) as answer:
        return json.load(answer)
