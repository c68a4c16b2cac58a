"""`pmns check` passes the functions over arrays, and fails each fault that is planted in them."""

import copy
import json
import re
from functools import cache

import pytest
from harness import NATIVE, compile_only, swept
from pmns import curves
from pmns.abi.manifest import Manifest
from pmns.base.errors import InputError
from pmns.base.schema import Big
from pmns.check import secrets
from pmns.check.code import Code
from pmns.check.consistency import require_consistent
from pmns.check.directory import check_object
from pmns.check.execution import Tests as Cases
from pmns.ir import targets
from pmns.trace import Element, Public, Vector, kernel, repeat
from test_constant_time import assemble

needs_x86 = pytest.mark.skipif("x86-64" not in NATIVE, reason="changes and runs x86-64 code")
BABYBEAR = 15 * 2**27 + 1
CONVERSIONS = {"from_bytes", "to_bytes", "vec_bytes", "vec_from_bytes", "vec_to_bytes"}
TRANSFORMS = {"ntt", "intt", "ntt_prepare", "ntt_table_bytes"}


@kernel
def cube(x: Element) -> Element:
    return x**3


@kernel
def endless(x: Element, n: Public) -> Element:
    return repeat(n | 2**62, lambda _, y: y * y, x)


@kernel
def total(a: Vector) -> Element:
    return repeat(a.count, lambda i, x: x + a[i], Element.of(0))


@cache
def field_object(target):
    names = ("mul", "neg", "sqr", "sub", "sqrt", "select", "dot", "fill", "from_u64", "cube", "endless")
    only = {*CONVERSIONS, *TRANSFORMS, *(f"vec_{name}" for name in names), "cube", "endless", "total"}
    options = {"field": BABYBEAR, "features": ["ntt"], "kernels": [cube, endless, total]}
    return compile_only(only, name="f", target=target, emit=["asm"], **options)


@cache
def curve_object():
    only, options = {"from_bytes", "to_bytes", "msm_vartime", "msm_scratch_bytes"}, {"features": ["msm"]}
    return compile_only(only, curve="brainpoolP160r1", name="f", target=NATIVE[0], emit=["asm"], **options)


def described(built):
    return Manifest.from_json(json.loads(built.files["f.json"]))


def planted(built, **faults):
    """The object, with some instructions at the start of each of these functions."""
    text = built.files["f.s"]
    text = text if isinstance(text, str) else text.decode()
    for name, code in faults.items():
        text, count = re.subn(rf"^f_{name}:.*", rf"\g<0>\n{code}", text, flags=re.M)
        assert count == 1
    return assemble(targets.BY_NAME[built.manifest["paths"][0]["target"]].architecture, text)


def own_vec(record, **changes):
    return {"parameters": record["paths"][0]["x8"]["parameters"], "lanes": 4, "element_bytes": 4, **changes}


def problems(built, content):
    return Cases(described(built), content, seed=0).run(0).problems


def test_the_report_says_what_was_compared_and_what_was_not():
    built = field_object(NATIVE[0])
    report = check_object(described(built), built.files["f.o"])
    assert report.passed and report.notes == [
        "Only compared between lanes and paths, having no formula: cube.",
        "No test of values: endless, x8_endless, total, vec_endless.",
    ]


@needs_x86
def test_each_wrong_function_is_named():
    faults = {
        "vec_mul": ("cmpq $31, %rcx; jne 1f; decq %rcx; 1:", r"it (gave \(\w+\) as r\[30\]|left words)"),
        "vec_neg": ("movb $0, -1(%rdi)", "a write went outside its buffer"),
        "vec_sqr": (
            "cmpq %rdi, %rsi; jne 1f; incq %rdx; 1:",
            "in place: it changed an element past the count",
        ),
        "vec_sub": ("cmpq %rdi, %rdx; jne 1f; movq %rsi, %rdx; 1:", r"in place: it gave"),
        "vec_sqrt": ("testq %rcx, %rcx; jne 1f; movl $1, %eax; retq; 1:", "it returned 1, not 0"),
        "vec_select": ("testq %r8, %r8; je 1f; notb (%rcx); 1:", "it wrote to its input take_b"),
        "vec_dot": ("movq %rsi, %rdx", r"it gave \(\w+\) as r\[0\]"),
        "vec_cube": ("shrq %rdx", "it (gave|left words)"),
        "ntt": ("cmpq $12, %rcx; jne 1f; xorl %eax, %eax; retq; 1:", f"it returned 0, not {2**27}"),
        "intt": ("cmpq $8192, %rcx; jne 1f; shrq %rcx; 1:", "it (gave|left words)"),
    }
    built = field_object("x86-64")
    found = problems(built, planted(built, **{name: code for name, (code, _) in faults.items()}))
    by_name = {each.partition("(")[0]: each for each in found}
    assert sorted(by_name) == sorted(faults)
    assert [name for name, (_, problem) in faults.items() if not re.search(problem, by_name[name])] == []


@needs_x86
@pytest.mark.parametrize(
    ("function", "code", "problem"),
    [
        ("vec_from_u64", "movb (%rsi, %rdx, 8), %al", "crashed in vec_from_u64: Segmentation fault"),
        ("ntt_table_bytes", "cmpq $512, %rdi; jne 1f; shrq %rdi; 1:", "crashed in ntt: Segmentation fault"),
    ],
)
def test_an_access_past_the_end_is_a_crash(function, code, problem):
    built = field_object("x86-64")
    assert problems(built, planted(built, **{function: code})) == [problem]


