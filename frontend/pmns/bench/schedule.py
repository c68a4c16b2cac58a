"""What to race. Every name and number is checked here, before any time is spent."""

import itertools
import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from flint import fmpz

from pmns import representations
from pmns.base.errors import InputError
from pmns.base.numbers import MAX_MODULUS_BITS
from pmns.base.textfile import printable
from pmns.bench import cores, model, ours, problems, rows, theirs
from pmns.bench.limits import Units
from pmns.bench.pairing_problems import PairingProblems, fp12_kernel
from pmns.bench.peers import Peer
from pmns.bench.race import Contender, Race, Screen
from pmns.bench.rows import Row
from pmns.compiler import holders
from pmns.compiler.request import FEATURES, REPRESENTATIONS, Request, make_request, require_choice
from pmns.curves import Curve
from pmns.curves.pairings import Pairing
from pmns.ir import targets
from pmns.representations.system import Needs

CURVES = {
    "P-256": "P-256",
    "P-384": "P-384",
    "P-521": "P-521",
    "secp256k1": "secp256k1",
    "Curve25519": "Curve25519",
    "Ed25519": "Ed25519",
    "BLS12-381": "BLS12-381 G1",
    "brainpoolP256r1": "bp256",
    "brainpoolP384r1": "bp384",
    "brainpoolP512r1": "bp512",
    "JubJub": "JubJub",
}
"""The default subjects, with their headings."""
PAIRING_CURVES = ("BLS12-381", "BN254")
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
    thorough: bool = True
    """Otherwise the default rows and representations are only those of the table of curves."""
    check_model: bool = False
    """Whether to model the code that runs here too, on this CPU's own core."""
    features: Sequence[str] = ()
    """Those of `--with`."""

    def wants(self, row: Row) -> bool:
        if self.rows is None:
            return row not in rows.WITH_PAIRING or "pairing" in self.features
        return any(key == row.key or row in rows.GROUPS.get(key, ()) for key in self.rows)


@dataclass(frozen=True)
class Heat:
    """A race that is yet to be compiled and run."""

    subject: str
    group: str
    what: str
    rows: Sequence[Row]
    requests: Sequence[Request]
    screen: Screen | None
    pairing: Pairing | None

    def _field(self, peers: Sequence[Peer]) -> tuple[ours.Trial, Iterator[Contender]]:
        operands = problems.Operands(self.requests[0])
        if self.requests[0].kernels:
            return ours.FormulaTrial(operands, self.requests[0].kernels[0]), iter(())
        if operands.degree == 1:
            rivals = theirs.contenders(peers, "product", partial(theirs.products, operands, self.rows))
        else:
            rivals = itertools.chain(
                theirs.contenders(peers, "extension", partial(theirs.extension, operands)),
                theirs.contenders(peers, "modular power", partial(theirs.modular_powers, operands)),
            )
        return partial(ours.field_trial, operands), rivals

    def _curve(self, peers: Sequence[Peer]) -> tuple[ours.Trial, Iterator[Contender]]:
        curve, x25519 = self.requests[0].curve, self.rows[0] in rows.EXCHANGES
        assert curve is not None
        problem = problems.CurveProblems(curve)
        entries = (
            partial(theirs.exchanges, problem) if x25519 else partial(theirs.scalarmults, problem, self.rows)
        )
        rivals = theirs.contenders(peers, "x25519" if x25519 else "scalarmult", entries)
        return partial(ours.curve_trial, problem), rivals

    def _pairing(self, peers: Sequence[Peer]) -> tuple[ours.Trial, Iterator[Contender]]:
        assert self.pairing is not None
        problem, operands = PairingProblems(self.pairing), problems.Operands(self.requests[0])
        trial: ours.Trial
        if self.rows[0] in rows.FP12_PRODUCTS:
            trial, entries = partial(ours.fp12_trial, problem, operands), partial(theirs.fp12, problem)
        elif operands.degree == 2:
            trial, entries = partial(ours.field_trial, operands), partial(theirs.fp2, problem.curve, operands)
        else:
            trial, entries = partial(ours.curve_trial, problem), partial(theirs.pairings, problem, self.rows)
        return trial, theirs.contenders(peers, "pairing", entries)

    def run(self, settings: Settings, say: Callable[[str], None]) -> Race:
        say("checking the peers")
        prepare = self._curve if self.rows[0] in rows.ON_CURVES else self._field
        trial, rivals = (self._pairing if self.pairing else prepare)(settings.peers)
        contenders, units, here = list(rivals), Units(), [cores.this_core()] if settings.check_model else []
        for request in self.requests:
            say(f"compiling and checking {request.representation} for {request.target}")
            if settings.representations or _applies(request):
                contenders.append(ours.contender(request, self.rows, trial, units, here))
        entered = {row for each in contenders if not each.is_peer for row in (*each.timers, *each.modelled)}
        kept = [row for row in self.rows if row in entered] or self.rows
        _model_peers(contenders, settings.peers, kept)
        clock = units.timer("clock") if units.available else None
        title = f"{self.subject}: {self.what}"
        race = Race(
            self.subject, self.group, title, kept, contenders, clock, self.screen, *map(model.name, here)
        )
        race.run(settings.seconds, say)
        return race


