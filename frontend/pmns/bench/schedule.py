"""What to race. Every name and number is checked here, before any time is spent."""

import importlib.util
import itertools
import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from flint import fmpz

from pmns import curves
from pmns.base.errors import InputError
from pmns.base.numbers import MAX_MODULUS_BITS
from pmns.base.textfile import printable
from pmns.bench import cores, formulas, rows, stamps
from pmns.bench.ecdsa_problems import MIN_ORDER_BITS
from pmns.bench.heat import Heat
from pmns.bench.lineup import Lineups, Sets, Source, short_names
from pmns.bench.pairing_problems import fp12_kernel
from pmns.bench.race import Screen
from pmns.bench.rows import Row
from pmns.bench.settings import Settings
from pmns.compiler.request import REPRESENTATIONS, Request, make_request, prime_of, require_choice
from pmns.compiler.sources import kernel_name
from pmns.curves.pairings import Pairing
from pmns.ir import listings, targets
from pmns.trace import Element, Kernel

CURVES = {
    "P-256": "P-256",
    "P-384": "P-384",
    "P-521": "P-521",
    "secp256k1": "secp256k1",
    "Curve25519": "Curve25519",
    "Ed25519": "Ed25519",
    "BLS12-381": "BLS12-381 G1",
    "brainpoolP256r1": "bp256",
    "brainpoolP384r1": "bp384",
    "brainpoolP512r1": "bp512",
    "JubJub": "JubJub",
}
"""The default subjects, with their headings."""
ECDSA_CURVES = ("P-256", "P-384", "P-521", "secp256k1", *(f"brainpoolP{bits}r1" for bits in (256, 384, 512)))
PAIRING_CURVES = ("BLS12-381", "BN254")
BABY_BEAR = 15 * 2**27 + 1
ARRAY_CURVE = "BLS12-381"
NUMPY_LOG_SIZES, NTT_LOG_SIZES, MSM_LOG_SIZES, MAX_LOG_SIZE = (20,), (16,), (14, 18), 24
SIZES = (401, 807, 1214, 1621, 2029, 2436, 2844, 3251)
"""Those of Didier, Robert, Dosso and El Mrabet, "A software comparison of RNS and PMNS"."""


def prime_of_size(bits: int) -> int:
    """The first prime from a seeded random integer of that size."""
    start = random.Random(bits).getrandbits(bits) | 1 << (bits - 1) | 1
    return next(p for p in itertools.count(start, 2) if fmpz(p).is_probable_prime())


Make = Callable[..., Request]


class Subject(NamedTuple):
    name: str
    group: str
    what: str
    rows: Sequence[Row]
    sources: Sequence[Source]
    screen: Screen | None = None
    pairing: Pairing | None = None
    length: int = 0


def _products(subject: str, group: str, make: Make) -> Subject:
    request = (source := Source.of(make)).request
    bits = request.p.bit_length()
    if request.degree == 1:
        served = (rows.CALL, *rows.PRODUCTS, *(() if group == "sizes" else rows.SUMS))
        return Subject(subject, group, f"products of {bits} bits", served, [source])
    name = f"({subject})" if re.search(r"[ *^+]|\d-\d", subject) else subject
    served = (*rows.PRODUCTS, rows.INVERSE, *rows.POWERS)
    return Subject(
        f"GF({name}^{request.degree})", "extension", f"{request.degree} × {bits} bits", served, [source]
    )


def _on_curve(text: str, make: Make, named: bool) -> Iterator[Subject]:
    """Of Curve25519 the default has only X25519: its field is Ed25519's, and no peer takes its x and y."""
    curve = (source := Source.of(partial(make, curve=text))).request.curve
    assert curve is not None
    if curve.generator is None:
        raise InputError(f"{printable(curve.name)} needs a generator to be timed")
    label = printable(curve.name)
    name, x25519 = CURVES.get(curve.name, label), curve.rfc7748 == "x25519"
    screen = Screen(label, rows.FIXED_BASE, rows.SINGLE, rows.BATCH)
    if curve.name == "BLS12-381":  # Its peers all assume the subgroup.
        screen = Screen(f"{label}, in the subgroup", rows.FIXED_BASE, rows.SUBGROUP, rows.SUBGROUP_BATCH)
    if named or not x25519:
        yield _products(name, "main", partial(make, field=curve.p))
        yield Subject(
            name, "main", "scalar multiplication", rows.SCALARMULTS, [source], None if x25519 else screen
        )
    if x25519:
        yield Subject(
            name, "main", "X25519", rows.EXCHANGES, [source], Screen("X25519", None, *rows.EXCHANGES)
        )


