"""Wide reduction, the scalar field and the data of `--with group`, and the header's warning."""

import random
import subprocess

import pmns
import pytest
from harness import HOST_TARGETS, NATIVE, Lanes, both, compile_only, fenced, load, run, samples, swept
from pmns import curves
from pmns.representations import sbmm
from test_curves import tiny_curve

WIDE = {"from_bytes_wide", "to_bytes"}
sweep = pytest.mark.sweep


class Scalars(Lanes):
    def __init__(self, library, count):
        super().__init__(library, count)
        sizes, self.p = library.manifest["sizes"], int(library.manifest["curve"]["order"])
        self.width, self.size = sizes["scalar_bytes"], sizes["x8_sc" if count == 8 else "sc"]

    def __getattr__(self, name):
        return super().__getattr__(name if name.startswith("sc_") else f"sc_{name}")


def check_wide(lanes, degree=1):
    rng, p = random.Random(1), lanes.p
    size = lanes.width // degree
    for length in [*range(2 * size + 20), 1000]:
        limit = 1 << 8 * length
        edges = [0, limit - 1, limit // p * p % limit, (limit // p * p - 1) % limit, p % limit]
        for values in lanes.chunks([*edges, *(rng.randrange(limit) for _ in range(3))]):
            result, strings = lanes.new(), b"".join(each.to_bytes(length, "big") for each in values)
            lanes.from_bytes_wide(result, fenced(strings) if length else None, length)
            assert lanes.get(result) == [each % p << 8 * size * (degree - 1) for each in values]


@pytest.mark.parametrize(
    ("field", "options"),
    [
        (3, {}),
        (257, {}),
        ("2^255 - 19", {}),
        ("P-256", {"representation": "pmns"}),
        (4086122041, {"degree": 4}),
        ("2^127 - 1", {"degree": 2}),
        *swept(
            *(
                (field, {"representation": name, "target": target})
                for field in ("2^61 - 1", "brainpoolP256r1", "P-521")
                for name in ("mont", "pmns", "rns")
                for target in HOST_TARGETS
            )
        ),
    ],
)
def test_wide_reduction_takes_any_length(field, options):
    for lanes in both(load(WIDE, field=field, **options)):
        check_wide(lanes, options.get("degree", 1))


@sweep
@pytest.mark.parametrize("target", HOST_TARGETS)
def test_wide_reduction_in_a_single_base(target):
    for lanes in both(load(WIDE, field=sbmm.find_prime(208, 52).p, representation="sbmm", target=target)):
        check_wide(lanes)


def check_scalars(library):
    rng = random.Random(2)
    for lanes in (Scalars(library, 1), Scalars(library, 8)):
        n = lanes.p
        for pairs in lanes.chunks(zip(samples(rng, n, 40), samples(rng, n, 40), strict=True)):
            a, b = zip(*pairs, strict=True)
            assert lanes.apply("mul", a, b) == [x * y % n for x, y in pairs]
            assert lanes.apply("sub", a, b) == [(x - y) % n for x, y in pairs]
            assert lanes.apply("inv", a) == [x and pow(x, -1, n) for x in a]
            roots = lanes.apply("sqrt", lanes.apply("sqr", a))
            assert all(root in (x, n - x) for root, x in zip(roots, a, strict=True))
        refused = lanes.new()
        assert lanes.from_bytes(refused, lanes.encode([n] * lanes.count))
        assert lanes.get(refused) == [0] * lanes.count
        check_wide(lanes)
    for lanes in both(library):  # The two fields share their bodies, but must not share their code.
        assert lanes.apply("sqr", [lanes.p - 2] * lanes.count) == [4] * lanes.count


SCALAR_CALLS = {
    prefix + name
    for prefix in ("", "sc_")
    for name in ("from_bytes", "mul", "sub", "sqr", "inv", "sqrt", *WIDE)
}


@pytest.mark.parametrize(
    ("curve", "options"),
    [
        ("brainpoolP160r1", {}),
        *swept(
            *(
                (curve, {"target": target})
                for curve in ("P-256", "P-521", "BLS12-381", "JubJub", "Curve25519")
                for target in HOST_TARGETS
            )
        ),
        *swept(*(("Pallas", {"representation": name}) for name in ("pmns", "rns"))),
    ],
)
def test_scalars_are_integers_modulo_the_order(curve, options):
    check_scalars(load(SCALAR_CALLS, curve=curve, features=["group"], **options))


@pytest.mark.parametrize(("p", "a", "b", "order"), [(43, 1, 14, 43), (251, 1, 4, 271)])
def test_the_order_may_be_the_prime_or_longer_than_it(tmp_path, p, a, b, order):
    spec, _ = tiny_curve(tmp_path, "Weierstrass", p, a, b)
    assert curves.load(spec).order == order
    check_scalars(load(SCALAR_CALLS, curve=spec, features=["group"]))


def test_every_field_function_exists_for_scalars_and_the_data_links(tmp_path):
    built = pmns.compile(curve="brainpoolP160r1", name="k", target=NATIVE[0], features=["group"])
    built.write(tmp_path)
    functions = built.manifest["functions"]
    names = {
        group: {
            name.replace("sc_", "", group == "scalar")
            for name in functions
            if functions[name]["group"] == group
        }
        for group in ("field", "scalar")
    }
    assert names["field"] == names["scalar"] and "x8_batch_inv" in names["scalar"]
    source = """#include "k.h"
        #include <stdio.h>
        int main(void) {
          fwrite(k_modulus, sizeof k_modulus, 1, stdout);
          fwrite(k_order, sizeof k_order, 1, stdout);
          fwrite(k_generator, sizeof k_generator, 1, stdout);
        }"""
    curve = curves.load("brainpoolP160r1")
    expected = b"".join(each.to_bytes(20, "big") for each in (curve.p, curve.order, *curve.generator))
    for language in ("c", "c++"):
        sources = "-x", language, "-", "-x", "none", tmp_path / "k.o"
        run("cc", "-Wall", "-Werror", f"-I{tmp_path}", *sources, "-o", tmp_path / "main", input=source)
        assert subprocess.check_output(tmp_path / "main") == expected


@pytest.mark.parametrize("compiler", ["gcc", "clang-19"])
def test_a_dropped_status_warns_only_when_asked(tmp_path, compiler):
    compile_only({"from_bytes", "sqr"}, field=101, name="k", target=NATIVE[0]).write(tmp_path)

    def complaints(body, *flags):
        source = f'#include "k.h"\nvoid f(k_fe *a, const uint8_t *in) {{ {body} k_sqr(a, a); }}\n'
        command = [compiler, "-std=c99", "-Wall", "-Wextra", "-pedantic", f"-I{tmp_path}", *flags]
        command += ["-x", "c", "-c", "-", "-o", tmp_path / "f.o"]
        return subprocess.run(command, input=source, capture_output=True, text=True, check=True).stderr

    assert complaints("k_from_bytes(a, in);") == ""
    assert "ignoring return value" in complaints("k_from_bytes(a, in);", "-DPMNS_WARN_UNUSED_STATUS")
    assert complaints("if (k_from_bytes(a, in)) return;", "-DPMNS_WARN_UNUSED_STATUS") == ""


def test_a_formula_keeps_a_name_that_a_later_built_in_has(tmp_path):
    formula = tmp_path / "from_bytes_wide.txt"
    formula.write_text("inputs high, low\noutputs x\nx = 16*high + low\n")
    built = pmns.compile([formula], field=101, name="k", target=NATIVE[0])
    assert "the built-in k_from_bytes_wide is left out" in built.summary
    for lanes in both(built.load()):
        assert lanes.apply("from_bytes_wide", [2] * lanes.count, [3] * lanes.count) == [35] * lanes.count


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"field": 101, "features": ["group"]}, "--with group needs --curve"),
        (
            {"curve": "Ed25519", "features": ["ecdsa"]},
            "needs a Weierstrass curve, but `Ed25519` is in Edwards",
        ),
    ],
)
def test_a_feature_that_cannot_be_had_is_refused(options, message):
    with pytest.raises(pmns.InputError, match=message):
        pmns.compile(**options)
