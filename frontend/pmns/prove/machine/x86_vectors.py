"""The vector instructions of x86-64: where their operands are, and which lanes they write."""

from collections.abc import Callable
from typing import Any

from pmns.prove.errors import no_model
from pmns.prove.machine.core import Machine
from pmns.prove.machine.x86_lanes import MODELS as ON_LANES
from pmns.prove.machine.x86_lanes import Model, known
from pmns.prove.machine.x86_operands import Access, Mask, Operand, Parsed, Register, Vector
from pmns.prove.machine.x86_shuffles import MODELS as SHUFFLES
from pmns.prove.terms import Value

MODELS: dict[str, Model] = ON_LANES | SHUFFLES
"""By the mnemonic of the form with three operands, which starts with a v."""
_EXPANDING = ("vpexpandq", "vexpandpd")
MODELS |= dict.fromkeys(_EXPANDING, MODELS["vmovdqu64"])
_HALVES = {"movlps": 0, "movlpd": 0, "movhps": 1, "movhpd": 1}
_CELLS = 8


class Vectors:
    def __init__(
        self,
        machine: Machine,
        read: Callable[[Operand], Value],
        write: Callable[[Any, Value], None],
        address: Callable[[Access], Value],
    ) -> None:
        self._m, self._read, self._write, self._address = machine, read, write, address
        self._registers: dict[int, list[Value]] = {}
        self._masks: dict[int, list[Value]] = {}

    def step(self, parsed: Parsed) -> None:
        mnemonic, operands = parsed.mnemonic, parsed.operands
        if mnemonic == "vzeroupper":
            for number in range(16):
                self._registers[number] = self._whole(number)[:2] + [0] * (_CELLS - 2)
            return
        if mnemonic in ("kmovb", "kmovw", "kmovd") and isinstance(operands[0], Mask):
            bits = self._read(operands[1])
            self._masks[operands[0].number] = [
                self._m.g.bits(bits, i, 1) for i in range(8 + 8 * (mnemonic != "kmovb"))
            ]
            return
        legacy = not mnemonic.startswith("v")
        if mnemonic in ("movsd", "vmovsd") and any(isinstance(x, Access) for x in operands):
            mnemonic = "movq" if legacy else "vmovq"
        if mnemonic.removeprefix("v") in _HALVES and isinstance(operands[0], Access):
            return self._write(operands[0], self._lanes(operands[1], 64)[_HALVES[mnemonic.removeprefix("v")]])
        if not (model := MODELS.get("v" * legacy + mnemonic)) or not operands:
            raise no_model()
        to, *sources = operands
        if model.accumulates or (legacy and len(sources) < model.sources):
            sources.insert(0, to)
        if len(sources) != model.sources or (parsed.mask and not model.maskable):
            raise no_model()
        count = to.width // model.width if isinstance(to, Vector | Access | Register) else 0
        given = [x if isinstance(x, int) else self._lanes(x, model.takes or model.width) for x in sources]
        self._deliver(parsed, model.run(self._m.g, count, *given), model.width, legacy)

    def _whole(self, number: int) -> list[Value]:
        if number not in self._registers:
            what = f"what vector register {number} held before the call"
            self._registers[number] = [self._m.g.unknown(what) for _ in range(_CELLS)]
        return self._registers[number]

    def _mask(self, number: int, count: int) -> list[Value]:
        bits = self._masks.get(number, [])
        return bits[:count] + [self._m.g.unknown("a mask register", 1) for _ in range(len(bits), count)]

    def _lanes(self, operand: Operand, width: int) -> list[Value]:
        m = self._m
        if isinstance(operand, Mask):
            return self._mask(operand.number, 16)
        if isinstance(operand, Vector):
            return m.lanes(self._whole(operand.number)[: operand.width // 64], width)
        if isinstance(operand, Access) and operand.width >= 64:
            return m.lanes(m.memory.load(self._address(operand), operand.width // 8) * operand.copies, width)
        if not isinstance(operand, Access | Register):
            raise no_model()
        value, copies = self._read(operand), operand.copies if isinstance(operand, Access) else 1
        if copies > 1:
            return m.lanes(m.cells([value] * copies, operand.width), width)
        return m.lanes([value], width)[: max(operand.width // width, 1)]

    def _deliver(self, parsed: Parsed, lanes: list[Value], width: int, legacy: bool) -> None:
        m, to = self._m, parsed.operands[0]
        if parsed.mask and parsed.mnemonic in _EXPANDING:  # Each lane that it writes takes the next one.
            bits = [*map(known, self._mask(parsed.mask, len(lanes)))]
            lanes = [lanes[sum(bits[:i])] for i in range(len(lanes))]
        if parsed.mask:
            zeroing = parsed.zeroing or isinstance(to, Mask)
            old = [0] * len(lanes) if zeroing else self._lanes(to, width)
            lanes = list(map(m.g.select, self._mask(parsed.mask, len(lanes)), lanes, old))
        if isinstance(to, Mask):
            self._masks[to.number] = lanes + [0] * (16 - len(lanes))
        elif isinstance(to, int):
            raise no_model()
        elif to.width <= width:
            self._write(to, lanes[0])
        elif len(lanes) * width != to.width:
            raise no_model()
        elif isinstance(to, Vector):
            cells = m.cells(lanes, width)
            rest = self._whole(to.number)[len(cells) :] if legacy else [0] * (_CELLS - len(cells))
            self._registers[to.number] = cells + rest
        elif isinstance(to, Access):
            m.memory.store(self._address(to), to.width // 8, m.cells(lanes, width))
        else:
            raise no_model()
