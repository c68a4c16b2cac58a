"""What the words of an `N_fe` mean in each representation, and which of them are extreme.

Between functions an element may be in any form within its system's reduced bound. Few of those forms come
out of `from_bytes`, so the tests write the words themselves.
"""

import itertools
import math
import operator
import struct
from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random

from pmns.ir.attributes import layout
from pmns.representations.rns import RNS
from pmns.representations.systems import PAFF, PMNS, Montgomery, System

Words = tuple[int, ...]


def near_ends(rng: Random, low: int, high: int) -> int:
    """Mostly an end of the range, its neighbour or zero; else a power of two, or any value."""
    power = rng.choice((-1, 1) if low < 0 else (1,)) << rng.randrange(max(high.bit_length(), 1))
    choices = (low, low, high, high, high, low + 1, high - 1, 0, power, power - 1, rng.randint(low, high))
    return min(max(rng.choice(choices), low), high)


class Form(ABC):
    """The forms in which one number system holds elements."""

    code = "Q"
    """A word, for `struct`."""

    @abstractmethod
    def coefficients(self, words: Words) -> list[int] | None:
        """The element, from the lowest degree; None if the words are outside the reduced bound."""

    @abstractmethod
    def corners(self) -> list[Words]:
        """The few forms that meet the bounds exactly, and those of zero."""

    @abstractmethod
    def extreme(self, rng: Random) -> Words:
        """A random form, most of whose words are extreme."""


