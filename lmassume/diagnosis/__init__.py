"""What one fit shows: tests, symptoms, findings, and the residuals that a valid model would give."""
