"""Constant-time scalar multiplication, for every scalar and every point.

A scalar is made odd and cut into windows of odd signed digits, as `digits` has it. The top window is full,
and the last takes what is left, which saves doublings.

On a point of prime order n, a step can meet the identity or a doubling only once the multiples
involved reach n. Steps that provably stay below n use the cheaper addition.
"""

from collections.abc import Sequence
from functools import cache

from pmns.curves import Curve
from pmns.library.common_z import odd_multiples
from pmns.library.digits import Table, look_up, odd_scalar, recode
from pmns.library.edwards import Extended, has_complete_law
from pmns.library.endomorphism import endomorphism_of
from pmns.library.group import Addend, Group, Point
from pmns.library.jacobian import Jacobian
from pmns.library.projective import Projective, has_projective_law
from pmns.trace import Array, Element, Public, Secret, each, function, repeat, select

WINDOW = 5
ENTRIES = 1 << (WINDOW - 1)

State = tuple[Point, tuple[Secret, ...]]


@cache
def group_of(curve: Curve) -> Group:
    return Extended(curve) if has_complete_law(curve) else Jacobian(curve)


def scalar_bytes(curve: Curve) -> int:
    return (curve.order.bit_length() + 7) // 8


@function
def _multiple(group: Group, table: Table, chunk: Secret) -> Addend:
    return look_up(table, chunk, group.negate)


def _combine(
    group: Group, scalars: Sequence[Secret], tables: Sequence[Table], bound: int, shortest: int
) -> Point:
    """The sum of some points' multiples by scalars below `bound`, each made odd, sharing the doublings.

    Multiples that are not all zero, and all smaller than `shortest`, must not sum to the identity.
    """
    bits = max((bound - 1).bit_length(), WINDOW + 1)
    middle, last = divmod(bits - WINDOW - 1, WINDOW)
    last += 1

    def addends(signs: Sequence[Secret], width: int = WINDOW) -> list[Addend]:
        """For the top `width` signs of each. The offset keeps the digit of a short chunk."""
        chunks = [each.bits(bits - width, WINDOW) for each in signs]
        if width < WINDOW:
            chunks = [chunk + (ENTRIES - (1 << width - 1)) for chunk in chunks]
        return [_multiple(group, table, chunk) for table, chunk in zip(tables, chunks, strict=True)]

    def add_all(total: Point, addends: Sequence[Addend], complete: bool) -> Point:
        for addend in addends:
            total = group.add(total, addend, complete)
        return total

    def shifted(signs: Sequence[Secret]) -> tuple[Secret, ...]:
        return tuple(each << WINDOW for each in signs)

    def quick(_: Public, state: State) -> State:
        return group.window(state[0], WINDOW, addends(state[1])), shifted(state[1])

    def careful(state: State, width: int = WINDOW) -> State:
        return add_all(group.double(state[0], width), addends(state[1], width), True), shifted(state[1])

    # With r bits to go after it, a window adds a digit to an even multiple, or to half of it, which is even
    # too. Their sum and their difference are odd, and no larger than this.
    safe = sum(
        group.is_always_complete or (bound >> r) + (2 << WINDOW) < shortest for r in range(last, bits, WINDOW)
    )
    signs = tuple(recode(k, bits) for k in scalars)
    first, *others = addends(signs)
    total = add_all(group.from_addend(first), others, safe == 0)
    total, signs = repeat(safe - 1, quick, (group.start(total), shifted(signs)))
    state = repeat(middle - max(0, safe - 1), lambda _, state: careful(state), (total[:3], signs))
    return careful(state, last)[0]


def _scaled(values: Array[Element], factor: int) -> Array[Element]:
    results = Array.elements(values.count)

    def scale(i: Public) -> None:
        results[i] = values[i] * factor

    each(values.count, scale)
    return results


def gains_from_subgroup(curve: Curve) -> bool:
    """Whether `multiply_in_subgroup` has a quicker way than `multiply`'s general one."""
    return isinstance(group_of(curve), Jacobian) and curve.order > 1 << WINDOW


@function
def multiply_in_subgroup(group: Group, k: Secret, point: Point) -> Point:
    """[k]point, for a point in the prime-order subgroup."""
    curve = group.curve
    if not gains_from_subgroup(curve):
        return multiply(group, k, point)
    assert isinstance(group, Jacobian)
    common = odd_multiples(group, point, ENTRIES)
    table = common.xs, common.ys, 1
    if split := endomorphism_of(curve):
        halves = split.split(k, split.bound.bit_length() + WINDOW)
        tables = [table, (_scaled(common.xs, split.beta), *table[1:])]
        return common.restore(_combine(common, halves, tables, split.bound, split.shortest))
    bits = curve.order.bit_length()
    return common.restore(
        _combine(common, [odd_scalar(k, curve.order, bits)], [table], 1 << bits, curve.order)
    )


def multiply(group: Group, k: Secret, point: Point) -> Point:
    """[k]point, for every point that `group.from_affine` gives."""
    if group.curve.cofactor == 1 and gains_from_subgroup(group.curve):
        return multiply_in_subgroup(group, k, point)
    if not has_projective_law(group.curve):
        return _multiply_any(group, k, point)
    x, y, z = _multiply_any(Projective(group.curve), k, group.to_projective(point))
    return x * z, 2 * y * z**2, z


@function
def _multiply_any(group: Group, k: Secret, point: Point) -> Point:
    base, twice = group.addend(point), group.addend(group.double(point, 1))
    tables = [Array.elements(ENTRIES) for _ in base]

    def keep(index: Public | int, addend: Addend) -> None:
        for table, coordinate in zip(tables, addend, strict=True):
            table[index] = Element.of(coordinate)

    def extend(i: Public, multiple: Point) -> Point:
        multiple = group.add(multiple, twice, True)
        keep(i + 1, group.addend(multiple))
        return multiple

    keep(0, base)
    repeat(ENTRIES - 1, extend, point)
    total = _combine(group, [k], [tuple(tables)], 1 << k.width, 0)  # That is [k | 1]point.
    return select(k.bits(0), total, group.add(total, group.negate(base), True))
