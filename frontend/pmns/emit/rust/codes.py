"""The compiled code that a crate holds, and the build script that picks one piece of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from pmns._mlir._mlir_libs import _pmns
from pmns.abi.manifest import Manifest
from pmns.emit.rust.text import ascii_line, source

WORDS = {"fe": "FE_WORDS", "x8_fe": "FE8_WORDS", "sc": "SC_WORDS", "x8_sc": "SC8_WORDS", "ge": "GE_WORDS"}
"""The constant that gives the size of each opaque type."""


@dataclass(frozen=True)
class Code:
    """One compilation, whose pieces agree on the sizes of the types."""

    name: str
    """An architecture, c64 or c32."""
    manifest: Manifest
    objects: Mapping[str, bytes] = field(default_factory=dict)
    """By system."""
    sources: Mapping[str, bytes] = field(default_factory=dict)
    """By file name."""

    @property
    def names(self) -> list[str]:
        """Of its pieces, as the build script knows them."""
        return [f"{self.name}-{system}" for system in self.objects] or [self.name]


def shared(codes: Sequence[Code]) -> Manifest:
    """The first one's manifest, with what is right for them all. The opaque types' sizes are not."""
    first, *_ = every = [code.manifest for code in codes]
    functions = {k: v for k, v in first.functions.items() if all(k in each.functions for each in every)}
    # A function reads only as many random bytes as it needs.
    random_bytes = max(each.sizes.random_bytes or 0 for each in every) or None
    return replace(first, functions=functions, sizes=replace(first.sizes, random_bytes=random_bytes))


def sizes(codes: Sequence[Code]) -> Iterator[str]:
    """The lines of lib.rs."""
    for code in codes:
        yield from ("", f'#[cfg(layout = "{code.name}")]', "mod layout {")
        for type, size in code.manifest.sizes.types.items():
            yield f"    pub const {WORDS[type]}: usize = {size // 8};"
        yield "}"


def _string(text: str) -> str:
    return '"' + ascii_line(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


def build_script(
    manifest: Manifest, library: str, codes: Sequence[Code], refusals: Mapping[str, str]
) -> Iterator[str]:
    has_c = any(code.sources for code in codes)
    yield source("build")
    yield source("build_with_c" if has_c else "build_without_c")
    yield from [f'const SOURCE: &str = "{manifest.name}.c";'] * has_c
    yield from (f'const LIBRARY: &str = "{library}";', "/// What `lib/` holds.")
    yield f"const HELD: &[&str] = &[{', '.join(_string(name) for code in codes for name in code.names)}];"
    yield from ("/// What pmns could not compile, and why.", "const REFUSED: &[(&str, &str)] = &[")
    yield from (f"    ({_string(name)}, {_string(reason)})," for name, reason in refusals.items())
    yield from ("];", "/// The built-in C functions that all of it has.", "const FUNCTIONS: &[&str] = &[")
    yield from (f'    "{name}",' for name in manifest.functions if not manifest.is_users(name))
    yield "];"


def files(codes: Sequence[Code]) -> dict[str, bytes]:
    written: dict[str, bytes] = {}
    for code in codes:
        written |= {f"lib/{code.name}/{name}": content for name, content in code.sources.items()}
        for system, content in code.objects.items():
            written[f"lib/{code.name}-{system}.a"] = _pmns.archive("kernel.o", content)
    return written
