"""The effects of x86-64 instructions, from their Intel syntax and LLVM's register lists."""

import re
from functools import cache

from pmns.check import effects as e
from pmns.check.effects import IMMEDIATE, SCRATCH, Address, Effect, Form, Locations, Meaning

_GENERAL = [
    *(f"R{x}X E{x}X {x}X {x}L {x}H".split() for x in "ABCD"),
    *(f"R{x} E{x} {x} {x}L".split() for x in ("SI", "DI", "BP", "SP")),
    *(f"R{n} R{n}D R{n}W R{n}B".split() for n in range(8, 16)),
]
_VECTORS = [[f"ZMM{n}", f"YMM{n}", f"XMM{n}"] for n in range(32)]
_MASKS = [f"K{n}" for n in range(8)]
_REGISTERS = [*_GENERAL, *_VECTORS, *([name] for name in _MASKS)]
_FLAGS = {flag: e.FIRST_REGISTER + 2 * len(_REGISTERS) + n for n, flag in enumerate("cozs")}
"""Carry, overflow, zero, and sign with parity."""

_WHOLE = {name: e.FIRST_REGISTER + 2 * n for n, names in enumerate(_REGISTERS) for name in names}
_LOW_BYTES = {names[3] for names in _GENERAL}
_LOW_WORDS = {names[2] for names in _GENERAL} - {"SP"}
_WORD_AT = {
    _WHOLE[name]: place for place, name in enumerate(sorted({*_LOW_WORDS, *_MASKS}), max(_FLAGS.values()) + 1)
}
"""By a register's own location, that of its low 16 bits, in which LLVM makes a mask for 16 lanes."""
_READ = {name: place + (name in _LOW_BYTES or name.startswith("XMM")) for name, place in _WHOLE.items()}
_READ |= {name: _WORD_AT[_WHOLE[name]] for name in _LOW_WORDS}
_QUADWORDS = {names[0] for names in _GENERAL}
_DOUBLEWORDS = {names[1] for names in _GENERAL}
_IGNORED = ("EFLAGS", "MXCSR", "RIP", "SSP")
_SIZES = {"byte": 1, "word": 2, "dword": 4, "qword": 8, "xmmword": 16, "ymmword": 32, "zmmword": 64}
_SP, _BP = _WHOLE["RSP"], _WHOLE["RBP"]
_PROBED_FROM = 2048
"""On Windows, the size of a larger frame may be put in eax for the function that touches its pages."""

_CONDITIONS = {
    **dict.fromkeys(("b", "ae"), "c"),
    **dict.fromkeys(("o", "no"), "o"),
    **dict.fromkeys(("e", "ne"), "z"),
    **dict.fromkeys(("s", "ns", "p", "np"), "s"),
    **dict.fromkeys(("a", "be"), "cz"),
    **dict.fromkeys(("l", "ge"), "os"),
    **dict.fromkeys(("g", "le"), "ozs"),
}
_CONDITIONAL = re.compile(f"(j|set|cmov)({'|'.join(_CONDITIONS)})")
_FLAGS_READ = {"adc": "c", "sbb": "c", "adcx": "c", "adox": "o", "cmc": "c"}
_SHIFTS = ("shl", "shr", "sar", "shld", "shrd", "rol", "ror")
_COUNTED_BY_A_BYTE = ("bzhi", "shlx", "shrx", "sarx")
"""These read only the low byte of their last operand, and LLVM may set no more of it."""
_FLAGS_WRITTEN = [
    # Those that it defines, and those that it keeps. Any other may or may not keep its old value.
    (r"add|adc|sub|sbb|neg|cmp|and|or|xor|test|popcnt|v?ptest|vtestp[sd]|k(or)?test.|v?u?comis.", "cozs", ""),
    (r"inc|dec", "ozs", "c"),
    (r"adcx|stc|clc|cmc", "c", "ozs"),
    (r"adox", "o", "czs"),
    (r"i?mul", "co", ""),
    (r"sh[lr]d?|sar", "czs", ""),
    (r"ro[lr]", "c", "zs"),
    (r"bt[crs]?", "c", "z"),
    (r"[lt]zcnt", "cz", ""),
    (r"andn|bzhi|bextr|bls(i|r|msk)", "coz", ""),
]

