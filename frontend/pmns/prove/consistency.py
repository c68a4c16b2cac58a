"""Whether the manifest's `modules` make sense, before any proof relies on them."""

from pmns.abi.manifest import Manifest
from pmns.abi.routines import ModuleEntry, RoutineEntry
from pmns.base.errors import InputError
from pmns.base.numbers import require_prime
from pmns.base.textfile import quote
from pmns.prove import statements
from pmns.prove.encodings.draws import Region
from pmns.prove.errors import Stuck
from pmns.prove.meanings import is_well_formed


def _routine_is_valid(module: ModuleEntry, routine: RoutineEntry) -> bool:
    holders, values = routine.operands + routine.results, len(routine.operands)
    systems = [module.systems[module.holders[each].system] for each in holders]
    return (
        len({(system.p, system.degree) for system in systems}) == 1
        and all(len(case) == len(holders) for case in routine.cases)
        and all(is_well_formed(step, values + i, module.lanes) for i, step in enumerate(routine.steps))
        and all(each < values + len(routine.steps) for each in routine.returned)
        and bool(routine.results and routine.cases)
    )


def _is_valid(manifest: Manifest, module: ModuleEntry) -> bool:
    """A wrong index, a short bound or a factor with no inverse raises an error."""
    for system in module.systems:
        require_prime(int(system.p), "a p in the manifest's `modules`")
    if not all(_routine_is_valid(module, routine) for routine in module.routines):
        return False
    for statement in statements.of_module(manifest, module):
        for index in range(len(statement.holders)):
            try:
                encoding = statement.encoding(index)
                for bound in {case[index] for case in statement.cases}:
                    Region(encoding, bound)
            except Stuck:
                continue  # The report will say so.
            if len(encoding.coefficients) not in (1, statement.meaning.field.degree):
                return False
    return True


def require_consistent(manifest: Manifest, modules: list[ModuleEntry]) -> None:
    for module in modules:
        try:
            valid = _is_valid(manifest, module)
        except InputError:
            raise
        except (ArithmeticError, IndexError, ValueError):
            valid = False
        if not valid:
            raise InputError(f"the manifest's module {quote(module.label)} is not valid")
