"""One module for each command. Its `command` function is what Typer runs."""
