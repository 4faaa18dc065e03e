"""The games that `new` copies. A game takes its name from its file, so they are copied as they are."""
