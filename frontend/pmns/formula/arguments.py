"""Decide a formula's inputs and outputs, and explain each name that has no value."""

import difflib
import re
from collections.abc import Sequence
from typing import NamedTuple

from pmns.base.errors import InputError
from pmns.base.postfix import Token
from pmns.base.textfile import quote
from pmns.formula import conventions
from pmns.formula.assumptions import Known
from pmns.formula.constants import Constants
from pmns.formula.source import NOWHERE, Source
from pmns.formula.statements import Statements
from pmns.formula.tokens import NO_SQUARE_ROOT

_LIST_IT = "If it is an input, list the inputs on an `inputs` line or with --inputs."
_NO_FUNCTIONS = "A formula has no functions but pow, inv0, sqr, is_square and CMOV."
_UNAVAILABLE = {
    "sqrt": NO_SQUARE_ROOT,
    "sgn0": "A sign is not field arithmetic. End the formula before it, and take it from the encoded bytes.",
}


class Signature(NamedTuple):
    inputs: list[Token]
    outputs: tuple[str, ...]


def from_flag(source: Source, flag: str, names: Sequence[str]) -> list[Token]:
    """The names that `--inputs` or `--outputs` lists."""
    for name in names:
        if not re.fullmatch("[A-Za-z_][A-Za-z0-9_]*", name):
            raise source.error(NOWHERE, f"{quote(name)} in {flag} is not a name", f"Write {flag} X1,Y1,Z1.")
    return [Token("name", name, NOWHERE) for name in names]


def resolve(
    source: Source, statements: Statements, field: Constants, known: Known, notes: list[str]
) -> Signature:
    """The listed or inferred arguments. Afterwards every name that is read has a value."""
    resolver = _Resolver(source, statements, field, known)
    inputs = resolver.inputs()
    names = [token.text for token in inputs]
    outputs = resolver.outputs(names)
    if statements.inputs is None:
        notes.append(
            f"Inferred the inputs {', '.join(names)}." if names else "Inferred that there is no input."
        )
    if statements.outputs is None:
        notes.append(f"Inferred the outputs {', '.join(outputs)}.")
    return Signature(inputs, tuple(outputs))


class _Resolver:
    def __init__(self, source: Source, statements: Statements, field: Constants, known: Known) -> None:
        self._field = field
        self._constants = known.values
        self._source = source
        self._found = statements
        self._usage = statements.usage
        self._needed: dict[str, Token] = {}
        for name, token in self._usage.free.items():
            if name not in known.values:
                kept = known.aliases.get(name, name)
                self._needed.setdefault(kept, token._replace(text=kept))
        self._defined = {*known.values, *self._usage.assigned, *(t.text for t in statements.inputs or ())}
        if statements.inputs is None:
            self._defined.update(self._needed)
        self._has_points = any(map(conventions.coordinate, self._needed))
        self._powers = conventions.power_coordinates(self._needed) if statements.inputs is None else set()

    def inputs(self) -> list[Token]:
        if self._found.inputs is None:
            for token in self._needed.values():
                if error := self._suspicion(token):
                    raise error
            return [self._needed[name] for name in conventions.input_order(self._needed, self._powers)]
        listed = self._distinct(self._found.inputs, "inputs")
        for name, token in self._needed.items():
            if name not in listed:
                raise self._suspicion(token) or self._unknown(token)
        return self._found.inputs

    def outputs(self, inputs: list[str]) -> list[str]:
        if self._found.outputs is None:
            return conventions.outputs(self._usage.assigned, self._usage.unread, inputs, self._powers)
        if not self._found.outputs:
            raise self._source.error(NOWHERE, "--outputs lists no name", "Write --outputs X3,Y3,Z3.")
        available = {*self._usage.assigned, *inputs}
        for token in self._found.outputs:
            if token.text not in available:
                advice = self._nearest(token.text) or "Assign it, or remove it from the outputs."
                raise self._source.error(token.offset, f"the output `{token.text}` is never assigned", advice)
        return list(self._distinct(self._found.outputs, "outputs"))

    def _distinct(self, tokens: list[Token], role: str) -> dict[str, Token]:
        seen: dict[str, Token] = {}
        for token in tokens:
            if token.text in seen:
                raise self._source.error(
                    token.offset, f"the {role} list `{token.text}` twice", "List it once."
                )
            seen[token.text] = token
        return seen

    def _suspicion(self, token: Token) -> InputError | None:
        """The error for a name without a value that is more likely a mistake than an input."""
        name = token.text
        if name in self._usage.assigned:
            line, _ = self._source.position(self._usage.assigned[name].offset)
            cause = f"`{name}` is read before line {line} assigns it, and is no input"
            return self._source.error(token.offset, cause, f"Move the assignment up. {_LIST_IT}")
        if name in _UNAVAILABLE and name not in self._usage.uncalled:
            return self._source.error(token.offset, f"there is no function `{name}`", _UNAVAILABLE[name])
        if advice := self._constant_advice(name):
            return self._source.error(
                token.offset, f"the constant `{name}` has no value", f"{advice} {_LIST_IT}"
            )
        if conventions.coordinate(name):
            other = name.replace("_", "") if "_" in name else f"{name[0]}_{name[1]}"
            return self._unknown(token, f"Did you mean `{other}`?") if other in self._defined else None
        if name[-1] in "23456789" and self._is_plausible(name[:-1]):
            return self._unknown(token, f"If a superscript was lost, write {name[:-1]}^{name[-1]}.")
        for cut in range(1, min(len(name), 64)):
            if self._is_plausible(name[:cut]) and self._is_plausible(name[cut:]):
                return self._unknown(token, f"For a product, write {name[:cut]}*{name[cut:]}.")
        if name not in self._usage.uncalled:
            return self._unknown(token, _NO_FUNCTIONS)
        return self._unknown(token) if self._has_points and name not in self._powers else None

    def _constant_advice(self, name: str) -> str | None:
        if name in conventions.CURVE_PARAMETERS:
            return f"Give --const {name}=... or --curve."
        rule = conventions.DERIVED.get(name)
        if rule and (self._has_points or name in ("a24", "half")):
            if self._source.is_three_operand:
                return f"Give --const {name}=..., or --const {rule.parameter}=... or --curve to derive it."
            if other := conventions.RFC_7748.get(name):
                ours, theirs = (each.flag(name, self._constants, self._field) for each in (rule, other))
                return (
                    f"It has two conventions: the database's `{name} = {rule.definition}` ({ours}) and "
                    f"RFC 7748's `{name} = {other.definition}` ({theirs}). Use the one that fits."
                )
            return f"Give --const {name}=..., or define it; the database has `{name} = {rule.definition}`."
        return f"Give --const {name}=..." if name in self._found.parameters else None

    def _is_plausible(self, name: str) -> bool:
        return name in self._defined or conventions.coordinate(name) is not None

    def _unknown(self, token: Token, advice: str = "") -> InputError:
        name = token.text
        advice = advice or self._nearest(name) or f"If it is a constant, give --const {name}=VALUE."
        cause = f"`{name}` is no input or constant, and is never assigned"
        return self._source.error(token.offset, cause, f"{advice} {_LIST_IT}")

    def _nearest(self, name: str) -> str:
        others = sorted(self._defined - {name})
        close = [n for n in others if n.lower() == name.lower()] or difflib.get_close_matches(name, others)
        return f"Did you mean {quote(close[0])}?" if close else ""
