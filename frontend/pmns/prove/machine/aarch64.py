"""The instructions of AArch64 that work on general registers or on memory."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from pmns.prove.errors import Stuck, no_model
from pmns.prove.machine import neon
from pmns.prove.machine.aarch64_operands import (
    UNCHANGED,
    WIDTHS,
    Access,
    Change,
    Operand,
    Register,
    Vector,
    parse,
)
from pmns.prove.machine.core import Convention, Flag, Machine
from pmns.prove.machine.listing import Listing
from pmns.prove.machine.memory import STACK
from pmns.prove.terms import Bitwise, Value

_CONVENTION = Convention([f"x{n}" for n in range(8)], [f"x{n}" for n in range(19, 30)])
_CONDITIONS: dict[tuple[str, str], tuple[Flag, ...]] = {
    ("lo", "hs"): ("carry",),
    ("eq", "ne"): ("zero",),
    ("mi", "pl"): ("sign",),
    ("vs", "vc"): ("overflow",),
    ("lt", "ge"): ("less",),
    ("ls", "hi"): ("carry", "zero"),
    ("le", "gt"): ("less", "zero"),
}
"""The first of each pair holds if any of the flags is set. The flag `carry` holds the opposite of C, which
is a subtraction's borrow."""
_BY_NAME = {name: (flags, name == pair[1]) for pair, flags in _CONDITIONS.items() for name in pair}
_ZERO = Register("xzr", 64)


