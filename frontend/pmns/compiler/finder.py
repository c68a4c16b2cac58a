"""The searches behind one function."""

from collections.abc import Sequence

from pmns.base.errors import InputError
from pmns.compiler.request import REPRESENTATIONS, extension_of, prime_of, require_choice
from pmns.representations import mont, paff, pmns, rns
from pmns.representations.systems import System

__all__ = ["System", "find_system"]


def find_system(
    field: int | str,
    representation: str = "auto",
    *,
    delta: int | None = None,
    phi_bits: int | None = None,
    extensions: Sequence[str] | None = None,
    degree: int | None = None,
    nonresidue: int | str | None = None,
) -> System:
    """What `pmns search --field` does. The result suits `compile(params=...)`, and has `to_json()`.

    Args:
        field: The prime, as an int or in any spelling of `--field`.
        representation: pmns, mont, rns, sbmm or paff. The default is pmns, or paff with a `degree`.
        delta: For pmns, how many additions must be free before a product.
        phi_bits: The multiplier's width: 64 (default), 52 or 32; for pmns also 0, which means doubles.
        extensions: For rns, the two base extensions.
        degree: For paff, the field is GF(p)[X]/(X^degree - nonresidue).
        nonresidue: By default the smallest that works.
    """
    require_choice("representation", representation, REPRESENTATIONS)
    kind = representation if representation != "auto" else "pmns" if degree is None else "paff"
    owners = {"delta": "pmns", "extensions": "rns", "degree": "paff", "nonresidue": "paff"}
    for (option, owner), value in zip(owners.items(), (delta, extensions, degree, nonresidue), strict=True):
        if value is not None and kind != owner:
            raise InputError(f"{option} goes with {owner}, not {kind}")
    p, width = prime_of(field), 64 if phi_bits is None else phi_bits
    if kind == "pmns":
        return pmns.smallest(p, width, delta or 0)
    if width not in (64, 52, 32):
        raise InputError(f"phi_bits must be 64, 52 or 32 for {kind}, not {width}")
    if kind == "rns":
        return rns.candidates(p, width, tuple(extensions or rns.DEFAULT_EXTENSIONS))[0]
    if kind == "paff":
        return paff.for_multiplier(p, *extension_of(p, degree, nonresidue, kind, None), width)
    return mont.candidates(p, width)[0] if kind == "mont" else rns.recover(p)
