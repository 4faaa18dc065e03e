"""How Sectors is shown: its view, text, picture and sentences."""
