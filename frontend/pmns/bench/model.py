"""Modelled cycles, for code that this CPU cannot run, and by the same method for a peer to set it against."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from pmns.abi.manifest import Manifest
from pmns.bench import recipes, rows
from pmns.bench.cores import Core
from pmns.bench.drivers import BATCH, CHAINS, CHECKED_PAIRS
from pmns.bench.flow import Flow, Lost, buffer, region
from pmns.bench.limits import PRODUCT
from pmns.bench.peers import Peer
from pmns.bench.race import Contender
from pmns.bench.rows import Row
from pmns.compiler.choice import choose
from pmns.compiler.request import Request

SHORT, REPEATS = 100_000, 16
"""A function of fewer instructions is called this many more times, so that the first call does not show."""
SMALL_BATCH = 16
"""Enough to stand for a whole batch where its items share next to nothing."""
_SIZES = {rows.PAIRING_BATCH: SMALL_BATCH, rows.PAIRING_CHECK: CHECKED_PAIRS}
_NOT_FOLLOWED = (rows.LATENCY, rows.CALL, rows.POWER_VARTIME, *rows.VERIFYING, *rows.FROM_NUMPY)
"""The model gives throughputs, of machine code whose branches it can foresee."""
LONGEST_NTT = 1 << 16
"""A longer one waits for memory, of which the model knows nothing."""
LONGEST_MSM = 1 << 14
"""A longer one has billions of instructions."""
_PEERS_FUNCTIONS = {
    **dict.fromkeys((rows.SINGLE, rows.SUBGROUP), ("scalarmults", 1, 1)),
    **dict.fromkeys((rows.BATCH, rows.SUBGROUP_BATCH), ("batch", SMALL_BATCH, SMALL_BATCH)),
    rows.FIXED_BASE: ("base", 1, 1),
    **{
        row: (function, REPEATS, CHAINS * REPEATS)
        for function, served in rows.TOWERS.items()
        for row in served
    },
    rows.G2: ("g2_scalarmults", 1, 1),
    rows.G2_BATCH: ("g2_batch", SMALL_BATCH, SMALL_BATCH),
    **dict.fromkeys((rows.PAIRING, rows.PAIRING_BATCH), ("pairings", 1, 1)),
    rows.PAIRING_CHECK: ("checks", 1, 1),
}
"""For each row, a driver's function, its last argument, and the results that it then makes."""


def name(core: Core) -> str:
    return f"llvm-mca {core.name}"


def _enter(
    contender: Contender, served: Iterable[Row], cores: Sequence[Core], count: Callable[[Row, Core], float]
) -> None:
    failures: dict[Row, str] = {}
    for row, core in itertools.product(served, cores):
        try:
            contender.modelled[row] = contender.modelled.get(row, {}) | {name(core): count(row, core)}
        except Lost as error:
            failures.setdefault(row, str(error))
    notes = (f"{row.key} is not modelled: {reason}" for row, reason in failures.items())
    contender.note = "; ".join(filter(None, [contender.note, *notes]))


def of_function(flow: Flow, manifest: Manifest, row: Row, core: Core) -> float:
    entry = manifest.functions[row.function]
    size = _SIZES.get(row, BATCH if entry.batch_of else manifest.sizes.bytes)
    call = [size if each.kind == "size" else buffer(i) for i, each in enumerate(entry.parameters)]
    run = partial(flow.run, core, f"{manifest.name}_{row.function}")
    first = run([call])
    taken = (
        first.cycles
        if first.instructions > SHORT
        else (run([call] * (REPEATS + 1)).cycles - first.cycles) / REPEATS
    )
    return taken / (size if entry.batch_of else row.width)


def _require_short(count: int, most: int) -> None:
    if count > most:
        raise Lost(f"it has over 2^{most.bit_length() - 1} items")


def _of_ntt(flow: Flow, prefix: str, count: int, row: Row, core: Core) -> float:
    _require_short(count, LONGEST_NTT)
    values, table = region(0), region(1)
    cycles = flow.run(core, f"{prefix}_ntt", [[values, values, table, count]]).cycles
    if row == rows.NTT_COLD:
        cycles += flow.run(core, f"{prefix}_ntt_prepare", [[table, count]]).cycles
    return float(cycles)


def _of_msm(flow: Flow, prefix: str, count: int, row: Row, core: Core) -> float:
    _require_short(count, LONGEST_MSM)
    call = buffer(0), buffer(1), buffer(16), count, region(1)
    outcome = flow.run(core, f"{prefix}_{row.function}", [call], typical=True)
    if outcome.returned != 0:
        raise Lost("it did not take the way of valid points")
    return float(outcome.cycles)


def add_ours(
    own: Contender,
    code: bytes,
    manifest: Manifest,
    served: Sequence[Row],
    cores: Sequence[Core],
    count: int = 0,
) -> None:
    """`count` is the length of the arrays, for the rows that take any."""
    followed = [row for row in served if row not in _NOT_FOLLOWED]
    if cores and followed:
        flow, of_array = Flow(code), _of_msm if rows.MSM in followed else _of_ntt
        cycles = (
            partial(of_array, flow, manifest.name, count) if count else partial(of_function, flow, manifest)
        )
        _enter(own, followed, cores, cycles)


def estimates(request: Request, served: Iterable[Row]) -> dict[Row, dict[str, float]]:
    """The compiler's own, which it has for products."""
    if not (products := [row for row in served if row in (rows.PRODUCT, rows.PRODUCT_X8)]):
        return {}
    choices = choose(replace(request, kernels=(PRODUCT,)))[0].choices
    return {row: {"cost model": choices[row.width].cycles} for row in products}


def add_peer(contender: Contender, peer: Peer, served: Iterable[Row], cores: Sequence[Core]) -> None:
    """What its driver does between its two readings of the clock, if its recipe left that code to be read."""
    followed = [row for row in served if row in _PEERS_FUNCTIONS]
    if not (followed and cores and peer.recipe and (path := peer.home / recipes.MODELLED).is_file()):
        return
    flow = Flow(path.read_bytes(), dict(peer.answers))

    def count(row: Row, core: Core) -> float:
        function, last, results = _PEERS_FUNCTIONS[row]
        return flow.run(core, f"time_{function}", [[*map(buffer, range(3)), last]]).cycles / results

    _enter(contender, followed, cores, count)


def add_wide_peer(contender: Contender, peer: Peer, count: int, cores: Sequence[Core]) -> None:
    """Its transform in AVX-512, if its recipe left that code to be read. The cores must have AVX-512."""
    if not (cores and peer.recipe and (path := peer.home / recipes.MODELLED_AVX512).is_file()):
        return
    flow = Flow(path.read_bytes())

    def cycles(_: Row, core: Core) -> float:
        _require_short(count, LONGEST_NTT)
        return float(flow.run(core, "modelled_ntt", [[region(0), region(1), count.bit_length() - 1]]).cycles)

    contender.widens = True
    _enter(contender, [rows.NTT], cores, cycles)
