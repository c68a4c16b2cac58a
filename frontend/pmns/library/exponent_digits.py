"""A secret exponent of any length, as m digits in base p."""

from pmns._mlir import ir
from pmns.library.subfields import is_split
from pmns.trace import Array, Bytes, Element, Field, Public, Secret, each, function, repeat
from pmns.trace.program import create, current

MAX_STEP_BITS = 128
"""A longer step saves few divisions, and the code of each grows as its square."""


def words_of(integer: Secret, field: Field) -> Array[Secret]:
    """The m coefficients or digits that lie side by side in an integer."""
    words = Array.secrets(field.degree, field.stride)
    words.base.store(integer.bits(0, field.degree * field.stride))
    return words


def read_digits(exponent: Bytes, length: Public) -> Array[Secret]:
    """m digits in [0, p], the lowest first, for a big-endian exponent, in constant time.

    Their value is congruent to the exponent modulo p^m - 1, and is 0 only if the exponent is.
    """
    program = current()
    if is_split(program.field):
        return _by_horner(exponent, length, program.field)
    operands = exponent.base, Public.of(exponent.stride), Public.of(exponent.last), length
    kind, field = Secret.type(program.field.integer_bits), ir.TypeAttr.get(program.element)
    digits = create("modarith.read_digits", kind, *(x.value for x in operands), field=field)
    return words_of(Secret(digits), program.field)


@function
def _divide(value: Secret, field: Field, width: int) -> tuple[Secret, Secret]:
    """The quotient by p, which must fit `width` bits, and the remainder.

    Once the field has found the remainder, the division is exact, and so is a product modulo 2^width.
    """
    remainder = Element.reduce(value, field.base).decode()
    quotient = (value.bits(0, width) - remainder.bits(0, width)) * pow(field.p, -1, 1 << width)
    return quotient, remainder.bits(0, field.stride)


def _by_horner(exponent: Bytes, length: Public, field: Field) -> Array[Secret]:
    """Takes in c bits at a time, where 2^c < p. The value so far is that of the digits, plus an overflow.

    As p^m counts as 1, what is carried out of the top digit is the next overflow. It is at most 2^c: if the
    last one was, the new value is below (p^m + 2^c) 2^c < (2^c + 1) p^m. No carry into a digit reaches
    (2^c + 1) 2^c, so each dividend is below 2 p 2^c, and each quotient fits c + 1 bits.
    """
    bits = field.p.bit_length()
    c = min(MAX_STEP_BITS, 1 << (bits - 1).bit_length() - 1)
    width, size = bits + c + 1, max(1, c // 8)
    digits = Array.secrets(field.degree, field.stride)
    each(digits.count, lambda i: digits.__setitem__(i, Secret.constant(0, field.stride)))

    def shift_and_add(shift: int, addend: Secret) -> Secret:
        def step(i: Public, carry: Secret) -> Secret:
            quotient, digits[i] = _divide(digits[i].bits(-shift, width) + carry, field, c + 1)
            return quotient.bits(0, width)

        return repeat(digits.count, step, addend)

    def take_bits(_: Public, state: tuple[Secret, Secret]) -> tuple[Secret, Secret]:
        overflow, rest = state
        return shift_and_add(c, overflow << c | rest.bits(rest.width - c, c).bits(0, width)), rest << c

    def take_bytes(i: Public, overflow: Secret) -> Secret:
        """The first group may be short, but it has only zeros before it."""
        end = length - (groups - 1 - i) * size
        count = end.at_most(size)

        def append(j: Public, group: Secret) -> Secret:
            return group << 8 | exponent.skip(end - count + j).read(1).bits(0, group.width)

        group = repeat(count, append, Secret.constant(0, 8 * size))
        return repeat(8 * size // c, take_bits, (overflow, group))[0]

    groups = length.groups_of(size)
    # The digits and the overflow together are below 2 p^m, so this carries at most 1.
    last = shift_and_add(0, repeat(groups, take_bytes, Secret.constant(0, width)))
    digits[0] = digits[0] + last.bits(0, field.stride)
    return digits
