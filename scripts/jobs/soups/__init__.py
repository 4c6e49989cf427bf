"""The soup job: one family or a sweep of them, run into the database."""
