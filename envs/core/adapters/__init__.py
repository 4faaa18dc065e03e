"""The Gymnasium and PettingZoo envs, each written once for every game."""
