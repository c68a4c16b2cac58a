"""Spellings of numbers and primes, and the reading of text and JSON files."""

import random
from pathlib import Path

import pytest
from pmns.base.errors import InputError
from pmns.base.numbers import parse_integer, parse_residue, require_prime
from pmns.base.textfile import MAX_FILE_BYTES, read_json, read_text
from pmns.curves import parse_modulus

P25519 = 2**255 - 19
P256 = 2**256 - 2**224 + 2**192 + 2**96 - 1


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (" 65537\n", 65537),
        ("0", 0),
        ("1_000", 1000),
        ("-0x1F", -31),
        ("0b101", 5),
        ("2^255 - 19", P25519),
        ("2**255-19", P25519),
        ("2²⁵⁵\u00a0−\u00a019", P25519),
        ("2^{255} – 19", P25519),
        ("15*(1<<27)+1", 2013265921),
        (r"15 \cdot 2^27 + 1", 2013265921),
        ("3×5·7", 105),
        ("-2^2", -4),
        ("(2^127+1)/3", (2**127 + 1) // 3),
        ("2^(2^4)+1", 65537),
        ("１２", 12),
        ("01:00:01", 65537),
        ("00:ff:ff:\n    00:01", 0xFFFF0001),
        ("ff 01", 0xFF01),
        ("0xFFFFFFFF 00000001", 2**64 - 2**32 + 1),
        ("FFFFFFFF 00000001", 2**64 - 2**32 + 1),
        (f"{P256:x}", P256),
        ("2^8191", 2**8191),
        ("(2^255 - 19) >> 3", P25519 >> 3),
        ("-7/2 // 1", -4),
        ("2^{2^{3}}", 256),
        (r"3\times5", 15),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_spellings(text, value):
    assert parse_integer(text, "n") == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "number is missing"),
        ("2^", "number is missing"),
        ("(1+2", "never closed"),
        ("(2 x)", "expected an operator"),
        ("2(3)", "expected an operator"),
        ("1.5", "expected an operator"),
        ("1e9", "begins with 0x"),
        ("__import__", "not a number"),
        ("\udc80", "not a number"),
        ("017", "leading zeros"),
        ("12 34", "decimal or hex"),
        ("1,000", "decimal or hex"),
        ("2^2^5", "ambiguous"),
        ("1<<255 - 19", "ambiguous"),
        ("1 + 1<<8", "ambiguous"),
        ("1<<-1", "negative"),
        ("7/2", "not an integer"),
        ("4^(1/2)", "exponent is not an integer"),
        ("1//0", "divides by zero"),
        ("2^2_1", "subscript"),
        ("2^{3)", "expected an operator"),
        ("p", "not a number"),
        ("1/0", "divides by zero"),
        ("2^8192", "8192 bits"),
        ("9^(9^99)", "8192 bits"),
        ("1<<(2^100)", "8192 bits"),
        ("9" * 5000, "8192 bits"),
        ("0x" + "f" * 5000, "8192 bits"),
        ("1+" * 6000, "limit of 10000"),
        ("(" * 3000, "nested deeper"),
    ],
    ids=lambda text: ascii(text[:16]),
)
def test_refused_spellings(text, cause):
    with pytest.raises(InputError, match=f"^n: .*{cause}") as caught:
        parse_integer(text, "n")
    assert len(str(caught.value).encode()) < 250


def test_whatever_is_accepted_has_its_python_value():
    rng, accepted = random.Random(1), 0
    pieces = ["2", "3", "0x1f", "7", "+", "-", "*", "**", "<<", ">>", "(", ")"]
    for _ in range(12_000):
        text = " ".join(rng.choices(pieces, k=rng.randrange(1, 8)))
        try:
            value = parse_integer(text, "n")
        except InputError:
            continue
        if any(piece in text for piece in "+-*<>("):
            assert value == pytest.approx(eval(text)) if "-" in text else value == eval(text), text
            accepted += 1
    assert accepted > 200


