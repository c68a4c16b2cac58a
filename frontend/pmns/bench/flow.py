"""Follows a function of an x86-64 object without running it, and counts the cycles of a modelled core.

No branch of ours depends on an element or a scalar, so it is enough to follow counters and addresses through
registers and memory. Every other value is unknown. This file turns instructions into the steps of c/flow.c.
"""

import ctypes
import json
import re
from array import array
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

from pmns._mlir._mlir_libs import _pmns
from pmns.bench import cores, drivers
from pmns.bench.cores import Core, Form
from pmns.bench.image import Image

MAX_INSTRUCTIONS = 2_000_000_000
_STACK, _IMAGE, _BUFFERS, _SIZE = (megabytes << 20 for megabytes in (32, 33, 64, 128))
"""The top of the stack, and what lies above it."""
_OPERATIONS = (
    *("other", "copy", "extend", "lea", "push", "pop", "choose", "jump", "call", "return", "clock"),
    *(
        "add",
        "adc",
        "sub",
        "sbb",
        "and",
        "andn",
        "or",
        "xor",
        "shl",
        "shr",
        "sar",
        "ror",
        "imul",
        "high",
        "bt",
    ),
    *("bzhi", "bswap", "tzcnt", "lzcnt", "popcnt", "div"),
)
"""As in c/flow.c, and so are the next."""
_REGISTER_BYTES, _CARRY, _OTHER_FLAGS = 64, 1 << 56, 1 << 57
_NOWHERE, _MEMORY, _IMMEDIATE = -1, -2, -3

_GENERAL = [
    *(f"r{x}x e{x}x {x}x {x}l".split() for x in "acdb"),
    *(f"r{x} e{x} {x} {x}l".split() for x in ("sp", "bp", "si", "di")),
    *(f"r{n} r{n}d r{n}w r{n}b".split() for n in range(8, 16)),
]
_REGISTERS = {
    **{name: (64 * n, 8 >> i) for n, names in enumerate(_GENERAL) for i, name in enumerate(names)},
    **{f"{x}h": (64 * n + 1, 1) for n, x in enumerate("acdb")},
    **{f"{x}mm{n}": (64 * (16 + n), 16 << i) for n in range(32) for i, x in enumerate("xyz")},
    **{f"xmm{n}.{x}": (64 * (16 + n) + 8 * i, 8) for n in range(32) for i, x in enumerate(("low", "high"))},
    **{f"k{n}": (64 * (48 + n), 8) for n in range(8)},
}
"""Each one's place and bytes."""
_ARGUMENTS = ("rdi", "rsi", "rdx", "rcx", "r8", "r9")
_BYTES = {f"{name}word": 2 << i for i, name in enumerate(("", "d", "q", "xmm", "ymm", "zmm"))} | {"byte": 1}
_CONDITIONS = ("o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g")
_ALIASES = {"cmp": "sub", "test": "and", "shlx": "shl", "shrx": "shr", "sarx": "sar", "rorx": "ror"}
_UNARY = {"inc": ("add", "1"), "dec": ("sub", "1"), "not": ("xor", "-1"), "neg": ("sub", "0")}
_COPY = re.compile(r"mov(abs|zx)?|v?mov(dq[au]\d*|[au]p[sd])")
_RENAMED = re.compile(r"(mov|v?mov(dq[au]\d*|[au]p[sd])) \w+, [a-z]\w+|nop.*|endbr64|int3|vzeroupper")
_ZEROING = re.compile(r"(?:xor|sub|v?pxor[dq]?|v?xorp[sd]) (?:\w+, )?(\w+), \1")

Place = tuple[int, int]


class Lost(Exception):
    """A branch depends on something that is not followed, or llvm-mca does not know an instruction."""


class Outcome(NamedTuple):
    instructions: int
    cycles: int
    returned: int | None
    """The `int` that the last call returned, if that was followed."""


class _Meaning(NamedTuple):
    operation: str
    to: str = ""
    left: str = ""
    right: str = ""
    condition: int = -1


def buffer(number: int) -> int:
    """The address of a buffer whose content is unknown."""
    return _BUFFERS + (number << 18)


