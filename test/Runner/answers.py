"""Compares the functions of a lit test with what Python's integers say that they compute.

A line `// MEANS: a * b, -a` before a function gives its results, as Python on the names of its arguments.
An element is an `Element`, anything else is an integer, and a secret result is taken modulo 2^width.
A line `// ALSO: (1, 2), (3, 4)` adds operands to the extreme and the seeded random ones.

| Action | Does |
|---|---|
| `ask TEST` | Adds a caller for each such function, whose constants and secret results survive any pass |
| `check ASKED` | Reads what `--interpret='calls trials=1'` printed for those callers |
| `execute ASKED` | Reads them in the LLVM dialect, and checks what they give on this CPU |
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator

ALIAS = re.compile(r"^(!\w+) = (!modarith\.\w+<.*>)$", re.MULTILINE)
FUNCTION = re.compile(
    r"^// MEANS: (?P<means>.*)\n(?:// ALSO: (?P<also>.*)\n)?"
    r"func\.func (?:private )?@(?P<name>\w+)\((?P<arguments>[^)]*)\)\s*-> \(?(?P<results>[^){]*)",
    re.MULTILINE,
)
SPLIT = "\n// -----"
WORD = 32


class Element:
    """Of GF(p)[X]/(X^m - b). `a[i]` is a coefficient, and `a.p` the prime."""

    def __init__(self, p, b, coefficients):
        self.p, self.b, self.coefficients = p, b, [each % p for each in coefficients]

    def __getitem__(self, index):
        return self.coefficients[index]

    def like(self, other):
        if isinstance(other, Element):
            return other
        return Element(self.p, self.b, [other] + [0] * (len(self.coefficients) - 1))

    def __add__(self, other):
        return Element(self.p, self.b, map(sum, zip(self, self.like(other), strict=True)))

    def __mul__(self, other):
        m = len(self.coefficients)
        product = [0] * m
        for j, y in enumerate(self.like(other)):
            for i, x in enumerate(self):
                product[(i + j) % m] += x * y * (self.b if i + j >= m else 1)
        return Element(self.p, self.b, product)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self):
        return self * -1

    def __sub__(self, other):
        return self + -other

    def __pow__(self, exponent):
        result = self.like(1)
        for bit in f"{exponent:b}":
            result = result * result * (self if bit == "1" else 1)
        return result


class Type:
    """An element, a secret or a public integer, and the integer that stands for a value of it."""

    def __init__(self, text, aliases):
        self.text = text.strip()
        full = aliases.get(self.text, self.text)
        self.public, self.field = full == "i64", full.startswith("!modarith.elem")
        numbers = [int(each) for each in re.findall(r"\d+", full)]
        self.width = numbers[0]
        if self.field:
            self.p, self.degree, self.nonresidue = [*numbers, 1, 0][:3]
            self.stride = -(-self.p.bit_length() // WORD) * WORD
            self.width = (self.degree - 1) * self.stride + self.p.bit_length()
        self.words = 0 if self.public else -(-self.width // WORD)
        self.integer = "i64" if self.public else f"!modarith.secret<{self.width}>"

    def extremes(self):
        if self.public:
            return [0, 1, 2, 3]
        bits = self.p.bit_length() if self.field else self.width
        ones = 2**bits - 1
        more = [self.p - 1, self.p, self.p // 2] if self.field else [2 ** (bits - 1), 2**WORD, 2**WORD - 1]
        return [each & ones for each in (0, 1, ones, *more)]

    def join(self, coefficients):
        return sum(each << self.stride * i for i, each in enumerate(coefficients))

    def corner(self, index):
        value = self.extremes()[index % len(self.extremes())]
        return self.join([value] * self.degree) if self.field else value

    def draw(self, rng):
        def one(bits):
            return rng.choice(self.extremes()) if self.public or rng.random() < 0.4 else rng.getrandbits(bits)

        return (
            self.join([one(self.p.bit_length()) for _ in range(self.degree)])
            if self.field
            else one(self.width)
        )

    def value(self, integer):
        if not self.field:
            return integer
        parts = [(integer >> self.stride * i) % 2**self.stride for i in range(self.degree)]
        return Element(self.p, self.nonresidue, parts)

    def answer(self, value):
        if not self.field:
            return int(value) if self.public else value % 2**self.width
        return self.join(each % self.p for each in ([value] if isinstance(value, int) else value))


def listed(prefix, count):
    return ", ".join(f"%{prefix}{i}" for i in range(count))


def wrapper(name, arguments, results) -> Iterator[str]:
    """The function on the integers that stand for its values."""
    given, gives = (", ".join(each.text for each in types) for types in (arguments, results))
    integers = ", ".join(each.integer for each in results)
    parameters = ", ".join(f"%x{i}: {each.integer}" for i, each in enumerate(arguments))
    yield f"func.func private @{name}.integers({parameters}) -> ({integers}) {{"
    for i, each in enumerate(arguments):
        if each.field:
            yield f"  %a{i} = modarith.encode %x{i} : {each.integer} -> {each.text}"
    operands = ", ".join(f"%{'a' if each.field else 'x'}{i}" for i, each in enumerate(arguments))
    yield f"  {listed('r', len(results))} = call @{name}({operands}) : ({given}) -> ({gives})"
    for i, each in enumerate(results):
        if each.field:
            yield f"  %y{i} = modarith.decode %r{i} : {each.text} -> {each.integer}"
    returned = ", ".join(f"%{'y' if each.field else 'r'}{i}" for i, each in enumerate(results))
    yield f"  return {returned} : {integers}"
    yield "}"


def caller(label, name, arguments, results, calls) -> Iterator[str]:
    """`calls` has the operands of each lane of each call."""
    given, gives = (", ".join(each.integer for each in types) for types in (arguments, results))
    everything = ", ".join([gives] * len(calls))
    yield f"func.func @{label}() -> ({everything}) {{"
    for k, lanes in enumerate(calls):
        for i, each in enumerate(arguments):
            if each.public or len(lanes) == 1:
                dialect = "arith" if each.public else "modarith"
                yield f"  %x{k}_{i} = {dialect}.constant {lanes[0][i]} : {each.integer}"
                continue
            for j, lane in enumerate(lanes):
                yield f"  %x{k}_{i}_{j} = modarith.constant {lane[i]} : {each.integer}"
            yield f"  %x{k}_{i} = modarith.merge_lanes {listed(f'x{k}_{i}_', len(lanes))} : {each.integer}"
        made, operands = listed(f"r{k}_", len(results)), listed(f"x{k}_", len(arguments))
        yield f"  {made} = call @{name}.integers({operands}) : ({given}) -> ({gives})"
    yield f"  return {', '.join(listed(f'r{k}_', len(results)) for k in range(len(calls)))} : {everything}"
    yield "}"


def questions(function, aliases, label, options) -> Iterator[str]:
    named = dict(re.findall(r"%(\w+): ([^,]+)", function["arguments"]))
    arguments = [Type(each, aliases) for each in named.values()]
    results = [Type(each, aliases) for each in function["results"].split(",")]
    rng = random.Random(label)
    cases = [[each.corner(index) for each in arguments] for index in range(6)]
    cases += [[each.draw(rng) for each in arguments] for _ in range(options.draws)]
    cases += eval(f"[{function['also'] or ''}]")
    calls, answers = [], []
    # Lanes share their public operands, so then each case must lead a call.
    for start in range(0, len(cases), 1 if any(each.public for each in arguments) else options.lanes):
        lanes = [
            [cases[(start + j * (not each.public)) % len(cases)][i] for i, each in enumerate(arguments)]
            for j in range(options.lanes)
        ]
        values = [dict(zip(named, map(Type.value, arguments, lane), strict=True)) for lane in lanes]
        meant = [eval(f"[{function['means']}]", each) for each in values]
        for each, column in zip(results, zip(*meant, strict=True), strict=True):
            answers.append([lanes, each.words, [each.answer(value) for value in column]])
        calls.append(lanes)
    yield from wrapper(function["name"], arguments, results)
    yield f"// ANSWERS: {json.dumps([label, answers])}"
    yield from caller(label, function["name"], arguments, results, calls)


def ask(text, options):
    pieces = []
    for number, piece in enumerate(text.split(SPLIT)):
        aliases = dict(ALIAS.findall(piece))
        added = [
            line
            for function in FUNCTION.finditer(piece)
            for line in questions(function, aliases, f"{function['name']}.{number}", options)
        ]
        end = piece.rindex("}") if re.search("^module", piece, re.MULTILINE) else len(piece)
        pieces.append("\n".join([piece[:end], *added, piece[end:]]))
    print(SPLIT.join(pieces))


def integer(words):
    """Of a lowered secret."""
    if not all(0 <= word < 2**WORD for word in words):
        sys.exit(f"a secret has the words {words}, which are not all below 2^{WORD}")
    return sum(word << WORD * i for i, word in enumerate(words))


def interpreted(printed):
    """Each caller's results, lane by lane."""
    for label, line in re.findall(r"^@([\w.]+)\(\) = (.*)", printed, re.MULTILINE):
        results = [map(json.loads, each.split("|")) for each in re.findall(r"(?:\[[^]]*\]|[-\d|])+", line)]
        yield label, [[integer(x) if isinstance(x, list) else x for x in lanes] for lanes in results]


