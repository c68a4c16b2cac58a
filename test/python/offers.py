"""What this pmns offers to programs, as data that a later one can be compared with."""

import argparse
import inspect
import re
from importlib import import_module
from pathlib import Path

import pmns
from harness import run
from pmns import cli
from pmns.curves import catalogue

OPT = Path(pmns.__file__).parent / "_mlir/_mlir_libs/pmns-opt"
PLUMBING = [f"__{name}__" for name in ("init", "new", "repr", "setattr", "delattr", "getnewargs")]
HEADERS = {
    "field": {"field": "2^61 - 1", "representation": "pmns", "randomize": 2, "target": "x86-64"},
    "extension": {"field": "2^31 - 2^27 + 1", "degree": 4, "target": "x86-64"},
    "weierstrass": {"curve": "P-256", "representation": "mont", "target": "x86-64"},
    "edwards": {"curve": "JubJub", "representation": "mont", "target": "x86-64"},
    "montgomery": {"curve": "Curve25519", "representation": "mont", "target": "x86-64"},
    "dispatched": {"field": "2^61 - 1", "representation": "mont", "target": "auto", "only": ["mul"]},
}


def declarations(kind):
    """The lines of a header that programs depend on. An opaque type may change its size."""
    header = pmns.compile(name="n", **HEADERS[kind]).files["n.h"].decode()
    code = re.sub(r"/\*.*?\*/", "", header, flags=re.S)
    code = re.sub(r"\{ uint64_t opaque\[\d+\]; \}", "{ ... }", code)
    return [line for line in code.splitlines() if line.endswith(";") or re.match(r"#define N_", line)]


def flags():
    found = []
    for command in cli.COMMANDS:
        parser = argparse.ArgumentParser(add_help=False)
        command.add_arguments(parser)
        name = command.__name__.rpartition(".")[2].replace("_", "-")
        found.append(name)
        found += [f"{name} {flag}" for action in parser._actions for flag in action.option_strings]
    return found


def passes():
    """Passes and pipelines, each alone and with each of its options."""
    found = []
    for indent, name in re.findall(r"^( {6}| {8})--([\w-]+)", run(OPT, "--help"), re.M):
        if len(indent) == 6:
            owner = name
        found.append(owner if len(indent) == 6 else f"{owner} {name}")
    return found


def curves():
    """The prime that each name stands for."""
    return {name: hex(entry.p) for entry in catalogue() for name in (entry.name, *entry.aliases)}


def _parameters(thing):
    """Each as [name, kind, default]. A default of None stands for a required parameter."""
    return [
        [each.name, each.kind.name, None if each.default is each.empty else repr(each.default)]
        for each in inspect.signature(thing).parameters.values()
    ]


def python():
    """Each public name, with its parameters if it is a function."""
    found = {}
    for module in map(
        import_module, ("pmns", "pmns.trace", "pmns.library", "pmns.mlir", "pmns.mlir.interpreter")
    ):
        found[module.__name__] = None
        for name in module.__all__:
            thing, path = getattr(module, name), f"{module.__name__}.{name}"
            found[path] = _parameters(thing) if inspect.isfunction(thing) else None
            own = [base for base in getattr(thing, "__mro__", ()) if base.__module__.startswith("pmns")]
            members = {key for base in own for key in (*vars(base), *inspect.get_annotations(base))}
            for key in sorted(members):
                member = getattr(thing, key, None)
                routine = inspect.isfunction(member) or inspect.ismethod(member)
                if not key.startswith("_"):
                    found[f"{path}.{key}"] = _parameters(member) if routine else None
                elif routine and key.endswith("__") and key not in PLUMBING:
                    found[f"{path}.{key}"] = None
    return found
