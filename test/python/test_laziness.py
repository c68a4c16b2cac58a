"""Delayed reductions and contracts: how many reductions remain, and that the values are right."""

import ctypes
import itertools
import random
import re

import pmns
import pytest
from flint import fmpz
from harness import BYTES, HOST_TARGETS, NATIVE, both, build_and_load, load, swept
from pmns._mlir import ir
from pmns._mlir._mlir_libs import _pmns
from pmns.curves import parse_modulus
from pmns.ir import bounds, pipelines, targets
from pmns.ir.attributes import context
from pmns.ir.operations import walk
from pmns.representations import mont, paff, rns
from pmns.representations.pmns import search
from pmns.trace import Array, Element, function, kernel, repeat
from test_bounds import Words, extremes

BLS = parse_modulus("BLS12-381")
KARATSUBA = """
inputs a0, a1, b0, b1
outputs c0, c1
low = a0*b0
high = a1*b1
c0 = low - high
c1 = (a0 + a1)*(b0 + b1) - low - high
"""


def karatsuba(a0, a1, b0, b1):
    low, high = a0 * b0, a1 * b1
    return low - high, (a0 + a1) * (b0 + b1) - low - high


def counts(built, name):
    """Products and their reductions, for one lane and for eight."""
    found = re.findall(rf"{name}: (\d+) products, (\d+) product reductions", built.summary)
    return [tuple(map(int, pair)) for pair in found]


@pytest.mark.parametrize(
    ("representation", "target", "radix"),
    [
        ("mont", "x86-64", 64),
        ("mont", "avx2", 28),
        ("mont", "avx512-ifma", 52),
        *((name, target, None) for name in ("pmns", "rns") for target in ("x86-64", "avx2", "avx512-ifma")),
    ],
)
def test_karatsuba_takes_three_products_and_two_reductions(tmp_path, representation, target, radix):
    (tmp_path / "fp2.txt").write_text(KARATSUBA)
    options = {"field": BLS, "representation": representation}
    if (representation, target) == ("pmns", "avx2"):  # The quickest set has no room for a sum of products.
        options["pinned"] = search.smallest(BLS, 50, 3)
    built, library = build_and_load(BYTES | {"fp2"}, [tmp_path / "fp2.txt"], target, **options)
    assert counts(built, "fp2") == [(3, 2), (3, 2)]
    assert built.manifest["paths"][0]["x8"]["parameters"].get("radix") == radix
    rng = random.Random(0)
    rows = [*itertools.product((0, 1, BLS - 1), repeat=4)]
    rows += [[rng.randrange(BLS) for _ in range(4)] for _ in range(15)]
    compiled, wanted = library.function("fp2"), [tuple(c % BLS for c in karatsuba(*row)) for row in rows]
    assert [compiled(*row) for row in rows] == wanted
    assert list(zip(*compiled.batch(*zip(*rows, strict=True)), strict=True)) == wanted


def tower(multiply, loop, a0, a1, b0, b1):
    def step(_, state):
        first, second = multiply(*state, b0, b1), multiply(a0, a1, *state)
        return first[0] + second[0], first[1] - second[1]

    return loop(5, step, (a0, a1))


def plain_loop(count, body, state):
    for i in range(count):
        state = body(i, state)
    return state


