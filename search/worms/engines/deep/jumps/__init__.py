"""Jumping over a run of laps at once. docs/deep.md proves that this is exact."""
