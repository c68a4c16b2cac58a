"""An `.mlir` file as a formula: in `modarith`, or planned. docs/mlir-files.md says what it may hold."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pmns._mlir import ir
from pmns.base.errors import InputError
from pmns.base.fields import Field
from pmns.base.textfile import printable, read_text
from pmns.ir import pipelines, types
from pmns.ir.attributes import REPRESENTATION, field_held_by
from pmns.ir.diagnostics import place_of
from pmns.ir.interpreter import Endless, Interpreter
from pmns.ir.operations import is_public, make_private, recursive_function, symbol_of, types_in, walk
from pmns.ir.parsing import drop_foreign_attributes, parse

EXTENSION = "modarith.extension"
INPUTS, OUTPUTS = "modarith.inputs", "modarith.outputs"
LOWER_DIALECTS = ("limb", "word", "llvm")


@dataclass(frozen=True, eq=False)
class Listing:
    path: Path
    text: str
    entry: str
    """The function that is the formula."""
    field: Field
    is_split: bool
    """Whether the function takes and returns each element as its coefficients."""
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    systems: tuple[ir.Attribute, ...]
    """Those of its types if it is planned, and otherwise those that the module states."""
    is_planned: bool
    ops: frozenset[str]
    """The names of those that it holds."""

    @property
    def place(self) -> str:
        return printable(str(self.path))

    @property
    def name(self) -> str:
        return printable(self.path.name)

    @cached_property
    def prefix(self) -> str:
        """Of its functions' names in another module."""
        return f"imported.{hashlib.sha256(self.text.encode()).hexdigest()[:8]}."

    def module(self, *, lifted: bool) -> ir.Module:
        """The formula and what it calls: as they are written, or `lifted` to `modarith`."""
        module = _only(parse(self.text, self.place), self.entry)
        if lifted and self.is_planned:
            pipelines.run(module, pipelines.LIFTING)
        return module

    def prove(self) -> None:
        """The bounds of a planned file, as it stands."""
        if self.is_planned:
            pipelines.run(self.module(lifted=False), pipelines.PROOF)

    @property
    def meaning(self) -> str:
        """A file in `modarith`, with no number system, that computes the same."""
        module = self.module(lifted=True)
        if REPRESENTATION in module.operation.attributes:
            del module.operation.attributes[REPRESENTATION]
        return str(module)

    @cached_property
    def _interpreter(self) -> Interpreter:
        return Interpreter(self.module(lifted=True))

    def evaluate(self, operands: Sequence[Sequence[int]]) -> list[list[int]]:
        """By the interpreter, in `modarith`. Each element is all its coefficients."""
        m = self.field.degree
        if m > 1 and not self.is_split:
            return [*map(list, self._interpreter.run(self.entry, [*map(list, operands)]).results)]
        results = self._interpreter.run(self.entry, [part for each in operands for part in each]).results
        return [results[i : i + m] for i in range(0, len(results), m)]

    def is_within(self, steps: int) -> bool:
        """Whether a call runs at most so many ops. Only a variable-time formula may differ between calls."""
        interpreter = Interpreter(self.module(lifted=True), steps=steps)
        try:
            interpreter.try_out(self.entry, trials=1)
        except Endless:
            return False
        return True

    def copy_into(self, other: ir.Module, symbols: ir.SymbolTable, *, lifted: bool) -> ir.Operation:
        """Adds those functions to a module, as private ones. Returns the formula."""
        module = self.module(lifted=lifted)
        functions = {symbol_of(op): op.operation for op in module.body}
        for number, (name, function) in enumerate(functions.items()):
            for user in functions.values():
                ir.SymbolTable.replace_all_symbol_uses(name, f"{self.prefix}{number}", user)
            ir.SymbolTable.set_symbol_name(function, f"{self.prefix}{number}")
            make_private(function)
        copies = {name: each.clone(ip=ir.InsertionPoint(other.body)) for name, each in functions.items()}
        for function in copies.values():
            symbols.insert(function)
        return copies[self.entry].operation


def is_listing(path: Path) -> bool:
    return path.suffix.lower() == ".mlir"


def _at(op: ir.Operation, problem: object) -> InputError:
    place = place_of(op.location)
    return InputError(f"{place.file}:{place.line}: {problem}" if place else str(problem))


def _entry(name: str, stem: str, module: ir.Module) -> str:
    """The only public function, or the one named as the file is."""
    for op in walk(module.operation):
        if (dialect := op.name.partition(".")[0]) in LOWER_DIALECTS:
            raise _at(
                op,
                f"{op.name} is not allowed in a formula: at the {dialect} level no bound can be proved, "
                "so give the IR as it was before encoded-to-limb",
            )
    functions = [op.operation for op in module.body]
    for function in functions:
        if function.name != "func.func" or len(function.regions[0].blocks) != 1:
            raise InputError(
                f"{name}: only functions with a body may stand at the top level, not {function.name}"
            )
    if (recursive := recursive_function(module)) is not None:
        raise InputError(f"{name}: @{printable(recursive)} is recursive, so its stack has no bound")
    public = [symbol_of(f) for f in functions if is_public(f)]
    if len(public) != 1 and stem not in public:
        raise InputError(f"{name}: needs one public function, or one named @{printable(stem)}")
    return public[0] if len(public) == 1 else stem