def _with_ecdsa(text: str, make: Make) -> Subject:
    curve = (source := Source.of(partial(make, curve=text, features=["ecdsa"]))).request.curve
    assert curve is not None
    if (bits := curve.order.bit_length()) < MIN_ORDER_BITS:
        raise InputError(
            f"ECDSA is timed on orders of {MIN_ORDER_BITS} bits or more, "
            f"and that of {printable(curve.name)} has {bits}"
        )
    return Subject(printable(curve.name), "ecdsa", "ECDSA", rows.WITH_ECDSA, [source])


def _with_pairing(text: str, make: Make) -> Iterator[Subject]:
    whole = Source.of(partial(make, curve=text, features=["pairing"]))
    pairing, p = whole.request.pairing, whole.request.p
    assert pairing is not None
    subject = partial(Subject, printable(pairing.curve.name), "pairing", pairing=pairing)
    quadratic = Source.of(partial(make, field=p, degree=2, nonresidue=pairing.field.nonresidue))
    tower = Source.of(partial(make, field=p, kernels=[fp12_kernel(pairing)]))
    yield subject("GF(p^2)", (*rows.FP2_PRODUCTS, *rows.FP2_SQUARES), [quadratic])
    yield subject("GF(p^12)", rows.FP12_PRODUCTS, [tower])
    yield subject("G2 and the pairing", (*rows.ON_G2, *rows.PAIRINGS), [whole])


def _seventh_power(x: Element, y: Element) -> tuple[Element]:
    s = x + y
    cube = s * s * s
    return (cube * cube * s,)


def _at_sizes(name: str, what: str, served: Sequence[Row], make: Make, logs: Sequence[int]) -> list[Subject]:
    sources = [Source.of(make)]
    return [Subject(f"{name}, 2^{log}", "arrays", what, served, sources, length=1 << log) for log in logs]


def _from_numpy(name: str, p: int, make: Make, settings: Settings) -> list[Subject]:
    if importlib.util.find_spec("numpy") is None:
        raise InputError("the rows numpy-product and numpy-power need NumPy: pip install 'pmns[numpy]'")
    inputs, outputs = (("x", None), ("y", None)), (("r", None),)
    kernel = Kernel(rows.NUMPY_POWER.function, inputs, outputs, _seventh_power, "r = (x + y)^7.")
    make = partial(make, field=p, kernels=[kernel])
    return _at_sizes(name, "NumPy's arrays", rows.FROM_NUMPY, make, settings.log_sizes or NUMPY_LOG_SIZES)


def _with_ntt(name: str, p: int, make: Make, settings: Settings) -> list[Subject]:
    logs, most = settings.log_sizes or NTT_LOG_SIZES, ((p - 1) & (1 - p)).bit_length() - 1
    if max(logs) > most:
        raise InputError(f"{name} allows no NTT of 2^{max(logs)}: give a --log-size of {most} or less")
    return _at_sizes(name, "NTT", rows.WITH_NTT, partial(make, field=p, features=["ntt"]), logs)


