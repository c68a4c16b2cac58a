"""Finds the functions of one input that are quicker in a third variant, with independent products together.

They take a lane each or, if elements are packed, their reductions are interleaved.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from pmns import representations
from pmns.abi import kernels
from pmns.abi.foreign import FullWords
from pmns.abi.function import CFunction
from pmns.compiler import standard, workloads
from pmns.compiler.cost import Pricer
from pmns.compiler.lowering import Variant
from pmns.compiler.request import Request
from pmns.curves import Curve
from pmns.representations.mont import Montgomery
from pmns.trace import Kernel
from pmns.trace.program import KARATSUBA

LANES = 4
"""Few formulas have more independent products, and IFMA is twice as quick on half a register."""
MARGIN = 0.95
"""A further variant takes time to compile and space in the object, so it must cost at most this share."""
LEAST_ROUND = 130
"""With IFMA, the fewest modelled cycles for products that run together, however short their elements.

Each round waits for the last. At 256 bits on Zen 5, one measures 143 to 192 of scalar code's modelled cycles.
"""
TABLE_GAIN = 1.8
"""About how many times as quick a multiple of a generator is with one of a pairing object's small tables."""
TABLE_WORTH = 1.25
"""What a table counts for if no other path needs it. With a third variant the object has no room to spare."""
WORDS_SHARE = 0.75
"""A function that converts opaque operands moves only if it then costs this share, besides the margin.

On Zen 5, a multiplication modelled at 0.61 of scalar code's time takes 0.82, and one at 0.89 takes 1.4.
"""
MIN_PRODUCTS = 24
"""A shorter kernel cannot pay for converting its operands and results, so it is not priced."""


@dataclass(frozen=True)
class Abreast:
    variant: Variant
    functions: Mapping[str, CFunction]
    """By name, those that it serves, as it defines them."""


@dataclass(frozen=True)
class _Job:
    """Some functions, and a workload that stands for each."""

    functions: Sequence[CFunction]
    workload: Kernel
    cycles: float
    """With one product after another."""


def _workload_of(function: CFunction, curve: Curve) -> str:
    if function.group in ("g2", "pairing"):
        return workloads.PAIRING
    return workloads.LADDER if function.name == curve.rfc7748 else workloads.MULTIPLYING


def _held(single: Variant) -> FullWords | None:
    """Elements lie in memory as `single` has them. Full words can be read as an integer."""
    system = single.system
    if isinstance(system, Montgomery) and system.radix == 64:
        return FullWords(64 * system.n, system.factor)
    return None


def _curve_jobs(request: Request, pricer: Pricer, single: Variant) -> Iterator[_Job]:
    if request.curve is None:
        return
    functions = [each for each in standard.on_curve(request) if each.width == 1]
    typical = workloads.workloads(replace(request, kernels=()))
    price = pricer.price(single, typical)
    for workload in typical:
        served = [each for each in functions if _workload_of(each, request.curve) == workload.name]
        cycles = price.cycles(single, workload.name)
        yield _Job([each for each in served if each.abreast], workload, cycles)
        if tabled := [replace(each, body=each.without_table) for each in served if each.without_table]:
            yield _Job(tabled, workload, cycles / (TABLE_GAIN if len(request.paths) > 1 else TABLE_WORTH))
        if held := _held(single):
            moved = [replace(each, body=each.on_words(held)) for each in served if each.on_words]
            yield from [_Job(moved, workload, WORDS_SHARE * cycles)] if moved else []


def _kernel_jobs(request: Request, pricer: Pricer, single: Variant) -> Iterator[_Job]:
    if (held := _held(single)) is None:
        return
    price = pricer.price(single)
    for kernel in request.kernels:
        if (
            not (kernel.one_lane or kernel.takes_public or (kernel.other_fields and single.others))
            and price.plans[kernel.name].products >= MIN_PRODUCTS
        ):
            function, workload = kernels.on_words(kernel, held, request.degree)
            yield _Job([function], workload, price.cycles(single, kernel.name))


def _cycles(pricer: Pricer, variant: Variant, workload: Kernel) -> float:
    price = pricer.price(variant, [workload])
    rounds = sum((price.products if variant.abreast else price.rounds).values())
    busy, waiting = price.cycles(variant), LEAST_ROUND * rounds * variant.target.has_multiplier52
    return max(busy, waiting + 0.1 * busy)  # The tenth keeps the order of variants that wait alike.


def is_offered(request: Request) -> bool:
    """Not to one who has asked for a certain system or plan, or a representation other than limbs."""
    if request.pinned or request.pipeline is not None or request.random_bits:
        return False
    name = request.representation
    return name == "auto" or issubclass(representations.named(name), Montgomery)


def choose(request: Request, pricer: Pricer, single: Variant, rivals: Sequence[Variant]) -> Abreast | None:
    """`single` serves one input otherwise, and `rivals` are the best few variants in lanes or packed."""
    variants = [
        replace(
            each,
            lanes=min(each.lanes, LANES),
            abreast=each.lanes > 1,
            others=tuple(system for system in each.others if system.field == request.scalars),
        )
        for each in dict.fromkeys(rivals)
        if (each.lanes > 1 or each.packed) and each != single
    ]
    if not (variants and is_offered(request)):
        return None
    jobs = [*_curve_jobs(request, pricer, replace(single, others=())), *_kernel_jobs(request, pricer, single)]
    if not jobs:
        return None
    dearest = max(reversed(jobs), key=lambda job: job.cycles).workload
    best, most = None, 0.0
    for each in variants:
        variant = pricer.cheapest(replace(each, karatsuba=KARATSUBA), [dearest])
        gains = [(job, MARGIN * job.cycles - _cycles(pricer, variant, job.workload)) for job in jobs]
        if (saved := sum(gain for _, gain in gains if gain > 0)) > most:
            served = {each.name: each for job, gain in gains if gain > 0 for each in job.functions}
            best, most = Abreast(variant, served), saved
    return best
