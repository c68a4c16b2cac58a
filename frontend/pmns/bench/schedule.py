"""What to race. Every name and number is checked here, before any time is spent."""

import itertools
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from flint import fmpz

from pmns.base.errors import InputError
from pmns.base.numbers import MAX_MODULUS_BITS
from pmns.base.textfile import printable
from pmns.bench import ours, problems, rows, theirs
from pmns.bench.limits import Units
from pmns.bench.peers import Peer
from pmns.bench.race import Contender, Race
from pmns.bench.rows import Row
from pmns.compiler.request import REPRESENTATIONS, Request, make_request, require_choice, require_extensions
from pmns.ir import targets
from pmns.representations import sbmm

CURVES = {
    "brainpoolP256r1": "bp256",
    "brainpoolP384r1": "bp384",
    "brainpoolP512r1": "bp512",
    "JubJub": "JubJub",
    "BLS12-381": "BLS12-381 G1",
}
"""Those of the full benchmark, with their headings."""
ASSEMBLY_CURVES = {"P-256": (rows.SINGLE, rows.BATCH), "Curve25519": rows.EXCHANGES}
"""It also has these, for which OpenSSL has assembly of their own."""
SIZES = (401, 807, 1214, 1621, 2029, 2436, 2844, 3251)
"""Those of Didier, Robert, Dosso and El Mrabet, "A software comparison of RNS and PMNS"."""


def prime_of_size(bits: int) -> int:
    """The first prime from a seeded random integer of that size."""
    start = random.Random(bits).getrandbits(bits) | 1 << (bits - 1) | 1
    return next(p for p in itertools.count(start, 2) if fmpz(p).is_probable_prime())


@dataclass(frozen=True)
class Settings:
    """None stands for the default."""

    peers: Sequence[Peer]
    fields: Sequence[str] = ()
    curves: Sequence[str] = ()
    sizes: Sequence[int] = ()
    degrees: Sequence[int] = ()
    formulas: Sequence[str] = ()
    rows: Sequence[str] | None = None
    representations: Sequence[str] | None = None
    targets: Sequence[str] | None = None
    seconds: float = 3.0
    options: Mapping[str, Any] = field(default_factory=dict)
    """For `make_request`."""


@dataclass(frozen=True)
class Heat:
    """A race that is yet to be compiled and run."""

    subject: str
    group: str
    what: str
    rows: Sequence[Row]
    requests: Sequence[Request]

    def _field(self, peers: Sequence[Peer]) -> tuple[ours.Trial, Iterator[Contender]]:
        operands = problems.Operands(self.requests[0])
        if self.requests[0].kernels:
            return ours.FormulaTrial(operands, self.requests[0].kernels[0]), iter(())
        if operands.degree == 1:
            rivals = theirs.contenders(peers, "product", partial(theirs.products, operands))
        else:
            rivals = itertools.chain(
                theirs.contenders(peers, "extension", partial(theirs.extension, operands)),
                theirs.contenders(peers, "modular power", partial(theirs.modular_powers, operands)),
            )
        return partial(ours.field_trial, operands), rivals

    def _curve(self, peers: Sequence[Peer]) -> tuple[ours.Trial, Iterator[Contender]]:
        curve, x25519 = self.requests[0].curve, self.rows[0] in rows.EXCHANGES
        assert curve is not None
        problem = problems.multiples(curve, x25519)
        entries = (
            partial(theirs.exchanges, problem) if x25519 else partial(theirs.scalarmults, curve, problem)
        )
        rivals = theirs.contenders(peers, "x25519" if x25519 else "scalarmult", entries)
        return partial(ours.curve_trial, problem), rivals

    def run(self, settings: Settings, say: Callable[[str], None]) -> Race:
        say("checking the peers")
        on_curve = self.rows[0] in (*rows.SCALARMULTS, *rows.EXCHANGES)
        trial, rivals = (self._curve if on_curve else self._field)(settings.peers)
        contenders, units = list(rivals), Units()
        for request in self.requests:
            say(f"compiling and checking {request.representation} for {request.target}")
            contenders.append(ours.contender(request, self.rows, trial, units))
        entered = {row for each in contenders if not each.is_peer for row in (*each.timers, *each.modelled)}
        kept = [row for row in self.rows if row in entered] or self.rows
        clock = units.timer("clock") if units.available else None
        race = Race(self.subject, self.group, f"{self.subject}: {self.what}", kept, contenders, clock)
        race.run(settings.seconds, say)
        return race


def _representations(request: Request, group: str) -> list[str]:
    if request.degree > 1:
        return ["auto"]
    if group == "sizes":
        return ["auto", "pmns", "rns"]
    try:
        sbmm.recover(request.p)
    except InputError:
        return ["auto", "mont", "pmns", "rns"]
    return ["auto", "mont", "pmns", "rns", "sbmm"]


