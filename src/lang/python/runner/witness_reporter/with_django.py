"""Does for a Django project what `manage.py test` would, where nothing else has."""

from __future__ import annotations

import atexit
import os
import re
from importlib import import_module
from importlib.util import find_spec

SETTINGS_VARIABLE = "DJANGO_SETTINGS_MODULE"
SETTINGS_IN_SCRIPT = re.compile(SETTINGS_VARIABLE.encode() + rb"""["']\]?\s*[,=]\s*["']([\w.]+)["']""")


def find_settings() -> bool:
    """Take the settings module from the project's own script. Return whether this is a Django project."""
    for script in filter(os.path.isfile, ("manage.py", "runtests.py")):
        with open(script, "rb") as file:
            named = SETTINGS_IN_SCRIPT.search(file.read())
        if named:
            os.environ.setdefault(SETTINGS_VARIABLE, named[1].decode())
    return SETTINGS_VARIABLE in os.environ and find_spec("django") is not None


def set_up() -> None:
    """Start Django and make its test databases, unless this is no Django project or that is done."""
    if not find_settings() or import_module("django.apps").apps.ready:
        return
    import_module("django").setup()
    runner_class = import_module("django.test.utils").get_runner(import_module("django.conf").settings)
    runner = runner_class(verbosity=0, interactive=False)
    runner.setup_test_environment()
    atexit.register(runner.teardown_databases, runner.setup_databases())
