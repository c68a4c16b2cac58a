"""The vector instructions of x86-64 that compute in each lane."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, get_args

from pmns.prove import doubles
from pmns.prove.errors import Stuck, no_model
from pmns.prove.terms import Bitwise, Graph, Value

Lanes = list[Value]
SIZES = {"b": 8, "w": 16, "d": 32, "q": 64}


class Model(NamedTuple):
    run: Callable[..., Lanes]
    """It takes the graph, how many lanes the destination has, and each source: lanes, or an immediate."""
    sources: int
    width: int = 64
    """Of the lanes that it gives."""
    takes: int = 0
    """That of the lanes that it takes, if it differs."""
    accumulates: bool = False
    """Whether the destination is also the first source."""
    maskable: bool = True
    """Whether a mask's bits would be for lanes of `width`."""


def known(x: Value) -> int:
    if not isinstance(x, int):
        raise Stuck("a count or an index depends on the operands")
    return x


def _each(rule: Callable[..., Value], sources: int, width: int = 64, accumulates: bool = False) -> Model:
    """A rule for one lane. An immediate is the same in all."""

    def run(g: Graph, _: int, *given: Lanes | int) -> Lanes:
        count = max(len(x) for x in given if isinstance(x, list))
        if any(isinstance(x, list) and len(x) != count for x in given):
            raise no_model()
        columns = [x if isinstance(x, list) else [x] * count for x in given]
        return [g.low(rule(g, *lane), width) for lane in zip(*columns, strict=True)]

    return Model(run, sources, width, accumulates=accumulates)


def _first(rule: Callable[..., Value]) -> Model:
    """A rule for the lowest double. The next is copied from the first source."""
    return Model(lambda g, _, x, y: [rule(g, x[0], y[0]), x[1]], 2, maskable=False)


def _shift(g: Graph, x: Value, by: Value, kind: str, width: int) -> Value:
    count = min(known(by), width)
    if kind == "sll":
        return g.shl(x, count)
    return g.shr(x, count) if kind == "srl" else g.shr(g.signed(x, width), min(count, width - 1))


def _shift_all(kind: str, width: int) -> Model:
    def run(g: Graph, _: int, x: Lanes, by: Lanes | int) -> Lanes:
        count = by if isinstance(by, int) else by[0] if width == 64 else g.join(by[0], by[1], 32)
        return [g.low(_shift(g, lane, count, kind, width), width) for lane in x]

    return Model(run, 2, width)


def _bitwise(g: Graph, x: Value, y: Value, op: Bitwise, flips: bool = False) -> Value:
    return g.bitwise(op, g.flip(x, 64) if flips else x, y, 64)


def _formulas() -> dict[int, Any]:
    """A shortest formula for each truth table of three words: an index, or an op and its operands."""
    rules: dict[str, Callable[[int, int], int]] = {"and": int.__and__, "or": int.__or__, "xor": int.__xor__}
    found: dict[int, Any] = {0xF0: 0, 0xCC: 1, 0xAA: 2, 0xFF: 3, 0: 4}
    levels = [[*found]]
    while len(found) < 256:
        levels.append([])
        for one, other in zip(levels[:-1], levels[-2::-1], strict=True):
            for op, x, y in ((op, x, y) for op in rules for x in one for y in other):
                if (table := rules[op](x, y)) not in found:
                    found[table] = op, found[x], found[y]
                    levels[-1].append(table)
    return found


_FORMULAS = _formulas()


def _ternary(g: Graph, x: Value, y: Value, z: Value, table: int) -> Value:
    def build(formula: Any) -> Value:
        if isinstance(formula, int):
            return (x, y, z, (1 << 64) - 1, 0)[formula]
        return g.bitwise(formula[0], build(formula[1]), build(formula[2]), 64)

    return build(_FORMULAS[table])


def _less(g: Graph, x: Value, y: Value, width: int, signed: bool = False) -> Value:
    return g.less(g.signed(x, width), g.signed(y, width), width) if signed else g.less(x, y, width)


_RELATIONS: dict[str, Callable[..., Value]] = {
    "eq{}": lambda g, x, y, width: g.less(g.low(g.sub(x, y), width), 1, width),
    "gt{}": lambda g, x, y, width: _less(g, y, x, width, signed=True),
    "ltu{}": _less,
    "nleu{}": lambda g, x, y, width: _less(g, y, x, width),
    "nltu{}": lambda g, x, y, width: g.flip(_less(g, x, y, width)),
    "leu{}": lambda g, x, y, width: g.flip(_less(g, y, x, width)),
}


