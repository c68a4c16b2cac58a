"""The C functions of kernels that take arrays. Each runs once, in the variant that holds an N_vec."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pmns._mlir import ir
from pmns.abi import kernels
from pmns.abi.elementwise import COUNT
from pmns.abi.function import CFunction, Parameter
from pmns.abi.singles import Same, Singles
from pmns.base.errors import InputError
from pmns.ir import types
from pmns.trace import Bytes, Element, Kernel, Pointer, Public, Scratch, Secret, Secrets, Vector, places
from pmns.trace.annotations import Leaf
from pmns.trace.arrays import load_public, on_stack, store_public
from pmns.trace.program import current, operation

SCRATCH = Parameter("scratch", "space", output=True)


def _parameter(leaf: Leaf) -> Parameter:
    name, member = f"{'out' if leaf.output else 'in'}_{leaf.name}", kernels.member(leaf)
    length = leaf.length and f"in_{leaf.length}"
    if leaf.kind is Vector:
        return Parameter(name, "vector", output=leaf.output, length=length, member=member)
    if leaf.kind is Secrets and leaf.width:
        size = leaf.width // 8
        return Parameter(name, "buffer", 0, leaf.output, "integer", size, False, length=length, member=member)
    return SCRATCH if leaf.kind is Scratch else kernels.parameter_of(leaf)


def _results(kernel: Kernel) -> list[Parameter]:
    return [kernels.parameter("out", *each) for each in kernel.outputs]


def _parameters(kernel: Kernel) -> tuple[Parameter, ...]:
    own = [_parameter(leaf) for leaf in kernel.leaves if leaf.kind is not Scratch]
    counted = any(leaf.is_array and not leaf.length for leaf in kernel.leaves)
    return (
        *_results(kernel),
        *sorted(own, key=lambda each: not each.output),
        *[COUNT] * counted,
        *[SCRATCH] * any(leaf.kind is Scratch for leaf in kernel.leaves),
    )


def _run(kernel: Kernel, singles: Singles, arguments: Sequence[Any]) -> tuple[Pointer, Scratch]:
    """Gives the byte that is set if an index was outside its array, and the scratch space."""
    named = {each.name: value for each, value in zip(_parameters(kernel), arguments, strict=True)}
    store_public(fault := on_stack(1), 0, 1)
    scratch = Scratch(named.get(SCRATCH.name), fault)

    def for_all_lanes(place: Bytes) -> Bytes:
        return Bytes(place.base, 0, 0)

    def argument(leaf: Leaf) -> Any:
        parameter = _parameter(leaf)
        value, count = named[parameter.name], named.get(parameter.length or COUNT.name, 0)
        if leaf.kind is Vector:
            return Vector(Vector.at(value, count).base, count, fault, leaf.output)
        if leaf.kind is Secrets:
            return Secrets(value, count, fault, leaf.output, leaf.width or 0)
        if leaf.kind is Secret:
            return for_all_lanes(value).read(int(parameter.size))
        return singles.load(value, 0) if leaf.kind is Element else scratch if leaf.kind is Scratch else value

    with current().masking_shifts():
        results = kernels.run(kernel, [*map(argument, kernel.leaves)])
    for parameter, result in zip(_results(kernel), results, strict=True):
        if isinstance(result, Secret):
            for_all_lanes(named[parameter.name]).write(result, int(parameter.size))
        else:
            singles.store(named[parameter.name], 0, result)
    return fault, scratch


def _trace_apart(kernel: Kernel, symbol: str, public: bool) -> tuple[dict[str, ir.Value], ir.Value]:
    """Traces a copy that is never run. Gives its arguments by name, and the size of its scratch space."""
    program, parameters = current(), _parameters(kernel)
    found: list[tuple[dict[str, ir.Value], ir.Value]] = []

    def argument(parameter: Parameter, value: ir.Value) -> Any:
        if parameter.kind == "size":
            return Public(value)
        return Bytes(Pointer(value), 0, 0) if parameter.kind == "bytes" else Pointer(value)

    def body(values: Sequence[ir.Value]) -> list[ir.Value]:
        _, scratch = _run(kernel, Same(0), [*map(argument, parameters, values)])
        found.append((dict(zip((each.name for each in parameters), values, strict=True)), scratch.size.value))
        return []

    kinds = [program.word if each.kind == "size" else types.pointer() for each in parameters]
    program.define(symbol, kinds, body, public=public)
    return found[0]


def define_bare(kernel: Kernel, symbol: str) -> None:
    """Adds a public function for the checks to read."""
    arguments, size = _trace_apart(kernel, symbol, public=True)
    _steps(kernel, size, {*arguments.values()})


def _steps(kernel: Kernel, size: ir.Value, arguments: set[ir.Value]) -> list[ir.Operation]:
    """The ops that compute `size` from the arguments, in order."""
    needed, waiting = set(arguments), [size]
    while waiting:
        if (value := waiting.pop()) not in needed:
            needed.add(value)
            if not ir.OpResult.isinstance(value) or not value.owner.name.startswith("arith."):
                raise InputError(
                    f"{places.definition(kernel.body)}{kernel.name}: the size of scratch space must follow "
                    "from counts and Public parameters by arithmetic alone, with no loop or @function"
                )
            waiting += value.owner.operands
    block = next(iter(arguments)).owner
    return [op.operation for op in block if len(op.results) == 1 and op.results[0] in needed]


@dataclass(frozen=True, eq=False)
class _Measure:
    """The body of a function that repeats only the kernel's arithmetic on the size of its scratch space."""

    kernel: Kernel

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return tuple(each for each in _parameters(self.kernel) if each.kind == "size")

    def __call__(self, *sizes: Public) -> Public:
        arguments, size = _trace_apart(self.kernel, "measured", public=False)
        own = {arguments[each.name]: given.value for each, given in zip(self.parameters, sizes, strict=True)}
        for op in _steps(self.kernel, size, {*arguments.values()}):
            attributes = {each.name: each.attr for each in op.attributes}
            own[op.result] = operation(
                op.name, [op.result.type], [own[x] for x in op.operands], attributes
            ).result
        return Public(own[size])


def functions(kernel: Kernel) -> list[CFunction]:
    def body(singles: Singles, *arguments: Any) -> Public:
        return load_public(_run(kernel, singles, arguments)[0], 1)

    parameters, measure = _parameters(kernel), _Measure(kernel)
    doc = f"{kernel.doc}\nReturns 0, or 1 if an index was outside its array; the results then mean nothing."
    wipe = any(leaf.width and not leaf.output for leaf in kernel.leaves)
    own = CFunction(
        kernel.name, parameters, doc, body, "int", "array_kernel", reaches_singles=True, wipe=wipe
    )
    if SCRATCH in parameters:
        doc = f"The size of the scratch space of {kernel.name}, on the path in use."
        name = f"{kernel.name}_scratch_bytes"
        size = CFunction(name, measure.parameters, doc, measure, "size_t", "array_kernel")
        return [replace(own, needs=(name,)), size]
    return [own]
