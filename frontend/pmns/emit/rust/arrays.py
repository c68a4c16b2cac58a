"""The modules `vec` and `ntt`, and safe wrappers for every other function that takes whole arrays."""

from collections.abc import Iterable, Iterator

from pmns.abi.manifest import FunctionEntry, Manifest, ParameterEntry
from pmns.emit.rust import tests
from pmns.emit.rust.bindings import formula_names, names_of, tuple_of, value_of
from pmns.emit.rust.text import doc, source

ESSENTIAL = ("bytes", "fill", "from_bytes", "to_bytes")
"""What `FeVec` and its tests call."""
_ARRAYS = ("vector", "elements", "buffer")


def is_offered(manifest: Manifest) -> bool:
    """Whether the crate has `FeVec`. Formulas may have taken the names of the functions that it needs."""
    return all(map(manifest.has_vec, ESSENTIAL))


def _array_type(entry: FunctionEntry, parameter: ParameterEntry) -> str:
    if parameter.kind == "vector":
        return "crate::vec::FeVec<'_>"
    if parameter.kind == "elements":
        return "[crate::Fe]"
    if parameter.holds in ("u32", "u64"):
        return f"[Words<{parameter.holds}>]"
    if parameter.holds == "status":
        return "[u8]"
    return f"[{value_of(entry, parameter)[0] if parameter.item_bytes else '[u8; N]'}]"


def _sizer(name: str, entry: FunctionEntry) -> str:
    """The function that gives the size of its scratch space."""
    return f"{name.removesuffix('_vartime') if entry.group == 'msm' else name}_scratch_bytes"


def _size(name: str, public: str, entry: FunctionEntry) -> Iterator[str]:
    sizes = [*names_of(entry).values()]
    yield f"pub fn {public}({', '.join(f'{each}: usize' for each in sizes)}) -> usize {{"
    yield "    // SAFETY: it takes no pointer."
    yield from (f"    crate::space::padded(unsafe {{ crate::ffi::c_{name}({', '.join(sizes)}) }})", "}")


def _returned(entry: FunctionEntry, kind: str, value: str) -> tuple[str, str]:
    """The function's type and value, from those of its single outputs."""
    if entry.group == "msm":
        return f"Outcome<{kind}>", f"Outcome {{ value: {value}, status: Status(returned as u8) }}"
    if entry.returns == "int":
        error = "crate::vec::OutOfBounds"
        return f"Result<{kind}, {error}>", f"(returned == 0).then_some({value}).ok_or({error})"
    return kind, value


def _function(name: str, public: str, entry: FunctionEntry) -> Iterator[str]:
    """Arrays are borrowed, and give their lengths. Single outputs are returned."""
    names = names_of(entry)
    counted: dict[str, list[str]] = {}
    for each in entry.parameters:
        if each.kind in _ARRAYS:
            counted.setdefault(each.length or "count", []).append(names[each.name])
    widths = {each.size for each in entry.parameters if isinstance(each.size, str)}
    sizes = {
        each.name: "N" if each.name in widths else names[each.name]
        for each in entry.parameters
        if each.kind == "size"
    }
    declared, arguments, body, kinds, values = [], [], [], [], []
    for counter, (first, *others) in counted.items():
        body.append(f"let {counter} = {first}.len();")
        for other in others:
            body.append(f'assert_eq!({other}.len(), {counter}, "`{other}` and `{first}` differ in length");')
    for each in entry.parameters:
        own, mutable = names[each.name], "mut " * each.output
        pointer = f"{own}.as_{'mut_' * each.output}ptr().cast()"
        if each.kind == "size":
            declared += [f"{own}: usize"] * (each.name not in {*counted, *widths})
            pointer = sizes[each.name]
        elif each.kind in _ARRAYS:
            declared.append(f"{own}: &{mutable}{_array_type(entry, each)}")
        elif each.kind == "space":
            declared.append(f"{own}: &mut [u8]")
            body.append("// SAFETY: it takes no pointer.")
            body.append(
                f"let size = unsafe {{ crate::ffi::c_{_sizer(name, entry)}({', '.join(sizes.values())}) }};"
            )
            body.append(f"let {own} = crate::space::aligned({own}, size);")
            # A user's kernel might read what it has not stored.
            body += [f"{own}.fill(0);"] * (entry.group == "array_kernel")
        else:
            kind, blank = value_of(entry, each)
            pointer = f"{'&mut ' * each.output}{own}" if each.kind == "element" else pointer
            if each.output:
                body.append(f"let mut {own} = {blank};")
                kinds.append(kind)
                values.append(own)
            else:
                declared.append(f"{own}: &{kind}")
        arguments.append(pointer)
    call = f"unsafe {{ crate::ffi::c_{name}({', '.join(arguments)}) }}"
    body.append("// SAFETY: each array has the length that goes with it, and none overlaps an output.")
    kind, value = _returned(entry, tuple_of(kinds), tuple_of(values))
    if entry.returns == "size_t":
        kind, body = "usize", [*body, call]
    else:
        body += [f"{'let returned = ' * (entry.returns == 'int')}{call};", *[value] * (value != "()")]
    reasons = ["the arrays differ in length"] * any(len(each) > 1 for each in counted.values())
    reasons += ["the scratch space is too short"] * any(each.kind == "space" for each in entry.parameters)
    if entry.group == "array_kernel":
        yield from ("///", "/// Here that 1 is an `Err`, and each length is that of an array.")
    yield from ("///", "/// # Panics", "///", f"/// If {', or '.join(reasons)}.") if reasons else ()
    yield from ('#[must_use = "an item may have failed"]',) if kind == "usize" else ()
    generics = "<const N: usize>" * bool(widths)
    yield f"pub fn {public}{generics}({', '.join(declared)}){f' -> {kind}' * (kind != '()')} {{"
    yield from (*(f"    {line}" for line in body), "}")


