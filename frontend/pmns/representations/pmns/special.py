"""Primes with a small multiple that is a sparse polynomial E in some gamma.

The lattice then holds each gamma X^i - X^(i + 1), so a reduction takes time linear in n.
"""

from functools import cache

MAX_DIGIT = 1 << 12
MAX_MULTIPLE = 16
BASES = (2, 3, 5, 7)

Polynomial = tuple[int, ...]


def _in_power_of_two(p: int, n: int) -> tuple[Polynomial, int] | None:
    """A monic E and gamma = 2^k with E(gamma) = 2^j p, if the signed digits of that are small."""
    k = -(-(p - (p >> 2)).bit_length() // n)
    gamma, digits = 1 << k, []
    rest = p << k * n - (p - (p >> 2)).bit_length()
    for _ in range(n):
        digits.append((rest + gamma // 2) % gamma - gamma // 2)
        rest = (rest - digits[-1]) >> k
    return ((*digits, 1), gamma) if rest == 1 and max(map(abs, digits)) < min(MAX_DIGIT, k * k) else None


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
