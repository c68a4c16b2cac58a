"""An object's `N_vec`: memory for it, and chunks into and out of it."""

from typing import TYPE_CHECKING

import numpy as np

from pmns.abi.manifest import Manifest
from pmns.base.errors import InputError
from pmns.calls.items import Array
from pmns.calls.slots import Slot

if TYPE_CHECKING:
    from pmns.calls.loader import Library

_LINE = 64
_FORMS = {1: "bytes", 4: "u32", 8: "u64"}
"""By the size of a chunk's type."""


class RefusedItem(Exception):
    """An item of a chunk encodes no value of its type."""

    def __init__(self, slot: Slot, index: int) -> None:
        self.slot, self.index = slot, index


class Space:
    """Zeroed memory, which starts at a line of the cache."""

    def __init__(self, size: int) -> None:
        if size >> 62:
            raise InputError("the arrays are too long for this function")
        self._memory = np.zeros(size + _LINE, np.uint8)
        self.address: int = -(-self._memory.ctypes.data // _LINE) * _LINE


def is_offered(manifest: Manifest) -> bool:
    return all(map(manifest.has_vec, ("bytes", "from_bytes", "to_bytes")))


class Vectors:
    def __init__(self, library: "Library") -> None:
        manifest = library._manifest
        if not is_offered(manifest):
            raise InputError("this object lacks vec_bytes, vec_from_bytes or vec_to_bytes, which arrays need")
        self.bytes = library["vec_bytes"]
        self._read, self._write = (
            {
                size: library[f"vec_{way}_{form}"]
                for size, form in _FORMS.items()
                if manifest.has_vec(f"{way}_{form}")
            }
            for way in ("from", "to")
        )
        self.words_in, self.words_out = self._read.keys() - {1}, self._write.keys() - {1}
        """The sizes of the words that it converts."""

    def new(self, count: int) -> Space:
        return Space(self.bytes(count))

    def load(self, vec: Space, slot: Slot, chunk: Array) -> None:
        if self._read[chunk.itemsize](vec.address, chunk.ctypes.data, len(chunk)):
            parts = map(int.from_bytes, chunk.reshape(-1, slot.width))
            raise RefusedItem(slot, next(i for i, part in enumerate(parts) if part >= slot.p) // slot.parts)

    def store(self, chunk: Array, vec: Space) -> None:
        self._write[chunk.itemsize](chunk.ctypes.data, vec.address, len(chunk))
