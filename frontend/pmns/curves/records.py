"""Read curves from JSON files in the std-curves schema."""

import re
from dataclasses import replace
from pathlib import Path

from pmns.base.errors import InputError
from pmns.base.numbers import parse_integer
from pmns.base.textfile import printable, quote
from pmns.curves import encodings
from pmns.curves.curve import Curve, Encoding, Form, Point
from pmns.curves.known import implied_encoding, same_equation
from pmns.curves.names import name_key, suggestion
from pmns.curves.validation import require_field, validate

# Each form of the schema, with ours and the schema's names for the two coefficients.
_FORMS: dict[str, tuple[Form, str, str]] = {
    "weierstrass": ("weierstrass", "a", "b"),
    "montgomery": ("montgomery", "a", "b"),
    "twistededwards": ("edwards", "a", "d"),
    "edwards": ("edwards", "c", "d"),
}


def harmless(name: str) -> str:
    """A curve's name ends up in generated C, so it keeps only characters that do nothing there."""
    return re.sub(r"[^A-Za-z0-9_.+ -]", "_", name)


def load(document: object, path: Path, pick: str | None) -> Curve:
    """The validated curve of the document in `path`: its only one, or the one called `pick`."""
    place = printable(str(path))
    try:
        record = _select(document, pick)
        name = harmless(_name(record) or path.stem)
        place += f": curve {quote(name)}"
        curve = _curve(record, name)
        curve = _with_conventions(curve, _encoding(record, curve.form))
        validate(curve)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    return curve


def _select(document: object, name: str | None) -> object:
    records = document.get("curves", [document]) if isinstance(document, dict) else document
    if not isinstance(records, list) or not records or not all(isinstance(r, dict) for r in records):
        raise InputError("expected a curve object, or an object with a list of them under `curves`")
    if records[0] is not document and _stated_encoding(document) is not None:
        raise InputError("`encoding` belongs in a curve's own object, not beside `curves`")
    if name is None:
        if len(records) > 1:
            raise InputError(
                f"the file holds {len(records)} curves: pick one with FILE.json:NAME, "
                f"such as {quote(_name(records[0]))}"
            )
        return records[0]
    key = name_key(name)
    found = (
        [record for record in records if _name(record) == name]
        or [record for record in records if name_key(_name(record)) == key]
        or [record for record in records if key in map(name_key, _aliases(record))]
    )
    if len(found) > 1:
        raise InputError(f"{len(found)} curves are called {quote(name)}")
    if not found:
        hint = suggestion(name, {_name(record): _name(record) for record in records})
        raise InputError(f"the file has no curve {quote(name)}.{hint}")
    return found[0]


def _name(record: object) -> str:
    name = _get(record, "name")
    return printable(name) if isinstance(name, str) else ""


def _aliases(record: object) -> list[str]:
    """A record's other names, without the category that the schema puts before them."""
    aliases = _get(record, "aliases")
    return [a.rpartition("/")[2] for a in aliases if isinstance(a, str)] if isinstance(aliases, list) else []


def _curve(record: object, name: str) -> Curve:
    kind = _get(record, "field.type")
    if isinstance(kind, str) and name_key(kind) != "prime":
        raise InputError(f"its field is of type {quote(kind)}; only curves over prime fields are supported")
    p = _number(record, "field.p")
    require_field(p)
    stated = _get(record, "form")
    if not isinstance(stated, str) or name_key(stated) not in _FORMS:
        raise InputError("`form` must be Weierstrass, TwistedEdwards, Edwards or Montgomery")
    form, first, second = _FORMS[name_key(stated)]
    a, b = (_number(record, f"params.{key}") % p for key in (first, second))
    if first == "c" and a != 1:
        raise InputError(
            "an Edwards curve with c other than 1 has the identity (0, c), so it is no twisted Edwards curve "
            "in its own coordinates: divide x and y by c, and give c = 1 and d c^4 in place of d"
        )
    return Curve(
        name=name,
        form=form,
        p=p,
        a=a,
        b=b,
        order=_number(record, "order"),
        cofactor=_number(record, "cofactor"),
        generator=_generator(record, p),
        encoding=encodings.names(form)[0],
        rfc7748=None,
    )


def _generator(record: object, p: int) -> Point:
    blank = all(_get(record, f"generator.{axis}.raw") == "" for axis in "xy")
    if blank or _get(record, "generator") in (None, {}):
        return None
    return _number(record, "generator.x") % p, _number(record, "generator.y") % p


def _stated_encoding(record: object) -> object:
    """The key may have any case: to pass over it would give points of the wrong sign, with no error."""
    items = record.items() if isinstance(record, dict) else ()
    stated = [value for key, value in items if name_key(key) == "encoding"]
    if len(stated) > 1:
        raise InputError("`encoding` is given twice")
    return stated[0] if stated else None


def _encoding(record: object, form: Form) -> Encoding | None:
    stated, allowed = _stated_encoding(record), encodings.names(form)
    if stated is None:
        return None
    for name in allowed:
        if isinstance(stated, str) and name_key(stated) == name_key(name):
            return name
    raise InputError(
        f"`encoding` must be {' or '.join(allowed)} for a curve in {form.title()} form, "
        f"not {quote(str(stated))}"
    )


def _with_conventions(curve: Curve, chosen: Encoding | None) -> Curve:
    """`curve` with the chosen encoding, and what it takes from the catalogue curve of the same equation."""
    curve, entry = replace(curve, encoding=chosen or implied_encoding(curve)), same_equation(curve)
    if not entry or not (known := entry.curve):
        return curve
    if not chosen and known.encoding != curve.encoding:
        note = (
            f"warning: compressed points of {curve.name} have the encoding {curve.encoding}, but the "
            f'libraries for this curve write {known.encoding}: put "encoding": "{known.encoding}" in the '
            f'curve file, or "encoding": "{curve.encoding}" to keep them as they are'
        )
        curve = replace(curve, notes=(note,))
    return replace(curve, rfc7748=known.rfc7748)


def _get(value: object, path: str) -> object:
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _number(record: object, path: str) -> int:
    value = _get(record, path)
    if isinstance(value, dict) and "raw" in value:
        value = value["raw"]
    if value is None or value == "":
        raise InputError(f"`{path}` is missing")
    if isinstance(value, str):
        return parse_integer(value, f"`{path}`")
    if isinstance(value, int) and not isinstance(value, bool):
        return value
    raise InputError(f'`{path}` must be an integer, or a string such as "0x1f"')
