"""`--only`: from the functions that are named to those that are built.

What comes out selects itself again, so a recorded command can list it.
"""

import difflib
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from pmns.abi import vec
from pmns.abi.function import CFunction
from pmns.base.errors import InputError
from pmns.base.textfile import quote
from pmns.calls.opaque import conversions
from pmns.compiler import standard
from pmns.compiler.choice import PathChoice
from pmns.compiler.layout import Layout
from pmns.compiler.request import Request

_OF_FEATURE = {
    "group": "(x8_)?sc_|ge_",
    "ecdsa": "ecdsa_",
    "pairing": "pairing|g2_",
    "msm": "(g2_)?msm_",
    "ntt": "i?ntt",
}
"""How the names begin that each value of `--with` adds."""


def _advice(request: Request, name: str, known: Collection[str]) -> str:
    if (bare := name.removeprefix(f"{request.name}_")) in known:
        return f"leave out the prefix, as in {quote(bare)}"
    if name.startswith(("x8_", "vec_")) and (single := name.partition("_")[2]) in known:
        return f"{quote(single)} has no such form"
    lacking = [key for key, start in _OF_FEATURE.items() if re.match(start, name)]
    if lacking := [key for key in lacking if key not in request.features]:
        return f"names like it need --with {','.join(lacking)}"
    if close := difflib.get_close_matches(name[:100].lower(), sorted(known)):
        return f"did you mean {' or '.join(map(quote, close))}?"
    return "it has " + ", ".join(sorted(each for each in known if not each.startswith(("x8_", "vec_"))))


def _require_known(request: Request, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise InputError(f"--only: there is no function {quote(name)}: {_advice(request, name, known)}")


def checked(request: Request, given: str | Iterable[str]) -> list[str]:
    """The names. It refuses at once those that the object would lack whatever systems are chosen."""
    names = [*given] if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(name, str) for name in names):
        raise InputError("only must be a function's name, or a list of them")
    possible = standard.names(request)[0]
    possible.update(function.name for form in request.word_forms for function in form.functions)
    possible.update(prefix + each.name for each in request.kernels for prefix in ("", "x8_", "vec_"))
    possible.update(each.name + suffix for each in request.array_kernels for suffix in ("", "_scratch_bytes"))
    _require_known(request, names, possible)
    return names


def _with_forms(known: Sequence[CFunction], names: Collection[str]) -> set[str]:
    """All that `Library.function` may use, for a batch too."""
    types = {each.type for function in known if function.name in names for each in function.parameters}
    wanted = {*names, *(name for each in ("fe", *types) for name in conversions(each))}
    wanted |= {
        function.name
        for function in known
        if (function.eight_of or function.batch_of or function.vec_of) in wanted
        and not any(parameter.shared for parameter in function.parameters)
    }
    if any(
        each.kind == "vector" for function in known if function.name in wanted for each in function.parameters
    ):
        wanted |= vec.CONVERSIONS
    return wanted


def _for_a_call(function: CFunction) -> Iterator[str]:
    """The functions that make its operands and read its results."""
    yield from function.needs
    for each in function.parameters:
        if each.kind in ("element", "elements"):
            lanes = "x8_" * (function.count == 8 and not each.apart)
            yield from (lanes + name for name in conversions(each.type))
            if each.size:
                yield f"{lanes}pow_prepare"
        elif each.kind == "vector":
            yield from ("vec_bytes", "vec_from_bytes", "vec_to_bytes")


def _for_a_crate(function: CFunction, known: Sequence[CFunction]) -> Iterator[str]:
    """The other functions of the Rust type that offers it, if that type cannot do without them."""
    groups = {"words": ["words"], "group": ["group", "words"], "ntt": ["ntt"]}.get(function.group, [])
    for other in known:
        if other.group in groups and (function.group != "words" or other.field == function.field):
            yield other.name
    if function.group == "group":
        yield from ("decompress", "is_in_subgroup")
    if function.group in ("vec", "ntt", "array_kernel"):
        yield "vec_fill"


def narrowed(request: Request, paths: list[PathChoice], names: Collection[str], *, forms: bool) -> Request:
    """With these functions and what they need. `forms` adds their forms for many inputs."""
    known = Layout.of(request, paths).functions
    by_name = {function.name: function for function in known}
    _require_known(request, names, by_name)
    waiting, wanted = [*(_with_forms(known, names) if forms else names)], set()
    while waiting:
        if (function := by_name.get(waiting.pop())) and function.name not in wanted:
            wanted.add(function.name)
            waiting += _for_a_call(function)
            waiting += _for_a_crate(function, known) if "rust" in request.extras else ()
    word_forms = tuple(form for form in request.word_forms if form.functions[0].name in wanted)
    return replace(request, only=frozenset(wanted), word_forms=word_forms)
