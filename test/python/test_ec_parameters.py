"""Curves in PEM and DER, as the `openssl` command writes them."""

import base64
import hashlib
import json
import re
import shutil
import subprocess
from dataclasses import replace
from functools import cache

import pytest
from asn1crypto import core, keys, pem
from curve_oracle import OK, Api, Oracle
from harness import compile_only, load
from pmns import curves
from pmns.base.errors import InputError
from pmns.cli import main
from pmns.curves import Curve, parse_modulus

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="needs the openssl command")

# SEC 2, version 1.0, section 2.2.1.
SECP112R1 = Curve(
    name="mine",
    form="weierstrass",
    p=0xDB7C2ABF62E35E668076BEAD208B,
    a=0xDB7C2ABF62E35E668076BEAD2088,
    b=0x659EF8BA043916EEDE8911702B22,
    order=0xDB7C2ABF62E35E7628DFAC6561C5,
    cofactor=1,
    generator=(0x09487239995A5EE76B55F9C2F098, 0xA89CE5AF8724C0A23E0E0FF77500),
    encoding="sec1",
    rfc7748=None,
)
EXPLICIT = "ecparam -name secp112r1 -param_enc explicit"
NAMED = "ecparam -name prime256v1"


@cache
def openssl(command, given=b""):
    return subprocess.run(["openssl", *command.split()], input=given, capture_output=True, check=True).stdout


@pytest.fixture
def save(tmp_path):
    def write(content, name="mine.pem"):
        (tmp_path / name).write_bytes(content)
        return str(tmp_path / name)

    return write


def edited(command, **changes):
    """Explicit parameters in DER, with other fields."""
    fields = keys.SpecifiedECDomain.load(openssl(f"{command} -outform DER")).native
    return keys.SpecifiedECDomain(fields | changes).dump()


@pytest.mark.parametrize("form", ["PEM", "DER"])
@pytest.mark.parametrize(
    "options",
    ["", "-text", "-genkey", "-genkey -noout", "-no_seed", "-conv_form compressed", "-conv_form hybrid"],
)
def test_every_way_of_writing_a_curve(save, options, form):
    def read(command):
        return curves.load(save(openssl(f"{command} {options} -outform {form}"), f"mine.{form}"))

    assert read(EXPLICIT) == SECP112R1
    assert read(NAMED) == read(f"{NAMED} -param_enc explicit") == curves.load("P-256")
    assert read("ecparam -name SM2") == curves.load("SM2")


@pytest.mark.sweep
def test_every_curve_of_openssl(save):
    listed = re.findall(r"^  ([\w-]+) *:", openssl("ecparam -list_curves").decode(), re.M)
    assert len(listed) > 20
    for name in listed:
        text = openssl(f"ecparam -name {name} -param_enc explicit -text")
        if b"prime-field" not in text:
            with pytest.raises(InputError, match="over a binary field"):
                curves.load(save(text))
            continue
        curve, digits = curves.load(save(text)), re.sub(r"[:\s]", "", text.decode())
        assert f"{curve.p:x}A" in digits and f"{curve.order:x}Cofactor{curve.cofactor}(" in digits
        if curve.name != "mine" and not name.startswith("wap-"):
            assert curves.load(save(openssl(f"ecparam -name {name}"))) == curves.load(name) == curve


def test_the_compiled_curve_agrees_with_openssl(save):
    text = openssl(f"{EXPLICIT} -genkey")
    key = keys.ECPrivateKey.load(list(pem.unarmor(text, multiple=True))[1][2]).native
    api = Api(load({"scalarmult_base"}, curve=save(text), representation="mont"))
    assert api("scalarmult_base", api.scalar(key["private_key"])) == (OK, key["public_key"][1:])
    assert api("scalarmult_base", api.scalar(5)) == api.outcome(
        Oracle(SECP112R1).multiply(5, SECP112R1.generator)
    )


