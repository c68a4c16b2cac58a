"""Hand-written `.mlir`: what docs/mlir-files.md allows is right, and the rest is refused at its line."""

import re

import pmns
import pytest
from harness import NATIVE
from pmns.cli import main

P = 2**61 - 1
OPENING = f"""!f = !modarith.elem<{P}>
!s = !modarith.secret<61>
!b = !modarith.secret<1>
func.func @f(%a: !f, %b: !f) -> !f {{
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c3 = arith.constant 3 : i64
  %integer = modarith.decode %a : !f -> !s
  %odd = modarith.bits %integer from 0 : !s -> !b
"""
MASK = "%mask = modarith.to_mask %odd : !b\n%set = arith.cmpi ne, %mask, %c0 : i64\n"


def doubling(end, step="%c1"):
    return f"""%r = scf.for %i = %c0 to {end} step {step} iter_args(%v = %a) -> (!f) : i64 {{
      %w = modarith.add %v, %v : !f
      scf.yield %w : !f
    }}"""


def written(directory, body):
    (directory / "f.mlir").write_text(f"{OPENING}{body}\nreturn %r : !f\n}}\n")
    return directory / "f.mlir"


# The results for a = 4 and a = 5, with b = 5.
RIGHT = {
    "a mask as control": (
        MASK + "%r = scf.if %set -> !f {\n%w = modarith.mul %a, %b : !f\n"
        "scf.yield %w : !f\n} else {\nscf.yield %a : !f\n}",
        [4, 25],
    ),
    "a shifted mask": (
        MASK + "%high = arith.shrui %mask, %c1 : i64\n%bit = modarith.from_mask %high : !b\n"
        "%r = modarith.select %bit, %b, %a : !b, !f",
        [4, 5],
    ),
    "division": ("%n = arith.divui %c3, %c1 : i64\n" + doubling("%n"), [32, 40]),
    "an array written on both sides": (
        MASK + "%p = modarith.alloca 1 of !f\nscf.if %set {\nmodarith.store %a, %p : !f\n} else {\n"
        "modarith.store %b, %p : !f\n}\n%r = modarith.load %p : !f",
        [5, 5],
    ),
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_file_gives_the_same_alone_and_in_a_batch(tmp_path, name):
    body, expected = RIGHT[name]
    f = pmns.compile(written(tmp_path, body), field=P, target=NATIVE[-1], only=["f"]).load().function("f")
    assert [f(4, 5), f(5, 5)] == expected
    assert f.batch([4, 5] * 5, 5).tolist() == expected * 5


# `>` marks the line to blame.
REFUSED = {
    "tensor<1xi64>. is not allowed": ">%c = arith.constant dense<4096> : tensor<1xi64>\n"
    "%r = modarith.select %c, %a, %b : tensor<1xi64>, !f",
    "at most 1048576 entries": f">%p = modarith.alloca {2**61} of !f\n"
    "modarith.store %a, %p : !f\n%r = modarith.load %p : !f",
    "step of a loop": ">" + doubling("%c3", "%c0"),
    "arith.floordivsi is not allowed": ">%n = arith.floordivsi %c3, %c1 : i64\n" + doubling("%n"),
    "arith.sitofp is not allowed": ">%x = arith.sitofp %c3 : i64 to f64\n%y = arith.remf %x, %x : f64\n"
    "%n = arith.fptosi %y : f64 to i64\n" + doubling("%n"),
    "i128. is not allowed": ">%x = arith.extui %c3 : i64 to i128\n%n = arith.trunci %x : i128 to i64\n"
    + doubling("%n"),
    "divisor is 0": ">%n = arith.remui %c3, %c0 : i64\n" + doubling("%n"),
    "divisor may be 0": MASK + ">%n = arith.divui %c3, %mask : i64\n" + doubling("%n"),
    "may wrap": ">%n = arith.subi %c1, %c3 overflow<nuw> : i64\n" + doubling("%n"),
    "use modarith.select": MASK + ">%r = arith.select %set, %a, %b : !f",
    "spread_lane is not allowed": ">%r = modarith.spread_lane %a[0] : !f",
    "read before it is written": MASK
    + "%p = modarith.alloca 1 of !f\nscf.if %set {\nmodarith.store %a, %p : !f\n}\n"
    ">%r = modarith.load %p : !f",
    "index 3 is outside an array of 2": "%p = modarith.alloca 2 of !f\n"
    "%q = modarith.advance %p by %c3 of !f\n"
    ">modarith.store %a, %q : !f\n%r = modarith.load %p : !f",
    "holds elements, not secrets": "%p = modarith.alloca 2 of !f\n>modarith.store %integer, %p : !s\n"
    "%r = modarith.load %p : !f",
    "scf.while is not allowed": "%yes = arith.constant true\n>%r = scf.while (%v = %a) : (!f) -> !f {\n"
    "scf.condition(%yes) %v : !f\n"
    "} do {\n^bb0(%v: !f):\nscf.yield %v : !f\n}",
    "brackets are nested more than 256": MASK + ">" + "scf.if %set { " * 5000 + "} " * 5000,
    "nested more than 64": MASK + ">" + "scf.if %set { " * 70 + "} " * 70 + "\n" + doubling("%c1"),
    "more than 5000 digits": f">%r = modarith.constant {'7' * 10**6} : !f",
    "at most 16384 bits": ">%u = modarith.bits %integer from 0 : !s -> !modarith.secret<65536>\n"
    "%t = modarith.int_add %u, %u : !modarith.secret<65536>\n" + doubling("%c1"),
}


@pytest.mark.parametrize("message", REFUSED)
def test_the_rest_is_refused_at_its_line(tmp_path, capsys, message):
    before, after = re.split("^>", REFUSED[message], flags=re.M)
    path, line = written(tmp_path, before + after), (OPENING + before).count("\n") + 1
    assert main(["compile", str(path), "--field", str(P), "-o", str(tmp_path / "out")]) == 2
    assert re.fullmatch(rf"pmns: error: {path}:{line}:(\d+:)? .*{message}.*\n", capsys.readouterr().err)
    assert not (tmp_path / "out").exists()


def test_a_long_chain_of_calls_is_refused(tmp_path):
    links = "".join(
        f"func.func private @g{n}(%a: !f) -> !f {{\n"
        f"%r = func.call @g{n + 1}(%a) : (!f) -> !f\nreturn %r : !f\n}}\n"
        for n in range(200)
    )
    path = written(tmp_path, "%r = func.call @g0(%a) : (!f) -> !f")
    path.write_text(f"{path.read_text()}{links}func.func private @g200(%a: !f) -> !f {{ return %a : !f }}")
    with pytest.raises(pmns.InputError, match="calls are nested more than 90 deep"):
        pmns.compile(path, field=P)


def test_attributes_for_llvm_change_nothing(tmp_path):
    plain = f"""!f = !modarith.elem<{P}>
        func.func private @g(%a: !f, %b: !f) -> !f {{
          %r = modarith.mul %a, %b : !f
          return %r : !f
        }}
        func.func @f(%a: !f, %b: !f) -> !f {{
          %r = func.call @g(%a, %b) : (!f, !f) -> !f
          return %r : !f
        }}"""
    marked = (
        plain.replace("%a: !f", "%a: !f {llvm.byval = i8}")
        .replace("-> !f {", '-> !f attributes {passthrough = ["naked"], llvm.emit_c_interface} {')
        .replace("@g(%a, %b)", "@g(%a, %b) {CConv = #llvm.cconv<fastcc>}")
    )
    (tmp_path / "f.mlir").write_text(marked)
    build = pmns.compile(tmp_path / "f.mlir", target=NATIVE[-1], only=["f"])
    assert not re.search("byval|naked|c_interface|fastcc", build.ir())
    assert build.load().function("f")(6, 7) == 42
