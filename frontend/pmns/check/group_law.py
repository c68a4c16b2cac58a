"""Tests a formula against a curve's group law, at random points and at the exceptional ones."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import Literal, NamedTuple

from flint import fmpz_mod_ctx

from pmns.base.errors import InputError
from pmns.base.textfile import quote
from pmns.check import coordinates
from pmns.curves import Curve, Point, samples
from pmns.formula import Formula
from pmns.formula.model import evaluate

RANDOM_TRIALS = 16
SPECIAL_TRIALS = 3
MIN_FIELD_BITS = 32
"""In a smaller field, random points would hit the exceptional ones."""

Evaluator = Callable[[Sequence[int]], Sequence[int]]


class Operation(NamedTuple):
    """Inputs and outputs as (i, j), which stands for [i]P + [j]Q."""

    inputs: tuple[tuple[int, int], ...]
    outputs: tuple[tuple[int, int], ...]


_P, _Q, _SUM, _DIFFERENCE = (1, 0), (0, 1), (1, 1), (-1, 1)
OPERATIONS = {
    "addition": Operation((_P, _Q), (_SUM,)),
    "doubling": Operation((_P,), ((2, 0),)),
    "tripling": Operation((_P,), ((3, 0),)),
    "negation": Operation((_P,), ((-1, 0),)),
    "scaling": Operation((_P,), (_P,)),
    "diffadd": Operation((_DIFFERENCE, _P, _Q), (_SUM,)),
    "ladder": Operation((_DIFFERENCE, _P, _Q), ((2, 0), _SUM)),
}


class Result(NamedTuple):
    case: str
    result: Literal["right", "WRONG", "skipped"]
    detail: str = ""
    inputs: dict[str, str] | None = None
    """Where it is wrong."""


@dataclass(frozen=True)
class Verdict:
    results: list[Result]
    """The first is for random points."""
    notes: list[str]

    @property
    def failures(self) -> list[str]:
        return [each.case for each in self.results if each.result == "WRONG"]

    @property
    def is_generic(self) -> bool:
        return self.results[0].result == "right"


Trials = list[tuple[Point, Point]]


def _cases(curve: Curve, binary: bool, rng: Random) -> Iterator[tuple[str, Trials]]:
    points = [samples.random_point(curve, rng) for _ in range(RANDOM_TRIALS + 1)]
    yield "random points", list(pairwise(points))
    some, zero = points[:SPECIAL_TRIALS], samples.identity(curve)
    two = samples.of_order_two(curve)
    special: dict[str, Sequence[Point]] = {
        "is the identity": [zero],
        "has x = 0": [point for point in samples.with_x(curve, 0) if point != zero],
        "has order 2": two,
        "has another small order": [
            point for point in samples.of_small_order(curve, rng) if point not in two
        ],
    }
    if not binary:
        yield from ((f"P {what}", [(point, point) for point in found]) for what, found in special.items())
        return
    yield "P + P", [(point, point) for point in some]
    yield "P + (-P)", [(point, samples.negate(curve, point)) for point in some]
    yield "both are the identity", [(zero, zero)]
    for what, found in special.items():
        yield f"P {what}", [(point, other) for point in found for other in some]
        yield f"Q {what}", [(other, point) for point in found for other in some]
        if found != [zero]:
            yield f"Q - P {what}", [(other, curve.add(other, point)) for point in found for other in some]
    if curve.form != "edwards":
        opposite = [(p, q) for p in points for q in samples.with_y(curve, -p[1] % curve.p) if q[0] != p[0]]
        yield "opposite y, different x", list(opposite[:SPECIAL_TRIALS])


class _Tester:
    def __init__(self, formula: Formula, curve: Curve, system: str, operation: str, run: Evaluator) -> None:
        self._formula, self._curve, self._run = formula, curve, run
        self._system, self._operation = coordinates.find(system, curve), OPERATIONS[operation]
        self._scales = operation == "scaling"
        self._inputs = coordinates.group(formula.inputs, len(self._operation.inputs), self._system, "inputs")
        self._outputs = coordinates.group(
            formula.outputs, len(self._operation.outputs), self._system, "outputs"
        )
        for point in self._outputs:
            if missing := self._system.weights.keys() - point.keys() - {"T"}:
                raise InputError(f"the outputs {', '.join(point.values())} lack a {min(missing)} coordinate")
        self._names = [point.get("Z") or self._z_name(point) for point in self._inputs]
        self.open = [
            name
            for name in self._names
            if "Z" in self._system.weights and name not in (*formula.inputs, *formula.assumed)
        ]
        """The Z coordinates that the formula neither reads nor makes an assumption about."""
        self.z: dict[str, int | str] = {**dict.fromkeys(self.open, 1), **formula.assumed}
        self.read = [name for name in self._names if name in formula.inputs]

    @staticmethod
    def _z_name(point: dict[str, str]) -> str:
        name = next(iter(point.values()))
        return ("z" if name.islower() else "Z") + name[1:]

    def _combination(self, weights: tuple[int, int], pair: tuple[Point, Point]) -> Point:
        model = self._curve.weierstrass()
        terms = (model.multiply(k, self._curve.to_weierstrass(p)) for k, p in zip(weights, pair, strict=True))
        return self._curve.from_weierstrass(model.add(*terms))

    def _arguments(self, points: list[Point], rng: Random) -> dict[str, int] | None:
        """None if the formula has no way to take these points."""
        p = self._curve.p
        arguments: dict[str, int] = {}
        scales = {name: rng.randrange(1, p) for name in self._names}
        tied = {*self.z, *self.z.values()}
        for point, names, z_name in zip(points, self._inputs, self._names, strict=True):
            z = self.z.get(z_name, z_name) if "Z" in self._system.weights else 1
            if point is None and (z_name in tied or "Z" not in self._system.weights):
                return None
            values = self._system.encode(p, point, z if isinstance(z, int) else scales.get(z, 1))
            arguments |= {name: values[axis] for axis, name in names.items()}
        return arguments

    def _fault(self, arguments: dict[str, int], expected: list[Point]) -> str | None:
        formula = self._formula
        got = dict(zip(formula.outputs, self._run([arguments[name] for name in formula.inputs]), strict=True))
        for point, names in zip(expected, self._outputs, strict=True):
            values, listed = {axis: got[name] for axis, name in names.items()}, ", ".join(names.values())
            if not self._system.stands_for(self._curve.p, values, point):
                return f"{listed} are {'not the right point' if any(values.values()) else 'all zero'}"
            if self._scales and values.get("Z", 1) != 1:
                return f"{names['Z']} is not 1"
        return None

    def test(self, case: str, trials: Trials, rng: Random) -> Result:
        edwards, ran = self._curve.form == "edwards", 0
        finite = edwards or self._scales or "Z" not in self._system.weights
        for pair in trials:
            if edwards and None in pair:
                continue
            points = [self._combination(weights, pair) for weights in self._operation.inputs]
            expected = [self._combination(weights, pair) for weights in self._operation.outputs]
            if (finite and None in points + expected) or (arguments := self._arguments(points, rng)) is None:
                continue
            if fault := self._fault(arguments, expected):
                return Result(case, "WRONG", fault, {name: str(value) for name, value in arguments.items()})
            ran += 1
        if ran:
            return Result(case, "right", f"{ran} trial{'s' * (ran > 1)}")
        return Result(
            case, "skipped", "the formula's points cannot be at infinity" if trials else "no such point"
        )


def _interpreter(formula: Formula, p: int) -> Evaluator:
    field = fmpz_mod_ctx(p)
    return lambda values: [
        int(v) for v in evaluate(formula.steps, formula.results, [*map(field, values)], field)
    ]


def check(
    formula: Formula, curve: Curve, system: str, operation: str, run: Evaluator | None = None, seed: int = 0
) -> Verdict:
    """`run` computes the formula's outputs from its inputs. By default FLINT does."""
    if operation not in OPERATIONS:
        raise InputError(f"--operation must be one of {', '.join(OPERATIONS)}, not {quote(operation)}")
    if curve.p.bit_length() < MIN_FIELD_BITS:
        raise InputError(
            f"random points of so small a curve are often exceptional: use p > 2^{MIN_FIELD_BITS}"
        )
    tester, rng = (
        _Tester(formula, curve, system, operation, run or _interpreter(formula, curve.p)),
        Random(seed),
    )
    cases = list(_cases(curve, len(OPERATIONS[operation].inputs) > 1, rng))
    # A three-operand file does not say why it ignores a Z: that may be 1, or the other point's.
    if len(tester.open) == len(tester.read) == 1 and tester.test(*cases[0], rng).result != "right":
        tester.z[tester.open[0]] = tester.read[0]
        if tester.test(*cases[0], rng).result != "right":
            tester.z[tester.open[0]] = 1
    notes = [f"The formula does not read {name}: took {name} = {tester.z[name]}." for name in tester.open]
    return Verdict([tester.test(case, trials, rng) for case, trials in cases], [*formula.notes, *notes])
