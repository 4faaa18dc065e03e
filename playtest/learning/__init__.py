"""A playtester that learns, and the exploits that it finds."""
