"""Tests gather and scatter on stored words, which the definitions of the two number systems decode."""

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random

from pmns.abi.manifest import Manifest, Opaque, PathEntry
from pmns.base.errors import InputError
from pmns.base.textfile import quote
from pmns.calls.loader import Library
from pmns.check.cases import Mismatch
from pmns.check.storage import Storage
from pmns.representations import files
from pmns.representations.forms import Words

EXTREME_FORMS = 128
_GUARD = b"\xa5" * 64


class _Side:
    """Eight values in memory: each in the C type for one, or all in that for eight."""

    def __init__(self, manifest: Manifest, path: PathEntry, type: Opaque, count: int) -> None:
        variant, p, degree = path.serving(count), int(manifest.p), manifest.degree
        records = [variant.parameters, *variant.other_fields]
        if type == "sc" and manifest.curve:
            p = int(manifest.curve.order)
            records = [each for each in records if each["p"] == str(p) and "degree" not in each]
        if not records:
            raise Mismatch("the manifest has no number system for the scalars")
        system = files.from_json(records[0], p)
        self._storage = Storage(system, count, variant.lanes, variant.packed, degree // system.degree)
        self._count, self._stride = count, manifest.sizes.element(count, type)
        self.form, self.size = self._storage.form, 8 // count * self._stride

    def write(self, elements: Sequence[Words]) -> bytes:
        groups = (elements[i : i + self._count] for i in range(0, 8, self._count))
        return b"".join(self._storage.write(group).ljust(self._stride, b"\0") for group in groups)

    def read(self, content: bytes) -> list[Words]:
        starts = range(0, self.size, self._stride)
        return [words for start in starts for words in self._storage.read(content[start:])]

    def extremes(self, rng: Random) -> Iterator[list[Words]]:
        forms = [*self.form.corners(), *(self.form.extreme(rng) for _ in range(EXTREME_FORMS))]
        return (forms[i : i + 8] for i in range(0, len(forms) - 7, 8))


def _move(library: Library, name: str, target: _Side, source: _Side, given: list[Words]) -> list[Words]:
    """The result, once it is right both apart and in place."""
    size = max(target.size, source.size)
    for in_place in (False, True):
        a = ctypes.create_string_buffer(_GUARD + source.write(given).ljust(size, _GUARD[:1]) + _GUARD)
        r = a if in_place else ctypes.create_string_buffer(_GUARD[:1] * (size + 2 * len(_GUARD)))
        before, end = r.raw, len(_GUARD) + target.size
        library[name](ctypes.byref(r, len(_GUARD)), ctypes.byref(a, len(_GUARD)))
        if not r.raw.startswith(_GUARD) or r.raw[end:] != before[end:]:
            raise Mismatch(f"{name}: a write went outside its buffer")
        found = target.read(r.raw[len(_GUARD) :])
        for lane, (old, new) in enumerate(zip(given, found, strict=True)):
            value = target.form.coefficients(new)
            if value != source.form.coefficients(old):
                fault = "words outside the reduced bound" if value is None else "another element"
                raise Mismatch(
                    f"{name}{' in place' * in_place} turned {quote(str(list(old)))} in lane {lane} "
                    f"into {fault}: {quote(str(list(new)))}"
                )
    return found


def run(library: Library, manifest: Manifest, path: PathEntry, rng: Random) -> int:
    """Returns the number of cases, or raises Mismatch.

    A result is also moved back, so that each function must produce the extremes of its own target.
    """
    cases = 0
    for type in dict.fromkeys(each.parameters[0].type for each in manifest.group("lanes").values()):
        with suppress(InputError):  # The check of bounds reports a system that is refused.
            sides = {True: _Side(manifest, path, type, 1), False: _Side(manifest, path, type, 8)}
            own = {name: each.parameters[0] for name, each in manifest.group("lanes").items()}
            writing = {bool(r.apart): name for name, r in own.items() if r.type == type}
            for apart in writing:
                for forms in sides[not apart].extremes(rng):
                    there = _move(library, writing[apart], sides[apart], sides[not apart], forms)
                    if (not apart) in writing:
                        _move(library, writing[not apart], sides[not apart], sides[apart], there)
                    cases += 8 * len(writing)
    return cases
