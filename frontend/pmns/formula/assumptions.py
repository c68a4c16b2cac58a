"""Work out the names that have a value on entry, from the given constants and the `assume` lines."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from pmns.base.errors import InputError
from pmns.base.postfix import Expression
from pmns.base.textfile import quote
from pmns.formula import conventions
from pmns.formula.constants import Constants
from pmns.formula.source import Source
from pmns.formula.statements import Assumption, Statements

# The coefficient of each unknown, with the constant term under "". No coefficient is zero.
_Linear = dict[str, int]


class Known(NamedTuple):
    values: dict[str, int]
    """As `Constants` has them."""
    aliases: dict[str, str]
    """Names that stand for another input."""


def solve(
    source: Source, statements: Statements, field: Constants, constants: Mapping[str, int], notes: list[str]
) -> Known:
    """Each assumption must check known values, fix one unknown linearly, or equate two unknowns."""
    for token in statements.inputs or ():
        if token.text in constants:
            raise source.error(
                token.offset,
                f"`{token.text}` is listed as an input, but --const or --curve makes it a constant",
                "Remove it from the inputs, or rename it.",
            )
    values = dict.fromkeys(statements.zeros, 0) | dict(constants)
    for token in statements.generators:
        is_input = any(each.text == token.text for each in statements.inputs or ())
        if is_input or values.setdefault(token.text, field.p) != field.p:
            cause = f"`{token.text}` is the generator, and also {'an input' if is_input else 'a constant'}"
            raise source.error(token.offset, cause, "Rename one of them.")
    solver = _Solver(source, statements, field, Known(values, {}), notes)
    pending = statements.assumptions
    while len(rest := [a for a in pending if not solver.settle(a)]) < len(pending):
        pending = rest
    for assumption in pending:
        solver.equate(assumption)
    return solver.known


def derive(statements: Statements, known: Known, field: Constants, choices: list[str]) -> None:
    """Defines the constants that three-operand files use without an `assume` line.

    Only for those files: elsewhere the names may mean something else, as a24 does in RFC 7748.
    """
    taken = {*known.values, *known.aliases, *(token.text for token in statements.inputs or ())}
    for name, rule in conventions.DERIVED.items():
        value = rule.value(known.values, field)
        if name in statements.usage.free and name not in taken and value is not None:
            known.values[name] = value
            choices.append(f"Took {name} = {rule.definition}, by the database's convention.")
            if other := conventions.RFC_7748.get(name):
                flag = other.flag(name, known.values, field)
                choices.append(f"For RFC 7748's {name} = {other.definition}, give {flag}")


@dataclass
class _Solver:
    source: Source
    statements: Statements
    field: Constants
    known: Known
    notes: list[str]

    def settle(self, assumption: Assumption) -> bool:
        """Checks or solves an assumption, unless it has too many unknowns so far."""
        form = self._linear(assumption.difference)
        if form is None or len(unknowns := form.keys() - {""}) > 1:
            return False
        if unknowns:
            name = unknowns.pop()
            quotient = self.field.mul(form.get("", 0), self.field.inv(form[name]))
            self.known.values[name] = self.field.neg(quotient)
            self._note(assumption, name)
        elif form:
            values = self.known.values
            given = [f"{n} = {self.field.show(values[n])}" for n in self._names(assumption) if n in values]
            raise self.source.error(
                assumption.offset,
                f"the assumption {quote(assumption.text)} is false{' for ' * bool(given)}{', '.join(given)}",
                "Use a formula that fits this curve, or other constants.",
            )
        return True

    def equate(self, assumption: Assumption) -> None:
        """For `Z1 = Z2`, keeps the name that is listed as an input, or else the one that is read."""
        form = self._linear(assumption.difference)
        if form is None or "" in form or len(form) > 2 or reduce(self.field.add, form.values(), 0):
            raise self._unsolved(assumption)
        if not form:
            return
        listed = {token.text for token in self.statements.inputs or ()}
        read = self.statements.usage.free
        kept, dropped = sorted(form, key=lambda name: (name not in listed, name not in read, name))
        for name, target in self.known.aliases.items():
            self.known.aliases[name] = kept if target == dropped else target
        self.known.aliases[dropped] = kept
        self._note(assumption, dropped)

    def _note(self, assumption: Assumption, name: str) -> None:
        listed = any(token.text == name for token in self.statements.inputs or ())
        ignored = f", so the argument {name} is ignored" if listed else ""
        self.notes.append(f"Assumed {quote(assumption.text)}{ignored}.")

    def _names(self, assumption: Assumption) -> list[str]:
        return list(dict.fromkeys(item.token.text for item in assumption.difference if item.action == "name"))

    def _unsolved(self, assumption: Assumption) -> InputError:
        unknowns = [name for name in self._names(assumption) if name not in self.known.values]
        name = next((name for name in unknowns if name in conventions.CURVE_PARAMETERS), unknowns[-1])
        return self.source.error(
            assumption.offset,
            f"cannot solve the assumption {quote(assumption.text)}: `{name}` has no value",
            f"Give --const {name}=...{' or --curve' * (name in conventions.CURVE_PARAMETERS)}. "
            "An assumption can define one name, linearly, or equate two inputs.",
        )

    def _linear(self, expression: Expression) -> _Linear | None:
        """The expression as a linear form in the unknowns, if it is one."""
        stack: list[_Linear] = []
        field = self.field
        for action, token, value in expression:
            if action == "name":
                name = self.known.aliases.get(token.text, token.text)
                stack.append({"": self.known.values[name]} if name in self.known.values else {name: 1})
            elif action == "number":
                stack.append({"": field.of(value)})
            elif action in ("add", "sub"):
                right, left, join = stack.pop(), stack.pop(), getattr(field, action)
                stack.append({key: join(left.get(key, 0), right.get(key, 0)) for key in left | right})
            elif action == "neg":
                stack.append({key: field.neg(c) for key, c in stack.pop().items()})
            elif action == "mul":
                scalar, other = sorted((stack.pop(), stack.pop()), key=_has_unknown)
                if _has_unknown(scalar):
                    return None
                stack.append({key: field.mul(scalar.get("", 0), c) for key, c in other.items()})
            elif _has_unknown(stack[-1]):
                return None
            else:
                base = stack.pop().get("", 0)
                stack.append({"": field.inv(base) if action == "inv" else field.pow(base, value)})
            stack[-1] = {key: c for key, c in stack[-1].items() if c}
        return stack[0]


def _has_unknown(form: _Linear) -> bool:
    return any(form.keys() - {""})