def _only(module: ir.Module, entry: str) -> ir.Module:
    for op in module.body:
        if symbol_of(op) != entry:
            make_private(op.operation)
    pipelines.run(module, "symbol-dce")
    drop_foreign_attributes(module)
    return module


def fields_of(module: ir.Module) -> dict[ir.Type, Field]:
    """Of each type of elements that the module uses, encoded or not."""
    found = {}
    for kind, op in types_in(module.operation).items():
        try:
            field = types.field_of(kind)
        except InputError as error:  # The modulus of a hand-written type may be no prime.
            raise _at(op, error) from None
        if field:
            found[kind] = field
    return found


def _planned_systems(name: str, module: ir.Module) -> tuple[ir.Attribute, ...]:
    """One for each field, or none if the module is in `modarith`."""
    fields, uses = fields_of(module), types_in(module.operation)
    if not any(map(types.is_encoded, fields)):
        return ()
    systems: dict[Field | None, ir.Attribute] = {}
    for kind, field in fields.items():
        if (system := types.system_of(kind)) is None:
            raise _at(uses[kind], f"{kind} has no number system, though other values have: convert them all")
        if systems.setdefault(field, system) != system:
            raise _at(uses[kind], f"this is a second number system for {field}")
    for stated in _stated_systems(module):
        if systems.get(field_held_by(stated), stated) != stated:
            raise InputError(f"{name}: {REPRESENTATION} states another system than the types have")
    return tuple(systems.values())


def _stated_systems(module: ir.Module) -> tuple[ir.Attribute, ...]:
    if REPRESENTATION not in module.operation.attributes:
        return ()
    stated = module.operation.attributes[REPRESENTATION]
    entries = ir.ArrayAttr(stated) if ir.ArrayAttr.isinstance(stated) else [stated]
    return tuple(dict.fromkeys(filter(field_held_by, entries)))


def _signature_field(function: ir.Operation, signature: ir.FunctionType) -> Field:
    if not signature.results:
        raise _at(function, "the function returns nothing")
    for kind in (*signature.results, *signature.inputs):
        if not types.field_of(kind) or types.is_wide(kind):
            shown = "a product that awaits its reduction" if types.is_wide(kind) else kind
            raise _at(function, f"the function must take and return field elements, not {shown}")
        if kind != signature.results[0]:
            raise _at(function, f"the function must take and return {signature.results[0]}, not {kind}")
    field = types.field_of(signature.results[0])
    assert field
    return field


def _split_from(function: ir.Operation, signature: ir.FunctionType, base: Field) -> Field | None:
    """The extension whose coefficients the function takes, as `split-extensions` records it."""
    if EXTENSION not in function.attributes:
        return None
    try:
        degree, nonresidue = types.integer_values(function.attributes[EXTENSION])
        types.element(field := Field(base.p, degree, nonresidue))
    except (TypeError, ValueError, InputError):
        raise _at(function, f"{EXTENSION} takes the degree and the nonresidue of an extension") from None
    if base.degree > 1 or len(signature.inputs) % degree or len(signature.results) % degree:
        raise _at(function, f"the function must take and return {degree} coefficients for each element")
    return field if degree > 1 else None


def _names(function: ir.Operation, key: str, letter: str, count: int) -> tuple[str, ...]:
    if key not in function.attributes:
        return tuple(f"{letter}{i}" for i in range(count))
    stated = function.attributes[key]
    entries = list(ir.ArrayAttr(stated)) if ir.ArrayAttr.isinstance(stated) else [stated]
    words = [ir.StringAttr(each).value_bytes for each in entries if ir.StringAttr.isinstance(each)]
    names = tuple(word.decode() for word in words if re.fullmatch(rb"\w+", word))
    if not len(entries) == len(set(names)) == count:
        raise _at(function, f"{key} must list {count} different names, of letters, digits and underscores")
    return names


def read(path: Path) -> Listing:
    return of_text(path, read_text(path))


def of_text(path: Path, text: str) -> Listing:
    """The bounds of a planned file are not yet proved."""
    name = printable(str(path))
    module = parse(text, name)
    entry = _entry(name, path.stem, module)
    pipelines.run(_only(module, entry), "verify-kernel")
    planned = _planned_systems(name, module)
    function = ir.SymbolTable(module.operation)[entry].operation
    signature = ir.FunctionType(function.attributes["function_type"].value)
    field = _signature_field(function, signature)
    extension = _split_from(function, signature, field)
    parts = extension.degree if extension else 1
    return Listing(
        path,
        text,
        entry,
        extension or field,
        is_split=extension is not None,
        inputs=_names(function, INPUTS, "x", len(signature.inputs) // parts),
        outputs=_names(function, OUTPUTS, "y", len(signature.results) // parts),
        systems=planned or _stated_systems(module),
        is_planned=bool(planned),
        ops=frozenset(op.name for op in walk(module.operation)),
    )
