"""The curve functions, for a curve over GF(p) and for G2."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from pmns.abi.batches import batch_of, in_chunks, items_at, report, to_int
from pmns.abi.function import CFunction, Parameter
from pmns.curves import AnyCurve, Curve, Twist, encodings
from pmns.library import ladder, points
from pmns.library.comb import SMALL_TABLE_ELEMENTS, TABLE_ELEMENTS, multiply_base
from pmns.library.endomorphism import endomorphism_of
from pmns.library.field import SharedInversion, element_bytes, invert
from pmns.library.group import Point
from pmns.library.multiply import group_of, multiply, multiply_in_subgroup, scalar_bytes
from pmns.library.points import (
    Affine,
    coordinate_bytes,
    is_all_zeros,
    read_point,
    reads_infinity,
    status_of,
    write_elements,
    write_point,
)
from pmns.library.subgroup import in_subgroup
from pmns.trace import Array, Bytes, Element, Pointer, Public, Secret, each, function, repeat, select
from pmns.trace.program import current

G2_PREFIX = "g2_"
BATCH_GROUPS = 8
BATCH_ITEMS = 32
"""An inversion is shared by at least this many groups of lanes, and this many items."""


@function
def _affine(curve: AnyCurve, point: Point) -> tuple[Affine, Secret]:
    """Also whether the point is at infinity."""
    x, y, z = group_of(curve).to_projective(point)
    scale = invert(z)
    return Affine(x * scale, y * scale), z.is_zero()


def finish(curve: AnyCurve, out: Bytes, point: Point, valid: Secret) -> Public:
    """Writes a point of `group_of(curve)`, and returns its status."""
    affine, infinite = _affine(curve, point)
    status = status_of(valid, infinite)
    write_point(curve, out, affine, status)
    return to_int(status)


@function
def _read(curve: AnyCurve, source: Bytes) -> tuple[Point, Secret]:
    affine, valid = read_point(curve, source)
    point = group_of(curve).from_affine(*affine)
    if not reads_infinity(curve):
        return point, valid
    infinite, one = is_all_zeros(curve, source), affine.x.like(1)
    return select(infinite, (one, 2 * one, one.like(0)), point), valid | infinite


def _has_subgroup_functions(curve: AnyCurve) -> bool:
    """Elsewhere the gain does not pay for a second copy of the code, or every point has it already."""
    return curve.cofactor > 1 and endomorphism_of(curve) is not None


def _product(curve: AnyCurve, trusting: bool, scalar: Bytes, point: Point) -> Point:
    method = multiply_in_subgroup if trusting else multiply
    return method(group_of(curve), scalar.read(scalar_bytes(curve)), point)


def _scalarmult(curve: AnyCurve, trusting: bool, out: Bytes, scalar: Bytes, source: Bytes) -> Public:
    point, valid = _read(curve, source)
    return finish(curve, out, _product(curve, trusting, scalar, point), valid)


def _scalarmult_base(curve: AnyCurve, room: int, out: Bytes, scalar: Bytes) -> Public:
    total = multiply_base(group_of(curve), scalar.read(scalar_bytes(curve)), room)
    return finish(curve, out, total, Secret.constant(1, 1))


def _scalarmult_generator(curve: AnyCurve, out: Bytes, scalar: Bytes) -> Public:
    assert curve.generator is not None
    point = group_of(curve).from_affine(*(Element.of(each, curve.field) for each in curve.generator))
    return finish(curve, out, _product(curve, True, scalar, point), Secret.constant(1, 1))


def _point_add(curve: AnyCurve, out: Bytes, p: Bytes, q: Bytes) -> Public:
    (first, first_valid), (second, second_valid) = _read(curve, p), _read(curve, q)
    group = group_of(curve)
    # With Z = 1 the addition is shorter, and shares its code with that of a scalar multiplication.
    total = group.add(first, (*second[:2], 1) if curve.form == "weierstrass" else group.addend(second), True)
    if reads_infinity(curve):
        total = select(is_all_zeros(curve, q), first, total)
    return finish(curve, out, total, first_valid & second_valid)


@function
def _is_in_subgroup(curve: AnyCurve, source: Bytes) -> Secret:
    affine, valid = read_point(curve, source)
    member = valid & in_subgroup(curve, affine)
    return member | is_all_zeros(curve, source) if reads_infinity(curve) else member


def _ecdh(curve: AnyCurve, out: Bytes, scalar: Bytes, source: Bytes) -> Public:
    group = group_of(curve)
    point, valid = _read(curve, source)
    valid = (_is_in_subgroup(curve, source) if curve.cofactor > 1 else valid) & ~group.is_identity(point)
    shared = _product(curve, _has_subgroup_functions(curve), scalar, point)
    status = status_of(valid, group.is_identity(shared))
    write_elements(out, [_affine(curve, shared)[0].x], status)
    return to_int(status)


class Products(NamedTuple):
    """The results of a chunk, before they are made affine."""

    coordinates: tuple[Array[Element], ...]
    valid: Array[Secret]

    def put(self, index: Public, projective: Point, valid: Secret) -> None:
        for array, value in zip(self.coordinates, projective, strict=True):
            array[index] = value
        self.valid[index] = valid


@function
def _keep(curve: AnyCurve, products: Products, index: Public, point: Point, valid: Secret) -> None:
    products.put(index, group_of(curve).to_projective(point), valid)


@function
def deliver(
    curve: AnyCurve,
    products: Products,
    out: Pointer,
    statuses: Pointer,
    start: Public,
    used: Public,
    count: Public,
) -> Public:
    """Writes `used` groups of lanes from the item `start` on, and returns how many items are not OK."""
    (xs, ys, zs), lanes = products.coordinates, current().lanes
    shared, outcomes = SharedInversion(zs.count, curve.field), Array.secrets(zs.count, 8)

    def gather(g: Public) -> None:
        outcomes[g] = status_of(products.valid[g], shared.put(g, zs[g]))

    def write(g: Public, failures: Public) -> Public:
        first, status = start + g * lanes, outcomes[g]
        affine = Affine(xs[g] * inverses[g], ys[g] * inverses[g])
        write_point(curve, items_at(out, 2 * coordinate_bytes(curve), first, count), affine, status)
        return report(items_at(statuses, 1, first, count), status, failures)

    each(used, gather)
    inverses = shared.finish(used)
    return repeat(used, write, Public.of(0))


@function
def _batch(
    curve: AnyCurve,
    trusting: bool,
    out: Pointer,
    statuses: Pointer,
    scalars: Pointer,
    stride: Public,
    sources: Pointer,
    count: Public,
) -> Public:
    lanes, size = current().lanes, 2 * coordinate_bytes(curve)
    groups = max(BATCH_GROUPS, BATCH_ITEMS // lanes)
    products = Products(
        tuple(Array.elements(groups, curve.field) for _ in range(3)), Array.secrets(groups, 1)
    )

    def chunk(start: Public, used: Public, failures: Public) -> Public:
        def compute(g: Public) -> None:
            first = start + g * lanes
            point, valid = _read(curve, items_at(sources, size, first, count))
            product = _product(curve, trusting, items_at(scalars, stride, first, count), point)
            _keep(curve, products, g, product, valid)

        each(used, compute)
        return failures + deliver(curve, products, out, statuses, start, used, count)

    return in_chunks(count, groups, chunk)


def _scalarmult_batch(
    curve: AnyCurve,
    trusting: bool,
    out: Pointer,
    statuses: Pointer,
    scalars: Pointer,
    sources: Pointer,
    count: Public,
) -> Public:
    return _batch(curve, trusting, out, statuses, scalars, Public.of(scalar_bytes(curve)), sources, count)


def _scalarmult_many(
    curve: AnyCurve, out: Pointer, statuses: Pointer, scalar: Pointer, sources: Pointer, count: Public
) -> Public:
    size = scalar_bytes(curve)
    copy = Array.secrets(1, 8 * size).base  # The results may overwrite the scalar.
    Bytes(copy, 0, 0).write(Bytes(scalar, 0, 0).read(size), size)
    return _batch(curve, False, out, statuses, copy, Public.of(0), sources, count)


def _ladder_batch(
    curve: Curve, out: Pointer, statuses: Pointer, scalars: Pointer, us: Pointer, count: Public
) -> Public:
    lanes, size = current().lanes, element_bytes(curve.p)
    groups = max(BATCH_GROUPS, BATCH_ITEMS // lanes)
    shared, xs = SharedInversion(groups), Array.elements(groups)

    def chunk(start: Public, used: Public, failures: Public) -> Public:
        def items(base: Pointer, step: int, g: Public) -> Bytes:
            return items_at(base, step, start + g * lanes, count)

        def compute(g: Public) -> None:
            x, z = ladder.climb(curve, items(scalars, size, g), items(us, size, g))
            xs[g] = select(shared.put(g, z), Element.of(0), x)

        each(used, compute)
        inverses = shared.finish(used)

        def write(g: Public, failures: Public) -> Public:
            status = ladder.write_secret(curve, items(out, size, g), xs[g] * inverses[g])
            return report(items(statuses, 1, g), status, failures)

        return repeat(used, write, failures)

    return in_chunks(count, groups, chunk)


def functions(curve: Curve, g2: Twist | None = None, room: int = TABLE_ELEMENTS) -> list[CFunction]:
    """With `g2`, they come again for that, with g2_ before their names. A table has `room` elements."""
    if g2 is None:
        return _functions(curve, room)
    again = (
        replace(
            each, name=G2_PREFIX + each.name, batch_of=each.batch_of and G2_PREFIX + each.batch_of, group="g2"
        )
        for each in _functions(g2, room)
    )
    return [*_functions(curve, room), *again]


def _functions(curve: AnyCurve, table_elements: int) -> list[CFunction]:
    prefix = G2_PREFIX if isinstance(curve, Twist) else ""
    size = coordinate_bytes(curve)
    point = Parameter("point", "bytes", 2 * size, holds="g2_point" if prefix else "point")
    scalar = Parameter("scalar", "bytes", scalar_bytes(curve), holds="integer")
    coordinate = Parameter("x", "bytes", size, holds="string" if prefix else "integer")
    packed = Parameter("in", "bytes", points.compressed_bytes(curve), holds="string")
    arrays = [scalar.as_items("scalars"), point.as_items("points")]

    lacks_form = reads_infinity(curve) and encodings.layout(curve).infinity is None
    no_form = " Infinity has none, and gives INFINITY." if lacks_form else ""

    def out(like: Parameter) -> Parameter:
        return replace(like, name="out", output=True)

    plain = partial(CFunction, returns="int", group="curve")
    secret = partial(plain, wipe=True, abreast=True)
    scalarmult = secret(
        "scalarmult", (out(point), scalar, point), "out = [scalar]point", partial(_scalarmult, curve, False)
    )
    found = [
        scalarmult,
        plain(
            "point_add",
            (out(point), replace(point, name="p"), replace(point, name="q")),
            "out = p + q",
            partial(_point_add, curve),
            abreast=bool(prefix),  # Its code is then that of scalarmult.
        ),
        batch_of(
            scalarmult,
            "scalarmult_batch",
            arrays,
            "out[i] = [scalars[i]]points[i], with its own status[i]. Returns how many are not OK.\n"
            "The status array must not overlap another.",
            partial(_scalarmult_batch, curve, False),
        ),
        batch_of(
            scalarmult,
            "scalarmult_many",
            [scalar.as_items("scalar", shared=True), point.as_items("points")],
            "The same, with one scalar for all the points.",
            partial(_scalarmult_many, curve),
        ),
        plain(
            "is_in_subgroup",
            (point,),
            "Returns 1 if the point is on the curve and in the prime-order subgroup, else 0.",
            partial(_is_in_subgroup, curve),
            abreast=curve.cofactor > 1,
        ),
        secret(
            "ecdh",
            (out(coordinate), scalar, point),
            "out = the x coordinate of [scalar]point. INVALID unless the point has the subgroup's order;\n"
            "INFINITY if the scalar is a multiple of that.",
            partial(_ecdh, curve),
        ),
        plain(
            "compress",
            (out(packed), point),
            f"Writes the point's compressed form.{no_form}\n{encodings.describe(curve)}",
            lambda out, source: to_int(points.compress(curve, out, source)),
        ),
        plain(
            "decompress",
            (out(point), packed),
            "Reads a compressed point, accepting only its canonical form. Does not check the subgroup.\n"
            + encodings.describe(curve),
            lambda out, source: to_int(points.decompress(curve, out, source)),
        ),
    ]
    if curve.generator is not None:
        doc = f"out = [scalar]G, for the {'twist' if prefix else 'curve'}'s generator G."
        body = partial(_scalarmult_base, curve, table_elements)  # The table would be repeated in every lane.
        base = secret("scalarmult_base", (out(point), scalar), doc, body, abreast=False)
        if table_elements == SMALL_TABLE_ELEMENTS:
            base = replace(base, without_table=partial(_scalarmult_generator, curve))
        found.insert(1, base)
    if _has_subgroup_functions(curve):
        doc = "Quicker than {}{}, but wrong, with no warning, for a point outside the prime-order subgroup."
        single = secret(
            "scalarmult_subgroup",
            scalarmult.parameters,
            doc.format(prefix, "scalarmult"),
            partial(_scalarmult, curve, True),
        )
        body = partial(_scalarmult_batch, curve, True)
        found += [
            single,
            batch_of(single, f"{single.name}_batch", arrays, doc.format(prefix, "scalarmult_batch"), body),
        ]
    if isinstance(curve, Curve) and curve.rfc7748:
        k, u = (Parameter(name, "bytes", size, holds="string") for name in ("scalar", "u"))
        single = secret(
            curve.rfc7748,
            (out(u), k, u),
            "The function of RFC 7748, on little-endian strings. INFINITY if out is all zero.",
            lambda out, k, u: to_int(ladder.diffie_hellman(curve, out, k, u)),
        )
        batch = batch_of(
            single,
            f"{single.name}_batch",
            [k.as_items("scalars"), u.as_items("us")],
            "The same for each of count items, with its own status[i]. Returns how many are not OK.\n"
            "The status array must not overlap another.",
            partial(_ladder_batch, curve),
        )
        found += [single, batch]
    return found
