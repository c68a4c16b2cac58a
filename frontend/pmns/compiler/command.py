"""The canonical command of a request: one spelling, with no directory and nothing of this machine.

It leaves out `-o`, and whatever of `--emit` changes neither the object, the header nor the manifest.
"""

from pmns.abi.manifest import ROOT_FLAGS
from pmns.base.fields import signed_nonresidue
from pmns.compiler.request import Request


def target(request: Request) -> str:
    """`native` means something else on the next machine."""
    return request.paths[0].name if request.target == "native" else request.target


def _file(name: str) -> str:
    return f"./{name}" if name.startswith("-") else name


def _constant(coefficients: tuple[int, ...], p: int) -> str:
    return ",".join(str(min(each, each - p, key=abs)) for each in coefficients)


def words(request: Request) -> list[str] | None:
    """None if the request holds something that only Python can give."""
    origin, p = request.origin, request.p
    traced = len(request.all_kernels) != len(origin.formulas)
    if traced or (request.pinned and not (origin.params or request.stated)):
        return None
    steps = request.pipeline.text if request.pipeline else None
    if request.pipeline and steps is None:
        return None
    extended = request.degree > 1
    roots = {ROOT_FLAGS["fe"]: request.transforms.given_root} if request.transforms else {}
    roots |= {ROOT_FLAGS[each.type]: each.given_root for each in request.word_forms}
    options = [
        ("--curve", _file(origin.curve)) if origin.curve else ("--field", hex(p)),
        ("--degree", str(request.degree) if extended else None),
        ("--nonresidue", str(signed_nonresidue(p, request.nonresidue)) if extended else None),
        ("--with", ",".join(request.features) or None),
        ("--only", None if request.only is None else ",".join(sorted(request.only))),
        ("--name", request.name),
        ("--repr", None if request.stated else request.representation),
        ("--target", target(request)),
        (
            "--os",
            request.os if request.os != "linux" or (request.one_system and request.word_forms) else None,
        ),
        *(("--const", f"{key}={_constant(value, p)}") for key, value in origin.constants),
        ("--inputs", None if origin.inputs is None else ",".join(origin.inputs)),
        ("--outputs", None if origin.outputs is None else ",".join(origin.outputs)),
        ("--params", origin.params and _file(origin.params)),
        ("--pipeline", steps and _file(steps)),
        ("--tuned", f"{request.name}.json" if request.tuning else None),
        ("--pow", None if request.pow_method == "auto" else request.pow_method),
        ("--randomize", str(request.random_bits) if request.random_bits else None),
        ("--emit", "rust" if request.word_forms else None),
        *((flag, str(root)) for flag, root in roots.items() if root),
    ]
    flags = [word for flag, value in options if value is not None for word in (flag, value)]
    no_float = [] if request.floating_point else ["--no-float"]
    return ["pmns", "compile", *map(_file, origin.formulas), *flags, *no_float]
