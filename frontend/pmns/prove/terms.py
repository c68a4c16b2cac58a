"""Expressions over the integers, with no word size. A word that wraps is an explicit `low`.

A known value is a plain int. Equal expressions are one Term. The rules that simplify them hold for all
operands: they use only the range that a term has by its shape.
"""

from collections.abc import Hashable, Iterable
from typing import Any, Literal, TypeAlias

Op = Literal[
    "input",  # (key)
    "unknown",  # (what it is, a number): a word that the routine has no right to rely on
    "address",  # (region, offset)
    "sum",  # (constant, factor, term, factor, term, ...)
    "mul",  # (x, y)
    "low",  # (x, k): x modulo 2^k, in [0, 2^k)
    "signed",  # (x, k): x modulo 2^k, in [-2^(k-1), 2^(k-1))
    "shr",  # (x, k): x / 2^k, rounded down
    "join",  # (x, y, k): x + 2^k y, where x is in [0, 2^k)
    "and",  # (x, y, width), and so are "or" and "xor"
    "or",
    "xor",
    "select",  # (bit, if it is 1, if it is 0)
    "double",  # (x, e): the 64 bits of the double that equals x 2^e
    "rounded",  # (x): x to 53 significant bits
    "nearest",  # (x, k): x / 2^k, rounded to the nearest integer
    "truncated",  # (x, k): x / 2^k, rounded towards zero. It must fit a signed word.
]
Bitwise = Literal["and", "or", "xor"]
LEAVES = ("input", "unknown", "address")


class Term:
    __slots__ = ("args", "at", "high", "low", "op", "zeros")

    def __init__(self, op: Op, args: tuple[Any, ...], low: int, high: int, zeros: int, at: object) -> None:
        self.op, self.args, self.low, self.high = op, args, low, high
        self.zeros = zeros
        """It is a multiple of 2 to this power."""
        self.at = at
        """The instruction that first made it."""


Value: TypeAlias = Term | int
_ANY_ZEROS = 1 << 20


def span(x: Value) -> tuple[int, int]:
    return (x, x) if isinstance(x, int) else (x.low, x.high)


def zeros(x: Value) -> int:
    if isinstance(x, int):
        return (x & -x).bit_length() - 1 if x else _ANY_ZEROS
    return x.zeros


def centred(x: int, bits: int) -> int:
    half = 1 << bits - 1
    return (x + half) % (2 * half) - half


def corners(x: tuple[int, int], y: tuple[int, int]) -> tuple[int, int]:
    """The range of a product."""
    products = x[0] * y[0], x[0] * y[1], x[1] * y[0], x[1] * y[1]
    return min(products), max(products)


def in_order(roots: Iterable[Value]) -> list[Term]:
    """The terms that the roots depend on, each after its arguments."""
    order: dict[Term, None] = {}
    pending = [(root, False) for root in reversed([*roots]) if isinstance(root, Term)]
    while pending:
        term, ready = pending.pop()
        if ready:
            order[term] = None
        elif term not in order:
            pending.append((term, True))
            pending += [(each, False) for each in term.args if type(each) is Term and each not in order]
    return list(order)


