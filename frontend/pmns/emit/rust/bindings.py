"""The declarations of the functions, and safe wrappers for those of curves, pairings and kernels."""

from collections.abc import Iterator

from pmns.abi.manifest import FunctionEntry, Manifest, ParameterEntry
from pmns.emit.rust.codes import WORDS
from pmns.emit.rust.text import doc, identifiers

RETURNS = {"void": "", "int": " -> i32", "size_t": " -> usize"}
OPAQUE = {"sc": "Sc", "x8_sc": "Sc8", "ge": "Ge"}
"""The C types that only `ffi` has."""
POINTS = {"point": "curve", "g2_point": "g2"}
"""The module that defines each kind of point. It has the name of its functions' group."""


def names_of(entry: FunctionEntry) -> dict[str, str]:
    return identifiers(parameter.name for parameter in entry.parameters)


def _element(entry: FunctionEntry) -> str:
    return "Fe8" if entry.lanes == 8 else "Fe"


def _c_type(entry: FunctionEntry, parameter: ParameterEntry) -> str:
    if parameter.kind in ("size", "mask"):
        return "usize" if parameter.kind == "size" else "i32"
    eight = entry.lanes == 8 and not parameter.apart
    pointee = {
        "element": parameter.type.capitalize() + "8" * eight,
        "elements": parameter.type.capitalize(),
        "vector": "Vec",
        "space": "core::ffi::c_void",
    }.get(parameter.kind) or (parameter.holds if parameter.holds in ("u32", "u64") else "u8")
    return f"*{'mut' if parameter.output else 'const'} {pointee}"


def _opaque_types(manifest: Manifest) -> Iterator[str]:
    if any(each.kind == "vector" for entry in manifest.functions.values() for each in entry.parameters):
        yield from ("", f"/// `{manifest.name}_vec`, whose size is not fixed.", "#[repr(C)]")
        yield "pub struct Vec([u64; 0]);"
    for key in manifest.sizes.types:
        if name := OPAQUE.get(key):
            words = f"crate::layout::{WORDS[key]}"
            yield from ("", f"/// `{manifest.name}_{key}`.", "#[derive(Clone, Copy)]", "#[repr(C)]")
            yield from (f"pub struct {name}(pub(crate) [u64; {words}]);", "", f"impl {name} {{")
            yield "    /// Space for a result. It need not be a value until a C function writes it."
            yield from (f"    pub const BLANK: Self = Self([0; {words}]);", "}")


def ffi(manifest: Manifest, library: str) -> Iterator[str]:
    prefix = manifest.name
    yield f"//! The C functions. `c_f` is `{prefix}_f`, and the C header gives its rules."
    yield from (
        "",
        "use crate::{Fe, Fe8};",
        *_opaque_types(manifest),
        "",
        f'#[link(name = "{library}", kind = "static")]',
        'extern "C" {',
    )
    for name, entry in manifest.functions.items():
        names = names_of(entry)
        parameters = ", ".join(f"{names[each.name]}: {_c_type(entry, each)}" for each in entry.parameters)
        yield from (f"    {line}" for line in doc(entry.prototype))
        yield f'    #[link_name = "{prefix}_{name}"]'
        yield f"    pub fn c_{name}({parameters}){RETURNS[entry.returns]};"
    yield "}"


def value_of(entry: FunctionEntry, parameter: ParameterEntry) -> tuple[str, str]:
    """A parameter's type, or that of one item of it, and a blank value."""
    if parameter.kind == "element":
        return f"crate::{_element(entry)}", f"crate::{_element(entry)}::BLANK"
    if parameter.holds == "status":
        return "Status", "Status::INVALID"
    size = parameter.item_bytes or parameter.size
    if entry.lanes == 8:
        return f"[[u8; {size}]; 8]", f"[[0u8; {size}]; 8]"
    if module := POINTS.get(str(parameter.holds)):
        return "Point" if entry.group in (module, "msm") else f"crate::{module}::Point", f"[0u8; {size}]"
    return "Gt" if parameter.holds == "gt" else f"[u8; {size}]", f"[0u8; {size}]"


def _argument(parameter: ParameterEntry, name: str) -> str:
    if parameter.kind == "size":
        return name
    if parameter.kind == "element":
        return f"&mut {name}" if parameter.output else name
    return f"{name}.as_{'mut_' * parameter.output}ptr().cast()"


