"""Tables in and out: the readers, CSV downloads and the example data."""
