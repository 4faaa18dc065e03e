"""Sectors in the terminal, for `freebooter play`."""
