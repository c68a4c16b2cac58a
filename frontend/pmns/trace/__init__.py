"""Write kernels as Python functions. Running one on traced values builds its `modarith` IR.

docs/tracing.md and docs/array-kernels.md are the guide.
"""

from pmns.base.fields import Field
from pmns.trace.annotations import Out
from pmns.trace.arrays import Integers, Rows, Scratch, Secrets, Vector
from pmns.trace.control import each, function, repeat, select, swap, when
from pmns.trace.elements import Element, prime_field
from pmns.trace.kernel import Kernel, kernel
from pmns.trace.lanes import lanes, shuffle, sum_of_lanes, transpose
from pmns.trace.memory import Array, Bytes, Pointer, public_entry
from pmns.trace.program import modulus
from pmns.trace.secrets import Secret
from pmns.trace.towers import Tower, TowerElement
from pmns.trace.values import Public

__all__ = [
    "Array",
    "Bytes",
    "Element",
    "Field",
    "Integers",
    "Kernel",
    "Out",
    "Pointer",
    "Public",
    "Rows",
    "Scratch",
    "Secret",
    "Secrets",
    "Tower",
    "TowerElement",
    "Vector",
    "each",
    "function",
    "kernel",
    "lanes",
    "modulus",
    "prime_field",
    "public_entry",
    "repeat",
    "select",
    "shuffle",
    "sum_of_lanes",
    "swap",
    "transpose",
    "when",
]
