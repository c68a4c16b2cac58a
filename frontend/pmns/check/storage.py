"""Where the words of an `N_fe` lie. The system's `Form` says what they mean."""

import struct
from collections.abc import Sequence

from pmns.ir.attributes import layout
from pmns.representations.forms import Row, Words
from pmns.representations.system import System


class Storage:
    """Where the words of `count` elements lie, if `lanes` of them are interleaved.

    If `packed`, each array of an element is padded to whole registers. An element of an extension of the
    system's field is `parts` of the system's elements in a row.
    """

    def __init__(self, system: System, count: int, lanes: int, packed: bool, parts: int = 1) -> None:
        self.system, self.form = system, system.form() if parts == 1 else Row(system.form(), parts)
        element = layout(system.attribute, packed)
        words, stride = [word for part in element.parts for word in part], element.size // system.word_bytes
        words, stride = [j * stride + word for j in range(parts) for word in words], parts * stride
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
