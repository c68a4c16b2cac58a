"""How a path gathers and scatters, which depends on how it holds one element and eight."""

from collections.abc import Callable
from dataclasses import replace

from pmns.abi.function import CFunction
from pmns.abi.moves import WORD_BYTES, Apart, Arrangement, Columns, Integers, Move, Rows, Together
from pmns.abi.singles import AsIntegers, ByCalls, Converter, Same, Singles
from pmns.base.fields import Field
from pmns.compiler.choice import PathChoice
from pmns.compiler.lowering import Variant
from pmns.ir.attributes import derive, layout
from pmns.representations.mont import Montgomery

Step = tuple[Variant, Move]


def _full_words(one: Variant, field: Field, stride: int) -> Integers | None:
    """How another variant can read the C type for one element, if that has full words."""
    system = one.system_of(field)
    if not (isinstance(system, Montgomery) and system.radix == 64):
        return None
    bits = int(derive(system.attribute)["bound"]).bit_length()
    return Integers(stride, field.degree // system.degree, system.n * WORD_BYTES, bits, system.factor)


def _gathering(one: Variant, eight: Variant, field: Field, stride: int) -> list[Step]:
    """`stride` is the size of the C type for one element."""
    system, same = one.system_of(field), one.system_of(field) == eight.system_of(field)
    parts = field.degree // system.degree
    together: Arrangement = Together(eight.size(1, field))
    if same and eight.lanes == 1 and one.packed == eight.packed:
        return [(eight, Move(together, Apart(stride)))]
    # The distance between short packed elements is known only once their module is lowered.
    if same and system.word_bytes == WORD_BYTES and not eight.packed and not (one.packed and parts > 1):
        length, words = one.size(1, field) // WORD_BYTES, together.stride // WORD_BYTES
        own = layout(system.attribute, one.packed).parts
        places = tuple(word for part in own for word in part) if parts == 1 else tuple(range(words))
        return [(eight, Move(Columns(together.stride), Rows(stride, places, length)))]
    if words_of_one := _full_words(one, field, stride):
        return [(eight, Move(together, words_of_one))]
    buffer = Integers.plain(field, parts)
    return [(one, Move(buffer, Apart(stride))), (eight, Move(together, buffer))]


def to_singles(path: PathChoice, stride: int, define: Callable[[Variant, CFunction], str]) -> Singles:
    """How the path's variant for arrays reaches an N_fe. `define` adds a function, and gives its symbol."""
    one, vec, field = path.choices[1].variant, path.vec, path.vec.field
    plainly = vec.lanes == 1 and not (one.packed or vec.packed or vec.compact)
    if one == vec or (one.system == vec.system and plainly):
        return Same(stride)
    if held := _full_words(one, field, stride):
        return AsIntegers(held)
    plain = Integers.plain(field, field.degree // max(one.system.degree, vec.system.degree))
    symbols = (define(one, Converter(stride, plain, outwards).function()) for outwards in (True, False))
    return ByCalls(stride, plain, *symbols)


def steps(path: PathChoice, function: CFunction) -> list[tuple[Variant, CFunction]]:
    """What serves a function. A gather or a scatter may take two, which pass integers through a buffer."""
    if function.group != "lanes":
        return [path.serving(function)]
    one, eight = (path.choices[count].variant for count in (1, 8))
    declared, (r, _) = function.body, function.parameters
    assert isinstance(declared, Move)
    apart = declared.target if r.apart else declared.source
    moves = _gathering(one, eight, function.field or one.field, apart.stride)
    if r.apart:
        moves = [(variant, Move(move.source, move.target)) for variant, move in reversed(moves)]
    return [(v, replace(function, parameters=move.parameters(r.type), body=move)) for v, move in moves]
