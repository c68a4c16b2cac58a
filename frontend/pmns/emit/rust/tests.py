"""The generated part of a crate's tests. FLINT and the affine group law give the answers, not the object."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import Any

from pmns.abi.manifest import Manifest, NttEntry
from pmns.abi.textbook import G2, AtePairing
from pmns.curves import Curve, samples
from pmns.emit.rust.bindings import formula_names, public_name, tuple_of

EXPONENT = bytes([0x01, 0xD3, 0x00, 0x5F])
ARRAY_LENGTHS = [0, 1, 7, 8, 9, 16, 31, 33]
TRANSFORM_LENGTH = 32
PUBLIC = 3
"""The value of a kernel's public integers."""
_POINT_OF_ITEM = {
    "point": "answers::POINTS[item % 2 * 7]",
    "g2_point": "g2_answers::POINTS[item % 3 / 2 * 7]",
}
"""One of the subgroup, or an invalid one."""


def _strings(encodings: Iterable[bytes]) -> str:
    return "[" + ", ".join(f'"{encoding.hex()}"' for encoding in encodings) + "]"


def table(name: str, encodings: Iterable[bytes]) -> Iterator[str]:
    yield from (f"pub const {name}: [&str; 8] = [", *(f'    "{each.hex()}",' for each in encodings), "];")


def in_g2(text: str) -> str:
    """Tests of the curve, as tests of G2."""
    return (
        text.replace("::answers", "::g2_answers").replace("::curve", "::g2").replace('has = "', 'has = "g2_')
    )


def _group_answers(
    manifest: Manifest,
    law: Curve | G2,
    points: Sequence[Any],
    pack: Callable[[Any], bytes],
    invalid: Any,
    rng: Random,
) -> Iterator[str]:
    """For seven points. The second scalar is 0, and the eighth point is not valid."""
    size = (law.order.bit_length() + 7) // 8
    scalars = [bytes(size) if i == 1 else rng.randbytes(size) for i in range(8)]
    multiples = [law.multiply(int.from_bytes(k), point) for k, point in zip(scalars, points, strict=False)]
    statuses = [*("OK" if multiple else "INFINITY" for multiple in multiples), "INVALID"]
    zeros = bytes(len(pack(invalid)))
    yield from table("SCALARS", scalars)
    yield from table("POINTS", map(pack, [*points, invalid]))
    yield from table("MULTIPLES", (pack(multiple) if multiple else zeros for multiple in [*multiples, None]))
    yield "use crate::curve::Status;"
    yield f"pub const STATUSES: [Status; 8] = [{', '.join(f'Status::{each}' for each in statuses)}];"
    inside = law.multiply(law.order, points[0]) == law.multiply(0, points[0])
    yield f"pub const FIRST_IS_IN_SUBGROUP: bool = {str(inside).lower()};"
    if manifest.group("msm"):
        total = law.multiply(sum(map(int.from_bytes, scalars)), points[0])
        yield f'pub const FIRST_TIMES_ALL_SCALARS: &str = "{(pack(total) if total else zeros).hex()}";'


def _curve_answers(manifest: Manifest, curve: Curve, rng: Random) -> Iterator[str]:
    field = manifest.reference_field()
    points = [curve.generator or samples.subgroup_point(curve, rng) or samples.random_point(curve, rng)]
    points += [samples.random_point(curve, rng) for _ in range(6)]
    yield from _group_answers(manifest, curve, points, field.pack, (curve.p, 0), rng)
    if manifest.pairing:
        pairing = AtePairing(curve, manifest.pairing)
        value = pairing.coefficients(pairing(points[0], pairing.g2.generator))
        yield f'pub const PAIRING: &str = "{field.pack(value).hex()}";'


def g2_answers(manifest: Manifest) -> Iterator[str]:
    assert manifest.curve and manifest.pairing
    field, rng = manifest.reference_field(), Random(2)
    g2 = G2(manifest.curve.over(field.p), manifest.pairing)
    points = [g2.generator, *(g2.random_point(rng) for _ in range(6))]
    yield from ("//! Inputs in G2, and the answers that they must give.", "")
    yield from _group_answers(
        manifest, g2, points, lambda q: field.pack([*q[0], *q[1]]), ((0, field.p), (0, 0)), rng
    )


def has_wide(manifest: Manifest) -> bool:
    return not manifest.group("field").keys().isdisjoint(("from_bytes_wide", "x8_from_bytes_wide"))


def _operands(manifest: Manifest) -> tuple[list[Any], list[Any], Random]:
    field, rng = manifest.reference_field(), Random(0)
    a = [field.of(0), field.of(field.p - 1), *(field.random(rng) for _ in range(6))]
    return a, [field.random(rng), field.of(field.p - 1), *field.samples(rng, 6)], rng


