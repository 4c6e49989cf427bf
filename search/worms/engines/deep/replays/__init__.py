"""Replaying a stretch of the trail in a new place. docs/jumps.md proves that this is exact."""
