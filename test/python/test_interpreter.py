"""The interpreter's Python face. test/Interpreter has the pass, and test/Runner each op."""

import random

import pmns
import pytest
from fuzzing import Ring, interpret
from harness import compile_only
from pmns._mlir import ir
from pmns.ir import pipelines
from pmns.ir.attributes import context
from pmns.mlir.interpreter import Bytes, Endless, Fault, Interpreter, Lanes, Undefined, Values, Words

MULADD = """!f = !modarith.elem<{}>
module attributes {{modarith.representation = #mont.system<p = 101, radix = 28, limbs = 1>}} {{
func.func @f(%a: !f, %b: !f) -> !f {{
  %0 = modarith.mul %a, %b : !f
  %1 = modarith.add %0, %a : !f
  return %1 : !f
}}
}}"""
SQUARE = """func.func @f(%to: !modarith.ptr, %from: !modarith.ptr, %bytes: i64) {
  %place = modarith.advance %from by %bytes of i8
  %0 = modarith.load %place : !modarith.elem<101>
  %1 = modarith.square %0 : !modarith.elem<101>
  modarith.store %1, %to : !modarith.elem<101>
  return
}"""


def parse(text, passes=None):
    module = ir.Module.parse(text, context())
    if passes:
        pipelines.run(module, passes)
    return module


@pytest.mark.parametrize(
    "ring", [Ring(2**64 - 59), Ring(2**521 - 1), Ring(2**127 - 1, 2, 2**127 - 2), Ring(101, 5, 2)]
)
def test_fields_agree_with_python(ring):
    rng, extension = random.Random(0), f", degree = {ring.m}, nonresidue = {ring.b}" * (ring.m > 1)
    interpreter = Interpreter(parse(MULADD.format(f"{ring.p}{extension}")))
    for _ in range(200):
        a, b = ring.random(rng), ring.random(rng)
        expected = ring.value_of(("+", ("*", "a", "b"), "a"), {"a": a, "b": b})
        if ring.m == 1:
            (a,), (b,), (expected,) = a, b, expected
        assert interpreter.run("f", [a, b]).results == [expected]


def test_encoded_values_are_given_as_elements_or_words():
    interpreter = Interpreter(parse(MULADD.format(101), "mont-plan"), lanes=2)
    outcome = interpreter.run("f", [Lanes((3, 4)), Words((2 * 2**28 % 101,))])
    assert outcome.results == [Lanes((9, 12))] and outcome.checked >= 6
    with pytest.raises(
        Fault, match="operand 0 of @f passes its bound: the value is 202, above 201, in lane 1"
    ):
        interpreter.run("f", [Lanes((3, Words((202,)))), 1])


def test_buffers():
    interpreter, both = Interpreter(parse(SQUARE)), Values([7])
    assert interpreter.run("f", [Values([None, None]), Values([2, 3], stride=24), 24]).buffers == [
        [9, None],
        [2, 3],
    ]
    assert interpreter.run("f", [both, both, 0]).buffers == [[49], [49]]
    assert interpreter.run("f", [Bytes(9), Bytes((5).to_bytes(8, "little")), 0]).buffers[0] == [
        25,
        *bytes(7),
        None,
    ]


def test_it_keeps_its_own_copy():
    module = parse(MULADD.format(101))
    interpreter = Interpreter(module)
    pipelines.run(module, "mont-pipeline")
    del module
    assert interpreter.run("f", [2, 3]).results == [8]


def test_a_dropped_term_is_shown_with_operands():
    source = Interpreter(parse(MULADD.format(101)))
    planned = Interpreter(parse(MULADD.format(101), "mont-plan"))
    tally = planned.try_out("f", 20, against=source)
    assert (tally.calls, tally.skipped, tally.share) == (20, 0, 1) and tally.checked >= 60
    dropped = Interpreter(parse(MULADD.format(101).replace("return %1", "return %0"), "mont-plan"))
    with pytest.raises(Fault, match=r"^line 3: @f\(\d+, \d+\) gives \d+, but should give \d+$"):
        dropped.try_out("f", against=source)


def test_each_kind_of_fault_has_its_class():
    divide = "func.func @f(%a: i64) -> i64 {\n %0 = arith.divui %a, %a : i64\n return %0 : i64 }"
    with pytest.raises(Undefined, match=r"^line 2: 'arith.divui' op divides 0 by zero\n"):
        Interpreter(parse(divide)).run("f", [0])
    with pytest.raises(Endless, match="more than 1 steps"):
        Interpreter(parse(divide), steps=1).run("f", [1])
    with pytest.raises(Fault, match="offset 8 of a block of 8") as caught:
        Interpreter(parse(SQUARE)).run("f", [Values([1]), Values([1]), 8])
    assert type(caught.value) is Fault and isinstance(caught.value, pmns.InputError)


@pytest.mark.parametrize(
    ("misuse", "complaint"),
    [
        (lambda module: Interpreter(module, lanes=-1), "lanes must be in"),
        (lambda module: Interpreter(module, through="llvm"), "through must be limb or word"),
        (lambda module: Interpreter(module.body.operations[0]), "takes a module"),
        (lambda module: Interpreter(module).run("g", []), "there is no function @g"),
        (lambda module: Interpreter(module).run("f", [Bytes(2**40), Bytes(1), 0]), "a size must be in"),
        (lambda module: Interpreter(module).run("f", [Values([1], 4), Bytes(1), 0]), "a value takes 8"),
        (lambda module: Interpreter(module).run("f", [Bytes(8), Bytes(8), Lanes(())]), "has 0 lanes"),
        (lambda module: Interpreter(module).run("f", [Bytes(8), Bytes(b"\xff" * 8), 0]), "are no element"),
        (
            lambda module: Interpreter(module).try_out("f", against=Interpreter(module, lanes=2)),
            "as many lanes",
        ),
    ],
)
def test_misuse(misuse, complaint):
    with pytest.raises(Fault, match=complaint):
        misuse(parse(SQUARE))


def test_deep_calls_are_refused():
    chain = [f"func.func @f{k}() {{ call @f{k + 1}() : () -> ()\n return }}" for k in range(300)]
    with pytest.raises(Fault, match="nested more than 256 deep"):
        Interpreter(parse("\n".join([*chain, "func.func @f300() { return }"]))).run("f0", [])


def test_x25519_gives_the_vector_of_rfc_7748():
    (module, *_) = compile_only({"x25519"}, curve="Curve25519", target="x86-64").modules
    scalar = bytes.fromhex("a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4")
    u = bytes.fromhex("e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c")
    for stage, through in ("modarith", None), ("planned", "word"), ("limb", None):
        interpreter = Interpreter(parse(module.ir(stage)), through=through)
        outcome = interpreter.run(f"{module.label}.x25519", [Bytes(32), Bytes(scalar), Bytes(u)])
        assert (
            bytes(outcome.buffers[0]).hex()
            == "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552"
        )
        assert (outcome.checked > 255 * 9) == (stage == "planned")


@pytest.mark.sweep
@pytest.mark.parametrize("target", ["x86-64", "avx2", "avx512-ifma", "aarch64"])
@pytest.mark.parametrize("representation", ["mont", "pmns", "rns"])
def test_a_curve_keeps_to_its_bounds(representation, target):
    built = compile_only(
        {"scalarmult", "inv", "sqrt"}, curve="P-256", representation=representation, target=target
    )
    assert interpret(built, 0, long=True).total() > 10**4
