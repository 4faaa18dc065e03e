"""Voyage in the terminal, for `freebooter play`."""
