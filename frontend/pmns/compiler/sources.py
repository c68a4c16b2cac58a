"""Formula files and `.mlir` files as kernels."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from pmns import formula
from pmns._mlir import ir
from pmns.base.errors import InputError
from pmns.base.textfile import printable, read_text
from pmns.ir import types
from pmns.ir.attributes import context
from pmns.ir.diagnostics import explain
from pmns.ir.operations import walk
from pmns.library import invert, power
from pmns.trace import Element, Field, Kernel
from pmns.trace.program import call, current

# MLIR's parser recurses on brackets, and reads a number in quadratic time.
MAX_BRACKETS = 256
MAX_DIGITS = 5000
_TOKEN = re.compile(r'//.*|"(?:[^"\\\n]|\\.)*"|->|>=|(?P<open>[(\[{<])|(?P<close>[)\]}>])|(?P<number>\d\w*)')

OPERATIONS: dict[str, Callable[..., Element]] = {
    "add": operator.add,
    "sub": operator.sub,
    "neg": operator.neg,
    "mul": operator.mul,
    "inv": invert,
}


def _kernel(
    path: Path, inputs: Sequence[str], outputs: Sequence[str], body: Callable[..., tuple[Element, ...]]
) -> Kernel:
    name = re.sub("[^A-Za-z0-9_]", "_", path.stem)
    doc = f"The formula of {printable(path.name)}."
    return Kernel(name, tuple((n, None) for n in inputs), tuple((n, None) for n in outputs), body, doc)


def _from_formula(source: formula.Formula) -> Kernel:
    def body(*inputs: Element) -> tuple[Element, ...]:
        values: list[Element] = []
        for step in source.steps:
            operands = [values[index] for index in step.operands]
            with ir.Location.file(printable(source.path.name), step.line, step.column):
                if step.op == "input":
                    values.append(inputs[step.value])
                elif step.op == "constant":
                    values.append(Element.of(step.value))
                elif step.op == "polynomial":
                    values.append(Element.from_coefficients([source.steps[i].value for i in step.operands]))
                elif step.op == "pow":
                    values.append(power(operands[0], step.value))
                else:
                    values.append(OPERATIONS[step.op](*operands))
        return tuple(values[index] for index in source.results)

    return replace(_kernel(source.path, source.inputs, source.outputs, body), formula=source)


def _require_limits(path: Path, text: str) -> None:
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
        raise InputError(f"{printable(str(path))}:{line}: {problem}")


def _parse(path: Path, text: str) -> ir.Module:
    name = printable(str(path))
    try:
        located = ir.Module.parse(text, context()).operation.get_asm(enable_debug_info=True)
    except ir.MLIRError as error:
        raise explain(error, name) from None
    # The bindings call parsed text "-", and the passes' errors should name the file.
    return ir.Module.parse(
        located.replace('loc("-":', f"loc({ir.StringAttr.get(name, context())}:"), context()
    )


def _symbol(function: ir.Operation) -> str:
    return str(function.attributes["sym_name"].value)


def _callees(function: ir.Operation) -> Iterator[str]:
    return (op.attributes["callee"].value for op in walk(function) if op.name == "func.call")


def _entry(path: Path, module: ir.Module) -> ir.Operation:
    """The only public function, or the one named as the file is."""
    functions = [op.operation for op in module.body]
    for function in functions:
        if function.name != "func.func" or len(function.regions[0].blocks) != 1:
            raise InputError(
                f"{path}: only functions with a body may stand at the top level, not {function.name}"
            )
    try:
        TopologicalSorter({_symbol(f): list(_callees(f)) for f in functions}).prepare()
    except CycleError as cycle:
        raise InputError(
            f"{path}: @{printable(cycle.args[1][0])} is recursive, so its stack has no bound"
        ) from None
    public = [f for f in functions if "sym_visibility" not in f.attributes]
    chosen = public if len(public) == 1 else [f for f in public if _symbol(f) == path.stem]
    if not chosen:
        raise InputError(f"{path}: needs one public function, or one named @{printable(path.stem)}")
    return chosen[0]


def _from_mlir(
    path: Path, element: ir.Type, inputs: Sequence[str] | None, outputs: Sequence[str] | None
) -> Kernel:
    text = read_text(path)
    _require_limits(path, text)
    module = _parse(path, text)
    entry = _entry(path, module)
    symbol = _symbol(entry)
    signature = ir.FunctionType(entry.attributes["function_type"].value)
    for kind in (*signature.inputs, *signature.results):
        if kind != element:
            raise InputError(f"{path}: the function must take and return {element}, not {kind}")
    if not signature.results:
        raise InputError(f"{path}: the function returns nothing")

    def names(flag: str, given: Sequence[str] | None, letter: str, count: int) -> Sequence[str]:
        if given is not None and (len(given) != count or len(set(given)) != count):
            raise InputError(f"{path}: {flag} must give {count} different names")
        return given or [f"{letter}{i}" for i in range(count)]

    def body(*operands: Element) -> tuple[Element, ...]:
        program = current()
        if body not in program.traced:
            program.traced[body] = program.adopt(_parse(path, text), symbol)
        return tuple(map(Element, call(program.traced[body], [operand.value for operand in operands])))

    given = names("--inputs", inputs, "x", len(signature.inputs))
    return _kernel(path, given, names("--outputs", outputs, "y", len(signature.results)), body)


def load(
    path: Path,
    field: Field,
    constants: Mapping[str, Sequence[int]],
    inputs: Sequence[str] | None,
    outputs: Sequence[str] | None,
) -> tuple[Kernel, list[str]]:
    """Also notes on what was inferred."""
    if path.suffix.lower() == ".mlir":
        return _from_mlir(path, types.element(field), inputs, outputs), []
    source = formula.load(
        path,
        field.p,
        constants=constants,
        inputs=inputs,
        outputs=outputs,
        degree=field.degree,
        nonresidue=field.nonresidue,
    )
    return _from_formula(source), [f"{printable(path.name)}: {note}" for note in source.notes]
