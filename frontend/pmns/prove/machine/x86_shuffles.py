"""The vector instructions of x86-64 that only move lanes. Many work on each block of 128 bits by itself."""

from collections.abc import Callable
from functools import partial

from pmns.prove.errors import no_model
from pmns.prove.machine.x86_lanes import SIZES, Lanes, Model, known, unmasked
from pmns.prove.terms import Graph, Value


def _model(rule: Callable[..., Lanes], sources: int, width: int = 64, accumulates: bool = False) -> Model:
    """The rule takes the sources alone."""
    return Model(lambda _, __, *given: rule(*given), sources, width, accumulates=accumulates)


def _picks(choice: int, count: int, bits: int) -> list[int]:
    return [choice >> bits * index & (1 << bits) - 1 for index in range(count)]


def _blocks(x: Lanes, size: int) -> list[Lanes]:
    return [x[start : start + size] for start in range(0, len(x), size)]


def _blend(x: Lanes, y: Lanes, choice: int) -> Lanes:
    return [(x, y)[choice >> i % 8 & 1][i] for i in range(len(x))]


def _in_fours(x: Lanes, y: Lanes, choice: int) -> Lanes:
    """Each four lanes are two from those of x, and two from those of y."""
    picks = _picks(choice, 4, 2)
    return [(x, y)[i // 2][start + picks[i]] for start in range(0, len(x), 4) for i in range(4)]


def _in_pairs(x: Lanes, y: Lanes, choice: int) -> Lanes:
    return [(x, y)[i % 2][i - i % 2 + (choice >> i & 1)] for i in range(len(x))]


def _unpack(x: Lanes, y: Lanes, size: int, high: bool) -> Lanes:
    return [(x, y)[i % 2][i - i % size + high * size // 2 + i % size // 2] for i in range(len(x))]


def _look_up(indices: Lanes, table: Lanes) -> Lanes:
    return [table[known(index) % len(table)] for index in indices]


def _permute(x: Lanes, y: Lanes | int) -> Lanes:
    return _in_fours(x, x, y) if isinstance(y, int) else _look_up(x, y)


def _permute_pairs(x: Lanes, y: Lanes | int) -> Lanes:
    choice = y if isinstance(y, int) else sum((known(each) >> 1 & 1) << i for i, each in enumerate(y))
    return _in_pairs(x, x, choice)


def _permute_fours(x: Lanes, y: Lanes | int) -> Lanes:
    if not isinstance(y, int):
        raise no_model()
    return _in_fours(x, x, y)


def _shuffle_blocks(x: Lanes, y: Lanes, choice: int) -> Lanes:
    count = len(x) // 2
    picks = _picks(choice, count, count // 2)
    return [lane for i, pick in enumerate(picks) for lane in _blocks((x, y)[2 * i // count], 2)[pick]]


def _pick_blocks(x: Lanes, y: Lanes, choice: int) -> Lanes:
    zeros: Lanes = [0, 0]
    return [
        lane for pick in _picks(choice, 2, 4) for lane in (zeros if pick & 8 else _blocks(x + y, 2)[pick & 3])
    ]


def _insert(x: Lanes, y: Lanes, index: int) -> Lanes:
    start = index * len(y) % len(x)
    return x[:start] + y + x[start + len(y) :]


def _extract(_: Graph, count: int, x: Lanes, index: int) -> Lanes:
    return x[index * count % len(x) :][:count]


def _align(x: Lanes, y: Lanes, count: int) -> Lanes:
    return (y + x)[count % len(x) :][: len(x)]


def _align_bytes(x: Lanes, y: Lanes, count: int) -> Lanes:
    """Only by whole lanes of 32 bits."""
    if count % 4:
        raise no_model()
    zeros: Lanes = [0] * 64
    pairs = zip(_blocks(x, 4), _blocks(y, 4), strict=True)
    return [lane for over, under in pairs for lane in (under + over + zeros)[count // 4 :][:4]]


def _shift_bytes(x: Lanes, count: int, left: bool) -> Lanes:
    zeros: Lanes = [0] * len(x)
    return _align_bytes(x, zeros, 16 - min(count, 16)) if left else _align_bytes(zeros, x, count)


def _extend(g: Graph, count: int, x: Lanes, signed: bool, widths: tuple[int, int]) -> Lanes:
    return [g.low(g.signed(lane, widths[0]), widths[1]) if signed else lane for lane in x[:count]]


def _repeat(_: Graph, count: int, x: Lanes, size: int) -> Lanes:
    return x[:size] * (count // size)


def _lowest(_: Graph, count: int, x: Lanes) -> Lanes:
    zeros: list[Value] = [0] * (count - 1)
    return [x[0], *zeros]


def _models() -> dict[str, Model]:
    whole = _model(list, 1)
    models = dict.fromkeys(("vmovdqa", "vmovdqu", "vmovdqa64", "vmovdqu64", "vmovapd", "vmovupd"), whole)
    models |= dict.fromkeys(("vmovaps", "vmovups", "vmovdqa32", "vmovdqu32"), unmasked(whole))
    models |= {
        "vmovq": unmasked(Model(_lowest, 1)),
        "vmovsd": unmasked(_model(lambda x, y: [y[0], x[1]], 2)),
        "vmovd": Model(_lowest, 1, 32),
        "vmovddup": Model(lambda _, count, x: [x[i - i % 2] for i in range(count)], 1),
        "vmovshdup": _model(lambda x: _in_fours(x, x, 0xF5), 1, 32),
        "vmovsldup": _model(lambda x: _in_fours(x, x, 0xA0), 1, 32),
        "vmovlhps": _model(lambda x, y: [x[0], y[0]], 2),
        "vmovhlps": _model(lambda x, y: [y[1], x[1]], 2),
        **dict.fromkeys(("vmovhpd", "vmovhps"), _model(lambda x, y: [x[0], y[0]], 2)),
        **dict.fromkeys(("vmovlpd", "vmovlps"), _model(lambda x, y: [y[0], x[1]], 2)),
        "vpblendw": _model(_blend, 3, 16),
        "vpextrq": Model(_extract, 2),
        "vpinsrq": _model(_insert, 3),
        "vpextrd": Model(_extract, 2, 32),
        "vpinsrd": _model(_insert, 3, 32),
        "vpshufd": _model(_permute_fours, 2, 32),
        "vpermilps": _model(_permute_fours, 2, 32),
        "vpermilpd": _model(_permute_pairs, 2),
        "vshufps": _model(_in_fours, 3, 32),
        "vshufpd": _model(_in_pairs, 3),
        "vpblendd": _model(_blend, 3, 32),
        "vblendps": _model(_blend, 3, 32),
        "vblendpd": _model(_blend, 3),
        "valignq": _model(_align, 3),
        "vpalignr": unmasked(_model(_align_bytes, 3, 32)),
        "vpsrldq": _model(partial(_shift_bytes, left=False), 2, 32),
        "vpslldq": _model(partial(_shift_bytes, left=True), 2, 32),
        "vpbroadcastq": Model(partial(_repeat, size=1), 1),
        "vbroadcastsd": Model(partial(_repeat, size=1), 1),
        "vpbroadcastd": Model(partial(_repeat, size=1), 1, 32),
        "vbroadcastss": Model(partial(_repeat, size=1), 1, 32),
    }
    for half in "lh":
        for names, width in (
            ((f"vpunpck{half}qdq", f"vunpck{half}pd"), 64),
            ((f"vpunpck{half}dq", f"vunpck{half}ps"), 32),
        ):
            models |= dict.fromkeys(
                names, _model(partial(_unpack, size=128 // width, high=half == "h"), 2, width)
            )
    for suffix, width in (("q", 64), ("pd", 64), ("d", 32), ("ps", 32), ("w", 16)):
        models[f"vperm{suffix}"] = _model(_permute, 2, width)
        models[f"vpermi2{suffix}"] = _model(lambda i, x, y: _look_up(i, x + y), 3, width, accumulates=True)
        models[f"vpermt2{suffix}"] = _model(lambda x, i, y: _look_up(i, x + y), 3, width, accumulates=True)
    for kind in "if":
        models[f"vshuf{kind}64x2"] = _model(_shuffle_blocks, 3)
        models[f"vperm2{kind}128"] = _model(_pick_blocks, 3)
        for block, size in (("128", 2), ("32x4", 2), ("64x4", 4)):
            models[f"vinsert{kind}{block}"] = unmasked(_model(_insert, 3))
            models[f"vextract{kind}{block}"] = unmasked(Model(_extract, 2))
            models[f"vbroadcast{kind}{block}"] = unmasked(Model(partial(_repeat, size=size), 1))
    for narrow, wide in zip("bbbwwd", "wdqdqq", strict=True):
        for letter in "sz":
            rule = partial(_extend, signed=letter == "s", widths=(SIZES[narrow], SIZES[wide]))
            models[f"vpmov{letter}x{narrow}{wide}"] = Model(rule, 1, SIZES[wide], takes=SIZES[narrow])
    return models


MODELS = _models()