def _model_peers(contenders: Sequence[Contender], peers: Sequence[Peer], served: Sequence[Row]) -> None:
    """On each core on which some code of ours is."""
    names = {name for own in contenders for models in own.modelled.values() for name in models}
    used = [core for core in cores.CORES.values() if model.name(core) in names]
    for each, peer in itertools.product(contenders, peers):
        if each.name == peer.label and not each.wrong:
            model.add_peer(each, peer, [row for row in served if row in each.timers], used)


def _applies(request: Request) -> bool:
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
    if request.degree > 1 or group == "pairing" or not settings.thorough:
        return ["auto"]
    if group == "sizes":
        return ["auto", "pmns", "rns"]
    return ["auto", *(name for name in representations.NAMES if name not in representations.for_extensions())]


def _requests(base: Request, group: str, settings: Settings) -> list[Request]:
    names = settings.representations or _representations(base, group, settings)
    pairs = list(itertools.product(settings.targets or ["native"], names))
    lacking = [target.name for target in targets.paths("auto") if target not in targets.runnable()]
    if settings.targets is None and group == "sizes":
        pairs += [(target, name) for target in lacking if target == targets.IFMA.name for name in names]
    elif settings.targets is None and settings.thorough and not (settings.fields or settings.curves):
        widest = targets.IFMA.name if group == "pairing" else "avx512"
        pairs += [(target, names[0]) for target in lacking if target.startswith(widest)]
    for name in names if base.degree > 1 else ():
        holders.require_degree(base.degree, name)
    found = [replace(base, target=target, representation=name) for target, name in pairs]
    return list({(tuple(each.paths), each.representation): each for each in found}.values())


class Subject(NamedTuple):
    name: str
    group: str
    what: str
    rows: Sequence[Row]
    request: Request
    screen: Screen | None = None
    pairing: Pairing | None = None


def _products(subject: str, group: str, request: Request) -> Subject:
    bits = request.p.bit_length()
    if request.degree == 1:
        served = rows.PRODUCTS if group == "sizes" else (*rows.PRODUCTS, *rows.SUMS)
        return Subject(subject, group, f"products of {bits} bits", served, request)
    name, what = f"GF({subject}^{request.degree})", f"{request.degree} × {bits} bits"
    return Subject(name, "extension", what, (*rows.PRODUCTS, rows.INVERSE, *rows.POWERS), request)


def _on_curve(curve: Curve, request: Request, named: bool) -> Iterator[Subject]:
    """Of Curve25519 the default has only X25519: its field is Ed25519's, and no peer takes its x and y."""
    if curve.generator is None:
        raise InputError(f"{printable(curve.name)} needs a generator to be timed")
    label = printable(curve.name)
    name, x25519 = CURVES.get(curve.name, label), curve.rfc7748 == "x25519"
    screen = Screen(label, rows.FIXED_BASE, rows.SINGLE, rows.BATCH)
    if curve.name == "BLS12-381":  # Its peers all assume the subgroup.
        screen = Screen(f"{label}, in the subgroup", rows.FIXED_BASE, rows.SUBGROUP, rows.SUBGROUP_BATCH)
    if named or not x25519:
        yield _products(name, "main", replace(request, curve=None))
        yield Subject(
            name, "main", "scalar multiplication", rows.SCALARMULTS, request, None if x25519 else screen
        )
    if x25519:
        yield Subject(
            name, "main", "X25519", rows.EXCHANGES, request, Screen("X25519", None, *rows.EXCHANGES)
        )


