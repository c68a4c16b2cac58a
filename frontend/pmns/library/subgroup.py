"""Whether a point of a curve is in its subgroup of prime order r.

On a BLS12 or BN curve an endomorphism e multiplies the subgroup by a short polynomial in the seed. So some
f(e), with coefficients no longer than the seed or its square, sends the subgroup to infinity. The choices are
from Scott, "A note on group membership tests for G1, G2 and GT on BLS pairing-friendly curves", and from Dai,
Lin, Zhao and Zhou, "Fast subgroup membership testings for G1, G2 and GT on pairing-friendly curves".

If g(e) = 0 on the whole curve, a point that f(e) sends to infinity has an order that divides the resultant of
f and g. So the test is sound if that resultant is coprime to the cofactor, which is checked for each curve.

It uses the incomplete addition. Any case that this gets wrong gives Z = 0, which every later step keeps, and
the test then fails. That is right, because no point of the subgroup meets such a case.
"""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from math import gcd, prod
from typing import NamedTuple

from flint import fmpz_poly

from pmns.curves import AnyCurve, Twist
from pmns.curves.pairings import Member, member_of
from pmns.library.common_z import with_z_in_base
from pmns.library.endomorphism import endomorphism_of, psi
from pmns.library.group import Point
from pmns.library.jacobian import Jacobian
from pmns.library.multiply import group_of, multiply, scalar_bytes
from pmns.library.points import Affine
from pmns.library.terms import sparsest
from pmns.trace import Array, Element, Public, Secret, function, public_entry, repeat


class Relation(NamedTuple):
    """With m the product of `factors`: (1 + e + ... + e^(terms - 1) + lead e^terms) [m]P = sign e^power P.

    On a twist e is psi. Over GF(p) it is the map (x, y) -> (beta x, y) of `endomorphism_of`.
    """

    factors: tuple[int, ...]
    sign: int
    power: int
    terms: int = 0
    lead: int = 1

    @property
    def polynomial(self) -> fmpz_poly:
        left = fmpz_poly([1] * self.terms + [self.lead]) * prod(self.factors)
        return left - fmpz_poly([0] * self.power + [self.sign])

    def holds(self, eigenvalue: int, order: int) -> bool:
        """Whether the subgroup satisfies it, with no addition of equal or opposite points on the way."""
        multiple = self.lead
        for _ in range(self.terms):
            if multiple * eigenvalue % order in (1, order - 1):
                return False
            multiple = multiple * eigenvalue + 1
        short = all(abs(k) + 2 < order for k in (*self.factors, self.lead))
        return short and self.polynomial(eigenvalue) % order == 0


def _candidates(curve: AnyCurve, member: Member) -> Iterator[Relation]:
    x = member.seed
    if not isinstance(curve, Twist):  # -x^2 is a cube root of 1 modulo r, so it is beta's or its square.
        yield from (Relation((x, x), -1, power) for power in (1, 2))
    elif member.family == "bls12":
        yield Relation((x,), 1, 1)
    else:
        yield Relation((x,), -1, 0, terms=3, lead=-2)


@cache
def relation_of(curve: AnyCurve) -> Relation | None:
    """One that holds for the subgroup, and for no other point."""
    member, split = member_of(curve), endomorphism_of(curve)
    if member is None or split is None:
        return None
    if isinstance(curve, Twist):  # psi^2 is (beta x, -y) or (beta^2 x, -y), an automorphism of order 6.
        eigenvalue, identity = curve.p % curve.order, fmpz_poly([1, 0, -1, 0, 1])
    else:
        eigenvalue, identity = split.eigenvalues[1], fmpz_poly([1, 1, 1])
    for relation in _candidates(curve, member):
        resultant = int(relation.polynomial.resultant(identity))
        if relation.holds(eigenvalue, curve.order) and gcd(curve.cofactor, resultant) == 1:
            return relation
    return None


@function
def _multiple(group: Jacobian, k: int, point: Point) -> Point:
    """[k]point, or a point with Z = 0. It works on the isomorphic curve on which the point is affine."""
    x, y, z = point
    terms, ys = sparsest(k)[::-1], Array.elements(2, x.field)
    ys[0], ys[1] = y, -y
    gaps = [higher.place - lower.place for higher, lower in pairwise(terms)]
    first, *signs = (int(term.digit < 0) for term in terms)

    def step(i: Public, total: Point) -> Point:
        total = group.double(total, public_entry(gaps, i))
        return group.add(total, (x, ys[public_entry(signs, i)], 1), False)

    start: Point = x, ys[first], x.like(1)
    total = repeat(len(gaps), step, start)
    if trailing := terms[-1].place:
        total = group.double(total, trailing)
    return total[0], total[1], total[2] * z


def _left_side(group: Jacobian, relation: Relation, point: Point) -> Point:
    for factor in relation.factors:
        point = _multiple(group, factor, point)
    if not relation.terms:
        return point
    curve = group.curve
    assert isinstance(curve, Twist)
    x, y, z = with_z_in_base(point)

    def step(_: Public, total: Point) -> Point:
        return group.add((*psi(curve, total[0], total[1]), total[2].frobenius()), (x, y, 1), False)

    total = repeat(relation.terms, step, _multiple(group, relation.lead, (x, y, x.like(1))))
    return total[0], total[1], total[2] * z


def _right_side(curve: AnyCurve, relation: Relation, x: Element, y: Element) -> tuple[Element, Element]:
    split = endomorphism_of(curve)
    assert split is not None
    for _ in range(relation.power):
        x, y = psi(curve, x, y) if isinstance(curve, Twist) else (x * split.beta, y)
    return x, y if relation.sign > 0 else -y


@function
def in_subgroup(curve: AnyCurve, point: Affine) -> Secret:
    """For a point of the curve. Of any other pair of coordinates the answer means nothing."""
    if curve.cofactor == 1:
        return Secret.constant(1, 1)
    group = group_of(curve)
    lifted = group.from_affine(*point)
    if (relation := relation_of(curve)) is None:
        order = Secret.constant(curve.order, 8 * scalar_bytes(curve))
        return group.is_identity(multiply(group, order, lifted))
    assert isinstance(group, Jacobian)
    (x1, y1, z), (x2, y2) = _left_side(group, relation, lifted), _right_side(curve, relation, *lifted[:2])
    return ~z.is_zero() & x1.equals(x2 * z**2) & y1.equals(y2 * (z**2 * z))
