"""The peers as contenders: every method of every build, each checked before it is timed."""

import ctypes
import itertools
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from pmns import curves
from pmns.bench import rows, stamps
from pmns.bench.array_problems import MsmProblem, NttProblem
from pmns.bench.drivers import BATCH, CHAINS, SIGNATURES, Driver
from pmns.bench.ecdsa_problems import SAMPLE, EcdsaProblems
from pmns.bench.pairing_problems import PairingProblems
from pmns.bench.peers import Peer
from pmns.bench.problems import CHECKED_ROUNDS, CurveProblems, Multiples, Operands
from pmns.bench.race import Contender, Timer, rotating
from pmns.bench.rows import Row
from pmns.library.field import element_bytes
from pmns.library.multiply import scalar_bytes

MAX_METHODS, MAX_PRODUCT_METHODS = 3, 6

Entries = Iterator[tuple[Sequence[Row], Timer, bool]]
"""The rows that a timer serves, and whether its result was right."""
Prepare = Callable[[], bool]


def contenders(peers: Sequence[Peer], job: str, entries: Callable[[Driver], Entries]) -> Iterator[Contender]:
    """Leaves out a peer that is installed and has nothing for this prime or curve."""
    for peer in peers:
        if job in peer.jobs:
            contender = Contender(
                peer.label, constant_time=peer.constant_time, uses_avx512=peer.may_use_avx512
            )
            for driver in (found := peer.drivers()):
                for entry in entries(driver):
                    contender.enter(*entry)
            if not found:
                contender.note = "not installed"
            if contender.timers or not found:
                yield contender


def _timer(driver: Driver, prepare: Prepare, function: str, results: int, *arguments: object) -> Timer:
    def run(rounds: int) -> float:
        prepare()
        return driver.time(function, rounds, *arguments)

    return Timer(run, results)


def _results(driver: Driver, function: str, length: int) -> bytes:
    out, found = ctypes.create_string_buffer(length), b""
    for chain in range(CHAINS):
        driver.call(function, out, length, chain)
        found += out.raw
    return found


def _chains(driver: Driver, setting: Callable[[], Prepare], field: Operands) -> Entries:
    for served, chains in (((rows.PRODUCT, rows.PRODUCT_X8), CHAINS), ((rows.LATENCY,), 1)):
        if (prepare := setting())():
            timer = _timer(driver, prepare, "products", chains, chains)
            timer.run(CHECKED_ROUNDS)
            yield (
                served,
                timer,
                _results(driver, "product_result", field.length).startswith(field.products(chains)),
            )


def _single_calls(driver: Driver, field: Operands, method: int) -> Entries:
    p = field.p.to_bytes(field.length, "big")
    settings = [
        driver.setting("product", p, field.encode([x] * CHAINS), field.encode([y]), field.length, method)
        for x, y in field.pairs
    ]

    def load(data_set: int) -> stamps.Call:
        settings[data_set]()
        return driver.function("product_once"), None, None, None

    def product(data_set: int) -> bytes:
        settings[data_set]()
        driver.call("product_once", returns=None)
        return _results(driver, "product_result", field.length)[field.length : 2 * field.length]

    if settings[0]():
        right = all(product(i) == field.encode([x * y]) for i, (x, y) in enumerate(field.pairs))
        yield (rows.CALL,), stamps.timer(load), right


def products(field: Operands, wanted: Sequence[Row], driver: Driver) -> Entries:
    with_sums = any(row in wanted for row in rows.SUMS)
    operands = field.p.to_bytes(field.length, "big"), field.encode(field.xs[:CHAINS]), field.encode([field.y])
    for method in range(MAX_PRODUCT_METHODS):
        setting = partial(driver.setting, "product", *operands, field.length, method)
        yield from _chains(driver, setting, field)
        if rows.CALL in wanted and driver.has("product_once"):
            yield from _single_calls(driver, field, method)
        if with_sums and driver.has("time_sums") and (prepare := setting())():
            timer = _timer(driver, prepare, "sums", CHAINS)
            timer.run(CHECKED_ROUNDS)
            yield rows.SUMS, timer, _results(driver, "product_result", field.length) == field.sums(CHAINS)


def extension(field: Operands, driver: Driver) -> Entries:
    if field.p.bit_length() > 64:  # The driver takes it as one word.
        return
    operands = field.encode(field.xs[:CHAINS]), field.encode([field.y]), field.encoded_exponents(CHAINS)
    numbers = field.p, field.degree, field.nonresidue
    setting = partial(driver.setting, "extension", *numbers, *operands, field.length)
    yield from _chains(driver, setting, field)
    for served, function, want in (
        ((rows.INVERSE,), "inverses", field.inverses),
        (rows.POWERS, "powers", field.powers),
    ):
        timer = _timer(driver, setting(), function, CHAINS)
        timer.run(1)
        yield served, timer, _results(driver, "last_result", field.length) == want(CHAINS)


