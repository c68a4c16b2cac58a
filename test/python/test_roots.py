"""Square roots in prime fields where a high power of 2 divides p - 1."""

from random import Random

import pytest
from harness import both, load, swept
from pmns.library import square_root
from pmns.library.roots import least_nonsquare, odd_part
from pmns.trace import Element, kernel

BYTES = frozenset({"from_bytes", "to_bytes"})
PALLAS = 2**254 + 0x224698FC094CF91B992D30ED00000001


def expected(x, p):
    """The root that every release has given: Tonelli and Shanks', from the least nonsquare. Or else 0."""
    if pow(x, p // 2, p) != 1:
        return 0
    q, s = odd_part(p)
    root, error, generator = pow(x, (q + 1) // 2, p), pow(x, q, p), pow(least_nonsquare(p), q, p)
    for i in range(s - 1):
        if pow(error, 2 ** (s - 2 - i), p) != 1:
            root, error = root * generator % p, error * generator**2 % p
        generator = generator**2 % p
    return root


def require_roots(p, values, **options):
    for lanes in both(load(BYTES | {"sqrt"}, field=p, **options)):
        for start in range(0, len(values), lanes.count):
            row = [values[(start + i) % len(values)] for i in range(lanes.count)]
            assert lanes.apply("sqrt", row) == [expected(x, p) for x in row]


@pytest.mark.parametrize("p", [17, 97, 193, 641, 257, 7681, 13313])
def test_every_element(p):
    """s runs from 4 to 10: no window, and then up to three with every length of the lowest."""
    require_roots(p, range(p), representation="mont", target="x86-64")


@pytest.mark.parametrize(
    ("p", "representation"),
    [
        (PALLAS, "auto"),
        *swept(
            *((PALLAS, each) for each in ("pmns", "rns")),
            (2**64 - 2**32 + 1, "auto"),
            (2**224 - 2**96 + 1, "auto"),
            (2**251 + 17 * 2**192 + 1, "mont"),
            (3 * 2**534 + 1, "mont"),
        ),
    ],
)
def test_extreme_logarithms(p, representation):
    rng, (q, s) = Random(0), odd_part(p)
    generator = pow(least_nonsquare(p), q, p)
    exponents = [0, 1, 2, -1, -2, 2 ** (s - 1), *(2**k for k in range(2, s, 5))]
    values = [0, *(pow(generator, k, p) for k in exponents), *(rng.randrange(p) for _ in range(32))]
    require_roots(p, values, representation=representation)


def test_a_kernel_may_take_such_a_root():
    @kernel
    def root(x: Element) -> Element:
        return square_root(x)[0]

    function = load(BYTES | {"root"}, field=7681, kernels=[root], representation="mont").function("root")
    assert [function(x) for x in range(50)] == [expected(x, 7681) for x in range(50)]
