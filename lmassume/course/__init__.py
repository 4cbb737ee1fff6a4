"""Lessons, the lecture, practice and homework."""
