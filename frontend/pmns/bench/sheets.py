"""The tables: one for each race, and the summary across races."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from pmns.bench import rows
from pmns.bench.race import Contender, Race, Screen, fastest, ratio
from pmns.bench.rows import Row
from pmns.representations.system import System

NOT_MEASURED, WRONG, DIFFERENT = "not measured", "WRONG RESULT", "DIFFERENT VALUES"

Cell = str | float | None
Line = tuple[Sequence[str], Row, Callable[[Race, Row], Cell]]
"""The labels of a line of the summary, and what gives its cell for a race."""


@dataclass(frozen=True)
class Sheet:
    key: str
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    @property
    def cells(self) -> list[list[str | None]]:
        return [[figure(cell) if isinstance(cell, float) else cell for cell in row] for row in self.rows]


def figure(value: float) -> str:
    return f"{value:.{0 if value >= 1000 else 1 if value >= 10 else 2}f}"


def unit(row: Row) -> tuple[str, float]:
    if row in rows.WITH_ARRAYS:
        return ("ms", 1e3) if row == rows.MSM else ("µs", 1e6)
    is_long = row in (*rows.ON_CURVES, *rows.POWERS, *rows.WITH_ECDSA, *rows.ON_G2, *rows.PAIRINGS)
    return ("µs", 1e6) if is_long else ("ns", 1e9)


def remark(race: Race, contender: Contender) -> str:
    if contender.wrong:
        return f"{WRONG}: {', '.join(row.key for row in contender.wrong)}"
    if contender.difference:
        return f"{DIFFERENT}: {contender.difference.where}"
    if not contender.timers:
        return f"{NOT_MEASURED}: {contender.note}"
    if contender.is_peer and race.group == "extension" and rows.PRODUCT not in contender.timers:
        return "variable time, modulo an integer of the same size"
    if contender.is_peer and race.group == "arrays":
        return ", ".join(
            dict.fromkeys(filter(None, [*map(contender.method, contender.timers), contender.note]))
        )
    secret = any(row not in (*rows.PRODUCTS, rows.CALL, *rows.SUMS) for row in race.rows)
    return "variable time" if secret and not contender.constant_time else contender.note


def detail(race: Race) -> Sheet:
    def line(contender: Contender) -> Iterator[Cell]:
        yield contender.name
        for row in race.rows:
            seconds = contender.seconds(row)
            yield seconds and seconds * unit(row)[1]
            yield from [contender.gain(row)] * compares
        yield remark(race, contender)

    compares = race.baseline is not None
    columns = ([f"{row.key}, {unit(row)[0]}", *["ratio"] * compares] for row in race.rows)
    header = ["", *itertools.chain(*columns), ""]
    title = f"{race.title}; measured time for one result"
    title += f"; a ratio is the time of {race.baseline} over this one" * compares
    return Sheet("race", title, header, [list(line(contender)) for contender in race.contenders])


def _named(race: Race, name: str) -> Contender | None:
    return next((contender for contender in race.contenders if contender.name == name), None)


def _speed(name: str, peer: Callable[[Race, Row], Contender | None], race: Race, row: Row) -> Cell:
    own = _named(race, name)
    if own is None:
        return NOT_MEASURED
    return WRONG if own.wrong else ratio(peer(race.seen_by(own), row), own, row) or NOT_MEASURED


def _rival_name(race: Race, row: Row) -> Cell:
    return rival.name if (rival := race.rival(row)) else NOT_MEASURED


def _variable_time(race: Race, row: Row) -> Contender | None:
    return fastest((peer for peer in race.peers if not peer.constant_time), row)


def _peer(name: str, race: Race, _: Row) -> Contender | None:
    return _named(race, name)


def _best_other(automatic: Contender, race: Race, row: Row) -> Contender | None:
    others = (each for each in race.ours if each.target == automatic.target and each.representation != "auto")
    return fastest(others, row)


def _regret(automatic: Contender, race: Race, row: Row) -> Cell:
    best = _best_other(automatic, race, row)
    slower = ratio(_named(race, automatic.name), best, row)
    return f"{slower - 1:+.1%} {best.representation}" if slower and best else NOT_MEASURED


def _gain_of_lanes(name: str, race: Race, row: Row) -> float | None:
    own = _named(race, name)
    one, eight = (own.seconds(each) if own else None for each in (rows.ONE_LANE[row], row))
    return one / eight if one and eight else None


def _across(
    key: str, title: str, labels: Sequence[str], races: Sequence[Race], lines: Iterable[Line]
) -> Iterator[Sheet]:
    """A column for each subject. Rows that were not raced are left out, and so is an empty table."""
    subjects = list(dict.fromkeys(race.subject for race in races))
    body = []
    for names, row, cell in lines:
        found = {race.subject: cell(race, row) for race in races if row in race.rows}
        if any(value is not None for value in found.values()):
            body.append([*names, *map(found.get, subjects)])
    if body:
        yield Sheet(key, title, [*labels, *subjects], body)


def _measured(races: Sequence[Race]) -> list[Contender]:
    """One of ours for each name."""
    return list({each.name: each for race in races for each in race.ours if each.timers}.values())


def _leaders(races: Sequence[Race]) -> list[Contender]:
    """For each target, `auto`, or else the first representation."""
    found: dict[str, Contender] = {}
    for each in sorted(_measured(races), key=lambda each: each.representation != "auto"):
        found.setdefault(each.target, each)
    return list(found.values())


def _options(own: Contender) -> str:
    return f"--repr {own.representation} --target {own.target}"


def _curves(races: Sequence[Race]) -> Iterator[Sheet]:
    def line(name: str, race: Race, screen: Screen) -> list[Cell]:
        own = _named(race, name)
        shown = [
            row if row in race.rows else None for row in (screen.fixed_base, screen.single, screen.batch)
        ]
        times = (own.seconds(row) if own and row else None for row in shown)
        rivals = [rival.name for row in shown if row and own and (rival := race.seen_by(own).rival(row))]
        return [
            screen.label,
            *(_speed(name, Race.rival, race, row) if row else None for row in shown),
            *(seconds and seconds * 1e6 for seconds in times),
            rivals[0] if len(set(rivals)) == 1 else ", ".join(rivals),
        ]

    header = ["", "fixed base", "single", "batch", "our µs: fixed", "single", "batch", "fastest peer"]
    screens = [
        (race, race.screen) for race in races if race.screen and set(race.screen.rows) & set(race.rows)
    ]
    for own in _leaders([race for race, _ in screens]):
        title = f"The fastest constant-time peer's time over ours, with {_options(own)}"
        yield Sheet("curves", title, header, [line(own.name, *each) for each in screens])


def _each_peer(key: str, races: Sequence[Race]) -> Iterator[Sheet]:
    def line(own: Contender, peers: Iterable[str], race: Race, row: Row) -> Iterator[Cell]:
        seconds = own.seconds(row)
        yield from (race.subject, f"{row.label}, {unit(row)[0]}")
        yield WRONG if own.wrong else seconds and seconds * unit(row)[1]
        for peer in (_named(race, name) for name in peers):
            yield WRONG if peer and peer.wrong else ratio(peer, own, row)

    for each in _measured(races):
        entered = [(own, race.seen_by(own)) for race in races if (own := _named(race, each.name))]
        peers = {
            peer.name: peer.name + ", variable time" * (not peer.constant_time)
            for _, race in entered
            for peer in race.peers
            if peer.timers
        }
        body = [list(line(own, peers, race, row)) for own, race in entered for row in race.rows]
        title = f"Our time for one result, and each peer's time over ours, with {_options(each)}"
        yield Sheet(key, title, ["", "", "ours", *peers.values()], body)


def _arrays(races: Sequence[Race]) -> Iterator[Sheet]:
    def line(own: Contender, race: Race, row: Row) -> list[Cell]:
        rival, (name, scale) = race.rival(row), unit(row)
        times = (each and each.seconds(row) for each in (own, rival))
        return [
            race.subject,
            f"{row.label}, {name}",
            *(seconds * scale if seconds else None for seconds in times),
            _speed(own.name, Race.rival, race, row),
            ", ".join(filter(None, [rival.name, rival.method(row)])) if rival else None,
        ]

    for each in _measured(races):
        entered = [(own, race.seen_by(own)) for race in races if (own := _named(race, each.name))]
        body = [line(own, race, row) for own, race in entered for row in race.rows]
        title = f"The time for a whole array on one thread, and the peer's over ours, with {_options(each)}"
        yield Sheet("arrays", title, ["", "", "ours", "peer", "ratio", "fastest peer"], body)


def _headline(races: Sequence[Race]) -> Iterator[Sheet]:
    for own in _leaders(races):
        speed = partial(_speed, own.name, Race.rival)
        title = f"The fastest peer's time over ours, with {_options(own)}"
        yield from _across("headline", title, [""], races, (([r.label], r, speed) for r in rows.HEADLINE))


def _beside_the_headline(races: Sequence[Race]) -> Iterator[Sheet]:
    for own in _leaders(races):
        speed, against_any = (partial(_speed, own.name, peer) for peer in (Race.rival, _variable_time))
        lines: list[Line] = [
            ([r.label], r, speed)
            for r in (
                rows.LATENCY,
                *rows.SUMS,
                rows.FIXED_BASE,
                rows.SUBGROUP,
                rows.SUBGROUP_BATCH,
                *rows.EXCHANGES,
            )
        ]
        yield from _across(
            "more",
            f"Further rows: the fastest peer's time over ours, with {_options(own)}",
            [""],
            races,
            lines,
        )
        title = f"The fastest variable-time peer's time over ours, with {_options(own)}"
        yield from _across(
            "variable-time", title, [""], races, (([r.label], r, against_any) for r in rows.VARIABLE_BASE)
        )
    title = "The fastest peer; for scalar multiplication, the fastest in constant time"
    named = (rows.PRODUCT, rows.LATENCY, rows.ADD, rows.FIXED_BASE, rows.SINGLE, rows.BATCH, rows.X25519)
    yield from _across("fastest-peer", title, [""], races, (([r.label], r, _rival_name) for r in named))


def _representations(races: Sequence[Race]) -> Iterator[Sheet]:
    if len(measured := _measured(races)) > 1:
        lines = (
            ([r.label, own.name], r, partial(_speed, own.name, Race.rival))
            for r in rows.ALL
            for own in measured
            if any((each := _named(race, own.name)) and r in each.timers for race in races)
        )
        title = "The fastest peer's time over each representation's"
        yield from _across("representations", title, ["", "ours"], races, lines)


def _against(key: str, peer: str, races: Sequence[Race], served: Sequence[Row]) -> Iterator[Sheet]:
    lines = (
        ([row.label, own.name], row, partial(_speed, own.name, partial(_peer, peer)))
        for row in served
        for own in _measured(races)
    )
    return _across(key, f"{peer}'s time over ours", ["", "ours"], races, lines)


def _choices(races: Sequence[Race]) -> Iterator[Sheet]:
    measured = _measured(races)
    for own in measured:
        if own.representation == "auto" and sum(each.target == own.target for each in measured) > 1:
            title = (
                f"How much longer auto takes than our best other representation, with --target {own.target}"
            )
            yield from _across(
                "auto", title, [""], races, (([r.label], r, partial(_regret, own)) for r in rows.ALL)
            )


def _lanes(races: Sequence[Race]) -> Iterator[Sheet]:
    lines = (
        ([row.label, own.name], row, partial(_gain_of_lanes, own.name))
        for row in rows.ONE_LANE
        for own in _measured(races)
    )
    return _across("lanes", "The time of one lane over that of each of eight", ["", "ours"], races, lines)


def _claim(claim: str, cases: Sequence[tuple[float, str]], limit: float) -> Iterator[list[Cell]]:
    """Lists the cases whose ratio is past the limit, or else the nearest one."""
    ordered = sorted(cases, reverse=True)
    failed = [case for case in ordered if case[0] > limit]
    verdict = f"FAILS in {len(failed)} of {len(cases)}" if failed else f"holds in all {len(cases)}"
    for i, (slower, where) in enumerate(failed or ordered[:1]):
        yield [None if i else claim, None if i else verdict, where, f"{slower - 1:+.1%}"]


def _claims(races: Sequence[Race]) -> Iterator[Sheet]:
    choices, lanes = [], []
    for race in races:
        for own, row in itertools.product(
            (own for own in race.ours if own.representation == "auto"), race.rows
        ):
            where = f"{race.subject}, {row.key}, {own.target}"
            if (best := _best_other(own, race, row)) and (slower := ratio(own, best, row)):
                choices.append((slower, f"{where}, against {best.representation}"))
            if row in rows.ONE_LANE and (gain := _gain_of_lanes(own.name, race, row)):
                lanes.append((1 / gain, where))
    body = [
        *_claim("within 10% of our best representation", choices, 1.1),
        *_claim("no slower in eight lanes than in one", lanes, 1),
    ]
    if body:
        yield Sheet("claims", "Whether --repr auto chose well", ["auto is", "", "worst rows", "time"], body)


def _limits(races: Sequence[Race]) -> Iterator[Sheet]:
    body: list[list[Cell]] = []
    for race in races:
        for own in race.ours:
            for row, limit in own.limits.items():
                if (cycles := race.cycles(own.seconds(row))) and (least := race.cycles(limit.seconds)):
                    rate, share = limit.word_products / least, f"{least / cycles:.0%}"
                    kernel = [race.subject, own.name, row.key, "+".join(limit.units)]
                    body.append([*kernel, str(limit.word_products), rate, least, cycles, share])
    header = [
        "",
        "ours",
        "row",
        "multiplier",
        "word products",
        "in a cycle",
        "limit, cycles",
        "measured",
        "share",
    ]
    if body:
        yield Sheet("limits", "Each product's share of the multiplier's limit", header, body)


def _models(contenders: Iterable[Contender], row: Row) -> list[tuple[str, str]]:
    """Each one's name, with that of each model that has its cycles."""
    return list(
        dict.fromkeys((each.name, model) for each in contenders for model in each.modelled.get(row, ()))
    )


