"""What the tests share: small games, agents, positions and checks."""
