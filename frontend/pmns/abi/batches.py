"""What functions with a status share, and their forms for arrays of any length."""

from collections.abc import Callable

from pmns.abi.function import CFunction, Parameter
from pmns.trace import Bytes, Pointer, Public, Secret, repeat
from pmns.trace.program import current


def to_int(status: Secret) -> Public:
    return status.bits(0).to_mask() | status.bits(1).to_mask() << 1


def items_at(base: Pointer, step: Public | int, first: Public, count: Public) -> Bytes:
    return Bytes(base + first * step, step, count - 1 - first)


def report(place: Bytes, status: Secret, failures: Public) -> Public:
    """Writes the statuses of a group of items, and adds its failures to the count."""
    place.write(status, 1)
    failed = (~status.is_zero()).to_mask()
    filled = (Public.of(place.last) + 1).at_most(current().lanes)
    return repeat(filled, lambda lane, total: total + (failed >> lane & 1), failures)


def in_chunks(count: Public, groups: int, body: Callable[[Public, Public, Public], Public]) -> Public:
    """Runs `body(first item, groups of lanes, failures so far)` on up to `groups` groups at a time.

    It starts from the end, so that results, which are longer, may overwrite the scalars.
    """
    lanes = current().lanes
    chunks = count.groups_of(groups * lanes)

    def chunk(number: Public, failures: Public) -> Public:
        start = (chunks - 1 - number) * (groups * lanes)
        return body(start, (count - start).groups_of(lanes).at_most(groups), failures)

    return repeat(chunks, chunk, Public.of(0))


def batch_of(
    single: CFunction, name: str, inputs: list[Parameter], doc: str, body: Callable[..., Public]
) -> CFunction:
    """A function that takes `inputs`, and gives the result and the status of `single` for each item."""
    status = Parameter("status", "bytes", 1, output=True, holds="status")
    outputs = [each.as_items(each.name) for each in (single.parameters[0], status)]
    parameters = (*outputs, *inputs, Parameter("count", "size"))
    return CFunction(name, parameters, doc, body, "size_t", single.group, batch_of=single.name, wipe=True)
