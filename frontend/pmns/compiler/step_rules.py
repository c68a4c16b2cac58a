"""What a Python step may not do, because the proof of bounds and the summary would not see it.

docs/passes.md states the same.
"""

from graphlib import TopologicalSorter
from typing import NamedTuple

from pmns._mlir import ir
from pmns.base.textfile import printable
from pmns.compiler.lowering import Variant
from pmns.ir import pipelines, types
from pmns.ir.attributes import REPRESENTATION, attribute
from pmns.ir.diagnostics import place_of
from pmns.ir.operations import is_public, recursive_function, symbol_of, walk

VARIABLE_TIME = "modarith.variable_time"
_CONTROL = frozenset({"func.call", "func.return", "scf.for", "scf.if", "scf.yield"})
_MIXES_LANES = frozenset({"modarith.merge_lanes", "modarith.spread_lane"})
_FOR_ARRAYS = frozenset(
    f"modarith.{name}"
    for name in ("shuffle", "carve", "load_rows", "store_rows", "load_public", "store_public", "prefetch")
)
"""They mix lanes, or escape the proof that memory holds one type. So a step may only keep or move them."""


class Interface(NamedTuple):
    """What the rest of the object relies on."""

    signatures: dict[str, ir.Type]
    """Of the public functions."""
    variable_time: dict[str, str]
    """Those whose timing shows a secret, each with a place."""
    for_arrays: dict[str, frozenset[str]]
    """For each function, those ops and the functions of other modules that it can reach."""
    marks: dict[str, ir.Attribute]
    """The module's attributes, which the lowering reads."""


def _public(module: ir.Module) -> list[ir.Operation]:
    return [function.operation for function in module.body if is_public(function)]


def _for_arrays(module: ir.Module) -> dict[str, frozenset[str]]:
    found: dict[str, set[str]] = {}
    callees: dict[str, set[str]] = {}
    for function in module.body:
        own, called = found.setdefault(name := symbol_of(function), set()), callees.setdefault(name, set())
        for op in walk(function):
            if (kind := op.name) == "func.call":
                called.add(op.attributes["callee"].value)
            elif kind == "modarith.foreign_call":
                own.add(f"a call of {printable(op.attributes['callee'].value)}")
            elif kind in _FOR_ARRAYS:
                own.add(kind)
    for name in TopologicalSorter(callees).static_order():
        found[name].update(*(found[each] for each in callees[name]))
    return {name: frozenset(each) for name, each in found.items()}


def interface(module: ir.Module) -> Interface:
    """The analysis of secrecy is run anew, for a step could have changed its marks."""
    for function in _public(module):
        if VARIABLE_TIME in function.attributes:
            del function.attributes[VARIABLE_TIME]
    pipelines.run(module, "analyse-secrecy")
    stated, functions = module.operation.attributes, _public(module)
    return Interface(
        {symbol_of(each): each.attributes["function_type"].value for each in functions},
        {
            symbol_of(each): each.attributes[VARIABLE_TIME].value
            for each in functions
            if VARIABLE_TIME in each.attributes
        },
        _for_arrays(module),
        {each.name: each.attr for each in stated if each.name in (REPRESENTATION, "modarith.compact")},
    )


def _type_fault(kind: ir.Type, variant: Variant, encoded: bool) -> str | None:
    if (pointee := types.pointee(kind)) is not None:
        return _type_fault(pointee, variant, encoded)
    if (system := types.system_of(kind)) is not None:
        known = any(system == attribute(each.attribute) for each in variant.systems)
        return None if known else "a number system that is not the module's"
    if types.field_of(kind):
        return f"the type {kind} after the conversion" if encoded else None
    public = isinstance(kind, ir.IntegerType) and kind.is_signless and 0 < kind.width <= 64
    if public or isinstance(kind, ir.IndexType) or types.secret_width(kind) or kind == types.pointer():
        return None
    return f"the type {kind}"


def _op_fault(op: ir.Operation, dialects: frozenset[str]) -> str | None:
    if op.name not in _CONTROL and op.name.partition(".")[0] not in dialects:
        return f"{op.name}, which is not allowed in a plan"
    if op.name in _MIXES_LANES or "modarith.uniform" in op.attributes:
        return f"{op.name}, which mixes the lanes"
    if op.name == "arith.select" and (types.field_of(op.result.type) or types.secret_width(op.result.type)):
        return "arith.select on secrets, in place of modarith.select"
    return None


def _at(op: ir.Operation, fault: str) -> str:
    place = place_of(op.location)
    return f"leaves {fault}{f', at {printable(place.file)}:{place.line}' if place else ''}"


def _content_fault(module: ir.Module, variant: Variant, encoded: bool) -> str | None:
    dialects = frozenset({"modarith", "arith", *variant.pipeline_choice.dialects})
    seen: set[ir.Type] = set()
    for function in (each.operation for each in module.body):
        if function.name != "func.func":
            return f"leaves {function.name} outside every function: build ops inside `with mlir.before(op):`"
        if len(function.regions[0].blocks) != 1:
            return f"leaves @{printable(symbol_of(function))} without a body of one block"
        kinds = list(function.regions[0].blocks[0].arguments.types)
        for op in walk(function):
            if fault := _op_fault(op, dialects):
                return _at(op, fault)
            kinds += op.results.types
            if "element" in op.attributes and isinstance(op.attributes["element"], ir.TypeAttr):
                kinds.append(op.attributes["element"].value)
            for kind in set(kinds) - seen:
                if fault := _type_fault(kind, variant, encoded):
                    return _at(op, fault)
            seen.update(kinds)
            kinds.clear()
    if (recursive := recursive_function(module)) is not None:
        return f"makes @{printable(recursive)} recursive, so its stack has no bound"
    return None


def fault(module: ir.Module, before: Interface, variant: Variant, *, encoded: bool) -> str | None:
    """The first rule that a step has broken. `encoded` says that no conversion is yet to come."""
    if found := _content_fault(module, variant, encoded):
        return found
    after = interface(module)
    for name in sorted(before.marks.keys() | after.marks.keys()):
        if after.marks.get(name) != before.marks.get(name):
            advice = ": give another number system with --params" * (name == REPRESENTATION)
            return f"changes {printable(name)}{advice}"
    for name, signature in before.signatures.items():
        if name not in after.signatures:
            return f"removes the public function @{name}"
        if after.signatures[name] != signature:
            return f"changes the signature of the public function @{name}"
    if added := after.signatures.keys() - before.signatures.keys():
        return f"adds the public function @{printable(min(added))}: make it private"
    for name, place in after.variable_time.items():
        if name not in before.variable_time:
            where = f", at {printable(place)}" if place else ""
            return f"makes @{name} variable-time: a declassified value reaches a branch or an address{where}"
    for name in before.signatures:
        if added_ops := after.for_arrays[name] - before.for_arrays[name]:
            return f"adds {min(added_ops)} to @{name}: it is allowed only where the source has one"
    return None
