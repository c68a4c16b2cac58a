"""An object's instructions and constants, as the disassembler gives them."""

from typing import Any, NamedTuple

from pmns.check.code import Place, disassemble
from pmns.prove.errors import Stuck


class Instruction(NamedTuple):
    function: str
    offset: int
    """In bytes from the start of the function."""
    text: str
    next: Place | None
    target: Place | None
    """Where it branches to, or the data that it names."""

    def __str__(self) -> str:
        return f"{self.function}+{self.offset:#x}: {self.text}"


class Listing:
    def __init__(self, content: bytes) -> None:
        listing = disassemble(content)
        self.architecture: str = listing["architecture"]
        self.os: str = listing["os"]
        self.constants = {section: bytes.fromhex(digits) for section, digits in listing["constants"]}
        """By their sections."""
        self._forms = listing["forms"]
        self._data = {
            (section, address): (home, offset) for section, address, home, offset in listing["addresses"]
        }
        self._unread: dict[Place, Any] = {
            (each["section"], each["start"]): each for each in listing["functions"]
        }
        self.symbols = {each["name"]: (each["section"], each["start"]) for each in listing["functions"]}
        self._read: dict[Place, Instruction] = {}

    def at(self, place: Place | None) -> Instruction:
        if place in self._unread:
            assert place
            self._read_function(self._unread.pop(place))
        if place not in self._read:
            raise Stuck("it leaves the object's instructions")
        assert place
        return self._read[place]

    def _read_function(self, function: dict[str, Any]) -> None:
        section, code = function["section"], function["code"]
        following = [*((section, address) for address, _, _ in code[1:]), None]
        for (address, form, target), after in zip(code, following, strict=False):
            if isinstance(target, str):  # What has a relocation that is not understood leads nowhere.
                target = self._data.get((section, address), (-1, 0))
            self._read[section, address] = Instruction(
                function["name"],
                address - function["start"],
                " ".join(self._forms[form]["text"].split()),
                after,
                target and tuple(target),
            )
