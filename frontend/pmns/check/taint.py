"""Follows secrets through machine code. docs/checking.md says what this assumes.

Whatever is loaded is secret, unless it comes from the object's own data or from a known place in the frame
that is in no array. So a store to an unknown address, which can only be in an array, changes nothing.
"""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pmns.check import effects as e
from pmns.check.code import Code, Function, Instruction
from pmns.check.state import (
    CONSTANT,
    FIXED,
    NUMBER,
    READ_ONLY,
    SECRET,
    WORD,
    WRITABLE,
    Span,
    State,
    Value,
    displaced,
    entry_value,
    hull,
    narrowed,
    tainted,
)

SECRET_VARIABLE = "a secret is stored in the object's own data"
OUTSIDE_ARRAYS = "the frame is written to outside the arrays that the manifest lists"
MAX_CALL_DEPTH = 100
MAX_STACK_LOOP = 16
_MIXING = (e.Mix, e.Reveal)


class Finding(NamedTuple):
    function: str
    offset: int
    instruction: str
    problem: str

    def __str__(self) -> str:
        return f"{self.function}+{self.offset:#x}: `{self.instruction}`: {self.problem}"


@dataclass
class Summary:
    """A function as its callers see it."""

    reveals: dict[int, Finding] = field(default_factory=dict)
    """The inputs that must be public, each with the first instruction that would show it."""
    writes: dict[int, tuple[int, int]] = field(default_factory=dict)
    """The range of offsets that it writes through each input."""
    results: list[tuple[int, Value]] | None = None
    """The locations that it changes, or None if it never returns."""
    depth: int = 0
    """How far below the entry stack pointer it may write, with its callees."""
    residue: Span | None = None
    """Where it may leave a secret that it loaded on the stack."""


def _inputs(taint: int) -> Iterator[int]:
    taint >>= 1
    while taint:
        lowest = taint & -taint
        yield lowest.bit_length() - 1
        taint ^= lowest


class Analysis:
    def __init__(self, code: Code, arrays: Mapping[str, Sequence[Span]] | None) -> None:
        """`arrays` is by function. Without it, a finding is still true, but one may be missed."""
        self.code, self.arrays = code, arrays
        self.findings: set[Finding] = set()
        self.summaries: dict[Function, Summary] = {}
        self.active: list[Function] = []

    def summary(self, function: Function) -> Summary:
        """Analyses the function and those that it calls."""
        if function not in self.summaries:
            self.active.append(function)
            self.summaries[function] = _Run(self, function).summary
            self.active.pop()
        return self.summaries[function]