_INTEGER = (
    r"mov(abs|be|sx|sxd|zx)?|xchg|bswap|c(bw|wde?|dqe?|qo)|lea|ad(d|c|cx|ox)|sub|sbb|neg|inc|dec|cmp|test"
    r"|andn?|or|xor|not|i?mul|mulx|sh[lr][dx]?|sarx?|ro[lr]|rorx|bt[crs]?|bzhi|bextr|bls(i|r|msk)"
    r"|popcnt|[lt]zcnt|stc|clc|cmc|cpuid|xgetbv|k(mov|andn?|or|xn?or|not|add|(or)?test|shift[lr])[bwdq]"
    r"|kunpck(bw|wd|dq)"
)
_VECTOR = (
    r"mov([au]p[sd]|dq[au](8|16|32|64)?|[dq]|s[sd]|[hl]p[sd]|hlps|lhps|ddup|s[hl]dup|mskp[sd])|lddqu"
    r"|(andn?|or|xor|shuf|unpck[hl]|blend[vm]?|test|permil|expand|compress)p[sd]|(insert|extract)ps"
    r"|p(add|sub)(u?s)?[bwdq]|ph(add|sub)s?[wd]|p(andn?|or|xor)[dq]?|pternlog[dq]|ptest(n?m[bwdq])?"
    r"|pmul(u?dq|l[wdq]|hu?w|hrsw)|pmadd(wd|ubsw|52[hl]uq)|psadbw|pavg[bw]|p(abs|sign)[bwdq]"
    r"|p(min|max)[su][bwdq]|pcmp(eq|gt|n?l[te]|neq)?u?[bwdq]|ps(ll|rl|ra)v?[wdq]|ps[lr]ldq|pro[lr]v?[dq]"
    r"|pshuf(b|d|[hl]w)|palignr|align[dq]|punpck[hl](bw|wd|dq|qdq)|pack[su]s(wb|dw)|pblend(w|d|vb|m[bwdq])"
    r"|p(insr|extr)[bwdq]|pmov(mskb|[sz]x[bwd][wdq]|(u?s)?[wdq][bwd]|m2[bwdq]|[bwdq]2m)|p(expand|compress)[dq]"
    r"|p?broadcast([bwdq]|s[sd]|[fi](128|32x[248]|64x[24]))|(insert|extract|shuf)[fi](128|32x[48]|64x[24])"
    r"|perm([it]2)?([wdq]|p[sd])|perm2[fi]128|p?maskmov([dq]|p[sd])|p?(gather|scatter)[dq]([dq]|p[sd])|zeroall"
)
_FLOATING = (
    r"(add|sub|mul|min|max|round|rndscale|reduce|h(add|sub)|addsub|cmp[a-z_]*)[ps][sd]|u?comis[sd]"
    r"|fn?m(add|sub|addsub|subadd)(132|213|231)[ps][sd]|cvtt?([ps][sd]|u?[dq]q|u?si)2([ps][sd]|u?[dq]q|u?si)"
)
_IS_FLOATING = re.compile(f"v?({_FLOATING}|(div|sqrt)[ps][sd])")
# The bit scans, pdep and pext are microcoded loops on some AMD cores.
_VARIABLE_LATENCY = re.compile(r"i?div|v?(div|sqrt)[ps][sd]|bs[fr]|pdep|pext")
_KNOWN = re.compile(
    f"{_INTEGER}|v?({_VECTOR}|{_FLOATING})|{_CONDITIONAL.pattern}|{_VARIABLE_LATENCY.pattern}"
)
_CANCELS = re.compile(r"xor|sub|sbb|v?(pxor[dq]?|xorp[sd]|psub[bwdq]|pcmpeq[bwdq])|kxn?or[bwdq]")
"""Given one register twice, these do not depend on it."""
_EIGHT_LANES = re.compile(
    r"vp(expand|add|sub|and|or|xor|broadcast)q|valignq|v(expand|mov[au])pd|vmovdq[au]64"
)
"""These read only the low byte of a mask."""
_SIXTEEN_LANES = re.compile(
    r"vp(expand|add|sub|and|or|xor|broadcast|blendm|shuf|mull|m(in|ax)[su])d|valignd|vmovdq[au]32|vbroadcastss"
    r"|v(expand|mov[au]|blendm|shuf|permil|unpck[hl])ps|vperm([it]2)?(d|ps)|vpunpck[hl]dq|vmovs[hl]dup"
    r"|v(insert|shuf|broadcast)[fi]32x[248]"
)
"""And these only its low 16 bits."""
_MEMORY = re.compile(r"(?:(\w+) ptr )?(\w+:)?\[(.*?)\]")


@cache
def _read(name: str) -> int:
    if name.upper() not in _READ:
        raise e.UnknownInstruction
    return _READ[name.upper()]


