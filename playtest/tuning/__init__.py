"""Searches for the smallest change of a game's settings that meets a designer's targets."""
