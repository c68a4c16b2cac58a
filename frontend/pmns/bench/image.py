"""An x86-64 object file as it would lie in memory, so that the model can read its tables."""

import struct
from typing import NamedTuple

_ALLOCATED, _RELOCATIONS, _NO_BITS = 2, 4, 8
_ABSOLUTE, _THROUGH_A_TABLE = 1, (9, 41, 42)
_ALIGNMENT = 64


class _Section(NamedTuple):
    name: int
    type: int
    flags: int
    address: int
    offset: int
    size: int
    link: int
    info: int


class Image:
    def __init__(self, code: bytes, base: int) -> None:
        self.base, self.content = base, bytearray()
        self.starts: dict[int, int] = {}
        """The address of each section."""
        self.displacements: dict[int, int] = {}
        """What the linker would write in the four bytes at each of these addresses."""
        self.externals: dict[int, str] = {}
        """The undefined symbols that are named at these."""
        table, step, count = struct.unpack_from("<Q10xHH", code, 40)
        sections = [_Section(*struct.unpack_from("<IIQQQQII", code, table + i * step)) for i in range(count)]
        parts = [
            bytes(s.size) if s.type == _NO_BITS else code[s.offset : s.offset + s.size] for s in sections
        ]
        for i, section in enumerate(sections):
            if section.flags & _ALLOCATED:
                self.starts[i] = self._append(parts[i])
        for section, part in zip(sections, parts, strict=True):
            if section.type == _RELOCATIONS and section.info in self.starts:
                names = parts[sections[section.link].link]
                self._relocate(self.starts[section.info], part, parts[section.link], names)

    def _append(self, part: bytes) -> int:
        self.content += bytes(-len(self.content) % _ALIGNMENT) + part
        return self.base + len(self.content) - len(part)

    def _relocate(self, start: int, entries: bytes, symbols: bytes, names: bytes) -> None:
        for offset, kind, symbol, addend in struct.iter_unpack("<QIIq", entries):
            name, section, value = struct.unpack_from("<I2xHQ", symbols, 24 * symbol)
            where = start + offset
            if section not in self.starts:
                self.externals[where] = names[name : names.index(0, name)].decode()
                continue
            value += self.starts[section]
            if kind == _ABSOLUTE:
                struct.pack_into("<q", self.content, where - self.base, value + addend)
                continue
            if kind in _THROUGH_A_TABLE:
                value = self._append(struct.pack("<q", value))
            self.displacements[where] = value + addend - where
