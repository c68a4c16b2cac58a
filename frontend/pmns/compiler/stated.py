"""The field and the number systems that `.mlir` files state, and what the flags may say beside them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pmns.base.errors import InputError
from pmns.base.fields import Field, signed_nonresidue
from pmns.base.numbers import abridge, parse_residue
from pmns.ir.listings import Listing
from pmns.ir.targets import Target
from pmns.representations import files
from pmns.representations.system import System


@dataclass(frozen=True)
class Stated:
    """The systems that an object takes from its files."""

    file: str
    own: System
    """For the field being compiled, or for its coefficients."""
    others: tuple[System, ...]

    @property
    def uses_doubles(self) -> bool:
        return any(system.uses_doubles for system in (self.own, *self.others))

    def suits(self, target: Target) -> bool:
        return target.has_fma or not self.uses_doubles

    def other(self, field: Field) -> System | None:
        return _holding(self.others, field)


@dataclass(frozen=True)
class Flags:
    """Those that bear on the number systems. None stands for one that was left out."""

    representation: str | None
    params: System | None
    tuning: str | None
    """The flag that leaves the choice to timings."""
    other_fields: Mapping[Field, str]
    floating_point: bool
    paths: Sequence[Target]

    @property
    def overriding(self) -> str | None:
        """One that replaces the system of a `modarith` file."""
        if self.params:
            return "--params"
        if self.representation:
            return f"--repr {self.representation}"
        return "other_fields" if self.other_fields else self.tuning

    def contradictions(self, stated: Stated) -> Iterator[str]:
        """Those that the files' systems cannot meet."""
        if stated.uses_doubles and not self.floating_point:
            yield "--no-float"
        if not any(map(stated.suits, self.paths)):
            yield f"--target {self.paths[-1].name} (it has no FMA)"
        if self.params and self.params.attribute != stated.own.attribute:
            yield "--params"
        if self.representation not in (None, "auto", stated.own.representation):
            yield f"--repr {self.representation}"
        if self.tuning:
            yield self.tuning
        for field, wanted in self.other_fields.items():
            if (system := stated.other(field)) and wanted not in ("auto", system.representation):
                yield "other_fields"


def _holding(systems: Sequence[System], field: Field) -> System | None:
    """The one that holds the field whole, or else its coefficients."""
    return next((each for held in (field, field.base) for each in systems if each.field == held), None)


def require_field(
    listings: Sequence[Listing], p: int, source: str, degree: int | None, nonresidue: int | str | None
) -> None:
    """The files must work in one field, which the flags may leave out. `source` is what gave p."""
    for listing in listings:
        field, start = listing.field, f"{listing.place} works in {listing.field}, but"
        if field.p != p or (source == "--curve" and field.degree > 1):
            raise InputError(f"{start} {source} gives {Field(p)}")
        if degree not in (None, field.degree):
            raise InputError(f"{start} --degree is {degree}")
        b = parse_residue(nonresidue, p, "--nonresidue") if isinstance(nonresidue, str) else nonresidue
        if b is not None and b % p != field.nonresidue:
            raise InputError(f"{start} --nonresidue is {abridge(signed_nonresidue(p, b % p))}")
        if field != listings[0].field:
            raise InputError(f"{start} {listings[0].place} in {listings[0].field}")


def _of(listing: Listing) -> Stated | None:
    systems = [files.from_attribute(each) for each in listing.systems]
    own = _holding(systems, listing.field)
    return Stated(listing.place, own, tuple(each for each in systems if each is not own)) if own else None


def _merged(found: Sequence[Stated]) -> Stated | str:
    """Or why they cannot share an object."""
    first: dict[Field, tuple[System, str]] = {}
    for each in found:
        for system in (each.own, *each.others):
            earlier, file = first.setdefault(system.field, (system, each.file))
            if earlier.attribute != system.attribute or each.own.field != found[0].own.field:
                both = f"{file} and {each.file} state" if file != each.file else f"{file} states"
                return f"{both} two number systems for {system.field}"
    own, *others = (system for system, _ in first.values())
    return Stated(found[0].file, own, tuple(others))


def _notes(
    own_systems: Mapping[Listing, Stated | None], stated: Stated | None, cause: str | None
) -> Iterator[str]:
    for listing, own in own_systems.items():
        if listing.is_planned:
            yield f"{listing.name}: planned, so its ops and its number system stand as they are written"
        elif own and stated and own.own.attribute == stated.own.attribute:
            yield f"{listing.name}: its own number system is used"
        elif own:
            yield f"{listing.name}: {cause or 'the planned file'} overrides its number system, {own.own}"
        elif listing.systems:
            yield f"{listing.name}: none of the number systems that it states is for {listing.field}"


def settle(listings: Sequence[Listing], flags: Flags) -> tuple[Stated | None, list[str]]:
    """Also what the summary is to say of it."""
    own_systems = {each: _of(each) for each in listings}
    planned = [each for each in listings if each.is_planned]
    cause = None if planned else flags.overriding
    found = [] if cause else list(filter(None, map(own_systems.get, planned or listings)))
    stated = _merged(found) if found else None
    if isinstance(stated, str):
        if planned:
            raise InputError(f"{stated}, and an object has one: compile them apart")
        return None, [f"{stated}, so neither is used"]
    if stated and (flag := next(flags.contradictions(stated), None)):
        if planned:
            raise InputError(
                f"{stated.file} is planned for {stated.own}, which {flag} contradicts: leave it out, "
                "or compile what `pmns-opt --encoded-to-modarith` makes of the file"
            )
        stated, cause = None, flag
    lacking = [path.name for path in flags.paths if stated and not stated.suits(path)]
    apart = (
        f"the {name} path has no FMA, so it has a number system and a plan of its own" for name in lacking
    )
    return stated, [*_notes(own_systems, stated, cause), *apart]