def modular_powers(field: Operands, driver: Driver) -> Entries:
    """Modulo an integer as long as the field's elements. The time depends on its being odd, not prime."""
    rng, bits = random.Random(0), 8 * field.length
    modulus = rng.getrandbits(bits) | 1 << (bits - 1) | 1
    bases = [rng.randrange(modulus) for _ in range(CHAINS)]
    powers = [pow(base, e, modulus) for base, e in zip(bases, field.exponents, strict=False)]
    given, xs, want = (
        b"".join(v.to_bytes(field.length, "big") for v in vs) for vs in ([modulus], bases, powers)
    )
    prepare = driver.setting("modular_power", given, xs, field.encoded_exponents(CHAINS), field.length)
    timer = _timer(driver, prepare, "powers", CHAINS)
    timer.run(1)
    yield rows.POWERS, timer, _results(driver, "last_result", field.length) == want


class _Curve(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        *((name, ctypes.c_size_t) for name in ("is_weierstrass", "length", "scalar_length")),
        *((name, ctypes.c_char_p) for name in ("p", "a", "b", "order", "generator")),
    )


def _catalogued(curve: curves.Curve) -> curves.Curve | None:
    """A file may give any name to any curve, and any generator."""

    def essence(of: curves.Curve) -> tuple[object, ...]:
        return of.form, of.p, of.a, of.b, of.order

    known = (entry.curve for entry in curves.catalogue())
    return next((each for each in known if each and essence(each) == essence(curve)), None)


def _described(curve: curves.Curve, name: str) -> _Curve:
    length = element_bytes(curve.p)
    return _Curve(
        name.encode(),
        curve.form == "weierstrass",
        length,
        scalar_bytes(curve),
        *(value.to_bytes(length, "big") for value in (curve.p, curve.a, curve.b)),
        curve.order.to_bytes(scalar_bytes(curve), "big"),
        b"".join(value.to_bytes(length, "big") for value in curve.generator or ()),
    )


def _solver(
    driver: Driver, prepare: Prepare, function: str, problem: Multiples, others: Iterable[bytes] = ()
) -> tuple[Callable[[int, int], float], bool]:
    """`others` are further answers that are right."""
    out = ctypes.create_string_buffer(len(problem.products))

    def run(first: int, count: int) -> float:
        prepare()
        return driver.time(function, out, *problem.starting_at(first), count)

    run(0, BATCH)
    compressed = function != "x25519" and driver.has("writes_parity_of_x")
    return run, out.raw == (
        problem.with_parity_of_x() if compressed else problem
    ).products or out.raw in others


def _whole(run: Callable[[int, int], float]) -> Timer:
    return Timer(lambda rounds: sum(run(0, BATCH) for _ in range(rounds)), BATCH)


def scalarmults(problems: CurveProblems, wanted: Sequence[Row], driver: Driver) -> Entries:
    known = _catalogued(curve := problems.curve)
    described = ctypes.pointer(_described(curve, known.name if known else ""))
    jobs = {"scalarmults": rows.VARIABLE_BASE, "batch": (rows.BATCH, rows.SUBGROUP_BATCH)}
    if known is None or known.generator == curve.generator:  # A peer's table is for the usual generator.
        jobs["base"] = (rows.FIXED_BASE,)
    for method in range(MAX_METHODS):
        prepare = driver.setting("curve", described, method)
        for function, served in jobs.items():
            if driver.has(f"time_{function}") and any(row in wanted for row in served) and prepare():
                run, right = _solver(driver, prepare, function, problems.of(served[0]))
                yield served, _whole(run) if function == "batch" else rotating(run, BATCH), right


def exchanges(problems: CurveProblems, driver: Driver) -> Entries:
    run, right = _solver(driver, lambda: True, "x25519", problems.of(rows.X25519))
    yield rows.EXCHANGES, rotating(run, BATCH), right


class _Signatures(ctypes.Structure):
    _fields_ = (
        ("digest_length", ctypes.c_size_t),
        *((name, ctypes.c_char_p) for name in ("keys", "points", "nonces", "signatures")),
    )


