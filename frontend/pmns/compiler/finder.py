"""The searches behind one function."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from pmns import representations
from pmns.base.errors import InputError
from pmns.base.fields import Field
from pmns.compiler.holders import holder
from pmns.compiler.request import REPRESENTATIONS, extension_of, prime_of, require_choice
from pmns.representations.system import Needs, System

__all__ = ["System", "find_system"]

DEFAULT = "pmns"
"""What a search looks for, but for an extension of a word-sized prime."""
_EXTENSION_OPTIONS = frozenset({"degree", "nonresidue"})


def _takes(kind: type[System], option: str) -> bool:
    return option in _EXTENSION_OPTIONS or option in kind.search_options


def kind_for(
    representation: str,
    fields: Sequence[int | str],
    given: Collection[str],
    phi_bits: int | None,
    *,
    flags: bool,
) -> type[System]:
    """The representation that a search means, if it takes the given options.

    With `flags`, an error names them as the command line does.
    """
    require_choice("--repr" if flags else "representation", representation, REPRESENTATIONS)
    if representation == "auto":
        whole = _EXTENSION_OPTIONS & set(given) and all(
            Field(prime_of(each)).is_word_sized for each in fields
        )
        representation = representations.for_extensions()[0] if whole else DEFAULT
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
        representation: Any value of `--repr`. The default is pmns, or paff for a `degree` over a word.
        delta: For pmns, how many additions must be free before a product.
        phi_bits: The multiplier's width: 64 (default), 52 or 32; for pmns also 50 or 0, in doubles.
        extensions: For rns, the two base extensions, or `["lazy"]`.
        degree: The field is GF(p)[X]/(X^degree - nonresidue). But for paff, the set is then one for GF(p).
        nonresidue: By default the smallest that works, which for a prime above 2^64 may be negative.
    """
    options = {"delta": delta, "extensions": extensions, "degree": degree, "nonresidue": nonresidue}
    given = {name: value for name, value in options.items() if value is not None}
    return find(kind_for(representation, [field], given, phi_bits, flags=False), field, phi_bits, given)


def field_of(kind: type[System], field: int | str, given: Mapping[str, Any]) -> Field:
    p = prime_of(field)
    return Field(p, *extension_of(p, given.get("degree"), given.get("nonresidue"), kind.representation, None))


def find(kind: type[System], field: int | str, phi_bits: int | None, given: Mapping[str, Any]) -> System:
    held = holder(field_of(kind, field, given), kind.representation)
    return kind.find(
        Needs(held.p, held.degree, held.nonresidue),
        kind.multipliers[0] if phi_bits is None else phi_bits,
        given,
    )
