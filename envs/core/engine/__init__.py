"""The compiled driver that steps any game, and the arrays that it works on."""
