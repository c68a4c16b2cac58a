"""Parameter files: what `pmns search --json` prints, or a published set."""

import re
from pathlib import Path
from typing import Any

from pmns.base.errors import InputError
from pmns.base.numbers import abridge, parse_integer
from pmns.base.textfile import read_json
from pmns.ir.attributes import FORMAT
from pmns.representations import lattice
from pmns.representations.large import MAX_DEGREE
from pmns.representations.rns import RNS
from pmns.representations.systems import PAFF, PMNS, Montgomery, System


def _integer(value: Any, what: str) -> int:
    if isinstance(value, str):
        return int(value) if re.fullmatch(r"-?[0-9]{1,2000}", value) else parse_integer(value, what)
    if isinstance(value, int) and not isinstance(value, bool):
        return value
    raise InputError(f"{what} is missing" if value is None else f"{what} must be an integer or a string")


def _list(value: Any, what: str) -> list[Any]:
    if not isinstance(value, list) or not 1 <= len(value) <= MAX_DEGREE + 1:
        raise InputError(f"{what} must be a list of 1 to {MAX_DEGREE + 1} entries")
    return value


def _integers(value: Any, what: str) -> tuple[int, ...]:
    return tuple(_integer(entry, f"an entry of {what}") for entry in _list(value, what))


def _pmns(record: dict[str, Any], p: int) -> PMNS:
    gamma, e = _integer(record.get("gamma"), "gamma") % p, _integers(record.get("E"), "E")
    n = len(e) - 1
    if n < 2:
        raise InputError("E must have degree 2 or more")
    if _integer(record.get("n", n), "n") != n:
        raise InputError(f"n is {record['n']}, but E has degree {n}")
    if "G" in record:
        basis = tuple(_integers(row, "a row of G") for row in _list(record["G"], "G"))
    else:
        basis = lattice.improve(lattice.reduced_basis(p, gamma, n))
    delta = record.get("delta", record.get("delta_published"))
    phi_bits = _integer(record.get("phi_bits", 64), "phi_bits")
    budget = None if delta is None else _integer(delta, "delta")
    system = PMNS.checked(
        p, gamma, e, basis, phi_bits, budget, _integer(record.get("random_bits", 0), "random_bits")
    )
    # Without G, a rho is about some other basis.
    if "G" in record and (rho := _integer(record.get("rho", system.rho), "rho")) < system.rho:
        raise InputError(f"rho must be at least {system.rho} at delta = {system.delta}, but is {rho}")
    return system


def _rns(record: dict[str, Any], p: int) -> RNS:
    extensions = (
        ()
        if record["representation"] == "sbmm"
        else tuple(map(str, _list(record.get("extensions"), "extensions")))
    )
    first, second = (_integers(record.get(key), key) for key in ("first", "second"))
    return RNS(p, _integer(record.get("width"), "width"), first, second, extensions).checked()


def from_json(content: object, p: int) -> System:
    records = content if isinstance(content, list) else [content]
    if not all(isinstance(record, dict) for record in records):
        raise InputError("expected a parameter set, or a list of them")
    record = next((record for record in records if _integer(record.get("p"), "p") == p), None)
    if record is None:
        raise InputError(f"no set is for p = {abridge(p)}")
    if (version := _integer(record.get("format", FORMAT), "format")) != FORMAT:
        raise InputError(f"format {version} is not known to this pmns, which reads format {FORMAT}")
    representation = record.get("representation", "pmns")
    if representation == "mont":
        return Montgomery(p, _integer(record.get("radix"), "radix"), _integer(record.get("n"), "n")).checked()
    if representation == "paff":
        if record.get("reduce", "end") not in ("end", "socle"):
            raise InputError("reduce must be end or socle")
        m, b, word, socle = (
            _integer(record.get(key), key) for key in ("degree", "nonresidue", "word", "socle")
        )
        return PAFF(p, m, b, word, socle, record.get("reduce", "end")).checked()
    if representation in ("rns", "sbmm"):
        return _rns(record, p)
    if representation != "pmns":
        raise InputError("representation must be pmns, mont, rns, sbmm or paff")
    return _pmns(record, p)


def load(path: Path, p: int) -> System:
    """The file's first set for p, checked."""
    content = read_json(path)
    try:
        return from_json(content, p)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
