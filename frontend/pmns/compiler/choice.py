"""Chooses each path's number system, for one lane and for eight: the search offers, the planner prices."""

from dataclasses import dataclass, replace

from pmns import representations
from pmns.abi import words
from pmns.abi.function import CFunction
from pmns.base.errors import InputError
from pmns.base.fields import MAX_SPLIT_DEGREE, Field
from pmns.compiler import abreast
from pmns.compiler.abreast import Abreast
from pmns.compiler.cost import Price, Pricer
from pmns.compiler.lowering import Variant
from pmns.compiler.request import Request
from pmns.compiler.workloads import FIELD_CALLS, MULTIPLYING
from pmns.ir.targets import Target
from pmns.representations.mont import Montgomery
from pmns.representations.system import Needs, System

ABREAST_CANDIDATES = 2
"""How many of the best variants for eight inputs are also priced for the products of one."""
MOST_LANES = 16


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
class PathChoice:
    """What one path of the object computes in."""

    target: Target
    choices: dict[int, Choice]
    """For one input at a time, and for eight."""
    vec: Variant
    """The one that holds an N_vec."""
    abreast: Abreast | None = None

    @property
    def variants(self) -> list[Variant]:
        chosen: list[Choice | Abreast | None] = [*self.choices.values(), self.abreast]
        return [*(each.variant for each in chosen if each), self.vec]

    def serving(self, function: CFunction) -> tuple[Variant, CFunction]:
        """The variant that has the function, and its definition there."""
        if function.group == "words" and function.field:
            system = Montgomery(function.field.p, 64, words.count(function.field.p))
            return Variant(system, self.target.scalar, for_words=True), function
        if self.abreast and function.name in self.abreast.functions:
            return self.abreast.variant, self.abreast.functions[function.name]
        if function.group in ("vec", "ntt", "array_kernel"):
            return self.vec, function
        return self.choices[function.width].variant, function


def _needs(request: Request) -> Needs:
    held = request.holder
    return Needs(held.p, held.degree, held.nonresidue, request.floating_point, request.random_bits)


def _kinds(representation: str, needs: Needs, target: Target) -> list[type[System]]:
    if representation != "auto":
        return [representations.named(representation)]
    names = representations.for_extensions() if needs.degree > 1 else representations.NAMES
    return [kind for kind in map(representations.named, names) if kind.competes(needs, target)]


def _offers(representation: str, needs: Needs, target: Target, count: int) -> list[System]:
    kinds = _kinds(representation, needs, target)
    return list(dict.fromkeys(each for kind in kinds for each in kind.offers(needs, target, count)))


