"""The operands of an x86-64 instruction, read from its text in Intel's syntax."""

import re
from functools import cache
from typing import NamedTuple, TypeAlias

from pmns.prove.errors import no_model


class Register(NamedTuple):
    name: str
    """Of the whole register."""
    width: int
    start: int = 0


class Vector(NamedTuple):
    number: int
    width: int


class Mask(NamedTuple):
    number: int


class Access(NamedTuple):
    terms: tuple[tuple[int, str], ...]
    """Each register of the address, after its factor."""
    displacement: int
    width: int
    copies: int
    """More than 1 for a broadcast."""


Operand: TypeAlias = Register | Vector | Mask | Access | int


class Parsed(NamedTuple):
    mnemonic: str
    operands: tuple[Operand, ...]
    mask: int = 0
    """The number of the register that says which lanes are written, or 0 for all."""
    zeroing: bool = False


def _registers() -> dict[str, Register]:
    names = {f"r{x}x": (f"e{x}x", f"{x}x", f"{x}l") for x in "abcd"}
    names |= {f"r{x}": (f"e{x}", x, f"{x}l") for x in ("si", "di", "bp", "sp")}
    names |= {f"r{n}": (f"r{n}d", f"r{n}w", f"r{n}b") for n in range(8, 16)}
    found = {f"{x}h": Register(f"r{x}x", 8, 8) for x in "abcd"}
    for whole, parts in names.items():
        found |= {name: Register(whole, 64 >> step) for step, name in enumerate((whole, *parts))}
    return found


REGISTERS = _registers()
_WIDTHS = {"byte": 8, "word": 16, "dword": 32, "qword": 64, "xmmword": 128, "ymmword": 256, "zmmword": 512}
_ACCESS = re.compile(r"(?:(\w+) ptr )?\[([^]]+)\](?:\{1to(\d+)\})?")


def _access(size: str | None, inside: str, copies: str | None) -> Access:
    terms, displacement = [], 0
    for part in inside.replace(" - ", " + -").split(" + "):
        factor, _, name = part.rpartition("*")
        if name == "rip" or REGISTERS.get(name) == Register(name, 64):
            terms.append((int(factor or 1), name))
        elif re.fullmatch(r"-?\d+", part):
            displacement += int(part)
        else:
            raise no_model()
    if size and size not in _WIDTHS:
        raise no_model()
    return Access(tuple(terms), displacement, _WIDTHS[size] if size else 0, int(copies or 1))


def _operand(text: str) -> Operand:
    if text in REGISTERS:
        return REGISTERS[text]
    if found := re.fullmatch(r"([xyz])mm(\d+)", text):
        return Vector(int(found[2]), _WIDTHS[f"{found[1]}mmword"])
    if re.fullmatch(r"k[0-7]", text):
        return Mask(int(text[1]))
    if re.fullmatch(r"-?\d+", text):
        return int(text)
    if found := _ACCESS.fullmatch(text):
        return _access(*found.groups())
    raise no_model()


@cache
def parse(text: str) -> Parsed:
    mnemonic, _, rest = text.partition(" ")
    if mnemonic == "nop":
        return Parsed(mnemonic, ())
    mask = re.search(r" \{k([1-7])\}( \{z\})?", rest)
    rest = rest.replace(mask[0], "") if mask else rest
    operands = tuple(map(_operand, rest.split(", "))) if rest else ()
    return Parsed(mnemonic, operands, int(mask[1]) if mask else 0, bool(mask and mask[2]))
