"""Shows what the compiler decided, and why. docs/explain.md describes the tables.

Nothing here derives a bound: they come from C++, through `pmns.ir.bounds`. `plan` reads the planner's IR,
and `budget`, `candidates`, `parameters` and `graph` present the answers.
"""
