"""The field functions of GF(p^m): those of a prime field, some with other bodies, and a few more."""

from dataclasses import replace

from pmns.abi import field
from pmns.abi.field import EXPONENT, A, R
from pmns.abi.function import CFunction, Parameter
from pmns.library import exponentiation, extension, power_plans
from pmns.library.exponent_digits import read_digits
from pmns.library.field import element_bytes, secret_power_of_bytes
from pmns.library.power_plans import Plan
from pmns.trace import Array, Bytes, Element, Pointer, Public, Secret, function, repeat
from pmns.trace.program import current

MAX_INLINE_DEGREE = 16
"""Up to here a call would be a large part of a product's time."""
PRODUCTS_PER_BYTE = 10
"""Of a power by plain windows: eight squares and two products."""


def _from_bytes(r: Pointer, source: Bytes) -> Secret:
    value, valid = extension.read_element(source)
    r.store(value)
    return ~valid


def _by_digits(x: Element, e: Bytes, length: Public, plan: Plan, secret: bool) -> Element:
    return exponentiation.power_of_digits(x, read_digits(e, length), plan, secret=secret)


_by_windows = function(secret_power_of_bytes)


@function
def _by_length(x: Element, e: Bytes, length: Public, plan: Plan, secret: bool) -> Element:
    """Digits in base p cost the same for any exponent, so plain windows are quicker for a short one."""
    is_long = (int(plan.cost(x.field.degree)) // PRODUCTS_PER_BYTE - length) >> 63
    x = repeat(1 - is_long, lambda _, base: _by_windows(base, e, length), x)
    return repeat(is_long, lambda _, base: _by_digits(base, e, length, plan, secret), x)


def _powers(p: int, m: int, method: str, split: bool) -> list[CFunction]:
    plans = power_plans.by_function(method, p, m)
    fixed, raise_to = plans["pow_fixed"], _by_length if split and method == "auto" else _by_digits

    def power(r: Pointer, a: Pointer, e: Bytes, length: Public) -> None:
        r.store(raise_to(a.load(), e, length, plans["pow"], True))

    def power_vartime(r: Pointer, a: Pointer, e: Bytes, length: Public) -> None:
        secret = current().lanes > 1  # Lanes cannot go separate ways.
        plan = plans["pow" if secret else "pow_vartime"]
        r.store(raise_to(a.load(), e, length, plan, secret))

    def as_table(table: Pointer) -> Array[Element]:
        return Array.at(table, fixed.table)

    def prepare(table: Pointer, a: Pointer) -> None:
        exponentiation.fill_baby_windows(as_table(table), a.load(), fixed)

    def power_fixed(r: Pointer, table: Pointer, e: Bytes, length: Public) -> None:
        r.store(exponentiation.giant_windows(as_table(table), read_digits(e, length), fixed, True))

    table = Parameter("table", "element", fixed.table)
    functions = [
        CFunction(
            "pow",
            (R, A, *EXPONENT),
            "r = a^e for a secret big-endian exponent of len bytes, with 0^0 = 1.",
            power,
            wipe=True,
        ),
        CFunction("pow_vartime", (R, A, *EXPONENT), "r = a^e, in a time that reveals e.", power_vartime),
        CFunction(
            "pow_prepare",
            (replace(table, output=True), A),
            f"Fills a table of POW_TABLE = {fixed.table} elements, for pow_fixed alone to read.",
            prepare,
        ),
        CFunction(
            "pow_fixed",
            (R, table, *EXPONENT),
            "r = a^e for a secret e, from the table of a.",
            power_fixed,
            wipe=True,
        ),
    ]
    return [replace(each, inline=m <= MAX_INLINE_DEGREE and not split) for each in functions]


def functions(p: int, m: int, method: str, sizes: dict[int, int], split: bool) -> list[CFunction]:
    """`split` says whether an element is held as its coefficients, in a number system for GF(p)."""
    size = m * element_bytes(p)
    single = [
        CFunction(
            "from_bytes",
            (R, Parameter("in", "bytes", size, holds="string")),
            f"Reads {m} big-endian coefficients, lowest degree first. "
            "Returns 0, or nonzero with r = 0 if one is not below p.",
            _from_bytes,
            "int",
        ),
        CFunction(
            "to_bytes",
            (Parameter("out", "bytes", size, output=True, holds="string"), A),
            "Writes the coefficients in [0, p), lowest degree first, each big-endian and of fixed length.",
            lambda out, a: extension.write_element(out, a.load()),
        ),
        CFunction(
            "frobenius",
            (R, A),
            "r = a^p",
            lambda r, a: r.store(a.load().frobenius()),
            inline=m == 2 or not split,
        ),
        *_powers(p, m, method, split),
    ]
    every = [*field.functions(p, sizes), *single, *map(CFunction.for_eight, single)]
    # A later function takes the place of an earlier one. Those for one lane must come first.
    return sorted({each.name: each for each in every}.values(), key=lambda each: each.count)
