"""Replaying a stretch of the trail in a new place. docs/deep.md proves that this is exact."""
