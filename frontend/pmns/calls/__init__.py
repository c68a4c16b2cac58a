"""Compiled functions on Python values.

`slots` turns those into bytes, and `opaque` turns bytes into the types of C. `function` calls once.

The rest needs NumPy. `batches` calls many times: `workers` hands out chunks, `sources` reads them, `runners`
computes them, and `results` stores them. `transforms` and `arrays` call functions that take whole arrays.
"""

from pmns.calls.function import Function

__all__ = ["Function"]