class Graph:
    def __init__(self) -> None:
        self._terms: dict[tuple[Any, ...], Term] = {}
        self.at: object = None
        """The instruction that is running."""

    def make(self, op: Op, args: tuple[Any, ...], low: int, high: int, zeros: int = 0) -> Value:
        return low if low == high else self._term(op, args, low, high, zeros)

    def _term(self, op: Op, args: tuple[Any, ...], low: int, high: int, zeros: int = 0) -> Term:
        if (term := self._terms.get(key := (op, args))) is None:
            term = self._terms[key] = Term(op, args, low, high, zeros, self.at)
        return term

    def input(self, key: Hashable, low: int, high: int) -> Term:
        return self._term("input", (key,), low, high)

    def unknown(self, what: str, bits: int = 64) -> Term:
        return self._term("unknown", (what, len(self._terms)), 0, (1 << bits) - 1)

    def address(self, region: Hashable, offset: int) -> Term:
        return self._term("address", (region, offset), 0, (1 << 64) - 1)

    def double(self, x: Value, exponent: int) -> Term:
        """No two are the same term, for zero has two patterns of bits."""
        return Term("double", (x, exponent), 0, (1 << 64) - 1, 0, self.at)

    def sum(self, constant: int, *parts: tuple[int, Value]) -> Value:
        factors: dict[Term, int] = {}
        for factor, x in parts:
            if isinstance(x, int):
                constant += factor * x
            else:
                factors[x] = factors.get(x, 0) + factor
        args: list[Any] = [constant]
        low, high, shared = constant, constant, zeros(constant)
        for term, factor in factors.items():
            if factor:
                args += factor, term
                low += factor * (term.low if factor > 0 else term.high)
                high += factor * (term.high if factor > 0 else term.low)
                shared = min(shared, term.zeros + (factor & -factor).bit_length() - 1)
        if len(args) == 3 and args[:2] == [0, 1]:
            alone: Term = args[2]
            return alone
        return self.make("sum", tuple(args), low, high, shared)

    def add(self, x: Value, y: Value) -> Value:
        return self.sum(0, (1, x), (1, y))

    def sub(self, x: Value, y: Value) -> Value:
        return self.sum(0, (1, x), (-1, y))

    def shl(self, x: Value, k: int) -> Value:
        return self.sum(0, (1 << k, x))

    def mul(self, x: Value, y: Value) -> Value:
        if isinstance(x, int):
            return self.sum(0, (x, y))
        if isinstance(y, int):
            return self.sum(0, (y, x))
        return self.make("mul", (x, y), *corners(span(x), span(y)), x.zeros + y.zeros)

    def low(self, x: Value, k: int) -> Value:
        if isinstance(x, int):
            return x & (1 << k) - 1
        if x.low >= 0 and not x.high >> k:
            return x
        if x.zeros >= k:
            return 0
        if x.op == "join":
            under, over, j = x.args
            return self.low(under, k) if k <= j else self.join(under, self.low(over, k - j), j)
        if x.op == "signed" and x.args[1] == k:
            return self.low(x.args[0], k)
        return self.make("low", (x, k), 0, (1 << k) - (1 << x.zeros), x.zeros)

    def signed(self, x: Value, k: int) -> Value:
        if isinstance(x, int):
            return centred(x, k)
        half = 1 << k - 1
        if -half <= x.low and x.high < half:
            return x
        if x.op == "low" and x.args[1] == k:
            return self.signed(x.args[0], k)
        if x.op == "join":
            under, over, j = x.args
            return self.signed(under, k) if k <= j else self.join(under, self.signed(over, k - j), j)
        if x.op == "shr" and x.args[0].high.bit_length() == k + x.args[1]:  # The top bits of a word.
            return self.shr(self.signed(x.args[0], k + x.args[1]), x.args[1])
        if 0 < (j := _shifted_left(x)) < k:
            return self.shl(self.signed(x.args[2], k - j), j)
        return self.make("signed", (x, k), -half, half - 1, x.zeros)

    def shr(self, x: Value, k: int) -> Value:
        if isinstance(x, int):
            return x >> k
        if not k:
            return x
        if x.op == "join":
            under, over, j = x.args
            return self.shr(over, k - j) if k >= j else self.join(self.shr(under, k), over, j - k)
        if x.op == "shr":
            return self.shr(x.args[0], k + x.args[1])
        if j := _shifted_left(x):
            return self.shr(x.args[2], k - j) if k >= j else self.shl(x.args[2], j - k)
        return self.make("shr", (x, k), x.low >> k, x.high >> k, max(x.zeros - k, 0))

    def bits(self, x: Value, start: int, count: int) -> Value:
        return self.low(self.shr(x, start), count)

    def join(self, under: Value, over: Value, k: int) -> Value:
        if over == 0:
            return under
        if isinstance(under, int) and isinstance(over, int):
            return under + (over << k)
        if isinstance(over, Term) and (whole := self._rejoined(under, over, k)) is not None:
            return whole
        (least, most), (bottom, top) = span(under), span(over)
        shared = min(zeros(under), k + zeros(over))
        return self.make("join", (under, over, k), least + (bottom << k), most + (top << k), shared)

    def _rejoined(self, under: Value, over: Term, k: int) -> Value | None:
        """Shuffles take a word apart, and put runs of its bits together again."""
        width = 0
        if over.op == "low":
            over, width = over.args
        if over.op != "shr" or isinstance(under, int) or under.op != "low" or under.args[1] != k:
            return None
        (whole, middle), (own, start) = over.args, (under.args[0], 0)
        if own.op == "shr":
            own, start = own.args
        only_sign = over.low >= -1 and over.high <= 0 and middle <= start + k
        if not (middle == start + k or only_sign) or _core(own, start + k) is not _core(whole, start + k):
            return None
        rest = self.shr(whole, start)
        return self.low(rest, k + width) if width else rest

    def less(self, x: Value, y: Value, width: int) -> Value:
        """1 if x < y, else 0. They must differ by less than 2^width."""
        return self.sum(0, (-1, self.shr(self.sub(x, y), width)))

    def flip(self, x: Value, width: int = 1) -> Value:
        ones = (1 << width) - 1
        if isinstance(x, Term) and x.op == "sum" and len(x.args) == 3 and x.args[1] == -1:
            return self.sum(ones - x.args[0], (1, x.args[2]))
        return self.sum(ones, (-1, x))

    def mask(self, bit: Value, width: int) -> Value:
        return self.low(self.sum(0, (-1, bit)), width)

    def select(self, bit: Value, if_set: Value, if_clear: Value) -> Value:
        if isinstance(bit, int) or if_set == if_clear:
            return if_set if bit else if_clear
        one, other = span(if_set), span(if_clear)
        return self.make("select", (bit, if_set, if_clear), min(one[0], other[0]), max(one[1], other[1]))

    def bitwise(self, op: Bitwise, x: Value, y: Value, width: int) -> Value:
        """Of two words of that width."""
        if isinstance(x, int):
            x, y = y, x
        if isinstance(x, int):
            assert isinstance(y, int)
            return {"and": x & y, "or": x | y, "xor": x ^ y}[op]
        if x is y:
            return 0 if op == "xor" else x
        if width == 64 and all(isinstance(z, int) or (z.op == "join" and z.args[2] == 32) for z in (x, y)):
            under, over = (self.bitwise(op, self.bits(x, i, 32), self.bits(y, i, 32), 32) for i in (0, 32))
            return self.join(under, over, 32)  # Of two lanes.
        if isinstance(y, int) and (simple := self._with_constant(op, x, y, width)) is not None:
            return simple
        for under, over in ((x, y), (y, x)):
            if not span(under)[1] >> zeros(over):
                return 0 if op == "and" else self.add(under, over)
            if op == "xor" and isinstance(over, Term) and over.op == "xor" and under in over.args[:2]:
                other: Value = over.args[over.args[0] == under]
                return other
        most = min(x.high, span(y)[1]) if op == "and" else (1 << max(x.high, span(y)[1]).bit_length()) - 1
        return self.make(op, (x, y, width), 0, most, (max if op == "and" else min)(x.zeros, zeros(y)))

    def _with_constant(self, op: str, x: Term, constant: int, width: int) -> Value | None:
        start, end = zeros(constant), constant.bit_length()
        if op == "and" and constant and constant == (1 << end) - (1 << start):
            return self.shl(self.shr(self.low(x, end), start), start)
        if op != "and" and constant == (1 << width) - 1:
            return constant if op == "or" else self.flip(x, width)
        if op == "xor" and x.op == "double" and constant == 1 << 63:
            return self.double(self.sum(0, (-1, x.args[0])), x.args[1])
        if op == "xor" and start + 1 == end == x.high.bit_length():
            return self.sum(constant, (1, self.signed(x, end)))
        return None


def _shifted_left(x: Term) -> int:
    """By how many bits, if it is another term times a power of two."""
    is_multiple = x.op == "sum" and len(x.args) == 3 and not x.args[0] and x.args[1] > 0
    return zeros(x.args[1]) if is_multiple and x.args[1].bit_count() == 1 else 0


def _core(x: Term, bits: int) -> Term:
    """The term without the wrappings that leave so many low bits as they are."""
    while x.op in ("low", "signed") and x.args[1] >= bits:
        x = x.args[0]
    return x
