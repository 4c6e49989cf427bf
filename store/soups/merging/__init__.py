"""Merging the soups of two databases. families.py is the entrance."""
