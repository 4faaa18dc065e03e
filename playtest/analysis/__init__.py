"""What a playtest measures, and the flaws that it concludes."""
