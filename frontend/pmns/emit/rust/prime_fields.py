"""`Fp` and `Scalar`. Their sources are written for `Fp`, and only the constants differ between them."""

from collections.abc import Iterable, Iterator
from random import Random

from pmns.abi import words
from pmns.abi.manifest import ROOT_FLAGS, FieldType, Manifest, WordFormEntry
from pmns.curves.pairings import is_pairing_curve
from pmns.emit.rust.text import source
from pmns.library.field import element_bytes
from pmns.library.roots import odd_part

NAMES: dict[FieldType, str] = {"fe": "Fp", "sc": "Scalar"}
MODULI = {"fe": "p", "sc": "the curve's order"}
WITH_FF = '#[cfg(any(feature = "ff", feature = "ff013"))]'
ON_X86 = 'all(target_arch = "x86_64", target_pointer_width = "64")'
LONGEST_DEFAULT = 32
"""No longer array has Rust's `Default`."""
UNIFORM_MARGIN = 16
"""A random integer with this many bytes more than the prime has a residue with no usable bias."""


def repr_type(length: int) -> str:
    """What `ff` and `group` can take as an encoding of so many bytes."""
    return f"[u8; {length}]" if length <= LONGEST_DEFAULT else f"crate::Repr<{length}>"


def is_big_endian(manifest: Manifest) -> bool:
    """Whether `ff`'s encoding is. SEC 1 makes it so, and all else that implements `ff` is little-endian.

    That includes the crates for RFC 7748's curves and for pairings, however those write their points.
    """
    curve = manifest.curve.over(manifest.p) if manifest.curve else None
    if curve is None or (curve.form, curve.encoding) != ("weierstrass", "sec1"):
        return False
    return not is_pairing_curve(curve)


