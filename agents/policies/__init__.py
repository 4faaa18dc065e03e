"""Trained policies: their files, difficulty levels and export."""
