"""The generated part of a crate's tests. FLINT and the affine group law give the answers, not the object."""

from collections.abc import Iterable, Iterator, Mapping
from random import Random
from typing import TYPE_CHECKING, Any

from pmns.base.reference import ReferenceField
from pmns.curves import Curve, samples
from pmns.emit.rust.bindings import Entry, is_batch, tuple_of
from pmns.emit.rust.text import identifiers
from pmns.formula.model import evaluate
from pmns.library.multiply import scalar_bytes

if TYPE_CHECKING:
    from pmns.compiler.request import Request

EXPONENT = bytes([0x01, 0xD3, 0x00, 0x5F])


def _strings(encodings: Iterable[bytes]) -> str:
    return "[" + ", ".join(f'"{encoding.hex()}"' for encoding in encodings) + "]"


def _table(name: str, encodings: Iterable[bytes]) -> Iterator[str]:
    yield from (f"pub const {name}: [&str; 8] = [", *(f'    "{each.hex()}",' for each in encodings), "];")


def _curve_answers(curve: Curve, field: ReferenceField, rng: Random) -> Iterator[str]:
    """The second scalar is 0, and the last point is not valid."""
    size = scalar_bytes(curve)
    scalars = [bytes(size) if i == 1 else rng.randbytes(size) for i in range(8)]
    points = [curve.generator or samples.subgroup_point(curve, rng) or samples.random_point(curve, rng)]
    points += [samples.random_point(curve, rng) for _ in range(6)]
    multiples = [curve.multiply(int.from_bytes(k), point) for k, point in zip(scalars, points, strict=False)]
    statuses = [*("OK" if multiple else "INFINITY" for multiple in multiples), "INVALID"]
    yield from _table("SCALARS", scalars)
    yield from _table("POINTS", map(field.pack, [*points, (curve.p, 0)]))
    yield from _table("MULTIPLES", (field.pack(multiple or (0, 0)) for multiple in [*multiples, None]))
    yield "use crate::curve::Status;"
    yield f"pub const STATUSES: [Status; 8] = [{', '.join(f'Status::{each}' for each in statuses)}];"
    inside = curve.multiply(curve.order, points[0]) == samples.identity(curve)
    yield f"pub const FIRST_IS_IN_SUBGROUP: bool = {str(inside).lower()};"


def answers(request: "Request") -> Iterator[str]:
    field, rng = ReferenceField(request.p, request.degree, request.nonresidue), Random(0)
    a = [field.of(0), field.of(request.p - 1), *(field.random(rng) for _ in range(6))]
    b = [field.random(rng), field.of(request.p - 1), *field.samples(rng, 6)]
    tables = {
        "A": a,
        "B": b,
        "SUM": [x + y for x, y in zip(a, b, strict=True)],
        "DIFFERENCE": [x - y for x, y in zip(a, b, strict=True)],
        "PRODUCT": [x * y for x, y in zip(a, b, strict=True)],
        "SQUARE": [x * x for x in a],
        "INVERSE": [field.invert(x) for x in a],
        "POWER": [x ** int.from_bytes(EXPONENT) for x in a],
        **({"FROBENIUS": [x**request.p for x in a]} if request.degree > 1 else {}),
    }
    yield from ("//! Inputs, and the answers that they must give.", "")
    for name, elements in tables.items():
        yield from _table(name, map(field.encode, elements))
    yield f"pub const B_IS_SQUARE: [bool; 8] = {str([bool(x.is_square()) for x in b]).lower()};"
    yield f"pub const EXPONENT: [u8; {len(EXPONENT)}] = {list(EXPONENT)};"
    yield f'pub const U64_MAX: &str = "{field.encode((2**64 - 1) % request.p).hex()}";'
    yield f'pub const MODULUS: &str = "{field.pack([request.p] * request.degree).hex()}";'
    if request.curve:
        yield from _curve_answers(request.curve, field, rng)


def kernels(request: "Request", functions: Mapping[str, Entry]) -> Iterator[str]:
    """Each lane must agree with the function for one, and a formula must agree with its steps."""
    field, rng, names = (
        ReferenceField(request.p, request.degree, request.nonresidue),
        Random(1),
        identifiers(functions),
    )
    yield "//! The formulas and kernels."
    for kernel in (kernel for kernel in request.kernels if f"x8_{kernel.name}" in names):
        inputs: list[list[Any]] = [
            [rng.randbytes(width // 8) if width else field.random(rng) for _ in range(8)]
            for _, width in kernel.inputs
        ]
        yield from ("", "#[test]", f"fn kernel_{kernel.name}() {{")
        narrow, wide = [], []
        for i, ((_, width), values) in enumerate(zip(kernel.inputs, inputs, strict=True)):
            encodings = _strings(values if width else map(field.encode, values))
            yield f"    let x{i} = {encodings}.map(super::{'hex' if width else 'element'});"
            narrow.append(f"&x{i}[lane]")
            wide.append(f"&x{i}" if width else f"&x{i}.into()")
        places = range(len(kernel.outputs))
        many, one = (tuple_of([f"{letter}{i}" for i in places]) for letter in "wy")
        yield f"    let {many} = crate::formulas::{names[f'x8_{kernel.name}']}({', '.join(wide)});"
        yield "    for lane in 0..8 {"
        yield f"        let {one} = crate::formulas::{names[kernel.name]}({', '.join(narrow)});"
        for i, (_, width) in enumerate(kernel.outputs):
            encoded = "" if width else ".to_bytes()"
            yield f"        assert_eq!(y{i}{encoded}, w{i}{encoded}[lane]);"
        if formula := kernel.formula:
            lanes = ([values[lane] for values in inputs] for lane in range(8))
            results = [evaluate(formula.steps, formula.results, values, field.of) for values in lanes]
            for i, column in enumerate(zip(*results, strict=True)):
                expected = _strings(map(field.encode, column))
                yield f"        assert_eq!(y{i}, super::element({expected}[lane]));"
        yield from ("    }", "}")


def batches(functions: Mapping[str, Entry]) -> Iterator[str]:
    """Each item of each kind of batch must agree with the function for one."""
    yield from ("//! Every batch function, against the function for one item.", "")
    yield from ("use super::answers::*;", "use super::hex;", "use crate::curve::*;")
    for name, entry in functions.items():
        if not is_batch(entry):
            continue
        out, _, *inputs = (each for each in entry["parameters"] if each["kind"] == "buffer")
        yield from ("", "#[test]", f"fn batch_{name}() {{")
        for i, each in enumerate(inputs):
            made = f"core::array::from_fn(|i| (37 * item + 101 * i + {i + 1}) as u8)"
            if each["holds"] == "point":  # One of the subgroup, and an invalid one.
                made = "hex(POINTS[item % 2 * 7])"
            yield f"    let x{i}: [[u8; {each['item_bytes']}]; 11] = core::array::from_fn(|item| {made});"
        arguments = ", ".join(f"&x{i}{'[0]' * each['shared']}" for i, each in enumerate(inputs))
        singles = ", ".join(f"&x{i}[{0 if each['shared'] else 'item'}]" for i, each in enumerate(inputs))
        yield f"    let (mut out, mut status) = ([[0xff; {out['item_bytes']}]; 11], [Status::default(); 11]);"
        yield f"    let failures = {name}(&mut out, &mut status, {arguments});"
        yield "    assert_eq!(failures, status.iter().filter(|each| **each != Status::OK).count());"
        yield "    for item in 0..11 {"
        yield f"        let one = {name.rpartition('_')[0]}({singles});"
        yield "        assert_eq!((one.value, one.status), (out[item], status[item]));"
        yield from ("    }", "}")
