"""RNS parameter sets: bases of pseudo-Mersenne moduli, for Montgomery's reduction or for SBMM."""

import itertools
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar

from flint import fmpz

from pmns.base.errors import InputError
from pmns.base.numbers import MAX_MODULUS_BITS
from pmns.ir.attributes import FORMAT, derive
from pmns.representations.progress import progress

EXTENSIONS = ("bajard_imbert", "kawamura", "shenoy_kumaresan", "mixed_radix")
DEFAULT_EXTENSIONS = ("bajard_imbert", "kawamura")
WIDTHS = {64: 52, 52: 52, 32: 28}
"""For each width of multiplier. At 28 bits, 256 products add up within a word."""
MAX_PROVED_BITS = 2048
"""Past this a proof of primality takes hours."""


@dataclass(frozen=True)
class RNS:
    dialect: ClassVar[str] = "rns"
    uses_doubles: ClassVar[bool] = False

    p: int
    width: int
    first: tuple[int, ...]
    """The c of each modulus 2^width - c."""
    second: tuple[int, ...]
    extensions: tuple[str, ...]
    """Empty for SBMM."""

    def checked(self) -> "RNS":
        if self.extensions and (len(self.extensions) != 2 or not set(self.extensions) <= set(EXTENSIONS)):
            raise InputError(f"the extensions must be two of {', '.join(EXTENSIONS)}")
        derive(self.attribute)
        return self

    @property
    def representation(self) -> str:
        return "rns" if self.extensions else "sbmm"

    @property
    def n(self) -> int:
        """The channels in which a reduction starts."""
        return len(self.first)

    @property
    def is_scalar(self) -> bool:
        return self.width > 32 and self.width != 52

    @property
    def attribute(self) -> str:
        reduction = f"montgomery({', '.join(self.extensions)})" if self.extensions else "sbmm"
        bases = f"first = {list(self.first)}, second = {list(self.second)}"
        return f"#rns.system<p = {self.p}, width = {self.width}, {bases}, {reduction}>"

    def __str__(self) -> str:
        moduli = f"{len(self.first)} + {len(self.second)} moduli of {self.width} bits"
        return f"RNS, {moduli}, {' then '.join(self.extensions)}" if self.extensions else f"SBMM, {moduli}"

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "representation": self.representation,
            "p": str(self.p),
            "n": self.n,
            "width": self.width,
            "first": list(self.first),
            "second": list(self.second),
            "extensions": list(self.extensions),
            **derive(self.attribute),
        }


def _offsets(width: int) -> range:
    return range(1, 1 << min(width // 2, 16), 2)


def _coprime(width: int, taken: int) -> Iterator[int]:
    """The least offsets whose moduli are prime to `taken` and to one another."""
    for offset in _offsets(width):
        if math.gcd(taken, (1 << width) - offset) == 1:
            taken *= (1 << width) - offset
            yield offset


def _system(p: int, width: int, n: int, extensions: tuple[str, ...]) -> RNS:
    offsets = tuple(itertools.islice(_coprime(width, p), 2 * n + (extensions[-1] == "shenoy_kumaresan")))
    return RNS(p, width, offsets[:n], offsets[n:], extensions).checked()


def smallest(p: int, width: int, extensions: tuple[str, ...] = DEFAULT_EXTENSIONS) -> RNS:
    """The fewest moduli of that width that the compiler accepts."""
    least = p.bit_length() // width + 1
    for n in (least, least + 1):
        with suppress(InputError):
            return _system(p, width, n, extensions)
    return _system(p, width, least + 2, extensions)


def candidates(p: int, multiplier_bits: int, extensions: tuple[str, ...] = DEFAULT_EXTENSIONS) -> list[RNS]:
    """The smallest bases, and those with one channel more, which is more budget."""
    least = smallest(p, WIDTHS[multiplier_bits], extensions)
    return [least, _system(p, least.width, least.n + 1, extensions)]


def _factor(product: int, width: int) -> tuple[int, ...] | None:
    """Offsets of pairwise coprime moduli with that product, if there are any."""
    divisors = [offset for offset in _offsets(width) if product % ((1 << width) - offset) == 0]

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


def _single_base(p: int, width: int, first: tuple[int, ...]) -> RNS:
    """The second base has one channel more, which is also Compress's m_gamma."""
    second = itertools.islice(_coprime(width, p * (p + 2)), len(first) + 1)
    return RNS(p, width, first, tuple(second), ()).checked()


@cache
def recover(p: int) -> RNS:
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


def find_prime(bits: int, multiplier_bits: int) -> RNS:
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
    pool = list(itertools.islice(_coprime(width, 1), 2 * count + 200))
    with progress(f"searching for a prime of {2 * count * width} bits") as report:
        for tried, first in enumerate(itertools.combinations(pool, count)):
            report(f"{tried} candidates")
            p = fmpz(math.prod((1 << width) - offset for offset in first) ** 2 - 2)
            if p.is_probable_prime() and p.is_prime():
                return _single_base(int(p), width, first)
    raise InputError(f"no base of {count} moduli of {width} bits gives a prime: try other --bits")
