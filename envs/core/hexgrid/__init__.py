"""Hex boards: directions, distances and sailing lanes."""
