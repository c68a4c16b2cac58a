"""A pairing in words, for the header and the crate."""

from collections.abc import Iterator

from pmns.abi.manifest import PairingEntry


def _element(pair: tuple[int, int]) -> str:
    return f"{pair[0]:#x} + {pair[1]:#x} u"


def xi(entry: PairingEntry) -> str:
    k, m = entry.xi
    return f"{k} + " * bool(k) + f"{m} " * (m != 1) + "u"


def family(entry: PairingEntry) -> str:
    return f"{entry.family.upper()} with the seed {entry.seed:#x}"


def numbers(entry: PairingEntry) -> Iterator[str]:
    """Lines that are meant to be copied."""
    yield f"pairing: {family(entry)}"
    yield f"G2: on the {entry.twist} twist, y^2 = x^3 + b {'/' if entry.twist == 'D' else '*'} ({xi(entry)})"
    yield f"  cofactor = {entry.g2.cofactor:#x}"
    yield from (f"  G{axis} = {_element(pair)}" for axis, pair in zip("xy", entry.g2.generator, strict=True))


def g2(entry: PairingEntry) -> str:
    return (
        f"G2 lies over Fp2 = Fp[u]/(u^2 + {-entry.beta}). Its points are affine x || y, and each of those is "
        "c0 || c1,\nfor c0 + c1 u. Both are big-endian. All zero bytes are the point at infinity."
    )


def gt(entry: PairingEntry) -> str:
    value = "the optimal ate pairing" if entry.power == 1 else "the cube of the optimal ate pairing"
    return (
        f"A gt is {value}, in Fp12 = Fp6[w]/(w^2 - v) over Fp6 = Fp2[v]/(v^3 - ({xi(entry)})).\n"
        "It is the coefficients of 1, v, v^2, w, v w and v^2 w, each as c0 || c1.\n"
        "The pairing's functions take all zero bytes for the point at infinity in G1 too."
    )
