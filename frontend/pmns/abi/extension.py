"""The field functions of GF(p^m): those of a prime field, some with other bodies, and a few more."""

from dataclasses import replace

from pmns.abi import field
from pmns.abi.field import EXPONENT, A, R
from pmns.abi.function import CFunction, Parameter
from pmns.library import exponentiation, extension, power_plans
from pmns.library.exponentiation import read_digits
from pmns.library.field import element_bytes
from pmns.trace import Array, Bytes, Element, Pointer, Public, Secret
from pmns.trace.program import current

MAX_INLINE_DEGREE = 16
"""Up to here a call would be a large part of a product's time."""


def _from_bytes(r: Pointer, source: Bytes) -> Secret:
    value, valid = extension.read_element(source)
    r.store(value)
    return ~valid


def _powers(p: int, m: int, method: str) -> list[CFunction]:
    plans = power_plans.by_function(method, p, m)
    fixed = plans["pow_fixed"]

    def power(r: Pointer, a: Pointer, e: Bytes, length: Public) -> None:
        r.store(exponentiation.power_of_digits(a.load(), read_digits(e, length), plans["pow"]))

    def power_vartime(r: Pointer, a: Pointer, e: Bytes, length: Public) -> None:
        secret = current().lanes > 1  # Lanes cannot go separate ways.
        plan = plans["pow" if secret else "pow_vartime"]
        r.store(exponentiation.power_of_digits(a.load(), read_digits(e, length), plan, secret=secret))

    def as_table(table: Pointer) -> Array[Element]:
        return Array.at(table, fixed.table)

    def prepare(table: Pointer, a: Pointer) -> None:
        exponentiation.fill_baby_windows(as_table(table), a.load(), fixed.window)

    def power_fixed(r: Pointer, table: Pointer, e: Bytes, length: Public) -> None:
        r.store(exponentiation.giant_windows(as_table(table), read_digits(e, length), fixed.window, True))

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
    return [replace(function, inline=m <= MAX_INLINE_DEGREE) for function in functions]


def functions(p: int, m: int, method: str, sizes: dict[int, int]) -> list[CFunction]:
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
        CFunction("frobenius", (R, A), "r = a^p", lambda r, a: r.store(a.load().frobenius()), inline=True),
        *_powers(p, m, method),
    ]
    every = [*field.functions(p, sizes), *single, *map(CFunction.for_eight, single)]
    # A later function takes the place of an earlier one. Those for one lane must come first.
    return sorted(
        {function.name: function for function in every}.values(), key=lambda function: function.count
    )