def _with_pairing(text: str, request: Callable[..., Request]) -> Iterator[Subject]:
    whole = request(curve=text, features=["pairing"])
    pairing = whole.pairing
    assert pairing is not None
    subject = partial(Subject, printable(pairing.curve.name), "pairing", pairing=pairing)
    quadratic = request(field=whole.p, degree=2, nonresidue=pairing.field.nonresidue)
    yield subject("GF(p^2)", (*rows.FP2_PRODUCTS, *rows.FP2_SQUARES), quadratic)
    yield subject("GF(p^12)", rows.FP12_PRODUCTS, request(field=whole.p, kernels=[fp12_kernel(pairing)]))
    yield subject("G2 and the pairing", (*rows.ON_G2, *rows.PAIRINGS), whole)


def _formulas(subject: str, settings: Settings, **where: Any) -> Iterator[Subject]:
    for path in settings.formulas:
        request = make_request([path], name="k", **where, **settings.options)
        (kernel,) = request.kernels
        ours.FormulaTrial.require_timeable(kernel)
        power = f"^{request.degree}" * (request.degree > 1)
        renamed = replace(request, kernels=(replace(kernel, name=rows.FORMULA.function),))
        yield Subject(f"{kernel.name} on {subject}{power}", "formula", "one call", rows.FORMULAS, renamed)


def _subjects(settings: Settings) -> Iterator[Subject]:
    request = partial(make_request, name="k", **settings.options)
    degrees: Sequence[int | None] = [*settings.degrees] or [None]
    for text, degree in itertools.product(settings.fields, degrees):
        name = printable(text if len(text) <= 24 else f"{text[:12]}...{text[-8:]}")
        if settings.formulas:
            yield from _formulas(name, settings, field=text, degree=degree)
        else:
            yield _products(
                f"({name})" if degree and re.search(r"[ *^+]|\d-\d", name) else name,
                "main",
                request(field=text, degree=degree),
            )
    full = not (settings.fields or settings.curves or settings.sizes)
    for text in CURVES if full else settings.curves:
        if settings.formulas:
            yield from _formulas(printable(text), settings, curve=text)
            continue
        curve = (on_curve := request(curve=text)).curve
        assert curve is not None
        yield from _on_curve(curve, on_curve, named=not full)
    if any(map(settings.wants, rows.WITH_PAIRING)) and not settings.formulas:
        for text in PAIRING_CURVES if full else settings.curves:
            yield from _with_pairing(text, request)
    for bits in settings.sizes:
        yield _products(f"{bits} bits", "sizes", request(field=prime_of_size(bits)))


def _check(settings: Settings) -> None:
    for flag, given, choices in (
        ("--row", settings.rows, [*(row.key for row in rows.ALL), *rows.GROUPS]),
        ("--with", settings.features or None, FEATURES),
        ("--repr", settings.representations, REPRESENTATIONS),
        ("--target", settings.targets, targets.NAMES),
    ):
        for value in () if given is None else given or [""]:
            require_choice(flag, value, choices)
    if settings.check_model:
        cores.this_core()
    if not 0 <= settings.seconds < 1e6:
        raise InputError("--seconds must be from 0 to a million")
    if not all(8 <= bits <= MAX_MODULUS_BITS for bits in settings.sizes):
        raise InputError(f"--sizes must be from 8 to {MAX_MODULUS_BITS} bits")
    if settings.features and (
        settings.formulas or ((settings.fields or settings.sizes) and not settings.curves)
    ):
        raise InputError("--with pairing goes with --curve or with no subject, and not with a formula")
    if settings.degrees and (settings.curves or settings.sizes or not settings.fields):
        raise InputError("--degree goes with --field alone")
    if settings.formulas and (settings.sizes or not (settings.fields or settings.curves)):
        raise InputError("a formula needs --field or --curve, and does not go with --sizes")


def heats(settings: Settings) -> list[Heat]:
    _check(settings)
    found: dict[tuple[object, ...], Heat] = {}
    offered: set[Row] = set()
    for subject, group, what, served, request, screen, pairing in _subjects(settings):
        offered.update(served)
        if settings.rows is None and not (settings.thorough or pairing):
            served = screen.rows if screen else []
        if wanted := list(filter(settings.wants, served)):
            heat = Heat(subject, group, what, wanted, _requests(request, group, settings), screen, pairing)
            found.setdefault(
                (subject, what, request.p, pairing or (request.curve, *map(id, request.kernels))), heat
            )
    if not found:
        keys = ", ".join(row.key for row in rows.ALL if row in offered)
        raise InputError(f"--row leaves nothing to time: here the rows are {keys}")
    return list(found.values())
