"""Arrays in, arrays out. Observations are the last axis; any leading axes are a batch."""
