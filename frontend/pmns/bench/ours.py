"""Our compiled functions as contenders, each checked before it is timed."""

import ctypes
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from pmns.abi.manifest import Manifest, PathEntry
from pmns.base.errors import InputError
from pmns.bench import cores, drivers, limits, model, rows, stamps
from pmns.bench.array_problems import MsmProblem, NttProblem
from pmns.bench.cores import Core
from pmns.bench.drivers import BATCH, CHAINS, CHECKED_PAIRS, SIGNATURES
from pmns.bench.ecdsa_problems import EcdsaProblems
from pmns.bench.formulas import CASES, LANES, MAX_ARGUMENTS, FormulaProblems
from pmns.bench.lineup import Entrant, raced_path, runs_here
from pmns.bench.pairing_problems import DEGREE, PairingProblems
from pmns.bench.problems import CHECKED_ROUNDS, CurveProblems, Multiples, Operands
from pmns.bench.race import Contender, Timer, rotating
from pmns.bench.rows import Row
from pmns.calls.loader import Library
from pmns.calls.opaque import Buffer
from pmns.compiler.build import build
from pmns.ir import targets

ARITIES = (3, 6, 12, 24, 36, MAX_ARGUMENTS)
"""As in c/ours.c."""
HELPERS = frozenset({"from_bytes", "to_bytes", "x8_from_bytes", "x8_to_bytes", "pow_prepare"})

Trial = Callable[[Library, Row], tuple[Timer, bool]]
"""Makes a row's timer, and tells whether its result was right."""


def _buffer(content: bytes | int) -> Buffer:
    """It starts a cache line."""
    data = bytes(content)
    raw = ctypes.create_string_buffer(len(data) + 64)
    aligned = (ctypes.c_char * len(data)).from_buffer(raw, -ctypes.addressof(raw) % 64)
    aligned.raw = data
    return aligned