@cache
def _reads(name: str) -> Locations:
    """A vector register's two locations are its low 128 bits and the rest, for SSE writes only the first."""
    return _both(name.upper()) if name[:3].upper() in ("YMM", "ZMM") else (_read(name),)


@cache
def _both(name: str) -> Locations:
    return _WHOLE[name], _WHOLE[name] + 1


@cache
def _parts(name: str) -> Locations:
    """All the locations of a register, which a write to the whole of it replaces."""
    word = _WORD_AT.get(_WHOLE[name])
    return _both(name) if word is None else (*_both(name), word)


@cache
def _address(text: str, section: int | None) -> Address:
    base, offset = None, 0
    indices: list[int] = []
    for term in text.replace(" - ", " + -").split(" + "):
        if term.lstrip("-").isdigit():
            offset = int(term)
        elif term == "rip":
            base = IMMEDIATE if section is None else section
        elif base is None and term.upper() in _QUADWORDS:
            base = _read(term)
        elif "riz" not in term:
            indices += _reads(term.rpartition("*")[2])
    return Address(IMMEDIATE if base is None else base, offset, tuple(indices))


@cache
def _is(kind: re.Pattern[str], mnemonic: str) -> bool:
    return bool(kind.fullmatch(mnemonic))


@cache
def _flags_written(mnemonic: str) -> tuple[str, str]:
    return next(((new, kept) for name, new, kept in _FLAGS_WRITTEN if re.fullmatch(name, mnemonic)), ("", ""))