def _cycles(name: str, model: str, race: Race, row: Row) -> float | None:
    contender = _named(race, name)
    return contender.modelled.get(row, {}).get(model) if contender else None


def _modelled_ratios(races: Sequence[Race]) -> Iterator[Sheet]:
    def speed(peer: str, name: str, model: str, race: Race, row: Row) -> Cell:
        theirs, ours = (_cycles(each, model, race, row) for each in (peer, name))
        return theirs / ours if theirs and ours else None

    lines = (
        ([row.label, name, peer, model], row, partial(speed, peer, name, model))
        for row in rows.ALL
        for name, model in _models((own for race in races for own in race.ours), row)
        for peer, same in _models((each for race in races for each in race.peers), row)
        if same == model
    )
    title = "A peer's modelled cycles over ours, on the same modelled core"
    return _across("modelled-ratios", title, ["", "ours", "peer", "model"], races, lines)


def _array_model(race: Race, base: Race, row: Row, peer: Contender) -> Iterator[list[Cell]]:
    """`base` has the modelled cycles. If it is a shorter race, they grow as our measured time does.

    A peer that is not followed gets the cycles of our code that runs, times its measured ratio to that code.
    So it is taken to need as many cycles there as here, and the model to err alike on both codes of ours.
    """
    ran = next((each for each in race.ours if each.timers and not each.is_source), None)
    here = _cycles(ran.name, race.own_model, base, row) if ran else None
    scale = 1.0 if base is race else ran and ratio(ran, _named(base, ran.name), row)
    for own in base.ours:
        for model, cycles in () if own.timers else own.modelled.get(row, {}).items():
            theirs, source = _cycles(peer.name, model, base, row), "modelled in AVX-512"
            if not peer.widens and ran and here and (gain := ratio(peer, ran, row)):
                theirs, source = here * gain, f"measured as {gain:.2f} times {ran.name}"
            if theirs and scale:
                source += f"; both scaled from {base.subject}" * (base is not race)
                figures = cycles * scale, peer.name, theirs * scale, theirs / cycles
                yield [race.subject, row.label, own.name, model, *figures, source]


