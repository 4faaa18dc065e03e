"""How rules are compiled and cached. Nothing outside this package imports Numba.

`compiling`, `calls`, `indexing`, `prefetch` and `bits` are what other code uses. `lowering` adds our records
and enums to Numba through its extension API. `backend` then picks one of two ways to compile: `tuned`, which
with `linking` and `kernel_cache` is all that leans on Numba's private parts, or `stock`, which does not.
"""