def _variant(request: Request, system: System, target: Target, count: int) -> Variant:
    if system.uses_doubles and not target.has_fma:
        raise InputError(
            f"the pinned set works in doubles, but the {target.name} path has no FMA: name a --target"
        )
    lanes, packed = system.shape(target, count)
    if target.is_source:
        lanes, packed = 1, False
    elif system.is_one_word and any(kernel.one_lane for kernel in request.kernels):
        lanes = 1  # In lanes, such a kernel would have no form for eight.
    elif system.is_one_word and count > 1 and system.vectorises(target) and not request.other_holders:
        lanes = min(count, target.register_bytes // system.word_bytes)
        target = target.least_with(lanes * system.word_bytes)
    extension = None if system.field == request.field else request.field
    return Variant(
        system, target if packed or lanes > 1 else target.scalar, lanes, packed, extension=extension
    )


def _is_serial(request: Request) -> bool:
    """Whether the variant for one input makes one product at a time, as the functions of GF(p) do.

    A curve's long functions go to the third variant, where there is one.
    """
    return not request.kernels and request.degree == 1 and request.representation == "auto"


def _packed_offers(request: Request, target: Target) -> list[System]:
    needs = _needs(request)
    if request.representation != "auto" or needs.degree > 1 or request.random_bits:
        return []
    kinds = map(representations.named, representations.NAMES)
    return [each for kind in kinds for each in kind.packed_offers(needs, target)]


def candidates(request: Request, target: Target, count: int) -> list[Variant]:
    """The ways to hold `count` elements on a target: only one, if it is pinned or tuned."""
    pinned = request.pinned or (request.tuning.systems.get((target.name, count)) if request.tuning else None)
    if request.stated and not request.stated.suits(target):
        needs = _needs(request)._replace(floating_point=False)
        own = _offers(request.stated.own.representation, needs, target, count)
        return [_variant(request, system, target, count) for system in own]
    if pinned:
        return [_variant(request, pinned, target, count)]
    systems = _offers(request.representation, _needs(request), target, count)
    if request.other_holders:  # All fields share their lanes.
        systems = [each for each in systems if each.word_bytes == 8]
    if count == 1 and not _is_serial(request):
        systems += [each for each in _packed_offers(request, target) if each not in systems]
    if not systems:
        raise InputError(f"--repr {request.representation} found no system for this field: use --repr auto")
    return [_variant(request, system, target, count) for system in systems]


def _companions(request: Request, variant: Variant, field: Field, representation: str) -> list[System]:
    """The systems for another field that can lie in the variant's registers."""
    needs, target = Needs(field.p, field.degree, field.nonresidue, request.floating_point), variant.target
    stated = request.stated.other(field) if request.stated and request.stated.suits(target) else None
    offers = [stated] if stated else _offers(representation, needs, target, 8 if variant.lanes > 1 else 1)
    if variant.lanes > 1:
        return [each for each in offers if each.vectorises(target) and (stated or each.word_bytes == 8)]
    return [each for each in offers if not variant.packed or each.packs(target) or each.ignores_packing]


def _companion_cycles(request: Request, pricer: Pricer, variant: Variant, system: System) -> float:
    """If no kernel works in the scalars, their system is priced alone, as a field's with no kernel is."""
    if system.field != request.scalars or any(system.field in each.other_fields for each in request.kernels):
        return pricer.price(variant).cycles(variant)
    alone = replace(variant, system=system, others=())
    return pricer.price(alone, [FIELD_CALLS]).cycles(alone, serial=True)


def _with_other_fields(request: Request, pricer: Pricer, variant: Variant) -> Variant | None:
    """With the cheapest system for each other field in turn. None if one has no system that fits."""
    options = [_companions(request, variant, *entry) for entry in request.other_holders]
    if not all(options):
        return None
    best = replace(variant, others=tuple(each[0] for each in options))
    for i, systems in enumerate(options):
        tries = [replace(best, others=(*best.others[:i], each, *best.others[i + 1 :])) for each in systems]
        best = min(tries, key=lambda each: _companion_cycles(request, pricer, each, each.others[i]))
    return best


def _completed(request: Request, pricer: Pricer, target: Target, count: int) -> list[Variant]:
    """All fields share one shape. If they have no other in common, they go word by word, in one lane."""
    own = candidates(request, target, count)
    plain = [
        replace(each, target=target if each.system.uses_doubles else target.scalar, lanes=1, packed=False)
        for each in own
    ]
    for variants in (own, plain):
        if found := list(filter(None, (_with_other_fields(request, pricer, each) for each in variants))):
            return found
    raise InputError("other_fields: no system was found for one of them: use auto")


def _choose(request: Request, pricer: Pricer, target: Target, count: int) -> Choice:
    serial = _is_serial(request)
    # Where vectors suit the pairing, it goes to the third variant, so it has no say in the first.
    part = MULTIPLYING if serial and count == 1 and request.pairing else None
    variants = map(pricer.cheapest, _completed(request, pricer, target, count))
    (best, cycles), *others = sorted(
        ((v, pricer.price(v).cycles(v, part, serial=serial)) for v in variants), key=lambda pair: pair[1]
    )
    rival = next(
        (pair for pair in others if pair[0].system.representation != best.system.representation), None
    )
    rejected = tuple(Choice(v, pricer.price(v), cost, None) for v, cost in others)
    return Choice(best, pricer.price(best), cycles, rival, rejected)


def _splits_into_words(request: Request) -> bool:
    """Whether one system for GF(p) may hold the coefficients of every field."""
    fields = ((request.field, request.representation), *request.other_fields)
    return all(
        field.p == request.p and field.degree <= MAX_SPLIT_DEGREE and wanted in ("auto", "mont")
        for field, wanted in fields
    )


def _for_arrays(request: Request, pricer: Pricer, target: Target, batch: Choice) -> Variant:
    """For a prime that fits a word, the quickest variant with 4 or 8 bytes for each coefficient."""
    eight, field = batch.variant, request.field
    if request.pinned or request.pipeline is not None or not field.is_word_sized:
        return eight
    least, found = field.degree * field.stride // 8, []
    if not eight.others and request.representation in ("auto", "paff"):
        found = [each.variant for each in (batch, *batch.rejected) if each.variant.size(1) == least]
        found += [replace(eight, compact=True)] if eight.system.takes_extensions and not found else []
    if _splits_into_words(request):
        alone, offers = replace(request, other_fields=()), Montgomery.offers(Needs(field.p), target, 8)
        split = (_variant(alone, system, target, MOST_LANES) for system in offers)
        found += [pricer.cheapest(each) for each in split if each.size(1) == least]
    return min(found, key=lambda each: pricer.price(each).cycles(each), default=eight)


def _path(request: Request, pricer: Pricer, target: Target) -> PathChoice:
    single, batch = (_choose(request, pricer, target, count) for count in (1, 8))
    ranked = (each.variant for each in (batch, *batch.rejected))
    rivals = [each for each in ranked if not (each.system.is_one_word and each.lanes > 1)][
        :ABREAST_CANDIDATES
    ]
    if request.representation == "auto" and target.has_multiplier52:
        packed = [
            each.variant
            for each in single.rejected
            if each.variant.packed and any(each.price.rounds.values())
        ]
        rivals += [
            *packed[:1],
            *(_variant(request, each, target, 1) for each in _packed_offers(request, target)),
        ]
    if request.scalars:
        rivals = list(filter(None, (_with_other_fields(request, pricer, each) for each in rivals)))
    vec = _for_arrays(request, pricer, target, batch)
    return PathChoice(
        target, {1: single, 8: batch}, vec, abreast.choose(request, pricer, single.variant, rivals)
    )


def choose(request: Request) -> list[PathChoice]:
    pricer = Pricer(request)
    return [_path(request, pricer, target) for target in request.paths]
