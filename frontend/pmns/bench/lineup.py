"""Which code of ours enters a race: each source, in each number system, by each pipeline, for each target."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from pmns import representations
from pmns.base.errors import InputError
from pmns.base.fields import Field
from pmns.base.textfile import printable
from pmns.bench import rows
from pmns.bench.settings import Settings
from pmns.compiler import choice, holders
from pmns.compiler.request import Request
from pmns.compiler.steps import Pipeline
from pmns.ir import targets
from pmns.representations import files
from pmns.representations.system import Needs, System


class Source(NamedTuple):
    """What a subject compiles. A race has several if they are versions of one formula."""

    label: str
    request: Request
    """With `--repr auto`."""
    make: Callable[..., Request]
    """Makes it with other arguments of `make_request`."""

    @classmethod
    def of(cls, make: Callable[..., Request], label: str = "") -> "Source":
        return cls(label, make(representation="auto"), make)

    @property
    def states_a_system(self) -> bool:
        return any(kernel.listing and kernel.listing.systems for kernel in self.request.kernels)

    @property
    def is_planned(self) -> bool:
        return any(kernel.listing and kernel.listing.is_planned for kernel in self.request.kernels)


@dataclass(frozen=True)
class Entrant:
    """A contender that is yet to be compiled."""

    label: str
    request: Request
    source: int = 0
    """The place of its source."""
    required: bool = False
    """Whether the user wrote what sets it apart, so that a failure to compile it is an error."""
    width: int | None = None
    """If it is a candidate, it enters only the rows for this many inputs."""
    note: str = ""


@dataclass(frozen=True)
class Lineup:
    entrants: Sequence[Entrant]
    pools: Sequence[Entrant] = ()
    """Those whose candidates enter too."""
    baseline: str | None = None
    """If the race is a comparison, the label of the entrants that the others are set against."""


def short_names(specs: Sequence[str]) -> list[str]:
    """Files without their directories, where that does not confuse two of them."""
    uses = Counter(Path(spec).name for spec in set(specs))
    return [printable(Path(spec).name if uses[Path(spec).name] == 1 else spec) for spec in specs]


def _joined(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def _distinct(entrants: Sequence[Entrant]) -> Iterator[Entrant]:
    """A file may be given twice, to see how much two copies of one code differ."""
    seen: Counter[tuple[str, str]] = Counter()
    for each in entrants:
        seen[key := (each.label, each.request.target)] += 1
        yield replace(each, label=each.label + f" ({seen[key]})" * (seen[key] > 1))


def runs_here(target: targets.Target) -> bool:
    """C is compiled for this CPU."""
    return target.is_source or target in targets.runnable()


def raced_path(target: str) -> targets.Target:
    """The best that runs here, or else the best."""
    paths = targets.paths(target)
    return ([*filter(runs_here, paths)] or paths)[-1]


class Sets:
    """Those of `--params`. Each is checked when a subject first has its prime."""

    def __init__(self, specs: Sequence[str]) -> None:
        self._entries = [(spec, files.entries(spec)) for spec in specs]
        self._names = dict(zip(specs, short_names(specs), strict=True))
        self._systems: dict[int, list[tuple[str, str, System]]] = {}
        self._unused = dict.fromkeys(specs)

    @property
    def primes(self) -> dict[int, str | None]:
        """Each with the name of its first set, if that has one."""
        found: dict[int, str | None] = {}
        for entry in (entry for _, entries in self._entries for entry in entries):
            found.setdefault(entry.p, None if entry.name.isdigit() else entry.name)
        return found

    def _for_prime(self, p: int) -> list[tuple[str, str, System]]:
        if p not in self._systems:
            self._systems[p] = [
                (spec, self._names[spec] + f":{printable(entry.name)}" * (len(own) > 1), entry.system())
                for spec, entries in self._entries
                for own in [[entry for entry in entries if entry.p == p]]
                for entry in own
            ]
        return self._systems[p]

    def fields(self, p: int) -> list[Field]:
        return list(dict.fromkeys(system.field for *_, system in self._for_prime(p)))

    def take(self, field: Field) -> list[tuple[str, System]]:
        """Those that hold the field or its coefficients, each with a label."""
        found = [each for each in self._for_prime(field.p) if each[2].field in (field, field.base)]
        for spec, *_ in found:
            self._unused.pop(spec, None)
        return [(label, system) for _, label, system in found]

    def require_used(self) -> None:
        for spec in self._unused:
            raise InputError(f"{printable(spec)}: none of its sets is for a field that is being timed")


def applies(request: Request) -> bool:
    """Some representations take only primes of one form."""
    if request.representation == "auto":
        return True
    kind, needs = (
        representations.named(request.representation),
        Needs(request.p, floating_point=request.floating_point),
    )
    try:
        kind.require_prime(request.p)
        return all(kind.offers(needs, target, count) for target in request.paths for count in (1, 8))
    except InputError:
        return False


def _representations(request: Request, group: str, settings: Settings) -> list[str]:
    if request.degree > 1 or group in rows.FEATURES or settings.paper or not settings.thorough:
        return ["auto"]
    if group == "sizes":
        return ["auto", "pmns", "rns"]
    return ["auto", *(name for name in representations.NAMES if name not in representations.for_extensions())]


def _targets(settings: Settings) -> list[str]:
    """One name for each path that is raced."""
    return list({raced_path(name): name for name in settings.targets or ["native"]}.values())


def _modelled_too(names: Sequence[str], group: str, settings: Settings) -> list[tuple[str, str]]:
    """By default, the long tables also have targets that this CPU lacks, each with a representation."""
    lacking = [target.name for target in targets.paths("auto") if target not in targets.runnable()]
    if settings.targets is None and group == "sizes":
        return [(target, name) for target in lacking if target == targets.IFMA.name for name in names]
    if settings.targets is None and settings.thorough and settings.is_full:
        widest = targets.IFMA.name if group in ("pairing", "arrays") else "avx512"
        return [(target, names[0]) for target in lacking if target.startswith(widest)]
    return []


def _in_representation(source: Source, name: str, target: str) -> Entrant:
    if source.is_planned:  # The flag may contradict it.
        return Entrant(name, source.make(representation=name, target=target), required=True)
    if source.request.degree > 1:
        holders.require_degree(source.request.degree, name)
    return Entrant(name, replace(source.request, target=target, representation=name))


def _survey(source: Source, group: str, settings: Settings) -> Iterator[Entrant]:
    """One source in each representation, after its own system if it states one."""
    if source.states_a_system and not settings.representations:
        for target in _targets(settings):
            yield Entrant(source.label, source.make(target=target), required=True)
        if source.is_planned:
            return
    names = list(dict.fromkeys(settings.representations or _representations(source.request, group, settings)))
    from_numpy = group == "arrays" and not source.request.features  # Those rows have no model.
    lacking = [] if from_numpy else _modelled_too(names, group, settings)
    for target, name in (*itertools.product(_targets(settings), names), *lacking):
        yield _in_representation(source, name, target)


def _standard(source: Source, target: str, settings: Settings) -> list[Entrant]:
    """What `pmns compile` makes of it, with each value of `--repr`."""
    if source.states_a_system and not settings.representations:
        return [Entrant("", source.make(target=target), required=True)]
    names = dict.fromkeys(settings.representations or ["auto"])
    return [_in_representation(source, name, target) for name in names]


def _pools(source: Source, target: str, settings: Settings) -> Iterator[Entrant]:
    if source.is_planned:
        raise InputError(f"{source.label} is planned, so it has no --candidates: give its modarith source")
    names = dict.fromkeys(settings.representations or ["auto"])
    for name in names:
        yield replace(_in_representation(source, name, target), label=name if len(names) > 1 else "")


class Lineups:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.sets = Sets(settings.params)
        pipelines = [Pipeline.of(text) for text in settings.pipelines]
        if not all(each.text for each in pipelines):
            raise InputError("--pipeline is empty: the standard plan is always in the race")
        labels = [printable(each.text or "") for each in pipelines]
        if len(set(labels)) < len(labels):  # Steps of one name, in two directories.
            labels = [*map(printable, settings.pipelines)]
        self._pipelines = dict(zip(labels, pipelines, strict=True))

    def _variations(self, source: Source, target: str) -> Iterator[Entrant]:
        """The standard choice comes first. Where sets are given, the pipelines are for them."""
        standard = _standard(source, target, self._settings)
        pinned = [
            Entrant(label, source.make(params=system, target=target), required=True)
            for label, system in self.sets.take(source.request.field)
        ]
        yield from standard if pinned else ()
        for each in pinned or standard:
            yield each
            for text, pipeline in self._pipelines.items():
                yield Entrant(
                    _joined(each.label, text), replace(each.request, pipeline=pipeline), required=True
                )

    def of(self, sources: Sequence[Source], group: str) -> Lineup:
        """The baseline is the standard choice for the last source."""
        settings, several = self._settings, len(sources) > 1
        if not (several or settings.params or self._pipelines or settings.candidates):
            return Lineup(list(_survey(sources[0], group, settings)))
        entrants: list[Entrant] = []
        pools: list[Entrant] = []
        for target, (place, source) in itertools.product(_targets(settings), enumerate(sources)):
            baseline = len(entrants)
            for each in self._variations(source, target):
                label = _joined(source.label if several or each.request.stated else "", each.label)
                entrants.append(
                    replace(each, label=label or "auto", source=place, required=each.required or several)
                )
            for each in _pools(source, target, settings) if settings.candidates else ():
                pools.append(replace(each, label=_joined(source.label * several, each.label), source=place))
        entrants = list(_distinct(entrants))
        return Lineup(entrants, list(_distinct(pools)), entrants[baseline].label)


def candidates(pool: Entrant, widths: Iterable[int], most: int | None) -> Iterator[Entrant]:
    """As `pmns explain --show candidates` ranks them, for each number of inputs."""
    request = replace(pool.request, target=raced_path(pool.request.target).name)
    choices = choice.choose(request)[0].choices
    for width in widths:
        for rank, each in enumerate((choices[width], *choices[width].rejected)[:most], 1):
            yield Entrant(
                _joined(pool.label, f"x{width} candidate {rank}"),
                replace(request, pinned=each.variant.system),
                pool.source,
                width=width,
                note=f"{each.variant.system}; {each.variant.shape}; priced at {each.cycles:.0f} cycles",
            )
