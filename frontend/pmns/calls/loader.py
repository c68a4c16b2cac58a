"""Calls a compiled object in this process, with no linker."""

import ctypes
import hashlib
import resource
from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from pmns._mlir._mlir_libs import _pmns
from pmns.abi.manifest import MAX_MANIFEST_BYTES, ON_ARRAYS, Kind, Manifest, Opaque, Returns
from pmns.base.errors import InputError
from pmns.base.textfile import printable, quote, read_json
from pmns.calls import Function
from pmns.calls.c_compiler import compile_beside
from pmns.calls.foreign import follows, foreign_function
from pmns.calls.function import needing_numpy, takes_singles
from pmns.calls.opaque import Buffer, Converter, named
from pmns.calls.slots import Slot
from pmns.calls.verdicts import Verdict
from pmns.ir import targets

INTERPRETER_STACK_BYTES = 1 << 18

C_TYPES = {
    "void": None,
    "int": ctypes.c_int,
    "mask": ctypes.c_int,
    "size_t": ctypes.c_size_t,
    "size": ctypes.c_size_t,
}


class Library:
    """An object in this process.

    `library.function("mul")` works on integers and NumPy arrays, and checks its arguments.
    `library["mul"]` is the C function `N_mul` itself, through ctypes, and checks nothing.
    """

    def __init__(self, code: bytes, manifest: dict[str, Any]) -> None:
        self.manifest, self._manifest = manifest, Manifest.from_json(manifest)
        least = self._manifest.paths[0].target
        if not self._manifest.is_source and least not in [target.name for target in targets.runnable()]:
            raise InputError(f"this CPU cannot run code for {printable(least)}")
        if not follows(self._manifest.options.os):
            raise InputError(f"this machine cannot call code for {self._manifest.options.os}")
        try:
            self._image = _pmns.Image(code)
        except RuntimeError as error:
            if not self._manifest.is_source:
                raise
            made = f"what CC and CFLAGS made of {printable(self._manifest.code_file)}"
            raise InputError(f"{made} cannot be loaded: {printable(str(error))}") from None

    def __getitem__(self, name: str) -> Callable[..., Any]:
        entry = self._manifest.functions[name]
        allowed, _ = resource.getrlimit(resource.RLIMIT_STACK)
        if 0 <= allowed < entry.stack_bytes + INTERPRETER_STACK_BYTES:
            raise InputError(
                f"{name} needs {entry.stack_bytes >> 10} KiB of stack, and this process has "
                f"{allowed >> 10} KiB in all: raise that with `ulimit -s`"
            )
        return self._foreign(name, entry.returns, [parameter.kind for parameter in entry.parameters])

    def _foreign(self, name: str, returns: Returns, kinds: Sequence[Kind]) -> Callable[..., Any]:
        arguments: list[Any] = [C_TYPES.get(kind, ctypes.c_void_p) for kind in kinds]
        address = self._image.look_up(f"{self._manifest.name}_{name}")
        function: Any = foreign_function(address, C_TYPES[returns], arguments, self._manifest.options.os)
        function.image = self._image  # The code must outlive the function.
        return function  # type: ignore[no-any-return]

    def _way(self, name: str) -> str | None:
        """How Python calls a function, if it can."""
        entry = self._manifest.functions[name]
        if entry.is_verdict:
            return "verdict"
        if entry.group not in ON_ARRAYS:
            return "singles" if takes_singles(entry) else None
        if entry.group == "ntt":
            return "transform" if entry.parameters[0].kind == "vector" else None
        is_dot = name == "vec_dot" and self._manifest.has_vec("dot")
        return "arrays" if is_dot or (entry.group != "vec" and entry.returns == "int") else None

    def function(self, name: str) -> Function:
        """The function `N_<name>`, on Python values."""
        if name not in self._manifest.functions:
            known = ", ".join(filter(self._way, self._manifest.functions))
            raise InputError(f"there is no function {quote(name)} among {known}")
        if (way := self._way(name)) is None:
            raise InputError(
                f"{name} works on arrays: use `batch` of a function of single values, or library[{name!r}]"
            )
        if way in ("singles", "verdict"):
            return (Verdict if way == "verdict" else Function)(self, name)
        with needing_numpy():
            from pmns.calls.arrays import ArrayFunction
            from pmns.calls.transforms import Transform
        return (Transform if way == "transform" else ArrayFunction)(self, name)

    def _exported(self, name: str) -> bytes:
        """What the object holds for one of its manifest's `data`."""
        if not (address := self._image.look_up(f"{self._manifest.name}_{name}")):
            raise InputError(f"the object lacks {self._manifest.name}_{name}")
        return ctypes.string_at(address, len(self._manifest.data[name]))

    @property
    def data(self) -> dict[str, Any]:
        """With `--with group`: the object's `modulus` and `order` as ints, and its `generator` as (x, y)."""
        point = Slot.opaque(self._manifest, "generator", "ge")
        try:
            exported = {name: self._exported(name) for name in self._manifest.data}
        except OverflowError:
            raise InputError("the manifest's curve has a number that is out of range") from None
        return {
            name: point.decode(content) if name == point.name else int.from_bytes(content, "big")
            for name, content in exported.items()
        }

    def _encode(self, slot: Slot, value: Any) -> bytes | None:
        """None stays None for an `N_ge` at infinity, which may have no encoding."""
        curve = self._manifest.curve
        if value is None and slot.type == "ge" and curve and curve.form != "edwards":
            return None
        return slot.encode(value)

    def _opaque(self, type: Opaque, name: str, value: Any) -> Buffer:
        converter = Converter(self, type)
        return converter.read(self._encode(Slot.opaque(self._manifest, name, type), value), name)

    def _plain(self, type: Opaque, value: Buffer) -> Any:
        converter = Converter(self, type)
        if not isinstance(value, ctypes.Array) or ctypes.sizeof(value) < len(converter.blank()):
            raise InputError(f"this is not an N_{type}")
        encoded, status = converter.write(value)
        return None if status else Slot.opaque(self._manifest, "", type).decode(encoded)

    def scalar(self, value: int | bytes = 0) -> Buffer:
        """An `N_sc` that holds `value` modulo the curve's order."""
        return self._opaque("sc", "the scalar", value)

    def residue(self, scalar: Buffer) -> int:
        """The value of an `N_sc`."""
        return int(self._plain("sc", scalar))

    def point(self, value: tuple[int, int] | bytes | None = None) -> Buffer:
        """An `N_ge` that holds the point (x, y). With no value, it holds the identity."""
        if value is None:
            return Converter(self, "ge").read(None, "")
        return self._opaque("ge", "the value", value)

    def coordinates(self, point: Buffer) -> tuple[int, int] | None:
        """The (x, y) of an `N_ge`, or None at infinity."""
        return self._plain("ge", point)  # type: ignore[no-any-return]

    def _move(self, function: str, type: Opaque, content: bytes) -> Buffer:
        if (name := f"x8_{named(type, function)}") not in self._manifest.group("lanes"):
            raise InputError(f"this object has no built-in {printable(name)}")
        apart, together = 8 * self._manifest.sizes.element(1, type), self._manifest.sizes.element(8, type)
        size, expected = (together, apart) if function == "gather" else (apart, together)
        if len(content) != expected:
            raise InputError(f"{name} takes {expected} bytes, not {len(content)}")
        result = ctypes.create_string_buffer(size)
        self[name](result, ctypes.create_string_buffer(content, expected))
        return result

    def gather(self, values: Sequence[Buffer], type: Opaque = "fe") -> Buffer:
        """An `N_x8_fe` that holds eight `N_fe`, or with the type sc an `N_x8_sc`."""
        if len(values) != 8 or not all(isinstance(each, ctypes.Array) for each in values):
            raise InputError("gather takes eight buffers, such as `element` and `scalar` make")
        return self._move("gather", type, b"".join(map(bytes, values)))

    def scatter(self, value: Buffer, type: Opaque = "fe") -> list[Buffer]:
        """The reverse of `gather`."""
        if not isinstance(value, ctypes.Array):
            raise InputError("scatter takes a buffer, such as `gather` makes")
        content = self._move("scatter", type, bytes(value)).raw
        size = len(content) // 8
        return [ctypes.create_string_buffer(content[i * size : (i + 1) * size], size) for i in range(8)]

    def element(self, value: int | Sequence[int] = 0) -> Buffer:
        """An `N_fe` that holds `value` modulo p, or these coefficients, lowest degree first."""
        sizes, degree = self._manifest.sizes, self._manifest.degree
        coefficients = [value] if isinstance(value, int) else value
        if len(coefficients) > degree:
            raise InputError(f"{len(coefficients)} coefficients are too many for degree {degree}")
        element = ctypes.create_string_buffer(sizes.fe)
        parts = ((c % self._manifest.p).to_bytes(sizes.bytes // degree, "big") for c in coefficients)
        self["from_bytes"](element, b"".join(parts).ljust(sizes.bytes, b"\0"))
        return element

    def coefficients(self, element: Buffer) -> list[int]:
        """Lowest degree first."""
        degree = self._manifest.degree
        bits, whole = 8 * self._manifest.sizes.bytes // degree, self.integer(element)
        return [whole >> bits * i & (1 << bits) - 1 for i in reversed(range(degree))]

    def integer(self, element: Buffer) -> int:
        """The value of an `N_fe` of a prime field."""
        encoded = ctypes.create_string_buffer(self._manifest.sizes.bytes)
        self["to_bytes"](encoded, element)
        return int.from_bytes(encoded.raw, "big")


def _belongs(library: Library, code: bytes) -> bool:
    """Whether this is the object of its manifest."""
    manifest = library._manifest
    if manifest.object_sha256 is not None:
        return hashlib.sha256(code).hexdigest() == manifest.object_sha256
    # The manifests of 0.1.0 have no hash. The object shows its functions, its prime and its elements' size.
    if not all(library._image.look_up(f"{manifest.name}_{name}") for name in manifest.functions):
        return False
    if "from_bytes" not in manifest.functions:
        return True
    p, degree, sizes = manifest.p, manifest.degree, manifest.sizes
    room = 1 << 16  # More than any element takes.
    element = ctypes.create_string_buffer(b"\xa5" * room, room)
    refused = [
        bool(
            library["from_bytes"](
                element, (n.to_bytes(sizes.bytes // degree, "big") * degree).ljust(room, b"\xff")
            )
        )
        for n in (p, p - 1)
    ]
    return refused == [True, False] and not element.raw[sizes.fe :].strip(b"\xa5")


def load(manifest: str | PathLike[str]) -> Library:
    """Loads the object from beside its manifest `N.json`. It will run unchecked, so it must be your own."""
    path = Path(manifest)
    code, place = path.with_suffix(".o"), printable(str(path))
    record = read_json(path, MAX_MANIFEST_BYTES)
    if not isinstance(record, dict) or "format" not in record:
        raise InputError(f"{place}: this is not a manifest of pmns")
    try:
        described = Manifest.from_json(record)
        code = path.with_suffix(Path(described.code_file).suffix)
        content = code.read_bytes()
        library = Library(
            compile_beside(described, code, content) if described.is_source else content, record
        )
        belongs = _belongs(library, content)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    except OSError as error:
        raise InputError(f"{printable(str(code))}: cannot be read: {error.strerror}") from None
    except RuntimeError as error:
        raise InputError(f"{printable(str(code))}: cannot be loaded: {printable(str(error))}") from None
    except (ArithmeticError, LookupError, TypeError):
        raise InputError(f"{place}: this is not a manifest of pmns") from None
    if not belongs:
        raise InputError(
            f"{printable(str(code))}: it is not the object of {printable(path.name)}: compile them again"
        )
    return library
