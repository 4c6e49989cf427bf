"""Jumping over a run of laps at once. docs/jumps.md proves that this is exact."""