def _requests(base: Request, group: str, settings: Settings) -> list[Request]:
    names = settings.representations or _representations(base, group)
    pairs = list(itertools.product(settings.targets or ["native"], names))
    lacking = [target.name for target in targets.paths("auto") if target not in targets.runnable()]
    if settings.targets is None and group == "sizes":
        pairs += [(target, name) for target in lacking if target == targets.IFMA.name for name in names]
    elif settings.targets is None and not (settings.fields or settings.curves):
        pairs += [(target, names[0]) for target in lacking if target.startswith("avx512")]
    for name in names if base.degree > 1 else ():
        require_extensions(name)
    found = [replace(base, target=target, representation=name) for target, name in pairs]
    return list({(tuple(each.paths), each.representation): each for each in found}.values())


Subject = tuple[str, str, str, Sequence[Row], Request]


def _products(subject: str, group: str, request: Request) -> Subject:
    bits = request.p.bit_length()
    if request.degree == 1:
        return subject, group, f"products of {bits} bits", rows.PRODUCTS, request
    served = (*rows.PRODUCTS, rows.INVERSE, *rows.POWERS)
    return f"GF({subject}^{request.degree})", "extension", f"{request.degree} × {bits} bits", served, request


def _formulas(subject: str, settings: Settings, **where: Any) -> Iterator[Subject]:
    for path in settings.formulas:
        request = make_request([path], name="k", **where, **settings.options)
        (kernel,) = request.kernels
        ours.FormulaTrial.require_timeable(kernel)
        power = f"^{request.degree}" * (request.degree > 1)
        renamed = replace(request, kernels=(replace(kernel, name=rows.FORMULA.function),))
        yield f"{kernel.name} on {subject}{power}", "formula", "one call", rows.FORMULAS, renamed


def _subjects(settings: Settings) -> Iterator[Subject]:
    request = partial(make_request, name="k", **settings.options)
    degrees: Sequence[int | None] = [*settings.degrees] or [None]
    for text, degree in itertools.product(settings.fields, degrees):
        name = printable(text if len(text) <= 24 else f"{text[:12]}...{text[-8:]}")
        if settings.formulas:
            yield from _formulas(name, settings, field=text, degree=degree)
        else:
            yield _products(
                f"({name})" if degree and " " in name else name, "main", request(field=text, degree=degree)
            )
    full = not (settings.fields or settings.curves or settings.sizes)
    for text in [*CURVES, *ASSEMBLY_CURVES] if full else settings.curves:
        if settings.formulas:
            yield from _formulas(printable(text), settings, curve=text)
            continue
        curve = (on_curve := request(curve=text)).curve
        assert curve is not None
        if curve.generator is None:
            raise InputError(f"{printable(curve.name)} needs a generator to be timed")
        name = CURVES.get(curve.name, printable(curve.name))
        only = ASSEMBLY_CURVES.get(curve.name) if full else None
        group = "assembly" if only else "main"
        found = [
            _products(name, group, replace(on_curve, curve=None)),
            (name, group, "scalar multiplication", rows.SCALARMULTS, on_curve),
            (name, "assembly", "X25519", rows.EXCHANGES * (curve.rfc7748 == "x25519"), on_curve),
        ]
        yield from ((*s[:3], [row for row in s[3] if not only or row in only], s[4]) for s in found)
    for bits in settings.sizes:
        yield _products(f"{bits} bits", "sizes", request(field=prime_of_size(bits)))


def _check(settings: Settings) -> None:
    for flag, given, choices in (
        ("--row", settings.rows, [row.key for row in rows.ALL]),
        ("--repr", settings.representations, REPRESENTATIONS),
        ("--target", settings.targets, targets.NAMES),
    ):
        for value in () if given is None else given or [""]:
            require_choice(flag, value, choices)
    if not 0 <= settings.seconds < 1e6:
        raise InputError("--seconds must be from 0 to a million")
    if not all(8 <= bits <= MAX_MODULUS_BITS for bits in settings.sizes):
        raise InputError(f"--sizes must be from 8 to {MAX_MODULUS_BITS} bits")
    if settings.degrees and (settings.curves or settings.sizes or not settings.fields):
        raise InputError("--degree goes with --field alone")
    if settings.formulas and (settings.sizes or not (settings.fields or settings.curves)):
        raise InputError("a formula needs --field or --curve, and does not go with --sizes")


def heats(settings: Settings) -> list[Heat]:
    _check(settings)
    found: dict[tuple[object, ...], Heat] = {}
    offered: set[Row] = set()
    for subject, group, what, served, request in _subjects(settings):
        offered.update(served)
        if wanted := [row for row in served if settings.rows is None or row.key in settings.rows]:
            heat = Heat(subject, group, what, wanted, _requests(request, group, settings))
            found.setdefault((subject, what, request.p, request.curve, *map(id, request.kernels)), heat)
    if not found:
        keys = ", ".join(row.key for row in rows.ALL if row in offered)
        raise InputError(f"--row leaves nothing to time: here the rows are {keys}")
    return list(found.values())
