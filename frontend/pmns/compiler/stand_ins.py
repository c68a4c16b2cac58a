"""Lets the interpreter of `modarith` run a module's functions over arrays.

A source and its plan are changed alike, so they still agree if they did.
"""

from typing import Any

from pmns._mlir import ir
from pmns.abi.singles import ITEM_BYTES
from pmns.compiler.lowering import Variant
from pmns.ir.operations import walk

_ADAPTED = ("modarith.carve", "modarith.alloca", "modarith.foreign_call")


def element_bytes(variant: Variant) -> int:
    """In the interpreter, which gives each coefficient whole words of 64 bits."""
    return 8 * variant.field.degree * -(-variant.field.p.bit_length() // 64)


def stretch(variant: Variant) -> int:
    """The interpreter needs up to so many times the bytes that the code sets aside for elements."""
    return -(-element_bytes(variant) // variant.size(1))


def _build(name: str, kind: ir.Type | None, *operands: ir.Value, **attributes: ir.Attribute) -> Any:
    """Gives its result, if it has one."""
    op = ir.Operation.create(name, [] if kind is None else [kind], list(operands), attributes)
    return None if kind is None else op.result


def _word(value: int) -> ir.Attribute:
    return ir.IntegerAttr.get(ir.IntegerType.get_signless(64), value)


def _constant(value: int) -> Any:
    return _build("arith.constant", ir.IntegerType.get_signless(64), value=_word(value))


def _times(value: ir.Value, factor: int) -> Any:
    return _build("arith.muli", value.type, value, _constant(factor))


def _copy_instead(call: ir.Operation) -> None:
    """The other module would convert each element. Here an `N_fe` is its plain integer already."""
    target, source, count = call.operands
    limits = [_constant(0), _times(count, call.attributes[ITEM_BYTES].value), _constant(1)]
    body = ir.Operation.create("scf.for", [], limits, regions=1).regions[0].blocks.append(count.type)
    with ir.InsertionPoint(body):
        byte = ir.TypeAttr.get(ir.IntegerType.get_signless(8))
        to, start = (
            _build("modarith.advance", each.type, each, body.arguments[0], element=byte)
            for each in (target, source)
        )
        value = _build("modarith.load_public", count.type, start, bytes=_word(1))
        _build("modarith.store_public", None, value, to, bytes=_word(1))
        _build("scf.yield", None)
    call.erase()


def adapt(module: ir.Operation, variant: Variant) -> None:
    factor = stretch(variant)
    for op in [op for op in walk(module) if op.name in _ADAPTED]:
        with op.context, ir.InsertionPoint(op), op.location:
            if op.name == "modarith.carve":
                op.operands[1] = _times(op.operands[1], factor)
            elif ITEM_BYTES in op.attributes:
                _copy_instead(op)
            elif any(
                use.owner.operation.name == "modarith.carve" for each in op.results for use in each.uses
            ):
                op.attributes["count"] = _word(factor * op.attributes["count"].value)
