"""Kernels that work in several fields, each in a representation of its own."""

import platform
import random
import re
import shutil
import subprocess
from typing import Annotated

import pmns
import pytest
from harness import BYTES, MAIN_TARGETS, NATIVE, compile_only, load, run_cli, samples, swept
from pmns import InputError
from pmns.curves import parse_modulus
from pmns.library import invert, square_root
from pmns.trace import Array, Element, Field, Secret, each, function, kernel, prime_field, repeat, select

P = parse_modulus("P-256")
SCALARS = prime_field("P-256.order")
N = SCALARS.p
Scalar = Annotated[Secret, 256]
NEEDED = {"from_bytes", "to_bytes", "sign"}


@function
def cube(x):
    return x**3


@kernel
def sign(x: Element, z: Element, k: Scalar, key: Scalar) -> tuple[Element, Scalar]:
    """An affine x modulo p, and then (1 + r^3 key) / k modulo the order, as ECDSA would."""
    affine = cube(x) / z
    r, nonce, secret = (Element.reduce(each, SCALARS) for each in (affine.decode(), k, key))
    return affine, ((1 + cube(r) * secret) / nonce).decode()


def expected(x, z, k, key):
    affine = x**3 * pow(z, P - 2, P) % P
    return affine, (1 + affine**3 * key) * pow(k, N - 2, N) % N


def cases(count=16):
    rng = random.Random(1)
    scalars = [0, 1, N - 1, N, N + 1, 2**256 - 1, *samples(rng, N, count)]
    return [(*samples(rng, P, 2), rng.choice(scalars), rng.choice(scalars)) for _ in range(count)]


def check_values(library):
    compiled, rows = library.function("sign"), cases()
    wanted = [expected(*row) for row in rows]
    assert [compiled(*row) for row in rows] == wanted
    assert list(zip(*compiled.batch(*zip(*rows, strict=True)), strict=True)) == wanted


@pytest.mark.parametrize("target", MAIN_TARGETS)
def test_one_kernel_works_modulo_p_and_the_order(target):
    check_values(load(NEEDED, field=P, kernels=[sign], target=target))


AARCH64_DRIVER = """
#include "f.h"
static uint8_t in[4][8 * 32] = {ROWS}, out[4][8 * 32];
static void call(long number, long first, void *data, long size) {
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = first, x2 __asm__("x2") = size;
  register void *x1 __asm__("x1") = data;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
}
#define RUN(P, AT, TO)                                        \\
  {                                                           \\
    static P##fe x, z;                                        \\
    P##from_bytes(&x, in[0] + AT), P##from_bytes(&z, in[1] + AT); \\
    P##sign(&x, out[TO + 1] + AT, &x, &z, in[2] + AT, in[3] + AT); \\
    P##to_bytes(out[TO] + AT, &x);                            \\
  }
void _start(void) {
  for (int at = 0; at < 8 * 32; at += 32)
    RUN(f_, at, 0)
  RUN(f_x8_, 0, 2)
  call(64, 1, out, sizeof out), call(93, 0, 0, 0);
}
"""


@pytest.mark.skipif(platform.machine() == "aarch64" or not shutil.which("qemu-aarch64"), reason="needs QEMU")
def test_and_on_aarch64(tmp_path):
    def joined(column):
        return b"".join(value.to_bytes(32, "big") for value in column)

    rows = cases(8)
    compile_only(NEEDED, field=P, kernels=[sign], target="aarch64", name="f").write(tmp_path)
    table = ", ".join(f"{{{', '.join(map(str, joined(column)))}}}" for column in zip(*rows, strict=True))
    (tmp_path / "main.c").write_text(AARCH64_DRIVER.replace("ROWS", table))
    flags = ["--target=aarch64-linux-gnu", "-ffreestanding", "-nostdlib", "-static", "-fuse-ld=lld"]
    subprocess.run(["clang-19", *flags, "main.c", "f.o"], cwd=tmp_path, check=True)
    got = subprocess.run(["qemu-aarch64", tmp_path / "a.out"], capture_output=True, check=True).stdout
    assert got == 2 * b"".join(map(joined, zip(*(expected(*row) for row in rows), strict=True)))


@pytest.mark.parametrize(("own", "other"), [("pmns", "mont"), ("mont", "rns"), *swept(("rns", "pmns"))])
def test_each_field_has_its_own_representation(own, other, tmp_path):
    options = {"representation": own, "other_fields": {SCALARS: other}, "target": NATIVE[-1]}
    built = pmns.compile(field=P, kernels=[sign], only=["sign"], **options)
    for variant in (built.manifest["paths"][0][key] for key in ("x1", "x8")):
        assert variant["parameters"]["representation"] == own
        assert [(each["p"], each["representation"]) for each in variant["other_fields"]] == [(str(N), other)]
    assert f"and {SCALARS}: " in built.summary
    check_values(built.load())
    built.write(tmp_path)
    assert "other field" in run_cli("check", tmp_path)


