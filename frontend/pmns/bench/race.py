"""The method: contenders take turns in one process, and each keeps its best short batch."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from pmns.bench import rows
from pmns.bench.rows import Row
from pmns.representations.system import System

BATCH_SECONDS = 4e-4
WARM_UP_SECONDS = 1.5e-3
"""Each turn starts with this much of its own work, so that the clock has settled to suit it."""
LONG_SECONDS = 0.1
"""No run takes this long for being cold."""
LEAST_TURNS = 3


@dataclass(eq=False)
class Timer:
    run: Callable[[int], float]
    """Runs that many rounds, and returns the seconds that they took."""
    results: int
    """Of one round."""
    best: float = math.inf
    """The least seconds for one result."""
    method: str = ""
    """Its name, if a peer has several that a reader would tell apart."""


def rotating(run: Callable[[int, int], float], count: int) -> Timer:
    """A round solves the next of `count` problems, so that no branch predictor learns one of them.

    `run` takes the first problem and how many to solve.
    """
    position = 0

    def rounds(wanted: int) -> float:
        nonlocal position
        taken = min(wanted, count)
        first = position if position + taken <= count else 0
        position = first + taken
        return run(first, taken) * wanted / taken

    return Timer(rounds, 1)


@dataclass(frozen=True)
class Limit:
    """What a kernel would take if the multiplier were all that mattered."""

    word_products: int
    units: dict[str, tuple[float, Timer]]
    """For each multiply instruction, how many one word product takes, and its own race."""

    @property
    def seconds(self) -> float:
        return self.word_products * sum(share * timer.best for share, timer in self.units.values())


@dataclass(frozen=True)
class Difference:
    """Between the values of a formula and those of the baseline's."""

    where: str
    is_fault: bool
    """Whether they are meant to be one formula."""


@dataclass(eq=False)
class Contender:
    name: str
    representation: str = ""
    """Empty for a peer."""
    target: str = ""
    constant_time: bool = True
    uses_avx512: bool = False
    """Whether it is free to."""
    widens: bool = False
    """Whether it has other code for AVX-512, so that its time on this CPU says nothing of that."""
    is_source: bool = False
    """Whether it is C of ours, which the user's compiler made into machine code."""
    compiled: bool = True
    note: str = ""
    timers: dict[Row, list[Timer]] = field(default_factory=dict)
    """For each row, the ways to do the work. The fastest counts."""
    wrong: list[Row] = field(default_factory=list)
    limits: dict[Row, Limit] = field(default_factory=dict)
    modelled: dict[Row, dict[str, float]] = field(default_factory=dict)
    """Cycles for one result, by the model's name."""
    system: System | None = None
    """The number system that it was given, if the compiler did not choose."""
    baseline: "Contender | None" = None
    """In a comparison, the code of ours for the same target that it is set against."""
    difference: Difference | None = None

    @property
    def is_peer(self) -> bool:
        return not self.representation

    def enter(self, served: Iterable[Row], timer: Timer, right: bool) -> None:
        for row in served:
            self.timers.setdefault(row, []).append(timer)
            self.wrong += [row] * (not right and row not in self.wrong)

    def seconds(self, row: Row) -> float | None:
        """For one result. A contender with any wrong result has no time."""
        best = min((timer.best for timer in self.timers.get(row, ())), default=math.inf)
        return None if self.wrong or best == math.inf else best

    def method(self, row: Row) -> str:
        """The name of its fastest, if that has one."""
        return min(self.timers[row], key=lambda timer: timer.best).method

    def gain(self, row: Row) -> float | None:
        """The baseline's time over its own, if they do the same work."""
        return None if self.difference else ratio(self.baseline, self, row)


@dataclass(frozen=True)
class Screen:
    """A race's line in the table of curves."""

    label: str
    fixed_base: Row | None
    single: Row
    batch: Row

    @property
    def rows(self) -> list[Row]:
        return [row for row in (self.single, self.batch, self.fixed_base) if row]


