"""N_vec against FLINT, at every kind of length, in buffers that end at an unmapped page."""

import operator
import struct
from random import Random

import pmns
import pytest
from harness import HOST_TARGETS, fenced, load, swept
from pmns.trace import Element, Secret, kernel, repeat, select
from vec_calls import Vectors

BABYBEAR, GOLDILOCKS = 15 * 2**27 + 1, 2**64 - 2**32 + 1
LENGTHS = (0, 1, 7, 8, 9, 15, 17, 33, 257, 513)
NAMES = """bytes from_bytes to_bytes add sub neg mul sqr inv batch_inv sqrt pow frobenius equal is_zero select
    from_u32 to_u32 from_u64 to_u64 gather scatter fill dot""".split()  # noqa: SIM905

CASES = [
    ("JubJub", {}, "native"),
    ("JubJub", {}, HOST_TARGETS[-1]),
    (BABYBEAR, {}, "native"),
    (GOLDILOCKS, {}, "native"),
    (BABYBEAR, {"degree": 4}, "native"),
    ("2^127 - 1", {"representation": "pmns"}, "native"),
    *swept(
        *(
            (field, {}, target)
            for field in (3, BABYBEAR, 2**32 - 5, GOLDILOCKS, "JubJub", "P-521")
            for target in HOST_TARGETS
        ),
        *(
            ("JubJub", {"representation": name}, target)
            for name in ("pmns", "rns")
            for target in ("avx2", "avx512-ifma")
        ),
        *(
            (4086122041, {"degree": m, "representation": "paff"}, target)
            for m in (2, 4, 20)
            for target in ("avx2", "avx512-ifma")
        ),
        (GOLDILOCKS, {"degree": 5}, "native"),
        ("BLS12-381", {"degree": 2}, "native"),
        ("BLS12-381", {"degree": 2, "representation": "rns"}, "avx512-ifma"),
    ),
]


def plain(element, degree):
    parts = tuple(int(part) for part in element.to_list())
    return parts[0] if degree == 1 else parts


def check_arithmetic(v, rng, count):
    field = v.field
    xs, ys = field.samples(rng, count), field.samples(rng, count)
    ys[::3] = xs[::3]

    def values(elements):
        return [plain(field.of.zero() + each, v.degree) for each in elements]

    a, b = values(xs), values(ys)
    for name, operation in (("add", operator.add), ("sub", operator.sub), ("mul", operator.mul)):
        assert v.apply(name, a, b) == values(map(operation, xs, ys)), name
    unary = {"neg": operator.neg, "sqr": lambda x: x * x, "inv": field.invert, "batch_inv": field.invert}
    for name, operation in (unary | ({"frobenius": lambda x: x.frobenius()} if v.degree > 1 else {})).items():
        assert v.apply(name, a) == values(map(operation, xs)), name

    left, right, status = v.put(a), v.put(b), fenced(b"\xff" * count)
    v.equal(status, left, right, count)
    assert [*status.raw] == [x == y for x, y in zip(xs, ys, strict=True)]
    v.is_zero(status, left, count)
    assert [*status.raw] == [x.is_zero() for x in xs]
    take = [rng.choice((0, 0, 1, 2, 128)) for _ in xs]
    v.select(out := v.blank(count), left, right, fenced(bytes(take)), count)
    assert v.get(out, count) == [y if bit else x for x, y, bit in zip(a, b, take, strict=True)]
    exponents = [rng.choice((0, 2**24 - 1, rng.getrandbits(24))) for _ in xs]
    v.pow(out, left, fenced(b"".join(e.to_bytes(3, "big") for e in exponents)), 3, count)
    assert v.get(out, count) == values(x**e for x, e in zip(xs, exponents, strict=True))
    few = min(count, 33)
    assert v.sqrt(out, status, left, few) == sum(not x.is_square() for x in xs[:few])
    assert [*status.raw[:few]] == [not x.is_square() for x in xs[:few]]
    roots = v.get(out, few)
    assert v.apply("sqr", roots) == values(x if x.is_square() else 0 for x in xs[:few])

    v.dot(total := v.singles([1]), left, right, count)
    assert v.from_singles(total) == values([sum(map(operator.mul, xs, ys))])
    v.gather(out := v.blank(count), v.singles(a), count)
    assert v.get(out, count) == a
    v.scatter(row := v.singles([0] * count), right, count)
    assert v.from_singles(row) == b
    v.fill(out, total, count)
    assert v.get(out, count) == v.from_singles(total) * count


