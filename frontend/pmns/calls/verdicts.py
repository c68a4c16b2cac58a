"""A compiled function that gives one answer for whole arrays: `pairing_check`."""

from collections.abc import Iterable
from typing import Any, NoReturn

from pmns.base.errors import InputError
from pmns.calls.function import Function
from pmns.calls.slots import Slot


def _joined(slot: Slot, items: Any) -> bytes:
    if getattr(items, "dtype", None) == "uint8" and items.shape[1:] == (slot.size,):
        items = items.tobytes()
    if isinstance(items, bytes | bytearray | memoryview):
        if len(joined := bytes(items)) % slot.size:
            raise InputError(
                f"{slot.name} must have {slot.size} bytes for each point, not {len(joined)} in all"
            )
        return joined
    if not isinstance(items, Iterable):
        raise InputError(f"{slot.name} takes a list of points, not {type(items).__name__}")
    return b"".join(map(slot.encode, items))


class Verdict(Function):
    """Each argument is a list or an array of points, or their encodings in a row."""

    def __call__(self, /, *positional: Any, **named: Any) -> bool:
        """An invalid point raises InputError."""
        arrays = list(map(_joined, self._inputs, self._bind(positional, named)))
        counts = {
            slot.name: len(array) // slot.size for slot, array in zip(self._inputs, arrays, strict=True)
        }
        if len(set(counts.values())) > 1:
            found = ", ".join(f"{name} has {count}" for name, count in counts.items())
            raise InputError(f"{self.name} needs arrays of one length, but {found}")
        answer = self._code(*arrays, max(counts.values()))
        if answer < 0:
            raise InputError(f"{self.name}: a point is not valid")
        return bool(answer)

    def batch(self, /, *positional: Any, **named: Any) -> NoReturn:
        raise InputError(f"{self.name} has no batch, for it takes arrays already: call it")

    batch_bytes = batch
