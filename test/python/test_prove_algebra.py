"""The prover's reasoning, against plain arithmetic on operands that it never sampled."""

import random
from itertools import product

import pytest
from harness import swept
from pmns.prove import doubles
from pmns.prove.algebra.builder import Builder
from pmns.prove.algebra.congruences import leftover
from pmns.prove.algebra.expansion import is_multiple
from pmns.prove.algebra.forms import Atom, Choice, Product, Quotient, Remainder, combine, of
from pmns.prove.algebra.rounding import Rounding
from pmns.prove.algebra.simplex import Fact, stays_below
from pmns.prove.errors import Stuck
from pmns.prove.evaluation import evaluate
from pmns.prove.terms import Graph, in_order
from pmns.prove.translation import Translation

SAMPLES = 3
"""So few that they often mislead."""


def exactly(x):
    return x


def value_of(form, known, rounding=exactly):
    return form.constant + sum(c * atom_value(atom, known, rounding) for atom, c in form.terms.items())


def atom_value(atom, known, rounding):
    """By its definition. All that the atom claims is checked."""

    def value(form):
        return value_of(form, known, rounding)

    if atom in known:
        return known[atom]
    if type(atom) is Product:
        known[atom] = value(atom.factors[0]) * value(atom.factors[1])
    elif type(atom) is Choice:
        known[atom] = value(atom.branches[value(of(atom.bit))])
        assert not atom.linear or value(atom.linear) == known[atom]
    elif type(atom) is Remainder:
        known[atom] = value(atom.definition)
    else:
        whole = value(atom.dividend if atom.is_free else atom.multiple)
        known[atom] = (rounding(whole) if atom.is_rounded else whole) >> atom.k
        assert type(atom) is Quotient and value(atom.multiple) == known[atom] << atom.k
        assert atom.is_rounded or not atom.dividend or value(atom.dividend) >> atom.k == known[atom]
    assert atom.span[0] <= known[atom] <= atom.span[1]
    return known[atom]


def random_words(g, inputs, width, rng):
    """What a few instructions might make of the inputs."""
    words, bits, ones = [g.low(x, width) for x in inputs], [0], (1 << width) - 1
    for _ in range(rng.randint(3, 14)):
        x, y, k = rng.choice(words[-4:]), rng.choice(words), rng.randint(1, width - 1)
        constant = rng.choice(
            (1, 3, ones, ones - 4, 1 << k, (1 << k) - 1, ones >> k << k, rng.randint(0, ones))
        )
        y, bit, kind = rng.choice((y, y, constant)), rng.choice(bits[-2:]), rng.randrange(12)
        if kind < 4:
            sign = rng.choice((1, -1))
            total = g.sum(0, (1, x), (sign, y), (sign, bit if kind % 2 else 0))
            words.append(g.low(total, width))
            bits += [g.sum(0, (sign, g.shr(total, width)))] * (kind < 3)
        elif kind == 4:
            whole = g.mul(*(g.signed(z, width) if k % 2 else z for z in (x, y)))
            words += [g.low(whole, width), g.bits(whole, width, width)][: rng.randint(1, 2)]
        elif kind == 5:
            words.append(g.low(rng.choice((g.shl, g.shr))(rng.choice((x, g.signed(x, width))), k), width))
        elif kind == 6:
            words += [g.low(x, k), g.shr(x, k)]
        elif kind == 7:
            words.append(g.bitwise("and", g.mask(bit, width), y, width))
        elif kind == 8:
            words.append(g.bitwise(rng.choice(("and", "or", "xor")), x, constant, width))
        elif kind == 9:
            words.append(g.select(bit, x, y))
        elif kind == 10:
            words.append(g.join(g.low(x, k), g.shr(y, k), k))
        else:
            words.append(g.low(g.signed(x, k + 1), width))
    return words[-3:]


class Plain:
    """The same interface on integers, with no simplification."""

    sum = staticmethod(lambda constant, *parts: constant + sum(c * x for c, x in parts))
    mul = staticmethod(lambda x, y: x * y)
    low = staticmethod(lambda x, k: x % 2**k)
    signed = staticmethod(lambda x, k: x % 2**k - (x >> k - 1 & 1) * 2**k)
    shl = staticmethod(lambda x, k: x << k)
    shr = staticmethod(lambda x, k: x >> k)
    bits = staticmethod(lambda x, start, count: (x >> start) % 2**count)
    mask = staticmethod(lambda bit, width: -bit % 2**width)
    select = staticmethod(lambda bit, x, y: x if bit else y)
    join = staticmethod(lambda x, y, k: x + (y << k))
    bitwise = staticmethod(lambda op, x, y, _: {"and": x & y, "or": x | y, "xor": x ^ y}[op])


def extreme(span, rng):
    low, high = span
    edges = [
        low,
        high,
        low + 1,
        high - 1,
        0,
        -1,
        high >> 1,
        (high >> 1) + 1,
        1 << rng.randint(0, high.bit_length()),
    ]
    return min(max(rng.choice([*edges, *[rng.randint(low, high)] * 4]), low), high)