def check_words(v, rng, count):
    for bits, code in ((32, "I"), (64, "Q")):
        if f"vec_from_u{bits}" not in v.library.manifest["functions"]:
            assert v.p >> 32 and bits == 32
            continue
        top, layout = 2**bits - 1, f"<{count * v.degree}{code}"
        edges = [0, top, top - 1, top // v.p * v.p, min(v.p, top), min(v.p - 1, top), top // 2 + 1]
        words = [rng.choice([*edges, rng.getrandbits(bits)]) for _ in range(count * v.degree)]
        getattr(v, f"from_u{bits}")(vector := v.blank(count), fenced(struct.pack(layout, *words)), count)
        residues = [word % v.p for word in words]
        assert v.encode(v.get(vector, count)) == v.field.pack(residues)
        if not v.p >> bits:
            getattr(v, f"to_u{bits}")(out := fenced(struct.pack(layout, *words)), vector, count)
            assert [*struct.unpack(layout, out.raw)] == residues


@pytest.mark.parametrize(("field", "options", "target"), CASES, ids=str)
def test_every_function(field, options, target):
    only = {"from_bytes", "to_bytes", *(f"vec_{name}" for name in NAMES)}
    v, rng = Vectors(load(only, field=field, target=target, **options)), Random(1)
    for count in LENGTHS:
        check_arithmetic(v, rng, count)
        check_words(v, rng, count)


@pytest.fixture(scope="module", params=[BABYBEAR, 2**89 - 1])
def vectors(request):
    only = ["mul", "inv", "vec_dot", "vec_fill", "vec_gather"]
    return Vectors(pmns.compile(field=request.param, target="native", only=only).load())


def test_elements_from_count_on_keep_their_values(vectors):
    v, start = vectors, list(range(2, 42))
    for count in range(35):
        calls = {
            "mul": (lambda r, n: v.mul(r, r, r, n), [x * x for x in start]),
            "inv": (lambda r, n: v.inv(r, r, n), [pow(x, -1, v.p) for x in start]),
            "fill": (lambda r, n: v.fill(r, v.singles([7]), n), [7] * 40),
            "gather": (lambda r, n: v.gather(r, v.singles([7] * n), n), [7] * 40),
            "from_bytes": (lambda r, n: v.from_bytes(r, v.encode([7] * n), n), [7] * 40),
        }
        for name, (call, results) in calls.items():
            call(vector := v.put(start), count)
            assert v.get(vector, 40) == results[:count] + start[count:], name
        v.dot(total := v.singles([1]), vector := v.put(start), vector, count)
        assert v.from_singles(total) == [sum(x * x for x in start[:count])]


def test_encodings_that_are_too_large_are_counted(vectors):
    v = vectors
    for count in (1, 8, 19):
        values = [v.p + i if i % 3 == 0 else i for i in range(count)]
        assert v.from_bytes(vector := v.blank(count), v.encode(values), count) == -(-count // 3)
        assert v.get(vector, count) == [x if x < v.p else 0 for x in values]


def test_a_long_dot_product_of_the_largest_elements(vectors):
    v, count = vectors, 5000
    v.dot(total := v.singles([0]), vector := v.put([v.p - 1] * count), vector, count)
    assert v.from_singles(total) == [count]


def test_a_size_that_would_overflow_is_the_largest(vectors):
    assert [vectors.bytes(count) for count in (0, 2**60, 2**64 - 1)] == [0, 2**64 - 1, 2**64 - 1]


def test_a_formula_over_arrays_may_write_to_its_inputs(tmp_path):
    (path := tmp_path / "turn.txt").write_text("inputs a, b\noutputs c, d\nc = (a + b)^7\nd = a - 3*b\n")
    for p in (BABYBEAR, 2**127 - 1):
        v = Vectors(pmns.compile(path, field=p, target="native", only=["turn"]).load())
        xs, ys = [p - 1 - i for i in range(21)], [3**i % p for i in range(21)]
        v.turn(b := v.put(ys), a := v.put(xs), a, b, 21)
        assert v.get(b, 21) == [pow(x + y, 7, p) for x, y in zip(xs, ys, strict=True)]
        assert v.get(a, 21) == [(x - 3 * y) % p for x, y in zip(xs, ys, strict=True)]


@pytest.mark.parametrize(
    ("stems", "function", "arity"),
    [
        (["dot"], "vec_dot", 3),
        (["vec_mul"], "vec_mul", 2),
        (["f", "vec_f"], "vec_f", 2),
        (["vec"], "vec", 2),
        (["bytes"], "vec_bytes", 1),
        (["vec_bytes"], "vec_bytes", 2),
    ],
)
def test_formulas_keep_the_names_that_arrays_would_take(tmp_path, stems, function, arity):
    for stem in stems:
        (tmp_path / f"{stem}.txt").write_text("r = x^2")
    built = pmns.compile(
        [tmp_path / f"{stem}.txt" for stem in stems], field=101, target="x86-64", name="n", only=stems
    )
    assert len(built.manifest["functions"][function]["parameters"]) == arity
    assert (b"typedef struct n_vec" in built.files["n.h"]) == (stems[0] not in ("vec", "vec_bytes"))


@kernel
def doubled_vartime(x: Element) -> Element:
    return repeat(x.decode().declassify() & 3, lambda _, value: value + value, x)


@kernel
def masked(x: Element) -> Element:
    return select(Secret.from_mask(0xFF), x, -x)


@pytest.mark.parametrize(
    ("traced", "target", "forms"),
    [
        (doubled_vartime, "x86-64", {"x8_", "vec_"}),
        (masked, "avx2", {"x8_", "vec_"}),
        (masked, "avx512", {"x8_"}),
    ],
)
def test_narrow_lanes_take_no_form_from_a_kernel(traced, target, forms):
    built = pmns.compile(field=BABYBEAR, kernels=[traced], target=target, only=[traced.name])
    assert {form for form in ("x8_", "vec_") if form + traced.name in built.manifest["functions"]} == forms