class _Instruction:
    """An instruction that neither branches nor touches the stack implicitly."""

    def __init__(self, form: Form, mnemonic: str, operands: list[str], section: int | None) -> None:
        self.form, self.mnemonic, self.operands = form, mnemonic, operands
        self.address, self.size = None, 0
        if "[" in form.text and (memory := _MEMORY.search(form.text)):
            self.address, self.size = _address(memory[3], section), _SIZES.get(memory[1], 0)
            if memory[2] or not (mnemonic == "lea" or (self.size and (form.loads or form.stores))):
                raise e.UnknownInstruction
        elif form.loads or form.stores:
            raise e.UnknownInstruction

    def effects(self) -> list[Effect]:
        return self._copy() or self._sum() or self._move_mask() or self._general()

    def _move_mask(self) -> list[Effect] | None:
        """LLVM makes a mask for eight lanes in a register's low byte, and moves it with whatever is above."""
        if not self.mnemonic.startswith("kmov"):
            return None
        target, source = self.operands
        if not self.address:
            if len(_parts(target)) != len(_parts(source)):
                raise e.UnknownInstruction
            return [e.Mix((to,), (part,)) for to, part in zip(_parts(target), _parts(source), strict=True)]
        whole, low, word = _parts(target if self.form.loads else source)
        sizes = (whole, self.size), (word, min(self.size, 2)), (low, 1)
        if self.form.loads:
            return [e.Load((place,), self.address, size) for place, size in sizes]
        return [e.Store(place, self.address, size) for place, size in sizes]

    def _copy(self) -> list[Effect] | None:
        """The moves through which addresses and constants keep their identity."""
        if self.mnemonic == "xor" and self._cancels():
            source = IMMEDIATE
        elif self.mnemonic in ("mov", "movabs"):
            source = _READ.get(self.operands[1], IMMEDIATE)
        else:
            return None
        target = self.operands[0]
        if self.address and self.form.stores:
            return [e.Store(source, self.address, self.size)]
        if target not in _QUADWORDS | _DOUBLEWORDS:
            return None
        if self.address:
            return [e.Load(_parts(target), self.address, self.size)]
        flags = tuple(_FLAGS.values()) if self.mnemonic == "xor" else ()
        if source == IMMEDIATE and not flags and not re.fullmatch(r"-?\d+", self.operands[1]):
            raise e.UnknownInstruction
        if target == "EAX" and self.operands[1].isdigit() and _PROBED_FROM <= int(self.operands[1]) < 2**31:
            return [e.Number(_parts(target), int(self.operands[1]))]
        return [e.Move(_parts(target) + flags, source, target in _QUADWORDS)]

    def _sum(self) -> list[Effect] | None:
        if not self.operands or self.operands[0] not in _QUADWORDS:
            return None
        target, other = _parts(self.operands[0]), self.operands[-1]
        if self.mnemonic == "lea" and self.address:
            return [e.Point(target, self.address)]
        flags = tuple(_FLAGS.values())
        if re.fullmatch(r"-?\d+", other):
            if self.mnemonic == "and" and target[0] == _SP and -4096 <= int(other) < 0:
                return [e.Mix(flags, (_SP,)), e.Align(target, _SP, -int(other))]
            if self.mnemonic in ("add", "sub"):
                total = Address(target[0], int(other) if self.mnemonic == "add" else -int(other))
                return [e.Mix(flags, target[:1]), e.Point(target, total)]
        elif self.mnemonic == "sub" and self.operands == ["RSP", "RAX"]:
            return [e.Mix(flags, (_SP, _read(other))), e.Lower(target, _read(other))]
        elif self.mnemonic == "add":
            addend = SCRATCH if self.address else _read(other)
            load = [e.Load((SCRATCH,), self.address, 8)] if self.address else []
            return [
                *load,
                e.Mix(flags, (target[0], addend)),
                e.Point(target, Address(target[0], 0, (addend,))),
            ]
        return None

    def _cancels(self) -> bool:
        if self.address or "{" in self.form.text:
            return False
        if self.mnemonic.startswith("vpternlog"):
            return self.operands[-1] in ("0", "255")
        return _is(_CANCELS, self.mnemonic) and self.operands[-1] == self.operands[-2]

    def _sources(self) -> list[int]:
        mnemonic, operands = self.mnemonic, self.operands
        names = [] if self._cancels() else [name for name in self.form.uses if name not in _IGNORED]
        merges = "{k" in self.form.text and "{z}" not in self.form.text and not operands[0].startswith("K")
        if merges or mnemonic in ("bsf", "bsr"):
            names += [name for name in self.form.defs if name not in _IGNORED]
        sources = [place for name in names for place in _reads(name)]
        keeps_a_byte = mnemonic in ("and", "test") and operands[1].isdigit() and int(operands[1]) < 256
        if keeps_a_byte and operands[0] in _QUADWORDS | _DOUBLEWORDS:
            sources = [_both(operands[0])[1]]
        if mnemonic in _COUNTED_BY_A_BYTE and _WHOLE[operands[-1]] != _WHOLE.get(operands[-2]):
            whole, low = _both(operands[-1])
            sources = [low if place == whole else place for place in sources]
        if "EFLAGS" in self.form.uses:
            conditional = _CONDITIONAL.fullmatch(mnemonic)
            flags = _CONDITIONS[conditional[2]] if conditional else _FLAGS_READ.get(mnemonic, "cozs")
            sources += [_FLAGS[flag] for flag in flags]
        return sources

    def _targets(self) -> tuple[list[int], list[int]]:
        """The locations that are replaced, and those that keep some of their old value."""
        replaced: list[int] = []
        merged: list[int] = []
        for name in self.form.defs:
            if name.startswith("XMM") and not self.mnemonic.startswith("v"):
                replaced.append(_read(name))
            elif name in _LOW_BYTES:
                replaced.append(_read(name))
                merged += (place for place in _parts(name) if place != _read(name))
            elif name in _LOW_WORDS:
                replaced += _parts(name)[1:]
                merged.append(_WHOLE[name])
            elif name in _QUADWORDS or name in _DOUBLEWORDS or name[1:3] == "MM" or name in _MASKS:
                replaced += _parts(name)
            elif name in _WHOLE:
                merged += _parts(name)
            elif name not in _IGNORED:
                raise e.UnknownInstruction
        if "EFLAGS" in self.form.defs:
            defined, kept = _flags_written(self.mnemonic)
            if self.mnemonic in _SHIFTS and len(self.operands) > 1:
                count, wide = self.operands[-1], self.operands[0] in _QUADWORDS or self.size == 8
                if not count.isdigit() or int(count) % (64 if wide else 32) == 0:
                    defined = ""  # A shift by zero changes no flag.
            replaced += [_FLAGS[flag] for flag in defined]
            merged += [place for flag, place in _FLAGS.items() if flag not in defined + kept]
        return replaced, merged

    def _used_of_mask(self, name: str) -> Locations:
        if name.upper() in _MASKS:
            _, low, word = _parts(name.upper())
            if _EIGHT_LANES.fullmatch(self.mnemonic):
                return (low,)
            if _SIXTEEN_LANES.fullmatch(self.mnemonic):
                return (word,)
        return _reads(name)

    def _general(self) -> list[Effect]:
        found: list[Effect] = []
        sources, (replaced, merged), address = self._sources(), self._targets(), self.address
        if address and self.mnemonic != "lea":
            masks = re.findall(r"\{(k\d)\}", self.form.text) if "{" in self.form.text else []
            if "maskmov" in self.mnemonic or ("gather" in self.mnemonic and not masks):
                masks = [self.operands[1 if "maskmov" in self.mnemonic else 2]]
            if masks:
                found.append(e.Reveal(self._used_of_mask(masks[0]), e.SECRET_MASK))
            if self.mnemonic.startswith("bt") and self.operands[1] in _READ:
                address = address._replace(indices=(*address.indices, _read(self.operands[1])))
            if self.form.loads or (masks and self.form.stores):  # A masked store keeps some old bytes.
                found.append(e.Load((SCRATCH,), address, self.size))
                sources.append(SCRATCH)
        if _is(_VARIABLE_LATENCY, self.mnemonic):
            found.append(e.Reveal(tuple(sources), e.SECRET_LATENCY))
        found.append(e.Mix((*replaced, *[SCRATCH] * bool(merged or self.form.stores)), tuple(sources)))
        found += [e.Mix((place,), (place, SCRATCH)) for place in merged]
        if address and self.form.stores:
            found.append(e.Store(SCRATCH, address, self.size))
        return found


