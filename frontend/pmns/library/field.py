"""Powers, inverses and square roots."""

from collections.abc import Callable

from pmns.library import chains, extension, roots, subfields
from pmns.library.chains import squarings
from pmns.library.subfields import is_split
from pmns.trace import (
    Array,
    Bytes,
    Element,
    Field,
    Pointer,
    Public,
    Secret,
    each,
    function,
    modulus,
    repeat,
    select,
)
from pmns.trace.program import Program, current

FERMAT_BITS = 128
"""Up to here a power is the quicker inverse."""
BATCH_STACK_BYTES = 8192


def program_over(
    field: Field, lanes: int = 1, holds_whole: Callable[[Field], bool] = lambda each: each.is_word_sized
) -> Program:
    """An empty module to trace into."""
    return Program(field, lanes, invert, holds_whole)


def element_bytes(p: int) -> int:
    return (p.bit_length() + 7) // 8


def is_square(value: int, p: int) -> bool:
    return pow(value, p // 2, p) != p - 1


def read_element(source: Bytes) -> tuple[Element, Secret]:
    """The element of a big-endian encoding, and whether that is below p. If not, the element is 0."""
    return canonical_element(source.read(element_bytes(modulus())))


@function
def canonical_element(integer: Secret) -> tuple[Element, Secret]:
    valid = integer.is_below(modulus())
    return Element.encode(select(valid, integer, integer.like(0))), valid


def read_wide(source: Bytes, length: Public) -> Element:
    """A big-endian integer whose length is known only at run time, modulo p."""
    size = 1 << max(0, (modulus().bit_length() // 8).bit_length() - 1)
    whole, odd = length >> size.bit_length() - 1, length & size - 1

    def take_byte(i: Public, head: Secret) -> Secret:
        return head << 8 | source.skip(i).read(1).bits(0, head.width)

    def take_chunk(i: Public, value: Element) -> Element:
        return value * (1 << 8 * size) + Element.reduce(source.skip(odd + i * size).read(size))

    return repeat(whole, take_chunk, Element.reduce(repeat(odd, take_byte, Secret.constant(0, 8 * size))))


def power(x: Element, exponent: int) -> Element:
    """x to a public, non-negative exponent."""
    if exponent:
        exponent = (exponent - 1) % (x.field.order - 1) + 1
    if is_split(x.field) and exponent >= x.field.p:
        return extension.split_power(x, exponent)
    return extension.power(x, exponent) if exponent > x.field.p**2 else chains.power(x, exponent)


def invert(x: Element) -> Element:
    """1/x, and 0 for 0."""
    if x.field.degree > 1:
        return subfields.invert(x) if is_split(x.field) else extension.invert(x)
    return power(x, x.field.p - 2) if x.field.p.bit_length() <= FERMAT_BITS else _invert_by_divsteps(x)


@function
def _invert_by_divsteps(x: Element) -> Element:
    return Element.encode(x.decode().inverse_modulo(x.field.p), x.field)


@function
def square_root(x: Element, nonsquare: int | None = None) -> tuple[Element, Secret]:
    """A root of x and a set bit, or 0 and a clear bit. In GF(p), a `nonsquare` decides which root."""
    if is_split(x.field):
        root, exists = roots.in_extension(x)
    else:
        q, s = roots.odd_part(x.field.order)
        partial = power(x, q // 2)
        root = partial * x
        if x.field.degree > 1:
            root = roots.tonelli_shanks(root, root * partial, extension.nonsquare_power(x.field, q), s)
        else:
            generator = pow(nonsquare or roots.least_nonsquare(x.field.p), q, x.field.p)
            root = roots.correct_root(root, root * partial, generator, s)
        exists = (root**2).equals(x)
    return select(exists, root, x.like(0)), exists


def _power_table(x: Element) -> Array[Element]:
    table = Array.elements(16, x.field)
    table[0] = x.like(1)

    def extend(i: Public) -> None:
        table[i + 1] = table[i] * x

    each(15, extend)
    return table


def _absorb(table: Array[Element], value: Element, digits: Secret) -> Element:
    """Takes in an exponent's next bits, four at a time."""

    def step(_: Public, state: tuple[Element, Secret]) -> tuple[Element, Secret]:
        value, rest = state
        return squarings(value, 4) * table[rest.bits(rest.width - 4, 4)], rest << 4

    count = (digits.width + 3) // 4
    return repeat(count, step, (value, digits.bits(0, 4 * count)))[0]


def secret_power(x: Element, exponent: Secret) -> Element:
    """x to a secret exponent, with 0^0 = 1."""
    return _absorb(_power_table(x), x.like(1), exponent)


def secret_power_of_bytes(x: Element, exponent: Bytes, length: Public) -> Element:
    """The same for a big-endian exponent whose length is known only at run time."""
    table = _power_table(x)
    return repeat(length, lambda i, value: _absorb(table, value, exponent.skip(i).read(1)), x.like(1))


class SharedInversion:
    """Montgomery's trick for up to `capacity` elements. A zero counts as 1, so it spoils no other."""

    def __init__(self, capacity: int, field: Field | None = None) -> None:
        self._values, self._products = Array.elements(capacity, field), Array.elements(capacity + 1, field)
        self._products[0] = Element.of(1, field)

    def put(self, index: Public, x: Element) -> Secret:
        """Indices must come in order. Returns whether x is zero."""
        zero = x.is_zero()
        self._values[index] = x = select(zero, x.like(1), x)
        self._products[index + 1] = self._products[index] * x
        return zero

    def finish(self, count: Public) -> Array[Element]:
        """The inverses of the first `count` elements."""

        def step(i: Public, inverse: Element) -> Element:
            index = count - 1 - i
            rest = inverse * self._values[index]
            self._values[index] = inverse * self._products[index]
            return rest

        repeat(count, step, invert(self._products[count]))
        return self._values


@function
def invert_all(results: Pointer, values: Pointer, count: Public, stride: Public) -> None:
    """Inverts elements that lie `stride` bytes apart, in as large chunks as the stack should hold."""
    footprint = max(32, current().field.degree * element_bytes(modulus()))
    capacity = 1 << max(4, (BATCH_STACK_BYTES // (current().lanes * footprint)).bit_length() - 1)
    shared, zeros = SharedInversion(capacity), Array.secrets(capacity, 1)

    def chunk(number: Public) -> None:
        start = number * capacity
        size = (count - start).at_most(capacity)

        def gather(i: Public) -> None:
            zeros[i] = shared.put(i, (values + (start + i) * stride).load())

        each(size, gather)
        inverses = shared.finish(size)
        each(
            size,
            lambda i: (results + (start + i) * stride).store(select(zeros[i], Element.of(0), inverses[i])),
        )

    each(count.groups_of(capacity), chunk)
