"""Runs AVX-512 code on a CPU that lacks it, by compiling its LLVM IR again for this one.

That tests everything that pmns decides, and leaves out only LLVM's instruction selection.
"""

import json
import re
import subprocess
from dataclasses import replace

_INTRINSIC = re.compile(r"^declare (<\d+ x i64>) @llvm\.x86\.avx512\.(vpmadd52([lh])\.uq\.\d+)\(.*$", re.M)
_OPAQUE = re.compile(r'call <.*?> asm "", "=v,0"\((.*)\)')


def _definition(match):
    """From the instruction's description, in 26-bit halves."""
    kind, name, half = match.groups()
    lines = []

    def op(code, left, right):
        lines.append(f"%v{len(lines)} = {code} {kind} {left}, {right}")
        return f"%v{len(lines) - 1}"

    def low(value, bits):
        return op("and", value, f"splat (i64 {2**bits - 1})")

    def shift(code, value, bits):
        return op(code, value, f"splat (i64 {bits})")

    (a0, a1), (b0, b1) = ((low(x, 26), low(shift("lshr", x, 26), 26)) for x in ("%a", "%b"))
    middle = op("add", op("mul", a0, b1), op("mul", a1, b0))
    bottom = op("add", op("mul", a0, b0), shift("shl", low(middle, 26), 26))
    top = op("add", op("mul", a1, b1), op("add", shift("lshr", middle, 26), shift("lshr", bottom, 52)))
    total = op("add", "%sum", low(bottom, 52) if half == "l" else top)
    body = "\n".join([*lines, f"ret {kind} {total}"])
    header = f'{kind} @{name}({kind} %sum, {kind} %a, {kind} %b) noinline "target-features"="+avx2"'
    return f"define internal {header} {{\n{body}\n}}"


def for_avx2(build):
    """`build` must have one path, and its `.ll` file."""
    text = _INTRINSIC.sub(_definition, build.files[f"{build.name}.ll"].decode())
    text = _OPAQUE.sub(r"freeze \1", text.replace("@llvm.x86.avx512.", "@"))
    text = re.sub(r",\+(avx512\w+|evex512)", "", text)
    text = re.sub(r"(?<=vzeroall)\\0A[^\"]*", "", text)  # AVX2 has no other vector registers to wipe.
    manifest = json.loads(build.files[f"{build.name}.json"])
    # -O0 takes half as long, but runs out of registers for the assembly of long products.
    is_long = "adox" in text and int(manifest["p"]) > 2**256
    for level in ["-O1"] if is_long else ["-O0", "-O1"]:
        command = ["llc-19", level, "-filetype=obj", "-relocation-model=pic"]
        code = subprocess.run(command, input=text.encode(), capture_output=True)
        if b"more registers than available" not in code.stderr:
            break
    assert code.returncode == 0, code.stderr.decode()
    manifest["paths"][0]["target"] = "avx2"
    changed = {f"{build.name}.o": code.stdout, f"{build.name}.json": json.dumps(manifest).encode()}
    return replace(build, files={**build.files, **changed})
