"""Linking an object leaves a program's control-flow protection on."""

import re

import pytest
from harness import compile_only, run
from pmns.check.code import Code
from test_object import FREESTANDING, run_emulated


def linked_features(directory, architecture, *flags):
    (directory / "x.c").write_text("int x(void) { return 0; }\n")
    link = ["-shared", "-nostdlib", "-fuse-ld=lld-19", "-o", directory / "x.so"]
    run("clang-19", f"--target={architecture}-linux-gnu", *flags, directory / "x.c", directory / "k.o", *link)
    return re.search("feature: (.*)", run("llvm-readelf-19", "-n", directory / "x.so"))[1]


def test_x86_has_ibt_and_shadow_stacks(tmp_path):
    """With exports that dispatch, that wipe their stack, and that join two variants."""
    built = compile_only({"mul", "pow", "gather", "scalarmult_base"}, curve="brainpoolP160r1", name="k")
    built.write(tmp_path)
    assert linked_features(tmp_path, "x86_64", "-fcf-protection", "-Wl,-z,cet-report=error") == "IBT, SHSTK"
    exported = [function for function in Code(built.files["k.o"]).functions if function.exported]
    assert {function.instructions[0].text for function in exported} == {"endbr64"}


@pytest.mark.parametrize("representation", ["mont", "pmns"])
def test_aarch64_has_bti_and_pac_and_leaves_x18_alone(tmp_path, representation):
    options = {"curve": "brainpoolP256r1", "name": "k", "target": "aarch64", "representation": representation}
    built = compile_only(FREESTANDING, **options)
    built.write(tmp_path)
    flags = "-mbranch-protection=standard", "-Wl,-z,bti-report=error"
    assert linked_features(tmp_path, "aarch64", *flags) == "BTI, PAC"
    for function in Code(built.files["k.o"]).functions:
        texts = [each.text for each in function.instructions]
        assert texts[0] in ("bti c", "paciasp") or not function.exported
        assert not any(re.search(r"\b[xw]18\b", text) for text in texts)
        if any(re.match(r"st[rp] .*x30", text) for text in texts):
            assert "paciasp" in texts and "autiasp" in texts
    run_emulated(tmp_path, "aarch64", ["qemu-aarch64", "-cpu", "max,pauth-impdef=on"], *flags)
