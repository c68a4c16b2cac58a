"""Transforms against FLINT's evaluation of polynomials."""

import platform
from random import Random

import bochs
import pmns
import pytest
import qemu
from flint import fmpz_mod_poly_ctx
from harness import HOST_TARGETS, compile_only, fenced, load, samples, swept
from vec_calls import Vectors

BABYBEAR, GOLDILOCKS, SCALARS = 15 * 2**27 + 1, 2**64 - 2**32 + 1, "BLS12-381.order"
KINDS = ("", "_negacyclic")
ONLY = {
    *("vec_bytes", "vec_from_bytes", "vec_to_bytes", "vec_mul", "ntt_table_bytes"),
    *(name.format(kind) for kind in KINDS for name in ("ntt{}", "intt{}", "ntt{}_prepare")),
}


def transforms(field, target="native", **options):
    return Vectors(load(ONLY, field=field, target=target, features=["ntt"], **options))


def table_for(v, kind, count):
    table = fenced(b"\xff" * v.library["ntt_table_bytes"](count))
    assert v.library[f"ntt{kind}_prepare"](table, count) == 0
    return table


def expected(v, kind, values):
    count, generator = len(values), int(v.library.manifest["ntt"]["generator"])
    step, point = (
        pow(generator, (v.p - 1) // count, v.p),
        pow(generator, (v.p - 1) // (2 * count) * bool(kind), v.p),
    )
    points = [point * pow(step, k, v.p) % v.p for k in range(count)]
    return [int(each) for each in fmpz_mod_poly_ctx(v.p)(values).multipoint_evaluate(points)]


def check(v, kind, values):
    count = len(values)
    table, source = table_for(v, kind, count), v.put(values)
    assert v.library[f"ntt{kind}"](result := v.blank(count), source, table, count) == 0
    if v.degree == 1:
        wanted = expected(v, kind, values)
    else:
        wanted = [*zip(*(expected(v, kind, [*part]) for part in zip(*values, strict=True)), strict=True)]
    assert (v.get(result, count), v.get(source, count)) == (wanted, values), (kind, count)
    assert v.library[f"intt{kind}"](result, result, table, count) == 0
    assert v.get(result, count) == values, (kind, count)


@pytest.mark.parametrize(
    ("field", "options", "target", "largest_log"),
    [
        (BABYBEAR, {}, "native", 13),
        (BABYBEAR, {}, HOST_TARGETS[-1], 9),
        (SCALARS, {}, "native", 10),
        (SCALARS, {}, HOST_TARGETS[0], 5),
        (3329, {}, "native", 8),
        *swept(
            *(
                (field, {}, target, 13)
                for field in (BABYBEAR, GOLDILOCKS, SCALARS, 8380417)
                for target in HOST_TARGETS
            ),
            *(
                (SCALARS, {"representation": name}, target, 9)
                for name in ("mont", "pmns", "rns")
                for target in HOST_TARGETS
            ),
            (SCALARS, {"floating_point": False}, "native", 10),
            (3, {}, "native", 1),
            (2**32 - 2**20 + 1, {}, "native", 12),
            (BABYBEAR, {"degree": 4}, "native", 9),
            (GOLDILOCKS, {"degree": 2}, "native", 9),
            (BABYBEAR, {"degree": 16}, "native", 8),
            (BABYBEAR, {}, "native", 17),
            (SCALARS, {}, "native", 16),
        ),
    ],
    ids=str,
)
def test_every_size(field, options, target, largest_log):
    v, rng = transforms(field, target, **options), Random(1)
    for kind in KINDS:
        limit = v.library.manifest["ntt"]["largest"] >> bool(kind)
        for count in (1 << log for log in range(largest_log + 1) if 1 << log <= limit):
            parts = [samples(rng, v.p, count) for _ in range(v.degree)]
            check(v, kind, parts[0] if v.degree == 1 else [*zip(*parts, strict=True)])
        if v.degree == 1:  # Sums grow fastest on these.
            count = min(limit, 1 << min(largest_log, 9))
            for pair in ((v.p - 1,) * 2, (v.p // 2,) * 2, (v.p // 2, v.p // 2 + 1), (0, v.p - 1)):
                check(v, kind, [*pair * count][:count])


@pytest.mark.sweep
@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86-64 host")
@pytest.mark.parametrize("target", ["aarch64", "avx512", "avx512-ifma"])
@pytest.mark.parametrize("field", [BABYBEAR, GOLDILOCKS, SCALARS])
def test_machine_code_in_an_emulator(tmp_path, field, target):
    files = compile_only(ONLY, field=field, features=["ntt"], target=target, name="k", emit=["asm"]).files
    arm, v, count = target == "aarch64", transforms(field), 512
    machine = qemu.Machine(tmp_path, files["k.o"]) if arm else bochs.Machine(tmp_path, files["k.s"])
    values = samples(Random(1), v.p, count)
    encoded, vector, table = (
        machine.put(each) for each in (v.encode(values), bytes(80 * count), bytes(320 * count))
    )
    machine.call("k_vec_from_bytes", vector, encoded, count)
    machine.call("k_ntt_negacyclic_prepare", table, count)
    for name in ("k_ntt_negacyclic", "k_intt_negacyclic"):
        machine.call(name, vector, vector, table, count)
        machine.call("k_vec_to_bytes", encoded, vector, count)
        machine.read(encoded, count * v.size)
    assert [*machine.run(target)] == [v.encode(expected(v, "_negacyclic", values)), v.encode(values)]


@pytest.fixture(scope="module")
def small():
    return transforms(97)


def test_a_count_that_is_not_allowed_gives_the_largest_and_writes_nothing(small):
    for kind, largest in zip(KINDS, (32, 16), strict=True):
        for count in (3, 7, 9, 15, 17, 2 * largest, 2**63, 2**64 - 1, 0):
            nothing, answer = fenced(b""), largest * bool(count)
            assert small.library[f"ntt{kind}_prepare"](nothing, count) == answer
            for name in ("ntt", "intt"):
                assert small.library[name + kind](nothing, nothing, nothing, count) == answer


def test_products_of_transforms_multiply_polynomials(small):
    ring, rng = fmpz_mod_poly_ctx(97), Random(2)
    for kind, constant in zip(KINDS, (-1, 1), strict=True):
        xs, ys, table = samples(rng, 97, 16), samples(rng, 97, 16), table_for(small, kind, 16)
        a, b = small.put(xs), small.put(ys)
        for each in (a, b):
            small.library[f"ntt{kind}"](each, each, table, 16)
        small.mul(a, a, b, 16)
        small.library[f"intt{kind}"](a, a, table, 16)
        assert ring(small.get(a, 16)) == ring(xs) * ring(ys) % ring([constant, *[0] * 15, 1])


def described(**options):
    return pmns.compile(features=["ntt"], target="x86-64", only=["ntt_table_bytes"], **options)


def test_the_roots_are_those_of_other_libraries_or_the_given_one():
    assert described(field=SCALARS).manifest["ntt"] == {"generator": "7", "largest": 2**32}
    assert described(field=BABYBEAR).manifest["ntt"] == {"generator": "31", "largest": 2**27}
    assert described(field=97, primitive_root=10).manifest["ntt"]["generator"] == "10"
    with pytest.raises(pmns.InputError, match="4 is no primitive root of 97"):
        described(field=97, primitive_root=4)


def test_a_curve_points_to_its_scalars():
    assert "scalars allow 2^32" in described(curve="BLS12-381").summary
