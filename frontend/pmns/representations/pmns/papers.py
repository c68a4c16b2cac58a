"""rho and delta as two papers define them. Nothing is compiled by these: our own bounds are tighter."""

import math
import operator
from functools import cache

from flint import fmpz_mat, fmpz_poly

from pmns.representations.pmns import lattice
from pmns.representations.pmns.lattice import Basis
from pmns.representations.pmns.special import Polynomial

MAX_LLL_DEGREE = 48
"""Past this one reduction takes seconds."""
MAX_M_DEGREE = 12
"""The search for M tries 2^n polynomials."""


def _plain_basis(p: int, gamma: int, n: int) -> Basis:
    """LLL's result depends on its start. With the powers unreduced, it has the authors' norms."""
    rows = [[-(gamma**i) if i else p] + [int(i == j) for j in range(1, n)] for i in range(n)]
    return tuple(tuple(map(int, row)) for row in fmpz_mat(rows).lll(delta=0.99).tolist())


def _budget(phi_bits: int, cost: int) -> int | str:
    """The largest delta with phi >= cost (delta + 1)^2."""
    summands = math.isqrt((1 << phi_bits) // cost)
    return summands - 1 if summands else "none"


def _of_basis(basis: Basis, phi_bits: int, w: int) -> dict[str, object]:
    """Equation 5 of Dosso and others, "PMNS arithmetic for elliptic curve cryptography"."""
    rho = lattice.norm(basis) - 1
    return {"ρ": rho, "δ": _budget(phi_bits, 2 * w * max(rho - 1, 1))}


def _least_norm(basis: Basis, e: Polynomial) -> int | None:
    """Of the matrix of a product by M, over the sums M of rows for which its determinant is odd."""
    n, modulus = len(basis), fmpz_poly(list(e))
    matrices = [
        [int((fmpz_poly([0] * i + list(row)) % modulus)[j]) for i in range(n) for j in range(n)]
        for row in basis
    ]
    least, total = None, [0] * n * n
    for count in range(1, 1 << n):  # In Gray's order, so that each sum is one row from the last.
        row = (count & -count).bit_length() - 1
        total = list(
            map(operator.add if (count ^ count >> 1) >> row & 1 else operator.sub, total, matrices[row])
        )
        norm = max(sum(map(abs, total[j::n])) for j in range(n))
        if (least is None or norm < least) and fmpz_mat(n, n, total).det() % 2:
            least = norm
    return least


def _of_polynomial(norm: int, phi_bits: int, w: int) -> dict[str, object]:
    """Section 7.1 of Dosso, Robert and Véron, "PMNS for efficient arithmetic and small memory cost"."""
    bits = (2 * norm - 1).bit_length()
    return {"ρ": f"2^{bits}", "δ": _budget(phi_bits, 2 * w << bits)}


@cache
def figures(
    p: int, gamma: int, e: Polynomial, g: Basis, phi_bits: int, w: int
) -> dict[str, dict[str, object]]:
    """For the set's own G, for the basis that LLL alone gives, and for one polynomial M made from that."""
    found = {"G": _of_basis(g, phi_bits, w)}
    if len(g) <= MAX_LLL_DEGREE:
        plain = _plain_basis(p, gamma, len(g))
        found["LLL"] = _of_basis(plain, phi_bits, w)
        if len(g) <= MAX_M_DEGREE and (norm := _least_norm(plain, e)):
            found["M"] = _of_polynomial(norm, phi_bits, w)
    return found
