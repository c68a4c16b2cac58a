"""MLIR text that users wrote, as a module."""

import re

from pmns._mlir import ir
from pmns.base.errors import InputError
from pmns.ir.attributes import context
from pmns.ir.diagnostics import explain
from pmns.ir.operations import walk

# MLIR's parser recurses on brackets, and reads a number in quadratic time.
MAX_BRACKETS = 256
MAX_DIGITS = 5000
_OF_FUNC = ("sym_name", "sym_visibility", "function_type", "callee")
_TOKEN = re.compile(r'//.*|"(?:[^"\\\n]|\\.)*"|->|>=|(?P<open>[(\[{<])|(?P<close>[)\]}>])|(?P<number>\d\w*)')


def require_limits(text: str, name: str) -> None:
    depth = 0
    for token in _TOKEN.finditer(text):
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
        if depth > MAX_BRACKETS:
            problem = f"brackets are nested more than {MAX_BRACKETS} deep"
        elif token.lastgroup == "number" and len(token[0]) > MAX_DIGITS:
            problem = f"a number has more than {MAX_DIGITS} digits"
        else:
            continue
        line = text.count("\n", 0, token.start()) + 1
        raise InputError(f"{name}:{line}: {problem}")


def _is_ours(name: str) -> bool:
    return name.startswith("modarith.")


def _own_entries(entries: ir.Attribute) -> ir.DictAttr:
    return ir.DictAttr.get({e.name: e.attr for e in ir.DictAttr(entries) if _is_ours(e.name)}, context())


def drop_foreign_attributes(module: ir.Module) -> None:
    """MLIR would hand them to LLVM, where they can change a calling convention, unseen by any proof."""
    for op in walk(module.operation):
        for name in [entry.name for entry in op.attributes if not _is_ours(entry.name)]:
            if name in ("arg_attrs", "res_attrs") and op.name == "func.func":
                op.attributes[name] = ir.ArrayAttr.get([*map(_own_entries, op.attributes[name])], context())
            elif "." in name or (op.name.startswith("func.") and name not in _OF_FUNC):
                del op.attributes[name]


def parse(text: str, name: str) -> ir.Module:
    """Its errors, and those of any pass on it, name the file."""
    require_limits(text, name)
    try:
        located = ir.Module.parse(text, context()).operation.get_asm(enable_debug_info=True)
    except ir.MLIRError as error:
        raise explain(error, name) from None
    # The bindings call parsed text "-".
    return ir.Module.parse(
        located.replace('loc("-":', f"loc({ir.StringAttr.get(name, context())}:"), context()
    )