def executed(module, asked, lanes):
    """The same from machine code. A caller takes the address of each result, whose words are in lanes."""
    translate = ["mlir-translate", "--allow-unregistered-dialect", "--mlir-to-llvmir"]
    code = subprocess.check_output(translate, input=module, text=True)
    lines, places, size = ["declare i64 @write(i32, ptr, i64)", "define i32 @main() {"], {}, 0
    for label in filter(asked.get, re.findall(r"^define .*@([\w.]+)\(", code, re.MULTILINE)):
        places[label] = []
        for _, words, _ in asked[label]:
            if not words:
                sys.exit(f"@{label} has a public result, which only the interpreter shows")
            places[label].append([slice(size + i, size + words * lanes, lanes) for i in range(lanes)])
            size += -(-words * lanes // 8) * 8
        addresses = (f"ptr getelementptr (i64, ptr @results, i64 {each[0].start})" for each in places[label])
        lines.append(f"call void @{label}({', '.join(addresses)})")
    lines += [f"call i64 @write(i32 1, ptr @results, i64 {8 * size})", "ret i32 0", "}"]
    lines.append(f"@results = global [{size} x i64] zeroinitializer, align 64")
    with tempfile.NamedTemporaryFile("w", suffix=".ll") as program:
        print(code, *lines, sep="\n", file=program, flush=True)
        written = memoryview(subprocess.check_output(["lli", "-O1", program.name])).cast("q")
    for label, results in places.items():
        yield label, [[integer(written[lane].tolist()) for lane in each] for each in results]


def compare(asked, found):
    if not asked:
        sys.exit("no function has a line `// MEANS:`")
    for label, answers in asked.items():
        if label not in found:
            sys.exit(f"no call of @{label} was printed")
        for i, ((operands, _, meant), lanes) in enumerate(zip(answers, found[label], strict=True)):
            # A value that all lanes share is written once.
            count = max(len(lanes), len(meant))
            if lanes * (count // len(lanes)) != meant * (count // len(meant)):
                sys.exit(f"result {i} of @{label}, for the operands {operands}, is {lanes}, not {meant}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["ask", "check", "execute"])
    parser.add_argument("file", type=argparse.FileType(), help="a test, or what `ask` made of it")
    parser.add_argument("--lanes", type=int, default=1, help="how many inputs run side by side")
    parser.add_argument("--draws", type=int, default=6, help="how many random operands a function gets")
    options = parser.parse_args()
    if options.action == "ask":
        return ask(options.file.read(), options)
    asked = dict(map(json.loads, re.findall(r"^// ANSWERS: (.*)", options.file.read(), re.MULTILINE)))
    given = sys.stdin.read()
    if options.action == "check":
        return compare(asked, dict(interpreted(given)))
    calls = (call for module in given.split(SPLIT) for call in executed(module, asked, options.lanes))
    compare(asked, dict(calls))


if __name__ == "__main__":
    main()
