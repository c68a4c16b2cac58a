"""What all traced values share, and the public integers, which are the same in every lane."""

import operator
from collections.abc import Callable
from typing import Any, NoReturn, Self

from pmns._mlir import ir
from pmns.base.errors import InputError
from pmns.ir import types
from pmns.trace.program import create, current, word_attribute

_EQUAL, _BELOW = 0, 6
"""The predicates `eq` and `ult` of `arith.cmpi`."""


def integer(value: Any, expected: str = "an int") -> int:
    """Also takes NumPy's integers."""
    if isinstance(value, Traced) or not hasattr(value, "__index__") or getattr(value, "shape", ()) != ():
        raise InputError(f"expected {expected}, not {type(value).__name__}")
    return operator.index(value)


class Traced:
    def __init__(self, value: ir.Value) -> None:
        self.kind: ir.Type = value.type
        self._scope = current().scopes[-1]
        self._slot = len(self._scope.values)
        self._scope.values.append(value)
        self._remake: Callable[[], ir.Value] | None = None

    @classmethod
    def _constant(cls, make: Callable[[], ir.Value]) -> Self:
        """A constant can be used anywhere, for it can be made again."""
        made = cls(make())
        made._remake = make
        return made

    @property
    def value(self) -> ir.Value:
        scopes = current().scopes
        if scopes[-1].sees(self._scope):
            return self._scope.values[self._slot]
        if self._remake:
            return self._remake()
        if self._scope in scopes:
            raise InputError(
                "a @function uses a traced value from outside it: pass it as an argument, or in a tuple"
            )
        raise InputError(
            "a traced value is used after the loop, @function or trace that made it has ended: "
            "return it as a state or a result, and keep none in a global or a cache"
        )

    def __bool__(self) -> NoReturn:
        raise InputError("a traced value has no truth value while tracing: use select, swap or repeat")

    def __index__(self) -> NoReturn:
        raise InputError("a traced value is no int while tracing: use repeat, an Array or public_entry")

    def __eq__(self, other: object) -> NoReturn:
        raise InputError("traced values cannot be compared with == or !=: use equals() or is_zero()")

    def __lt__(self, other: object) -> NoReturn:
        raise InputError("traced values cannot be ordered with < or >: a Secret and a Public have is_below()")

    __le__ = __gt__ = __ge__ = __lt__

    def _apply(self, name: str, *others: "Traced") -> Self:
        return type(self)(create(name, (own := self.value).type, own, *(other.value for other in others)))


def constant(value: int, kind: ir.Type) -> ir.Value:
    """An element or a secret integer."""
    return create("modarith.constant", kind, value=types.integer(value))


class Bundle:
    """A frozen dataclass whose fields may be traced. It can be part of a state, as a tuple can."""


def _distance(count: "Public | int") -> "Public":
    return count & 63 if isinstance(count, Public) and current().masks_shifts else Public.of(count)


class Public(Traced):
    """A 64-bit integer that loops and addresses may depend on."""

    @classmethod
    def of(cls, value: "Public | int") -> "Public":
        if isinstance(value, Public):
            return value
        number = integer(value, "a Public or an int")
        if not -(2**63) <= number < 2**64:
            raise InputError(f"an int of {number.bit_length()} bits does not fit a Public, which has 64")
        signed = number - (number >> 63 > 0) * 2**64
        return cls._constant(lambda: create("arith.constant", current().word, value=word_attribute(signed)))

    def __add__(self, other: "Public | int") -> Self:
        return self._apply("arith.addi", Public.of(other))

    def __sub__(self, other: "Public | int") -> Self:
        return self._apply("arith.subi", Public.of(other))

    def __rsub__(self, other: int) -> "Public":
        return Public.of(other) - self

    def __mul__(self, other: "Public | int") -> Self:
        return self._apply("arith.muli", Public.of(other))

    def __and__(self, other: "Public | int") -> Self:
        return self._apply("arith.andi", Public.of(other))

    def __or__(self, other: "Public | int") -> Self:
        return self._apply("arith.ori", Public.of(other))

    def __xor__(self, other: "Public | int") -> Self:
        return self._apply("arith.xori", Public.of(other))

    __radd__, __rmul__, __rand__, __ror__, __rxor__ = __add__, __mul__, __and__, __or__, __xor__

    def __neg__(self) -> "Public":
        return 0 - self

    def __lshift__(self, count: "Public | int") -> Self:
        return self._apply("arith.shli", _distance(count))

    def __rlshift__(self, other: int) -> "Public":
        return Public.of(other) << self

    def __rrshift__(self, other: int) -> "Public":
        if integer(other) < 0:
            raise InputError(">> on a Public is logical, so it cannot shift a negative int")
        return Public.of(other) >> self

    def __rshift__(self, count: "Public | int") -> Self:
        """Logical."""
        return self._apply("arith.shrui", _distance(count))

    def at_most(self, limit: "Public | int") -> Self:
        return self._apply("arith.minui", Public.of(limit))

    def _divisor(self, other: "Public | int") -> "Public":
        if isinstance(other, Public):
            return other._apply("arith.maxui", Public.of(1))
        if (other := integer(other, "a Public or an int")) <= 0:
            raise InputError(f"a Public is divided only by a positive int, not {other}")
        return Public.of(other)

    def __floordiv__(self, other: "Public | int") -> Self:
        """Unsigned. A Public divisor of 0 counts as 1."""
        if isinstance(other, int) and other > 0 and other.bit_count() == 1:
            return self >> other.bit_length() - 1
        return self._apply("arith.divui", self._divisor(other))

    def __mod__(self, other: "Public | int") -> Self:
        if isinstance(other, int) and other > 0 and other.bit_count() == 1:
            return self & other - 1
        return self._apply("arith.remui", self._divisor(other))

    def _compare(self, predicate: int, other: "Public | int") -> "Public":
        operands, flag = (self.value, Public.of(other).value), ir.IntegerType.get_signless(1)
        bit = create("arith.cmpi", flag, *operands, predicate=word_attribute(predicate))
        return Public(create("arith.extui", current().word, bit))

    def equals(self, other: "Public | int") -> "Public":
        """1 or 0, as for the other tests."""
        return self._compare(_EQUAL, other)

    def is_zero(self) -> "Public":
        return self.equals(0)

    def is_below(self, other: "Public | int") -> "Public":
        """Unsigned."""
        return self._compare(_BELOW, other)

    def choose(self, if_set: "Public | int", if_clear: "Public | int") -> "Public":
        """`if_set if self != 0 else if_clear`, with no branch."""
        return Public.of(if_set) ^ (Public.of(if_set) ^ if_clear) & -self.is_zero()

    def groups_of(self, size: int) -> Self:
        """The quotient by a power of two, rounded up."""
        if (size := integer(size)) < 1 or size.bit_count() != 1:
            raise InputError(f"a group's size must be a power of two, not {size}")
        return (self + (size - 1)) >> (size.bit_length() - 1)