def _arrays(settings: Settings, make: Make) -> Iterator[Subject]:
    """A curve's transforms are over its scalars. NumPy's products must fit a word."""
    texts = [ARRAY_CURVE] if settings.is_full else settings.curves
    named = [(printable((curve := curves.load(text)).name), text, curve) for text in texts]
    fields = [(_shortened(text), prime_of(text)) for text in settings.fields if not settings.degrees]
    fields += [("BabyBear", BABY_BEAR)] * settings.is_full
    for name, p in fields if any(map(settings.wants, rows.FROM_NUMPY)) else ():
        yield from _from_numpy(name, p, make, settings) if p < 1 << 32 else ()
    scalars = [(f"{name}'s scalars", curve.order) for name, _, curve in named]
    for name, p in (*scalars, *fields) if any(map(settings.wants, rows.WITH_NTT)) else ():
        yield from _with_ntt(name, p, make, settings)
    for name, text, _ in named if settings.wants(rows.MSM) else ():
        summing = partial(make, curve=text, features=["msm"])
        yield from _at_sizes(name, "MSM", [rows.MSM], summing, settings.log_sizes or MSM_LOG_SIZES)


def _formula_request(make: Make, path: str, **more: Any) -> Request:
    request = make([path], **more)
    (kernel,) = request.kernels
    formulas.require_timeable(kernel)
    return replace(request, kernels=(replace(kernel, name=rows.FORMULA.function),))


def _listings(settings: Settings) -> list[str]:
    return [path for path in settings.formulas if listings.is_listing(Path(path))]


def _shortened(text: str) -> str:
    return printable(text if len(text) <= 24 else f"{text[:12]}...{text[-8:]}")


def _formulas(subject: str | None, make: Make, settings: Settings) -> Iterator[Subject]:
    """Beside an `.mlir` file, the files of one field and one signature are versions of one formula.

    Without a subject, such a file has its own field, and any other that of the first.
    """
    listed, races = _listings(settings), dict[object, list[Source]]()
    for path, label in zip(settings.formulas, short_names(settings.formulas), strict=True):
        own = make
        if subject is None and path not in listed:
            field = listings.read(Path(listed[0])).field
            own = partial(make, field=field.p, degree=field.degree, nonresidue=field.nonresidue or None)
        source = Source.of(partial(_formula_request, own, path), label)
        (kernel,) = source.request.kernels
        key = (source.request.field, len(kernel.inputs), len(kernel.outputs)) if listed else len(races)
        races.setdefault(key, []).append(source)
    for sources in races.values():
        request, stem = sources[-1].request, kernel_name(Path(sources[-1].request.origin.formulas[0]))
        field_name = (subject or _shortened(str(request.p))) + f"^{request.degree}" * (request.degree > 1)
        yield Subject(f"{stem} on {field_name}", "formula", "one call", rows.FORMULAS, sources)