def _stack_effects(mnemonic: str, operands: list[str], section: int | None) -> tuple[Effect, ...]:
    def step(by: int) -> Effect:
        return e.Point(_both("RSP"), Address(_SP, by))

    if mnemonic == "leave":
        return e.Move(_both("RSP"), _BP), *_stack_effects("pop", ["RBP"], None)
    (operand,) = operands
    if mnemonic == "pop" and operand in _QUADWORDS - {"RSP"}:
        return e.Load(_parts(operand), Address(_SP), 8), step(8)
    if mnemonic == "push" and (operand in _QUADWORDS or re.fullmatch(r"-?\d+", operand)):
        return e.Store(_READ.get(operand, IMMEDIATE), Address(_SP, -8), 8), step(-8)
    if mnemonic == "push" and (memory := re.fullmatch(r"qword ptr \[(.*)\]", operand.lower())):
        load = e.Load((SCRATCH,), _address(memory[1], section), 8)
        return load, e.Store(SCRATCH, Address(_SP, -8), 8), step(-8)
    raise e.UnknownInstruction


def _translate(form: Form, section: int | None) -> Meaning:
    mnemonic, _, rest = form.text.removeprefix("{vex} ").removeprefix("{evex} ").partition(" ")
    operands = rest.upper().split(", ") if rest else []
    # With the x87 pair, objects of 0.1.0 clear registers that nothing here reads.
    if mnemonic in ("nop", "endbr64", "fldz") or form.text == "fstp st(0)":
        return Meaning()
    if mnemonic == "vzeroupper":
        return Meaning((e.Mix(tuple(_WHOLE[names[0]] for names in _VECTORS[:16]), ()),))
    if mnemonic in ("ud2", "int3"):
        return Meaning(flow="trap")
    if mnemonic in ("call", "jmp") or form.text == "ret":
        return Meaning(flow="call" if mnemonic == "call" else "jump" if operands else "return")
    if mnemonic in ("push", "pop", "leave"):
        return Meaning(_stack_effects(mnemonic, operands, section))
    if not _is(_KNOWN, mnemonic):
        raise e.UnknownInstruction
    if mnemonic.startswith("j"):
        reveal = e.Reveal(tuple(_FLAGS[flag] for flag in _CONDITIONS[mnemonic[1:]]), e.SECRET_BRANCH)
        return Meaning((reveal,), "branch", taken_if_equal={"je": True, "jne": False}.get(mnemonic))
    compares = mnemonic == "cmp" and operands[0] == "RSP" and operands[1] in _QUADWORDS
    return Meaning(
        tuple(_Instruction(form, mnemonic, operands, section).effects()),
        floating=_is(_IS_FLOATING, mnemonic),
        compares_stack_with=_read(operands[1]) if compares else None,
    )


_SYSTEM_V = e.Convention(tuple(_WHOLE[name] for name in ("RDI", "RSI", "RDX", "RCX", "R8", "R9")), skipped=8)
_WINDOWS = e.Convention(tuple(_WHOLE[name] for name in ("RCX", "RDX", "R8", "R9")), skipped=8 + 32)

ARCHITECTURE = e.Architecture(
    locations=max(_WORD_AT.values()) + 1,
    stack=_both("RSP"),
    conventions={"linux": _SYSTEM_V, "macos": _SYSTEM_V, "windows": _WINDOWS},
    result=_parts("RAX"),
    names={
        **{place: names[0].lower() for names in _REGISTERS for place in _parts(names[0])},
        **dict.fromkeys(_FLAGS.values(), "the flags"),
    },
    low_parts={low: _WHOLE[names[0]] for names in _REGISTERS for low in _parts(names[0])[1:]},
    link=None,
    translate=_translate,
)
