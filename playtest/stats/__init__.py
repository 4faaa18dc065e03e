"""Estimates with intervals, and ratings."""
