"""Arrays in a C caller's memory, whose length is known only at run time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NoReturn, Self, TypeVar, cast

from pmns.base.errors import InputError
from pmns.base.fields import Field
from pmns.ir import types
from pmns.trace.control import each, select, when
from pmns.trace.elements import Element, field_or_default
from pmns.trace.lanes import first_lanes, lanes
from pmns.trace.memory import Array, Bytes, Pointer
from pmns.trace.program import create, current, operation, word_attribute
from pmns.trace.secrets import Secret
from pmns.trace.values import Bundle, Public

Result = TypeVar("Result")
Index = Public | int

MAX_COUNT = 1 << 44
"""No memory holds so many elements. Below this, no size overflows."""
ALIGNMENT = 64
"""Of each array within scratch space: a line of the cache."""


def load_public(address: Pointer, size: int) -> Public:
    """An unsigned little-endian integer of 1, 2, 4 or 8 bytes. To branch on it is variable-time."""
    return Public(create("modarith.load_public", current().word, address.value, bytes=word_attribute(size)))


def store_public(address: Pointer, value: Index, size: int) -> None:
    operands = [Public.of(value).value, address.value]
    operation("modarith.store_public", [], operands, {"bytes": word_attribute(size)})


def on_stack(size: int) -> Pointer:
    """So many bytes until the function returns, to be used as a C caller's are."""
    words = Array.secrets(-(-size // (8 * lanes())), 32)  # Each takes a word in every lane.
    return Pointer(create("modarith.carve", types.pointer(), words.base.value, Public.of(0).value))


def group_bytes(field: Field | None = None) -> int:
    """What an element in each lane takes."""
    return lanes() * current().element_size(field_or_default(field))


@dataclass(frozen=True, eq=False)
class _Entries(Bundle):
    base: Pointer
    count: Public
    fault: Pointer | None = None
    """If not None, each access is checked. One that is outside touches nothing, and sets the byte here."""
    writable: bool = True

    def unchecked(self) -> Self:
        """The same array, in which an index that is outside reaches other memory."""
        return replace(self, fault=None)

    def _access(
        self,
        indices: Sequence[Public],
        limit: Public,
        body: Callable[[], Result],
        other: Callable[[], Result],
    ) -> Result:
        if (fault := self.fault) is None:
            return body()
        inside = indices[0].is_below(limit)
        for index in indices[1:]:
            inside &= index.is_below(limit)
        when(inside ^ 1, lambda _: store_public(fault, 1, 1), None)
        return when(inside, lambda _: body(), other())

    def _write(self, indices: Sequence[Public], limit: Public, body: Callable[[], None]) -> None:
        if not self.writable:
            raise InputError("this array is an input: annotate it Out[...] to write to it")
        self._access(indices, limit, body, lambda: None)

    def _zero(self) -> Element:
        return Element.of(0, types.field_of(self.base.element))

    def _own(self, value: Element | int) -> Element:
        return Element.of(value, types.field_of(self.base.element))

    def __iter__(self) -> NoReturn:
        raise InputError("the length of this array is not known while tracing: use repeat or each")


@dataclass(frozen=True, eq=False)
class Integers(_Entries):
    """Unsigned public integers of `size` bytes. A branch or an index on one is variable-time."""

    size: int = 4

    def __getitem__(self, index: Index) -> Public:
        at = Public.of(index)
        return self._access(
            [at], self.count, lambda: load_public(self.base + at * self.size, self.size), lambda: Public.of(0)
        )

    def __setitem__(self, index: Index, value: Index) -> None:
        at = Public.of(index)
        self._write([at], self.count, lambda: store_public(self.base + at * self.size, value, self.size))


@dataclass(frozen=True, eq=False)
class Secrets(_Entries):
    """Big-endian secret integers of `width` bits, which is whole bytes. They go in groups, as in a Vector."""

    width: int = 8

    @property
    def groups(self) -> Public:
        return self.count.groups_of(lanes())

    def _from(self, first: Public, last: Index) -> Bytes:
        return Bytes(self.base + first * (self.width // 8), self.width // 8, last)

    def _group(self, group: Public) -> Bytes:
        return self._from(group * lanes(), self.count - 1 - group * lanes())

    def _blank(self) -> Secret:
        return Secret.constant(0, self.width)

    def load(self, group: Index) -> Secret:
        """Lanes past the end repeat the last."""
        at = Public.of(group)
        return self._access([at], self.groups, lambda: self._group(at).read(self.width // 8), self._blank)

    def store(self, group: Index, value: Secret | int) -> None:
        at, own = Public.of(group), self._blank().like(value)
        self._write([at], self.groups, lambda: self._group(at).write(own, self.width // 8))

    def __getitem__(self, index: Index) -> Secret:
        """In every lane."""
        at = Public.of(index)
        return self._access([at], self.count, lambda: self._from(at, 0).read(self.width // 8), self._blank)

    def __setitem__(self, index: Index, value: Secret | int) -> None:
        """From the first lane."""
        at, own = Public.of(index), self._blank().like(value)
        self._write([at], self.count, lambda: self._from(at, 0).write(own, self.width // 8))

    def public(self) -> Integers:
        """The same memory, a byte at a time. This declassifies it."""
        return Integers(self.base, self.count * (self.width // 8), self.fault, self.writable, 1)


@dataclass(frozen=True, eq=False)
class Rows(_Entries):
    """Elements that lie one after another, so that each lane can reach any of them quickly."""

    @classmethod
    def on_stack(cls, count: int, field: Field | None = None) -> "Rows":
        return Scratch(on_stack(-(-count // lanes()) * group_bytes(field))).rows(count, field)

    @staticmethod
    def _indices(indices: Sequence[Index]) -> list[Public]:
        if len(indices) not in (1, lanes()):
            raise InputError(f"expected one index, or one for each of {lanes()} lanes, not {len(indices)}")
        return [Public.of(each) for each in indices]

    def load(self, indices: Sequence[Index]) -> Element:
        """In each lane, the element with that lane's index."""
        at = self._indices(indices)

        def read() -> Element:
            operands = self.base.value, *(each.value for each in at)
            return Element(create("modarith.load_rows", self.base.element, *operands))

        return self._access(at, self.count, read, self._zero)

    def store(self, indices: Sequence[Index], value: Element | int) -> None:
        """Of lanes with the same index, the last is kept."""
        at, own = self._indices(indices), self._own(value)

        def write() -> None:
            operation("modarith.store_rows", [], [own.value, self.base.value, *(each.value for each in at)])

        self._write(at, self.count, write)

    def prefetch(self, index: Index, count: int = 1) -> None:
        """Asks that so many elements be brought into the cache. They need not be inside the array."""
        size = current().element_size(cast(Field, types.field_of(self.base.element)))
        for offset in (*range(0, count * size, ALIGNMENT), count * size - 1):
            operation("modarith.prefetch", [], [(self.base + (Public.of(index) * size + offset)).value])

    def __getitem__(self, index: Index) -> Element:
        """In every lane."""
        return self.load([index])

    def __setitem__(self, index: Index, value: Element | int) -> None:
        """From the first lane."""
        self.store([index], value)


@dataclass(frozen=True, eq=False)
class Vector(_Entries):
    """An `N_vec`. It is a row of *groups*, each of which has an element for each lane."""

    @classmethod
    def at(cls, base: Pointer, count: Index) -> "Vector":
        """From a C function's argument. Its pointer gets the type of any other array of elements."""
        return cls(Scratch(base).bytes(0, current().field), Public.of(count))

    def spare(self, count: int) -> "Vector":
        """Another, on the stack until the function returns. It is checked if this one is."""
        field, groups = types.field_of(self.base.element), -(-count // lanes())
        other = Scratch(on_stack(groups * group_bytes(field)), self.fault).vector(count, field)
        if self.fault is not None:  # A checked store reads the group, and LLVM may take a blank for anything.
            each(groups, lambda group: other.unchecked().store(group, 0))
        return other

    @property
    def groups(self) -> Public:
        """The last one may be partly filled."""
        return self.count.groups_of(lanes())

    def address(self, group: Index) -> Pointer:
        return self.base.advance(group, self.base.element)

    def filled(self, group: Index) -> Secret:
        """A bit that is set in the lanes of a group that hold elements."""
        return first_lanes(self.count - Public.of(group) * lanes())

    def padded(self, group: Index) -> Element:
        """A group with 0 in any lanes past the end, and no check."""
        value = self.address(group).load()
        return select(self.filled(group), value, value.like(0))

    def load(self, group: Index) -> Element:
        """If the array is checked, lanes past its end hold 0."""

        def read() -> Element:
            return self.address(group).load() if self.fault is None else self.padded(group)

        return self._access([Public.of(group)], self.groups, read, self._zero)

    def store(self, group: Index, value: Element | int) -> None:
        """If the array is checked, lanes past its end are left as they are."""
        own = self._own(value)

        def write() -> None:
            if self.fault is None:
                self.address(group).store(own)
            else:
                self.merge(group, self.filled(group), own)

        self._write([Public.of(group)], self.groups, write)

    def merge(self, group: Index, chosen: Secret, value: Element) -> None:
        """Stores the chosen lanes alone, with no check."""
        self.address(group).store(select(chosen, value, self.address(group).load()))

    def __getitem__(self, index: Index) -> Element:
        """One element, in every lane."""
        at = Public.of(index)

        def read() -> Element:
            apart = Rows.on_stack(lanes(), types.field_of(self.base.element))
            apart.store(range(lanes()), self.address(at // lanes()).load())
            return apart[at % lanes()]

        return self._access([at], self.count, read, self._zero)

    def __setitem__(self, index: Index, value: Element | int) -> None:
        """One element, from the lane that it has in its group. Most values are the same in every lane."""
        at, own = Public.of(index), self._own(value)
        chosen = Secret.from_mask(1 << at % lanes())
        self._write([at], self.count, lambda: self.merge(at // lanes(), chosen, own))


def vector_bytes(count: Index, field: Field | None = None) -> Public:
    """What a Vector or Rows of so many elements takes."""
    return Public.of(count).groups_of(lanes()) * group_bytes(field)


class Scratch:
    """Divides a C caller's space into arrays. Each holds nothing until it is stored to."""

    def __init__(self, base: Pointer | None = None, fault: Pointer | None = None) -> None:
        """With no `base`, it only measures."""
        self._base, self._fault = on_stack(1) if base is None else base, fault
        self.used = Public.of(0)
        """In bytes."""
        self._fits = Public.of(1)

    @property
    def size(self) -> Public:
        """What is used, or SIZE_MAX, which no allocator grants, if that may have overflowed."""
        return self.used | self._fits - 1

    def _count(self, count: Index) -> Public:
        self._fits &= Public.of(count).is_below(MAX_COUNT)
        return Public.of(count)

    def bytes(self, count: Index, field: Field | None = None) -> Pointer:
        """With a `field`, they are for its elements."""
        kind = types.pointer(types.element(field)) if field else types.pointer()
        start = Pointer(create("modarith.carve", kind, self._base.value, self.used.value))
        self.used += Public.of(count).groups_of(ALIGNMENT) * ALIGNMENT
        return start

    def vector(self, count: Index, field: Field | None = None) -> Vector:
        own = field_or_default(field)
        return Vector(self.bytes(vector_bytes(count, own), own), self._count(count), self._fault)

    def rows(self, count: Index, field: Field | None = None) -> Rows:
        own = field_or_default(field)
        return Rows(self.bytes(vector_bytes(count, own), own), self._count(count), self._fault)

    def integers(self, count: Index, size: int = 4) -> Integers:
        if size not in (1, 2, 4, 8):
            raise InputError(f"a public integer has 1, 2, 4 or 8 bytes, not {size}")
        return Integers(self.bytes(Public.of(count) * size), self._count(count), self._fault, size=size)
