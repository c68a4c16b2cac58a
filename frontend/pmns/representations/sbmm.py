"""Single base modular multiplication: RNS on two half-size integers, for a prime M^2 - 2."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from flint import fmpz

from pmns.base.errors import InputError
from pmns.base.numbers import MAX_MODULUS_BITS
from pmns.base.progress import progress
from pmns.ir.targets import Target
from pmns.representations.rns import RNS, BasesFile, all_offsets, coprime_offsets
from pmns.representations.schema import Integer, parse
from pmns.representations.system import Needs

MAX_PROVED_BITS = 2048
"""Past this a proof of primality takes hours."""


class _File(BasesFile):
    extra_bits: Integer = Integer(0)


@dataclass(frozen=True)
class SBMM(RNS):
    """M is the product of the first base."""

    representation = "sbmm"
    search_options = frozenset({"bits"})

    extensions: tuple[str, ...] = ()

    @classmethod
    def find(cls, needs: Needs, multiplier: int, options: Mapping[str, Any]) -> "SBMM":
        return recover(needs.p)

    @classmethod
    def offers(cls, needs: Needs, target: Target, count: int) -> list[RNS]:
        return [recover(needs.p)]

    @classmethod
    def competes(cls, needs: Needs, target: Target) -> bool:
        return False

    @classmethod
    def packed_offers(cls, needs: Needs, target: Target) -> list[RNS]:
        return []

    @classmethod
    def propose(cls, bits: int, multiplier: int | None) -> "SBMM":
        return find_prime(bits, multiplier or 52)

    @classmethod
    def read(cls, record: dict[str, Any], p: int) -> "SBMM":
        file = parse(record, _File)
        return cls(p, *file.bases(), extra_bits=int(file.extra_bits)).checked()

    @property
    def reduction(self) -> str:
        return f"sbmm(extra_bits = {self.extra_bits})" if self.extra_bits else "sbmm"

    def __str__(self) -> str:
        return f"SBMM, {self.moduli}" + f" and 2^{self.extra_bits}" * bool(self.extra_bits)

    def parameters(self) -> dict[str, Any]:
        return super().parameters() | ({"extra_bits": self.extra_bits} if self.extra_bits else {})


SYSTEM = SBMM


def _factor(product: int, width: int) -> tuple[int, ...] | None:
    """Offsets of pairwise coprime moduli with that product, if there are any."""
    divisors = [offset for offset in all_offsets(width) if product % ((1 << width) - offset) == 0]

    def search(rest: int, start: int) -> tuple[int, ...] | None:
        if rest == 1:
            return ()
        for i in range(start, len(divisors)):
            quotient, remainder = divmod(rest, modulus := (1 << width) - divisors[i])
            if (
                remainder == 0
                and math.gcd(quotient, modulus) == 1
                and (tail := search(quotient, i + 1)) is not None
            ):
                return divisors[i], *tail
        return None

    return search(product, 0)


def _single_base(p: int, width: int, first: tuple[int, ...]) -> SBMM:
    """The second base has one channel more, which is also Compress's m_gamma."""
    second = itertools.islice(coprime_offsets(width, p * (p + 2)), len(first) + 1)
    return SBMM(p, width, first, tuple(second)).checked()


@cache
def recover(p: int) -> SBMM:
    """The SBMM system of a prime M^2 - 2."""
    product = math.isqrt(p + 2)
    if product * product - 2 == p:
        for width in (52, 28, *range(32, 11, -1), *range(33, 65)):
            # Each modulus is within 2^(-width/2) of 2^width, so the product is just below a power of that.
            if -product.bit_length() % width <= 1 and (first := _factor(product, width)):
                return _single_base(p, width, first)
    raise InputError(
        "--repr sbmm needs a prime M^2 - 2, where M is a product of moduli 2^w - c: "
        f"`pmns search --repr sbmm --bits {p.bit_length()}` finds one"
    )


def with_extra_channel(p: int, bits: int) -> SBMM:
    """The same for hardware, where the last channel is a small one."""
    system = recover(p)
    return replace(system, second=system.second[:-1], extra_bits=bits).checked()


def find_prime(bits: int, multiplier_bits: int) -> SBMM:
    """A proved prime M^2 - 2 with as few bits as possible, from `bits` up."""
    if not 32 <= bits <= MAX_MODULUS_BITS:
        raise InputError(f"--bits must be from 32 to {MAX_MODULUS_BITS} for sbmm, not {bits}")
    if bits > MAX_PROVED_BITS:
        raise InputError(
            f"a prime of {bits} bits would take too long to prove: the limit is {MAX_PROVED_BITS}"
        )
    # Widths that vector multipliers take come first, unless 64 is asked for.
    widths = {64: range(33, 65), 52: [52, *range(16, 33)], 32: range(16, 33)}[multiplier_bits]
    width = min(widths, key=lambda w: (-bits % (2 * w), -w))
    count = -(-bits // (2 * width))
    pool = list(itertools.islice(coprime_offsets(width, 1), 2 * count + 200))
    with progress(f"searching for a prime of {2 * count * width} bits") as report:
        for tried, first in enumerate(itertools.combinations(pool, count)):
            report(f"{tried} candidates")
            p = fmpz(math.prod((1 << width) - offset for offset in first) ** 2 - 2)
            if p.is_probable_prime() and p.is_prime():
                return _single_base(int(p), width, first)
    raise InputError(f"no base of {count} moduli of {width} bits gives a prime: try other --bits")
