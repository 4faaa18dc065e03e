"""The words that a world stores: its events' sentences and reasons, its clues, and the names in them."""
