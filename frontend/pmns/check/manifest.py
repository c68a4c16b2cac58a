"""A manifest as the checks need it, read without trust."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, get_args

from pmns.abi.manifest_keys import require_keys
from pmns.base.errors import InputError
from pmns.base.numbers import require_prime
from pmns.base.textfile import quote
from pmns.curves import Curve
from pmns.curves.curve import Encoding
from pmns.formula.model import Op, Step
from pmns.ir import targets
from pmns.representations import binomials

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
    arity: int


class Path(NamedTuple):
    target: targets.Target
    systems: dict[str, Any]
    """The parameter sets for one lane and for eight, as `pmns search --json` prints them."""
    shapes: dict[str, tuple[int, bool]]
    """For one lane and for eight: how many elements are interleaved, and whether they are packed."""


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


def _size(value: int) -> int:
    _require(0 <= value <= MAX_SIZE, f"size {quote(str(value))}")
    return value


def _curve(record: Mapping[str, Any], p: int) -> Curve:
    _require(record["encoding"] in get_args(Encoding), "curve encoding")
    generator = record["generator"]
    return Curve(
        name=record["name"],
        form=record["form"],
        p=p,
        a=int(record["a"]),
        b=int(record["d" if record["form"] == "edwards" else "b"]),
        order=int(record["order"]),
        cofactor=int(record["cofactor"]),
        generator=(int(generator[0]), int(generator[1])) if generator else None,
        encoding=record["encoding"],
        rfc7748=None,
    )


def _path(record: Mapping[str, Any], extension: tuple[int, int]) -> Path:
    known = {target.name: target for target in targets.TARGETS}
    _require(record["target"] in known, f"target {quote(record['target'])}")
    systems = {use: record[use]["parameters"] for use in ("x1", "x8", "abreast") if record[use]}
    for system in systems.values():
        own = (system["degree"], int(system["nonresidue"])) if system["representation"] == "paff" else (1, 0)
        _require(
            own == extension, "pair of `degree` and `nonresidue`, which its number systems do not share,"
        )
    shapes = {use: (record[use]["lanes"], record[use]["packed"]) for use in ("x1", "x8")}
    _require(shapes["x1"][0] == 1 and shapes["x8"][0] in (1, 2, 4, 8), "number of lanes")
    return Path(known[record["target"]], systems, shapes)


def _parameter(record: Mapping[str, Any]) -> Parameter:
    size = record["size"]
    return Parameter(record["kind"], size if isinstance(size, str) else _size(size), record["output"])


def _program(record: Mapping[str, Any], parameters: list[Parameter]) -> Program:
    steps = [Step(op, tuple(operands), int(value), 0, 0) for op, operands, value in record["steps"]]
    outputs = sum(parameter.output for parameter in parameters)
    for index, step in enumerate(steps):
        _require(step.op in get_args(Op) and len(step.operands) == _ARITY[step.op], "formula")
        _require(step.value >= 0 and all(operand in range(index) for operand in step.operands), "formula")
        _require(step.op != "input" or step.value < len(parameters) - outputs, "formula")
    results = list(record["results"])
    _require(len(results) == outputs and all(index in range(len(steps)) for index in results), "formula")
    _require(all(each.kind == "element" and not each.is_table for each in parameters), "formula")
    return Program(steps, results, len(parameters) - outputs)


def _extension(record: Mapping[str, Any], p: int) -> tuple[int, int]:
    degree, given = record["degree"], record["nonresidue"]
    _require(degree in range(1, binomials.MAX_DEGREE + 1), "`degree`")
    _require((given is None) == (degree == 1), "`nonresidue`")
    if degree == 1:
        return 1, 0
    _require(p.bit_length() <= binomials.MAX_PRIME_BITS, "`degree`")
    try:
        return degree, binomials.nonresidue(p, degree, int(given))
    except InputError as error:
        raise InputError(f"the manifest's `degree` and `nonresidue` give no field: {error}") from None


def parse(record: Any) -> Manifest:
    require_keys(record)
    p = int(record["p"])
    require_prime(p, "the manifest's p")
    degree, nonresidue = _extension(record, p)
    sizes = {key: _size(record["sizes"][key]) for key in ("bytes", "fe", "x8_fe")}
    _require(sizes["bytes"] == degree * ((p.bit_length() + 7) // 8), "length of an element")
    _require(min(sizes["fe"], sizes["x8_fe"] // 8) >= max(8, sizes["bytes"] // 2), "size of an element")
    _require(record["paths"], "list of paths")
    functions = {
        _word(name): [_parameter(each) for each in entry["parameters"]]
        for name, entry in record["functions"].items()
    }
    for name in record["formulas"]:
        _require(name in functions, f"formula {quote(name)}, which is not among its functions,")
    return Manifest(
        record=record,
        name=_word(record["name"]),
        p=p,
        degree=degree,
        nonresidue=nonresidue,
        curve=_curve(record["curve"], p) if record["curve"] else None,
        floating_point=record["options"]["floating_point"],
        sizes=sizes,
        paths=[_path(each, (degree, nonresidue)) for each in record["paths"]],
        functions=functions,
        formulas={name: _program(each, functions[name]) for name, each in record["formulas"].items()},
    )