def check_program(seed):
    """Whether its words could be translated."""
    rng, g, b = random.Random(seed), Graph(), Builder(SAMPLES)
    width = rng.choice((4, 32, 64))
    half = 1 << width - 1
    spans = [
        rng.choice([(0, 2 * half - 1), (-half, half - 1), (0, half // 2), (-3, half // 4)]) for _ in range(2)
    ]
    inputs = [g.input(i, -half, 2 * half - 1) for i in range(2)]
    atoms = [Atom(span, tuple(extreme(span, rng) for _ in range(SAMPLES))) for span in spans]
    roots = random_words(g, inputs, width, random.Random(seed))
    try:
        translation = Translation(g, Rounding(b), dict(zip(inputs, map(of, atoms), strict=True)), roots)
        forms = [*map(translation.exact, roots)]
    except Stuck:
        return False
    mixed = combine(0, [(rng.choice((1, -1, 2, 1 << width)), form) for form in forms])
    first = b.samples(mixed)[0]
    guess, modulus = (min(b.samples(mixed)), max(b.samples(mixed))), rng.choice((3, 5, (1 << width) - 1))
    claims = (
        b.ranges.within(mixed, guess),
        not leftover(b.ranges, mixed - first, modulus),
        is_multiple(mixed - first, 2),
    )
    low, high = b.ranges.close(mixed)
    points = (
        product(*(range(x, y + 1) for x, y in spans))
        if width == 4
        else ([extreme(span, rng) for span in spans] for _ in range(40))
    )
    for point in points:
        wanted, known = (
            random_words(Plain, point, width, random.Random(seed)),
            dict(zip(atoms, point, strict=True)),
        )
        assert [
            *map(evaluate(in_order(roots), lambda leaf, point=point: point[leaf.args[0]]), roots)
        ] == wanted, seed
        assert [value_of(form, known) for form in forms] == wanted, seed
        found = value_of(mixed, known)
        facts = guess[0] <= found <= guess[1], (found - first) % modulus == 0, (found - first) % 4 == 0
        assert low <= found <= high and all(
            fact or not claim for claim, fact in zip(claims, facts, strict=True)
        ), seed
    return True


@pytest.mark.parametrize("count", [120, *swept(20_000)])
def test_random_programs_keep_their_values_and_all_that_is_shown_of_them_holds(count):
    assert sum(map(check_program, range(count))) > 0.8 * count


MODES = {
    "nearest": doubles.to_precision,
    "down": lambda x: x >> (k := max(x.bit_length() - 53, 0)) << k,
    "up": lambda x: -MODES["down"](-x),
    "towards zero": lambda x: MODES["down" if x >= 0 else "up"](x),
}


@pytest.mark.parametrize("mode", MODES)
def test_roundings_are_right_in_every_mode(mode):
    rng, rounding = random.Random(4), MODES[mode]
    for _ in range(60):
        b, span = Builder(SAMPLES), (-1 << (size := rng.randint(20, 52)), 1 << size)
        atoms = [Atom(span, tuple(extreme(span, rng) for _ in range(SAMPLES))) for _ in range(3)]
        magic, own = rng.choice((0, 3, 4, -6, 2)) << 2 * size + rng.randint(0, 3), Rounding(b)
        x, y, z = map(of, atoms)
        high = own.rounded(b.product(x, y) + magic)
        low = own.rounded(b.product(x, y) + own.rounded(high * -1 + magic) + z)
        for _ in range(20):
            x, y, z = point = [extreme(span, rng) for _ in atoms]
            known, first = dict(zip(atoms, point, strict=True)), rounding(x * y + magic)
            assert value_of(high, known, rounding) == first
            assert value_of(low, known, rounding) == rounding(x * y + rounding(magic - first) + z)


def test_the_simplex_method_shows_only_true_bounds_and_uses_the_facts():
    rng, sharper = random.Random(5), 0
    for _ in range(150):
        spans = {name: (rng.randint(-3, 0), rng.randint(0, 3)) for name in "xyz"}
        goal, *rows = ({name: c for name in spans if (c := rng.randint(-4, 4))} for _ in range(4))
        facts = [Fact(row, rng.randint(-6, 0), rng.randint(0, 6)) for row in rows]
        points = [
            dict(zip(spans, each, strict=True))
            for each in product(*(range(x, y + 1) for x, y in spans.values()))
        ]

        def at(row, point):
            return sum(c * point[name] for name, c in row.items())

        most = max(
            at(goal, each) for each in points if all(f.low <= at(f.terms, each) <= f.high for f in facts)
        )
        assert not stays_below(goal, most, facts, spans.get)
        sharper += stays_below(goal, max(at(goal, each) for each in points), facts, spans.get)
    assert sharper > 75
