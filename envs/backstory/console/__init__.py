"""Backstory in the terminal, for `freebooter play`."""