def test_residues():
    assert parse_residue("-3", 13, "a") == parse_residue("p - 3", 13, "a") == 10
    assert parse_residue("-10240/10241", P25519, "d") * 10241 % P25519 == P25519 - 10240
    assert parse_residue("2^-1", 13, "half") == 7
    with pytest.raises(InputError, match=r"--const a: the denominator"):
        parse_residue("1/26", 13, "--const a")
    with pytest.raises(InputError, match=r"--const a: cannot read `x`"):
        parse_residue("x", 13, "--const a")


def test_primality_agrees_with_trial_division():
    for n in range(-3, 1200):
        if n > 2 and all(n % f for f in range(2, n)):
            require_prime(n, "p")
        else:
            with pytest.raises(InputError, match="prime"):
                require_prime(n, "p")


@pytest.mark.parametrize(
    "text", ["1", "2", "9", "-9", "561", "2^250*3^159", "3825123056546413051", "2^4423-1", "-2^4000"]
)
def test_refused_moduli(text):
    with pytest.raises(InputError, match="prime"):
        parse_modulus(text)


def test_moduli_by_name():
    assert parse_modulus("3") == 3
    assert parse_modulus("2^3217-1") == 2**3217 - 1
    assert parse_modulus("ed25519") == parse_modulus("X25519") == P25519
    assert parse_modulus("P–256") == parse_modulus(f"{P256:x}") == P256
    assert parse_modulus("BLS12-381.order") == parse_modulus("JubJub")
    assert parse_modulus("kss16-330").bit_length() == 330
    with pytest.raises(InputError, match="Did you mean `brainpoolP256r1`"):
        parse_modulus("brainpol256r1")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff", "\ufeff\ufeff"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_encodings_and_line_ends(tmp_path, encoding, mark, end):
    path = tmp_path / "a file"
    path.write_bytes(f"{mark}x²{end}{end}y".encode(encoding))
    assert read_text(path) == "x²\n\ny"


def test_utf32(tmp_path):
    (tmp_path / "f").write_text("x²", encoding="utf-32")
    assert read_text(tmp_path / "f") == "x²"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"{\r\n\xb2}", r"f:2: byte 0xb2 is not valid UTF-8"),
        (b"\xef\xbb\xbf{\n\xb2}", r"f:2: byte 0xb2 is not valid UTF-8"),
        (b"\xfe\xff\0\n\xdc\0", r"f:2: byte 0xdc is not valid UTF-16"),
        (b"\xff\xfe{\0}", r"f:1: .* not valid UTF-16"),
        (b"\x7fELF\0", r"f:1: .*not a text file"),
        (b" " * (MAX_FILE_BYTES + 1), "limit of 4 MiB"),
        (b"", "f:1:1: not valid JSON: the file is empty"),
        (b"```json\n{}\n```", "f:1:1: .*Markdown fence"),
        (b'{\n  // p\n"a": 1}', "f:2:3: .*no comments"),
        (b'{\n"a": 1,\n}', "f:[23]:.*not valid JSON.*comma"),
        (b'{"a": {"a": 1},\n "a": 2}', "f:2:2: .*appears twice"),
        (b"[\nNaN]", "f:2:1: .*not a number"),
        (b"[" * 100_000, "f:1:65: .*nested deeper"),
        (b"9" * 5000, "f:1:1: .*5000 digits"),
    ],
    ids=range(14),
)
def test_refused_files(tmp_path, data, message):
    (tmp_path / "f").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_json(tmp_path / "f")


def test_unreadable_paths(tmp_path):
    cases = {
        tmp_path: "is a directory",
        tmp_path / "absent": "no such file",
        tmp_path / ("x" * 5000): "cannot be read",
        Path("a\0b"): "not a valid path",
    }
    for path, cause in cases.items():
        with pytest.raises(InputError, match=cause):
            read_text(path)


def test_json_strings_may_look_like_structure(tmp_path):
    (tmp_path / "f").write_text('{"a": "NaN [\\" {", "b": [{"a": 1}, {"a": 2}]}', encoding="utf-16")
    assert read_json(tmp_path / "f") == {"a": 'NaN [" {', "b": [{"a": 1}, {"a": 2}]}
