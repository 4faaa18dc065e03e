"""How Backstory is shown: its view, text, picture and sentences."""
