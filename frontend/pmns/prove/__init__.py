"""Proves that the arithmetic routines in an object's machine code meet their statements.

`machine` runs a routine on unknown operands, which gives each word of its result as a term. `algebra` turns
the terms into linear forms, and decides congruences and inequalities between those. docs/proving.md has the
method.
"""