def _call(name: str, entry: FunctionEntry) -> str:
    names = names_of(entry)
    arguments = ", ".join(_argument(each, names[each.name]) for each in entry.parameters)
    return f"unsafe {{ crate::ffi::c_{name}({arguments}) }}"


def tuple_of(items: list[str]) -> str:
    return items[0] if len(items) == 1 else f"({', '.join(items)})"


def _single(name: str, public: str, entry: FunctionEntry) -> Iterator[str]:
    """Inputs are borrowed, and outputs are returned."""
    names = names_of(entry)
    outputs = [each for each in entry.parameters if each.output]
    inputs = (
        f"{names[each.name]}: {'usize' if each.kind == 'size' else '&' + value_of(entry, each)[0]}"
        for each in entry.parameters
        if not each.output
    )
    kind = tuple_of([value_of(entry, each)[0] for each in outputs])
    value = tuple_of([names[each.name] for each in outputs])
    if entry.group == "kernel":
        yield from (
            "///",
            f"/// Returns `{tuple_of([each.name.removeprefix('out_') for each in outputs])}`.",
        )
    if entry.returns != "void" and outputs:
        kind, value = f"Outcome<{kind}>", f"Outcome {{ value: {value}, status: Status(returned as u8) }}"
    elif entry.returns != "void":
        kind, value = "subtle::Choice", "subtle::Choice::from(returned as u8 & 1)"
    yield f"pub fn {public}({', '.join(inputs)}) -> {kind} {{"
    yield from (f"    let mut {names[each.name]} = {value_of(entry, each)[1]};" for each in outputs)
    yield "    // SAFETY: each pointer is to a value of the size that the manifest gives."
    yield f"    {'let returned = ' * (entry.returns != 'void')}{_call(name, entry)};"
    yield from (f"    {value}", "}")


def _on_slices(name: str, public: str, entry: FunctionEntry) -> Iterator[str]:
    """A batch, or a verdict."""
    names = names_of(entry)
    arrays = [each for each in entry.parameters if each.kind == "buffer"]
    (count,) = (names[each.name] for each in entry.parameters if each.kind == "size")
    first, *others = (names[each.name] for each in arrays if not each.shared)

    def declared(array: ParameterEntry) -> str:
        item = value_of(entry, array)[0]
        return f"{names[array.name]}: &{'mut ' * array.output}{item if array.shared else f'[{item}]'}"

    if entry.is_verdict:
        yield from ("///", "/// The [`Verdict`] holds that number, and makes the comparison.")
    yield from ("///", "/// # Panics", "///", "/// If the slices differ in length.")
    kind, value = "usize", _call(name, entry)
    if entry.is_verdict:
        kind, value = "Verdict", f"Verdict({value})"
    else:
        yield '#[must_use = "an item may have failed"]'
    yield f"pub fn {public}({', '.join(map(declared, arrays))}) -> {kind} {{"
    yield f"    let {count} = {first}.len();"
    for other in others:
        yield f'    assert_eq!({other}.len(), {count}, "`{other}` and `{first}` differ in length");'
    yield f"    // SAFETY: each slice has `{count}` items, of the size that the manifest gives."
    yield from (f"    {value}", "}")


def public_name(name: str, entry: FunctionEntry) -> str:
    """`g2_scalarmult` is `g2::scalarmult`."""
    return name.removeprefix("g2_") if entry.group == "g2" else name


def formula_names(manifest: Manifest) -> dict[str, str]:
    """In Rust, of each function that comes from a formula or a kernel."""
    return identifiers(name for name in manifest.functions if manifest.is_users(name))


def wrappers(manifest: Manifest, group: str) -> Iterator[str]:
    """A function with a parameter of unknown size is left to `ffi`."""
    renamed = formula_names(manifest)
    for name, entry in manifest.group(group).items():
        public = public_name(renamed.get(name, name), entry)
        sized = all(
            each.kind in ("element", "size") or (each.kind == "bytes" and isinstance(each.size, int))
            for each in entry.parameters
        )
        if sized or entry.batch_of or entry.is_verdict:
            yield from ("", *doc(entry.doc + "\nIt works on eight lanes." * (entry.lanes == 8)))
            yield from (_single if sized else _on_slices)(name, public, entry)
