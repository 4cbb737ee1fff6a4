"""Samples, fits, their families and their remedies."""
