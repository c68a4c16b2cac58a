"""The searches behind one function."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from pmns import representations
from pmns.base.errors import InputError
from pmns.compiler.request import REPRESENTATIONS, extension_of, prime_of, require_choice
from pmns.representations.system import Needs, System

__all__ = ["System", "find_system"]

DEFAULT = "pmns"
"""What a search looks for over a prime field."""
_EXTENSION_OPTIONS = frozenset({"degree", "nonresidue"})


def _takes(kind: type[System], option: str) -> bool:
    return kind.takes_extensions if option in _EXTENSION_OPTIONS else option in kind.search_options


def kind_for(
    representation: str, given: Collection[str], phi_bits: int | None, *, flags: bool
) -> type[System]:
    """The representation that a search means, if it takes the given options.

    With `flags`, an error names them as the command line does.
    """
    require_choice("--repr" if flags else "representation", representation, REPRESENTATIONS)
    if representation == "auto":
        representation = representations.for_extensions()[0] if _EXTENSION_OPTIONS & set(given) else DEFAULT
    kind = representations.named(representation)
    for option in given:
        if not _takes(kind, option):
            owners = " or ".join(n for n in representations.NAMES if _takes(representations.named(n), option))
            wanted = f"--{option} goes with --repr {owners}" if flags else f"{option} goes with {owners}"
            raise InputError(f"{wanted}, not {representation}")
    if phi_bits is not None and phi_bits not in kind.multipliers:
        *others, last = kind.multipliers
        allowed = f"{', '.join(map(str, others))} or {last}" if others else last
        option = "--phi" if flags else "phi_bits"
        raise InputError(f"{option} must be {allowed} for {representation}, not {phi_bits}")
    return kind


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
        representation: Any value of `--repr`. The default is pmns, or with a `degree` the one that takes it.
        delta: For pmns, how many additions must be free before a product.
        phi_bits: The multiplier's width: 64 (default), 52 or 32; for pmns also 50 or 0, in doubles.
        extensions: For rns, the two base extensions.
        degree: The field is GF(p)[X]/(X^degree - nonresidue).
        nonresidue: By default the smallest that works.
    """
    options = {"delta": delta, "extensions": extensions, "degree": degree, "nonresidue": nonresidue}
    given = {name: value for name, value in options.items() if value is not None}
    return find(kind_for(representation, given, phi_bits, flags=False), field, phi_bits, given)


def find(kind: type[System], field: int | str, phi_bits: int | None, given: Mapping[str, Any]) -> System:
    p = prime_of(field)
    extension = extension_of(p, given.get("degree"), given.get("nonresidue"), kind.representation, None)
    return kind.find(Needs(p, *extension), kind.multipliers[0] if phi_bits is None else phi_bits, given)