def region(number: int) -> int:
    """Likewise, for one of four that are long enough for whole arrays."""
    return _BUFFERS + (number << 24)


def _meaning(mnemonic: str, operands: Sequence[str], text: str) -> _Meaning:
    first, last = operands[0], operands[-1]
    if _ZEROING.fullmatch(text):
        return (
            _Meaning("xor", first, "0", "0")
            if mnemonic in ("xor", "sub")
            else _Meaning("copy", first, "", "0")
        )
    if "{" in text:
        return _Meaning("other")
    if _COPY.fullmatch(mnemonic):
        return _Meaning("copy", first, "", last)
    if mnemonic in ("movsx", "movsxd", "cdqe"):
        return _Meaning("extend", first or "rax", "", last or "eax")
    # Compilers write two pointers at once in this way.
    if mnemonic in ("movq", "vmovq") or (mnemonic in ("movd", "vmovd") and last.startswith("xmm")):
        return _Meaning("copy", first, "", last + ".low" * last.startswith("xmm"))
    if mnemonic == "punpcklqdq" and last in _REGISTERS:
        return _Meaning("copy", f"{first}.high", "", f"{last}.low")
    if mnemonic == "pinsrq" and last == "1":
        return _Meaning("copy", f"{first}.high", "", operands[1])
    if mnemonic in ("mul", "mulx") and _REGISTERS.get(last, (0, 8 * ("qword" in last)))[1] == 8:
        return _Meaning("high", *((first, "rdx") if mnemonic == "mulx" else ("rdx", "rax")), last)
    if mnemonic == "div":
        size = _REGISTERS[last][1] if last in _REGISTERS else _BYTES[last.split()[0]]
        dividend = {4: "eax", 8: "rax"}.get(size)
        return _Meaning("div", dividend, dividend, last) if dividend else _Meaning("other")
    if mnemonic == "cqo":
        return _Meaning("sar", "rdx", "rax", "63")
    if mnemonic in ("push", "pop"):
        return _Meaning("push", right=first) if mnemonic == "push" else _Meaning("pop", first, "", "[]")
    if mnemonic in ("lea", "call", "jmp", "ret"):
        return _Meaning({"jmp": "jump", "ret": "return"}.get(mnemonic, mnemonic), first * (mnemonic == "lea"))
    if (found := re.fullmatch("(cmov|set|j)(.*)", mnemonic)) and found[2] in _CONDITIONS:
        given = {"cmov": (first, first, last), "set": (first, "", ""), "j": ("", "", "")}[found[1]]
        return _Meaning("jump" if found[1] == "j" else "choose", *given, _CONDITIONS.index(found[2]))
    if mnemonic in ("bswap", "tzcnt", "lzcnt", "popcnt"):
        return _Meaning(mnemonic, first, last, last)
    if mnemonic == "rep":  # It has no one cost, so it counts as a jump to nowhere.
        return _Meaning("jump")
    if mnemonic in _UNARY:
        operation, constant = _UNARY[mnemonic]
        return _Meaning(operation, first, *((constant, first) if mnemonic == "neg" else (first, constant)))
    operation = _ALIASES.get(mnemonic, mnemonic)
    if operation in _OPERATIONS[_OPERATIONS.index("add") :] and (len(operands) > 1 or mnemonic != "imul"):
        left, right = operands[-2:] if len(operands) > 1 else (first, "1")
        return _Meaning(operation, "" if mnemonic in ("cmp", "test", "bt") else first, left, right)
    return _Meaning("other")


def _representative(text: str) -> str:
    """One text for the instructions of one cost. Its registers all differ, so that it is no idiom."""
    numbers = count(8)

    def rename(found: re.Match[str]) -> str:
        if found[0] not in _REGISTERS or found[0] in ("cl", "xmm0") or found[0][0] == "k":  # Some are fixed.
            return found[0]
        size, number = _REGISTERS[found[0]][1], next(numbers)
        return f"{found[0][:3]}{number}" if size > 8 else _GENERAL[number][4 - size.bit_length()]

    text = re.sub(r", -?\d+$", ", 7", re.sub(r"^(j\w+) .*", r"\1 next", re.sub(r"\[.*\]", "[]", text)))
    return re.sub(r"\w+", rename, text).replace("[]", "[rax]")


