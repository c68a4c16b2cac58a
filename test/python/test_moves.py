"""Gather and scatter, by each route between a path's two variants."""

import ctypes
import json
from functools import cache
from random import Random

import pmns
import pytest
import qemu
from harness import both, build_and_load, compile_only, fenced, samples
from pmns import mlir
from pmns.abi.manifest import Manifest
from pmns.check import moves
from pmns.check.cases import Mismatch
from pmns.check.directory import check_object
from pmns.trace import Element, kernel

ONLY = frozenset(
    kind + name for kind in ("", "sc_") for name in ("from_bytes", "to_bytes", "gather", "scatter")
)
BABY_BEAR = "15*2^27+1"
sweep = pytest.mark.sweep


def case(name, target, *marks, **options):
    return pytest.param(target, json.dumps(options), id=f"{name}-{target}", marks=marks)


CASES = [
    case("copy", "x86-64", field="2^127 - 1"),
    case("montgomery", "avx2", field="brainpoolP160r1"),
    case("montgomery", "avx512-ifma", field="P-256"),
    case("spare-bit", "avx2", field="2^255 - 19"),
    case("spare-bits", "avx512-ifma", field="2^130 - 5"),
    case("packed-transposed", "avx512-ifma", field="brainpoolP192r1", representation="pmns"),
    case("relayed", "avx2", field="2^89 - 1", representation="pmns"),
    case("whole-extension", "avx2", field=BABY_BEAR, degree=4),
    case("split-extension", "avx2", field="2^127 - 1", degree=2, representation="mont"),
    case("scalars", "avx2", curve="brainpoolP160r1", features=["group"]),
    *(
        case(f"{field}-{degree}-{name}", target, sweep, field=field, degree=degree, representation=name)
        for target in ("x86-64", "avx2", "avx512", "avx512-ifma")
        for field, degree, names in (
            ("3", 1, "auto"),
            ("2^64 - 59", 1, "auto pmns"),
            ("2^127 - 1", 2, "auto pmns rns"),
            ("2^127 - 1", 3, "auto"),
            ("secp256k1", 1, "auto rns"),
            ("P-521", 1, "auto mont"),
            ("2^448 - 2^224 - 1", 1, "auto"),
            ("brainpoolP512r1", 1, "auto"),
            ("BLS12-381", 2, "auto"),
            ("2^61 - 1", 5, "auto"),
            (BABY_BEAR, 40, "auto"),
        )
        for name in names.split()
    ),
]


@cache
def loaded(target, options):
    """A product keeps an extension's packed coefficients a whole register apart, as in a whole object."""
    only = ONLY | {"mul"} if "degree" in options else ONLY
    return build_and_load(only, (), target, name="k", **json.loads(options))


@pytest.mark.parametrize(("target", "options"), CASES)
def test_extreme_forms_keep_their_values(target, options):
    build, library = loaded(target, options)
    manifest = Manifest.from_json(build.manifest)
    least = 2 * moves.EXTREME_FORMS * len(manifest.group("lanes"))
    assert moves.run(library, manifest, manifest.paths[0], Random(0)) >= least > 0


@pytest.mark.parametrize(("target", "options"), CASES[:7])
def test_they_agree_with_bytes_and_read_no_further_than_their_operand(target, options):
    one, eight = both(loaded(target, options)[1])
    values = samples(Random(1), one.p, 8)
    together, apart = eight.new(), one.new(8)
    eight.gather(together, fenced(b"".join(one.put([value]).raw for value in values)))
    assert eight.get(together) == values
    eight.scatter(apart, fenced(eight.put(values).raw))
    assert [one.get(ctypes.byref(apart, i * one.size))[0] for i in range(8)] == values


def test_python_moves_elements_and_scalars():
    library = loaded(*CASES[9].values)[1]
    values = [3**i for i in range(90, 98)]
    for type, make, read in (
        ("fe", library.element, library.integer),
        ("sc", library.scalar, library.residue),
    ):
        together = library.gather(list(map(make, values)), type)
        assert list(map(read, library.scatter(together, type))) == values
    with pytest.raises(pmns.InputError, match="eight buffers"):
        library.gather([library.element(1)] * 7)
    with pytest.raises(pmns.InputError, match=r"x8_scatter takes \d+ bytes, not 24"):
        library.scatter(library.element(1))
    with pytest.raises(pmns.InputError, match="no built-in x8_ge_scatter"):
        library.scatter(together, "ge")


