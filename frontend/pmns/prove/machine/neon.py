"""The vector instructions of AArch64."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from pmns.prove import doubles
from pmns.prove.errors import Stuck, no_model
from pmns.prove.machine.aarch64_operands import UNCHANGED, Change, Operand, Register, Vector
from pmns.prove.machine.core import Machine
from pmns.prove.terms import Graph, Value, centred

Lanes = list[Value]


class Model(NamedTuple):
    rule: Callable[..., Value]
    """For one lane. It takes the graph, the width of the result, and each source."""
    signed: bool = False
    """How it extends its sources."""
    accumulates: bool = False
    """Whether the destination is also the first source."""
    whole: bool = False
    """Whether lanes make no difference to it."""


class Neon:
    def __init__(
        self, machine: Machine, read: Callable[[Operand], Value], write: Callable[[Operand, Value], None]
    ) -> None:
        self._m, self._read, self._write = machine, read, write
        self._registers: dict[int, Lanes] = {}

    def _whole(self, number: int) -> Lanes:
        if number not in self._registers:
            self._registers[number] = [
                self._m.g.unknown(f"what v{number} held before the call") for _ in range(2)
            ]
        return self._registers[number]

    def _lanes(self, x: Vector) -> Lanes:
        lanes = self._m.lanes(self._whole(x.number), x.width)
        return lanes[: x.lanes] if x.lane is None else [lanes[x.lane]]

    def _set(self, to: Vector, lanes: Lanes) -> None:
        """Setting one lane keeps the others. Anything else clears the rest."""
        whole: Lanes = [*lanes, *[0] * (128 // to.width - len(lanes))]
        if to.lane is not None:
            whole = self._m.lanes(self._whole(to.number), to.width)
            whole[to.lane] = lanes[0]
        self._registers[to.number] = self._m.cells(whole, to.width)

    def cells(self, x: Vector) -> Lanes:
        """What a store writes."""
        return self._lanes(x) if x.lanes == 1 else self._whole(x.number)[: x.width * x.lanes // 64]

    def load(self, to: Vector, cells: Lanes, repeats: bool) -> None:
        self._set(to, cells * to.lanes if repeats or to.lanes == 1 else self._m.lanes(cells, to.width))

    def _source(self, x: Operand, count: int) -> Lanes:
        if isinstance(x, Vector):
            return self._lanes(x) * (1 if x.lane is None else count)
        if isinstance(x, float):
            numerator, denominator = x.as_integer_ratio()
            return [doubles.pattern(numerator, 1 - denominator.bit_length())] * count
        return [self._read(x)] * count

    def step(self, mnemonic: str, operands: Sequence[Any]) -> None:
        if mnemonic in ("movi", "mvni") or (mnemonic in ("bic", "orr") and isinstance(operands[1], int)):
            return self._with_immediate(mnemonic, *operands)
        model = MODELS.get(mnemonic)
        if (model and model.whole) or mnemonic == "mov":
            operands = [
                Vector(x.number, 64, x.lanes // 8)
                if isinstance(x, Vector) and x.width == 8 and x.lanes > 1
                else x
                for x in operands
            ]
        to, *sources = operands or [None]
        if isinstance(to, Register) and mnemonic in ("mov", "fmov", "umov", "smov"):
            (lane,) = self._lanes(sources[0])
            self._write(to, self._m.g.signed(lane, sources[0].width) if mnemonic == "smov" else lane)
        elif isinstance(to, Vector) and mnemonic in SHUFFLES:
            self._shuffle(mnemonic, to, sources)
        elif isinstance(to, Vector) and model:
            self._each(model, to, sources)
        else:
            raise no_model()

    def _with_immediate(self, mnemonic: str, to: Vector, value: int, shift: Change = UNCHANGED) -> None:
        g, ones = self._m.g, (1 << to.width) - 1
        value = value << shift.amount | (shift.kind == "msl") * ((1 << shift.amount) - 1)
        if mnemonic in ("movi", "mvni"):
            return self._set(to, [value ^ ones * (mnemonic == "mvni")] * to.lanes)
        op: Any = "and" if mnemonic == "bic" else "or"
        self._set(
            to, [g.bitwise(op, lane, value ^ ones * (op == "and"), to.width) for lane in self._lanes(to)]
        )

    def _shuffle(self, mnemonic: str, to: Vector, sources: Sequence[Any]) -> None:
        if mnemonic == "ext":
            if sources[2] % 4:
                raise no_model()
            to, x, y = (Vector(each.number, 32, each.lanes // 4) for each in (to, *sources[:2]))
            sources = [x, y, sources[2] // 4]
        given = [self._lanes(x) if isinstance(x, Vector) else x for x in sources]
        self._set(to, [self._m.g.low(lane, to.width) for lane in SHUFFLES[mnemonic](self._m.g, *given)])

    def _each(self, model: Model, to: Vector, sources: Sequence[Operand]) -> None:
        """Where the operands' lanes differ in number, those with more give or take their upper ones."""
        g = self._m.g
        count = min(x.lanes for x in (to, *sources) if isinstance(x, Vector) and (x is to or x.lane is None))
        if model.rule in _ON_DOUBLES and to.width != 64:
            raise no_model()
        columns = []
        for x in [to] * model.accumulates + [*sources]:
            lanes = self._source(x, count)[-count:]
            columns.append(
                [g.signed(lane, x.width) for lane in lanes]
                if model.signed and isinstance(x, Vector)
                else lanes
            )
        results = [g.low(model.rule(g, to.width, *lane), to.width) for lane in zip(*columns, strict=True)]
        self._set(to, self._lanes(to)[: to.lanes - count] + results)