class AArch64(Machine):
    def __init__(self, listing: Listing) -> None:
        super().__init__(listing)
        self._neon = neon.Neon(self, self.read, self.write)

    def enter(self, convention: str, arguments: Sequence[Value], back: Value) -> dict[str, Value]:
        if convention != "system":
            raise Stuck("its calling convention is not known")
        self.pass_arguments(_CONVENTION, arguments)
        self.registers |= {"sp": self.g.address(STACK, 0), "x30": back}
        return {name: self.register(name) for name in ("sp", *_CONVENTION.kept)}

    def step(self, text: str) -> None:
        mnemonic, operands = parse(text)
        if self.current.target and mnemonic in _AFTER_A_PAGE:
            self._require_page(operands)
        if mnemonic in MEMORY or (mnemonic in MODELS and not any(isinstance(x, Vector) for x in operands)):
            (MEMORY | MODELS)[mnemonic](self, *operands)
        else:
            self._neon.step(mnemonic, operands)

    def read(self, x: Operand, *change: Operand, width: int = 64) -> Value:
        """With any shift or extension, as a word of `width` bits."""
        g = self.g
        if isinstance(x, Register):
            value = 0 if x.name == "xzr" else g.low(self.register(x.name), x.width)
        elif isinstance(x, int):
            value = x & (1 << width) - 1
        else:
            raise no_model()
        match change:
            case ():
                return value
            case (Change("lsl" | "lsr" | "asr" as kind, amount),):
                return self.shifted(kind, value, amount, width)
            case (Change(kind, amount),) if kind[1:3] == "xt":
                bits = {"b": 8, "h": 16, "w": 32}[kind[3]]
                return g.low(g.shl((g.signed if kind[0] == "s" else g.low)(value, bits), amount), width)
        raise no_model()

    def write(self, to: Operand, value: Value) -> None:
        if not isinstance(to, Register):
            raise no_model()
        if to.name != "xzr":
            self.registers[to.name] = self.g.low(value, to.width)

    def shifted(self, kind: str, x: Value, count: int, width: int) -> Value:
        g = self.g
        if kind == "lsl":
            return g.low(g.shl(x, count), width)
        return g.low(g.shr(g.signed(x, width) if kind == "asr" else x, count), width)

    def _holds(self, condition: str) -> Value:
        if condition not in _BY_NAME:
            raise no_model()
        return self.any_of(*_BY_NAME[condition])

    def page(self, to: Register, _: int) -> None:
        self.write(to, self.g.address(("page", self.target()), 0))

    def _require_page(self, operands: Sequence[Operand]) -> None:
        """An instruction with a relocation adds the low bits of an address to its page."""
        base = operands[1].base if isinstance(operands[1], Access) else operands[1]
        rest = (*operands[1].offset, *operands[2:]) if isinstance(operands[1], Access) else operands[2:]
        if self.read(base) != self.g.address(("page", self.current.target), 0) or any(rest):
            raise Stuck("it takes an address apart in a way that is not understood")

    def _address(self, access: Access, after: Sequence[Operand]) -> Value:
        if self.current.target:
            return self.data()
        base, offset = self.read(access.base), access.offset or after
        moved = self.memory.moved(base, self.read(*offset) if offset else 0)
        if moved is None:
            raise Stuck("its address is not a fixed distance from an operand, the stack or a constant")
        if access.writes_back or after:
            self.write(access.base, moved)
        return base if after else moved

    def transfer(
        self, *operands: Operand, count: int, loads: bool, bits: int = 0, signed: bool = False
    ) -> None:
        registers, access, after = operands[:count], operands[count], operands[count + 1 :]
        if not isinstance(access, Access) or not all(
            isinstance(each, Register | Vector) for each in registers
        ):
            raise no_model()
        own: Any = registers
        size = (bits or own[0].width * (own[0].lanes if isinstance(own[0], Vector) else 1)) // 8
        stored = (
            [] if loads else [self._neon.cells(x) if isinstance(x, Vector) else [self.read(x)] for x in own]
        )
        address = self._address(access, after)
        for index, each in enumerate(own):
            place = self.memory.moved(address, index * size)
            assert place is not None
            if not loads:
                self.memory.store(
                    place, size, [self.g.low(cell, min(8 * size, 64)) for cell in stored[index]]
                )
            elif isinstance(each, Vector):
                self._neon.load(each, self.memory.load(place, size), repeats=bool(bits))
            else:
                (value,) = self.memory.load(place, size)
                self.write(each, self.g.signed(value, 8 * size) if signed else value)

    def load_repeated(self, to: Vector, *rest: Operand) -> None:
        self.transfer(to, *rest, count=1, loads=True, bits=to.width)

    def arithmetic(self, to: Register, x: Operand, *y: Operand, sign: int, carries: bool, sets: bool) -> None:
        if self.current.target:
            return self.write(to, self.data())
        carry = self.flag("carry") if carries else 0
        if carries and sign > 0:
            carry = self.g.flip(carry)
        flags = self.flags
        self.write(to, self.add(self.read(x), self.read(*y, width=to.width), carry, to.width, sign))
        if sets and sign > 0 and (carried := self.flags.get("carry")):
            self.flags["carry"] = lambda: self.g.flip(carried())
        self.flags = self.flags if sets else flags

    def logic(self, to: Register, x: Operand, *y: Operand, op: Bitwise, flips: bool, sets: bool) -> None:
        other = self.read(*y, width=to.width)
        result = self.logical(op, self.read(x), self.g.flip(other, to.width) if flips else other, to.width)
        if sets:
            self.test(result, to.width)
            self.flags["carry"] = lambda: 1
        self.write(to, result)

    def keep(self, to: Register, part: int, shift: Change = UNCHANGED) -> None:
        old = self.read(to)
        self.write(
            to,
            self.g.sum(
                part << shift.amount, (1, old), (-1 << shift.amount, self.g.bits(old, shift.amount, 16))
            ),
        )

    def shift(self, to: Register, x: Operand, by: Operand, kind: str) -> None:
        if not isinstance(count := self.read(by), int):
            raise Stuck("how far it shifts depends on the operands")
        self.write(to, self.shifted(kind, self.read(x), count % to.width, to.width))

    def extract(self, to: Register, over: Operand, under: Operand, start: int) -> None:
        self.write(
            to,
            self.g.sum(0, (1, self.g.shr(self.read(under), start)), (1 << to.width - start, self.read(over))),
        )

    def field(self, to: Register, x: Operand, start: int, count: int, inserts: bool, rest: str) -> None:
        """`rest` says what fills the other bits: zeros, the sign, or what was there."""
        g, value = self.g, self.read(x)
        source, place = (0, start) if inserts else (start, 0)
        taken = (g.signed if rest == "sign" else g.low)(g.shr(value, source), count)
        if rest == "old":
            old = self.read(to)
            taken = g.join(taken, g.shr(old, place + count), count)
            return self.write(to, g.join(g.low(old, place), taken, place) if place else taken)
        self.write(to, g.shl(taken, place))

    def multiply(
        self, to: Register, x: Register, y: Register, z: Register = _ZERO, *, sign: int, signed: bool
    ) -> None:
        one, other = (
            self.g.signed(self.read(each), each.width) if signed else self.read(each) for each in (x, y)
        )
        self.write(to, self.g.sum(0, (1, self.read(z)), (sign, self.g.mul(one, other))))

    def multiply_high(self, to: Register, x: Register, y: Register, signed: bool) -> None:
        one, other = (self.g.signed(self.read(each), 64) if signed else self.read(each) for each in (x, y))
        self.write(to, self.g.shr(self.g.mul(one, other), 64))

    def choose(
        self, to: Register, x: Operand, y: Operand, condition: str, otherwise: tuple[int, int]
    ) -> None:
        """x if the condition holds, and if not, a constant plus a multiple of y."""
        g, bit, one = self.g, self._holds(condition), self.read(x)
        other = g.sum(otherwise[0], (otherwise[1], self.read(y)))
        if isinstance(step := g.sum(otherwise[0], (otherwise[1], self.read(y)), (-1, one)), int):
            return self.write(to, g.sum(0, (1, one), (step, g.flip(bit))))
        self.write(to, g.select(bit, one, g.low(other, to.width)))

    def change_if(self, to: Register, *rest: Any, otherwise: tuple[int, int]) -> None:
        """The aliases that name one operand or none, and the opposite condition."""
        x, condition = rest if len(rest) == 2 else (_ZERO, rest[0])
        opposite = next(
            (name for pair in _CONDITIONS if condition in pair for name in pair if name != condition), ""
        )
        self.choose(to, x, x, opposite, otherwise)

    def jump(self, _: int, condition: str | None = None, calls: bool = False) -> None:
        if calls:
            self.registers["x30"] = self.code(self.current.next)
        self.branch(self._holds(condition) if condition else 1)

    def jump_on(self, x: Register, _: int, zero: bool) -> None:
        is_zero = self.g.less(self.read(x), 1, x.width)
        self.branch(is_zero if zero else self.g.flip(is_zero))