def test_one_system_needs_no_arithmetic():
    build, _ = loaded(*CASES[5].values)
    text = build.ir("modarith", "x8_gather")
    body = text[text.index(".x8_gather(") :].partition("return")[0]
    assert "modarith.write" in body and "!modarith.elem" not in body


@pytest.mark.parametrize("representation", ["auto", "pmns"])
def test_every_path_passes_the_check(representation):
    """The paths share variants, and yet pair them differently."""
    build = compile_only(ONLY, field="2^89 - 1", representation=representation, name="k", target="auto")
    report = check_object(Manifest.from_json(build.manifest), build.files["k.o"])
    assert [row for row in report.rows if row.result == "FAIL"] == []
    assert report.notes == []


@pytest.mark.parametrize(
    "options", [pytest.param(each.values[1], marks=[sweep] * (i != 1)) for i, each in enumerate(CASES[:7])]
)
def test_aarch64(tmp_path, options):
    build = compile_only(ONLY, name="k", target="aarch64", **json.loads(options))
    manifest, machine = Manifest.from_json(build.manifest), qemu.Machine(tmp_path, build.files["k.o"])
    assert check_object(manifest, build.files["k.o"]).passed
    width, stride = manifest.sizes.bytes, manifest.sizes.fe
    strings = [value.to_bytes(width) for value in samples(Random(2), manifest.p, 8)]
    place, out = machine.put(bytes(max(8 * stride, manifest.sizes.x8_fe)), 8), machine.put(bytes(16 * width))
    for i, string in enumerate(strings):
        machine.call("k_from_bytes", f"{place} + {i * stride}", machine.put(string))
    machine.call("k_x8_gather", place, place)
    machine.call("k_x8_to_bytes", out, place)
    machine.call("k_x8_scatter", place, place)
    for i in range(8):
        machine.call("k_to_bytes", f"{out} + {(8 + i) * width}", f"{place} + {i * stride}")
    machine.read(out, 16 * width)
    assert machine.run("aarch64") == [b"".join(2 * strings)]


def test_the_check_sees_a_wrong_move():
    build, library = loaded(*CASES[1].values)
    manifest = Manifest.from_json(build.manifest)

    class Skewed:
        """Its gather is right but for one bit."""

        def __getitem__(self, name):
            def call(r, a):
                library[name](r, a)
                ctypes.cast(r, ctypes.POINTER(ctypes.c_uint8))[8 * 3 + 5] ^= name == "x8_gather"

            return call

    with pytest.raises(Mismatch, match=r"x8_gather turned .* in lane 3 into"):
        moves.run(Skewed(), manifest, manifest.paths[0], Random(0))


@pytest.mark.parametrize("representation", ["mont", "pmns"])
def test_a_custom_plan_must_keep_their_values(representation):
    def double(module):
        for op in mlir.walk(module, mlir.modarith.StoreOp):
            with mlir.ir.InsertionPoint(op), op.location:
                op.operands[0] = mlir.modarith.AddOp(op.operands[0], op.operands[0]).result

    options = {"field": "2^89 - 1", "representation": representation, "target": "avx2"}
    for name in ("gather", "scatter")[: 1 + (representation == "pmns")]:
        with pytest.raises(pmns.InputError, match=f"changes what x8_{name} computes"):
            compile_only({name}, pipeline=[double, "plan"], **options)


def test_a_kernel_keeps_the_name():
    @kernel
    def gather(a: Element) -> Element:
        return a * a

    build = pmns.compile(field=101, kernels=[gather], target="x86-64", only=["gather", "x8_scatter"])
    groups = {name: entry["group"] for name, entry in build.manifest["functions"].items()}
    assert (groups["x8_gather"], groups["x8_scatter"]) == ("kernel", "lanes")
    assert build.load().function("gather")(12) == 43