def _shift_by(g: Graph, width: int, x: Value, by: Value) -> Value:
    if not isinstance(by := g.low(by, 8), int):
        raise Stuck("how far it shifts depends on the operands")
    count = centred(by, 8)
    return g.shl(x, count) if count >= 0 else g.shr(x, -count)


def _blend(g: Graph, width: int, mask: Value, if_set: Value, if_clear: Value) -> Value:
    return g.bitwise(
        "xor", if_clear, g.bitwise("and", g.bitwise("xor", if_set, if_clear, width), mask, width), width
    )


def _plain(rule: Callable[..., Value], **options: Any) -> Callable[..., Value]:
    return lambda g, _, *given: rule(g, *given, **options)


_DOUBLES = {
    "fadd": Model(_plain(doubles.add)),
    "fsub": Model(_plain(doubles.add, sign=-1)),
    "fmul": Model(_plain(doubles.fused)),
    "fmla": Model(lambda g, _, z, x, y: doubles.fused(g, x, y, z), accumulates=True),
    "fmls": Model(lambda g, _, z, x, y: doubles.fused(g, x, y, z, signs=(-1, 1)), accumulates=True),
    "fneg": Model(lambda g, _, x: g.bitwise("xor", x, 1 << 63, 64)),
    "frintn": Model(_plain(doubles.nearest)),
    "scvtf": Model(_plain(doubles.of_integer)),
    "fmov": Model(lambda _, __, x: x),
}
_ON_DOUBLES = {model.rule for model in _DOUBLES.values()}


def _changing_width() -> dict[str, Model]:
    widening = {
        "mull": Model(_plain(Graph.mul)),
        "mlal": Model(lambda g, _, z, x, y: g.add(z, g.mul(x, y)), accumulates=True),
        "mlsl": Model(lambda g, _, z, x, y: g.sub(z, g.mul(x, y)), accumulates=True),
        "shll": Model(_plain(Graph.shl)),
        **dict.fromkeys(("addw", "addl"), Model(_plain(Graph.add))),
        **dict.fromkeys(("subw", "subl"), Model(_plain(Graph.sub))),
    }
    models = {
        kind + name: model._replace(signed=kind == "s") for kind in "su" for name, model in widening.items()
    }
    models |= {
        "shll": widening["shll"],
        "xtn": Model(lambda _, __, x: x),
        "shrn": Model(_plain(Graph.shr)),
        "rshrn": Model(lambda g, _, x, k: g.shr(g.add(x, 1 << k - 1), k)),
        "addhn": Model(lambda g, width, x, y: g.shr(g.low(g.add(x, y), 2 * width), width)),
    }
    return models | {f"{name}2": model for name, model in models.items()}


