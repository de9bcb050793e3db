"""Does for a Django project what `manage.py test` would, where nothing else has."""

from __future__ import annotations

import atexit
import os
import re
from importlib import import_module
from importlib.util import find_spec

VARIABLE = "DJANGO_SETTINGS_MODULE"
NAMED = re.compile(VARIABLE.encode() + rb"""["']\]?\s*[,=]\s*["']([\w.]+)["']""")


def name_settings() -> bool:
    """Take the settings module from the project's own script. False if this is no Django project."""
    for script in filter(os.path.isfile, ("manage.py", "runtests.py")):
        with open(script, "rb") as file:
            for name in NAMED.findall(file.read())[:1]:
                os.environ.setdefault(VARIABLE, name.decode())
    return VARIABLE in os.environ and find_spec("django") is not None


def set_up() -> None:
    if not name_settings() or import_module("django.apps").apps.ready:
        return
    import_module("django").setup()
    runner_class = import_module("django.test.utils").get_runner(import_module("django.conf").settings)
    runner = runner_class(verbosity=0, interactive=False)
    runner.setup_test_environment()
    atexit.register(runner.teardown_databases, runner.setup_databases())
