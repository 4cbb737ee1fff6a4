"""Populations, their faults, and what many samples from them show."""