def _fields(settings: Settings, sets: Sets) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each with its name, as arguments of `make_request`. The sets supply what the flags leave out."""
    primes: list[tuple[str, int | str]] = [(text, text) for text in settings.fields]
    if not (settings.fields or settings.curves or settings.sizes or _listings(settings)):
        primes = [(name or str(p), p) for p, name in sets.primes.items()]
    for name, prime in primes:
        extensions: list[dict[str, Any]] = [{"degree": degree} for degree in settings.degrees]
        if settings.params and not extensions:
            extensions = [
                {"degree": each.degree, "nonresidue": settings.options.get("nonresidue") or each.nonresidue}
                if each.degree > 1
                else {}
                for each in sets.fields(prime_of(prime))
            ]
        for extension in extensions or [{}]:
            yield _shortened(name), {"field": prime, **extension}


def _subjects(settings: Settings, sets: Sets) -> Iterator[Subject]:
    make = partial(make_request, name="k", **settings.options)
    for name, where in _fields(settings, sets):
        if settings.formulas:
            yield from _formulas(name, partial(make, **where), settings)
        else:
            yield _products(name, "main", partial(make, **where))
    if _listings(settings) and not (settings.fields or settings.curves):
        for extension in [{"degree": degree} for degree in settings.degrees] or [{}]:
            yield from _formulas(None, partial(make, **extension), settings)
    for text in CURVES if settings.is_full else settings.curves:
        if settings.formulas:
            yield from _formulas(printable(text), partial(make, curve=text), settings)
        else:
            yield from _on_curve(text, make, named=not settings.is_full)
    if any(map(settings.wants, rows.WITH_ECDSA)) and not settings.formulas:
        for text in ECDSA_CURVES if settings.is_full else settings.curves:
            yield _with_ecdsa(text, make)
    if any(map(settings.wants, rows.WITH_PAIRING)) and not settings.formulas:
        for text in PAIRING_CURVES if settings.is_full else settings.curves:
            yield from _with_pairing(text, make)
    if any(map(settings.wants, rows.WITH_ARRAYS)) and not settings.formulas:
        yield from _arrays(settings, make)
    for bits in settings.sizes:
        yield _products(f"{bits} bits", "sizes", partial(make, field=prime_of_size(bits)))


def _check(settings: Settings) -> None:
    for flag, given, choices in (
        ("--row", settings.rows, [*(row.key for row in rows.ALL), *rows.GROUPS]),
        ("--with", settings.features or None, [*rows.FEATURES]),
        ("--repr", settings.representations, REPRESENTATIONS),
        ("--target", settings.targets, targets.NAMES),
    ):
        for value in () if given is None else given or [""]:
            require_choice(flag, value, choices)
    if settings.check_model:
        if all(targets.paths(name)[0].is_source for name in settings.targets or ["native"]):
            raise InputError("--check-model needs a --target that gives machine code: C is not modelled")
        cores.this_core()
    if not 0 <= settings.seconds < 1e6:
        raise InputError("--seconds must be from 0 to a million")
    if not all(8 <= bits <= MAX_MODULUS_BITS for bits in settings.sizes):
        raise InputError(f"--sizes must be from 8 to {MAX_MODULUS_BITS} bits")
    if settings.candidates is not None and settings.candidates < 1:
        raise InputError("--candidates must be 1 or more")
    for feature in settings.features:
        takes_fields = feature in ("ntt", "arrays")
        fields = takes_fields and settings.fields and not settings.degrees
        if settings.formulas or not (settings.is_full or settings.curves or fields):
            subjects = "--curve" + ", a prime --field" * takes_fields
            raise InputError(
                f"--with {feature} goes with {subjects} or with no subject, and not with a formula"
            )
    if not all(0 <= log <= MAX_LOG_SIZE for log in settings.log_sizes):
        raise InputError(f"--log-size must be from 0 to {MAX_LOG_SIZE}")
    if settings.log_sizes and not any(map(settings.wants, rows.WITH_ARRAYS)):
        raise InputError("--log-size is for the rows on arrays, such as those of --row with-arrays")
    has_field = settings.fields or settings.params or _listings(settings)
    if settings.degrees and (settings.curves or settings.sizes or not has_field):
        raise InputError("--degree goes with --field alone")
    if settings.formulas and (settings.sizes or not (has_field or settings.curves)):
        raise InputError("a formula needs --field or --curve, and does not go with --sizes")
    if settings.paper and (settings.is_full or settings.formulas or settings.degrees or settings.features):
        raise InputError("--paper times products modulo a prime: give --params or --field, and no more")
    if settings.wants(rows.CALL):
        stamps.require_counter()


def heats(settings: Settings) -> list[Heat]:
    _check(settings)
    found: dict[tuple[object, ...], Heat] = {}
    offered: set[Row] = set()
    lineups = Lineups(settings)
    for subject, group, what, served, sources, screen, pairing, length in _subjects(settings, lineups.sets):
        offered.update(served)
        if settings.rows is None and not (settings.thorough or group in rows.FEATURES):
            served = screen.rows if screen else []
        if wanted := list(filter(settings.wants, served)):
            lineup, request = lineups.of(sources, group), sources[0].request
            found.setdefault(
                (subject, what, request.field, pairing or (request.curve, *map(id, request.kernels))),
                Heat(subject, group, what, wanted, sources, lineup, screen, pairing, length),
            )
    if not found:
        keys = ", ".join(row.key for row in rows.ALL if row in offered)
        raise InputError(f"--row leaves nothing to time: here the rows are {keys}")
    lineups.sets.require_used()
    return list(found.values())
