"""Formula files, .mlir files and traced functions, compiled and run."""

import json
import random
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import pmns
import pytest
from harness import BYTES, HOST_TARGETS, MAIN_TARGETS, ROOT, both, compile_only, load, run_cli, samples
from pmns import curves
from pmns._mlir import ir
from pmns._mlir.dialects import func, modarith
from pmns.library import invert, secret_power
from pmns.trace import Array, Element, Secret, function, kernel, repeat, select, swap

JUBJUB = curves.load("JubJub")
P = JUBJUB.p
DOUBLE = ROOT / "examples/jubjub-doubling/double.txt"
OPT = Path(sys.executable).parent / "pmns-opt"


def plan(build, name, lanes="x1"):
    return json.loads(build.files[f"{build.name}.json"])["paths"][0][lanes]["kernels"][name]


@pytest.mark.parametrize("target", MAIN_TARGETS)
@pytest.mark.parametrize("representation", ["pmns", "mont"])
def test_jubjub_doubling_in_place(representation, target):
    rng = random.Random(1)
    for f in both(load(BYTES | {"double"}, [DOUBLE], field=P, representation=representation, target=target)):
        points = [JUBJUB.multiply(rng.randrange(1, 99), JUBJUB.generator) for _ in range(f.count)]
        u, v, z, t = (f.put(column) for column in (*zip(*points, strict=True), [1] * f.count, [0] * f.count))
        for _ in range(10):
            f.double(v, z, u, t, u, v, z)
            u, v, z = v, z, u
        for point, *extended in zip(points, *map(f.get, (u, v, z, t)), strict=True):
            x, y = JUBJUB.multiply(1024, point)
            assert [c * pow(extended[2], -1, P) % P for c in extended] == [x, y, 1, x * y % P]


def test_jubjub_doubling_needs_no_reduction():
    build = compile_only({"double"}, [DOUBLE], field=P, representation="pmns", target="x86-64")
    assert plan(build, "double")["inserted_reductions"] == 0
    for part in ("n = 5, E = X^5", "ρ = 2^5", "φ = 2^64, δ = ", "4M + 4S", "0 reductions inserted"):
        assert part in build.summary


@pytest.fixture
def chain(tmp_path):
    path = tmp_path / "chain.txt"
    path.write_text("inputs x, y\noutputs r\n" + "x = x + y\ny = y + x\n" * 100 + "r = x*y\n")
    return path


@pytest.mark.parametrize("target", MAIN_TARGETS)
@pytest.mark.parametrize("representation", ["pmns", "mont"])
def test_200_chained_additions(chain, representation, target):
    for f in both(load(BYTES | {"chain"}, [chain], field=P, representation=representation, target=target)):
        a, b = (samples(random.Random(seed), P, f.count) for seed in (1, 2))
        want = []
        for x, y in zip(a, b, strict=True):
            for _ in range(100):
                x, y = x + y, x + 2 * y
            want.append(x * y % P)
        assert f.apply("chain", a, b) == want


def test_the_verifier_rejects_them_without_the_planner(chain):
    build = compile_only({"chain"}, [chain], field=P, representation="pmns", target="x86-64", emit=["mlir"])
    assert 0 < plan(build, "chain")["inserted_reductions"] < 100
    for option, status in (("plan=true", 0), ("plan=false", 2)):
        done = subprocess.run(
            [OPT, f"--pmns-pipeline={option}"], input=build.files["chain.mlir"], capture_output=True
        )
        assert done.returncode == status
    assert b"may overflow: a coefficient may reach 2^63" in done.stderr


def test_a_sum_of_products_takes_one_reduction(tmp_path):
    (path := tmp_path / "dot.txt").write_text("inputs a, b, c, d\nr = a*b + c*d - 3*a^2\n")
    build = compile_only({"dot"}, [path], field=P, representation="pmns", target="x86-64")
    assert plan(build, "dot")["product_reductions"] == 1


