"""R-style formulas: the grammar, the terms and the model matrix."""