class Limbs(Form):
    """Montgomery's form: an integer up to `largest`, in carried limbs."""

    def __init__(self, system: Montgomery) -> None:
        self.p, self.radix, self.n = system.p, system.radix, system.n
        self.largest = (1 if system.is_scalar else 2) * self.p - 1
        self._ones, self._shifts = (1 << self.radix) - 1, range(0, self.radix * self.n, self.radix)
        self._unit = pow(2, -self.radix * self.n, self.p)
        half = 1 << self.radix // 2
        usual = [0, 0, 0, 1, 1, 2, half, half - 1, self._ones // 2, self._ones // 2 + 1, -1, -1, -1, -1, -2]
        self._choices = [
            [each & self._ones for each in (*usual, own, own, own - 1, own + 1, ~own, -own)]
            for own in self.split(self.p)
        ]

    def split(self, integer: int) -> Words:
        return tuple([integer >> shift & self._ones for shift in self._shifts])

    def coefficients(self, words: Words) -> list[int] | None:
        integer = sum(map(operator.lshift, words, self._shifts))
        return (
            [integer * self._unit % self.p] if integer <= self.largest and max(words) <= self._ones else None
        )

    def corners(self) -> list[Words]:
        top = (self.largest.bit_length() - 1) // self.radix * self.radix
        integers = [0, 1, self.largest, self.p - 1, self.p, 1 << top, (1 << top) - 1]
        integers.append((self.largest >> top << top) - 1)
        return [self.split(each) for each in dict.fromkeys(integers) if each <= self.largest]

    def pattern(self, rng: Random) -> int:
        """An integer of n extreme limbs, which may be too large. Carries run far where limbs repeat."""
        integer, word, change = 0, 0, rng.choice((0.15, 0.7))
        for shift, choices in zip(self._shifts, self._choices, strict=True):
            draw = rng.random()
            if draw < change / 7:
                word = rng.getrandbits(self.radix)
            elif draw < change or not shift:
                word = rng.choice(choices)
            integer |= word << shift
        return integer

    def cut(self, integer: int) -> int:
        """Within the bound: as many of its top limbs as it takes become those of the largest value."""
        for shift in reversed(self._shifts):
            if integer <= self.largest:
                break
            integer = self.largest >> shift << shift | integer & (1 << shift) - 1
        return integer

    def integer(self, rng: Random) -> int:
        mask = rng.choice((-1, (1 << self.largest.bit_length()) - 1))
        return self.cut(self.pattern(rng) & mask)

    def extreme(self, rng: Random) -> Words:
        return self.split(self.integer(rng))


class Polynomial(Form):
    """PMNS: signed coefficients, each with a bound of its own."""

    def __init__(self, system: PMNS) -> None:
        self.code = "d" if system.uses_doubles else "q"
        self._system, unit = system, pow(2, -system.phi_bits, system.p)
        self._weights = [pow(system.gamma, j, system.p) * unit % system.p for j in range(system.n)]

    def coefficients(self, words: Words) -> list[int] | None:
        if not all(
            abs(w) <= bound and w == int(w) for w, bound in zip(words, self._system.bounds, strict=True)
        ):
            return None
        return [sum(map(operator.mul, map(int, words), self._weights)) % self._system.p]

    def corners(self) -> list[Words]:
        bounds = self._system.bounds
        signs = [(0,), (1,), (-1,), (1, -1), (-1, 1)]
        zeros = [row for row in self._system.g[:2] if self.coefficients(row)]
        return [tuple(map(operator.mul, bounds, itertools.cycle(each))) for each in signs] + zeros

    def extreme(self, rng: Random) -> Words:
        if rng.random() < 0.5:  # A sum of products is largest at a vertex.
            return tuple(rng.choice((bound, -bound)) for bound in self._system.bounds)
        return tuple(near_ends(rng, -bound, bound) for bound in self._system.bounds)


class Residues(Form):
    """RNS: one signed integer, or SBMM's K and R, each by its residues in both bases."""

    def __init__(self, system: RNS) -> None:
        self._p, self._moduli = system.p, [(1 << system.width) - c for c in (*system.first, *system.second)]
        self._whole, first = math.prod(self._moduli), math.prod(self._moduli[: system.n])
        self._units = [self._whole // m * pow(self._whole // m, -1, m) for m in self._moduli]
        one, other = map(int, system.to_json()["bounds"])
        self._ranges = [(-other, one)] if system.extensions else [(-one, one), (-other, other)]
        self._weights = [pow(first, -1, self._p)] if system.extensions else [first, 1]
        self._zeros = [[self._p], [-self._p]] if system.extensions else []

    def _split(self, integers: Sequence[int]) -> Words:
        return tuple([integer % m for integer in integers for m in self._moduli])

    def coefficients(self, words: Words) -> list[int] | None:
        size, total = len(self._moduli), 0
        for k, ((low, high), weight) in enumerate(zip(self._ranges, self._weights, strict=True)):
            residues = words[k * size : (k + 1) * size]
            integer = (sum(map(operator.mul, residues, self._units)) - low) % self._whole + low
            if integer > high or any(map(operator.ge, residues, self._moduli)):
                return None
            total += integer * weight
        return [total % self._p]

    def corners(self) -> list[Words]:
        """The residues of -1 are the largest that there are."""
        size = len(self._ranges)
        rows = [*itertools.product(*self._ranges), [0] * size, [1] * size, [-1] * size, *self._zeros]
        return [words for words in map(self._split, rows) if self.coefficients(words)]

    def _with_extreme_residues(self, rng: Random, low: int, high: int) -> int:
        """The range has room to choose the residues of only some channels."""
        integer, product = 0, 1
        for m in rng.sample(self._moduli, len(self._moduli)):
            if product * m > high - low:
                break
            integer += (near_ends(rng, 0, m - 1) - integer) * pow(product, -1, m) % m * product
            product *= m
        return rng.choice((low + (integer - low) % product, high - (high - integer) % product))

    def extreme(self, rng: Random) -> Words:
        draw = near_ends if rng.random() < 0.5 else self._with_extreme_residues
        return self._split([draw(rng, low, high) for low, high in self._ranges])


class Coefficients(Form):
    """PAFF: coefficients below a small multiple of p. For a 64-bit multiplier each takes two words."""

    def __init__(self, system: PAFF) -> None:
        self._p, self._degree, self._step = system.p, system.degree, system.n // system.degree
        self._largest = int(system.to_json()["reduced_below"]) - 1

    def _spread(self, values: Sequence[int]) -> Words:
        return tuple([word for value in values for word in (value, 0)[: self._step]])

    def coefficients(self, words: Words) -> list[int] | None:
        values = words[:: self._step]
        fits = max(values) <= self._largest and self._spread(values) == words
        return [value % self._p for value in values] if fits else None

    def corners(self) -> list[Words]:
        p, top = self._p, self._largest
        rows = dict.fromkeys([(0, 0), (top, top), (top, 0), (0, top), (p - 1, p - 1), (top + 1 - p,) * 2])
        return [self._spread((row * self._degree)[: self._degree]) for row in rows]

    def extreme(self, rng: Random) -> Words:
        # A lazy coefficient is corrected at each multiple of p.
        tops = rng.choices(range(self._p - 1, self._largest + 1, self._p), k=self._degree)
        return self._spread([near_ends(rng, top + 1 - self._p, top) for top in tops])


def form_of(system: System) -> Form:
    if isinstance(system, Montgomery):
        return Limbs(system)
    if isinstance(system, PMNS):
        return Polynomial(system)
    return Residues(system) if isinstance(system, RNS) else Coefficients(system)


class Storage:
    """Where the words of `count` elements lie, if `lanes` of them are interleaved.

    If `packed`, each array of an element is padded to whole registers.
    """

    def __init__(self, system: System, count: int, lanes: int, packed: bool) -> None:
        self.system, self.form = system, form_of(system)
        element = layout(system.attribute, packed)
        words, stride = [word for part in element.parts for word in part], element.size // 8
        self._places = [
            [(i // lanes * stride + word) * lanes + i % lanes for word in words] for i in range(count)
        ]
        self._length = max(self._places[-1]) + 1
        self._struct = struct.Struct(f"{self._length}{self.form.code}")
        self.size = self._struct.size

    def write(self, elements: Sequence[Words]) -> bytes:
        flat = [0] * self._length
        for places, words in zip(self._places, elements, strict=True):
            for place, word in zip(places, words, strict=True):
                flat[place] = word
        return self._struct.pack(*flat)

    def read(self, content: bytes) -> list[Words]:
        flat = self._struct.unpack_from(content)
        return [tuple([flat[place] for place in places]) for places in self._places]
