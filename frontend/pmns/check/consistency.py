"""Whether a manifest's values agree with each other well enough for its object to be tested."""

import re
from typing import get_args

from pmns.abi.manifest import ON_ARRAYS, FormulaEntry, Manifest, ParameterEntry, PathEntry
from pmns.base.errors import InputError
from pmns.base.fields import MAX_SPLIT_DEGREE
from pmns.base.numbers import require_prime
from pmns.base.textfile import quote
from pmns.check import g2_compression, oracles
from pmns.curves.curve import Encoding
from pmns.ir import targets
from pmns.representations import binomials

MAX_SIZE = 1 << 24

_ARITY = {"input": 0, "constant": 0, "add": 2, "sub": 2, "mul": 2, "neg": 1, "inv": 1, "pow": 1}


def _require(condition: object, what: str) -> None:
    if not condition:
        raise InputError(f"the manifest's {what} is not valid")


def _size(value: int | str) -> None:
    _require(isinstance(value, str) or 0 <= value <= MAX_SIZE, f"size {quote(str(value))}")


def _field(manifest: Manifest) -> None:
    p, degree = int(manifest.p), manifest.degree
    require_prime(p, "the manifest's p")
    _require(degree in range(1, binomials.max_degree(p) + 1), "`degree`")
    _require((manifest.nonresidue is None) == (degree == 1), "`nonresidue`")
    if manifest.nonresidue is not None:
        try:
            binomials.nonresidue(p, degree, int(manifest.nonresidue))
        except InputError as error:
            raise InputError(f"the manifest's `degree` and `nonresidue` give no field: {error}") from None


def _path(manifest: Manifest, path: PathEntry) -> None:
    _require(path.target in targets.BY_NAME, f"target {quote(path.target)}")
    for variant in path.variants.values():
        own = variant.parameters.get("degree", 1), variant.parameters.get("nonresidue", "0")
        _require(
            own == (manifest.degree, str((manifest.nonresidue or 0) % manifest.p))
            or ("degree" not in variant.parameters and manifest.degree <= MAX_SPLIT_DEGREE),
            "pair of `degree` and `nonresidue`, which its number systems do not share,",
        )
    _require(path.x1.lanes == 1 and path.x8.lanes in (1, 2, 4, 8), "number of lanes")
    if path.vec:
        _require(path.vec.lanes in (1, 2, 4, 8, 16), "number of lanes")
        _require(manifest.sizes.bytes <= path.vec.element_bytes <= MAX_SIZE, "`element_bytes`")


def _formula(formula: FormulaEntry, parameters: list[ParameterEntry], degree: int) -> None:
    outputs = sum(parameter.output for parameter in parameters)
    for index, (op, operands, value) in enumerate(formula.steps):
        _require(
            1 < len(operands) <= degree if op == "polynomial" else len(operands) == _ARITY.get(op), "formula"
        )
        _require(value >= 0 and all(operand in range(index) for operand in operands), "formula")
        _require(op != "input" or value < len(parameters) - outputs, "formula")
    _require(len(formula.results) == outputs, "formula")
    _require(all(index in range(len(formula.steps)) for index in formula.results), "formula")
    _require(all(each.kind == "element" and not each.is_table for each in parameters), "formula")


def _features(manifest: Manifest) -> None:
    curve, sizes, features = manifest.curve, manifest.sizes, manifest.options.features
    for feature, groups in (("group", ("scalar", "group", "ecdsa")), ("ecdsa", ("ecdsa",))):
        _require(
            feature in features or not any(map(manifest.group, groups)),
            f"`options.features`, which lacks the {feature} that its functions need,",
        )
    if curve is None or "group" not in features:
        return
    length, types = (curve.order.bit_length() + 7) // 8, sizes.types
    _require(curve.order > 1 and sizes.scalar_bytes == length, "pair of `order` and `scalar_bytes`")
    _require(all(0 <= each < manifest.p for each in curve.generator or ()), "`generator`")
    for size in types.values():
        _size(size)
    _require(min(types["sc"], types["x8_sc"] // 8) >= max(8, length // 2), "size of a scalar")
    _require(types["ge"] >= 3 * sizes.fe, "size of a point")
    if "ecdsa" in features:
        _require(curve.form == "weierstrass" and curve.generator, "curve, which does not suit ECDSA,")
        _require(length < (sizes.nonce_bytes or 0) <= MAX_SIZE, "`nonce_bytes`")


def _arrays(manifest: Manifest) -> None:
    for name, entry in manifest.functions.items():
        sizes = [each.name for each in entry.parameters if each.kind == "size"]
        for each in entry.parameters:
            _require(each.length in (None, *sizes), f"`length` of a parameter of {quote(name)}")
            _size(each.item_bytes or 0)
            on_arrays = each.kind in ("vector", "elements", "space")
            _require(entry.group in ON_ARRAYS or not on_arrays, f"`group` of {quote(name)}")
        if entry.vec_of is not None:
            counted = sizes[-1:] == ["count"] == [each.name for each in entry.parameters[-1:]]
            sound = entry.group == "vec" and counted and name == f"vec_{entry.vec_of}"
            _require(sound, f"`vec_of` of {quote(name)}")
    _require(manifest.curve or not manifest.group("msm"), "`curve`, which a sum of multiples needs,")
    if ntt := manifest.ntt:
        p, largest = int(manifest.p), ntt.largest
        is_nonsquare = 0 < ntt.generator < p and pow(ntt.generator, p // 2, p) == p - 1
        _require(is_nonsquare, "`ntt.generator`, which must be no square,")
        _require(largest > 1 and largest.bit_count() == 1 and (p - 1) % largest == 0, "`ntt.largest`")


def require_consistent(manifest: Manifest) -> None:
    _field(manifest)
    sizes = manifest.sizes
    for size in (sizes.bytes, sizes.fe, sizes.x8_fe):
        _size(size)
    _require(sizes.bytes == manifest.degree * ((manifest.p.bit_length() + 7) // 8), "length of an element")
    _require(min(sizes.fe // 2, sizes.x8_fe // 8) >= 4, "size of an element")
    _require(min(sizes.fe, sizes.x8_fe // 8) >= sizes.bytes // 2, "size of an element")
    _features(manifest)
    _require(manifest.paths, "list of paths")
    for name in (manifest.name, *manifest.functions):
        _require(re.fullmatch("[A-Za-z0-9_-]+", name), f"name {quote(name)}")
    for entry in manifest.functions.values():
        _require(entry.lanes == (8 if entry.eight_of or entry.group == "lanes" else 1), "number of lanes")
        for parameter in entry.parameters:
            _size(parameter.size)
    _arrays(manifest)
    _require(not manifest.curve or manifest.curve.encoding in get_args(Encoding), "curve encoding")
    _require(not manifest.pairing or manifest.pairing.g2.encoding in g2_compression.NAMES, "encoding of G2")
    for path in manifest.paths:
        _path(manifest, path)
    for name, formula in manifest.formulas.items():
        parameters = manifest.signature(name)
        is_left_out = name not in (manifest.options.only or [name])  # Its other forms may be there.
        is_there = parameters is not None and (name in manifest.functions or is_left_out)
        _require(is_there, f"formula {quote(name)}, which is not among its functions,")
        _formula(formula, parameters or [], manifest.degree)
    oracles.programs(manifest)
