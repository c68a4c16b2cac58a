"""Chooses each path's number system, for one lane and for eight: the search offers, the planner prices."""

from dataclasses import dataclass, replace

from pmns.base.errors import InputError
from pmns.compiler.cost import Price, Pricer
from pmns.compiler.lowering import Variant
from pmns.compiler.request import Request
from pmns.ir.targets import IFMA, Target
from pmns.representations import mont, paff, pmns, rns
from pmns.representations.systems import PAFF, PMNS, System

MAX_SIDE_BY_SIDE = 28
"""Longer PMNS and RNS elements fill registers by themselves, so eight of them go one after another."""
MAX_SIDE_BY_SIDE_NARROW = 12
"""The same, with registers narrower than AVX-512's."""
SMALL_BITS = 576
"""`auto` tries PMNS up to here, past which its search takes seconds, and RNS from here on."""
SMALL_BITS_IFMA = 1024
"""Under IFMA, PMNS gains enough to be worth the wait up to here."""
ABREAST_LANES = 4
"""Few formulas have more independent products, and IFMA is twice as quick on half a register."""
MIN_ABREAST_BITS = 193
"""Up to three words, scalar code is about as quick."""


@dataclass(frozen=True)
class Choice:
    variant: Variant
    price: Price
    cycles: float
    runner_up: tuple[Variant, float] | None
    """The best of another representation, if the choice was free."""
    rejected: tuple["Choice", ...] = ()
    """All else that was priced, the cheapest first."""


@dataclass(frozen=True)
class Path:
    target: Target
    choices: dict[int, Choice]
    """For one input at a time, and for eight."""
    abreast: Variant | None = None
    """For one scalar multiplication at a time. A fixed rule offers it; it is not priced against x1."""

    @property
    def variants(self) -> list[Variant]:
        return [choice.variant for choice in self.choices.values()] + ([self.abreast] if self.abreast else [])


def _pmns_systems(request: Request, target: Target, count: int) -> list[PMNS]:
    def candidates(phi_bits: int, max_degree: int = pmns.MAX_DEGREE) -> list[PMNS]:
        return pmns.candidates(request.p, phi_bits, max_degree, request.random_bits)

    wide = request.floating_point and target.lanes == 8
    if request.p.bit_length() > pmns.MAX_EXHAUSTIVE_BITS:  # Each search is long: make only the one that wins.
        return candidates(52 if wide else 64)
    found = candidates(64) + (candidates(52) if wide else [])
    if count > 1 and target.lanes > 1 and not (wide and target == IFMA):
        found += candidates(0 if request.floating_point else 32, MAX_SIDE_BY_SIDE)
    return found


def _systems(request: Request, target: Target, count: int) -> list[System]:
    p, multiplier = request.p, 52 if target == IFMA else 32 if target.lanes > 1 else 64
    automatic = ["mont"] + ["rns"] * (p.bit_length() > SMALL_BITS)
    automatic += ["pmns"] * (p.bit_length() <= (SMALL_BITS_IFMA if target == IFMA else SMALL_BITS))
    wanted = automatic if request.representation == "auto" else [request.representation]
    found: list[System] = []
    if "mont" in wanted:
        found += mont.candidates(p, 64) + (
            mont.candidates(p, multiplier) if count > 1 and multiplier < 64 else []
        )
    if "pmns" in wanted:
        found += _pmns_systems(request, target, count)
    if "rns" in wanted and (multiplier < 64 or "mont" not in wanted):
        found += rns.candidates(p, multiplier)
    if "sbmm" in wanted:
        found.append(rns.recover(p))
    return found


def _variant(system: System, target: Target, count: int) -> Variant:
    if system.uses_doubles and not target.has_fma:
        raise InputError(
            f"the pinned set works in doubles, but the {target.name} path has no FMA: name a --target"
        )
    if isinstance(system, rns.RNS):
        vector = not system.is_scalar and target.lanes > 1 and (system.width != 52 or target == IFMA)
        packable = vector
    else:
        vector = not system.is_scalar
        packable = isinstance(system, PMNS) and system.phi_bits == 52 and target.lanes == 8
    longest = MAX_SIDE_BY_SIDE if target.lanes == 8 else MAX_SIDE_BY_SIDE_NARROW
    if count > 1 and vector and not (packable and system.n > longest):
        return Variant(system, target, target.lanes)
    return Variant(system, target, packed=True) if packable else Variant(system, target.scalar)


def _paff_variant(request: Request, target: Target, count: int, pinned: PAFF | None) -> Variant:
    """The multiplier and the measured crossovers leave the model nothing to compare."""
    system, lanes, packed = paff.shape(request.p, request.degree, request.nonresidue, target, count, pinned)
    return Variant(system, target if packed or lanes > 1 else target.scalar, lanes, packed)


def candidates(request: Request, target: Target, count: int) -> list[Variant]:
    """The ways to hold `count` elements on a target: only one, if it is pinned or tuned."""
    pinned = request.pinned or (request.tuning.systems.get((target.name, count)) if request.tuning else None)
    if isinstance(pinned, PAFF):
        return [_paff_variant(request, target, count, pinned)]
    if request.degree > 1 or request.representation == "paff":
        return [_paff_variant(request, target, count, None)]
    systems = [pinned] if pinned else _systems(request, target, count)
    if not systems:
        raise InputError(f"no PMNS of up to {pmns.MAX_DEGREE} coefficients was found: use --repr mont")
    return [_variant(system, target, count) for system in systems]


def _choose(request: Request, pricer: Pricer, target: Target, count: int) -> Choice:
    variants = candidates(request, target, count)
    (best, cycles), *others = sorted(
        ((v, pricer.price(v).cycles(v)) for v in variants), key=lambda pair: pair[1]
    )
    rival = next(
        (pair for pair in others if pair[0].system.representation != best.system.representation), None
    )
    rejected = tuple(Choice(v, pricer.price(v), cost, None) for v, cost in others)
    return Choice(best, pricer.price(best), cycles, rival, rejected)


def _abreast(request: Request, target: Target) -> Variant | None:
    free = request.representation in ("auto", "mont") and not request.pinned and request.pipeline is None
    if not (request.curve and free and target == IFMA and request.p.bit_length() >= MIN_ABREAST_BITS):
        return None
    pricer = Pricer(replace(request, kernels=()))
    variants = [
        Variant(system, IFMA, ABREAST_LANES, abreast=True) for system in mont.candidates(request.p, 52)
    ]
    return min(variants, key=lambda variant: pricer.price(variant).cycles(variant))


def choose(request: Request) -> list[Path]:
    pricer = Pricer(request)
    return [
        Path(target, {n: _choose(request, pricer, target, n) for n in (1, 8)}, _abreast(request, target))
        for target in request.paths
    ]