class _Run:
    """The fixpoint over one function."""

    def __init__(self, analysis: Analysis, function: Function) -> None:
        self.summary = Summary()
        self._analysis, self._function = analysis, function
        self._arrays = (analysis.arrays or {}).get(function.name, ())
        self._architecture = analysis.code.architecture
        self._sp = self._architecture.stack[0]
        self._return_bytes = WORD if self._architecture.link is None else 0
        self._revealed = 0
        self._lowest = min((start for start, _ in self._arrays), default=0)
        self._padding = 0
        self._exit: State | None = None
        section = function.place[0]
        self._positions = {(section, each.address): n for n, each in enumerate(function.instructions)}
        self._joins = {self._positions.get(each.target) for each in function.instructions if each.target}
        self._states = {0: State.on_entry(self._architecture)}
        self._states[0].residue = (self._lowest, 0) if self._arrays else None
        self._pending = [0]
        self._current = Instruction(function.place[1], "", None, None)
        while self._pending:
            self._block(heapq.heappop(self._pending))
        self._summarise()

    def _summarise(self) -> None:
        self.summary.depth = self._padding - self._lowest
        if self._exit is None:
            return
        self.summary.residue = self._exit.residue
        before, after = State.on_entry(self._architecture).registers, self._exit.registers
        for low, whole in self._architecture.low_parts.items():
            if after[whole] == after[low] == before[whole]:  # Saved and restored.
                after[low] = before[low]
        places = range(e.FIRST_REGISTER, len(after))
        self.summary.results = [(place, after[place]) for place in places if after[place] != before[place]]

    def _here(self, problem: str) -> Finding:
        offset = self._current.address - self._function.place[1]
        return Finding(self._function.name, offset, self._current.text, problem)

    def _fail(self, problem: str) -> None:
        self._analysis.findings.add(self._here(problem))

    def _reveal(self, taint: int, cause: str | Finding) -> None:
        if not taint & ~self._revealed:
            return
        finding = self._here(cause) if isinstance(cause, str) else cause
        if taint & 1:
            self._analysis.findings.add(finding)
            return
        self.summary.reveals.update(dict.fromkeys(_inputs(taint & ~self._revealed), finding))
        self._revealed |= taint

    def _continue_at(self, position: int, state: State) -> None:
        known = self._states.setdefault(position, state)
        if (known is state or known.absorb(state)) and position not in self._pending:
            heapq.heappush(self._pending, position)

    def _stack_loop(self, start: int) -> tuple[list[Instruction], int] | None:
        """The body of a loop here that runs until the stack pointer equals a register, and that register."""
        code = self._function.instructions[start : start + MAX_STACK_LOOP]
        compared = None
        for length, each in enumerate(code):
            if each.meaning is None or each.meaning.flow != "next":
                repeats = each.meaning and each.meaning.taken_if_equal is False
                back = each.target == (self._function.place[0], code[0].address)
                return (code[:length], compared) if repeats and back and compared else None
            compared = each.meaning.compares_stack_with
        return None

    def _cleared_by(self, body: list[Instruction], state: State) -> int:
        """Runs one turn. Gives how far it lowers the stack pointer, if it clears all that it passes, or 0."""
        before, state.cells = state.registers[self._sp], {}
        for self._current in body:
            for effect in self._current.meaning.effects if self._current.meaning else ():
                self._apply(effect, state)
        after = state.registers[self._sp]
        step = before.offset - after.offset
        return (
            step if after.origin == self._sp and step > 0 and not state.read(after.offset, step).taint else 0
        )

    def _clears_stack(self, start: int) -> bool:
        """Takes a loop that wipes the stack in one step."""
        if not (loop := self._stack_loop(start)):
            return False
        before, (body, compared) = self._states[start], loop
        top, limit, state = before.registers[self._sp], before.registers[compared], before.copy()
        if top.origin != self._sp or limit.origin != self._sp or limit.offset >= top.offset:
            return False
        # If the second turn repeats the first but for the stack pointer, so do all the others.
        step, second = self._cleared_by(body, state), state.copy()
        if not step or self._cleared_by(body, second) != step or (top.offset - limit.offset) % step:
            return False
        for place in self._architecture.stack:
            state.registers[place] = second.registers[place] = limit
        if (
            state.registers != second.registers
            or state.registers[compared] != limit
            or second.residue != before.residue
        ):
            return False
        state.cells = {index: cell for index, cell in before.cells.items() if index * WORD >= top.offset}
        self._lowest = min(self._lowest, limit.offset)
        if state.residue and state.residue[1] <= top.offset:
            state.residue = None if limit.offset <= state.residue[0] else (state.residue[0], limit.offset)
        self._continue_at(start + len(body) + 1, state)
        return True

    def _block(self, start: int) -> None:
        if self._clears_stack(start):
            return None
        state, instructions, compared = self._states[start].copy(), self._function.instructions, None
        for position in range(start, len(instructions)):
            if position > start and position in self._joins:
                return self._continue_at(position, state)
            self._current = instructions[position]
            meaning = self._current.meaning
            if meaning is None:
                return self._fail("the instruction is not known to the check")
            for effect in meaning.effects:
                self._apply(effect, state)
            if meaning.flow == "branch":
                taken = state.copy()
                if compared is not None and meaning.taken_if_equal is not None:
                    equal = taken if meaning.taken_if_equal else state
                    self._apply(e.Move(self._architecture.stack, compared), equal)
                self._jump(taken)
            elif meaning.flow == "jump":
                return self._jump(state)
            elif meaning.flow == "return":
                return self._return(state)
            elif meaning.flow == "trap" or (meaning.flow == "call" and not self._call(state, tail=False)):
                return None
            if not all(isinstance(effect, e.Store) for effect in meaning.effects) or meaning.flow != "next":
                compared = meaning.compares_stack_with
        return self._fail("control runs past the end of the function")

    def _jump(self, state: State) -> None:
        if self._current.target in self._positions:
            self._continue_at(self._positions[self._current.target], state)
        elif self._call(state, tail=True):
            self._return(state)

    def _return(self, state: State) -> None:
        link = self._architecture.link
        address, expected = (
            (state.read(0, WORD), self._architecture.locations)
            if link is None
            else (state.registers[link], link)
        )
        if state.registers[self._sp] != Value(0, self._sp) or address != entry_value(expected):
            self._fail("the stack pointer or the return address is not known to be restored")
        elif self._exit is None:
            self._exit = state
        else:
            self._exit.absorb(state)

    def _apply(self, effect: e.Effect, state: State) -> None:
        registers = state.registers
        if isinstance(effect, _MIXING):
            taint = 0
            for source in effect.sources:
                taint |= registers[source][0]
            if isinstance(effect, e.Reveal):
                return self._reveal(taint, effect.problem)
            value = tainted(taint)
        elif isinstance(effect, e.Load):
            value = self._load(effect, state)
        elif isinstance(effect, e.Store):
            return self._store(effect, state)
        elif isinstance(effect, e.Point):
            value = state.address(effect.address)
        elif isinstance(effect, e.Number):
            value = Value(0, NUMBER, effect.value)
        elif isinstance(effect, e.Lower):
            value, amount = registers[effect.targets[0]], registers[effect.source]
            known = amount.origin == NUMBER
            value = displaced(value, -amount.offset) if known else tainted(value.taint | amount.taint)
        else:
            value = registers[effect.source]
            # Alignment is taken to skip no byte. Code that works for every padding works for that one.
            if isinstance(effect, e.Align):
                self._padding = max(self._padding, effect.size - WORD)
            if not (effect.whole if isinstance(effect, e.Move) else value.origin == self._sp):
                value = narrowed(value)
        for target in effect.targets:
            registers[target] = value
        return None

    def _load(self, load: e.Load, state: State) -> Value:
        address = state.address(load.address)
        self._reveal(address.taint, e.SECRET_ADDRESS)
        if address.origin == self._sp:
            return state.read(address.offset, load.size)
        if load.address == e.Address(e.CONSTANTS, load.address.offset):
            return FIXED
        return tainted(address.taint) if address.origin in (READ_ONLY, WRITABLE) else SECRET

    def _store(self, store: e.Store, state: State) -> None:
        address, value = state.address(store.address), state.registers[store.source]
        self._reveal(address.taint, e.SECRET_ADDRESS)
        terms = (state.registers[place] for place in (store.address.base, *store.address.indices))
        if store.address.indices and not self._arrays and any(term.origin == self._sp for term in terms):
            self._fail_outside_arrays()
        self._write(state, address, store.size, value)

    def _fail_outside_arrays(self) -> None:
        if self._analysis.arrays is not None:
            self._fail(OUTSIDE_ARRAYS)

    def _write(self, state: State, address: Value, size: int, value: Value) -> None:
        origin, start = address.origin, address.offset
        if origin is None or origin in (CONSTANT, NUMBER):
            return
        if origin in (READ_ONLY, WRITABLE):
            self._reveal(value.taint, SECRET_VARIABLE)
            return
        if origin == self._sp:
            in_array = any(low < start + size and start < high for low, high in self._arrays)
            state.write(start, size, SECRET if in_array else value)
            self._lowest = min(self._lowest, start)
            if value.taint & 1:
                state.residue = hull(state.residue, (start, start + size))
            if start + size <= self._return_bytes:
                return
        low, high = self.summary.writes.get(origin, (start, start + size))
        self.summary.writes[origin] = min(low, start), max(high, start + size)

    def _callee(self, state: State) -> Summary | None:
        analysis, target = self._analysis, self._current.target
        callee = analysis.code.at.get(target) if target else None
        if callee is None:
            self._fail("the destination is computed, or is no function of this object")
        elif callee in analysis.active or len(analysis.active) > MAX_CALL_DEPTH:
            self._fail(f"the call is recursive, or nested more than {MAX_CALL_DEPTH} deep")
        elif state.registers[self._sp].origin != self._sp:
            self._fail("the stack pointer is not known at the call")
        else:
            return analysis.summary(callee)
        return None

    def _call(self, state: State, *, tail: bool) -> bool:
        """Returns whether the callee returns."""
        callee = self._callee(state)
        if callee is None:
            return False
        top = state.registers[self._sp].offset
        entry, locations = top if tail else top - self._return_bytes, self._architecture.locations
        before = state.registers.copy()
        before[self._sp] = Value(0, self._sp, entry)

        def given(index: int) -> Value:
            return (
                before[index] if index < locations else state.read(entry + WORD * (index - locations), WORD)
            )

        def translated(value: Value) -> Value:
            if value.origin is not None and value.origin >= 0:
                return displaced(given(value.origin), value.offset)
            if value.origin == NUMBER:
                return value
            taint = value.taint & 1
            for index in _inputs(value.taint):
                taint |= given(index).taint
                if taint & 1:
                    return SECRET
            return tainted(taint) if value.origin is None else Value(taint, value.origin)

        for index, finding in callee.reveals.items():
            self._reveal(given(index).taint, finding)
        written = {n: (displaced(given(n), low), high - low) for n, (low, high) in callee.writes.items()}
        self._lowest = min(self._lowest, entry - callee.depth)
        if callee.depth and (callee.residue or any(value.taint & 1 for value in before[e.FIRST_REGISTER :])):
            state.residue = hull(state.residue, (entry - callee.depth, entry))
        for place, value in callee.results or ():
            state.registers[place] = value if value is SECRET else translated(value)
        for index, (address, size) in written.items():
            start, end = address.offset, address.offset + size
            if (
                address.origin == self._sp != index
                and start < 0
                and not any(low <= start and end <= high for low, high in self._arrays)
            ):
                self._fail_outside_arrays()
            self._write(state, address, size, SECRET)
        state.cells = {index: cell for index, cell in state.cells.items() if index >= min(0, top // WORD)}
        return callee.results is not None
