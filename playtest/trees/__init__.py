"""The whole tree of a small game, how often an agent reaches each node, and the best response to that."""
