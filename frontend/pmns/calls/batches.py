"""A function of single values, over NumPy arrays that broadcast together."""

import math
from collections.abc import Sequence
from threading import Event
from typing import TYPE_CHECKING, Any

import numpy as np

from pmns.base.errors import InputError
from pmns.calls import results, runners, workers
from pmns.calls.items import Shape
from pmns.calls.opaque import REFUSALS
from pmns.calls.slots import Slot
from pmns.calls.sources import Source, is_lone
from pmns.calls.vectors import RefusedItem

if TYPE_CHECKING:
    from pmns.calls.function import Function

CHUNK_BYTES = 1 << 20
"""The elements of a chunk should stay in the cache, yet be enough to hide the time that Python takes."""
FEWEST_IN_FULL_CHUNK = 64


def refusal(error: RefusedItem, sources: Sequence[Source], start: int, shape: Shape) -> InputError:
    """For a chunk that starts at this index of that shape."""
    source = next(each for each in sources if each.slot is error.slot)
    return InputError(f"{source.name_of(start + error.index, shape)} {REFUSALS[str(error.slot.type)]}")


def stack_bytes(function: "Function") -> int:
    """Enough for whatever it calls."""
    return max(entry.stack_bytes for entry in function.library._manifest.functions.values())


def _public(slot: Slot, value: Any) -> int:
    if not is_lone(value):
        raise InputError(f"{slot.name} is public, so it must be one integer for the whole batch")
    return int.from_bytes(slot.encode(value))


def _shape(function: "Function", sources: Sequence[Source]) -> Shape:
    shapes = {each.shape for each in sources if each.shape}
    try:
        shape = next(iter(shapes)) if len(shapes) == 1 else np.broadcast_shapes(*shapes)
    except ValueError:
        shape = ()
    for each in sources if function._is_ecdsa else ():
        if each.slot.name == "nonce" and (not each.shape or each.size < math.prod(shape)):
            raise InputError(f"{function.name}: each item needs a nonce of its own, or the key is given away")
    if not shape:
        found = [f"{each.slot.name} has {' x '.join(map(str, each.shape))}" for each in sources if each.shape]
        raise InputError(
            f"{function.name}: a batch needs arrays that broadcast together, but "
            f"{', '.join(found) or 'there is none'}"
        )
    return shape


def call(
    function: "Function",
    values: Sequence[Any],
    encoded: bool,
    out: Any = None,
    dtype: Any = None,
    threads: Any = None,
) -> Any:
    threads = workers.thread_limit(threads)
    runner = function._runner = function._runner or runners.choose(function)
    inputs = [
        _public(slot, value) if slot.holds == "public" else Source(slot, value, encoded)
        for slot, value in zip(function._inputs, values, strict=True)
    ]
    sources = [each for each in inputs if isinstance(each, Source)]
    shape = _shape(function, sources)
    is_test = not function._outputs
    slots = [results.TRUTH] if is_test else [*function._outputs, *[results.STATUS] * function._has_status]
    outputs, written = results.prepare(slots, [shape] * len(slots), encoded, out, dtype)
    for source in sources:
        source.spread(shape, written)
    sizes = [*((each.slot, each.item_bytes) for each in sources), *((each, each.size) for each in slots)]
    item_bytes = sum(runner.element_bytes if slot.type else size for slot, size in sizes)
    count, most = math.prod(shape), max(FEWEST_IN_FULL_CHUNK, workers.power_of_two(CHUNK_BYTES // item_bytes))

    def begin(stopped: Event) -> workers.Step:
        compute = runner.begin(min(count, most), stopped)

        def step(start: int, stop: int) -> None:
            chunks = [
                each if isinstance(each, int) else each.read(start, stop, runner.words_in) for each in inputs
            ]
            blanks = [each.blank(start, stop, runner.words_out) for each in outputs]
            try:
                compute(blanks, chunks, stop - start)
            except RefusedItem as error:
                raise refusal(error, sources, start, shape) from None
            for output, chunk in zip(outputs, blanks, strict=True):
                output.store(start, function._truth(chunk) if is_test else chunk)

        return step

    pace = workers.Pace(runner.fewest, most, stack_bytes(function), runner.shared_from)
    workers.run(count, begin, pace, threads)
    return outputs[0].array if len(outputs) == 1 else tuple(each.array for each in outputs)
