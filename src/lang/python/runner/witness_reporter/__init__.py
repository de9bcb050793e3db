"""Runs inside the project's interpreter, and tells witness what each test did."""
