"""What the machines of all architectures share: flags, lanes, and the loop that runs a call."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from pmns.check.code import Place
from pmns.prove.errors import Stuck, no_model
from pmns.prove.machine.listing import Instruction, Listing
from pmns.prove.machine.memory import STACK, Memory, Region, place_of
from pmns.prove.terms import Bitwise, Graph, Value, centred

MAX_STEPS = 2_000_000
MAX_STACK = 1 << 24
_CALLER: Place = (-1, -1)
_SOME_ADDRESS = 1 << 40

Flag = Literal["carry", "zero", "sign", "overflow", "less"]
"""`less` is whether `sign` and `overflow` differ."""


class Convention(NamedTuple):
    arguments: Sequence[str]
    """The registers. Further arguments are on the stack."""
    kept: Sequence[str]
    """The general registers that a call leaves as they were."""
    spare: int = 0
    """The bytes of the caller's frame that the callee may use."""


class Machine(ABC):
    def __init__(self, listing: Listing) -> None:
        self.listing, self.g = listing, Graph()
        self.memory = Memory(self.g, listing.constants)
        self.registers: dict[str, Value] = {}
        self.flags: dict[Flag, Callable[[], Value]] = {}
        """Few are ever read, so each is made only then."""
        self.current: Instruction
        self._next: Place | None = None
        self._unused_target: Place | None = None

    @abstractmethod
    def enter(self, convention: str, arguments: Sequence[Value], back: Value) -> dict[str, Value]:
        """Sets the machine up as a call does. It gives what registers must hold again on return."""

    @abstractmethod
    def step(self, text: str) -> None:
        """Runs one instruction."""

    def call(self, symbol: str, convention: str, arguments: Sequence[Value]) -> None:
        if symbol not in self.listing.symbols:
            raise Stuck("the object has no such function")
        kept = self.enter(convention, arguments, self.code(_CALLER))
        self._next = self.listing.symbols[symbol]
        try:
            for _ in range(MAX_STEPS):
                self.g.at = self.current = self.listing.at(self._next)
                self._next, self._unused_target = self.current.next, self.current.target
                try:
                    self.step(self.current.text)
                except (TypeError, AttributeError, IndexError, ValueError):  # Its model takes other operands.
                    raise no_model() from None
                if self._unused_target:
                    raise Stuck("a linker will change it in a way that is not understood")
                if self._next == _CALLER:
                    break
            else:
                raise Stuck(f"it runs for more than {MAX_STEPS} instructions")
            for name, value in kept.items():
                if self.register(name) != value:
                    raise Stuck(f"it returns without restoring {name}")
        except Stuck as error:
            raise Stuck(error.reason, self.g.at) from None

    def pass_arguments(self, own: Convention, arguments: Sequence[Value]) -> None:
        """Those that no register takes lie on the stack, after the spare bytes."""
        self.registers.update(zip(own.arguments, arguments, strict=False))
        rest, first = arguments[len(own.arguments) :], own.spare
        cells = {first + 8 * index: value for index, value in enumerate(rest)}
        self.memory.regions[STACK] = Region(range(-MAX_STACK, first + 8 * len(rest)), cells, writable=True)

    def register(self, name: str) -> Value:
        if name not in self.registers:
            self.registers[name] = self.g.unknown(f"what {name} held before the call")
        return self.registers[name]

    def flag(self, name: Flag) -> Value:
        return self.flags[name]() if name in self.flags else self.g.unknown("a flag that is not defined", 1)

    def any_of(self, flags: Sequence[Flag], negated: bool) -> Value:
        bit = self.flag(flags[0])
        for other in flags[1:]:
            bit = self.g.bitwise("or", bit, self.flag(other), 1)
        return self.g.flip(bit) if negated else bit

    def code(self, place: Place | None) -> Value:
        return self.g.address(("code", place), 0)

    def target(self) -> Place:
        """Where the instruction branches to, or the data that its relocation names."""
        if not self.current.target:
            raise Stuck("it names an address that has no relocation")
        self._unused_target = None
        return self.current.target

    def data(self) -> Value:
        return self.g.address(*self.target())

    def branch(self, taken: Value = 1) -> None:
        if not isinstance(taken, int):
            raise Stuck("whether it branches depends on the operands")
        target = self.target()
        self._next = target if taken else self._next

    def return_to(self, address: Value) -> None:
        match place_of(address):
            case (("code", (int(section), int(offset))), 0):
                self._next = section, offset
            case _:
                raise Stuck("it returns to an address that no call left")

    def add(self, x: Value, y: Value, carry: Value, width: int, sign: int = 1) -> Value:
        """x + sign (y + carry), with its flags. After a subtraction, `carry` is the borrow."""
        g = self.g
        may_move = width == 64 and carry == 0 and (isinstance(y, int) or sign == 1)
        if may_move and (moved := self.memory.moved(x, y * sign if isinstance(y, int) else y)) is not None:
            self.flags = {}
            return moved
        if (
            sign == -1
            and width == 64
            and (one := place_of(x))
            and (other := place_of(y))
            and one[0] == other[0]
        ):
            x, y = _SOME_ADDRESS + one[1], _SOME_ADDRESS + other[1]
        total = g.sum(0, (1, x), (sign, y), (sign, carry))
        result = g.low(total, width)

        def less() -> Value:
            return g.less(
                g.sum(0, (1, g.signed(x, width)), (sign, g.signed(y, width)), (sign, carry)), 0, width
            )

        self.test(result, width)
        self.flags["carry"] = lambda: g.sum(0, (sign, g.shr(total, width)))
        self.flags["less"] = less
        self.flags["overflow"] = lambda: g.bitwise("xor", less(), g.shr(result, width - 1), 1)
        return result

    def test(self, result: Value, width: int) -> None:
        """Sets the flags as a logical instruction does."""
        g = self.g

        def sign() -> Value:
            return g.less(g.signed(result, width), 0, width - 1)

        self.flags = {"zero": lambda: g.less(result, 1, width), "sign": sign, "less": sign}
        self.flags["carry"] = self.flags["overflow"] = lambda: 0

    def logical(self, op: Bitwise, x: Value, y: Value, width: int) -> Value:
        """The stack starts at a multiple of 64, so the low bits of an address in it are known."""
        if width == 64 and isinstance(y, int) and (place := place_of(x)) and place[0] == STACK:
            if op == "and" and -64 <= centred(y, 64) < 0:
                return self.g.address(STACK, place[1] & centred(y, 64))
            if op == "or" and y < 64:
                return self.g.address(STACK, place[1] | y)
        return self.g.bitwise(op, x, y, width)

    def lanes(self, cells: Sequence[Value], width: int) -> list[Value]:
        if width == 64:
            return list(cells)
        return [self.g.bits(cell, start, width) for cell in cells for start in range(0, 64, width)]

    def cells(self, lanes: Sequence[Value], width: int) -> list[Value]:
        while width < 64:
            lanes = [self.g.join(lanes[i], lanes[i + 1], width) for i in range(0, len(lanes), 2)]
            width *= 2
        return list(lanes)