def _uniform_bytes(p: int) -> int:
    return max(64, -(-(element_bytes(p) + UNIFORM_MARGIN) // 32) * 32)


def _hex(value: int, p: int) -> str:
    return f'"0x{value:0{2 * element_bytes(p)}x}"'


def _sums(manifest: Manifest, entry: WordFormEntry) -> dict[str, list[str]]:
    """The modules that have the field's sums, each with the attribute that says where."""
    if words.count(manifest.modulus(entry.type)) != 4:
        return {"any_words": []}
    return {"four_words": [f"#[cfg({ON_X86})]"], "any_words": [f"#[cfg(not({ON_X86}))]"]}


def _shared(manifest: Manifest) -> dict[str, list[str]]:
    """Likewise the modules that the fields use."""
    found: dict[str, list[str]] = {}
    for entry in manifest.word_forms or ():
        for name, attributes in {**_sums(manifest, entry), "repr": [], "words": []}.items():
            found[name] = min(found.get(name, attributes), attributes, key=len)
    return found


def _constants(manifest: Manifest, entry: WordFormEntry) -> Iterator[str]:
    p = manifest.modulus(entry.type)
    n = words.count(p)
    yield from (f"//! The numbers and the C functions for {MODULI[entry.type]}.", "")
    for name in words.NAMES:
        yield f"pub use crate::ffi::c_{entry.prefix}{name} as {name};"
    for module, attributes in _sums(manifest, entry).items():
        yield from (*attributes, f"pub(crate) use crate::{module} as sums;")
    yield from ("", f"pub const MODULUS: &str = {_hex(p, p)};", f"pub const BITS: u32 = {p.bit_length()};")
    yield from (f"pub const BYTES: usize = {element_bytes(p)};", f"pub const WORDS: usize = {n};")
    yield "/// The word form of 2^(64 WORDS)."
    yield f"pub const R2: [u64; WORDS] = crate::words::parse({_hex(pow(2, 128 * n, p), p)});"


def _trait_constants(manifest: Manifest, type: FieldType, root: int) -> Iterator[str]:
    p, name = manifest.modulus(type), NAMES[type]
    odd, s = odd_part(p)
    elements = {
        "TWO_TO_64": 2**64 % p,
        "TWO_INV": (p + 1) // 2,
        "MULTIPLICATIVE_GENERATOR": root,
        "ROOT_OF_UNITY": pow(root, odd, p),
        "ROOT_OF_UNITY_INV": pow(root, -odd, p),
        "DELTA": pow(root, 1 << s, p),
    }
    yield f"type Repr = {repr_type(element_bytes(p))};"
    yield f"pub const IS_BIG_ENDIAN: bool = {str(is_big_endian(manifest)).lower()};"
    yield from (f"const UNIFORM_BYTES: usize = {_uniform_bytes(p)};", f"const S: u32 = {s};")
    yield from (f"const {key}: {name} = {name}::from_hex({_hex(x, p)});" for key, x in elements.items())
    if p % 3 == 1:
        zeta = min(pow(root, k * (p - 1) // 3, p) for k in (1, 2))
        for ff in ("ff", "ff013"):
            yield from (
                "",
                f'#[cfg(feature = "{ff}")]',
                f"impl {ff}::WithSmallOrderMulGroup<3> for {name} {{",
            )
            yield from (f"    const ZETA: Self = Self::from_hex({_hex(zeta, p)});", "}")


def _answers(manifest: Manifest, type: FieldType) -> Iterator[str]:
    """Python's integers give them. Carries run furthest where an element's word form is extreme."""
    p, rng = manifest.modulus(type), Random(3)
    bits, wide = 64 * words.count(p), rng.randbytes(_uniform_bytes(p))
    forms = [0, 1, p - 1, p // 2, p // 2 + 1, 2**64 - 1, 2 ** (bits - 64), 2 ** (p.bit_length() - 1) - 1]
    values = [*(form * pow(2, -bits, p) % p for form in forms), 1, p - 1, rng.randrange(p), rng.randrange(p)]
    tables = {
        "VALUES": values,
        "INVERSES": [x and pow(x, -1, p) for x in values],
        "POWERS": [pow(x, 0x53 << 64 | 0xF00D, p) for x in values],
        "PRODUCTS": [x * y % p for x, y in zip(values, reversed(values), strict=True)],
    }
    yield from ("//! Inputs, and the answers that they must give.", "")
    for name, table in tables.items():
        yield f"pub const {name}: [&str; {len(table)}] = ["
        yield from (*(f"    {_hex(x, p)}," for x in table), "];")
    squares = str([pow(x, p // 2, p) != p - 1 for x in values]).lower()
    yield f"pub const IS_SQUARE: [bool; {len(values)}] = {squares};"
    yield "pub const EXPONENT: [u64; 3] = [0xf00d, 0x53, 0];"
    yield f'pub const WIDE: &str = "{wide.hex()}";'
    yield f"pub const WIDE_BYTES: usize = {len(wide)};"
    residues = {"WIDE": int.from_bytes(wide), "U64": 2**64 - 1, "U128": 2**128 - 1, "RAW": 2**bits - 1}
    yield from (f"pub const {key}_RESIDUE: &str = {_hex(x % p, p)};" for key, x in residues.items())


def has_traits(manifest: Manifest) -> bool:
    return all(entry.primitive_root for entry in manifest.word_forms or ())


def _module(manifest: Manifest, entry: WordFormEntry) -> dict[str, Iterable[str]]:
    type, name = entry.type, NAMES[entry.type]

    def renamed(file: str) -> str:
        return source(file).replace("Fp", name).replace("the prime p", MODULI[type]).rstrip()

    own, tests = [renamed("prime_field")], [renamed("test_prime_field")]
    files = {"constants": _constants(manifest, entry), "answers": _answers(manifest, type)}
    if type == "fe":
        own += ("", source("conversions"))
        tests += ("", source("test_conversions").rstrip())
    if entry.primitive_root and has_traits(manifest):
        own += ("", WITH_FF, "mod traits;")
        tests += ("", renamed("test_traits"))
        files["traits"] = iter(
            [renamed("traits"), "", *_trait_constants(manifest, type, entry.primitive_root)]
        )
    return {
        f"src/{name.lower()}/{file}.rs": lines
        for file, lines in {**files, "mod": own, "tests": tests}.items()
    }


def files(manifest: Manifest) -> dict[str, Iterable[str]]:
    written: dict[str, Iterable[str]] = {f"src/{name}.rs": [source(name)] for name in _shared(manifest)}
    for entry in manifest.word_forms or ():
        written |= _module(manifest, entry)
    return written


def root(manifest: Manifest) -> Iterator[str]:
    """The lines of lib.rs."""
    if not manifest.word_forms:
        return
    yield ""
    for module, attributes in _shared(manifest).items():
        yield from (*attributes, f"mod {module};")
    yield "pub use repr::Repr;"
    for entry in manifest.word_forms:
        name = NAMES[entry.type]
        yield from (f"mod {name.lower()};", f"pub use {name.lower()}::{name};")
        if entry.primitive_root is None:
            yield WITH_FF
            yield (
                f'compile_error!("`ff` needs a multiplicative generator for `{name}`, and pmns could not '
                f'factor enough to find one: run `pmns compile` again with `{ROOT_FLAGS[entry.type]} G`");'
            )
