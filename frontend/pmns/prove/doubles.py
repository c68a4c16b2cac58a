"""Doubles as terms. A finite double is an integer times a power of two, which the code's shape fixes."""

import math
import struct
from collections.abc import Callable
from functools import wraps
from typing import Concatenate, NamedTuple, ParamSpec

from pmns.prove.errors import Stuck
from pmns.prove.terms import Graph, Term, Value, span, zeros

P = ParamSpec("P")
PRECISION = 53
_LEAST_EXPONENT, _GREATEST_EXPONENT = -1022, 1023


class Real(NamedTuple):
    integer: Value
    exponent: int


def to_nearest(x: int, k: int) -> int:
    """x / 2^k, with a tie going to the even integer."""
    return (x + (1 << k - 1) - 1 + (x >> k & 1)) >> k if k else x


def towards_zero(x: int, k: int) -> int:
    return x >> k if x >= 0 else -(-x >> k)


def to_precision(x: int) -> int:
    dropped = max(x.bit_length() - PRECISION, 0)
    return to_nearest(x, dropped) << dropped


def constant(x: int) -> int:
    if to_precision(x) != x:
        raise Stuck("it rounds a constant, which depends on the rounding mode")
    return x


def pattern(x: int, exponent: int) -> int:
    """The 64 bits of x 2^exponent."""
    shift = zeros(x) if x else 0
    return int.from_bytes(struct.pack("<d", math.ldexp(x >> shift, exponent + shift)), "little")


def _of_doubles(rule: Callable[Concatenate[Graph, P], Value]) -> Callable[Concatenate[Graph, P], Value]:
    """Any other word, such as padding, may be NaN. Nothing is then known of the result."""

    @wraps(rule)
    def guarded(g: Graph, /, *words: P.args, **options: P.kwargs) -> Value:
        if any(isinstance(word, Term) and word.op != "double" for word in words):
            return g.unknown("a word that is not known to be a double")
        return rule(g, *words, **options)

    return guarded


def read(word: Value) -> Real:
    if isinstance(word, Term):
        assert word.op == "double"
        return Real(*word.args)
    (number,) = struct.unpack("<d", word.to_bytes(8, "little"))
    if not math.isfinite(number):
        raise Stuck("it computes with a double that is not finite")
    numerator, denominator = number.as_integer_ratio()
    shift = zeros(numerator) if numerator else 0
    return Real(numerator >> shift, shift + 1 - denominator.bit_length())


def write(g: Graph, x: Real) -> Value:
    """It must have no more significant bits than a double."""
    if x.exponent < _LEAST_EXPONENT or max(map(abs, span(x.integer))) >> max(
        _GREATEST_EXPONENT - x.exponent, 0
    ):
        raise Stuck("a double may overflow or lose its last bits")
    return pattern(x.integer, x.exponent) if isinstance(x.integer, int) and x.integer else g.double(*x)


def rounded(g: Graph, x: Real) -> Value:
    if isinstance(x.integer, int):
        return write(g, Real(constant(x.integer), x.exponent))
    low, high = span(x.integer)
    most = max(-low, high)
    most += most >> PRECISION - 1
    return write(g, Real(g.make("rounded", (x.integer,), -most, most), x.exponent))


def _sum(g: Graph, *parts: tuple[int, Real]) -> Value:
    """Each part has a sign."""
    least = min((x.exponent for _, x in parts if x.integer != 0), default=0)
    scaled = [(sign << x.exponent - least, x.integer) for sign, x in parts if x.integer != 0]
    return rounded(g, Real(g.sum(0, *scaled), least))


@_of_doubles
def add(g: Graph, x: Value, y: Value, *, sign: int = 1) -> Value:
    return _sum(g, (1, read(x)), (sign, read(y)))


@_of_doubles
def fused(g: Graph, x: Value, y: Value, z: Value = 0, *, signs: tuple[int, int] = (1, 1)) -> Value:
    """x y + z, rounded once. The signs are those of the product and of z."""
    one, other = read(x), read(y)
    product = Real(g.mul(one.integer, other.integer), one.exponent + other.exponent)
    return _sum(g, (signs[0], product), (signs[1], read(z)))


def of_integer(g: Graph, word: Value) -> Value:
    return rounded(g, Real(g.signed(word, 64), 0))


@_of_doubles
def nearest(g: Graph, word: Value) -> Value:
    """The double that is the nearest integer."""
    x = read(word)
    if x.exponent >= 0:
        return word
    if isinstance(x.integer, int):
        return write(g, Real(to_nearest(x.integer, -x.exponent), 0))
    low, high = (to_nearest(end, -x.exponent) for end in span(x.integer))
    return write(g, Real(g.make("nearest", (x.integer, -x.exponent), low, high), 0))


@_of_doubles
def integer(g: Graph, word: Value) -> Value:
    """The signed word that is the double's whole part."""
    x = read(word)
    scaled, k = g.shl(x.integer, max(x.exponent, 0)), max(-x.exponent, 0)
    if isinstance(scaled, int) and abs(scaled) >> k < 1 << 63:
        return towards_zero(scaled, k)
    return g.make("truncated", (scaled, k), -1 << 63, (1 << 63) - 1)
