"""`--emit rust`: compiles a request again for each platform that its crate serves."""

from dataclasses import replace

from pmns.abi.manifest import Manifest
from pmns.base.errors import InputError
from pmns.compiler.build import Build, build
from pmns.compiler.choice import PathChoice
from pmns.compiler.request import Request
from pmns.emit import rust
from pmns.emit.rust.codes import Code
from pmns.ir import platforms, targets

_CUSTOM = "--pipeline plans only the paths of the object"


def _systems(request: Request) -> list[str]:
    """Those that get an object from the request's own lowering. C is for none in particular."""
    least = request.paths[0]
    if least.is_source:
        return []
    served = [each.os for each in platforms.PLATFORMS if each.architecture == least.architecture]
    return [request.os] if request.one_system else served


def _others(request: Request) -> dict[str, Request]:
    """The request for each other architecture and for each form of C, by the name of its code."""
    if request.target != "auto":
        return {}
    plain, found = replace(request, extras=(), tuning=None), dict[str, Request]()
    for each in platforms.PLATFORMS:
        if each.architecture != request.paths[0].architecture and (
            each.os == request.os or not request.one_system
        ):
            found.setdefault(each.architecture, replace(plain, architecture=each.architecture, os=each.os))
    for target in () if request.one_system else targets.BY_NAME.values():
        if target.is_source:
            found[target.name] = replace(plain, target=target.name)
    return found


def _code(request: Request, built: Build) -> Code:
    record, least = Manifest.from_json(built.manifest), request.paths[0]
    if least.is_source:
        files = {name: built.files[name] for name in (record.code_file, f"{built.name}.h")}
        return Code(least.name, record, sources=files)
    return Code(least.architecture, record, objects=built._objects)


def build_with_crate(request: Request, paths: list[PathChoice]) -> Build:
    """A platform that the options do not suit is left out. The summary and the crate say why."""
    built = build(request, paths, _systems(request))
    codes, refusals = [_code(request, built)], {}
    for name, other in _others(request).items():
        if request.pipeline:
            refusals[name] = _CUSTOM
            continue
        try:
            other = replace(other, only=frozenset(codes[0].manifest.functions))
            codes.append(_code(other, build(other, None, _systems(other))))
        except InputError as error:
            refusals[name] = str(error)
    files = {f"{built.name}-rust/{path}": content for path, content in rust.crate(codes, refusals).items()}
    lines = [f"the crate holds {', '.join(name for code in codes for name in code.names)}"]
    lines += (f"the crate lacks {name}: {reason}" for name, reason in refusals.items())
    return replace(built, files={**built.files, **files}, summary="\n".join([built.summary, *lines]))