def test_an_ed448_public_key_is_that_of_openssl(save):
    """RFC 8032, section 5.2.5. In DER, each key is the last 57 bytes."""
    private = openssl("genpkey -algorithm ED448 -outform DER")
    public = openssl("pkey -inform DER -pubout -outform DER", private)
    scalar = int.from_bytes(hashlib.shake_256(private[-57:]).digest(56), "little") & ~3 | 1 << 447
    api = Api(load({"scalarmult_base", "compress"}, curve=save(public), representation="mont"))
    assert api("compress", api("scalarmult_base", api.scalar(scalar))[1], size=57) == (OK, public[-57:])


@pytest.mark.parametrize("options", ["", "-pubout", "-outform DER", "-pubout -outform DER"])
@pytest.mark.parametrize(
    ("algorithm", "name"),
    [("EC -pkeyopt ec_paramgen_curve:P-224", "P-224"), ("ED448", "Ed448"), ("X25519", "Curve25519")],
)
def test_keys(save, algorithm, name, options):
    key = openssl(f"pkey {options}", openssl(f"genpkey -algorithm {algorithm}"))
    assert curves.load(save(key, "server.key")) == curves.load(name)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_pem_as_windows_and_mail_leave_it(save, encoding):
    lines = ["Voilà:", "", *(f"  {line} " for line in openssl(EXPLICIT).decode().splitlines()), "Bye"]
    assert curves.load(save("\r\n".join(lines).encode(encoding))) == SECP112R1


def test_the_cofactor_is_optional(save):
    assert curves.load(save(edited(EXPLICIT, cofactor=None))) == SECP112R1
    command = "ecparam -name secp112r2 -param_enc explicit"
    assert curves.load(save(edited(command, cofactor=None))).cofactor == 4


def test_the_content_decides_not_the_suffix(save):
    for name in ("mine", "mine.txt", "mine.der", "mine.json"):
        assert curves.load(save(openssl(EXPLICIT), name)) == SECP112R1
        assert curves.load(save(openssl(f"{EXPLICIT} -outform DER"), name)) == SECP112R1
    path = save(openssl(EXPLICIT))
    assert (parse_modulus(path), parse_modulus(f"{path}.order")) == (SECP112R1.p, SECP112R1.order)


