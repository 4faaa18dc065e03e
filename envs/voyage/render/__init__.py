"""How Voyage is shown: its view, text, picture and sentences."""
