"""The scenarios, remedies and checks: one small definition each."""
