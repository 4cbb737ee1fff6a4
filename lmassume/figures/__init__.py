"""Results in, plots out. Nothing here simulates or fits."""