def _split(text: bytes, count: int) -> list[Buffer]:
    return [_buffer(text[i * len(text) // count : (i + 1) * len(text) // count]) for i in range(count)]


class _Calls:
    """Calls of one function, to be made from C. It keeps their arguments alive."""

    def __init__(self, library: Library, row: Row, calls: Sequence[Sequence[Buffer | int]]) -> None:
        self._function, self._calls = library[row.function], calls
        self._arity = next(arity for arity in ARITIES if arity >= len(calls[0]))
        words = [
            word if isinstance(word, int) else ctypes.addressof(word)
            for call in calls
            for word in (*call, *[0] * (self._arity - len(call)))
        ]
        self._words = (ctypes.c_size_t * len(words))(*words)

    def some(self, first: int, count: int, rounds: int = 1) -> float:
        words = ctypes.byref(self._words, ctypes.sizeof(ctypes.c_size_t) * self._arity * first)
        return drivers.own("ours").time("calls", self._function, words, self._arity, count, rounds)

    def timer(self, results_of_a_call: int) -> Timer:
        count = len(self._calls)
        return Timer(lambda rounds: self.some(0, count, rounds), count * results_of_a_call)


class _Elements:
    """Values in and out of `N_fe` or `N_x8_fe`."""

    def __init__(self, library: Library, field: Operands, width: int) -> None:
        self._library, self._field, self._width = library, field, width
        self._names = library._manifest.on_lanes(width)

    def new(self, count: int = 1) -> Buffer:
        return _buffer(count * self._library._manifest.sizes.element(self._width))

    def of(self, values: Sequence[Any]) -> list[Buffer]:
        return self.decode(self._field.encode(values))

    def decode(self, text: bytes) -> list[Buffer]:
        found = [self.new() for _ in range(len(text) // self._field.length // self._width)]
        for element, encoded in zip(found, _split(text, len(found)), strict=True):
            self._library[self._names["from_bytes"]](element, encoded)
        return found

    def encode(self, elements: Sequence[Buffer]) -> bytes:
        found = [_buffer(self._width * self._field.length) for _ in elements]
        for element, out in zip(elements, found, strict=True):
            self._library[self._names["to_bytes"]](out, element)
        return b"".join(out.raw for out in found)


def _single_call_trial(field: Operands, library: Library, row: Row) -> tuple[Timer, bool]:
    elements, function = _Elements(library, field, 1), library[row.function]
    calls = [(elements.new(), *elements.of(pair)) for pair in field.pairs]
    for call in calls:
        function(*call)
    right = elements.encode([r for r, *_ in calls]) == field.encode(x * y for x, y in field.pairs)
    return stamps.timer(lambda data_set: (function, *calls[data_set])), right


def field_trial(field: Operands, library: Library, row: Row) -> tuple[Timer, bool]:
    if row == rows.CALL:
        return _single_call_trial(field, library, row)
    elements = _Elements(library, field, row.width)
    count = row.width * (1 if row in (rows.LATENCY, rows.POWER_X8) else CHAINS)
    results = xs = elements.of(field.xs[:count])
    calls: list[tuple[Buffer | int, ...]]
    chained = row in (*rows.PRODUCTS, *rows.SUMS, *rows.FP2_PRODUCTS, *rows.FP2_SQUARES)
    if row in rows.FP2_SQUARES:
        calls, want = [(x, x) for x in xs], field.squares(count)
    elif chained:
        (y,) = elements.of([field.y] * row.width)
        calls, want = [(x, x, y) for x in xs], (field.sums if row in rows.SUMS else field.products)(count)
    elif row == rows.INVERSE:
        results = [elements.new() for _ in xs]
        calls, want = list(zip(results, xs, strict=True)), field.inverses(count)
    else:
        results, want = [elements.new() for _ in xs], field.powers(count)
        if row == rows.POWER_FIXED:
            tables = [elements.new(library.manifest["sizes"]["pow_table"]) for _ in xs]
            for table, x in zip(tables, xs, strict=True):
                library["pow_prepare"](table, x)
            xs = tables
        exponents = _split(field.encoded_exponents(count), len(xs))
        calls = [(*call, field.length) for call in zip(results, xs, exponents, strict=True)]
    timer = _Calls(library, row, calls).timer(row.width)
    timer.run(CHECKED_ROUNDS if chained else 1)
    return timer, elements.encode(results) == want


def fp12_trial(problems: PairingProblems, field: Operands, library: Library, row: Row) -> tuple[Timer, bool]:
    """`field` is GF(p)."""

    def by_coefficient(text: bytes) -> bytes:
        """From each group of elements in a row to the lanes of each of its coefficients."""
        parts = [text[i : i + field.length] for i in range(0, len(text), field.length)]
        groups = (parts[i : i + DEGREE * row.width] for i in range(0, len(parts), DEGREE * row.width))
        return b"".join(part for group in groups for i in range(DEGREE) for part in group[i::DEGREE])

    first, factor, want = problems.fp12_chains(row.width)
    elements = _Elements(library, field, row.width)
    xs, y = (elements.decode(by_coefficient(text)) for text in (first, factor * row.width))
    chains = (xs[i : i + DEGREE] for i in range(0, len(xs), DEGREE))
    timer = _Calls(library, row, [(*x, *x, *y) for x in chains]).timer(row.width)
    timer.run(CHECKED_ROUNDS)
    return timer, elements.encode(xs) == by_coefficient(want)


def _check_trial(problem: Multiples, library: Library, row: Row) -> tuple[Timer, bool]:
    pairs = zip(_split(problem.scalars, BATCH), _split(problem.points, BATCH), strict=True)
    calls = [(ps, qs, CHECKED_PAIRS) for ps, qs in pairs]
    right = [library[row.function](*call) for call in calls] == list(problem.products)
    return rotating(_Calls(library, row, calls).some, BATCH), right


def curve_trial(problems: CurveProblems | PairingProblems, library: Library, row: Row) -> tuple[Timer, bool]:
    problem = problems.of(row)
    if row == rows.PAIRING_CHECK:
        return _check_trial(problem, library, row)
    texts = bytes(len(problem.products)), problem.scalars, problem.points
    outs, scalars, points = (_split(text, BATCH if row.width == 1 else 1) for text in texts)
    if row.width == 1:
        arguments = (outs, scalars) if row == rows.FIXED_BASE else (outs, scalars, points)
        calls = _Calls(library, row, list(zip(*arguments, strict=True)))
        timer = rotating(calls.some, BATCH)
    else:
        calls = _Calls(library, row, [(*outs, _buffer(BATCH), *scalars, *points, BATCH)])
        timer = calls.timer(BATCH)
    calls.some(0, len(outs))
    return timer, b"".join(out.raw for out in outs) == problem.products


def _signing_trial(problems: EcdsaProblems, library: Library, row: Row) -> tuple[Timer, bool]:
    texts = bytes(len(problems.signatures)), problems.keys, problems.wide_nonces, problems.digests
    arguments = [
        (*call, problems.digest_length)
        for call in zip(*(_split(text, SIGNATURES) for text in texts), strict=True)
    ]
    statuses = [library[row.function](*call) for call in arguments]
    right = not any(statuses) and b"".join(bytes(out) for out, *_ in arguments) == problems.signatures
    return rotating(_Calls(library, row, arguments).some, SIGNATURES), right


def _verifying_trial(problems: EcdsaProblems, library: Library, row: Row) -> tuple[Timer, bool]:
    size = 1 if row == rows.VERIFY else BATCH
    count = SIGNATURES // size

    def calls(digests: bytes) -> list[tuple[Buffer | int, ...]]:
        columns = (_split(text, count) for text in (problems.signatures, problems.points, digests))
        singles = [(*call, problems.digest_length) for call in zip(*columns, strict=True)]
        return singles if row == rows.VERIFY else [(_buffer(b"\xff" * size), *call, size) for call in singles]

    def statuses(call: Sequence[Buffer | int]) -> list[int]:
        returned = library[row.function](*call)
        return [returned] if row == rows.VERIFY else list(bytes(call[0]))

    digests, valid = problems.forgeries
    right = [status == 0 for call in calls(digests) for status in statuses(call)] == valid
    timer = rotating(_Calls(library, row, calls(problems.digests)).some, count)
    return replace(timer, results=size), right


def ecdsa_trial(problems: EcdsaProblems, library: Library, row: Row) -> tuple[Timer, bool]:
    return (_signing_trial if row == rows.SIGN else _verifying_trial)(problems, library, row)


def formula_trial(problems: FormulaProblems, source: int, library: Library, row: Row) -> tuple[Timer, bool]:
    """Of the kernel at that place."""
    elements, count = _Elements(library, problems.field, row.width), CASES // row.width
    outputs = [[elements.new() for _ in range(count)] for _ in problems.kernels[source].outputs]
    inputs = (elements.of(column) for column in zip(*problems.inputs, strict=True))
    calls = list(zip(*outputs, *inputs, strict=True))
    _Calls(library, row, calls).some(0, count)
    right = problems.accepts(source, [*map(elements.encode, outputs)])
    return _Calls(library, row, calls[: LANES // row.width]).timer(row.width), right


def ntt_trial(problem: NttProblem, library: Library, row: Row) -> tuple[Timer, bool]:
    """In place, so each round transforms what the last one left."""
    count, out = problem.count, _buffer(len(problem.values))
    values, table = (_buffer(library[name](count)) for name in ("vec_bytes", "ntt_table_bytes"))
    prepare = _Calls(library, replace(row, function="ntt_prepare"), [(table, count)]).timer(1)
    transform = _Calls(library, row, [(values, values, table, count)]).timer(1)
    library["vec_from_bytes"](values, problem.coefficients, count)
    both = Timer(lambda rounds: prepare.run(rounds) + transform.run(rounds), 1)
    both.run(1)
    library["vec_to_bytes"](out, values, count)
    return transform if row == rows.NTT else both, out.raw == problem.values


def msm_trial(problem: MsmProblem, library: Library, row: Row) -> tuple[Timer, bool]:
    out, scratch = _buffer(b"\xff" * len(problem.sum)), _buffer(library["msm_scratch_bytes"](problem.count))
    call = out, _buffer(problem.scalars), _buffer(problem.points), problem.count, scratch
    timer = _Calls(library, row, [call]).timer(1)
    timer.run(1)
    return timer, out.raw == problem.sum


def _describe(path: PathEntry, served: Sequence[Row]) -> str:
    def one(row: Row) -> str:
        use = "abreast" if path.abreast and row.function in path.abreast.functions else f"x{row.width}"
        use = "vec" if row in rows.WITH_ARRAYS and "vec" in path.variants else use
        parameters = path.variants[use].parameters
        return f"{use}: {parameters['representation']}" + f" n = {parameters.get('n')}" * ("n" in parameters)

    return ", ".join(sorted(set(map(one, served))))


def contender(
    entrant: Entrant,
    wanted: Sequence[Row],
    trial: Trial,
    units: limits.Units,
    here: Sequence[Core],
    count: int = 0,
) -> Contender:
    """For the rows whose functions the object has.

    Code that this CPU cannot run is modelled. Code that it can is modelled too, on the cores of `here`.
    C is only timed: its instructions are the C compiler's choice, so it has no model and no limit.
    """
    request, target = entrant.request, raced_path(entrant.request.target)
    runnable, system = runs_here(target), request.pinned
    representation = system.representation if system else request.representation
    found = Contender(f"{entrant.label} {target.name}", representation, target.name, system=system)
    found.is_source = target.is_source
    found.uses_avx512 = target.is_source or targets.AVX512.flags <= target.flags
    wanted = [row for row in wanted if entrant.width in (None, row.width)]
    names = frozenset(row.function for row in wanted)
    needed = names.union(HELPERS, *(row.helpers for row in wanted))
    try:  # A batch from NumPy picks its own functions, and is slow without them.
        built = build(replace(request, only=None if {*wanted} & {*rows.FROM_NUMPY} else needed))
    except InputError as error:
        if entrant.required:
            raise InputError(f"{found.name}: {error}") from None
        return replace(found, compiled=False, note=str(error))
    manifest = Manifest.from_json(built.manifest)
    served = [row for row in wanted if row.function in manifest.functions]
    if not served:
        return replace(found, compiled=False, note=f"the object has no function {min(names)}")
    path = next(path for path in manifest.paths if path.target == target.name)
    found.note = entrant.note or _describe(path, served)
    if not target.is_source:
        modelled_on = here if runnable else cores.for_target(target.name)
        model.add_ours(found, built.files[manifest.code_file], manifest, served, modelled_on, count)
    # The compiler counts the work of the standard plan.
    counted = [] if request.pipeline or target.is_source else served
    if not runnable:
        found.note = f"this CPU lacks {target.name}; {found.note}"
        found.modelled |= model.estimates(request, [row for row in counted if row not in found.modelled])
        return found
    library = built.load()
    for row in served:
        found.enter([row], *trial(library, row))
    found.limits = limits.of(request, target, counted, units)
    return found
