"""One module for each page, with a `show` that is a function of the browser's state alone."""
