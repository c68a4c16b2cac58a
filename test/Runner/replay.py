"""Makes the calls that `--interpret=calls=true` printed again, on machine code, and compares the results.

Usage: replay.py MODULE CALLS TARGET...

The module is of `word` ops, and its public functions take and give registers. LLVM may use only the target's
own instructions. On x86-64, aarch64 will do too: its code is portable, and is then compiled for this CPU.
"""

import math
import platform
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

CALL = re.compile(r"^@([\w.]+)\((.*)\) = (.*)$", re.MULTILINE)
DEFINITION = re.compile(r"^define (.*?) @([\w.]+)\((.*)\)", re.MULTILINE)
REGISTER = re.compile(r"(?:<(\d+) x )?(i\d+|double)>?")
FEATURES = re.compile(r'"target-features"="[^"]*"')
# A call is a record of slots: the function's number, and then the operands. Its results come back in another.
SLOT = 128

MAIN = """
declare i64 @read(i32, ptr, i64)
declare i64 @write(i32, ptr, i64)

define i32 @main() {{
  %record = alloca [{size} x i8]
  br label %next
next:
  %count = call i64 @read(i32 0, ptr %record, i64 {size})
  %more = icmp eq i64 %count, {size}
  br i1 %more, label %call, label %end
call:
  %number = load i64, ptr %record, align 1
  %entry = getelementptr ptr, ptr @callers, i64 %number
  %caller = load ptr, ptr %entry
  call void %caller(ptr %record)
  call i64 @write(i32 1, ptr %record, i64 {size})
  br label %next
end:
  ret i32 0
}}
"""


def registers(types: str) -> list[str]:
    return [match[0] for match in REGISTER.finditer(types)]


def caller(name: str, takes: str, gives: str) -> str:
    """Calls the function on a record's operands, and leaves its results in their place."""
    operands, results = registers(takes), registers(gives)
    lines = [f"define void @{name}.caller(ptr %record) #99 {{"]
    for k in range(max(len(operands), len(results))):
        lines.append(f"%place{k} = getelementptr i8, ptr %record, i64 {SLOT * (k + 1)}")
    lines += [f"%a{k} = load {kind}, ptr %place{k}, align 1" for k, kind in enumerate(operands)]
    passed = ", ".join(f"{kind} %a{k}" for k, kind in enumerate(operands))
    lines.append(f"%r{'' if len(results) > 1 else 0} = call {gives} @{name}({passed}) noinline")
    lines += [f"%r{k} = extractvalue {gives} %r, {k}" for k in range(len(results)) if len(results) > 1]
    lines += [f"store {kind} %r{k}, ptr %place{k}, align 1" for k, kind in enumerate(results)]
    return "\n".join([*lines, "ret void", "}"])


def encode(types: str, text: str) -> list[bytes]:
    """The bytes of each register."""
    numbers = re.findall(r"[^\s,\[\]]+", text)

    def lane(kind: str) -> bytes:
        if kind == "double":
            return struct.pack("<d", float(numbers.pop(0)))
        return (int(numbers.pop(0), 0) % 2 ** int(kind[1:])).to_bytes(math.ceil(int(kind[1:]) / 8), "little")

    found = [b"".join(lane(kind) for _ in range(int(lanes or 1))) for lanes, kind in REGISTER.findall(types)]
    if numbers:
        sys.exit(f"{text} does not fit {types}")
    return found


def compile_for(module: str, target: str) -> str:
    code = subprocess.check_output(["pmns-opt", module, f"--word-to-llvm=target={target}"], text=True)
    for command in "mlir-opt --convert-scf-to-cf --convert-func-to-llvm", "mlir-translate --mlir-to-llvmir":
        code = subprocess.check_output(command.split(), input=code, text=True)
    attributes = f'"target-cpu"="generic" {FEATURES.findall(code)[0]}'
    if target == "aarch64" and platform.machine() != target:
        attributes, code = "nounwind", re.sub(r'call <[^>]*> asm "", "=w,0"\((.*)\)', r"freeze \1", code)
    # A caller with other instructions would pass vectors in another way.
    return FEATURES.sub(attributes, code) + f"attributes #99 = {{ {attributes} }}\n"


def replay(code: str, calls: list[tuple[str, str, str]], target: str) -> None:
    called = {name for name, _, _ in calls}
    functions = {name: (takes, gives) for gives, name, takes in DEFINITION.findall(code) if name in called}
    size = SLOT * (1 + max(len(registers(types)) for both in functions.values() for types in both))
    table = ", ".join(f"ptr @{name}.caller" for name in functions)
    code += "\n".join(caller(name, *types) for name, types in functions.items())
    code += f"\n@callers = constant [{len(functions)} x ptr] [{table}]\n" + MAIN.format(size=size)
    with tempfile.NamedTemporaryFile("w", suffix=".ll") as program, tempfile.TemporaryFile() as records:
        print(code, file=program, flush=True)
        for name, operands, _ in calls:
            slots = [struct.pack("<q", [*functions].index(name)), *encode(functions[name][0], operands)]
            records.write(b"".join(slot.ljust(SLOT) for slot in slots).ljust(size))
        records.seek(0)
        answers = subprocess.check_output(["lli", program.name], stdin=records)
    for number, (name, operands, results) in enumerate(calls):
        for k, expected in enumerate(encode(functions[name][1], results)):
            start = size * number + SLOT * (k + 1)
            found = answers[start : start + len(expected)]
            if found != expected:
                call = f"@{name}({operands}) = {results}"
                sys.exit(f"{call}\nbut on {target} result {k} has the bits 0x{found[::-1].hex()}")


def main(module: str, printed: str, *targets: str) -> None:
    calls = CALL.findall(Path(printed).read_text())
    public = re.findall(r"func\.func @([\w.]+)", Path(module).read_text())
    if missed := set(public) - {name for name, _, _ in calls} if public else {"any function"}:
        sys.exit(f"no call of {', '.join(sorted(missed))} was printed")
    for target in targets:
        replay(compile_for(module, target), calls, target)


if __name__ == "__main__":
    main(*sys.argv[1:])
