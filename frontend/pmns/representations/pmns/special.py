"""Primes with a small multiple that is a sparse polynomial E in some gamma.

The lattice then holds each gamma X^i - X^(i + 1), so a reduction takes time linear in n.
"""

from functools import cache
from typing import Literal

MAX_DIGIT = 1 << 12
MAX_MULTIPLE = 16
BASES = (2, 3, 5, 7)

Polynomial = tuple[int, ...]
Wrap = Literal["down", "up", "table"]


def _digits(value: int, k: int, count: int) -> Polynomial:
    """So many signed digits of k bits, and then what is left."""
    gamma, digits = 1 << k, []
    for _ in range(count):
        digits.append((value + gamma // 2) % gamma - gamma // 2)
        value = (value - digits[-1]) >> k
    return *digits, value


def _expansion(p: int, n: int) -> tuple[Polynomial, int]:
    """E and k, with E(2^k) = 2^j p."""
    bits = (p - (p >> 2)).bit_length()
    k = -(-bits // n)
    return _digits(p << k * n - bits, k, n), k


def _in_power_of_two(p: int, n: int) -> tuple[Polynomial, int] | None:
    e, k = _expansion(p, n)
    return (e, 1 << k) if e[-1] == 1 and max(map(abs, e[:-1])) < min(MAX_DIGIT, k * k) else None


def wrapped(p: int, n: int) -> tuple[Polynomial, int, Wrap] | None:
    """A monic E with coefficients of any size, its gamma, and a way to wrap products in few terms."""
    e, k = _expansion(p, n)
    if e[-1] != 1:
        return None
    lowest, *others = _digits(p, k, n - 1)
    if not e[-2] and sum(map(bool, e[:-1])) <= n // 2:
        return e, 1 << k, "down"
    return (e, 1 << k, "up") if abs(lowest) == 1 and sum(map(bool, others)) <= n // 2 else None


def in_digits(p: int, n: int) -> tuple[Polynomial, int, tuple[Polynomial, ...]]:
    """For any prime: a monic E, a power of two that is its root, and a basis that ends with p's digits."""
    e, k = _expansion(p, n)
    carries = (tuple({i: 1 << k, i + 1: -1}.get(j, 0) for j in range(n)) for i in range(n - 1))
    return e, 1 << k, (*carries, _digits(p, k, n - 1))


@cache
def _near_smooth(p: int) -> tuple[int, dict[int, int], int] | None:
    """t, exponents and b, where t and b are small, and p divides t 2^e2 3^e3 5^e5 7^e7 - b."""
    for multiple in range(1, MAX_MULTIPLE + 1):
        for base in BASES:
            modulus = base ** (p.bit_length() // (4 * base.bit_length()) + 1)
            b = (modulus // 2 - multiple * p) % modulus - modulus // 2
            if not 0 < abs(b) < MAX_DIGIT or multiple * p + b <= 0:
                continue
            rest, exponents = multiple * p + b, dict.fromkeys(BASES, 0)
            for each in BASES:
                while rest % each == 0:
                    rest, exponents[each] = rest // each, exponents[each] + 1
            if rest < MAX_DIGIT:
                return rest, exponents, b
    return None


def _binomials(p: int, n: int) -> list[tuple[Polynomial, int]]:
    """a X^n - b. The powers that gamma^n leaves over go into a, or those of 2 that it lacks into b."""
    if not (form := _near_smooth(p)):
        return []
    a, exponents, b = form
    gamma = 1
    for base, exponent in exponents.items():
        a, gamma = a * base ** (exponent % n), gamma * base ** (exponent // n)
    found = [(a, b, gamma)]
    if spare := exponents[2] % n:
        found.append((a >> spare, b << n - spare, 2 * gamma))
    limit = min(MAX_DIGIT, gamma.bit_length() ** 2)
    return [((-b, *[0] * (n - 1), a), gamma) for a, b, gamma in found if max(a, abs(b)) < limit and a % p]


@cache
def polynomials(p: int, n: int) -> list[tuple[Polynomial, int]]:
    """Each such E of degree n, with its gamma."""
    return list(dict.fromkeys(filter(None, [_in_power_of_two(p, n), *_binomials(p, n)])))
