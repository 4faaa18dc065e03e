"""Sailing in the terminal, for `freebooter play`."""
