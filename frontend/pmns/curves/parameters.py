"""Read EC parameters (SEC 1, appendix C) in DER and PEM, alone or as a key carries them.

These files often hold a private key. So no message quotes the file or repeats one of asn1crypto's, which
may, and a key's secret field is never decoded.
"""

from dataclasses import replace
from typing import Any

from asn1crypto import core, keys, parser, pem  # type: ignore[import-untyped, unused-ignore]

from pmns.base.errors import InputError
from pmns.base.numbers import require_prime
from pmns.base.textfile import quote
from pmns.curves import samples
from pmns.curves.curve import Curve
from pmns.curves.known import catalogue
from pmns.curves.validation import require_field, validate

# What asn1crypto raises on bytes that do not have the expected structure.
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)
_MAX_OID_BYTES = 16
"""A longer one has a damaged length, and has swallowed what follows it."""
_BINARY_NAMES = ("sect", "c2")
_DAMAGED = "the file is damaged or cut short, or holds neither EC parameters nor an unencrypted key"
_PRIME_ONLY = "only curves over prime fields are supported"
# OpenSSL 3 writes SM2 in place of EC for that curve.
_PARAMETER_LABELS = ("EC PARAMETERS", "SM2 PARAMETERS")
_KEY_LABELS = ("EC PRIVATE KEY", "SM2 PRIVATE KEY", "PRIVATE KEY", "PUBLIC KEY")


def from_pem(text: str, name: str) -> Curve:
    """The curve of a PEM file's parameters or, if it has none, of its key."""
    lines = "\n".join(line.strip() for line in text.splitlines())
    try:
        blocks = list(pem.unarmor(lines.encode("ascii", "replace"), multiple=True))
    except ValueError:
        blocks = []
    if len(blocks) < max(1, lines.count("\n-----BEGIN ") + lines.startswith("-----BEGIN ")):
        raise InputError("the PEM is damaged: a block lacks its -----END line, or its base64 is not valid")
    wanted = [der for label, _, der in blocks if label in _PARAMETER_LABELS]
    wanted = wanted or [der for label, headers, der in blocks if label in _KEY_LABELS and not headers]
    if not wanted:
        label, headers, _ = blocks[0]
        if headers or label.startswith("ENCRYPTED"):
            raise InputError("the key is encrypted: give its public key, from `openssl pkey -pubout`")
        raise InputError(f"the file holds a {quote(label)} block, but no EC PARAMETERS or EC key")
    found = {from_der(der, name) for der in wanted}
    if len(found) > 1:
        raise InputError(f"the file holds {len(found)} different curves: keep one")
    return found.pop()


def from_der(der: bytes, name: str) -> Curve:
    """A curve of the catalogue keeps its own name; any other gets `name`."""
    try:
        identifier = _identifier(der)
        value = identifier.native  # Parsing is lazy, and this finishes it.
    except _MALFORMED:
        raise InputError(_DAMAGED) from None
    if isinstance(identifier, keys.SpecifiedECDomain):
        return _explicit(value, name)
    if value is None:
        raise InputError("the file names no curve: its parameters are absent, or implicitlyCA")
    if not isinstance(identifier, core.ObjectIdentifier) or len(identifier.contents) > _MAX_OID_BYTES:
        raise InputError(_DAMAGED)
    return _named(identifier)


def _identifier(der: bytes) -> Any:
    """What says which curve it is. DER has no label, so the types of its first fields tell what it holds."""
    _, constructed, _, _, rest, _ = parser.parse(der, strict=True)
    shape: list[int] = []
    while constructed and rest and len(shape) < 3:
        shape.append(parser.parse(rest)[2])
        rest = rest[parser.peek(rest) :]
    match shape:
        case [core.Integer.tag, core.OctetString.tag, *_]:
            found = keys.ECPrivateKey.load(der)["parameters"]
        case [core.Integer.tag, core.Sequence.tag, core.OctetString.tag]:
            found = _of_algorithm(keys.PrivateKeyInfo.load(der)["private_key_algorithm"])
        case [core.Sequence.tag, core.BitString.tag]:
            found = _of_algorithm(keys.PublicKeyInfo.load(der)["algorithm"])
        case _:
            found = keys.ECDomainParameters.load(der)
    return found.chosen if isinstance(found, keys.ECDomainParameters) else found


def _of_algorithm(algorithm: Any) -> Any:
    """In RFC 8410 the algorithm itself stands for the curve."""
    return algorithm["parameters" if algorithm["algorithm"].native == "ec" else "algorithm"]


def _named(oid: Any) -> Curve:
    for entry in catalogue():
        if entry.curve and entry.oid == oid.dotted:
            return entry.curve
    called = oid.dotted if oid.native == oid.dotted else f"{oid.native} ({oid.dotted})"
    if not isinstance(oid, keys.NamedCurve):
        raise InputError(f"the key is for the algorithm {called}, which has no elliptic curve")
    if oid.native.startswith(_BINARY_NAMES):
        raise InputError(f"{called} is over a binary field; {_PRIME_ONLY}")
    raise InputError(
        f"the file only names its curve, {called}, and the catalogue does not have it: "
        f"give its numbers, as from `openssl ecparam -name {'NAME' if called == oid.dotted else oid.native} "
        "-param_enc explicit`"
    )


def _explicit(fields: dict[str, Any], name: str) -> Curve:
    kind, p = fields["field_id"]["field_type"], fields["field_id"]["parameters"]
    if kind != "prime_field":
        field = "a binary field" if kind == "characteristic_two_field" else "a field of unknown type"
        raise InputError(f"the curve is over {field}; {_PRIME_ONLY}")
    if not isinstance(p, int):
        raise InputError("the file is damaged: its field has no prime")
    require_field(p)
    a, b = (int.from_bytes(fields["curve"][key], "big") % p for key in "ab")
    order, cofactor = fields["order"], fields["cofactor"]
    require_prime(order, "the order of the subgroup")
    if not cofactor:
        # Optional, because a large order has only one multiple in the Hasse interval.
        if order**2 <= 16 * p:
            raise InputError("the cofactor is missing, and the order is too small to determine it")
        cofactor = (p + 1 + order // 2) // order
    curve = Curve(name, "weierstrass", p, a, b, order, cofactor, None, "sec1", None)
    curve = replace(curve, generator=_generator(curve, fields["base"]))
    validate(curve)
    known = (entry.curve for entry in catalogue() if entry.curve)
    return next((each for each in known if replace(each, name=name) == curve), curve)


def _generator(curve: Curve, data: bytes) -> tuple[int, int]:
    """From any of the forms of X9.62: compressed (2, 3), uncompressed (4) or hybrid (6, 7)."""
    size, tag = (curve.p.bit_length() + 7) // 8, data[0] if data else 0
    x, y = int.from_bytes(data[1 : 1 + size], "big"), int.from_bytes(data[1 + size :], "big")
    if tag in (2, 3) and len(data) == 1 + size:
        lifts = [point for point in samples.with_x(curve, x) if point[1] % 2 == tag % 2]
        return lifts[0] if lifts else (x, curve.p)  # Not on the curve, as validation will say.
    if tag in (4, 6 + y % 2) and len(data) == 1 + 2 * size:
        return x, y
    raise InputError(f"the generator is not a point of {size}-byte coordinates in a form of SEC 1")
