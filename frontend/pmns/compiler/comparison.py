"""Whether the functions that a custom plan leaves still compute what their source does.

Both are brought to one form in `modarith`. A function that is then the same ops as its source needs no
test. Any other is run by the interpreter, and so is its source, on the same operands.
"""

import itertools
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from pmns._mlir import ir
from pmns._mlir._mlir_libs import _pmns
from pmns.base.errors import InputError
from pmns.compiler import stand_ins
from pmns.compiler.differences import Difference
from pmns.compiler.lowering import Variant
from pmns.compiler.samples import Draw, Mode
from pmns.compiler.subjects import Call, Operand, Space, Subject
from pmns.ir import pipelines
from pmns.ir.interpreter import Bytes, Endless, Fault, Interpreter
from pmns.ir.operations import copy_of

MODES = (Mode.RANDOM, Mode.OPPOSITE, Mode.ALIASED, Mode.EDGE, Mode.ALIKE)
"""Of a function's first calls. The others are edge and random ones, three to one."""
MAX_CALLS = 48
ARRAY_CALLS = 6
"""For a function over arrays, each of whose calls has many operands."""
MAX_SPACE = 1 << 20
ENOUGH_STEPS = 500_000
"""A function gets no more than its first calls once its source has run so many ops."""
MAX_STEPS = 20_000_000
"""And no more calls at all after so many. A longer call is given up."""
SLACK = 4
"""A plan's function may run this many times as many."""


@dataclass
class Compared:
    """Functions by name, once for each variant that has them."""

    same: list[str] = field(default_factory=list)
    """They lift to the very ops of their source."""
    agree: list[str] = field(default_factory=list)
    calls: int = 0
    untested: dict[str, str] = field(default_factory=dict)
    """Each with the reason."""

    def __add__(self, other: "Compared") -> "Compared":
        return Compared(
            self.same + other.same,
            self.agree + other.agree,
            self.calls + other.calls,
            self.untested | other.untested,
        )

    def lines(self) -> Iterator[str]:
        """For a summary."""
        run = dict.fromkeys(self.agree)
        if same := len({*self.same} - {*run, *self.untested}):
            yield f"values: the source's own ops, reductions apart, in {same} function{'s' * (same > 1)}"
        if run:
            yield f"values: equal to the source's on {self.calls} random and edge calls of {', '.join(run)}"
        yield from (f"values: NOT compared: {name}, {reason}" for name, reason in self.untested.items())


def _run(interpreter: Interpreter, subject: Subject, call: Call) -> tuple[list[Any], int]:
    """What each operand holds afterwards, and then the results. Also how many ops it took."""
    own = [Bytes(each.value) if isinstance(each.value, bytes) else each.value for each in call.operands]
    given = [own[i if each.shares is None else each.shares] for i, each in enumerate(call.operands)]
    outcome = interpreter.run(subject.symbol, given)
    buffers = iter(outcome.buffers)
    left = [bytes(next(buffers)) if isinstance(each, Bytes) else each for each in given]
    left = [b"" if operand.is_scratch else each for operand, each in zip(call.operands, left, strict=True)]
    return [*left, *outcome.results], outcome.steps


def _modes(subject: Subject) -> Iterator[Mode]:
    calls = min(MAX_CALLS, ARRAY_CALLS) if subject.on_arrays else MAX_CALLS
    later = itertools.cycle((Mode.EDGE, Mode.EDGE, Mode.RANDOM, Mode.EDGE))
    return itertools.islice(itertools.chain(MODES, later), calls)


class _Side:
    """A module in the common form."""

    def __init__(self, module: ir.Operation, variant: Variant, steps: int) -> None:
        simplify = pipelines.spell(pipelines.passes(variant.pipeline_choice, through="simplified"))
        self.module = copy_of(module)
        pipelines.run(
            self.module, f"{pipelines.LIFTING},{simplify},split-extensions,type-pointers,{simplify}"
        )
        self._variant, self._steps = variant, steps

    @cached_property
    def interpreter(self) -> Interpreter:
        stand_ins.adapt(adapted := copy_of(self.module), self._variant)
        return Interpreter(adapted, lanes=self._variant.lanes, steps=self._steps)

    def _filled(self, space: Space) -> bytes:
        (size,) = self.interpreter.run(space.sizer, space.sizes).results
        if not 0 <= size <= MAX_SPACE:
            raise Fault(f"it needs over {MAX_SPACE:,} bytes of space")
        blank = bytes(size * stand_ins.stretch(self._variant))
        if space.filler is None:
            return blank
        return bytes(self.interpreter.run(space.filler, [Bytes(blank), *space.sizes]).buffers[0])

    def drawn(self, subject: Subject, draw: Draw) -> Call:
        """With bytes for each `Space`."""

        def resolved(each: Operand) -> Operand:
            return replace(each, value=self._filled(each.value)) if isinstance(each.value, Space) else each

        operands, results = subject.call(draw)
        return Call([*map(resolved, operands)], results)

    def outcome(self, subject: Subject, call: Call) -> list[Any] | str:
        """Or why there is none."""
        try:
            return _run(self.interpreter, subject, call)[0]
        except Fault as error:
            return str(error)


class Comparison:
    def __init__(self, source: ir.Operation, result: ir.Operation, variant: Variant) -> None:
        self._variant = variant
        self._source, self._result = _Side(source, variant, MAX_STEPS), self._side(result)

    def _side(self, module: ir.Operation) -> _Side:
        return _Side(module, self._variant, SLACK * MAX_STEPS)

    def of(self, subjects: Sequence[Subject]) -> Compared | Difference:
        """It warns of each function that it could not compare."""
        compared = Compared()
        for subject in subjects:
            if _pmns.have_same_function(self._source.module, self._result.module, subject.symbol):
                compared.same.append(subject.name)
            elif difference := self._test(subject, compared):
                return self._plainer(subject) or difference
        for name, reason in compared.untested.items():
            warnings.warn(f"the values of {name} were not compared with its source's, {reason}", stacklevel=2)
        return compared

    def _test(self, subject: Subject, compared: Compared) -> Difference | None:
        calls, spent, reason = 0, 0, ""
        for seed, mode in enumerate(_modes(subject)):
            if spent > (ENOUGH_STEPS if seed >= len(MODES) else MAX_STEPS):
                break
            try:
                call = self._source.drawn(subject, Draw(mode, seed))
                expected, steps = _run(self._source.interpreter, subject, call)
            except Endless:
                reason = f"for a call takes over {MAX_STEPS:,} ops"
                break
            except Fault as error:  # These operands are outside what the source allows.
                reason = f"for the source fails: {str(error).splitlines()[0]}"
                continue
            if (found := self._result.outcome(subject, call)) != expected:
                return Difference(subject, call, expected, found)
            calls, spent = calls + 1, spent + steps
        if calls:
            compared.agree.append(subject.name)
            compared.calls += calls
        else:
            compared.untested[subject.name] = reason
        return None

    def _plainer(self, subject: Subject) -> Difference | None:
        try:
            call = self._source.drawn(subject, Draw(Mode.SMALL, 0))
        except Fault:
            return None
        expected, found = (side.outcome(subject, call) for side in (self._source, self._result))
        if isinstance(expected, str) or found == expected:
            return None
        return Difference(subject, call, expected, found)

    def is_free_of(self, difference: Difference, module: ir.Operation) -> bool:
        """Whether a module on the way from the source to the result still gets that call right."""
        try:
            return self._side(module).outcome(difference.subject, difference.call) == difference.expected
        except InputError:  # It has no meaning yet.
            return False
