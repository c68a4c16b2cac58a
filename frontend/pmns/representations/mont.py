"""Montgomery parameter sets."""

from contextlib import suppress

from pmns.base.errors import InputError
from pmns.representations.systems import Montgomery

NARROW_RADICES = range(24, 31)


def candidates(p: int, multiplier_bits: int) -> list[Montgomery]:
    """For a multiplier of 64, 52 or 32 bits, the fewest limbs first.

    Lazy limbs may do better with one more: R/p is their budget.
    """
    if multiplier_bits == 64:
        return [Montgomery(p, 64, -(-p.bit_length() // 64)).checked()]
    found = []
    for radix in [52] if multiplier_bits == 52 else NARROW_RADICES:
        least = -(-(p.bit_length() + 2) // radix)
        for n in (least, least + 1):
            with suppress(InputError):
                found.append(Montgomery(p, radix, n).checked())
    return sorted(found, key=lambda system: (system.n, system.radix))[: 2 if multiplier_bits == 52 else 3]
