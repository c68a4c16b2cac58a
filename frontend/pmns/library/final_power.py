"""The power that takes the result of Miller's loop to the pairing's group: (p^12 - 1) / r, or on BLS12 three
times that.

Its easy part, (p^6 - 1)(p^2 + 1), leads into the cyclotomic subgroup. The hard part is (p^4 - p^2 + 1) / r.
"""

from pmns.curves.pairings import Pairing
from pmns.library.cyclotomic import power, product
from pmns.library.miller import square
from pmns.trace import Public, TowerElement, function, repeat


@function
def _frobenius(f: TowerElement, times: int) -> TowerElement:
    return f.frobenius(times)


@function
def _conjugate(f: TowerElement) -> TowerElement:
    return f.adjugate()


def _hard_part_bls12(f: TowerElement, x: int) -> TowerElement:
    """Three times it is (x - 1)^2 (x + p)(x^2 + p^2 - 1) + 3.

    From Hayashida, Hayasaka and Teruya, "Efficient final exponentiation via cyclotomic structure for pairings
    over families of elliptic curves".
    """

    def to_x_less_one(_: Public, g: TowerElement) -> TowerElement:
        return product(power(g, x), _conjugate(g))

    a = repeat(2, to_x_less_one, f)
    b = product(power(a, x), _frobenius(a, 1))
    c = product(product(power(power(b, x), x), _frobenius(b, 2)), _conjugate(b))
    return product(c, product(square(f), f))


def _hard_part_bn(f: TowerElement, x: int) -> TowerElement:
    """It is y0 y1^2 y2^6 y3^12 y4^18 y5^30 y6^36, where y1 and y3 to y6 are the inverses of those below.

    From Scott, Benger, Charlemagne, Dominguez Perez and Kachisa, "On the final exponentiation for calculating
    pairings on ordinary elliptic curves".
    """
    fx = power(f, x)
    y5 = power(fx, x)
    fxxx = power(y5, x)
    y0 = product(_frobenius(product(f, _frobenius(f, 2)), 1), _frobenius(f, 2))
    y4, y6 = product(fx, _frobenius(y5, 1)), product(fxxx, _frobenius(fxxx, 1))
    t0 = product(product(square(y6), y4), y5)
    t1 = product(product(_frobenius(fx, 1), y5), t0)
    t0 = product(t0, _conjugate(_frobenius(y5, 2)))
    t1 = square(product(square(t1), t0))
    return product(_conjugate(product(square(product(t1, f)), t1)), y0)


@function
def final_power(pairing: Pairing, f: TowerElement) -> TowerElement:
    # The conjugate over f is the conjugate's square over the norm, which is the product of the two.
    conjugate = _conjugate(f)
    norm = product(f, conjugate).coefficients()[0]
    f = product(square(conjugate), f.field.of(norm.inverse()))
    f = product(_frobenius(f, 2), f)
    return (_hard_part_bls12 if pairing.family == "bls12" else _hard_part_bn)(f, pairing.seed)