@pytest.mark.parametrize("representation", ["mont", "pmns", "rns"])
def test_products_share_reductions_across_calls_and_are_counted_through_loops(representation):
    @kernel
    def k(a0: Element, a1: Element, b0: Element, b1: Element) -> tuple[Element, Element]:
        return tower(function(karatsuba), repeat, a0, a1, b0, b1)

    # These have room for a sum of six products.
    system = {"mont": mont.candidates(BLS, 52)[0], "pmns": search.smallest(BLS, 64, 7), "rns": None}
    options = {"representation": representation, "pinned": system[representation]}
    built, library = build_and_load(BYTES | {"k"}, [], NATIVE[-1], field=BLS, kernels=[k], **options)
    assert counts(built, "k") == [(30, 10), (30, 10)]
    for row in itertools.product((1, BLS - 1, BLS // 3), repeat=4):
        assert library.function("k")(*row) == tuple(c % BLS for c in tower(karatsuba, plain_loop, *row))


def strain(a, b, call, loop, table):
    """Lazy sums as factors, and shared products, through calls, a loop and an array."""
    sums = [(a + b) * (a + b), 3 * a * b, (2 * a) * (4 * b), (7 * a) * b]
    real, imaginary = call(karatsuba)(a, b, b, a)
    other = call(karatsuba)(b, b, a, a)
    entries = table([a + b, 5 * a - b, -b])
    grown = loop(2, lambda i, x: call(lambda u, v: 3 * u - v)(x, entries[i]) * entries[i + 1] + x, a)
    return real + other[0], imaginary - 3 * other[1], a * a + b * b + a * b + (a + b) * a, grown, *sums


def traced_table(values):
    table = Array.elements(len(values))
    for i, value in enumerate(values):
        table[i] = value
    return table


def check_strain(system, target):
    @kernel
    def k(a: Element, b: Element) -> tuple[(Element,) * 8]:
        return strain(a, b, function, repeat, traced_table)

    library = load({"k"}, field=system.p, kernels=[k], pinned=system, target=target)
    for f in both(library):
        words = Words(f, system)
        for pairs in f.chunks(itertools.product(extremes(system, random.Random(1)), repeat=2)):
            results = [f.new() for _ in range(8)]
            f.k(*results, *(words.put(side) for side in zip(*pairs, strict=True)))
            got = zip(*([words.value(row) for row in words.get(result)] for result in results), strict=True)
            for (a, b), lane in zip(pairs, got, strict=True):
                wanted = strain(words.value(a), words.value(b), lambda body: body, plain_loop, list)
                assert list(lane) == [value % system.p for value in wanted]


def prime_below(limit):
    return next(p for p in range(limit - 1 | 1, 0, -2) if p < limit and fmpz(p).is_probable_prime())


SIZES = [(6, 1), (6, 2), (6, 3), (6, 4), (6, 8), (9, 1), (9, 3), (10, 1), (10, 9), (1, 8), (2, 4)]
MORE_SIZES = [(n, share) for n in (3, 4, 5, 7, 8, 12, 32) for share in (1, 2, 3, 4, 5, 7, 8, 9, 16)]


@pytest.mark.parametrize("target", HOST_TARGETS[:2])
@pytest.mark.parametrize(("words", "share"), [*SIZES, *swept(*MORE_SIZES)])
def test_full_words_at_their_extremes(words, share, target):
    """p is just under R / share, where one more lazy sum starts to fit."""
    check_strain(mont.candidates(prime_below(2 ** (64 * words) // share), 64)[0], target)


@pytest.mark.parametrize("name", ["BLS12-381", "P-384", "P-521", "2^255 - 19"])
@pytest.mark.parametrize("multiplier", [64, 52, 32])
def test_montgomery_at_its_extremes(name, multiplier):
    check_strain(mont.candidates(parse_modulus(name), multiplier)[0], "native")


@pytest.mark.parametrize("phi", [64, 52, 32, 0])
def test_pmns_with_no_room_takes_delays_back(phi):
    check_strain(search.smallest(parse_modulus("brainpoolP256r1"), phi), HOST_TARGETS[1])


WIDE_IN_MEMORY = """
!f = !modarith.elem<{field}>
module attributes {{modarith.representation = {system}}} {{
  func.func @f(%out: !modarith.ptr, %in: !modarith.ptr) {{
    %zero = arith.constant 0 : i64
    %bytes = modarith.read 16 at %in, %zero, %zero : !modarith.secret<128>
    %x = modarith.bits %bytes from 0 : !modarith.secret<128> -> !modarith.secret<{bits}>
    %a = modarith.encode %x : !modarith.secret<{bits}> -> !f
    %seven = modarith.constant 7 : !f
    %b = modarith.add %a, %seven : !f
    %c = modarith.mul %a, %b : !f
    %y = modarith.decode %c : !f -> !modarith.secret<{bits}>
    %z = modarith.bits %y from 0 : !modarith.secret<{bits}> -> !modarith.secret<128>
    modarith.write %z, 16 at %out, %zero, %zero : !modarith.secret<128>
    return
  }}
}}
"""
DETOUR = """
    %one = arith.constant 1 : i64
    %three = arith.constant 3 : i64
    %array = modarith.alloca 3 of {wide} in {pointer}
    %last = scf.for %i = %one to %three step %one iter_args(%carried = {value}) -> {wide} : i64 {{
      %entry = modarith.advance %array by %i of {wide} in {pointer}
      modarith.store %carried, %entry : {wide} in {pointer}
      %passed = func.call @same(%carried) : ({wide}) -> {wide}
      scf.yield %passed : {wide}
    }}
    %first = modarith.advance %array by %one of {wide} in {pointer}
    %back = modarith.load %first : {wide} in {pointer}
{reduction}
  func.func private @same(%w: {wide} {contract}) -> ({wide} {contract}) {{
    return %w : {wide}
  }}
"""
Q = 2**127 - 1


@pytest.mark.parametrize(
    "system",
    [
        lambda: mont.candidates(Q, 64)[0],
        lambda: mont.candidates(Q, 52)[0],
        lambda: search.smallest(Q, 64),
        lambda: search.smallest(Q, 52),
        lambda: rns.smallest(Q, 32),
        lambda: paff.PAFF(2**61 - 1, 2, 3, 64, 2),
    ],
    ids=["mont64", "mont52", "pmns64", "pmns52", "rns", "paff"],
)
def test_a_wide_value_goes_through_a_loop_a_call_and_an_array(system):
    """The planner never does all this, so the IR is edited as a researcher would."""
    system, target = system(), targets.runnable()[-1]
    if system.uses_doubles and not target.has_fma:
        pytest.skip("needs FMA")
    field = f"{system.p}, degree = 2, nonresidue = 3" if system.degree > 1 else system.p
    text = WIDE_IN_MEMORY.format(field=field, system=system.attribute, bits=system.field.integer_bits)
    module, dialect = ir.Module.parse(text, context()), system.dialect
    pipelines.run(module, f"modarith-to-{dialect},plan-reductions")
    text = str(module)
    if "mont.mul" in text:
        *_, line = re.finditer(r"(%\w+) = mont.mul (%\w+, %\w+) : (\S+) -> .*", text)
        parts = f"%w = mont.product {line[2]} : {line[3]} -> !mont.wide<#mont>\n"
        text = text.replace(line[0], f"{parts}{line[1]} = mont.redc %w : !mont.wide<#mont> -> {line[3]}")
    module = ir.Module.parse(text, context())
    text, entry = str(module), module.body.operations[0].operation
    *_, reduction = (
        op for op in walk(entry) if op.name.endswith(("redc", "reduce")) and "exact" not in op.name
    )
    entries, name = bounds.prove(entry)[reduction.operands[0]].entries, reduction.operands[0].get_name()
    wide = f"!{dialect}.wide<#{dialect}>"
    line = re.search(rf"^.* = {reduction.name} {name} (?s:.*?)return\n  }}", text, re.M)[0]
    stated = {"pointer": f"!modarith.ptr<{wide}, bound = {entries}>", "wide": wide, "value": name}
    contract = f"{{modarith.bound = #modarith<ints {entries}>}}"
    detour = DETOUR.format(**stated, contract=contract, reduction=line.replace(f" {name} ", " %back ", 1))
    module = ir.Module.parse(text.replace(line, detour), context())
    choice = pipelines.PipelineChoice((dialect,), target.name)
    pipelines.run(module, pipelines.spell(pipelines.passes(choice, after="converted", through="limb")))
    pipelines.run(module, f"limb-to-llvm{choice.options}")
    code = _pmns.emit([module.operation], target.architecture, "k", [("k_f", ["f"], False)])["object"]
    image = _pmns.Image(code)
    compiled = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_char_p)(image.look_up("k_f"))
    for a in (0, 5, system.p - 1, system.p // 3):
        out = ctypes.create_string_buffer(16)
        compiled(out, a.to_bytes(16, "big"))
        assert int.from_bytes(out, "big") == a * (a + 7) % system.p


def test_the_work_of_planning_grows_slowly_with_the_depth_of_loops():
    """If each of forty levels tried two plans, this would never end."""

    def nest(depth, x, y):
        return repeat(1 + (depth < 3), lambda _, z: nest(depth - 1, z, y) + y, x) if depth else x * y + x

    def plain(depth, x, y):
        return plain_loop(1 + (depth < 3), lambda _, z: plain(depth - 1, z, y) + y, x) if depth else x * y + x

    @kernel
    def deep(x: Element, y: Element) -> Element:
        return nest(40, x, y)

    built = pmns.compile(field=Q, kernels=[deep], representation="pmns", target="native", only=["deep"])
    assert built.load().function("deep")(3, Q - 5) == plain(40, 3, Q - 5) % Q
