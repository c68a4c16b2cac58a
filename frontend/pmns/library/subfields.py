"""An extension over its subfields, for one whose elements are held as their coefficients.

If r divides m, then Y = X^r generates GF(p)[Y]/(Y^(m/r) - B) inside GF(p)[X]/(X^m - B). An element is a
polynomial in X of degree below r over that subfield, and to see it so only sorts its coefficients.
"""

from collections.abc import Sequence

from pmns.trace import Element, Field, function
from pmns.trace.program import current


def is_split(field: Field) -> bool:
    """Whether it is an extension with no number system of its own, so that its coefficients come free."""
    return field.degree > 1 and not current().holds_whole(field)


def subfield(field: Field, index: int) -> Field:
    return Field(field.p, field.degree // index, field.nonresidue) if index < field.degree else field.base


def parts(x: Element, index: int) -> list[Element]:
    """The coefficients of x over the subfield of that index, lowest degree first."""
    coefficients = x.coefficients()
    return [Element.from_coefficients(coefficients[i::index], subfield(x.field, index)) for i in range(index)]


def join(over: Sequence[Element], field: Field) -> Element:
    """The inverse of `parts`."""
    rows = zip(*(each.coefficients() for each in over), strict=True)
    return Element.from_coefficients([each for row in rows for each in row], field)


def times_generator(y: Element, field: Field) -> Element:
    """An element of a subfield of `field`, times its Y. In GF(p), that is B."""
    *rest, top = y.coefficients()
    return Element.from_coefficients([top * field.nonresidue, *rest], y.field)


@function
def _shared_product(x: Element, y: Element) -> Element:
    return x * y


def product(x: Element, y: Element) -> Element:
    """The compiler spells out a product of parts in place, which is a lot of code above degree 2."""
    return _shared_product(x, y) if x.field.degree > 2 else x * y


def constant_coefficient(x: Element, y: Element) -> Element:
    """Of x y, in m products."""
    (a, *left), (b, *right) = x.coefficients(), y.coefficients()
    first, *others = (c * d for c, d in zip(left, reversed(right), strict=True))
    return a * b + sum(others, first) * x.field.nonresidue


def half_norm(x: Element) -> Element:
    """(a + b X)(a - b X), which lies in the subfield of index 2."""
    a, b = parts(x, 2)
    return product(a, a) - times_generator(product(b, b), x.field)


def other_conjugates(x: Element) -> Element:
    """Their product with x is its norm, which lies in GF(p)."""
    # Itoh and Tsujii's chain: `run` is the product of the first `length` conjugates.
    run, length = x, 1
    for bit in f"{x.field.degree - 1:b}"[1:]:
        run, length = run * run.frobenius(length), 2 * length
        if bit == "1":
            run, length = x * run.frobenius(), length + 1
    return run.frobenius()


@function
def invert(x: Element) -> Element:
    """The product of the other conjugates of x over a subfield, divided by the norm there. 0 gives 0."""
    field, invert_below = x.field, current().invert
    if field.degree % 2 == 0:
        a, b = parts(x, 2)
        others, norm = [a, -b], half_norm(x)
    elif field.degree % 3 == 0:
        a, b, c = parts(x, 3)
        shifted = times_generator(c, field)
        others = [
            product(a, a) - product(b, shifted),
            product(c, shifted) - product(a, b),
            product(b, b) - product(a, c),
        ]
        norm = product(a, others[0]) + times_generator(product(c, others[1]) + product(b, others[2]), field)
    else:
        rest = other_conjugates(x)
        return rest.times_base(invert_below(constant_coefficient(rest, x)))
    inverse = invert_below(norm)
    return join([product(each, inverse) for each in others], field)