def test_arrays_roots_and_an_extension_beside_a_prime_field():
    small, extension = Field(1009), Field(2**31 - 2**27 + 1, 4, 11)

    @function
    def total(base):
        return repeat(3, lambda i, value: value + Array.at(base, 3)[i], Element.of(0, small))

    @kernel
    def mixed(x: Element, k: Annotated[Secret, 128]) -> tuple[Element, Annotated[Secret, 128]]:
        table, weights = Array.elements(3, small), Array.constants([2, 3, 1004], small)
        y = Element.reduce(x.decode(), small)
        each(3, lambda i: table.__setitem__(i, y * weights[i] + 1))
        root, exists = square_root(y**2 * total(table.base))
        z = Element.encode(k.bits(0, extension.integer_bits), extension)
        one = (z * invert(z)).decode()
        return x + Element.reduce(select(exists, root**2, y.like(7)).decode()), one.bits(0, 128)

    options = {"representation": "mont", "other_fields": {small: "mont"}}
    compiled = load(BYTES | {"mixed"}, field=2**61 - 1, kernels=[mixed], **options).function("mixed")
    with pytest.raises(InputError, match=r"paff cannot hold GF\(1009\)"):
        pmns.compile(field=2**61 - 1, kernels=[mixed], other_fields={small: "paff"})
    assert pow(3, 504, 1009) == 1
    xs = [0, 5, 1008, 2**60 + 12345]
    wanted = [(x + 3 * x * x % 1009, int(x > 0)) for x in xs]
    assert [compiled(x, x << 32) for x in xs] == wanted
    assert list(zip(*compiled.batch(xs, [x << 32 for x in xs]), strict=True)) == wanted


def test_an_mlir_file_may_have_another_field(tmp_path):
    (tmp_path / "f.mlir").write_text("""
      !p = !modarith.elem<103>
      !q = !modarith.elem<101>
      func.func @f(%x: !p) -> !p {
        %0 = modarith.decode %x : !p -> !modarith.secret<7>
        %1 = modarith.encode %0 : !modarith.secret<7> -> !q
        %2 = modarith.square %1 : !q
        %3 = modarith.decode %2 : !q -> !modarith.secret<7>
        %4 = modarith.encode %3 : !modarith.secret<7> -> !p
        return %4 : !p
      }""")
    assert run_cli("run", tmp_path / "f.mlir", "--field", 103, "x0=50") == f"y0 = {50**2 % 101}\n"
    assert re.search(r"modarith.square .* 1\.0", run_cli("explain", tmp_path / "f.mlir", "--field", 103))


SMALL = Field(101)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (lambda x, y: x + y, "expected an element of GF(103), not of GF(101)"),
        (lambda x, y: y * x, "expected an element of GF(101), not of GF(103)"),
        (lambda x, y: x / y, "expected an element of GF(103), not of GF(101)"),
        (lambda x, y: x.equals(y), "expected an element of GF(103), not of GF(101)"),
        (lambda x, y: y, "expected an element of GF(103), not of GF(101)"),
        (lambda x, y: select(x.is_zero(), x, y), "must be in the same fields, not in GF(103) and GF(101)"),
        (lambda x, y: repeat(2, lambda *_: y, x), "must be in the same fields, not in GF(103) and GF(101)"),
        (lambda x, y: Array.elements(1).__setitem__(0, y), "this array holds values of type"),
        (lambda x, y: Element.of(1, 101), "expected a Field, not int"),
        (lambda x, y: Element.of(1, Field(100)), "must be an odd prime, but 100 is divisible by 2"),
        (lambda x, y: Element.of(1, Field("101")), "a field's p must be an int, not str"),
        (lambda x, y: Element.of(1, Field(101, 0)), "a field cannot have the degree 0"),
    ],
)
def test_mixing_two_fields_is_an_error(body, message):
    @kernel
    def wrong(x: Element) -> Element:
        return body(x, Element.reduce(x.decode(), SMALL))

    with pytest.raises(InputError, match=rf"test_fields\.py:\d+: .*{re.escape(message)}"):
        pmns.compile(field=103, kernels=[wrong])


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ({SMALL: "mont"}, r"no kernel works in GF\(101\)"),
        ({N: "mont"}, "int, which is no Field"),
        ({SCALARS: "abacus"}, "must be one of auto"),
        ({SCALARS: "paff"}, "needs a prime below"),
    ],
)
def test_a_wrong_choice_for_another_field(wanted, message):
    with pytest.raises(InputError, match=message):
        pmns.compile(field=P, kernels=[sign], other_fields=wanted)