def _modelled_arrays(races: Sequence[Race]) -> Iterator[Sheet]:
    """A sum that is too long to follow is scaled from the last one on its curve that is not."""
    body: list[list[Cell]] = []
    for race, row in ((each, row) for each in races for row in each.rows):
        curve = race.subject.rpartition(",")[0]
        kin = [each for each in races if row == rows.MSM and each.subject.rpartition(",")[0] == curve]
        followed = [each for each in (*kin, race) if any(row in own.modelled for own in each.ours)]
        if followed and (peer := race.rival(row)):
            body += _array_model(race, followed[-1], row, peer)
    if body:
        header = ["", "", "ours", "model", "cycles", "peer", "cycles", "ratio", "the peer's cycles are"]
        title = "Modelled cycles for a whole array, and the peer's over ours"
        yield Sheet("modelled-arrays", title, header, body)


def _model_errors(races: Sequence[Race]) -> Iterator[Sheet]:
    body: list[list[Cell]] = [
        [race.subject, row.key, each.name, modelled, measured, f"{modelled / measured - 1:+.0%}"]
        for race in races
        for row in race.rows
        for each in race.contenders
        if (modelled := each.modelled.get(row, {}).get(race.own_model))
        and (measured := race.cycles(each.seconds(row)))
    ]
    if body:
        header = ["", "row", "code", "modelled", "measured", "error"]
        model = next(race.own_model for race in races if race.own_model)
        yield Sheet("model-errors", f"Cycles on this CPU, and by its model, {model}", header, body)


