"""Buffers that end at an unmapped page, so that even a read past the end is a crash."""

import ctypes
import mmap

from pmns.check.cases import Mismatch

_GUARD = b"\xa5" * 64
_NO_ACCESS = 0


class _Area:
    def __init__(self, size: int) -> None:
        self.size = -(-size // mmap.PAGESIZE) * mmap.PAGESIZE
        self._mapping = mmap.mmap(-1, self.size + mmap.PAGESIZE)
        self.end = ctypes.addressof(ctypes.c_char.from_buffer(self._mapping)) + self.size
        if ctypes.CDLL(None).mprotect(ctypes.c_void_p(self.end), mmap.PAGESIZE, _NO_ACCESS):
            raise OSError("a page could not be protected")


class Fenced:
    """Guards lie before it, and in the `slack` bytes between it and the page."""

    def __init__(self, area: _Area, content: bytes, slack: int) -> None:
        self._area, self._after = area, _GUARD[:slack]
        self.size, self.address = len(content), area.end - slack - len(content)
        whole = _GUARD + content + self._after
        ctypes.memmove(self.address - len(_GUARD), whole, len(whole))

    def read(self) -> bytes:
        start = self.address - len(_GUARD)
        whole = ctypes.string_at(start, self._area.end - start)
        if not (whole.startswith(_GUARD) and whole.endswith(self._after)):
            raise Mismatch("a write went outside its buffer")
        return whole[len(_GUARD) : len(_GUARD) + self.size]


class Fences:
    """Mapping takes longer than most calls, so the memory is used again after `release`."""

    def __init__(self) -> None:
        self._areas: dict[int, _Area] = {}
        self._used = 0

    def release(self) -> None:
        self._used = 0

    def holding(self, content: bytes, alignment: int = 1, *, skewed: bool = False) -> Fenced:
        """If `skewed`, it starts one step of its alignment earlier than it could."""
        slack = -len(content) % alignment + alignment * skewed
        needed, area = len(_GUARD) + len(content) + slack, self._areas.get(self._used)
        if area is None or area.size < needed:
            area = self._areas[self._used] = _Area(2 * needed)
        self._used += 1
        return Fenced(area, content, slack)
