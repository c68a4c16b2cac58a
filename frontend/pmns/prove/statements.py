"""What each routine must compute, and within which bounds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pmns.abi.manifest import Manifest
from pmns.abi.routines import ModuleEntry, RoutineEntry
from pmns.base.errors import InputError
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

    def encoding(self, index: int) -> Encoding:
        holder = self.module.holders[self.holders[index]]
        return encodings.encoding(holder, self.module.systems[holder.system])

    def type(self, index: int) -> str:
        """Equal for values whose words mean the same."""
        holder = self.module.holders[self.holders[index]]
        system = self.module.systems[holder.system]
        return repr((holder.type, holder.arrays, system.p, system.degree, system.parameters))


def _outlined(module: ModuleEntry, routine: RoutineEntry) -> Statement:
    holders = [*routine.operands, *routine.results]
    system = module.systems[module.holders[holders[-1]].system]
    field = Field(int(system.p), system.degree, int(system.nonresidue))
    meaning = Meaning(field, len(routine.operands), routine.steps, routine.returned)
    cases = [[tuple(map(int, module.bounds[number])) for number in case] for case in routine.cases]
    return Statement(routine.symbol, routine.convention, meaning, cases, module, holders)


def exported_steps(manifest: Manifest) -> dict[str, Step]:
    """The exported functions that are proved. Their names alone say what they must compute."""
    return {
        name: step
        for name, entry in manifest.functions.items()
        if entry.group in ("field", "scalar")
        and (step := EXPORTED.get((entry.eight_of or name).removeprefix("sc_")))
    }


def _exported(manifest: Manifest, module: ModuleEntry) -> Iterator[Statement]:
    for name, step in exported_steps(manifest).items():
        entry = manifest.functions[name]
        paths = [
            i for i, path in enumerate(manifest.paths) if (path.target, f"x{entry.lanes}") in module.serves
        ]
        if not paths:
            continue
        type, operands = entry.parameters[0].type, len(step[1])
        field = Field(
            manifest.modulus(type), manifest.degree if type == "fe" else 1, int(manifest.nonresidue or 0)
        )
        own = [
            (system.degree, number, system.reduced)
            for number, holder in enumerate(module.holders)
            if (system := module.systems[holder.system]).p == field.p
            and system.degree in (1, field.degree)
            and holder.type in encodings.ELEMENTS
        ]
        if not own:
            raise InputError(f"the manifest's `modules` do not say how {name} holds its elements")
        _, holder, reduced = max(own)
        meaning, bound = Meaning(field, operands, [step], [operands]), tuple(map(int, module.bounds[reduced]))
        cases, holders = [[bound] * (operands + 1)], [holder] * (operands + 1)
        yield Statement(
            f"{manifest.name}_{name}", "system", meaning, cases, module, holders, paths, entry.lanes
        )


def of_module(manifest: Manifest, module: ModuleEntry) -> list[Statement]:
    return [*_exported(manifest, module), *(_outlined(module, routine) for routine in module.routines)]
