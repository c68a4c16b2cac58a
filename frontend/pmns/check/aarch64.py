"""The effects of AArch64 instructions, from their text and LLVM's register lists."""

import re

from pmns.check import effects as e
from pmns.check.effects import IMMEDIATE, SCRATCH, SECOND_SCRATCH, Address, Effect, Form, Locations, Meaning

_X0 = e.FIRST_REGISTER
_SP, _V0, _FLAGS = _X0 + 31, _X0 + 32, _X0 + 64
_PLACES = {
    **{f"{view}{n}": _X0 + n for view in "XW" for n in range(31)},
    **{f"{view}{n}": _V0 + n for view in "BHSDQV" for n in range(32)},
    **{"FP": _X0 + 29, "LR": _X0 + 30, "SP": _SP, "WSP": _SP, "NZCV": _FLAGS},
    **dict.fromkeys(("XZR", "WZR", "FPCR", "FPSR"), IMMEDIATE),
}
_BYTES = {"b": 1, "h": 2, "s": 4, "w": 4, "d": 8, "x": 8, "q": 16}

_INTEGER = (
    r"mov[knz]?|mvn|(add|sub|adc|sbc|neg|ngc|and|bic)s?|or[rn]|eo[rn]|c?cm[pn]|tst|ls[lr]|[ar][so]r|extr"
    r"|[su]?bf(m|i|iz|x|xil|c)|[su]xt[bhw]|cs(el|inc|inv|neg|etm?)|c(inc|inv|neg)|cl[sz]|rbit|rev(16|32|64)?"
    r"|mul|m(add|sub|neg)|[su]m(ul[lh]|addl|subl|negl)"
)
_VECTOR = (
    r"movi|mvni|fmov|[su]mov|dup|ins|ext|not|bi[ft]|bsl|tb[lx]|(zip|uzp|trn)[12]|abs|cnt|add[pv]|ml[as]"
    r"|[su](mull|ml[as]l|(add|sub)[lw]|shll|xtl|abdl)2?|[su](addl[pv]|adalp|abd|r?hadd|hsub|q(add|sub))"
    r"|[su]r?s(hl|hr|ra)|shl|s[lr]i|(shll|r?shrn|xtn|[su]qxtu?n|r?(add|sub)hn)2?|[su](min|max)[pv]?"
    r"|cm(eq|g[et]|h[is]|l[et]|tst)|eor3|bcax|fneg|fabs|fcsel"
)
_FLOATING = re.compile(
    r"f(addp?|sub|n?mul|ml[as]|n?m(add|sub)|(min|max)(nm)?|rint[aimnpxz]|cvt([amnpz][su]|[ln]2?)?|div|sqrt)"
    r"|fc?cmpe?|fcm(eq|g[et]|l[et])|[su]cvtf"
)
_VARIABLE_LATENCY = re.compile(r"[suf]div|fsqrt")
_KNOWN = re.compile(f"{_INTEGER}|{_VECTOR}|{_FLOATING.pattern}|{_VARIABLE_LATENCY.pattern}")
_ACCESS = re.compile(r"(ld|st)(?:(?:u?r|n?p|ar|lr)(?:s?([bhw]))?|([1-4])(r?))")
_OPERANDS = re.compile(r"(.*), \[(\w+)(?:, (.*?))?\](!|, .*)?")


def _place(name: str) -> int:
    if name.upper() not in _PLACES:
        raise e.UnknownInstruction
    return _PLACES[name.upper()]


def _places(names: list[str]) -> Locations:
    """LLVM names a list of registers Q0_Q1."""
    return _written(*(_place(part) for name in names for part in name.split("_")))


def _written(*places: int) -> Locations:
    return tuple(place for place in places if place != IMMEDIATE)


def _displaced(base: int, text: str | None) -> Address:
    """`base` plus `#16`, `#1, lsl #12` or `x2, lsl #3`."""
    first, _, shift = (text or "#0").partition(", ")
    if not first.startswith("#"):
        return Address(base, 0, (_place(first),))
    if shift not in ("", "lsl #12"):
        raise e.UnknownInstruction
    return Address(base, int(first[1:], 0) << 12 * bool(shift))


def _structures(loads: bool, data: str, replicates: bool, address: Address) -> list[Effect]:
    """ld1 to st4: whole registers, one lane of each, or one element for all the lanes."""
    registers = re.findall(r"(v\d+)\.(\d*)([bhsd])", data)
    if not registers:
        raise e.UnknownInstruction
    places, one_lane = tuple(_place(name) for name, _, _ in registers), data.endswith("]")
    size = sum(_BYTES[unit] * (1 if one_lane or replicates else int(count)) for _, count, unit in registers)
    if loads:
        return [e.Load((SCRATCH,), address, size), e.Mix(places, (SCRATCH, *places * one_lane))]
    return [e.Mix((SCRATCH,), places), e.Store(SCRATCH, address, size)]


