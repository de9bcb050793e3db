"""Runs inside the project's interpreter, and tells witness what each test did.

witness writes a `job` to a file and starts `main`, which hands it to `with_pytest`, `with_unittest` or `bytecode`.
They answer with events, one JSON object on each line of another file. `failure` decides how a test failed.

This package must run on Python 3.8, and needs nothing but the standard library and the project's own test runner.
"""