def ecdsa(problems: EcdsaProblems, wanted: Sequence[Row], driver: Driver) -> Entries:
    known = _catalogued(curve := problems.curve)
    name = known.name if known and known.generator == curve.generator else ""
    given = _Signatures(
        problems.digest_length, problems.keys, problems.points, problems.nonces, problems.signatures
    )
    prepare = driver.setting("ecdsa", ctypes.pointer(_described(curve, name)), ctypes.pointer(given))
    if not (driver.has("prepare_ecdsa") and prepare()):
        return

    def trial(function: str, length: int, digests: bytes, checked: int) -> tuple[Timer, bytes]:
        """The timer, and the results for the first of those digests."""
        out = ctypes.create_string_buffer(length)

        def run(first: int, count: int, digests: bytes = problems.digests) -> float:
            prepare()
            return driver.time(function, out, digests, first, count)

        run(0, checked, digests)
        return rotating(run, SIGNATURES), out.raw

    if rows.SIGN in wanted:
        timer, found = trial("signing", len(problems.signatures), problems.digests, SIGNATURES)
        yield (rows.SIGN,), timer, found == problems.signatures
        if driver.has("time_signing_with_own_nonces"):
            timer, found = trial("signing_with_own_nonces", len(found), problems.digests, SAMPLE)
            yield (rows.SIGN,), timer, problems.accepts(found)
    if any(row in wanted for row in rows.VERIFYING):
        digests, valid = problems.forgeries
        timer, found = trial("verifying", SIGNATURES, digests, SIGNATURES)
        yield rows.VERIFYING, timer, found == bytes(valid)


def _pairing_settings(curve: curves.Curve, driver: Driver) -> Iterator[Prepare]:
    """One for each method. A peer knows only curves of the catalogue."""
    if known := _catalogued(curve):
        for method in range(MAX_METHODS):
            if (prepare := driver.setting("pairing", known.name.encode(), method))():
                yield prepare


def _chained(
    driver: Driver, prepare: Prepare, function: str, xs: bytes, y: bytes, want: bytes
) -> tuple[Timer, bool]:
    out = ctypes.create_string_buffer(len(want))

    def run(rounds: int) -> float:
        prepare()
        return driver.time(function, out, xs, y, rounds)

    run(CHECKED_ROUNDS)
    return Timer(run, CHAINS), out.raw == want


def fp2(curve: curves.Curve, field: Operands, driver: Driver) -> Entries:
    operands = field.encode(field.xs[:CHAINS]), field.encode([field.y])
    for prepare in itertools.islice(_pairing_settings(curve, driver), 1):
        for function, want in ("fp2_products", field.products), ("fp2_squares", field.squares):
            yield rows.TOWERS[function], *_chained(driver, prepare, function, *operands, want(CHAINS))


def fp12(problems: PairingProblems, driver: Driver) -> Entries:
    for prepare in itertools.islice(_pairing_settings(problems.curve, driver), 1):
        yield rows.FP12_PRODUCTS, *_chained(driver, prepare, "fp12_products", *problems.fp12_chains(1))


def pairings(problems: PairingProblems, wanted: Sequence[Row], driver: Driver) -> Entries:
    jobs = {
        "g2_scalarmults": rows.ON_G2,
        "g2_batch": (rows.G2_BATCH,),
        "pairings": (rows.PAIRING, rows.PAIRING_BATCH),
        "checks": (rows.PAIRING_CHECK,),
    }
    for method, prepare in enumerate(_pairing_settings(problems.curve, driver)):
        for function, served in jobs.items():
            if any(row in wanted for row in served) and (method == 0 or served[0] in rows.ON_G2):
                run, right = _solver(
                    driver, prepare, function, problems.of(served[0]), problems.others(served[0])
                )
                yield served, _whole(run) if function == "g2_batch" else rotating(run, BATCH), right


def transforms(problem: NttProblem, wanted: Sequence[Row], driver: Driver) -> Entries:
    p, out = problem.p.to_bytes(problem.length, "big"), ctypes.create_string_buffer(len(problem.values))
    prepare = driver.setting("ntt", p, problem.coefficients, problem.length, problem.count)
    for method in itertools.count() if prepare() else ():
        if not (name := driver.call("ntt_method", method, returns=ctypes.c_char_p)):
            return
        driver.call("ntt_result", out, problem.length, method, returns=None)
        for row in wanted:
            timer = _timer(driver, prepare, "ntt" if row == rows.NTT else "cold_ntt", 1, method)
            yield (row,), replace(timer, method=name.decode()), out.raw == problem.values


def msm(problem: MsmProblem, driver: Driver) -> Entries:
    known, out = _catalogued(problem.curve), ctypes.create_string_buffer(len(problem.sum))
    name = known.name if known else ""
    if (prepare := driver.setting("msm", name.encode(), problem.scalars, problem.points, problem.count))():
        timer = _timer(driver, prepare, "msm", 1, out)
        timer.run(1)
        yield (rows.MSM,), timer, out.raw == problem.sum