def _modelled(races: Sequence[Race]) -> Iterator[Sheet]:
    def peer_cycles(race: Race, row: Row) -> Cell:
        rival = race.rival(row)
        return race.cycles(rival.seconds(row)) if rival else None

    lines: list[Line] = []
    for row in rows.ALL:
        models = _models((each for race in races for each in (*race.ours, *race.peers)), row)
        for name, model in models:
            lines.append(([row.label, name, f"modelled: {model}"], row, partial(_cycles, name, model)))
        if models:
            lines.append(([row.label, "the fastest peer", "measured on this CPU"], row, peer_cycles))
    title = "Modelled cycles for one result"
    return _across("modelled", title, ["", "code", "source"], races, lines)


def _parameters(races: Sequence[Race]) -> Iterator[Sheet]:
    """Of the sets that papers have figures for."""
    found: dict[System, dict[str, str]] = {}
    for race in races:
        for own in race.ours:
            if own.system and own.system not in found:
                cells = {**own.system.columns(), **own.system.published_columns()}
                name = own.name.removesuffix(f" {own.target}")
                found[own.system] = {"": race.subject, "ours": name} | {k: str(v) for k, v in cells.items()}
    body = [cells for system, cells in found.items() if system.published()]
    if header := list(dict.fromkeys(key for cells in body for key in cells)):
        title = "The PMNS sets, with ρ and δ also as the papers define them"
        yield Sheet("parameters", title, header, [[*map(cells.get, header)] for cells in body])


