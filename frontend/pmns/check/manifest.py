"""A manifest as the checks need it, read without trust."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, get_args

from pmns import targets
from pmns.curves import Curve
from pmns.curves.curve import Encoding, Form
from pmns.curves.known import implied_encoding
from pmns.errors import InputError
from pmns.formula.model import Op, Step
from pmns.numbers import MAX_MODULUS_BITS, require_prime
from pmns.textfile import quote

FORMAT = 1
MAX_SIZE = 1 << 24

_ARITY = {"input": 0, "constant": 0, "add": 2, "sub": 2, "mul": 2, "neg": 1, "inv": 1, "pow": 1}


class Parameter(NamedTuple):
    kind: str
    size: int | str
    output: bool

    @property
    def is_table(self) -> bool:
        """Whether it is `size` elements that `pow_prepare` fills."""
        return self.kind == "element" and self.size != 0


class Program(NamedTuple):
    steps: list[Step]
    results: list[int]


class Path(NamedTuple):
    target: targets.Target
    systems: dict[str, Any]
    """The parameter sets for one lane and for eight, as `pmns search --json` prints them."""


@dataclass(frozen=True)
class Manifest:
    record: dict[str, Any]
    name: str
    p: int
    degree: int
    nonresidue: int
    curve: Curve | None
    floating_point: bool
    sizes: dict[str, int]
    paths: list[Path]
    functions: dict[str, list[Parameter]]
    formulas: dict[str, Program]


def _require(condition: object, what: str) -> None:
    if not condition:
        raise InputError(f"the manifest's {what} is not valid")


def _word(text: str) -> str:
    _require(re.fullmatch("[A-Za-z0-9_-]+", text), f"name {quote(text)}")
    return text


def _size(value: Any) -> int:
    _require(isinstance(value, int) and 0 <= value <= MAX_SIZE, f"size {quote(str(value))}")
    return int(value)


def _curve(record: Mapping[str, Any], p: int) -> Curve:
    _require(
        record["form"] in get_args(Form) and record.get("encoding") in (None, *get_args(Encoding)), "curve"
    )
    generator = record["generator"]
    curve = Curve(
        name=record["name"],
        form=record["form"],
        p=p,
        a=int(record["a"]),
        b=int(record["d" if record["form"] == "edwards" else "b"]),
        order=int(record["order"]),
        cofactor=int(record["cofactor"]),
        generator=(int(generator[0]), int(generator[1])) if generator else None,
        encoding=record.get("encoding") or "sec1",
        rfc7748=None,
    )
    return curve if record.get("encoding") else replace(curve, encoding=implied_encoding(curve))


def _path(record: Mapping[str, Any]) -> Path:
    known = {target.name: target for target in targets.TARGETS}
    _require(record["target"] in known, "target")
    uses = ["x1", "x8", *["abreast"] * bool(record.get("abreast"))]
    return Path(known[record["target"]], {use: dict(record[use]["parameters"]) for use in uses})


def _parameter(record: Mapping[str, Any]) -> Parameter:
    size = record["size"]
    return Parameter(_word(record["kind"]), size if isinstance(size, str) else _size(size), record["output"])


def _program(record: Mapping[str, Any], parameters: list[Parameter]) -> Program:
    steps = [Step(op, tuple(operands), int(value), 0, 0) for op, operands, value in record["steps"]]
    outputs = sum(parameter.output for parameter in parameters)
    for index, step in enumerate(steps):
        _require(step.op in get_args(Op) and len(step.operands) == _ARITY[step.op], "formula")
        _require(step.value >= 0 and all(operand in range(index) for operand in step.operands), "formula")
        _require(step.op != "input" or step.value < len(parameters) - outputs, "formula")
    results = list(record["results"])
    _require(len(results) == outputs and all(index in range(len(steps)) for index in results), "formula")
    return Program(steps, results)


def _manifest(record: Any) -> Manifest:
    if record["format"] != FORMAT:
        raise InputError(f"this pmns reads manifests of format {FORMAT}, not {quote(str(record['format']))}")
    p, degree = int(record["p"]), _size(record.get("degree") or 1)
    _require(p.bit_length() <= MAX_MODULUS_BITS, "p")
    require_prime(p, "the manifest's p")
    sizes = {key: _size(value) for key, value in record["sizes"].items()}
    _require(sizes["bytes"] == degree * ((p.bit_length() + 7) // 8), "length of an element")
    _require(min(sizes["fe"], sizes["x8_fe"] // 8) >= sizes["bytes"] // 2, "size of an element")
    _require(record["paths"], "list of paths")
    functions = {
        _word(name): [_parameter(each) for each in entry["parameters"]]
        for name, entry in record["functions"].items()
    }
    return Manifest(
        record=record,
        name=_word(record["name"]),
        p=p,
        degree=degree,
        nonresidue=int(record.get("nonresidue") or 0),
        curve=_curve(record["curve"], p) if record["curve"] else None,
        floating_point=bool(record["options"]["floating_point"]),
        sizes=sizes,
        paths=[_path(each) for each in record["paths"]],
        functions=functions,
        formulas={name: _program(each, functions[name]) for name, each in record.get("formulas", {}).items()},
    )


def parse(record: object) -> Manifest:
    try:
        return _manifest(record)
    except KeyError as error:
        raise InputError(f"the manifest lacks {quote(str(error.args[0]))}") from None
    except (TypeError, ValueError, AttributeError, IndexError) as error:
        raise InputError(f"the manifest is malformed: {quote(str(error))}") from None
