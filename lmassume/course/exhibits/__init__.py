"""The worked figures of the teaching pages: each draws its samples, fits them and plots the result."""