def _comparison(rule: Callable[..., Value], width: int) -> Model:
    """A mask register gets a bit for each lane, and a vector register a lane of such bits."""

    def run(g: Graph, count: int, x: Lanes, y: Lanes) -> Lanes:
        bits = [rule(g, one, other, width) for one, other in zip(x, y, strict=True)]
        return [g.mask(bit, width) for bit in bits] if count else bits

    return Model(run, 2, width)


def _orders(size: str) -> dict[str, Model]:
    width = SIZES[size]

    def is_clear(g: Graph, x: Value, y: Value) -> Value:
        return g.less(g.bitwise("and", x, y, width), 1, width)

    def sign(g: Graph, x: Value) -> Value:
        return _less(g, x, 0, width, signed=True)

    return {f"vpcmp{name.format(size)}": _comparison(rule, width) for name, rule in _RELATIONS.items()} | {
        f"vpminu{size}": _each(lambda g, x, y: g.select(g.less(x, y, width), x, y), 2, width),
        f"vptestm{size}": _comparison(lambda g, x, y, _: g.flip(is_clear(g, x, y)), width),
        f"vptestnm{size}": _comparison(lambda g, x, y, _: is_clear(g, x, y), width),
        f"vpmov{size}2m": _each(sign, 1, width),
        f"vpmovm2{size}": Model(
            lambda g, count, bits: [g.mask(bit, width) for bit in bits[:count]], 1, width
        ),
        f"vblendvp{'d' if size == 'q' else 's'}": _each(
            lambda g, x, y, z: g.select(sign(g, z), y, x), 3, width
        ),
    }


def _integers() -> dict[str, Model]:
    models = {
        "vpmuludq": _each(lambda g, x, y: g.mul(g.low(x, 32), g.low(y, 32)), 2),
        "vpmuldq": _each(lambda g, x, y: g.mul(g.signed(x, 32), g.signed(y, 32)), 2),
        "vpmadd52luq": _each(
            lambda g, z, x, y: g.add(z, g.low(g.mul(g.low(x, 52), g.low(y, 52)), 52)), 3, accumulates=True
        ),
        "vpmadd52huq": _each(
            lambda g, z, x, y: g.add(z, g.shr(g.mul(g.low(x, 52), g.low(y, 52)), 52)), 3, accumulates=True
        ),
    }
    for size in "dq":
        width = SIZES[size]
        models[f"vpadd{size}"] = _each(Graph.add, 2, width)
        models[f"vpsub{size}"] = _each(Graph.sub, 2, width)
        models[f"vpmull{size}"] = _each(Graph.mul, 2, width)
        for kind in ("sll", "srl", "sra"):
            models[f"vp{kind}{size}"] = _shift_all(kind, width)
            models[f"vp{kind}v{size}"] = _each(partial(_shift, kind=kind, width=width), 2, width)
    rules: dict[str, Callable[..., Value]] = {op: partial(_bitwise, op=op) for op in get_args(Bitwise)}
    for op, rule in (rules | {"andn": partial(_bitwise, op="and", flips=True)}).items():
        models |= dict.fromkeys((f"vp{op}", f"vp{op}q", f"v{op}pd"), _each(rule, 2))
        models |= dict.fromkeys((f"vp{op}d", f"v{op}ps"), unmasked(_each(rule, 2)))
    models["vpternlogq"] = _each(_ternary, 4, accumulates=True)
    models["vpternlogd"] = unmasked(models["vpternlogq"])
    return models


def unmasked(model: Model) -> Model:
    return model._replace(maskable=False)


def _fused(g: Graph, *words: Value, order: str, signs: tuple[int, int]) -> Value:
    return doubles.fused(g, *(words[int(digit) - 1] for digit in order), signs=signs)


def _round(g: Graph, x: Value, mode: int) -> Value:
    if mode & ~8:
        raise no_model()
    return doubles.nearest(g, x)


def _doubles() -> dict[str, Model]:
    rules: dict[str, Callable[..., Value]] = {
        "add": doubles.add,
        "sub": partial(doubles.add, sign=-1),
        "mul": doubles.fused,
    }
    models = {f"v{name}pd": _each(rule, 2) for name, rule in rules.items()}
    models |= {f"v{name}sd": _first(rule) for name, rule in rules.items()}
    for name, signs in {"madd": (1, 1), "msub": (1, -1), "nmadd": (-1, 1), "nmsub": (-1, -1)}.items():
        for order in ("132", "213", "231"):
            models[f"vf{name}{order}pd"] = _each(
                partial(_fused, order=order, signs=signs), 3, accumulates=True
            )
    models["vroundpd"] = models["vrndscalepd"] = _each(_round, 2)
    models["vcvttpd2qq"] = _each(doubles.integer, 1)
    models["vcvtqq2pd"] = _each(doubles.of_integer, 1)
    return models


MODELS = _integers() | _orders("d") | _orders("q") | _doubles()