def _memory() -> dict[str, Callable[..., Any]]:
    models: dict[str, Callable[..., Any]] = {"ld1r": AArch64.load_repeated}
    for way, loads in (("ld", True), ("st", False)):
        move = partial(AArch64.transfer, loads=loads)
        models |= {f"{way}r": partial(move, count=1), f"{way}ur": partial(move, count=1)}
        models |= {f"{way}p": partial(move, count=2), f"{way}1": partial(move, count=1)}
        models |= {f"{way}r{size}": partial(move, count=1, bits=WIDTHS[size]) for size in "bh"}
    for name, count in (("ldrsw", 1), ("ldursw", 1), ("ldpsw", 2)):
        models[name] = partial(AArch64.transfer, count=count, loads=True, bits=32, signed=True)
    return models


def _against_zero(model: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, to, *y: model(self, to, _ZERO, *y)


def _discarding(model: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, x, *y: model(self, Register("xzr", x.width), x, *y)


def _arithmetic() -> dict[str, Callable[..., Any]]:
    m = AArch64
    models: dict[str, Callable[..., Any]] = {}
    for suffix, sets in (("", False), ("s", True)):
        for name, sign, carries in (
            ("add", 1, False),
            ("adc", 1, True),
            ("sub", -1, False),
            ("sbc", -1, True),
        ):
            models[name + suffix] = partial(m.arithmetic, sign=sign, carries=carries, sets=sets)
        models |= {
            "neg" + suffix: _against_zero(models["sub" + suffix]),
            "ngc" + suffix: _against_zero(models["sbc" + suffix]),
        }
        for name, flips in (("and", False), ("bic", True)):
            models[name + suffix] = partial(m.logic, op="and", flips=flips, sets=sets)
    models |= {name: partial(m.logic, op="or", flips=name == "orn", sets=False) for name in ("orr", "orn")}
    models |= {name: partial(m.logic, op="xor", flips=name == "eon", sets=False) for name in ("eor", "eon")}
    models |= {
        name: _discarding(models[full]) for name, full in (("cmp", "subs"), ("cmn", "adds"), ("tst", "ands"))
    }
    models["mvn"] = _against_zero(models["orn"])
    for name, sign in (("mul", 1), ("madd", 1), ("mneg", -1), ("msub", -1)):
        models[name] = models[f"u{name}l"] = partial(m.multiply, sign=sign, signed=False)
        models[f"s{name}l"] = partial(m.multiply, sign=sign, signed=True)
    return models | {f"{kind}mulh": partial(m.multiply_high, signed=kind == "s") for kind in "su"}


def _models() -> dict[str, Callable[..., Any]]:
    m = AArch64
    models: dict[str, Callable[..., Any]] = {
        # Signing the return address changes only bits that checking it restores.
        **dict.fromkeys(("nop", "bti", "paciasp", "autiasp", "pacibsp", "autibsp"), lambda *_: None),
        "mov": lambda self, to, x: self.write(to, self.read(x)),
        "movk": m.keep,
        "adrp": m.page,
        "extr": m.extract,
        "sxtw": lambda self, to, x: self.write(to, self.read(x, Change("sxtw", 0))),
        **{kind: partial(m.shift, kind=kind) for kind in ("lsl", "lsr", "asr")},
        "ubfx": partial(m.field, inserts=False, rest="zeros"),
        "sbfx": partial(m.field, inserts=False, rest="sign"),
        "bfxil": partial(m.field, inserts=False, rest="old"),
        "ubfiz": partial(m.field, inserts=True, rest="zeros"),
        "sbfiz": partial(m.field, inserts=True, rest="sign"),
        "bfi": partial(m.field, inserts=True, rest="old"),
        "csel": partial(m.choose, otherwise=(0, 1)),
        "b": m.jump,
        "bl": partial(m.jump, calls=True),
        "ret": lambda self: self.return_to(self.register("x30")),
        "cbz": partial(m.jump_on, zero=True),
        "cbnz": partial(m.jump_on, zero=False),
        **{f"b.{name}": partial(m.jump, condition=name) for name in _BY_NAME},
    }
    for name, otherwise in (("inc", (1, 1)), ("inv", (-1, -1)), ("neg", (0, -1))):
        models[f"cs{name}"] = partial(m.choose, otherwise=otherwise)
        models[f"c{name}"] = partial(m.change_if, otherwise=otherwise)
    return models | {"cset": models["cinc"], "csetm": models["cinv"]} | _arithmetic()


MEMORY, MODELS = _memory(), _models()
_AFTER_A_PAGE = {"add", *MEMORY}
MACHINE = AArch64
