"""The operands of an AArch64 instruction, read from its text."""

import re
from functools import cache
from typing import NamedTuple, TypeAlias

from pmns.prove.errors import no_model

WIDTHS = {"b": 8, "h": 16, "s": 32, "d": 64, "q": 128}


class Register(NamedTuple):
    name: str
    """Of the whole register: xN, sp or xzr."""
    width: int


class Vector(NamedTuple):
    number: int
    width: int
    """Of a lane."""
    lanes: int
    lane: int | None = None
    """If it is only that lane."""


class Change(NamedTuple):
    """A shift or an extension of the operand before it."""

    kind: str
    amount: int


UNCHANGED = Change("lsl", 0)


class Access(NamedTuple):
    base: Register
    offset: "tuple[Operand, ...]"
    writes_back: bool


Operand: TypeAlias = Register | Vector | Change | Access | int | float | str
"""A string is a condition."""

_PIECES = re.compile(r"(?:\[[^]]*\]|\{[^}]*\}|[^,])+")


def _operand(text: str) -> Operand:
    if found := re.fullmatch(r"([xw])(\d+|zr)|sp", text):
        return Register(f"x{found[2]}", 32 if found[1] == "w" else 64) if found[1] else Register("sp", 64)
    if found := re.fullmatch(r"([sdq])(\d+)", text):
        width = WIDTHS[found[1]]
        return Vector(int(found[2]), min(width, 64), max(width // 64, 1))
    if found := re.fullmatch(r"(?:\{ )?v(\d+)\.(\d*)([bhsd])(?: \})?(?:\[(\d+)\])?", text):
        return Vector(
            int(found[1]), WIDTHS[found[3]], int(found[2] or 1), int(found[4]) if found[4] else None
        )
    if re.fullmatch(r"#-?(0x[0-9a-f]+|\d+)", text):
        return int(text[1:], 16 if "x" in text else 10)
    if re.fullmatch(r"#-?\d+\.\d+", text):
        return float(text[1:])
    if found := re.fullmatch(r"(lsl|lsr|asr|msl|[su]xt[bhw])(?: #(\d+))?", text):
        return Change(found[1], int(found[2] or 0))
    if found := re.fullmatch(r"\[(.*)\](!?)", text):
        base, *offset = map(_operand, found[1].split(", "))
        if isinstance(base, Register):
            return Access(base, tuple(offset), bool(found[2]))
    if re.fullmatch("[a-z]{1,2}", text):
        return text
    raise no_model()


@cache
def parse(text: str) -> tuple[str, tuple[Operand, ...]]:
    mnemonic, _, rest = text.partition(" //")[0].partition(" ")
    return mnemonic, tuple(_operand(piece.strip()) for piece in _PIECES.findall(rest))
