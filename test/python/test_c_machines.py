"""The C targets on other machines and under sanitisers: values, constant time, and no library."""

import random
from dataclasses import replace
from functools import cache
from itertools import product

import bochs
import pmns
import pytest
from harness import FIELD, ROOT, compile_only, run, swept
from pmns.abi.manifest import Manifest
from pmns.check.cases import Suite
from pmns.check.execution import Tests as Cases
from pmns.curves import samples
from portable import TOOLCHAINS, TRAPS, Machine

DOUBLING = ROOT / "examples/jubjub-doubling/double.txt"
SUBJECTS = {
    "P-256": {"curve": "P-256", "features": ["ecdsa"]},
    "Curve25519": {"curve": "Curve25519"},
    "secp256k1": {"curve": "secp256k1"},
    "JubJub-pmns": {"curve": "JubJub", "representation": "pmns", "formulas": [DOUBLING]},
    "goldilocks-5": {"field": "2^64 - 2^32 + 1", "degree": 5},
    "babybear-4": {"field": 2013265921, "degree": 4},
}
EMULATED = [
    *((name, "c32") for name in ("arm-gcc", "arm-clang", "riscv64-gcc", "riscv64-clang")),
    *((name, "c64") for name in ("riscv64-gcc", "riscv64-clang")),
]


@cache
def built(subject, target):
    return pmns.compile(name="k", target=target, **SUBJECTS[subject])


