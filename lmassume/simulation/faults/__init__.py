"""What each kind does to its population. docs/methods.md gives the formulas in words."""
