"""Users' kernels whose products go side by side, a lane each."""

from random import Random
from typing import Annotated

import pytest
from harness import HOST_TARGETS, NATIVE, Lanes, build_and_load, compile_only
from pmns.abi.manifest import Manifest
from pmns.check.directory import check_object
from pmns.check.storage import Storage
from pmns.compiler import abreast
from pmns.curves import parse_modulus
from pmns.representations import files
from pmns.trace import Element, Secret, kernel, repeat, select

needs_vectors = pytest.mark.skipif(NATIVE == ["x86-64"], reason="this CPU has no vector path")
needs_x86 = pytest.mark.skipif("avx512-ifma" not in HOST_TARGETS, reason="only x86 has IFMA")
ROUNDS = 100


def mix(a, b, c, d):
    return a * b + c, b * c - d, c * d + 3 * a, d * a - b


@kernel
def wide(a: Element, b: Element, k: Annotated[Secret, 16]) -> tuple[Element, Annotated[Secret, 16], Element]:
    first = select(k.bits(0), b, a)
    w, x, y, z = repeat(ROUNDS, lambda _, state: mix(*state), (first, b, a + 1, a - b))
    return w + x, k + 1, y - z


@kernel
def chain(a: Element) -> Element:
    return repeat(4 * ROUNDS, lambda _, x: x**2 + a, a)


@needs_vectors
@pytest.mark.parametrize("name", ["2^255 - 19", "brainpoolP256r1", "P-521"])
def test_a_kernel_takes_and_gives_the_elements_of_one_lane(monkeypatch, name):
    monkeypatch.setattr(abreast, "MARGIN", 1000)
    p, rng = parse_modulus(name), Random(1)
    only = {"wide", "from_bytes", "to_bytes"}
    # With IFMA, one input of the other two is packed, and so has no words to spread.
    target = "avx2" if "avx512-ifma" in NATIVE and name != "2^255 - 19" else "native"
    built, library = build_and_load(only, (), target, field=p, kernels=[wide])
    (path,) = built.manifest["paths"]
    assert path["abreast"]["functions"] == ["wide"]
    storage, f = Storage(files.from_json(path["x1"]["parameters"], p), 1, 1, False), Lanes(library, 1)
    form = storage.form
    rows = [*form.corners(), *(form.extreme(rng) for _ in range(20))]
    for k, pair in enumerate(zip(rows, reversed(rows), strict=True), 250):
        x, y, out = f.new(), f.new(), f.new()
        x.raw, y.raw = (storage.write([words]) for words in pair)
        (a,), (b,) = map(form.coefficients, pair)
        state = (b if k & 1 else a), b, a + 1, a - b
        for _ in range(ROUNDS):
            state = [each % p for each in mix(*state)]
        f.wide(x, out, y, x, y, k.to_bytes(2, "big"))  # The outputs overwrite the inputs.
        got = [form.coefficients(*storage.read(each.raw)) for each in (x, y)]
        assert got == [[(state[0] + state[1]) % p], [(state[2] - state[3]) % p]]
        assert out.raw[:2] == (k + 1).to_bytes(2, "big")
    report = check_object(Manifest.from_json(built.manifest), built.files[f"{built.name}.o"])
    assert report.passed, report.rows


@needs_x86
def test_only_independent_products_go_side_by_side():
    built = compile_only(
        {"wide", "chain"},
        field="brainpoolP384r1",
        kernels=[wide, chain],
        target="avx512-ifma",
        representation="mont",
    )
    assert built.manifest["paths"][0]["abreast"]["functions"] == ["wide"]


@needs_x86
@pytest.mark.parametrize(("target", "served"), [("avx2", False), ("avx512-ifma", True)])
def test_a_ladder_goes_side_by_side_only_with_ifma(target, served):
    (path,) = compile_only({"compress"}, curve="X448", target=target).manifest["paths"]
    assert bool(path["abreast"] and "x448" in path["abreast"]["functions"]) == served


@needs_x86
@pytest.mark.parametrize("curve", ["X25519", "Ed25519", "P-256", "secp256k1"])
def test_short_scalar_products_beat_rounds_of_vector_ones(curve):
    (path,) = compile_only({"compress"}, curve=curve, target="avx512-ifma").manifest["paths"]
    assert path["abreast"] is None
