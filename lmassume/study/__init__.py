"""Setups and their links, Monte Carlo runs, verdicts and exercises."""
