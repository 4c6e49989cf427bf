"""Telling the shapes of dead worms apart, and finding their symmetries."""
