"""The keys that a manifest records for a number system. A parameter file may leave out those that follow."""

from typing import Any

from pmns.base import schema
from pmns.base.schema import Big, Record


class _System(Record, tag_field="representation"):
    format: int
    p: Big


class _Montgomery(_System, tag="mont"):
    radix: int
    n: int


class _PMNS(_System, tag="pmns"):
    n: int
    gamma: Big
    E: list[int]
    G: list[list[Big]]
    rho: Big
    phi_bits: int
    delta: int
    random_bits: int
    w: int
    bounds: list[Big]


class _RNS(_System, tag="rns"):
    n: int
    width: int
    first: list[int]
    second: list[int]
    extensions: list[str]
    bounds: list[Big]


class _SBMM(_RNS, tag="sbmm"):
    pass


class _PAFF(_System, tag="paff"):
    degree: int
    nonresidue: Big
    word: int
    socle: int
    reduce: str
    incomplete_steps: int
    karatsuba_levels: int
    reduced_below: Big


_ANY: Any = _Montgomery | _PMNS | _RNS | _SBMM | _PAFF


def require_keys(record: dict[str, Any], subject: str, place: str) -> None:
    """Names the first key that is missing or of another type. The record lies at `place` in `subject`."""
    schema.from_json(record, _ANY, subject, place)