def test_a_name_of_the_catalogue_is_never_a_file(save, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(openssl(EXPLICIT), "SM2")
    assert curves.load("SM2").p.bit_length() == 256
    assert curves.load("./SM2") == replace(SECP112R1, name="SM2")
    assert curves.without_directory(str(tmp_path / "SM2")) == "./SM2"


def test_the_recorded_command_names_no_directory(save):
    built = compile_only(None, curve=save(openssl(EXPLICIT)), representation="mont", target="native")
    assert json.loads(built.files["mine.json"])["command"][2:4] == ["--curve", "mine.pem"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: openssl("ecparam -name sect233k1"), r"sect233k1 \(1.3.132.0.26\) is over a binary field"),
        (lambda: openssl("ecparam -name sect233k1 -param_enc explicit"), "over a binary field"),
        (lambda: openssl("ecparam -name secp112r1"), "`openssl ecparam -name secp112r1 -param_enc explicit`"),
        (lambda: core.ObjectIdentifier("1.2.3.4").dump(), "names its curve, 1.2.3.4, and the catalogue does"),
        (lambda: core.Null().dump(), "implicitlyCA"),
        (lambda: openssl("genpkey -algorithm RSA -pkeyopt rsa_keygen_bits:512"), "algorithm rsa"),
        (lambda: openssl("pkey -aes128 -passout pass:test", openssl(f"{NAMED} -genkey")), "is encrypted"),
        (lambda: openssl("ec -aes128 -passout pass:test", openssl(f"{NAMED} -genkey")), "is encrypted"),
        (lambda: pem.armor("CERTIFICATE", b"0"), "a `CERTIFICATE` block, but no EC PARAMETERS"),
        (lambda: openssl(NAMED) + openssl(EXPLICIT), "2 different curves"),
        (lambda: openssl(NAMED) + openssl(EXPLICIT)[:-40], "lacks its -----END line"),
        (lambda: openssl(EXPLICIT).replace(b"MIG", b"MI"), "base64"),
        (lambda: openssl(f"{EXPLICIT} -outform DER")[:-1], "cut short"),
        (lambda: openssl(f"{EXPLICIT} -text -noout"), "no curve file: expected JSON, DER, or PEM"),
        (lambda: b"\xfe\x01" * 9, "no curve file"),
        (lambda: b"", "is empty"),
        (lambda: edited(EXPLICIT, cofactor=2), "Hasse"),
        (lambda: edited(EXPLICIT, order=0, cofactor=None), "order of the subgroup must be an odd prime"),
        (lambda: edited(EXPLICIT, order=101, cofactor=None), "cofactor is missing"),
        (lambda: edited(EXPLICIT, base=b"\4" + bytes(28)), "generator is not on the curve"),
        (lambda: edited(EXPLICIT, base=b"\2" + b"\xff" * 14), "generator is not on the curve"),
        (lambda: edited(EXPLICIT, base=b"\0"), "not a point of 14-byte coordinates"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(save, capsys, tmp_path, content, cause):
    assert main(["compile", "--curve", save(content()), "-o", str(tmp_path / "out")]) == 2
    assert re.search(f"mine.pem: .*{cause}", capsys.readouterr().err)


def test_there_is_no_curve_to_pick(save):
    with pytest.raises(InputError, match="none to pick by name"):
        curves.load(save(openssl(NAMED), "mine.json") + ":P-256")


def damaged(der):
    """Each beginning of `der`, and `der` with each byte changed in several ways."""
    for i, byte in enumerate(der):
        yield der[:i]
        for other in (byte ^ 1, byte ^ 0x80, 0x06, len(der) - i - 1 & 0xFF):
            yield der[:i] + bytes([other]) + der[i + 1 :]


def outcome(spec):
    try:
        return curves.load(spec)
    except InputError as error:
        return str(error)


def test_damaged_parameters_never_give_another_curve(save):
    found = [outcome(save(der)) for der in damaged(openssl(f"{EXPLICIT} -outform DER"))]
    assert {each for each in found if isinstance(each, Curve)} == {SECP112R1}  # The seed is not used.


@pytest.mark.parametrize("wrap", ["ec -outform DER", "pkcs8 -topk8 -nocrypt -outform DER"])
def test_no_message_shows_the_private_key(save, wrap):
    """Two files that differ only in the secret get the same numbers in a message, whatever the damage."""
    der = openssl(wrap, openssl(f"{NAMED} -genkey -noout"))
    start = der.index(b"\2\1\1\4\x20") + 5
    first, second = (der[:start] + fill * 32 + der[start + 32 :] for fill in (b"\xd1", b"\xe2"))
    for ours, theirs in zip(damaged(first), damaged(second), strict=True):
        messages = {each for each in (outcome(save(ours)), outcome(save(theirs))) if isinstance(each, str)}
        assert len(messages) < 2 or not any(re.search(r"[\d`]", each.partition(": ")[2]) for each in messages)


def test_no_file_that_is_written_holds_the_private_key(save):
    text = openssl(f"{NAMED} -genkey")
    block = list(pem.unarmor(text, multiple=True))[1][2]
    secret = keys.ECPrivateKey.load(block)["private_key"].native
    built = compile_only({"compress"}, curve=save(text), representation="mont", target="native")
    written = b"".join(built.files.values()) + built.summary.encode()
    forms = secret.to_bytes(32, "big"), b"%x" % secret, b"%d" % secret, base64.b64encode(block)[12:44]
    assert not any(form in written for form in forms)
