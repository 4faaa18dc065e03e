"""A finished game as a history: its world file, chronicle, clues and story."""
