"""How rules are compiled and cached. Nothing outside this package imports Numba.

`compiling`, `calls`, `indexing`, `prefetch` and `bits` are what other code uses. `lowering` adds our records
and enums to Numba through its extension API. `backend` then picks one of two ways to compile: `tuned`, which
leans on Numba's private parts, or `stock`, which does not. Under `tuned`, `linking` takes each rule through
`passes` (with `typing_memo` and `emitting`) and joins the rules into a kernel. `rule_cache` and
`kernel_cache` keep the results on disk. `mistakes` reports what is wrong with a rule.
"""
