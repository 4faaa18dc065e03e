"""Backstory's rules: all that changes the state. `game.py` has `reset` and `step`."""
