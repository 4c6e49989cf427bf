"""Every pattern of a size: one for each class, and sharing the work where their lives meet."""
