"""A user's own patterns: finding them, placing them, and what becomes of them."""