def _wrappers(manifest: Manifest, public: dict[str, str]) -> Iterator[str]:
    """`public` has the name in Rust of each function."""
    for name in public:
        entry = manifest.functions[name]
        is_size = entry.returns == "size_t" and all(each.kind == "size" for each in entry.parameters)
        yield from ("", *doc(entry.doc))
        yield from (_size if is_size else _function)(name, public[name], entry)


def sums(manifest: Manifest, prefix: str) -> Iterator[str]:
    """For the module of the curve, or with the prefix g2_ for that of G2."""
    own = (name for name in manifest.group("msm") if name.startswith(f"{prefix}msm"))
    return _wrappers(manifest, {name: name.removeprefix(prefix) for name in own})


def formulas(manifest: Manifest) -> dict[str, str]:
    """The forms of formulas for arrays, and the kernels that take arrays, with their names in Rust."""
    names = formula_names(manifest) if is_offered(manifest) else {}
    return {name: names[name] for name in names if manifest.functions[name].group != "kernel"}


def formula_wrappers(manifest: Manifest) -> Iterator[str]:
    return _wrappers(manifest, formulas(manifest))


def root(manifest: Manifest) -> Iterator[str]:
    if is_offered(manifest):
        yield from ('#[cfg(feature = "alloc")]', "extern crate alloc;", "pub mod vec;", "pub use vec::FeVec;")
        yield from ("pub mod ntt;",) if manifest.group("ntt") else ()
    if is_offered(manifest) or manifest.group("msm"):
        yield from ("mod space;",)


def _vec(manifest: Manifest) -> Iterator[str]:
    yield source("vec")
    if manifest.degree == 1:
        yield from ("/// The machine word that stands for an element.", "pub type Words<T> = T;")
    else:
        yield "/// The machine words that stand for an element, lowest degree first."
        yield f"pub type Words<T> = [T; {manifest.degree}];"
    own = {name: name.removeprefix("vec_") for name in manifest.group("vec")}
    yield from _wrappers(
        manifest, {name: short for name, short in own.items() if manifest.has_vec(short) and short != "bytes"}
    )


def _vec_tests(manifest: Manifest) -> Iterator[str]:
    word = "each" if manifest.degree == 1 else "each.first_mut().unwrap()"
    yield source("test_vec").replace("FIRST_WORD", word)
    yield from tests.dot_products(manifest)


def files(manifest: Manifest) -> dict[str, Iterable[str]]:
    written: dict[str, Iterable[str]] = {}
    if is_offered(manifest) or manifest.group("msm"):
        written["src/space.rs"] = [source("space")]
    if manifest.group("msm"):
        written["src/tests/msm.rs"] = [text := source("test_msm")]
        if manifest.pairing:
            written["src/tests/g2_msm.rs"] = [tests.in_g2(text)]
    if is_offered(manifest):
        written |= {"src/vec.rs": _vec(manifest), "src/tests/vec.rs": _vec_tests(manifest)}
        if manifest.ntt and manifest.group("ntt"):
            written["src/ntt.rs"] = [source("ntt"), f"const LARGEST: u64 = {manifest.ntt.largest};"]
            written["src/tests/ntt.rs"] = [source("test_ntt"), *tests.transforms(manifest, manifest.ntt)]
    return written
