"""The pairing functions."""

from functools import partial

from pmns.abi.batches import batch_of, in_chunks, items_at, report, to_int
from pmns.abi.function import CFunction, Parameter
from pmns.curves.pairings import Pairing
from pmns.library import miller
from pmns.library.cyclotomic import product
from pmns.library.field import element_bytes
from pmns.library.final_power import final_power
from pmns.library.miller import Pairs
from pmns.library.points import is_all_zeros, read_point, status_of, write_elements
from pmns.library.subgroup import in_subgroup
from pmns.trace import Bytes, Pointer, Public, Secret, TowerElement, function, repeat
from pmns.trace.program import current

SHARED_PAIRS = 16
"""How many loops of a product share their squarings."""


def _allocate(pairing: Pairing) -> Pairs:
    """In one lane all functions have the same room, so that they share one copy of the loop."""
    return Pairs.allocate(pairing, SHARED_PAIRS if current().lanes == 1 else 1)


@function
def _read(pairing: Pairing, checks: bool, pairs: Pairs, index: Public, p: Bytes, q: Bytes) -> Secret:
    """Whether both points are valid. With `checks`, they must also be in their subgroups."""
    valid, trivial, points = Secret.constant(1, 1), Secret.constant(0, 1), []
    for curve, source in ((pairing.curve, p), (pairing.g2, q)):
        (point, good), infinite = read_point(curve, source), is_all_zeros(curve, source)
        valid &= infinite | (good & in_subgroup(curve, point) if checks else good)
        trivial |= infinite
        points.append(point)
    miller.put(pairing, pairs, index, points[0], points[1], trivial)
    return valid


@function
def _write(out: Bytes, value: TowerElement, status: Secret) -> None:
    write_elements(out, value.leaves(), status)


def _pair(pairing: Pairing, checks: bool, out: Bytes, p: Bytes, q: Bytes) -> Secret:
    pairs = _allocate(pairing)
    status = status_of(_read(pairing, checks, pairs, Public.of(0), p, q))
    _write(out, final_power(pairing, miller.miller_loop(pairing, pairs, Public.of(1))), status)
    return status


def _single(pairing: Pairing, checks: bool, out: Bytes, p: Bytes, q: Bytes) -> Public:
    return to_int(_pair(pairing, checks, out, p, q))


def _batch(
    pairing: Pairing, checks: bool, out: Pointer, statuses: Pointer, ps: Pointer, qs: Pointer, count: Public
) -> Public:
    size = element_bytes(pairing.curve.p)

    def group(start: Public, _: Public, failures: Public) -> Public:
        strings = (items_at(base, n * size, start, count) for base, n in ((out, 12), (ps, 2), (qs, 4)))
        return report(items_at(statuses, 1, start, count), _pair(pairing, checks, *strings), failures)

    return in_chunks(count, 1, group)


def _check(pairing: Pairing, ps: Pointer, qs: Pointer, count: Public) -> Public:
    size, pairs = element_bytes(pairing.curve.p), _allocate(pairing)

    def chunk(number: Public, state: tuple[TowerElement, Secret]) -> tuple[TowerElement, Secret]:
        start = number * SHARED_PAIRS
        used = (count - start).at_most(SHARED_PAIRS)

        def read(i: Public, valid: Secret) -> Secret:
            p, q = (Bytes(base + (start + i) * (n * size), 0, 0) for base, n in ((ps, 2), (qs, 4)))
            return valid & _read(pairing, True, pairs, i, p, q)

        valid = repeat(used, read, state[1])
        return product(state[0], miller.miller_loop(pairing, pairs, used)), valid

    empty = miller.tower_of(pairing).of(1), Secret.constant(1, 1)
    f, valid = repeat(count.groups_of(SHARED_PAIRS), chunk, empty)
    return final_power(pairing, f).equals(1).to_mask() | valid.to_mask() - 1


def functions(pairing: Pairing) -> list[CFunction]:
    size = element_bytes(pairing.curve.p)
    gt = Parameter("gt", "bytes", 12 * size, output=True, holds="gt")
    p, q = (
        Parameter("p", "bytes", 2 * size, holds="point"),
        Parameter("q", "bytes", 4 * size, holds="g2_point"),
    )
    arrays = [p.as_items("ps"), q.as_items("qs")]
    docs = {
        "pairing": "gt = e(p, q). INVALID unless p is in G1 and q in G2.\n"
        "All zero bytes are infinity, which gives 1.",
        "pairing_subgroup": "Quicker than pairing, but wrong, with no warning, for a point of the curve\n"
        "or its twist that is outside the prime-order subgroup.",
    }
    found = []
    for (name, doc), checks in zip(docs.items(), (True, False), strict=True):
        single = CFunction(
            name,
            (gt, p, q),
            doc,
            partial(_single, pairing, checks),
            "int",
            "pairing",
            abreast=True,
            wipe=True,
        )
        doc = (
            f"{name} for each of count pairs, with its own status[i]. Returns how many are not OK.\n"
            "The status array must not overlap another."
        )
        found += [single, batch_of(single, f"{name}_batch", arrays, doc, partial(_batch, pairing, checks))]
    doc = (
        "Returns 1 if the product of e(ps[i], qs[i]) for i < count is 1, and 0 if it is not.\n"
        "Returns -1 if a point is not in its subgroup: compare the result with 1."
    )
    parameters = (*arrays, Parameter("count", "size"))
    return [
        *found,
        CFunction(
            "pairing_check",
            parameters,
            doc,
            partial(_check, pairing),
            "int",
            "pairing",
            abreast=True,
            wipe=True,
        ),
    ]
