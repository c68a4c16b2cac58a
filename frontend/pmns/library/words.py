"""Elements to and from the machine's own unsigned integers, one for each coefficient."""

from pmns.library.subfields import is_split
from pmns.trace import Array, Bytes, Element, Field, Public, Secret, each, function, repeat
from pmns.trace.program import current

MAX_UNROLLED_CHUNKS = 8


def _reduce(word: Secret, field: Field) -> Element:
    """As `Element.reduce`, but in a loop if the prime is tiny."""
    size = field.p.bit_length()
    chunks = -(-word.width // size)
    if chunks <= MAX_UNROLLED_CHUNKS:
        return Element.reduce(word, field)

    def step(_: Public, state: tuple[Element, Secret]) -> tuple[Element, Secret]:
        value, rest = state
        return value * (1 << size) + Element.encode(rest.bits((chunks - 1) * size, size), field), rest << size

    return repeat(chunks, step, (Element.of(0, field), word.bits(0, chunks * size)))[0]


_shared_reduce = function(_reduce)


def _read_whole(source: Bytes, size: int, field: Field) -> Element:
    """Such a field has no system for its coefficients, so Horner's rule runs on all of them at once."""
    bits, parts = field.p.bit_length(), Array.secrets(field.degree, field.stride)
    chunks = -(-8 * size // bits)
    rests = Array.secrets(field.degree, chunks * bits)

    def fetch(i: Public) -> None:
        rests[i] = source.skip(i * size).read(size, little=True).bits(0, chunks * bits)

    def take(i: Public) -> None:
        rest = rests[i]
        parts[i], rests[i] = rest.bits((chunks - 1) * bits, bits).bits(0, field.stride), rest << bits

    def chunk() -> Element:
        each(parts.count, take)
        return Element.encode(Array(parts.base, 1, Secret, Secret.type(parts.count * field.stride))[0], field)

    each(rests.count, fetch)
    return repeat(chunks - 1, lambda _, value: value * (1 << bits) + chunk(), chunk())


def read(source: Bytes, size: int) -> Element:
    """Each word is taken modulo p."""
    field = current().field
    if field.degree == 1:
        return _reduce(source.read(size, little=True), field)
    if not is_split(field):
        return _read_whole(source, size, field)
    integers = (source.skip(i * size).read(size, little=True) for i in range(field.degree))
    return Element.from_coefficients([_shared_reduce(each, field.base) for each in integers])


def write(out: Bytes, x: Element, size: int) -> None:
    """The prime must fit a word."""
    field = x.field
    if field.degree == 1 or is_split(field):
        for i, part in enumerate(x.coefficients()):
            out.skip(i * size).write(part.decode(), size, little=True)
        return
    whole = Array.secrets(1, field.degree * field.stride)
    whole[0] = x.decode().bits(0, field.degree * field.stride)
    parts = Array(whole.base, field.degree, Secret, Secret.type(field.stride))
    each(parts.count, lambda i: out.skip(i * size).write(parts[i], size, little=True))