def _address(text: str) -> tuple[list[str], int, int]:
    """The base and the index, which may be empty, the scale and the offset."""
    names, scale, offset = ["", ""], 1, 0
    for term in text.replace(" - ", " + -").split(" + "):
        factor, _, name = term.rpartition("*")
        if term.lstrip("-").isdigit():
            offset = int(term)
        elif factor or names[0]:
            names[1], scale = name, int(factor or 1)
        else:
            names[0] = name
    return names, scale, offset


def _set_of(names: Sequence[str], flags: int) -> int:
    """The stack pointer is left out, as the core keeps track of it before any instruction waits."""
    found = {_REGISTERS[name][0] // _REGISTER_BYTES for name in names if name in _REGISTERS and name != "rsp"}
    return sum(1 << number for number in found) | flags * ("eflags" in names)


def _flags(mnemonic: str, condition: int) -> tuple[int, int]:
    """Those that it may read and write. The carry is kept apart, so adcx and adox form two chains."""
    both = _CARRY | _OTHER_FLAGS
    if mnemonic in ("adox", "inc", "dec"):
        return _OTHER_FLAGS, _OTHER_FLAGS
    if mnemonic in ("adcx", "adc", "sbb"):
        return _CARRY, _CARRY if mnemonic == "adcx" else both
    return {1: _CARRY, 3: both, -1: both}.get(condition // 2, _OTHER_FLAGS), both


class _Template:
    """A step, but for what depends on where the instruction is."""

    def __init__(self, record: Mapping[str, Any], forms: dict[Form, int]) -> None:
        self.text = text = re.sub(r"^(rep (?=ret)|(data16 |cs )+)", "", " ".join(record["text"].split()))
        mnemonic, _, rest = text.partition(" ")
        self.meaning = meaning = _meaning(mnemonic, rest.split(", "), text)
        memory = re.search(r"(?:(\w+) ptr )?(?:\w+:)?\[(.*?)\]", text)
        self.size = _BYTES.get(memory[1], 8) if memory else 8
        stack = "" if memory else {"push": "rsp - 8", "pop": "rsp"}.get(mnemonic, "")
        names, scale, self.offset = _address(stack or (memory[2] if memory else "0"))
        self.is_relative = names[0] == "rip"
        self.address = [*(_REGISTERS.get(name, (_NOWHERE,))[0] for name in names), scale]
        accesses = bool(stack or memory) and mnemonic not in ("lea", "call", "jmp", "nop")
        loaded, stored = (self.size * bool(accesses and record.get(key)) for key in ("loads", "stores"))
        if memory and mnemonic == "push":  # A step has one address, so the core sees only the load.
            stored = 0
        uses, defs = ([name.lower() for name in record.get(key, ())] for key in ("uses", "defs"))
        for name in names if accesses else ():
            if name in uses:
                uses.remove(name)
        if zeroes := bool(_ZEROING.fullmatch(text)):
            uses = []
        if mnemonic == "vzeroupper":
            uses = defs = []
        free = zeroes or bool(_RENAMED.fullmatch(text)) or "defs" not in record
        # The tables price a call as if it were not followed.
        priced = (
            "nop" if free else "jmp next" if mnemonic in ("call", "ret", "rep") else _representative(text)
        )
        self.cost = forms.setdefault(Form(priced, loaded, stored, free), len(forms))
        read, written = _flags(mnemonic, meaning.condition)
        registers = _set_of(uses, read), _set_of(names, 0) * accesses, _set_of(defs, written)
        self.effects = [*registers, loaded, stored]
        self.head = self.words(meaning)

    def words(self, meaning: _Meaning) -> list[int]:
        """Those of c/flow.c's `Step`, up to the scale."""
        found, immediate = [_OPERATIONS.index(meaning.operation), meaning.condition], 0
        for operand in meaning.to, meaning.left, meaning.right:
            if re.fullmatch(r"-?\d+", operand):
                immediate = ctypes.c_int64(int(operand)).value
                found += _IMMEDIATE, min(_REGISTERS.get(meaning.to, (0, self.size))[1], 8)
            else:
                found += _REGISTERS.get(operand, (_MEMORY if "[" in operand else _NOWHERE, self.size))
        return [*found, immediate, *self.address]


class Flow:
    def __init__(self, code: bytes, answers: Mapping[str, int] | None = None) -> None:
        """`answers` has what some functions return, for code that branches on it."""
        listing = json.loads(_pmns.disassemble(code))
        self._image = Image(code, _IMAGE)
        self._forms: dict[Form, int] = {}
        self._costs: dict[Core, list[int] | None] = {}
        templates = [_Template(record, self._forms) for record in listing["forms"]]
        found: dict[Place, tuple[_Template, Any, str]] = {
            (function["section"], address): (templates[form], target, function["name"])
            for function in listing["functions"]
            for address, form, target in function["code"]
        }
        places = sorted(found)
        self._numbers = {place: number for number, place in enumerate(places)}
        self._entries = {
            f["name"]: self._numbers[f["section"], f["start"]] for f in listing["functions"] if f["code"]
        }
        self._origins = [found[place] for place in places]
        self._steps = array("q")
        for place, following in zip(places, [*places[1:], (0, 0)], strict=True):
            length = following[1] - place[1] if following[0] == place[0] else 1
            template, target, function = found[place]
            self._add(template, place, min(length, 15), target, (answers or {}).get(function))

    def _add(self, template: _Template, place: Place, length: int, target: Any, answer: int | None) -> None:
        head, offset, start = template.head, template.offset, self._image.starts[place[0]] + place[1]
        if template.meaning.operation == "return" and answer is not None:
            head = template.words(_Meaning("return", right=str(answer)))
        if target == "external" and "clock_gettime" in map(
            self._image.externals.get, range(start, start + length)
        ):
            head = template.words(_Meaning("clock")) if template.meaning.operation == "call" else head
        if template.is_relative:
            offset += start + length + sum(self._image.displacements.get(start + i, 0) for i in range(length))
        number = self._numbers.get((target[0], target[1]), -1) if isinstance(target, list) else -1
        self._steps.extend([*head, offset, number, template.cost, length, *template.effects, 0])

    def run(
        self, core: Core, function: str, calls: Sequence[Sequence[int]], typical: bool = False
    ) -> Outcome:
        """Calls it with each list of arguments in turn. Those past the sixth are unknown.

        `typical` is for code in variable time. What scalar code reads of a buffer, if unknown, is then
        random. What it takes from a vector is 0, as is the mask of lanes that meet a special case.
        """
        if core not in self._costs:
            self._costs[core] = cores.costs(core, list(self._forms))
        if (costs := self._costs[core]) is None:
            raise Lost(f"llvm-mca has no {core.name} with all these instructions")
        given = []
        for arguments in calls:
            values = {"rsp": _STACK - 8, **dict(zip(_ARGUMENTS, arguments, strict=False))}
            given += [self._entries[function], *(values.get(names[0], -1) for names in _GENERAL)]
        outcome, shape = (ctypes.c_int64 * 4)(), [core.width, core.window, *core.queues, core.decoded]
        inputs = (array("q", words).tobytes() for words in (shape, costs))
        steps = ctypes.create_string_buffer(self._steps.tobytes())
        image = bytes(self._image.content), _IMAGE, len(self._image.content), _SIZE
        rest = array("q", given).tobytes(), len(calls), MAX_INSTRUCTIONS, _BUFFERS * typical
        drivers.own("flow").call("run", outcome, *inputs, steps, *image, *rest, returns=None)
        instructions, cycles, lost_at, returned = outcome
        if lost_at >= 0:
            template, _, inside = self._origins[lost_at]
            raise Lost(f"cannot follow `{template.text}` in {inside}")
        return Outcome(instructions, cycles, None if returned < 0 else returned)