def answers(manifest: Manifest) -> Iterator[str]:
    field, (a, b, rng) = manifest.reference_field(), _operands(manifest)
    tables = {
        "A": a,
        "B": b,
        "SUM": [x + y for x, y in zip(a, b, strict=True)],
        "DIFFERENCE": [x - y for x, y in zip(a, b, strict=True)],
        "NEGATIVE": [-x for x in a],
        "PRODUCT": [x * y for x, y in zip(a, b, strict=True)],
        "SQUARE": [x * x for x in a],
        "INVERSE": [field.invert(x) for x in a],
        "POWER": [x ** int.from_bytes(EXPONENT) for x in a],
        **({"FROBENIUS": [x**field.p for x in a]} if field.degree > 1 else {}),
    }
    yield from ("//! Inputs, and the answers that they must give.", "")
    for name, elements in tables.items():
        yield from table(name, map(field.encode, elements))
    yield f"pub const B_IS_SQUARE: [bool; 8] = {str([bool(x.is_square()) for x in b]).lower()};"
    yield f"pub const EXPONENT: [u8; {len(EXPONENT)}] = {list(EXPONENT)};"
    yield f'pub const U64_MAX: &str = "{field.encode((2**64 - 1) % field.p).hex()}";'
    yield f'pub const MODULUS: &str = "{field.pack([field.p] * field.degree).hex()}";'
    if has_wide(manifest):
        length = 2 * manifest.sizes.bytes + 3
        strings = (bytes(~(37 * lane * i) % 256 for i in range(length)) for lane in range(8))
        yield f"pub const LONG: usize = {length};"
        yield from table("RESIDUES", (field.encode(int.from_bytes(each) % field.p) for each in strings))
    if manifest.curve:
        yield from _curve_answers(manifest, manifest.curve.over(field.p), rng)


def dot_products(manifest: Manifest) -> Iterator[str]:
    field, (a, b, _) = manifest.reference_field(), _operands(manifest)
    sums = (sum((a[i % 8] * b[i % 8] for i in range(length)), field.of(0)) for length in ARRAY_LENGTHS)
    yield f"const LENGTHS: [usize; 8] = {ARRAY_LENGTHS};"
    yield '#[cfg(has = "vec_dot")]'
    yield from table("DOT_PRODUCTS", map(field.encode, sums))


