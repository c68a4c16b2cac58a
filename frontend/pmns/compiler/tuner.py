"""`--tune`: builds a small object for each candidate, and times them in this process."""

import ctypes
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import NamedTuple

from pmns.abi import kernels
from pmns.base.errors import InputError
from pmns.base.machine import cpu_name
from pmns.base.progress import progress
from pmns.compiler import choice
from pmns.compiler.build import build
from pmns.compiler.lowering import Variant
from pmns.compiler.request import Request
from pmns.compiler.tuning_record import Timing, Tuning
from pmns.curves import samples
from pmns.curves.pairings import Pairing
from pmns.ir import targets
from pmns.ir.platforms import HOST
from pmns.library.field import element_bytes
from pmns.representations.system import Shape
from pmns.trace import Element, Kernel, Secret, function, repeat

ROUNDS = 40
"""The candidates take turns this often, and each keeps its best time."""
TURN_SECONDS = 0.001
STEPS = 256
"""The length of a chain of kernel calls, which hides the cost of the call from Python."""
BATCH_ITEMS = 64
PAIRING_ITEMS = 8


class _Trial(NamedTuple):
    call: Callable[[], object]
    inputs: int
    """How many one call works through."""


def _field_calls(a: Element, b: Element) -> tuple[Element, Element]:
    return a * b + a, b**2


_FIELD = Kernel("field", (("a", None), ("b", None)), (("c", None), ("d", None)), _field_calls, "")


def _chain(workload: Sequence[Kernel]) -> Kernel:
    """Calls each kernel STEPS times, with the elements that one call returns as inputs to the next."""

    def chained(kernel: Kernel, seed: Element) -> tuple[Element | Secret, ...]:
        @function
        def once(*inputs: Element | Secret) -> tuple[Element | Secret, ...]:
            return tuple(kernels.run(kernel, list(inputs)))

        def step(_: object, state: tuple[Element | Secret, ...]) -> tuple[Element | Secret, ...]:
            fresh = (result for result in once(*state) if isinstance(result, Element))
            return tuple(next(fresh, old) if isinstance(old, Element) else old for old in state)

        first = tuple(seed.decode().bits(0, width) if width else seed for _, width in kernel.inputs)
        return repeat(STEPS, step, first)

    def body(seed: Element) -> Element:
        last = (value for kernel in workload for value in chained(kernel, seed))
        return sum((value for value in last if isinstance(value, Element)), seed)

    return Kernel("chain", (("seed", None),), (("last", None),), body, "")


def _pairing_trial(request: Request, pairing: Pairing, count: int) -> _Trial:
    name, items = ("pairing_subgroup", 1) if count == 1 else ("pairing_subgroup_batch", PAIRING_ITEMS)
    library, size = build(replace(request, only=frozenset({name}))).load(), element_bytes(request.p)
    first, second = samples.subgroup_point(pairing.curve, Random(0)), pairing.g2.generator_coefficients
    assert first and second
    ps, qs = (items * b"".join(c.to_bytes(size, "big") for c in each) for each in (first, sum(second, ())))
    out, status = ctypes.create_string_buffer(12 * size * items), ctypes.create_string_buffer(items)
    arguments = (out, ps, qs) if count == 1 else (out, status, ps, qs, items)
    return _Trial(partial(library[name], *arguments), items)


def _trial(request: Request, count: int) -> _Trial:
    """The first that there is of: the user's kernels, a pairing, a scalar multiplication, field calls."""
    if request.pairing and not request.kernels:
        return _pairing_trial(request, request.pairing, count)
    if request.curve and not request.kernels:
        name, items = ("scalarmult", 1) if count == 1 else ("scalarmult_batch", BATCH_ITEMS)
        library = build(replace(request, only=frozenset({name}))).load()
        point = samples.random_point(request.curve, rng := Random(0))
        points = items * b"".join(c.to_bytes(element_bytes(request.p), "big") for c in point)
        scalars = rng.randbytes(items * library.manifest["sizes"]["scalar_bytes"])
        out, status = ctypes.create_string_buffer(len(points)), ctypes.create_string_buffer(items)
        arguments = (out, scalars, points) if count == 1 else (out, status, scalars, points, items)
        return _Trial(partial(library[name], *arguments), items)
    workload = [
        kernel for kernel in request.kernels if not (kernel.takes_public or (count > 1 and kernel.one_lane))
    ]
    prefix, chain = "x8_" * (count == 8), _chain(workload or [_FIELD])
    only = frozenset({f"{prefix}from_bytes", f"{prefix}{chain.name}"})
    library = build(replace(request, kernels=(chain,), only=only)).load()
    sizes, rng = library.manifest["sizes"], Random(0)
    value = ctypes.create_string_buffer(sizes[f"{prefix}fe"])
    coefficients = (rng.randrange(request.p) for _ in range(count * request.degree))
    library[f"{prefix}from_bytes"](
        value, b"".join(c.to_bytes(element_bytes(request.p), "big") for c in coefficients)
    )
    return _Trial(partial(library[f"{prefix}{chain.name}"], value, value), count * STEPS)


def _seconds(trial: _Trial, calls: int) -> float:
    """For one call. The thread's own clock leaves out the time in which others have the core."""
    start = time.thread_time()
    for _ in range(calls):
        trial.call()
    return (time.thread_time() - start) / calls


def race(trials: Sequence[_Trial]) -> list[float]:
    """Nanoseconds for each input."""
    calls = [max(1, round(TURN_SECONDS / max(_seconds(trial, 2), 1e-7))) for trial in trials]
    rounds = [list(map(_seconds, trials, calls)) for _ in range(ROUNDS)]
    return [1e9 * min(times) / trial.inputs for trial, *times in zip(trials, *rounds, strict=True)]


def _candidates(request: Request, target: targets.Target, count: int) -> list[Variant]:
    """Those of the cost model, and their neighbours."""
    found = choice.candidates(request, target, count)
    found += [
        replace(v, system=other) for v in found for other in v.system.neighbours(Shape(v.lanes, v.packed))
    ]
    return list(dict.fromkeys(found))


def tune(request: Request) -> Request:
    """Times the path that this CPU takes. The others will run on other CPUs, so the model keeps them."""
    if request.pinned or request.tuning:
        raise InputError(f"--tune has nothing to choose with {'--params' if request.pinned else '--tuned'}")
    here = [target for target in request.paths if target in targets.runnable()]
    if not here:
        raise InputError(f"--tune must run the code, and this CPU cannot run {request.paths[0].name}")
    target, systems, timings = here[-1], {}, []
    with progress("tuning") as report:
        for count in (1, 8):
            variants, trials = _candidates(request, target, count), []
            for number, variant in enumerate(variants, 1):
                report(f"building candidate {number} of {len(variants)} for x{count}")
                single = replace(request, pinned=variant.system, target=target.name, extras=(), os=HOST)
                trials.append(_trial(single, count))
            ranked = sorted(zip(race(trials), variants, strict=True), key=lambda pair: pair[0])
            systems[target.name, count] = ranked[0][1].system
            timings += [Timing(target.name, count, f"{v.system}; {v.shape}", round(t, 1)) for t, v in ranked]
    extension = request.degree, request.nonresidue
    return replace(request, tuning=Tuning(systems, cpu_name(), tuple(timings), extension))
