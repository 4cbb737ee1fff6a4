"""The public functions, which take and return pandas tables, and the report."""
