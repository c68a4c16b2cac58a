"""The values and the cycles of `--target cox-rower`, by simulation of its Verilog."""

import itertools
import math
import random
import re
import sys
from typing import Annotated

import pytest
from circuits import EXAMPLE, FORMS, SMALL, Raw, circuit, example, prime
from fuzzing import RandomFormula, Ring, random_prime
from harness import grid, run, samples, swept
from pmns import InputError
from pmns.representations import rns, sbmm
from pmns.trace import Element, Secret, function, kernel, repeat, select, swap

SIZES = (192, 384, 512)


def check_extremes(build, evaluate, rng, count):
    """On forms at the ends of their bounds, which no conversion gives."""
    raw, p = Raw(build), int(build.manifest["p"])
    form, size = raw.system.form(), len(raw.manifest.inputs)
    rows = [[corner] * size for corner in form.corners()]
    rows += [
        [rng.choice((rng.choice(rows)[0], form.extreme(rng))) for _ in range(size)] for _ in range(count)
    ]
    found = map(raw.manifest.from_words, raw.on_words([[*itertools.chain(*row)] for row in rows]))
    values = ([form.coefficients(words)[0] for words in row] for row in rows)
    assert [*found] == [tuple(result % p for result in evaluate(*each)) for each in values]


def check_formula(directory, rng, p, count, **options):
    formula = RandomFormula.make(rng, p)
    while "'/'" in str(formula.assignments):
        formula = RandomFormula.make(rng, p)
    (path := directory / "random.txt").write_text(formula.text(rng), encoding="utf-8")

    def evaluate(*values):
        return tuple(each for (each,) in formula.evaluate([[value] for value in values], Ring(p)))

    build = circuit(path, field=p, **options)
    rows = [samples(rng, p, len(formula.inputs)) for _ in range(count)]
    assert build.simulate(rows) == [evaluate(*row) for row in rows]
    check_extremes(build, evaluate, rng, count)


@pytest.mark.parametrize(("bits", "form"), itertools.product(SIZES, FORMS))
def test_a_product_takes_no_more_cycles_or_rowers_than_the_papers(bits, form):
    manifest = circuit(field=prime(bits), representation=form).manifest
    rowers = {192: 12, 384: 12, 512: 16}[bits] // (2 if form == "sbmm" else 1)
    assert (manifest["rowers"], manifest["extra_bits"]) == (rowers, 6 if form == "sbmm" else 0)
    assert manifest["cycles"] <= example["PAPER"][bits][form][0]


@pytest.mark.parametrize(
    ("bits", "form", "count"),
    [*((192, form, 10) for form in FORMS), *swept(*itertools.product(SIZES, FORMS, [5000]))],
)
def test_products(bits, form, count):
    p, rng = prime(bits), random.Random(bits)
    build = circuit(field=p, representation=form)
    pairs = [(1, 1), *(samples(rng, p, 2) for _ in range(count))]
    assert build.simulate(pairs) == [(x * y % p,) for x, y in pairs]
    check_extremes(build, lambda x, y: [x * y], rng, count)


@pytest.mark.parametrize(
    ("bits", "form", "seed"), grid(SIZES, FORMS, range(25), sweep=lambda b, _, s: b > 192 or s)
)
def test_random_formulas(tmp_path, bits, form, seed):
    check_formula(tmp_path, random.Random(f"{bits} {form} {seed}"), prime(bits), 4, representation=form)


def _largest_offsets(p, width, count):
    taken, found = p, []
    for offset in reversed(rns.all_offsets(width)):
        if len(found) < count and math.gcd(taken, 2**width - offset) == 1:
            taken *= 2**width - offset
            found.append(offset)
    return tuple(found)