def test_a_transform_is_compared_with_the_manifests_root():
    built = field_object(NATIVE[0])
    manifest = described(built)
    manifest.ntt.generator = Big(31**3)
    found = Cases(manifest, built.files["f.o"], seed=0).run(0).problems
    assert [each.partition("(")[0] for each in found] == ["ntt", "intt"]


def test_a_sum_of_multiples_passes_and_is_exempt_by_its_name_alone():
    built = curve_object()
    report = check_object(described(built), built.files["f.o"])
    assert report.passed and report.notes == ["Variable-time by name, and exempt: f_msm_vartime."]
    renamed = Manifest.from_json(json.loads(json.dumps(built.manifest).replace("msm_vartime", "msm")))
    code = Code(built.files["f.o"].replace(b"f_msm_vartime\0", b"f_msm\0vartime\0"))
    verdict = secrets.constant_time(renamed, code)
    assert not verdict.exempt and any("depends on a secret" in each for each in verdict.problems)


@needs_x86
@pytest.mark.parametrize(
    ("code", "problem"),
    [
        # It drops the last point if the first two are one.
        ("cmpq $2, %rcx; jb 1f; movq (%rdx), %rax; cmpq 40(%rdx), %rax; jne 1f; decq %rcx; 1:", "it gave"),
        ("addq $4096, %r8", "crashed in msm_vartime"),
    ],
)
def test_a_wrong_sum_of_multiples_fails(code, problem):
    built = curve_object()
    (found,) = problems(built, planted(built, msm_vartime=code))
    assert problem in found


@pytest.mark.parametrize(
    "target", [NATIVE[0], *swept(*({each.name for each in targets.TARGETS} - {NATIVE[0]}))]
)
def test_what_an_array_holds_is_secret_and_its_address_is_not(target):
    built = field_object(target)
    assert secrets.constant_time(described(built), Code(built.files["f.o"])).problems == []
    if target == "aarch64":
        leak, registers = "ldr x9, [{}]; cbz x9, 1f; 1:", ("x1", "x2", "x3")
    else:
        leak, registers = "cmpb $0, ({}); je 1f; 1:", ("%rsi", "%rdx", "%rcx")
    places = {"vec_mul": 0, "vec_fill": 0, "vec_from_u64": 0, "total": 0, "ntt": 1, "vec_select": 2}
    leaky = planted(built, **{name: leak.format(registers[at]) for name, at in places.items()})
    found = secrets.constant_time(described(built), Code(leaky)).problems
    assert sorted(each.partition("+")[0] for each in found) == sorted(f"f_{name}" for name in places)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda record: record["ntt"].update(generator="4"), "ntt.generator"),
        (lambda record: record["ntt"].update(largest=2**28), "ntt.largest"),
        (lambda record: record["ntt"].update(largest=3), "ntt.largest"),
        (lambda record: record["paths"][0].update(vec=own_vec(record, lanes=3)), "number of lanes"),
        (lambda record: record["paths"][0].update(vec=own_vec(record, element_bytes=1)), "`element_bytes`"),
        (lambda record: record.pop("ntt"), "lacks `ntt`"),
        (lambda record: record["functions"]["vec_mul"].update(vec_of="add"), "`vec_of` of `vec_mul`"),
        (lambda record: record["functions"]["vec_mul"]["parameters"].pop(), "`vec_of` of `vec_mul`"),
        (lambda record: record["functions"]["ntt"].update(group="field"), "`group` of `ntt`"),
        (lambda record: record["functions"]["ntt"].update(group="msm"), "`curve`"),
        (lambda record: record["functions"]["total"]["parameters"][1].update(length="n"), "`length`"),
    ],
)
def test_the_manifests_keys_for_arrays_must_agree(change, message):
    change(record := copy.deepcopy(field_object(NATIVE[0]).manifest))
    with pytest.raises(InputError, match=message):
        require_consistent(Manifest.from_json(record))


@pytest.mark.sweep
@pytest.mark.parametrize("target", ["auto", "aarch64"])
@pytest.mark.parametrize(
    "options",
    [
        {"field": BABYBEAR, "features": ["ntt"]},
        {"field": BABYBEAR, "degree": 4, "features": ["ntt"]},
        {"field": 2**64 - 2**32 + 1, "degree": 2, "features": ["ntt"]},
        {"field": 2**64 - 2**32 + 1, "features": ["ntt"]},
        {"field": 2**31 - 1, "degree": 14, "features": ["ntt"]},
        {"field": 3329, "features": ["ntt"]},
        {"field": 7, "features": ["ntt"]},
        {"field": curves.load("BLS12-381").order, "features": ["ntt"], "representation": "rns"},
        {"curve": "BN254", "features": ["pairing", "msm", "ntt"]},
        {"curve": "Curve25519", "features": ["msm"]},
        {"curve": "Ed25519", "features": ["msm"]},
    ],
    ids=lambda options: "-".join(str(each)[:12] for each in options.values()),
)
def test_whole_objects_pass(options, target):
    built = compile_only(name="f", target=target, **options)
    report = check_object(described(built), built.files["f.o"])
    assert report.passed and not re.search("No test.*(vec_|ntt|msm)", str(report)), str(report)