def _models() -> dict[str, Model]:
    models = {
        **dict.fromkeys(("mov", "dup"), Model(lambda _, __, x: x)),
        "add": Model(_plain(Graph.add)),
        "sub": Model(_plain(Graph.sub)),
        "neg": Model(lambda g, _, x: g.sub(0, x)),
        "mul": Model(_plain(Graph.mul)),
        "mla": Model(lambda g, _, z, x, y: g.add(z, g.mul(x, y)), accumulates=True),
        "mls": Model(lambda g, _, z, x, y: g.sub(z, g.mul(x, y)), accumulates=True),
        "shl": Model(_plain(Graph.shl)),
        "umin": Model(lambda g, width, x, y: g.select(g.less(x, y, width), x, y)),
        "cmhi": Model(lambda g, width, x, y: g.mask(g.less(y, x, width), width)),
        "cmhs": Model(lambda g, width, x, y: g.mask(g.flip(g.less(x, y, width)), width)),
        "cmlt": Model(lambda g, width, x, y: g.mask(g.less(x, y, width), width), signed=True),
        "mvn": Model(lambda g, width, x: g.flip(x, width), whole=True),
        "bic": Model(lambda g, width, x, y: g.bitwise("and", x, g.flip(y, width), width), whole=True),
        "bsl": Model(_blend, accumulates=True, whole=True),
        "bit": Model(lambda g, width, z, x, mask: _blend(g, width, mask, x, z), accumulates=True, whole=True),
        "bif": Model(lambda g, width, z, x, mask: _blend(g, width, mask, z, x), accumulates=True, whole=True),
    }
    for name, op in (("and", "and"), ("orr", "or"), ("eor", "xor")):
        models[name] = Model(lambda g, width, x, y, op=op: g.bitwise(op, x, y, width), whole=True)
    for kind in "su":
        models[f"{kind}shr"] = Model(_plain(Graph.shr), signed=kind == "s")
        models[f"{kind}rshr"] = Model(lambda g, _, x, k: g.shr(g.add(x, 1 << k - 1), k), signed=kind == "s")
        models[f"{kind}sra"] = Model(
            lambda g, _, z, x, k: g.add(z, g.shr(x, k)), kind == "s", accumulates=True
        )
        models[f"{kind}shl"] = Model(_shift_by, signed=kind == "s")
    return models | _changing_width() | _DOUBLES


def _zip(_: Graph, x: Lanes, y: Lanes, half: int) -> Lanes:
    return [(x, y)[i % 2][half * len(x) // 2 + i // 2] for i in range(len(x))]


def _pair_sums(g: Graph, *sources: Lanes) -> Lanes:
    lanes = [lane for each in sources for lane in each]
    return list(map(g.add, lanes[::2], lanes[1::2]))


MODELS = _models()
SHUFFLES: dict[str, Callable[..., Lanes]] = {
    "ext": lambda _, x, y, start: (x + y)[start : start + len(x)],
    "addp": _pair_sums,
    **{f"zip{half + 1}": partial(_zip, half=half) for half in (0, 1)},
    **{f"uzp{odd + 1}": lambda _, x, y, odd=odd: (x + y)[odd::2] for odd in (0, 1)},
    **{
        f"trn{odd + 1}": lambda _, x, y, odd=odd: [(x, y)[i % 2][i - i % 2 + odd] for i in range(len(x))]
        for odd in (0, 1)
    },
}
