"""Settings: how a game declares them, and how they are read from and written to TOML."""
