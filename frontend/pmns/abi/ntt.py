"""The functions of `--with ntt`."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pmns.abi.elementwise import COUNT, vector
from pmns.abi.function import CFunction, Parameter
from pmns.library import ntt
from pmns.trace import Pointer, Public, Scratch, Vector, function, modulus, when

TABLE = Parameter("table", "space")


def _if_allowed(count: Public, negacyclic: Public, body: Callable[[], None]) -> Public:
    """Gives 0, or else the largest count."""
    largest = 1 << ntt.largest_log(modulus()) - negacyclic
    allowed = (count & count - 1).is_zero() & count.is_below(largest + 1)
    when(allowed * count, lambda _: body(), None)
    return allowed.choose(0, largest)


def _table_bytes(count: Public) -> Public:
    ntt.tables(space := Scratch(), count)
    return space.size


@function
def _prepare(generator: int, negacyclic: Public, table: Pointer, count: Public) -> Public:
    def fill() -> None:
        for inverse, each in enumerate(ntt.tables(Scratch(table), count)):
            ntt.prepare(each, generator, negacyclic=negacyclic, inverse=bool(inverse))

    return _if_allowed(count, negacyclic, fill)


@function
def _transform(
    inverse: bool, negacyclic: Public, r: Pointer, a: Pointer, table: Pointer, count: Public
) -> Public:
    def run() -> None:
        own = ntt.tables(Scratch(table), count)[inverse]
        ntt.transform(Vector.at(r, count), Vector.at(a, count), own, negacyclic=negacyclic, inverse=inverse)

    return _if_allowed(count, negacyclic, run)


def functions(p: int, generator: int) -> list[CFunction]:
    """The roots of unity are powers of `generator`."""
    declared = partial(CFunction, returns="size_t", group="ntt")

    def with_flag(body: Callable[..., Public], flag: bool) -> Callable[..., Public]:
        def run(*arguments: Any) -> Public:
            return body(Public.of(flag), *arguments)

        return run

    found = [
        declared("ntt_table_bytes", (COUNT,), "The size of a table, on the path in use.", _table_bytes),
    ]
    for negacyclic, suffix in ((False, ""), (True, "_negacyclic")):
        point = (
            "z^(2k + 1), where z = g^((p - 1)/(2 count))"
            if negacyclic
            else "w^k, where w = g^((p - 1)/count)"
        )
        rule = (
            "Returns 0 if count is 0 or a power of two up to "
            f"2^{ntt.largest_log(p) - negacyclic}. Otherwise it writes nothing, and returns that limit."
        )
        operands = vector("r", output=True), vector("a"), TABLE, COUNT
        needs = "ntt_table_bytes", f"ntt{suffix}_prepare"
        found.append(
            declared(
                f"ntt{suffix}_prepare",
                (Parameter("table", "space", output=True), COUNT),
                f"Fills the table that ntt{suffix} and intt{suffix} need for this count.\n{rule}",
                with_flag(partial(_prepare, generator), negacyclic),
            )
        )
        for name, inverse, doc in (
            ("ntt", False, f"r[k] = the sum of a[j] x^j at x = {point} and g = {generator}.\n{rule}"),
            ("intt", True, f"The inverse of ntt{suffix}."),
        ):
            body = with_flag(partial(_transform, inverse), negacyclic)
            found.append(declared(name + suffix, operands, doc, body, needs=needs))
    return found
