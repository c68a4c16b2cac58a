"""`pmns.load` runs an object as a linker would place it, or refuses it."""

import json
import platform
import shutil
import sys

import pmns
import pytest
from harness import BASELINE, ROOT, run
from test_constant_time import assemble

on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="the code is for x86-64")

# Holes of a few pages are filled first. Each later mapping then lies far from the one before.
BESIDE_LARGE_ARRAYS = """
import mmap, sys, numpy, pmns
kept = []
for gibibytes in (4, 3, 2, 4):
    kept += [numpy.zeros(gibibytes << 30, numpy.uint8), pmns.load(sys.argv[1])]
    print(kept[-1].function("mul")(6, 7))
    kept += [mmap.mmap(-1, 4096) for _ in range(50)]
"""


def test_sections_stay_together_beside_large_arrays(tmp_path):
    pmns.compile(field="brainpoolP256r1", name="bp", only=["mul"]).write(tmp_path)
    assert run(sys.executable, "-c", BESIDE_LARGE_ARRAYS, tmp_path / "bp.json").split() == ["42"] * 4


def small(directory, target=BASELINE, **options):
    pmns.compile(name="field", only=["mul"], target=target, **{"field": 2**61 - 1, **options}).write(
        directory
    )
    return directory / "field.json"


@pytest.mark.parametrize("other", [{"field": 2**61 - 31}, {"representation": "rns"}])
def test_another_build_of_the_same_name_is_refused(tmp_path, other):
    manifest = small(tmp_path / "own")
    shutil.copy(small(tmp_path / "other", **other).with_suffix(".o"), tmp_path / "own")
    with pytest.raises(pmns.InputError, match=r"field\.o: it is not the object of field\.json"):
        pmns.load(manifest)


@on_x86
@pytest.mark.parametrize("other", [{"field": 2**61 - 31}, {"field": 2**64 - 59}, {"representation": "rns"}])
def test_so_it_is_beside_a_manifest_that_has_no_hash(tmp_path, other):
    record = json.loads((ROOT / "test/released/0.1.0/objects/field.json").read_text())
    manifest = small(tmp_path, "auto", **other)
    kept = json.loads(manifest.read_text())["functions"].keys() & record["functions"].keys()
    record |= {"functions": {name: record["functions"][name] for name in kept}, "formulas": {}}
    manifest.write_text(json.dumps(record))
    with pytest.raises(pmns.InputError, match="it is not the object"):
        pmns.load(manifest)


@on_x86
@pytest.mark.parametrize(
    ("architecture", "text", "message"),
    [
        ("x86_64", "f: movl $table, %eax\n.section .rodata\ntable: .zero 8", "out of range"),
        (
            "x86_64",
            "f: leaq table+0x7fffffff(%rip), %rax\n.bss\ntable: .zero 8\n.text\n.long table - . - 0x7fffffff",
            "out of range",
        ),
        ("x86_64", "f: call fmod", "needs the symbol 'fmod'"),
        ("aarch64", "f: ret", "another architecture"),
    ],
)
def test_what_cannot_be_linked_is_refused(tmp_path, architecture, text, message):
    manifest = small(tmp_path)
    manifest.with_suffix(".o").write_bytes(assemble(architecture, f".globl f\n{text}\n"))
    with pytest.raises(pmns.InputError, match=message):
        pmns.load(manifest)


def test_a_truncated_object_is_refused(tmp_path):
    manifest = small(tmp_path)
    code = manifest.with_suffix(".o").read_bytes()
    for size in (0, 3, 64, len(code) // 2, len(code) - 1):
        manifest.with_suffix(".o").write_bytes(code[:size])
        with pytest.raises(pmns.InputError, match=r"field\.o: "):
            pmns.load(manifest)
