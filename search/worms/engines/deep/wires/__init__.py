"""Passing through crossed wires without marking them. docs/deep.md has the proof."""
