"""How Sailing is shown: its view, text, picture and sentences."""
