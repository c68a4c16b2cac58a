"""Memory in separate regions, each of cells of 8 bytes."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

from pmns.prove.errors import Stuck
from pmns.prove.terms import Graph, Term, Value, centred

CELL = 8
STACK = "the stack"


@dataclass(eq=False)
class Region:
    extent: range
    cells: dict[int, Value] = field(default_factory=dict)
    """By their offsets. One that is absent may hold anything."""
    writable: bool = False
    written: set[int] = field(default_factory=set)
    """The offsets of the bytes that were stored to, if it is a result."""
    overlays: list["Region"] = field(default_factory=list)
    """The results that a caller may have put in this same memory."""


def place_of(x: Value) -> tuple[Hashable, int] | None:
    """The region and the offset, if it is an address."""
    return (x.args[0], x.args[1]) if isinstance(x, Term) and x.op == "address" else None


class Memory:
    def __init__(self, g: Graph, constants: Mapping[int, bytes]) -> None:
        self._g, self._constants = g, constants
        self.regions: dict[Hashable, Region] = {}
        self.path: int | None = None
        """What the object's one variable holds."""

    def moved(self, x: Value, distance: Value) -> Value | None:
        """None unless one is an address, and the other is known."""
        if isinstance(x, int):
            x, distance = distance, x
        if (place := place_of(x)) and isinstance(distance, int):
            return self._g.address(place[0], place[1] + centred(distance, 64))
        return None

    def load(self, address: Value, size: int) -> list[Value]:
        """In cells, or as one value if it is shorter than a cell."""
        name, start = self._place(address)
        step = min(size, CELL)
        offsets = range(start, start + size, step)
        if isinstance(name, int):
            return [self._constant(name, offset, step) for offset in offsets]
        region = self._region(name, start, size)
        return [self._read(region, offset, step) for offset in offsets]

    def store(self, address: Value, size: int, values: list[Value]) -> None:
        name, start = self._place(address)
        region, step = self._region(name, start, size), min(size, CELL)
        if not region.writable:
            raise Stuck(f"it writes to {name}")
        if name != STACK:
            region.written.update(range(start, start + size))
        for offset, value in zip(range(start, start + size, step), values, strict=True):
            self._write(region, offset, step, value)

    def _place(self, address: Value) -> tuple[Hashable, int]:
        if not (place := place_of(address)):
            raise Stuck("its address is not a fixed distance from an operand, the stack or a constant")
        return place

    def _region(self, name: Hashable, start: int, size: int) -> Region:
        region = self.regions.get(name)
        if not region or start not in region.extent or start + size - 1 not in region.extent:
            raise Stuck(f"it reaches outside {name}" if region else "it reaches memory that is not its own")
        return region

    def _constant(self, section: int, start: int, size: int) -> int:
        if section not in self._constants and section >= 0 and self.path is not None and size == 4:
            return self.path
        content = self._constants.get(section, b"")
        if not 0 <= start <= len(content) - size:
            raise Stuck("it reads data that is not among the object's constants")
        return int.from_bytes(content[start : start + size], "little")

    def _cell(self, region: Region, offset: int) -> Value:
        if offset not in region.cells:
            region.cells[offset] = self._g.unknown("memory that holds no operand")
        return region.cells[offset]

    def _read(self, region: Region, offset: int, size: int) -> Value:
        g, inside = self._g, offset % CELL
        for result in region.overlays:
            if not result.written.isdisjoint(range(offset, offset + size)):
                return g.unknown("an operand that the result may have overwritten", 8 * size)
        first = self._cell(region, offset - inside)
        if size == CELL and not inside:
            return first
        if inside + size <= CELL:
            return g.bits(first, 8 * inside, 8 * size)
        head = CELL - inside
        return g.join(g.shr(first, 8 * inside), self._read(region, offset + head, size - head), 8 * head)

    def _write(self, region: Region, offset: int, size: int, value: Value) -> None:
        g, inside = self._g, offset % CELL
        if inside + size > CELL:
            head = CELL - inside
            self._write(region, offset, head, g.low(value, 8 * head))
            self._write(region, offset + head, size - head, g.shr(value, 8 * head))
            return
        if size < CELL:
            old = self._cell(region, offset - inside)
            value = g.join(value, g.shr(old, 8 * (inside + size)), 8 * size)
            value = g.join(g.low(old, 8 * inside), value, 8 * inside) if inside else value
        region.cells[offset - inside] = value
