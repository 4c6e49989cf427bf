"""Soups on an NVIDIA GPU. worker.py is the entrance."""