def transforms(manifest: Manifest, entry: NttEntry) -> Iterator[str]:
    field, rng = manifest.reference_field(), Random(3)
    coefficients = [field.random(rng) for _ in range(min(entry.largest, TRANSFORM_LENGTH))]
    tables = {"COEFFICIENTS": coefficients}
    for name, odd in (("CYCLIC", 0), ("NEGACYCLIC", 1)):
        n = min(entry.largest >> odd, TRANSFORM_LENGTH)
        roots = (
            pow(int(entry.generator), (field.p - 1) * (2 * k + odd) // (2 * n), field.p) for k in range(n)
        )
        tables[name] = [
            sum((c * field.of(x) ** j for j, c in enumerate(coefficients[:n])), field.of(0)) for x in roots
        ]
    for name, elements in tables.items():
        yield f"const {name}: &[&str] = &{_strings(map(field.encode, elements))};"


def _results(name: str, form: str, given: Sequence[int | None], returned: Sequence[int]) -> Iterator[str]:
    """A block that calls one form of a kernel on the eight inputs, and gives each output's encodings.

    A parameter is given by its length in bytes: 0 for an element, and None for a public integer.
    """
    ways = {
        "one": ("&super::element(x{}[lane])", "&super::hex(x{}[lane])"),
        "eight": ("&super::eight(x{})", "&x{}.map(super::hex)"),
        "vec": ("&super::vec::put(&x{}.map(super::hex))", "&x{}.map(super::hex)"),
    }[form]
    inputs = [str(PUBLIC) if width is None else ways[width > 0].format(i) for i, width in enumerate(given)]
    outputs = [f"y{i}" for i in range(len(returned))]
    pairs = [*zip(outputs, returned, strict=True)]
    if form == "vec":
        for y, width in pairs:
            yield f"let mut {y} = {f'[[0; {width}]; 8]' if width else 'super::vec::zeros(8)'};"
        yield f"crate::formulas::{name}({', '.join([*(f'&mut {y}' for y in outputs), *inputs])});"
        yield tuple_of([f"{y}.to_vec()" if width else f"super::vec::get(&{y})" for y, width in pairs])
        return
    call = f"crate::formulas::{name}({', '.join(inputs)})"
    if form == "eight":
        yield f"let {tuple_of(outputs)} = {call};"
        yield tuple_of([f"{y}{'' if width else '.to_bytes()'}.to_vec()" for y, width in pairs])
        return
    yield f"let lanes: [_; 8] = core::array::from_fn(|{'lane' if set(given) - {None} else '_'}| {call});"
    members = (
        f"y{f'.{i}' * (len(pairs) > 1)}{'' if width else '.to_bytes()'}" for i, width in enumerate(returned)
    )
    yield tuple_of([f"lanes.map(|y| {each}).to_vec()" for each in members])


def _kernel(manifest: Manifest, kernel: str, forms: Mapping[str, str], rng: Random) -> Iterator[str]:
    """`forms` has the name in Rust of each form that there is."""
    field, formula = manifest.reference_field(), manifest.formulas.get(kernel)
    parameters = manifest.signature(kernel) or []
    given = [None if each.kind == "size" else int(each.size) for each in parameters if not each.output]
    returned = [int(each.size) for each in parameters if each.output]
    inputs: list[list[Any]] = [
        [rng.randbytes(width) if width else field.random(rng) for _ in range(8)] for width in given
    ]
    yield from ("", "#[test]", f"fn kernel_{kernel}() {{")
    for i, (width, values) in enumerate(zip(given, inputs, strict=True)):
        if width is not None:
            yield f"    let x{i} = {_strings(values if width else map(field.encode, values))};"
    for form, name in forms.items():
        yield f"    let {form} = {{"
        yield from (*(f"        {line}" for line in _results(name, form, given, returned)), "    };")
    if formula:
        results = [formula.evaluate([values[lane] for values in inputs], field.of) for lane in range(8)]
        columns = (_strings(map(field.encode, column)) for column in zip(*results, strict=True))
        decoded = [each + ".map(super::hex::<{ crate::BYTES }>)" for each in columns]
        yield f"    let steps = {tuple_of(decoded)};"
    first, *others = ["steps"] * bool(formula) + [*forms]
    members = [f".{i}" for i in range(len(returned))] if len(returned) > 1 else [""]
    yield from (f"    assert_eq!({other}{each}, {first}{each});" for other in others for each in members)
    yield "}"


def kernels(manifest: Manifest, on_arrays: Mapping[str, str]) -> Iterator[str]:
    """A kernel's forms must agree with each other, and a formula's with its steps.

    `on_arrays` has the names in Rust of the forms for arrays.
    """
    names, rng = formula_names(manifest), Random(1)
    forms: dict[str, dict[str, str]] = {}
    for name, entry in manifest.functions.items():
        if entry.group == "kernel" or (entry.vec_of and name in on_arrays):
            form = "eight" if entry.eight_of else "vec" if entry.vec_of else "one"
            forms.setdefault(entry.eight_of or entry.vec_of or name, {})[form] = names[name]
    yield "//! The formulas and kernels."
    for kernel, own in forms.items():
        if len(own) > 1 or kernel in manifest.formulas:
            yield from _kernel(manifest, kernel, own, rng)


def batches(manifest: Manifest, group: str) -> Iterator[str]:
    """Each item of each kind of batch must agree with the function for one."""
    yield from ("//! Every batch function, against the function for one item.", "")
    yield from ("use super::hex;", f"use crate::{group}::*;")
    for name, entry in manifest.group(group).items():
        if entry.batch_of not in manifest.functions:
            continue
        out, _, *inputs = (each for each in entry.parameters if each.kind == "buffer")
        yield from ("", "#[test]", f"fn batch_{name}() {{")
        for i, each in enumerate(inputs):
            made = f"core::array::from_fn(|i| (37 * item + 101 * i + {i + 1}) as u8)"
            if each.holds in _POINT_OF_ITEM:
                made = f"hex(super::{_POINT_OF_ITEM[each.holds]})"
            yield f"    let x{i}: [[u8; {each.item_bytes}]; 11] = core::array::from_fn(|item| {made});"
        arguments = ", ".join(f"&x{i}{'[0]' * bool(each.shared)}" for i, each in enumerate(inputs))
        singles = ", ".join(f"&x{i}[{0 if each.shared else 'item'}]" for i, each in enumerate(inputs))
        yield f"    let (mut out, mut status) = ([[0xff; {out.item_bytes}]; 11], [Status::default(); 11]);"
        yield f"    let failures = {public_name(name, entry)}(&mut out, &mut status, {arguments});"
        yield "    assert_eq!(failures, status.iter().filter(|each| **each != Status::OK).count());"
        yield "    for item in 0..11 {"
        yield f"        let one = {public_name(str(entry.batch_of), entry)}({singles});"
        yield "        assert_eq!((one.value, one.status), (out[item], status[item]));"
        yield from ("    }", "}")
