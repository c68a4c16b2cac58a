"""Evidence for users. docs/checking.md describes it.

directory                       `pmns check`, which gathers the next three into a `report`
bounds                          each number system, derived again from a manifest that has `consistency`
execution, calls, *cases        values, against FLINT, the affine group law and a textbook ECDSA
array_calls, fences             the same for arrays, in buffers that end at an unmapped page
storage, carries                the words of an element, and operands that are extreme in them
timing, taint, state            constant time, over the `effects` of an object's `code`
x86_64, ...                     each architecture's instructions, under its name in the table of targets
group_law, coordinates          `pmns check-formula`
"""
