"""How rules are compiled and cached. Nothing outside this package touches Numba's insides."""
