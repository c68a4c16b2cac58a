"""What each routine must compute, and where its operands and results lie."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from pmns.abi.manifest import Manifest
from pmns.abi.routines import ArrayEntry, HolderEntry, ModuleEntry, RoutineEntry, SystemEntry
from pmns.prove import encodings
from pmns.prove.encodings.model import Bound, Encoding
from pmns.prove.meanings import Field, Meaning, Step

PACKED_WORDS = 8
EXPORTED: dict[str, Step] = {
    "add": ("add", [0, 1], []),
    "sub": ("sub", [0, 1], []),
    "neg": ("neg", [0], []),
    "mul": ("mul", [0, 1], []),
    "sqr": ("square", [0], []),
}


class Buffer(NamedTuple):
    """What one argument points to."""

    name: str
    size: int
    is_result: bool
    shape: object
    """A result may be in the place of an operand of the same shape."""


class Part(NamedTuple):
    """One value of a number system, in one lane."""

    encoding: Encoding
    places: Sequence[tuple[str, int]]
    """For each word, its buffer and its offset."""


Element = Sequence[Part]
"""It has several parts if it is of an extension whose coefficients are held apart."""


class Layout(NamedTuple):
    buffers: Sequence[Buffer]
    """In the order of the arguments."""
    operands: Sequence[Sequence[Element]]
    results: Sequence[Sequence[Element]]
    """Each has an element for each lane."""


@dataclass(frozen=True, eq=False)
class Statement:
    """For operands within the bounds of any one case, the results are within its other bounds, and stand for
    what `meaning` gives."""

    symbol: str
    convention: str
    path: int | None
    """The number of the path to take, if the function is exported."""
    meaning: Meaning
    cases: Sequence[Sequence[Bound]]
    module: ModuleEntry
    holders: Sequence[int]
    """Of the operands, and then of the results."""
    count: int = 0
    """If it is exported, how many elements a C type holds."""

    def layout(self) -> Layout:
        split = self.meaning.operands
        names = [*self.meaning.names, *(f"result {i + 1}" for i in range(len(self.holders) - split))]
        held = [self._held(name, holder, i >= split) for i, (name, holder) in enumerate(zip(names, self.holders, strict=True))]
        buffers = [buffer for own, _ in held[split:] + held[:split] for buffer in own]
        return Layout(buffers, [each for _, each in held[:split]], [each for _, each in held[split:]])

    def _held(self, name: str, number: int, is_result: bool) -> tuple[list[Buffer], list[Element]]:
        holder, lanes = self.module.holders[number], self.module.lanes
        encoding, arrays = _encoding(self.module, number), holder.arrays
        parts = self.meaning.field.degree // self.module.systems[holder.system].degree
        sizes = [_bytes(array, lanes) for array in arrays]
        names = [name] if len(arrays) == 1 else [f"{name}, array {i + 1}" for i in range(len(arrays))]

        def part(block: int, lane: int) -> Part:
            starts = [block * sizes[word.array] + (word.index * lanes + lane) * word.bits // 8 for word in encoding.words]
            return Part(encoding, [(names[word.array], start) for word, start in zip(encoding.words, starts, strict=True)])

        count = self.count or lanes
        elements: list[Element] = [[part(i // lanes * parts + k, i % lanes) for k in range(parts)] for i in range(count)]
        shapes = [(array.words, array.bits, array.doubles) for array in arrays]
        whole = [size * parts * count // lanes for size in sizes]
        return [Buffer(*each, is_result, shape) for *each, shape in zip(names, whole, shapes, strict=True)], elements


def _bytes(array: ArrayEntry, lanes: int) -> int:
    words = -(-array.words // PACKED_WORDS) * PACKED_WORDS if array.packed else array.words * lanes
    return words * array.bits // 8


_encodings: dict[str, Encoding] = {}


def _encoding(module: ModuleEntry, number: int) -> Encoding:
    holder = module.holders[number]
    system = module.systems[holder.system]
    key = repr((holder.type, holder.arrays, system.p, system.degree, system.parameters))
    if key not in _encodings:
        _encodings[key] = encodings.encoding(holder, system)
    return _encodings[key]


def outlined(module: ModuleEntry, routine: RoutineEntry) -> Statement:
    holders = [*routine.operands, *routine.results]
    system = module.systems[module.holders[holders[-1]].system]
    field = Field(int(system.p), system.degree, int(system.nonresidue))
    meaning = Meaning(field, len(routine.operands), routine.steps, routine.returned)
    cases = [[tuple(module.bounds[number]) for number in case] for case in routine.cases]
    return Statement(routine.symbol, routine.convention, None, meaning, cases, module, holders)


def exported(manifest: Manifest, module: ModuleEntry, target: str, key: str) -> Iterator[Statement]:
    """The functions on the C type that this module holds on a path. `key` is x1 or x8."""
    path = [each.target for each in manifest.paths].index(target)
    for name, entry in manifest.functions.items():
        step = EXPORTED.get((entry.eight_of or name).removeprefix("sc_"))
        if not step or entry.group not in ("field", "scalar") or key != f"x{entry.lanes}":
            continue
        type, operands = entry.parameters[0].type, len(step[1])
        p, degree = manifest.modulus(type), manifest.degree if type == "fe" else 1
        own = [
            (number, system)
            for number, holder in enumerate(module.holders)
            if (system := module.systems[holder.system]).p == p and holder.type in encodings.ELEMENTS
        ]
        number, system = max(own, key=lambda each: each[1].degree == degree)
        meaning = Meaning(Field(p, degree, int(manifest.nonresidue or 0)), operands, [step], [operands])
        cases = [[tuple(module.bounds[system.reduced])] * (operands + 1)]
        yield Statement(f"{manifest.name}_{name}", "system", path, meaning, cases, module, [number] * (operands + 1), entry.lanes)
