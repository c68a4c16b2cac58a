"""What each routine must compute, and within which bounds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pmns.abi.manifest import Manifest, Opaque
from pmns.abi.routines import HolderEntry, ModuleEntry, RoutineEntry, SystemEntry
from pmns.prove import encodings
from pmns.prove.encodings.model import Bound, Encoding
from pmns.prove.meanings import Field, Meaning, Step

EXPORTED: dict[str, Step] = {
    "add": ("add", [0, 1], []),
    "sub": ("sub", [0, 1], []),
    "neg": ("neg", [0], []),
    "mul": ("mul", [0, 1], []),
    "sqr": ("square", [0], []),
}


@dataclass(frozen=True, eq=False)
class Statement:
    """For operands within the bounds of any one case, the results are within its other bounds, and stand for
    what `meaning` gives."""

    symbol: str
    convention: str
    meaning: Meaning
    cases: Sequence[Sequence[Bound]]
    module: ModuleEntry
    holders: Sequence[int]
    """Of the operands, and then of the results."""
    paths: Sequence[int] = ()
    """If it is exported, the numbers of those on which this module holds its C type."""
    count: int = 0
    """If it is exported, how many elements that type holds."""

    def held(self, index: int) -> tuple[HolderEntry, SystemEntry]:
        holder = self.module.holders[self.holders[index]]
        return holder, self.module.systems[holder.system]

    def encoding(self, index: int) -> Encoding:
        return encodings.encoding(*self.held(index))

    def type(self, index: int) -> str:
        """Equal for values whose words mean the same."""
        holder, system = self.held(index)
        return repr((holder.type, holder.arrays, system.p, system.degree, system.parameters))


def _outlined(module: ModuleEntry, routine: RoutineEntry) -> Statement:
    holders = [*routine.operands, *routine.results]
    system = module.systems[module.holders[holders[-1]].system]
    field = Field(int(system.p), system.degree, int(system.nonresidue))
    meaning = Meaning(field, len(routine.operands), routine.steps, routine.returned)
    cases = [[tuple(map(int, module.bounds[number])) for number in case] for case in routine.cases]
    return Statement(routine.symbol, routine.convention, meaning, cases, module, holders)


class Export(NamedTuple):
    """An exported function that has a statement. Its name alone says what it must compute."""

    name: str
    step: Step
    field: Field
    use: str
    """The key of the variant that holds its operands."""
    elements: int


def exports(manifest: Manifest) -> list[Export]:
    found = []
    forms = {form.prefix + name: (name, form.type) for form in manifest.word_forms or () for name in EXPORTED}
    for name, entry in manifest.functions.items():
        type: Opaque
        if entry.group == "words" and name in forms:
            (operation, type), use = forms[name], "words"
        elif entry.group in ("field", "scalar"):
            operation, use = (entry.eight_of or name).removeprefix("sc_"), f"x{entry.lanes}"
            type = "fe" if entry.group == "field" else "sc"
        else:
            continue
        if operation in EXPORTED:
            degree = manifest.degree if type == "fe" else 1
            field = Field(manifest.modulus(type), degree, int(manifest.nonresidue or 0))
            found.append(Export(name, EXPORTED[operation], field, use, entry.lanes))
    return found


def _exported(manifest: Manifest, module: ModuleEntry) -> Iterator[Statement]:
    for name, step, field, use, elements in exports(manifest):
        paths = [i for i, path in enumerate(manifest.paths) if (path.target, use) in module.serves]
        own = [
            (system.degree, number, system.reduced)
            for number, holder in enumerate(module.holders)
            if (system := module.systems[holder.system]).p == field.p
            and system.degree in (1, field.degree)
            and holder.type in encodings.ELEMENTS
        ]
        if paths and own:
            (_, holder, reduced), count = max(own), len(step[1])
            meaning, bound = Meaning(field, count, [step], [count]), tuple(map(int, module.bounds[reduced]))
            cases, holders = [[bound] * (count + 1)], [holder] * (count + 1)
            yield Statement(
                f"{manifest.name}_{name}", "system", meaning, cases, module, holders, paths, elements
            )


def unstated(manifest: Manifest, modules: Sequence[ModuleEntry]) -> list[tuple[str, str]]:
    """The exported functions and paths that should have a statement, but that no module tells of."""
    stated = {
        (each.symbol, i) for module in modules for each in _exported(manifest, module) for i in each.paths
    }
    wanted = (
        (f"{manifest.name}_{each.name}", i) for each in exports(manifest) for i in range(len(manifest.paths))
    )
    return [(symbol, manifest.paths[i].target) for symbol, i in wanted if (symbol, i) not in stated]


def of_module(manifest: Manifest, module: ModuleEntry) -> list[Statement]:
    return [*_exported(manifest, module), *(_outlined(module, routine) for routine in module.routines)]
