"""The keys that a manifest must have, and their types. A later pmns may add others, which are let through."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from pmns.base.errors import InputError
from pmns.base.numbers import abridge
from pmns.base.textfile import quote

FORMAT = 1


class Named(NamedTuple):
    """An object with any keys, whose values have one shape."""

    shape: Any


class Nullable(NamedTuple):
    shape: Any


class Optional(NamedTuple):
    """The value of a key that may be absent."""

    shape: Any


class Tagged(NamedTuple):
    """An object whose other keys depend on the text under `key`."""

    key: str
    shapes: Mapping[str, Any]


# A shape is one of those, a type, a pattern for a string, a dict of shapes by key, a list that holds the
# shape of every item, or a plain tuple with a shape for each item.
_BIG = re.compile("-?[0-9]{1,2500}")
_SIZE = int | str
_WORDS = {
    _BIG: "an integer in a string",
    int: "an integer",
    float: "a number",
    str: "a string",
    bool: "true or false",
    dict: "an object",
    list: "a list",
    _SIZE: "an integer or a name",
}

_SET = {"format": int, "p": _BIG}
_RNS = {
    **_SET,
    "n": int,
    "width": int,
    "first": [int],
    "second": [int],
    "extensions": [str],
    "bounds": [_BIG],
}
_SYSTEM = Tagged(
    "representation",
    {
        "mont": {**_SET, "radix": int, "n": int},
        "pmns": {
            **_SET,
            **dict.fromkeys(("n", "phi_bits", "delta", "random_bits", "w"), int),
            **{"gamma": _BIG, "rho": _BIG, "E": [int], "G": [[_BIG]], "bounds": [_BIG]},
        },
        "rns": _RNS,
        "sbmm": _RNS,
        "paff": {
            **_SET,
            **dict.fromkeys(("degree", "word", "socle", "incomplete_steps", "karatsuba_levels"), int),
            **{"nonresidue": _BIG, "reduce": str, "reduced_below": _BIG},
        },
    },
)
_CHOICE = {
    "parameters": _SYSTEM,
    "instructions": str,
    "lanes": int,
    "packed": bool,
    "modelled_cycles": float,
    "kernels": dict,
}
_CURVE = {
    "name": str,
    **dict.fromkeys(("a", "order", "cofactor"), _BIG),
    "generator": Nullable((_BIG, _BIG)),
    "encoding": str,
    "rfc7748": Nullable(str),
}
_FUNCTION = {
    **dict.fromkeys(("prototype", "group", "doc"), str),
    "lanes": int,
    "returns": frozenset({"void", "int", "size_t"}),
    "parameters": [
        Tagged(
            "kind",
            {
                kind: {
                    "name": str,
                    "size": _SIZE,
                    "output": bool,
                    **({"holds": str} if kind == "bytes" else {}),
                }
                for kind in ("element", "bytes", "buffer", "size", "mask")
            },
        )
    ],
    "wipes_stack": bool,
    "stack_bytes": int,
    "variable_time": Optional(bool),
}
_MANIFEST = {
    "pmns": str,
    "name": str,
    "object_sha256": Optional(str),
    "command": Nullable([str]),
    "p": _BIG,
    "degree": int,
    "nonresidue": Nullable(_BIG),
    "powers": Nullable(dict),
    "curve": Nullable(
        Tagged(
            "form",
            {
                "weierstrass": {**_CURVE, "b": _BIG},
                "montgomery": {**_CURVE, "b": _BIG},
                "edwards": {**_CURVE, "d": _BIG},
            },
        )
    ),
    "options": {
        "repr": str,
        "target": str,
        "pinned": bool,
        "floating_point": bool,
        "pipelines": Nullable(dict),
    },
    "tuning": Nullable(dict),
    "sizes": {
        **dict.fromkeys(("bytes", "fe", "x8_fe"), int),
        "random_bytes": Optional(int),
    },
    "paths": [
        {
            "target": str,
            "x1": _CHOICE,
            "x8": _CHOICE,
            "abreast": Nullable({"parameters": _SYSTEM, "lanes": int}),
        }
    ],
    "formulas": Named({"steps": [(str, [int], _BIG)], "results": [int]}),
    "functions": Named(_FUNCTION),
    "frame_arrays": Optional(Named([(int, int)])),
}


def _expect(condition: object, place: str, what: str) -> None:
    if not condition:
        raise InputError(f"the manifest is malformed: {quote(place) if place else 'it'} must be {what}")


def _match(value: Any, shape: Any, place: str) -> None:
    if isinstance(shape, Nullable | Optional):
        if value is not None or isinstance(shape, Optional):
            _match(value, shape.shape, place)
    elif isinstance(shape, Named):
        _match(value, dict, place)
        _match(value, dict.fromkeys(value, shape.shape), place)
    elif isinstance(shape, Tagged):
        _match(value, {shape.key: frozenset(shape.shapes)}, place)
        _match(value, shape.shapes[value[shape.key]], place)
    elif isinstance(shape, dict):
        _match(value, dict, place)
        for key, inner in shape.items():
            inside = f"{place}.{key}" if place else key
            if key in value:
                _match(value[key], inner, inside)
            elif not isinstance(inner, Optional):
                raise InputError(f"the manifest lacks {quote(inside)}")
    elif isinstance(shape, list | tuple):
        _match(value, list, place)
        shapes = shape * len(value) if isinstance(shape, list) else shape
        _expect(len(value) == len(shapes), place, f"a list of {len(shapes)}")
        for index, (item, inner) in enumerate(zip(value, shapes, strict=True)):
            _match(item, inner, f"{place}[{index}]")
    elif isinstance(shape, frozenset):
        _expect(isinstance(value, str) and value in shape, place, f"one of {', '.join(sorted(shape))}")
    elif isinstance(shape, re.Pattern):
        _expect(isinstance(value, str) and shape.fullmatch(value), place, _WORDS[shape])
    else:
        fits = isinstance(value, int | float if shape is float else shape)
        _expect(fits and isinstance(value, bool) == (shape is bool), place, _WORDS[shape])


def require_keys(record: Any, place: str = "") -> None:
    """Names the first key that is missing or of another type, after `place`."""
    try:
        _match(record, {"format": int}, "")
        if record["format"] != FORMAT:
            raise InputError(f"this pmns reads manifests of format {FORMAT}, not {abridge(record['format'])}")
        _match(record, _MANIFEST, "")
        lengths = ["scalar_bytes", "compressed_bytes"] if record["curve"] else []
        lengths += ["pow_table"] if record["degree"] > 1 else []
        _match(record["sizes"], dict.fromkeys(lengths, int), "sizes")
    except InputError as error:
        raise InputError(f"{place}{error}") from None
