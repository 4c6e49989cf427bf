"""Pattern files: one module a format. Start at files.py."""
