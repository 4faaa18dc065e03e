"""Checks a story against a world's events, with none of the code that wrote it."""