def _access(kind: re.Match[str], operands: str, section: int | None) -> list[Effect]:
    parts = _OPERANDS.fullmatch(operands)
    if not parts:
        raise e.UnknownInstruction
    data, base, after = parts[1], _place(parts[2]), parts[4]
    address, loads = _displaced(base, parts[3]), kind[1] == "ld"
    found: list[Effect] = []
    if section is not None:
        found.append(e.Reveal((base,), e.SECRET_ADDRESS))
        address = Address(section)
    if kind[3]:
        found += _structures(loads, data, bool(kind[4]), address)
    else:
        # The first register of a pair may be the base, so both are read before either is written.
        moves: list[Effect] = []
        for name, scratch in zip(data.split(", "), (SCRATCH, SECOND_SCRATCH), strict=False):
            place, size = _place(name), _BYTES[kind[2] or name[0]]
            found.append(e.Load((scratch,), address, size) if loads else e.Store(place, address, size))
            moves.append(e.Move(_written(place), scratch))
            address = address._replace(offset=address.offset + size)
        found += moves * loads
    if after:
        found.append(e.Point((base,), _displaced(base, parts[3] if after == "!" else after[2:])))
    return found


def _pointer_effect(mnemonic: str, operands: list[str], section: int | None) -> Effect | None:
    """The instructions through which addresses and constants keep their identity."""
    if mnemonic in ("adr", "adrp"):
        return e.Move(_written(_place(operands[0])), IMMEDIATE if section is None else section)
    if not re.fullmatch(r"[xw]\d+|sp", operands[0]):
        return None
    targets, wide = (_place(operands[0]),), not operands[0].startswith("w")
    if mnemonic == "movk":
        return e.Move(targets, targets[0], whole=False)
    if mnemonic == "mov" and not operands[1].startswith("v"):
        return e.Move(targets, IMMEDIATE if operands[1].startswith("#") else _place(operands[1]), wide)
    if wide and mnemonic == "madd":
        return e.Point(targets, Address(_place(operands[3]), 0, _places(operands[1:3])))
    if wide and (mnemonic == "add" or (mnemonic == "sub" and operands[2].startswith("#"))):
        total = _displaced(_place(operands[1]), ", ".join(operands[2:]))
        return e.Point(targets, total if mnemonic == "add" else total._replace(offset=-total.offset))
    # A prologue aligns the stack pointer, or the limit of its probes in x9.
    if mnemonic == "and" and operands[0] in ("sp", "x9") and re.fullmatch("#0xf{14}[8cef]0", operands[2]):
        return e.Align(targets, _place(operands[1]), 2**64 - int(operands[2][1:], 16))
    return None


def _translate(form: Form, section: int | None) -> Meaning:
    mnemonic, _, rest = form.text.partition(" ")
    operands = rest.split(", ")
    if mnemonic in (
        "nop",
        "bti",
        "paciasp",
        "autiasp",
    ):  # The last two sign the return address, and undo that.
        return Meaning()
    if mnemonic in ("brk", "udf"):
        return Meaning(flow="trap")
    if form.text == "ret" or mnemonic in ("b", "br"):
        return Meaning(flow="return" if mnemonic == "ret" else "jump")
    if mnemonic in ("bl", "blr"):
        return Meaning((e.Mix((_PLACES["LR"],), ()),), "call")
    if re.fullmatch(r"b\...|[ct]bn?z", mnemonic):
        reveal = e.Reveal(_places(form.uses), e.SECRET_BRANCH)
        return Meaning((reveal,), "branch", taken_if_equal={"b.eq": True, "b.ne": False}.get(mnemonic))
    if (
        mnemonic in ("mrs", "msr") and "NZCV" in operands
    ):  # LLVM keeps one carry chain's flags during another.
        return Meaning((e.Mix(_places(operands[:1]), _places(operands[1:])),))
    if access := _ACCESS.fullmatch(mnemonic):
        return Meaning(tuple(_access(access, rest, section)))
    if form.loads or form.stores or not (_KNOWN.fullmatch(mnemonic) or mnemonic in ("adr", "adrp")):
        raise e.UnknownInstruction
    sources, targets = _places(form.uses), _places(form.defs)
    effect = _pointer_effect(mnemonic, operands, section) or e.Mix(targets, sources)
    reveals = [e.Reveal(sources, e.SECRET_LATENCY)] if _VARIABLE_LATENCY.fullmatch(mnemonic) else []
    compares = mnemonic == "cmp" and len(operands) == 2 and operands[0] == "sp" and operands[1][0] == "x"
    return Meaning(
        (*reveals, effect),
        floating=bool(_FLOATING.fullmatch(mnemonic)),
        compares_stack_with=_place(operands[1]) if compares else None,
    )


_ARGUMENTS = tuple(range(_X0, _X0 + 8))

ARCHITECTURE = e.Architecture(
    locations=_FLAGS + 1,
    stack=(_SP,),
    conventions={"linux": e.Convention(_ARGUMENTS), "macos": e.Convention(_ARGUMENTS, int_bytes=4)},
    result=(_X0,),
    names={
        **{_X0 + n: f"x{n}" for n in range(31)},
        **{_V0 + n: f"v{n}" for n in range(32)},
        _FLAGS: "the flags",
    },
    low_parts={},
    link=_PLACES["LR"],
    translate=_translate,
)
