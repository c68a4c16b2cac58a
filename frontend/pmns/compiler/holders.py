"""Which fields get a number system.

PAFF holds an extension whole. Any other representation holds it split, as coefficients in GF(p), so all
split extensions of one prime share the system of GF(p).
"""

from collections.abc import Iterable

from pmns import representations
from pmns.base.errors import InputError
from pmns.base.fields import MAX_SPLIT_DEGREE, Field


def holder(field: Field, representation: str) -> Field:
    """The field that needs a system, if this one is to be in that value of `--repr`."""
    if representation == "auto":
        return field if field.is_word_sized else field.base
    return field if representations.named(representation).takes_extensions else field.base


def require_degree(degree: int, representation: str) -> None:
    if degree > MAX_SPLIT_DEGREE and representation not in (
        "auto",
        *(able := representations.for_extensions()),
    ):
        raise InputError(
            f"--repr {representation} takes a --degree up to {MAX_SPLIT_DEGREE}, not {degree}: "
            f"a longer one needs --repr {' or '.join(able)}"
        )


def of_others(
    own: Field, representation: str, others: Iterable[tuple[Field, str]]
) -> tuple[tuple[Field, str], ...]:
    """The fields that need a system besides that of `own`, each with its value of `--repr`."""
    own_holder = holder(own, representation)
    found = {own_holder: representation}
    for field, wanted in others:
        # A subfield of a split field, or another extension of its prime, is split too.
        is_akin = own != own_holder == field.base and wanted == "auto" and field.degree <= MAX_SPLIT_DEGREE
        held = own_holder if is_akin else holder(field, wanted)
        if held != field and field.degree > MAX_SPLIT_DEGREE:
            raise InputError(
                f"other_fields: {wanted} holds degrees up to {MAX_SPLIT_DEGREE}, and so not {field}"
            )
        if held == own_holder and wanted not in ("auto", representation):
            raise InputError(
                f"other_fields: {field} shares its number system with the field being compiled: "
                f"give representation={wanted!r} too"
            )
        if (earlier := found.setdefault(held, wanted)) == "auto":
            found[held] = wanted
        elif wanted not in ("auto", earlier):
            raise InputError(
                f"other_fields: {held} and its extensions cannot be in both {earlier} and {wanted}"
            )
    return tuple((field, wanted) for field, wanted in found.items() if field != own_holder)
