"""The Practice page: one module for each exercise. An answer stays on the server until the guess is in."""