def _paper(races: Sequence[Race]) -> Iterator[Sheet]:
    body: list[list[Cell]] = []
    for race in races:
        if race.empty_call:
            for each in (*race.ours, *race.peers):
                cycles = (WRONG if each.wrong else race.cycles(each.seconds(row)) for row in rows.PAPER)
                body += [[race.subject, each.name, *cycles]] * bool(each.timers)
            body.append([race.subject, "an empty call", race.cycles(race.empty_call.best), None, None])
    if body:
        header = ["", "", "one call", "latency", "throughput"]
        yield Sheet(
            "paper", "Cycles for one product; one call includes the cost of an empty one", header, body
        )


def summary(races: Sequence[Race]) -> list[Sheet]:
    """The headline comes last, where a terminal still shows it.

    A comparison has its ratios in its own table, and says nothing of how well `auto` chooses.
    """
    surveys = [race for race in races if race.baseline is None]
    main = [race for race in surveys if race.group == "main"]
    sizes, extensions = ([race for race in races if race.group == group] for group in ("sizes", "extension"))
    assembly = [race for race in main if race.screen and race.screen.label in ("P-256", "X25519")]
    compared = [
        race for race in races if race.baseline and race.peers and race.group in ("main", *rows.FEATURES)
    ]
    return [
        *_limits(races),
        *_modelled(races),
        *_modelled_ratios([race for race in races if race.group != "arrays"]),
        *_model_errors(races),
        *_choices(surveys),
        *_lanes(surveys),
        *_against("sizes", "GMP", sizes, rows.PRODUCTS),
        *_against("extension-flint", "FLINT", extensions, rows.ALL),
        *_against("extension-gmp", "GMP", extensions, rows.POWERS),
        *_against("assembly", "OpenSSL", assembly, rows.ALL),
        *_beside_the_headline(main),
        *_representations([*main, *compared]),
        *_claims(surveys),
        *_curves(main),
        *_each_peer("ecdsa", [race for race in surveys if race.group == "ecdsa"]),
        *_each_peer("pairings", [race for race in surveys if race.group == "pairing"]),
        *_arrays([race for race in surveys if race.group == "arrays"]),
        *_modelled_arrays([race for race in races if race.group == "arrays"]),
        *_headline(main),
        *_parameters(races),
        *_paper(races),
    ]
