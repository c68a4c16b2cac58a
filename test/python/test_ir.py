"""Facts that cross the C API as data, against MLIR's own parser and printer."""

import pytest
from pmns import InputError
from pmns._mlir import ir
from pmns.ir import types
from pmns.ir.attributes import context
from pmns.ir.diagnostics import place_of

MONT = "#mont.system<p = 101, radix = 52, limbs = 1>"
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
    extension, secret = types.element(101, 4, 2), types.secret(9)
    assert types.element(2**255 - 19) == parsed(f"!modarith.elem<{2**255 - 19}>")
    assert extension == parsed("!modarith.elem<101, degree = 4, nonresidue = 2>")
    assert secret == parsed("!modarith.secret<9>")
    every = [extension, secret, parsed(f"!mont.limbs<{MONT}>"), parsed(f"!mont.wide<{MONT}>")]
    assert [types.field_of(each) for each in every] == [(101, 4, 2), None, (101, 1, 0), (101, 1, 0)]
    assert [types.secret_width(each) for each in every] == [None, 9, None, None]
    assert [types.is_encoded(each) for each in every] == [False, False, True, True]
    assert [types.is_wide(each) for each in every] == [False, False, False, True]


def test_bad_types_are_refused():
    with pytest.raises(InputError, match="must be an odd prime, not 100"):
        types.element(100)
    with pytest.raises(InputError, match="bits, not 0"):
        types.secret(0)


def test_places():
    with context():
        odd = ir.Location.file('a":1:2 é.txt', 3, 4)
        assert place_of(odd) == place_of(ir.Location.name("x", odd)) == ('a":1:2 é.txt', 3, 4)
        assert place_of(ir.Location.unknown()) is None