def test_run_with_division_and_long_powers(tmp_path):
    (path := tmp_path / "mul.txt").write_text(
        "inputs x, y\noutputs r, s, t\nr = x/y + k\ns = x^100000\nt = 1/(x - 5)\n"
    )
    printed = run_cli("run", path, "x=5", "--field", "2^127 - 1", "--const", "k=-3", "y=0x1f")
    p = 2**127 - 1
    assert printed == f"r = {(5 * pow(31, -1, p) - 3) % p}\ns = {pow(5, 100000, p)}\nt = 0\n"


def test_mlir_from_the_python_bindings(tmp_path):
    with ir.Context(), ir.Location.unknown():
        module, element = ir.Module.create(), ir.Type.parse("!modarith.elem<101>")
        with ir.InsertionPoint(module.body):

            @func.FuncOp.from_py_func(element)
            def mul(a):
                return modarith.mul(a, modarith.square(a))

            mul.func_op.attributes["sym_visibility"] = ir.StringAttr.get("private")

            @func.FuncOp.from_py_func(element, element)
            def cubes(a, b):
                return modarith.sub(mul(a), mul(b))

    (path := tmp_path / "cubes.mlir").write_text(str(module))
    for f in both(load(BYTES | {"cubes"}, [path], field=101, target="auto")):
        assert f.apply("cubes", [7] * f.count, [3] * f.count) == [(343 - 27) % 101] * f.count


@function
def fibonacci_step(pair):
    return pair[1], pair[0] + pair[1]


@kernel
def mixed(x: Element, k: Annotated[Secret, 24]) -> tuple[Element, Element, Annotated[Secret, 32]]:
    low, high = repeat(300, lambda _, pair: (pair[1], pair[0] + pair[1]), (x, Element.of(1)))
    low, high = swap(k.bits(0), *fibonacci_step((low, high)))
    entry = Array.constants([10, 20, -30, 40, 50])[k.bits(1, 3)]
    return (
        select(k.is_below(1 << 22), low, invert(high)) + entry,
        secret_power(x, k),
        (k.bits(0, 32) << 3) - 77,
    )


@pytest.mark.parametrize("target", HOST_TARGETS)
@pytest.mark.parametrize("representation", ["pmns", "mont"])
def test_a_traced_kernel(representation, target):
    p, rng = 2**127 - 1, random.Random(1)
    for f in both(
        load(BYTES | {"mixed"}, kernels=[mixed], field=p, representation=representation, target=target)
    ):
        for ks in f.chunks([*range(16), *(rng.getrandbits(24) for _ in range(16))]):
            xs, first, second, word = samples(rng, p, f.count), f.new(), f.new(), f.new()
            f.mixed(first, second, word, f.put(xs), b"".join(k.to_bytes(3, "big") for k in ks))
            for i, (x, k) in enumerate(zip(xs, ks, strict=True)):
                pair = x, 1
                for _ in range(301):
                    pair = pair[1], sum(pair)
                low, high = pair[::-1] if k & 1 else pair
                entry = [10, 20, -30, 40, 50, 0, 0, 0][k >> 1 & 7]
                assert f.get(first)[i] == ((low if k < 1 << 22 else pow(high, -1, p)) + entry) % p
                assert f.get(second)[i] == pow(x, k, p)
                assert word[4 * i : 4 * i + 4] == ((8 * k - 77) % 2**32).to_bytes(4, "big")


@function
def endless(x):
    return endless(x)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (lambda x: x if x.is_zero() else -x, "no truth value"),
        (lambda x: x == 0, "use equals"),
        (lambda x: x**-1, "non-negative int"),
        (lambda x: x + x.is_zero(), "expected an Element"),
        (lambda x: x.decode() & x.is_zero(), "Secret of 7 bits"),
        (lambda x: repeat(3, lambda _, s: s + x, 0), "same types"),
        (lambda x: select(x.decode(), x, x), "one bit"),
        (lambda x: Array.elements(2)[2], "outside an array of 2"),
        (lambda x: (x, x), "returns 2 values"),
        (endless, "calls itself"),
    ],
)
def test_tracing_mistakes(body, message):
    @kernel
    def wrong(x: Element) -> Element:
        return body(x)

    with pytest.raises(pmns.InputError, match=message):
        pmns.compile(field=101, kernels=[wrong])


def test_a_kernel_needs_annotations():
    with pytest.raises(pmns.InputError, match="x must be annotated Element"):
        kernel(lambda x: x)
