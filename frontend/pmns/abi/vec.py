"""The functions of `N_vec`, an array of elements in the path's own layout."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from pmns.abi.elementwise import COUNT, Verdicts, in_groups, over_arrays, vector
from pmns.abi.field import A, R
from pmns.abi.function import CFunction, Parameter
from pmns.abi.singles import Singles
from pmns.base.fields import Field
from pmns.library import vectors, words
from pmns.library.field import invert_all
from pmns.trace import Pointer, Public, each
from pmns.trace.arrays import MAX_COUNT, Vector, group_bytes, vector_bytes
from pmns.trace.lanes import lanes

_VERDICTS: dict[str, tuple[Verdicts | None, str]] = {
    "from_bytes": ("count", "Reads count encodings. Returns how many are not below p; those give 0."),
    "to_bytes": (None, "Writes count encodings."),
    "add": (None, "r[i] = a[i] + b[i]"),
    "sub": (None, "r[i] = a[i] - b[i]"),
    "neg": (None, "r[i] = -a[i]"),
    "mul": (None, "r[i] = a[i] b[i]"),
    "sqr": (None, "r[i] = a[i]^2"),
    "sqrt": ("both", "r[i]^2 = a[i], or else status[i] = 1 and r[i] = 0. Returns how many are no square."),
    "pow": (None, "r[i] = a[i]^e[i], for secret big-endian exponents of len bytes each."),
    "frobenius": (None, "r[i] = a[i]^p"),
    "equal": ("flags", "status[i] = 1 if a[i] = b[i], else 0."),
    "is_zero": ("flags", "status[i] = 1 if a[i] = 0, else 0."),
    "select": (None, "r[i] = take_b[i] ? b[i] : a[i]"),
}
"""The functions that come again for arrays."""

CONVERSIONS = {
    "vec_bytes",
    *(f"vec_{way}_{form}" for way in ("from", "to") for form in ("bytes", "u32", "u64")),
}

_R, _A, _B = vector("r", output=True), vector("a"), vector("b")


def size_or_most(size: Public, count: Public, limit: int = MAX_COUNT) -> Public:
    """What a function returns for the size of a buffer: SIZE_MAX, which no allocator grants, past a limit."""
    return size | count.is_below(limit) - 1


def _words(field: Field, size: int) -> Iterator[CFunction]:
    holds: Any = f"u{8 * size}"
    source = Parameter("in", "bytes", size * field.degree, holds=holds)
    many = f" Each element has {field.degree} words, lowest degree first." * (field.degree > 1)
    fits = field.p.bit_length() <= 8 * size
    if fits or size == 8:
        single = CFunction(
            f"from_{holds}", (R, source), "", lambda r, place: r.store(words.read(place, size))
        )
        yield replace(over_arrays(single, f"r[i] = in[i] modulo p.{many}"), vec_of=None)
    if fits:
        target = replace(source, name="out", output=True)
        single = CFunction(f"to_{holds}", (target, A), "", lambda out, a: words.write(out, a.load(), size))
        yield replace(over_arrays(single, f"out[i] = a[i], below p.{many}"), vec_of=None)


def _invert(r: Pointer, a: Pointer, count: Public) -> None:
    def loop(arguments: Any, groups: Public, _: Public) -> None:
        results, values = arguments
        invert_all(results, values, groups, Public.of(group_bytes()))

    in_groups((_R, _A), loop, r, a, count)


def _each_group(vector: Vector, singles: Singles, base: Pointer, body: Callable[..., None]) -> None:
    """`body` gets each group's number, its place among the `N_fe` at `base`, and its last lane."""

    def step(group: Public) -> None:
        first = group * lanes()
        body(group, base + first * singles.stride, (vector.count - first).at_most(lanes()) - 1)

    each(vector.groups, step)


def _gather(singles: Singles, r: Pointer, a: Pointer, count: Public) -> None:
    out = Vector(r, count)
    _each_group(
        out, singles, a, lambda g, place, last: out.merge(g, out.filled(g), singles.load(place, last))
    )


def _scatter(singles: Singles, r: Pointer, a: Pointer, count: Public) -> None:
    source = Vector(a, count)
    _each_group(source, singles, r, lambda g, place, last: singles.store(place, last, source.padded(g)))


def _fill(singles: Singles, r: Pointer, a: Pointer, count: Public) -> None:
    out, value = Vector(r, count), singles.load(a, 0)
    each(out.groups, lambda g: out.merge(g, out.filled(g), value))


def _dot(singles: Singles, r: Pointer, a: Pointer, b: Pointer, count: Public) -> None:
    singles.store(r, 0, vectors.dot(Vector(a, count), Vector(b, count)))


def functions(field: Field, offered: Sequence[CFunction]) -> list[CFunction]:
    """`offered` has the field's functions of single values."""

    def declared(name: str, parameters: Sequence[Parameter], doc: str, body: Any, **more: Any) -> CFunction:
        return CFunction(f"vec_{name}", (*parameters, COUNT), doc, body, group="vec", yields=True, **more)

    singles = {each.name: each for each in offered}
    inverses = "r[i] = 1/a[i], with shared inversions. Zeros stay zero."
    many = Parameter("a", "elements")
    return [
        declared(
            "bytes",
            (),
            "The size of a vec of count elements, on the path in use.",
            lambda count: size_or_most(vector_bytes(count), count),
            returns="size_t",
        ),
        *(over_arrays(singles[name], doc, way) for name, (way, doc) in _VERDICTS.items() if name in singles),
        declared("inv", (_R, _A), inverses, _invert, vec_of="inv"),
        declared("batch_inv", (_R, _A), "The same.", _invert),
        *_words(field, 4),
        *_words(field, 8),
        declared("gather", (_R, many), "r[i] = a[i]", _gather, reaches_singles=True),
        declared(
            "scatter",
            (replace(many, name="r", output=True), _A),
            "r[i] = a[i]",
            _scatter,
            reaches_singles=True,
        ),
        declared("fill", (_R, A), "r[i] = a", _fill, reaches_singles=True),
        declared("dot", (R, _A, _B), "r = the sum of a[i] b[i].", _dot, reaches_singles=True),
    ]


def of_kernel(single: CFunction) -> CFunction:
    return over_arrays(single, f"{single.name}, on each of count inputs.")
