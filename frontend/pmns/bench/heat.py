"""One race, from its lineup to its times: compile, check, and only then run."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pmns.base.errors import InputError
from pmns.bench import cores, lineup, model, ours, problems, rows, stamps, theirs
from pmns.bench.array_problems import MsmProblem, NttProblem
from pmns.bench.cores import Core
from pmns.bench.ecdsa_problems import EcdsaProblems
from pmns.bench.formulas import FormulaProblems
from pmns.bench.limits import Units
from pmns.bench.lineup import Entrant, Lineup, Source
from pmns.bench.pairing_problems import PairingProblems
from pmns.bench.peers import Peer
from pmns.bench.race import Contender, Race, Screen
from pmns.bench.rows import Row
from pmns.bench.settings import Settings
from pmns.compiler.request import Request
from pmns.curves.pairings import Pairing


@dataclass(frozen=True)
class Heat:
    """A race that is yet to be compiled and run."""

    subject: str
    group: str
    what: str
    rows: Sequence[Row]
    sources: Sequence[Source]
    lineup: Lineup
    screen: Screen | None
    pairing: Pairing | None
    count: int = 0
    """The length of its arrays, if it has any."""

    @property
    def requests(self) -> list[Request]:
        return [each.request for each in self.lineup.entrants]

    @property
    def steps(self) -> list[Path]:
        """The files of its pipelines."""
        return [path for each in self.requests if each.pipeline for path in each.pipeline.files]

    def _field(self, peers: Sequence[Peer]) -> tuple[ours.Trial, Iterator[Contender]]:
        operands = problems.Operands(self.requests[0])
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

    def _ecdsa(self, peers: Sequence[Peer]) -> tuple[ours.Trial, Iterator[Contender]]:
        curve = self.requests[0].curve
        assert curve is not None
        problem = EcdsaProblems(curve)
        rivals = theirs.contenders(peers, "ecdsa", partial(theirs.ecdsa, problem, self.rows))
        return partial(ours.ecdsa_trial, problem), rivals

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

    def _arrays(self, peers: Sequence[Peer]) -> tuple[ours.Trial, Iterator[Contender]]:
        request = self.requests[0]
        if self.rows[0] in rows.FROM_NUMPY:
            from pmns.bench.batches import Batches  # NumPy is optional.

            batches = Batches(request.p, self.count)
            return batches.trial, batches.contenders(peers, self.rows)
        if self.rows[0] in rows.WITH_NTT:
            polynomial = NttProblem(request.p, self.count)
            rivals = theirs.contenders(peers, "ntt", partial(theirs.transforms, polynomial, self.rows))
            return partial(ours.ntt_trial, polynomial), rivals
        assert request.curve is not None
        terms = MsmProblem(request.curve, self.count)
        return partial(ours.msm_trial, terms), theirs.contenders(peers, "msm", partial(theirs.msm, terms))

    def _entrants(self, settings: Settings, say: Callable[[str], None]) -> Iterator[Entrant]:
        for each in self.lineup.entrants:
            if settings.representations or lineup.applies(each.request):
                yield each
        for pool in self.lineup.pools:
            say(f"ranking the candidates for {pool.request.target}")
            yield from lineup.candidates(pool, sorted({row.width for row in self.rows}), settings.candidates)

    def _here(self, settings: Settings) -> list[Core]:
        """This CPU's core, if the code that runs is to be modelled too.

        On arrays, that is what relates a peer's measured time to the cycles of a target that the CPU lacks.
        """
        if settings.check_model:
            return [cores.this_core()]
        lacking = not all(lineup.runs_here(lineup.raced_path(each.target)) for each in self.requests)
        with suppress(InputError):
            return [cores.this_core()] if self.count and lacking else []
        return []

    def _ours(
        self, trials: Sequence[ours.Trial], settings: Settings, units: Units, say: Callable[[str], None]
    ) -> list[tuple[int, Contender]]:
        """Each with the place of its source. There is a trial for each source."""
        here, found = self._here(settings), []
        for each in self._entrants(settings, say):
            say(f"compiling and checking {each.label} for {each.request.target}")
            own = ours.contender(each, self.rows, trials[each.source], units, here, self.count)
            found.append((each.source, own))
        by_name = {own.name: own for _, own in found}
        for _, own in found if self.lineup.baseline else ():
            own.baseline = by_name[f"{self.lineup.baseline} {own.target}"]
        return found

    def _formulas(self, settings: Settings, units: Units, say: Callable[[str], None]) -> list[Contender]:
        kernels = [source.request.kernels[0] for source in self.sources]
        problem = FormulaProblems(problems.Operands(self.requests[0]), kernels)
        trials = [partial(ours.formula_trial, problem, place) for place in range(len(kernels))]
        found = self._ours(trials, settings, units, say)
        for place, own in found:
            own.difference = problem.difference(place, len(kernels) - 1)
        return [own for _, own in found]

    def _with_peers(self, settings: Settings, units: Units, say: Callable[[str], None]) -> list[Contender]:
        say("checking the peers")
        prepare = self._curve if self.rows[0] in rows.ON_CURVES else self._field
        by_group = {"ecdsa": self._ecdsa, "pairing": self._pairing, "arrays": self._arrays}
        trial, rivals = by_group.get(self.group, prepare)(settings.peers)
        return [*rivals, *(own for _, own in self._ours([trial], settings, units, say))]

    def run(self, settings: Settings, say: Callable[[str], None]) -> Race:
        units = Units()
        contenders = (self._formulas if self.rows[0] in rows.FORMULAS else self._with_peers)(
            settings, units, say
        )
        entered = {row for each in contenders if not each.is_peer for row in (*each.timers, *each.modelled)}
        kept = [row for row in self.rows if row in entered] or self.rows
        _model_peers(contenders, settings.peers, kept, self.count)
        race = Race(
            self.subject,
            self.group,
            f"{self.subject}: {self.what}",
            kept,
            contenders,
            units.timer("clock") if units.available else None,
            self.screen,
            "".join(map(model.name, self._here(settings))),
            self.lineup.baseline,
            stamps.empty_call() if rows.CALL in kept else None,
        )
        race.run(settings.seconds, say)
        return race


def _model_peers(
    contenders: Sequence[Contender], peers: Sequence[Peer], served: Sequence[Row], count: int
) -> None:
    """On each core on which some code of ours is."""
    names = {name for own in contenders for models in own.modelled.values() for name in models}
    used = [core for core in cores.CORES.values() if model.name(core) in names]
    for each, peer in itertools.product(contenders, peers):
        if each.name == peer.label and not each.wrong:
            model.add_peer(each, peer, [row for row in served if row in each.timers], used)
            if any(row in each.timers for row in rows.WITH_NTT):
                wide = {
                    name for own in contenders if own.uses_avx512 for name in own.modelled.get(rows.NTT, ())
                }
                model.add_wide_peer(each, peer, count, [core for core in used if model.name(core) in wide])
