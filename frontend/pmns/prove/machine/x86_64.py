"""The instructions of x86-64 that work on general registers."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from pmns.prove.errors import Stuck, no_model
from pmns.prove.machine import x86_vectors
from pmns.prove.machine.core import Convention, Flag, Machine
from pmns.prove.machine.listing import Listing
from pmns.prove.machine.memory import STACK
from pmns.prove.machine.x86_operands import Access, Operand, Register, parse
from pmns.prove.terms import Bitwise, Value

_SAVED = ("rbx", "rbp", "r12", "r13", "r14", "r15")
_CONVENTIONS = {
    "sysv": Convention(("rdi", "rsi", "rdx", "rcx", "r8", "r9"), _SAVED),
    "windows": Convention(("rcx", "rdx", "r8", "r9"), (*_SAVED, "rsi", "rdi"), spare=32),
    "preserve_none": Convention(
        ("r12", "r13", "r14", "r15", "rdi", "rsi", "rdx", "rcx", "r8", "r9", "r11", "rax"), ("rbp",)
    ),
}
_CONDITIONS: dict[tuple[str, str], tuple[Flag, ...]] = {
    ("b", "ae"): ("carry",),
    ("e", "ne"): ("zero",),
    ("s", "ns"): ("sign",),
    ("o", "no"): ("overflow",),
    ("l", "ge"): ("less",),
    ("be", "a"): ("carry", "zero"),
    ("le", "g"): ("less", "zero"),
}
"""The first of each pair holds if any of the flags is set, and the second if none is."""

Place = Register | Access
_RAX, _RDX = Register("rax", 64), Register("rdx", 64)


class X86(Machine):
    def __init__(self, listing: Listing) -> None:
        super().__init__(listing)
        self._vectors = x86_vectors.Vectors(self, self.read, self.write, self.address)

    def enter(self, convention: str, arguments: Sequence[Value], back: Value) -> dict[str, Value]:
        if convention == "system":
            convention = "windows" if self.listing.os == "windows" else "sysv"
        if convention not in _CONVENTIONS:
            raise Stuck("its calling convention is not known")
        self.pass_arguments(_CONVENTIONS[convention], arguments)
        self.registers["rsp"] = self.g.address(STACK, 0)
        kept = {name: self.register(name) for name in ("rsp", *_CONVENTIONS[convention].kept)}
        self._push(back)
        return kept

    def step(self, text: str) -> None:
        parsed = parse(text)
        if parsed.mnemonic in MODELS and all(isinstance(x, Register | Access | int) for x in parsed.operands):
            MODELS[parsed.mnemonic](self, *parsed.operands)
        else:
            self._vectors.step(parsed)

    def address(self, access: Access) -> Value:
        if (1, "rip") in access.terms:
            return self.data()
        parts = [(factor, self.register(name)) for factor, name in access.terms]
        for index, (factor, base) in enumerate(parts):
            rest = self.g.sum(access.displacement, *parts[:index], *parts[index + 1 :])
            if factor == 1 and (moved := self.memory.moved(base, rest)) is not None:
                return moved
        return self.g.sum(access.displacement, *parts)

    def read(self, operand: Operand, width: int = 64) -> Value:
        """An immediate is extended to `width`."""
        if isinstance(operand, Register):
            return self.g.bits(self.register(operand.name), operand.start, operand.width)
        if isinstance(operand, Access) and 0 < operand.width <= 64:
            return self.memory.load(self.address(operand), operand.width // 8)[0]
        if isinstance(operand, int):
            return operand & (1 << width) - 1
        raise no_model()

    def write(self, place: Place, value: Value) -> None:
        g, value = self.g, self.g.low(value, place.width)
        if isinstance(place, Access):
            return self.memory.store(self.address(place), place.width // 8, [value])
        if place.width < 32:
            old = self.register(place.name)
            value = g.join(value, g.shr(old, place.start + place.width), place.width)
            value = g.join(g.low(old, place.start), value, place.start) if place.start else value
        self.registers[place.name] = value

    def _push(self, value: Value) -> None:
        self.registers["rsp"] = self.address(Access(((1, "rsp"),), -8, 64, 1))
        self.memory.store(self.registers["rsp"], 8, [value])

    def _pop(self) -> Value:
        (value,) = self.memory.load(self.register("rsp"), 8)
        self.registers["rsp"] = self.address(Access(((1, "rsp"),), 8, 64, 1))
        return value

    def push(self, x: Operand) -> None:
        if not isinstance(x, int) and x[1:] != _RAX[1:] and not (isinstance(x, Access) and x.width == 64):
            raise no_model()
        self._push(self.read(x))

    def pop(self, to: Place) -> None:
        if to.width != 64:
            raise no_model()
        self.write(to, self._pop())

    def jump(
        self, to: Operand, flags: Sequence[Flag] = (), negated: bool = False, calls: bool = False
    ) -> None:
        if not isinstance(to, int):
            raise Stuck("it branches to an address in a register or in memory")
        if calls:
            self._push(self.code(self.current.next))
        self.branch(self.any_of(flags, negated) if flags else 1)

    def ret(self, *popped: Operand) -> None:
        if popped:
            raise no_model()
        self.return_to(self._pop())

    def move(self, to: Place, x: Operand, signed: bool = False) -> None:
        value = self.read(x, to.width)
        self.write(to, self.g.signed(value, x.width) if signed and isinstance(x, Place) else value)

    def move_if(self, to: Place, x: Operand, flags: Sequence[Flag], negated: bool) -> None:
        one, other = self.read(x), self.read(to)
        self.write(to, self.g.select(self.any_of(flags, False), *((other, one) if negated else (one, other))))

    def set_if(self, to: Place, flags: Sequence[Flag], negated: bool) -> None:
        self.write(to, self.any_of(flags, negated))

    def exchange(self, one: Register, other: Operand) -> None:
        if not (isinstance(one, Register) and isinstance(other, Register)):
            raise no_model()
        x, y = self.read(one), self.read(other)
        self.write(one, y)
        self.write(other, x)

    def arithmetic(
        self, to: Place, y: Operand, sign: int, carries: bool = False, writes: bool = True
    ) -> None:
        carry = self.flag("carry") if carries else 0
        result = self.add(self.read(to), self.read(y, to.width), carry, to.width, sign)
        if writes:
            self.write(to, result)

    def count(self, to: Place, sign: int) -> None:
        carry = self.flags.get("carry")
        self.arithmetic(to, 1, sign)
        self.flags.pop("carry", None)
        self.flags |= {"carry": carry} if carry else {}

    def chain(self, to: Place, y: Operand, flag: Flag) -> None:
        total = self.g.sum(0, (1, self.read(to)), (1, self.read(y)), (1, self.flag(flag)))
        self.flags[flag] = lambda: self.g.shr(total, to.width)
        if flag == "overflow":
            self.flags.pop("less", None)
        self.write(to, total)

    def logic(self, to: Place, y: Operand, op: Bitwise, writes: bool = True) -> None:
        result = self.logical(op, self.read(to), self.read(y, to.width), to.width)
        self.test(result, to.width)
        if writes:
            self.write(to, result)

    def and_not(self, to: Place, x: Operand, y: Operand) -> None:
        result = self.g.bitwise("and", self.g.flip(self.read(x), to.width), self.read(y), to.width)
        self.test(result, to.width)
        self.write(to, result)

    def _known(self, x: Operand, bits: int = 8) -> int:
        if not isinstance(value := self.g.low(self.read(x), bits), int):
            raise Stuck("how far it shifts depends on the operands")
        return value

    def _shifted(self, kind: str, x: Value, count: int, width: int) -> Value:
        g = self.g
        if kind in ("rol", "ror"):
            count = (count if kind == "ror" else -count) % width
            return g.join(g.shr(x, count), g.low(x, count), width - count) if count else x
        if kind == "shl":
            return g.low(g.shl(x, count), width)
        return g.low(g.shr(g.signed(x, width) if kind == "sar" else x, count), width)

    def shift(self, to: Place, by: Operand = 1, *, kind: str) -> None:
        x, count = self.read(to), self._known(by) % max(to.width, 32)
        result = self._shifted(kind, x, count, to.width)
        if count:
            self.flags = {}
        if 0 < count < to.width and kind not in ("rol", "ror"):
            self.test(result, to.width)
            del self.flags["overflow"], self.flags["less"]
            self.flags["carry"] = lambda: self.g.bits(x, to.width - count if kind == "shl" else count - 1, 1)
        self.write(to, result)

    def shift_into(self, to: Place, x: Operand, by: Operand, kind: str) -> None:
        self.write(to, self._shifted(kind, self.read(x), self._known(by) % to.width, to.width))

    def shift_pair(self, to: Place, other: Operand, by: Operand, left: bool) -> None:
        g, width, count = self.g, to.width, self._known(by) % max(to.width, 32)
        if not 0 < count < width:
            raise no_model()
        over, under = (self.read(to), self.read(other))[:: 1 if left else -1]
        start = width - count if left else count
        self.flags = {}
        self.write(to, g.sum(0, (1, g.shr(under, start)), (1 << width - start, over)))

    def keep_low(self, to: Place, x: Operand, count: Operand) -> None:
        self.flags = {}
        self.write(to, self.g.low(self.read(x), min(self._known(count), to.width)))

    def extract(self, to: Place, x: Operand, where: Operand) -> None:
        if isinstance(where, int):
            raise no_model()
        self.flags, known = {}, self._known(where, 16)
        self.write(to, self.g.bits(self.read(x), known & 255, known >> 8 & 255))

    def test_bit(self, x: Place, index: Operand) -> None:
        if not isinstance(index, int):
            raise no_model()
        value = self.read(x)
        self.flags = {"carry": lambda: self.g.bits(value, index % x.width, 1)}

    def _product(self, high: Register, low: Register, x: Value, y: Value) -> None:
        product = self.g.mul(x, y)
        self.write(low, product)
        self.write(high, self.g.shr(product, low.width))

    def multiply(self, to: Place, *factors: Operand, signed: bool) -> None:
        g, width, self.flags = self.g, to.width, {}
        if factors:
            x, y = (self.read(each, width) for each in (to, *factors)[-2:])
            return self.write(to, g.mul(x, y))
        if width < 32:
            raise no_model()
        low, high = Register("rax", width), Register("rdx", width)
        x, y = (g.signed(value, width) if signed else value for value in (self.read(low), self.read(to)))
        self._product(high, low, x, y)

    def multiply_apart(self, high: Register, low: Register, y: Operand) -> None:
        self._product(high, low, self.read(Register("rdx", low.width)), self.read(y))


def _models() -> dict[str, Callable[..., Any]]:
    m = X86
    models: dict[str, Callable[..., Any]] = {
        **dict.fromkeys(("nop", "endbr64"), lambda _: None),
        **dict.fromkeys(("mov", "movabs", "movzx"), m.move),
        **dict.fromkeys(("movsx", "movsxd"), partial(m.move, signed=True)),
        "cdqe": lambda self: self.move(_RAX, Register("rax", 32), signed=True),
        "cqo": lambda self: self.shift_into(_RDX, _RAX, 63, "sar"),
        "lea": lambda self, to, access: self.write(to, self.address(access)),
        "clc": lambda self: self.flags.update(carry=lambda: 0),
        "xchg": m.exchange,
        "push": m.push,
        "pop": m.pop,
        "jmp": m.jump,
        "call": partial(m.jump, calls=True),
        "ret": m.ret,
        "add": partial(m.arithmetic, sign=1),
        "adc": partial(m.arithmetic, sign=1, carries=True),
        "sub": partial(m.arithmetic, sign=-1),
        "sbb": partial(m.arithmetic, sign=-1, carries=True),
        "cmp": partial(m.arithmetic, sign=-1, writes=False),
        "inc": partial(m.count, sign=1),
        "dec": partial(m.count, sign=-1),
        "neg": lambda self, to: self.write(to, self.add(0, self.read(to), 0, to.width, -1)),
        "not": lambda self, to: self.write(to, self.g.flip(self.read(to), to.width)),
        "adcx": partial(m.chain, flag="carry"),
        "adox": partial(m.chain, flag="overflow"),
        "and": partial(m.logic, op="and"),
        "or": partial(m.logic, op="or"),
        "xor": partial(m.logic, op="xor"),
        "test": partial(m.logic, op="and", writes=False),
        "andn": m.and_not,
        **{kind: partial(m.shift, kind=kind) for kind in ("shl", "shr", "sar", "rol", "ror")},
        **{f"{kind}x": partial(m.shift_into, kind=kind) for kind in ("shl", "shr", "sar", "ror")},
        "shld": partial(m.shift_pair, left=True),
        "shrd": partial(m.shift_pair, left=False),
        "bzhi": m.keep_low,
        "bextr": m.extract,
        "bt": m.test_bit,
        "mul": partial(m.multiply, signed=False),
        "imul": partial(m.multiply, signed=True),
        "mulx": m.multiply_apart,
    }
    for names, flags in _CONDITIONS.items():
        for negated, name in zip((False, True), names, strict=True):
            models[f"j{name}"] = partial(m.jump, flags=flags, negated=negated)
            models[f"cmov{name}"] = partial(m.move_if, flags=flags, negated=negated)
            models[f"set{name}"] = partial(m.set_if, flags=flags, negated=negated)
    return models


MODELS = _models()
MACHINE = X86
