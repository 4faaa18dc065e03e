"""The world that a voyage is sailed in, made from one of Backstory's histories."""
