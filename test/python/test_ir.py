"""Facts that cross the C API as data, against MLIR's own parser and printer."""

import pytest
from pmns import InputError
from pmns._mlir import ir
from pmns.base.fields import Field
from pmns.ir import bounds, pipelines, types
from pmns.ir.attributes import context, layout
from pmns.ir.diagnostics import place_of

MONT = "#mont.system<p = 101, radix = 52, limbs = 1>"
RNS = "#rns.system<p = 101, width = 28, first = [1], second = [3, 5], montgomery(bajard_imbert, kawamura)>"
INTEGERS = [0, 1, -1, 127, 128, -128, -129, 2**63, -(2**63), 2**64 - 1, -(2**64), 2**521 - 1, -(3**900)]


def parsed(text):
    return ir.Type.parse(text, context())


@pytest.mark.parametrize("value", INTEGERS, ids=range(len(INTEGERS)))
def test_integers_keep_their_value(value):
    written = ir.Attribute.parse(f"#modarith<int {value}>", context())
    assert types.integer(value) == written
    assert types.integer_value(written) == value


def test_lists_of_integers():
    written = ir.Attribute.parse(f"#modarith<ints {INTEGERS}>", context())
    assert types.integers(INTEGERS) == written
    assert types.integer_values(written) == INTEGERS
    with pytest.raises(TypeError, match=r"expected a #modarith\.int$"):
        types.integer_value(written)
    with pytest.raises(TypeError, match=r"expected a #modarith\.ints"):
        types.integer_values(types.integer(1))


def test_types_are_built_and_inspected():
    extension, secret = types.element(Field(101, 4, 2)), types.secret(9)
    assert types.element(Field(2**255 - 19)) == parsed(f"!modarith.elem<{2**255 - 19}>")
    assert extension == parsed("!modarith.elem<101, degree = 4, nonresidue = 2>")
    assert secret == parsed("!modarith.secret<9>")
    every = [extension, secret, parsed(f"!mont.limbs<{MONT}>"), parsed(f"!mont.wide<{MONT}>")]
    assert [types.field_of(each) for each in every] == [Field(101, 4, 2), None, Field(101), Field(101)]
    assert [types.secret_width(each) for each in every] == [None, 9, None, None]
    assert [types.is_encoded(each) for each in every] == [False, False, True, True]
    assert types.pointer(secret) == parsed("!modarith.ptr<!modarith.secret<9>>")
    assert [types.pointee(each) for each in (types.pointer(secret), types.pointer(), secret)] == [
        secret,
        None,
        None,
    ]
    assert [types.is_wide(each) for each in every] == [False, False, False, True]


def test_bad_types_are_refused():
    with pytest.raises(InputError, match="X\\^2 - 4"):
        types.element(Field(101, 2, 4))
    with pytest.raises(InputError, match="bits, not 0"):
        types.secret(0)


def test_places():
    with context():
        odd = ir.Location.file('a":1:2 é.txt', 3, 4)
        assert place_of(odd) == place_of(ir.Location.name("x", odd)) == ('a":1:2 é.txt', 3, 4)
        assert place_of(ir.Location.unknown()) is None


def test_the_stages_are_the_named_pipeline():
    choice = pipelines.PipelineChoice(("rns", "mont"), "avx2", 4)
    named = pipelines.parse(f"rns-pipeline{choice.options}")
    assert pipelines.passes(choice) == named
    planning = [each.name for each in pipelines.passes(choice, after="simplified", through="planned")]
    assert {"modarith-to-rns", "modarith-to-mont", "rns-expand"} <= set(planning)
    with pytest.raises(ValueError, match="no representation"):
        pipelines.stages(choice._replace(dialects=("arith",)))


@pytest.mark.parametrize(
    ("system", "packed", "size", "parts"),
    [
        ("#mont.system<p = 101, radix = 24, limbs = 2>", False, 16, [range(2)]),
        (
            "#paff.system<p = 7, degree = 3, nonresidue = 2, word = 32, socle = 3, reduce = end>",
            True,
            64,
            [range(3)],
        ),
        (
            "#paff.system<p = 7, degree = 3, nonresidue = 2, word = 64, socle = 3, reduce = end>",
            False,
            48,
            [range(6)],
        ),
        (RNS, False, 24, [range(1), range(1, 3)]),
        (RNS, True, 128, [range(1), range(8, 10)]),
    ],
)
def test_layouts(system, packed, size, parts):
    assert layout(system, packed) == (size, tuple(parts))


def test_every_value_has_a_bound():
    text = f"""!l = !mont.limbs<{MONT}>
    func.func @f(%a: !l) {{
      %b = modarith.scale %a by 3 : !l
      %w = mont.square %a : !l -> !mont.wide<{MONT}>
      return
    }}"""
    module = ir.Module.parse(text, context())
    function = module.body.operations[0].operation
    (block,) = function.regions[0].blocks
    values = [block.arguments[0], block.operations[0].result, block.operations[1].result]
    proved = bounds.prove(function)
    a, b, w = (proved[value] for value in values)
    assert (a.entries[0], b.entries[0], w.entries[0]) == (201, 3 * 201, 201**2)
    assert [each.size for each in (a, b, w)] == pytest.approx([1, 3, 1])
    assert [each.is_reduced for each in (a, b, w)] == [True, False, False]
    assert a.text.startswith("value in [0, 1.99 p]")
    assert bounds.limits(a.system).element.size == (512 * 101 - 1) // 201

    unsound = ir.Module.parse(text.replace("square %a", "square %b"), context())
    with pytest.raises(InputError, match="may overflow"):
        bounds.prove(unsound.body.operations[0].operation)
    with pytest.raises(InputError, match="is no function"):
        bounds.prove(module.operation)
    with pytest.raises(TypeError, match="expected a representation"):
        bounds.limits(types.integer(1))
