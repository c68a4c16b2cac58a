"""Short bases of the lattice of polynomials that vanish at gamma, for the search.

It tries many lattices, so it takes FLINT's reduction and one descent. For a set that leaves G out,
lib/Dialect/PMNS/Lattice.cpp works harder on the one lattice, where `pmns-opt` can reach it.
"""

import itertools
import operator

from flint import fmpz_mat

EXHAUSTIVE_DEGREE = 24

Basis = tuple[tuple[int, ...], ...]


def reduced_basis(p: int, gamma: int, n: int) -> Basis:
    rows = [[p] + [0] * (n - 1)]
    rows += [[-pow(gamma, i, p)] + [int(i == j) for j in range(1, n)] for i in range(1, n)]
    return tuple(tuple(map(int, row)) for row in fmpz_mat(rows).lll(delta=0.999).tolist())


def norm(basis: Basis) -> int:
    """The largest column sum of absolute values."""
    return max(sum(abs(row[j]) for row in basis) for j in range(len(basis)))


def improve(basis: Basis) -> Basis:
    """Adds and subtracts rows while that helps: LLL shortens rows, but the bounds depend on column sums.

    The sum of their 8th powers stands in for the largest, which alone would stall on ties.
    """
    rows = list(basis)
    sums = [sum(map(abs, column)) for column in zip(*rows, strict=True)]
    score = sum(total**8 for total in sums)
    improved = True
    while improved:
        improved = False
        gram = (fmpz_mat(rows) * fmpz_mat(rows).transpose()).tolist()
        for i, j in itertools.permutations(range(len(rows)), 2):
            # Adding a row that is nearly orthogonal only lengthens.
            if len(rows) > EXHAUSTIVE_DEGREE and 5 * abs(gram[i][j]) < gram[j][j]:
                continue
            row = tuple(map(operator.sub if gram[i][j] > 0 else operator.add, rows[i], rows[j]))
            trial = [total - abs(old) + abs(new) for total, old, new in zip(sums, rows[i], row, strict=True)]
            if (trial_score := sum(total**8 for total in trial)) < score:
                rows[i], sums, score, improved = row, trial, trial_score, True
    return tuple(rows)
