"""The module `ecdsa` and its tests."""

from collections.abc import Iterable, Iterator
from random import Random

from pmns.abi.manifest import Manifest
from pmns.curves import Curve
from pmns.emit.rust.tests import table
from pmns.emit.rust.text import source


def _answers(manifest: Manifest, curve: Curve, nonce_bytes: int) -> Iterator[str]:
    """The second key is 0, and the third nonce is."""
    rng, n, size = Random(3), curve.order, (curve.order.bit_length() + 7) // 8
    keys = [0 if i == 1 else rng.randrange(1, n) for i in range(8)]
    nonces = [bytes(nonce_bytes) if i == 2 else rng.randbytes(nonce_bytes) for i in range(8)]
    digests = [rng.randbytes(size + 3) for _ in range(8)]

    def r_of(k: int) -> int:
        point = curve.multiply(k % n, curve.generator)
        return point[0] % n if point else 0

    signatures, statuses, empty = [], [], []
    for key, nonce, digest in zip(keys, nonces, digests, strict=True):
        k, e = int.from_bytes(nonce), int.from_bytes(digest) >> 8 * len(digest) - n.bit_length()
        s = (e + r * key) * pow(k, -1, n) % n if (r := r_of(k)) and key else 0
        signatures.append((r if s else 0).to_bytes(size) + s.to_bytes(size))
        statuses.append("Status::" + ("OK" if s else "INFINITY" if key else "INVALID"))
        empty.append(bool(s) and r_of(r * key * pow(s, -1, n)) == r)
    points = (curve.multiply(key or 1, curve.generator) or () for key in keys)
    yield from ("//! Keys, nonces and digests, and their signatures.", "", "use crate::curve::Status;", "")
    yield f"pub const DIGEST_BYTES: usize = {size + 3};"
    yield from table("KEYS", (key.to_bytes(size) for key in keys))
    yield from table("PUBLIC_KEYS", map(manifest.reference_field().pack, points))
    yield from (*table("NONCES", nonces), *table("DIGESTS", digests), *table("SIGNATURES", signatures))
    yield f"pub const STATUSES: [Status; 8] = [{', '.join(statuses)}];"
    yield "/// Whether it is also a signature of the empty digest, as it may be on a tiny curve."
    yield f"pub const SIGNS_NOTHING: [bool; 8] = {str(empty).lower()};"


def files(manifest: Manifest) -> dict[str, Iterable[str]]:
    if not (manifest.curve and manifest.group("ecdsa") and (size := manifest.sizes.nonce_bytes)):
        return {}
    length = "/// The length of a nonce, which is reduced modulo the order."
    return {
        "src/ecdsa.rs": [source("ecdsa"), length, f"pub const NONCE_BYTES: usize = {size};"],
        "src/tests/ecdsa.rs": [source("test_ecdsa")],
        "src/tests/ecdsa_answers.rs": _answers(manifest, manifest.curve.over(manifest.p), size),
    }