@dataclass(frozen=True)
class Race:
    subject: str
    group: str
    """Races of one group share the tables of the summary."""
    title: str
    rows: Sequence[Row]
    contenders: Sequence[Contender]
    clock: Timer | None = None
    """Its result is one cycle."""
    screen: Screen | None = None
    own_model: str = ""
    """The name of this CPU's model, if that is to be checked."""
    baseline: str | None = None
    """If it is a comparison, the name of the baselines without their targets."""
    empty_call: Timer | None = None
    """For the row of single calls."""

    @property
    def ours(self) -> list[Contender]:
        return [contender for contender in self.contenders if not contender.is_peer]

    @property
    def peers(self) -> list[Contender]:
        return [contender for contender in self.contenders if contender.is_peer]

    @property
    def results_agree(self) -> bool:
        return not any(contender.wrong or contender.difference for contender in self.contenders)

    @property
    def has_failed(self) -> bool:
        return any(each.wrong or (each.difference and each.difference.is_fault) for each in self.contenders)

    def seen_by(self, own: Contender) -> "Race":
        """Code of ours that may not use AVX-512 is not set against a peer that may."""
        if own.is_peer or own.uses_avx512:
            return self
        return replace(self, contenders=[each for each in self.contenders if not each.uses_avx512])

    def rival(self, row: Row) -> Contender | None:
        """The fastest peer. Of scalar multiplications only the constant-time ones count."""
        secret = row in (*rows.ON_CURVES, *rows.ON_G2)
        return fastest((peer for peer in self.peers if peer.constant_time or not secret), row)

    def cycles(self, seconds: float | None) -> float | None:
        known = self.clock and self.clock.best < math.inf
        return seconds / self.clock.best if seconds and self.clock and known else None

    def run(self, seconds: float, say: Callable[[str], None]) -> None:
        entered = [contender for contender in self.contenders if not contender.wrong]
        timers = [timer for each in entered for row in self.rows for timer in each.timers.get(row, ())]
        timers += [
            timer for each in entered for limit in each.limits.values() for _, timer in limit.units.values()
        ]
        gauges = filter(None, [self.clock, self.empty_call])
        turns = {timer: _rounds(timer) for timer in dict.fromkeys([*timers, *gauges])}
        say(f"racing for {seconds:g} s")
        start, done = time.perf_counter(), 0
        while not done or (
            timers and seconds and (done < LEAST_TURNS or time.perf_counter() < start + seconds)
        ):
            for timer, rounds in turns.items():
                _take_turn(timer, rounds)
            done += 1


def fastest(contenders: Iterable[Contender], row: Row) -> Contender | None:
    timed = [(seconds, each) for each in contenders if (seconds := each.seconds(row))]
    return min(timed, key=lambda pair: pair[0])[1] if timed else None


def ratio(over: Contender | None, under: Contender | None, row: Row) -> float | None:
    above, below = (contender.seconds(row) if contender else None for contender in (over, under))
    return above / below if above and below else None


def _rounds(timer: Timer) -> int:
    """About as many as make a batch. The second run guards against a first that was slow for being cold."""
    rounds = 1
    while rounds < 1 << 24 and (first := timer.run(rounds)) < LONG_SECONDS:
        if first >= BATCH_SECONDS and timer.run(rounds) >= BATCH_SECONDS:
            break
        rounds *= 2
    return rounds


def _take_turn(timer: Timer, rounds: int) -> None:
    warm = timer.run(rounds)
    if warm > 10 * WARM_UP_SECONDS:  # It is its own warm-up.
        taken = warm
    else:
        settled = time.perf_counter() + WARM_UP_SECONDS - warm
        while time.perf_counter() < settled:
            timer.run(rounds)
        taken = min(timer.run(rounds), timer.run(rounds))
    timer.best = min(timer.best, taken / (rounds * timer.results))
