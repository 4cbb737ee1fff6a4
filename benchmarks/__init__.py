"""Timings of the app and the library beside their peers. docs/speed.md has the results."""
