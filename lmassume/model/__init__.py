"""Samples, formulas, fits and their tables."""
