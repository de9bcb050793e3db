"""Runs one step of the GitHub Action. It needs only the standard library."""

from __future__ import annotations

import sys

from check import check
from comment import comment
from install import install
from workflow import ActionError, annotate

STEPS = {"install": install, "check": check, "comment": comment}
# This is what witness itself exits with on an error.
ERROR_STATUS = 2


def main() -> int:
    try:
        return STEPS[sys.argv[1]]()
    except ActionError as error:
        annotate("error", str(error))
        return ERROR_STATUS


if __name__ == "__main__":
    sys.exit(main())
