"""Turns a mistake in a rule into a `RuleError`: a file, a line and a sentence.

`reading` finds mistakes in a rule's bytecode before it is compiled, and `wording` explains a compile that
failed. `guards` adds checks to the machine code of a user's rules, and `faults` reports one that fails.
`places` says where.
"""