@pytest.mark.parametrize("seed", [*range(3), *swept(*range(3, 100))])
def test_any_width_and_bases_with_the_largest_offsets(tmp_path, seed):
    """The folds have the least room there. Where the bases differ in size, some Rowers are idle."""
    rng, width = random.Random(seed), (12, 64, 33, *range(13, 64))[seed % 54]
    while (p := random_prime(rng)).bit_length() > 3 * width or p < 2**width:
        pass
    first, second = (p.bit_length() // width + rng.randint(2, 3) for _ in range(2))
    offsets = _largest_offsets(p, width, first + second)
    extensions = (rng.choice(("bajard_imbert", "kawamura")), "kawamura")
    check_formula(tmp_path, rng, p, 4, params=rns.RNS(p, width, offsets[:first], offsets[first:], extensions))


@pytest.mark.parametrize("seed", [0, *swept(*range(1, 30))])
def test_single_bases_of_any_width_with_or_without_an_extra_channel(tmp_path, seed):
    rng = random.Random(seed)
    system = sbmm.find_prime(rng.randint(64, 260), rng.choice((32, 52, 64)))
    if seed % 3:
        system = sbmm.with_extra_channel(system.p, rng.randint(4, min(system.width, 32)))
    check_formula(tmp_path, rng, system.p, 4, params=system)


def _check_divisions(system, integers, divide):
    """`divide` gives the circuit's remainders and quotients by M1. Returns the quotients."""
    m1 = math.prod(system.bases[0])
    remainders, quotients = zip(*divide(integers), strict=True)
    assert [q * m1 + r for r, q in zip(remainders, quotients, strict=True)] == integers
    assert max(map(abs, remainders)) <= int(system.to_json()["bounds"][0]) - m1 // 8
    assert max(remainders) > m1 // 2 + 1, "the Cox's estimate never fell short"
    return set(quotients)


def _rare_integers(system):
    """Small ones, on which the paper's extension overshoots; those where ours rounds; and the largest."""
    m1, limit = math.prod(system.bases[0]), int(system.to_json()["bounds"][0])
    return [sign * each for sign in (1, -1) for each in (0, 1, 2, 199, m1 // 2, m1 // 2 + 2, limit)]


@pytest.mark.parametrize("bits", [192, *swept(384, 512)])
def test_the_rare_paths_of_split(bits):
    """Times the pair (0, 1), the pairs (x, 0) and (0, x) come out as (remainder, 2 q) and (q, remainder)."""
    raw = Raw(circuit(field=prime(bits), representation="sbmm"))
    for divide in (
        lambda xs: [(k, r // 2) for k, r in raw.on_integers([(x, 0, 0, 1) for x in xs])],
        lambda xs: [(r, k) for k, r in raw.on_integers([(0, x, 0, 1) for x in xs])],
    ):
        assert _check_divisions(raw.system, _rare_integers(raw.system), divide) == {-1, 0, 1}


def _compressing(directory, system, factor):
    (path := directory / "compress.mlir").write_text(
        f"""!v = !rns.value<{system.attribute}>
        func.func @f(%x: !v) -> !v {{
          %s = modarith.scale %x by {factor} : !v
          %r = rns.compress %s : (!v) -> !v
          return %r : !v
        }}"""
    )
    return Raw(circuit(path))


@pytest.mark.parametrize(("bits", "extra"), grid(SIZES, (6, 12), sweep=lambda *row: row != (192, 6)))
def test_the_rare_paths_of_compress(tmp_path, bits, extra):
    """With the largest factor that the proof allows, the quotients fill the extra channel."""
    system, most = sbmm.with_extra_channel(prime(bits), extra), 2 ** (extra - 1) - 1
    m1, limit = math.prod(system.bases[0]), int(system.to_json()["bounds"][0])
    factor = ((most + 1) * m1 - (limit - m1 // 8) - 1) // limit
    with pytest.raises(InputError, match=f"m_gamma tells only those up to {most}"):
        _compressing(tmp_path, system, factor + 1)
    assert _compressing(tmp_path, system, 1).on_integers([(0, 1), (1, 0), (0, -1)]) == [
        [0, 1],
        [1, 0],
        [0, -1],
    ]
    raw = _compressing(tmp_path, system, factor)
    xs = [*_rare_integers(system), m1 // factor, -m1 // factor, m1 // 2 // factor + 2]
    for divide in (
        lambda _: [(k, r // 2) for k, r in raw.on_integers([(x, 0) for x in xs])],
        lambda _: [(r, k) for k, r in raw.on_integers([(0, x) for x in xs])],
    ):
        assert _check_divisions(system, [factor * x for x in xs], divide) >= {-most, -1, 0, 1, most}


@pytest.mark.parametrize(
    ("p", "bits", "form"),
    [*((SMALL, 8, form) for form in FORMS), *swept(*((prime(b), b, form) for b in SIZES for form in FORMS))],
    ids=lambda value: str(value)[:4],
)
def test_a_whole_ladder(p, bits, form):
    rng = random.Random(bits)
    a, x, y = (rng.randrange(p) for _ in range(3))
    ladder = example["ladder_kernel"](bits, a, (y * y - x**3 - a * x) % p)
    scalars = [0, 1, 2**bits - 1, rng.getrandbits(bits)]
    infinity, *points = circuit(kernels=[ladder], field=p, representation=form).simulate(
        [(k, x) for k in scalars]
    )
    assert infinity[0] != 0 == infinity[1]
    assert [u * pow(z, -1, p) % p for u, z in points] == [
        example["multiply"](k, x, y, a, p) for k in scalars[1:]
    ]


@function
def _mix(x, y):
    return x * y + 3


@kernel
def choices(
    k: Annotated[Secret, 8], j: Annotated[Secret, 16], x: Element, y: Element
) -> tuple[(Element,) * 5]:
    """Carried secrets, values that trade places, values from outside, and loops of no round and of one."""
    outer, flag = x * x - y, j.bits(15)

    def turn(i, state):
        rest, before, a, b, c = state
        bit = rest.bits(7)
        a, b = swap(bit ^ before, a, b)
        return rest << 1, bit, c, select(~j.bits(i), _mix(a, outer), 7 * b), select(flag, a, c)

    *_, a, b, c = repeat(5, turn, (k, Secret.constant(0, 1), x, y, Element.of(5)))
    a, b = repeat(3, lambda _, pair: (pair[1], pair[0]), (a, b))
    c = repeat(1, lambda _, value: value * value + outer, c)
    d = repeat(4, lambda i, value: select((k & 0x0A | 1).bits(i), value * x, value), y)
    return a, b, c, d, x


def _choices(k, j, x, y):
    outer, (a, b, c), before, d = x * x - y, (x, y, 5), 0, y
    for i in range(5):
        bit = k >> 7 - i & 1
        a, b = (b, a) if bit != before else (a, b)
        before, a, b, c = bit, c, 7 * b if j >> i & 1 else a * outer + 3, a if j >> 15 else c
    for i in range(4):
        d *= x if (k & 0x0A | 1) >> i & 1 else 1
    return b, a, c * c + outer, d, x


@pytest.mark.parametrize(
    ("system", "count"),
    [
        (rns.RNS(SMALL, 28, (1, 3, 5, 9), (15, 17, 27), rns.DEFAULT_EXTENSIONS), 6),
        (sbmm.with_extra_channel(SMALL, 6), 6),
        *swept((sbmm.recover(SMALL), 300), (rns.smallest(SMALL, 17), 300)),
    ],
)
def test_loops_and_secret_choices(system, count):
    rng = random.Random(count)
    rows = [(rng.getrandbits(8), rng.getrandbits(16), *samples(rng, SMALL, 2)) for _ in range(count)]
    found = circuit(kernels=[choices], params=system).simulate(rows)
    assert found == [tuple(each % SMALL for each in _choices(*row)) for row in rows]


def _random_loops(seed, values, constant, loop, choose):
    """The same draws make a kernel and its value in integers. `choose` takes the place of a bit."""

    def straight(rng, values, index):
        for _ in range(rng.randint(0, 5)):
            x, y, place = rng.choice(values), rng.choice(values), rng.randrange(8)
            operations = [x * y, x + y, x - y, x * rng.getrandbits(place**2), choose(index + place, x, y)]
            values = [*values, rng.choice([*operations, constant(place)])]
        return values

    rng = random.Random(seed)
    for _ in range(3):
        values, size, inner = straight(rng, values, 0), rng.randint(1, 4), rng.random()

        def turn(i, state, outside=values, size=size, inner=inner):
            own = random.Random(inner)
            return tuple(own.choices(straight(own, [*state, own.choice(outside)], i), k=size))

        values = [*values[-2:], *loop(rng.randint(1, 3), turn, tuple(rng.choices(values, k=size)))]
    return tuple(values[-3:])


@pytest.mark.parametrize(("form", "seed"), grid(FORMS, range(150), sweep=lambda _, seed: seed > 0))
def test_random_loops(form, seed):
    @kernel
    def loops(k: Annotated[Secret, 16], x: Element, y: Element) -> tuple[Element, Element, Element]:
        return _random_loops(seed, [x, y], Element.of, repeat, lambda i, a, b: select(k.bits(i), a, b))

    def loop(count, turn, state):
        for i in range(count):
            state = [each % SMALL for each in turn(i, state)]
        return state

    def expected(k, *values):
        return _random_loops(seed, values, int, loop, lambda i, a, b: a if k >> i & 1 else b)

    rng = random.Random(seed)
    rows = [(rng.getrandbits(16), *samples(rng, SMALL, 2)) for _ in range(4)]
    found = circuit(kernels=[loops], field=SMALL, representation=form).simulate(rows)
    assert found == [tuple(each % SMALL for each in expected(*row)) for row in rows]


@pytest.mark.parametrize(
    ("text", "row", "results"),
    [("inputs x, y\noutputs y, x", (2, 3), (3, 2)), ("outputs r, s\nr = 0\ns = -1", (), (0, SMALL - 1))],
)
@pytest.mark.parametrize("form", FORMS)
def test_a_formula_with_nothing_to_compute(tmp_path, form, text, row, results):
    (path := tmp_path / "f.txt").write_text(text + "\nunused = 1")
    assert circuit(path, field=SMALL, representation=form).simulate([row]) == [results]


def test_the_extra_channel_grows_only_if_that_saves_cycles():
    options = {"kernels": [example["ladder_kernel"](8, 2**40, 3**30)], "field": SMALL}
    chosen, narrow = circuit(**options), circuit(**options, params=sbmm.with_extra_channel(SMALL, 6))
    assert chosen.manifest["extra_bits"] == 12 and chosen.manifest["cycles"] < narrow.manifest["cycles"]


def test_one_more_rower_is_taken_if_it_spares_a_reduction():
    p = 2**521 - 1
    chosen, least = circuit(field=p).manifest, circuit(params=rns.smallest(p, 33)).manifest
    assert (chosen["rowers"], least["rowers"]) == (17, 16) and chosen["cycles"] < least["cycles"]


@pytest.mark.sweep
@pytest.mark.parametrize("bits", SIZES)
def test_the_single_base_takes_less_area(bits):
    printed = run(sys.executable, EXAMPLE, bits)
    two, one = (
        [*map(int, re.findall(r"(\d+) \(", re.search(f"{form} product.*", printed)[0]))] for form in FORMS
    )
    assert one[1] <= 0.75 * two[1] and one[3] <= 0.55 * two[3]
    assert printed.count(" ladder ") == 2 and "No board" in printed