@cache
def cases(subject):
    """Those of `pmns check`, but few of each function on points."""
    described = Manifest.from_json(built(subject, "c32").manifest)
    return [
        Suite(name, each[:: 1 + len(each) // 16] if described.functions[name].group != "field" else each)
        for name, each in Cases(described, b"", seed=1).suites
    ]


def test_a_field_as_wasm(tmp_path):
    small = compile_only(FIELD, field="P-256", target="c32", name="k")
    machine = Machine(tmp_path, small, "wasm", "-O1")
    assert bochs.check(machine, machine.manifest, Cases(machine.manifest, b"", seed=1).suites, "") > 1000


@pytest.mark.sweep
@pytest.mark.parametrize(("toolchain", "target"), [("wasm", "c32"), *EMULATED])
@pytest.mark.parametrize("subject", ["P-256", "Curve25519", "JubJub-pmns", "goldilocks-5"])
def test_values(tmp_path, subject, toolchain, target):
    machine = Machine(tmp_path, built(subject, target), toolchain, "-O2")
    assert set(machine.undefined) <= {"__stack_pointer", "__aeabi_unwind_cpp_pr0", "__aeabi_unwind_cpp_pr1"}
    assert bochs.check(machine, machine.manifest, cases(subject), target) > 1000


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("toolchain", "target", "sanitiser"),
    [("clang", "c64", "address"), ("clang", "c32", "memory"), ("arm-clang", "c32", "")],
)
@pytest.mark.parametrize("subject", SUBJECTS)
def test_sanitisers_find_nothing(tmp_path, subject, toolchain, target, sanitiser):
    """On Arm, addresses and sizes have 32 bits."""
    own = [f"-fsanitize={sanitiser}"] * bool(sanitiser)
    machine = Machine(tmp_path, built(subject, target), toolchain, "-O0", *TRAPS, sanitiser=own)
    few = [Suite(name, each[:3]) for name, each in cases(subject)]
    assert bochs.check(machine, machine.manifest, few, target) > 50
    for name, entry in machine.manifest.functions.items():  # Nothing is added to a null pointer.
        if any(each.name == "count" for each in entry.parameters):
            single = name in ("vec_dot", "vec_fill") or name.endswith("_many")
            room = machine.put(bytes(4096))
            machine.call(name, *(room * (single and each.kind != "size") for each in entry.parameters))
    machine.run()


@pytest.mark.sweep
@pytest.mark.parametrize("toolchain", ["wasm", "arm-gcc"])
def test_sizes_that_pass_32_bits(tmp_path, toolchain):
    only = {"vec_bytes", "ntt_table_bytes", "ntt_prepare"}
    machine = Machine(
        tmp_path,
        compile_only(only, field="BLS12-381.order", features=["ntt"], target="c32", name="k"),
        toolchain,
        "-O1",
    )
    for call in (("vec_bytes", 5), ("vec_bytes", 2**27), ("ntt_table_bytes", 2**30), ("ntt_prepare", 0, 3)):
        machine.call(*call)
        machine.read_returned()
    assert [int.from_bytes(each, "little") for each in machine.run()] == [160, *[2**32 - 1] * 3]


def secret_calls(machine, rng, filler):
    """Calls each constant-time function of single values once. Their secrets are `filler` or random."""
    manifest, curve = (
        machine.manifest,
        machine.manifest.curve and machine.manifest.curve.over(machine.manifest.p),
    )

    def secret(size):
        return machine.put(bytes([filler]) * size if filler is not None else rng.randbytes(size))

    def argument(parameter):
        if parameter.kind in ("size", "mask"):
            return 2 if parameter.kind == "size" else rng.getrandbits(1) if filler is None else filler
        if parameter.output:
            return machine.put(bytes(1 << 14))
        if parameter.kind == "element":
            address = machine.put(bytes(1 << 14))
            if parameter.type == "ge":
                machine.call("ge_mul_base", address, secret(manifest.sizes.scalar_bytes))
            else:
                machine.call(
                    "sc_" * (parameter.type == "sc") + "from_bytes", address, secret(manifest.sizes.bytes)
                )
            return address
        if parameter.holds == "point" and filler is None:  # The others are no points.
            x, y = samples.random_point(curve, rng)
            point = b"".join(each.to_bytes(manifest.sizes.bytes, "big") for each in (x, y))
            return machine.put((2 * point).ljust(512))
        return secret(512)

    for name, entry in manifest.functions.items():
        if entry.lanes == 1 and entry.group != "vec" and not entry.variable_time:
            machine.call(name, *map(argument, entry.parameters))


def traces(machine):
    found = set()
    for seed, filler in enumerate((0, 255, None, None)):
        secret_calls(machine, random.Random(seed), filler)
        found.add(machine.trace())
    return found


@pytest.mark.sweep
@pytest.mark.parametrize("level", ["-O2", "-Os"])
@pytest.mark.parametrize(("toolchain", "target"), EMULATED)
@pytest.mark.parametrize("subject", ["P-256", "Curve25519", "JubJub-pmns", "goldilocks-5"])
def test_traces_do_not_depend_on_secrets(tmp_path, subject, toolchain, target, level):
    ((blocks, _),) = traces(Machine(tmp_path, built(subject, target), toolchain, level))
    assert blocks > 5000


@pytest.mark.sweep
def test_a_trace_shows_a_branch(tmp_path):
    sound = compile_only(FIELD, field="P-256", target="c32", name="k")
    source = sound.files["k.c"].replace(
        b"return b ^ (mask & (a ^ b));", b"volatile u64 x = b; if (mask) x = a; return x;"
    )
    leaking = replace(sound, files={**sound.files, "k.c": source})
    assert len(traces(Machine(tmp_path, leaking, "riscv64-gcc", "-O2"))) > 1


@pytest.mark.parametrize(
    ("toolchain", "target", "level"),
    [
        ("clang", "c64", "-O1"),
        *swept(*product(("gcc", "clang"), ("c32", "c64"), ("-O0", "-Os", "-O2", "-O3"))),
    ],
)
def test_no_branch_or_address_depends_on_a_secret(tmp_path, toolchain, target, level):
    needed = {"scalarmult", "scalarmult_base", "scalarmult_batch", "x25519"}
    compile_only(needed, curve="Curve25519", name="k", target=target).write(tmp_path)
    run(*TOOLCHAINS[toolchain].compiler, level, "-I.", bochs.SOURCES / "undefined.c", "k.c", cwd=tmp_path)
    run("valgrind", "-q", "--error-exitcode=1", tmp_path / "a.out")


@pytest.mark.sweep
@pytest.mark.parametrize("level", ["-Og", "-Os", "-O2", "-O3"])
@pytest.mark.parametrize("toolchain", ["gcc", "clang"])
@pytest.mark.parametrize("target", ["c32", "c64"])
def test_the_stack_is_wiped(tmp_path, target, toolchain, level):
    whole = built("secp256k1", target)
    whole.write(tmp_path)
    run(
        *TOOLCHAINS[toolchain].compiler,
        level,
        "-I.",
        bochs.SOURCES / "wipe.c",
        "k.c",
        "-Wl,-z,now",
        cwd=tmp_path,
    )
    states = [line.split()[0] for line in run(tmp_path / "a.out").splitlines()]
    assert states == ["clean"] * 6 + ["residue"]
