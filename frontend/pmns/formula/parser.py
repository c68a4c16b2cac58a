"""Parse the statements of a formula file."""

from collections.abc import Set
from typing import get_args

from pmns.base.errors import InputError
from pmns.base.postfix import Arithmetic, Expression, Item, Token
from pmns.base.textfile import quote
from pmns.formula.expressions import ExpressionParser
from pmns.formula.source import Source
from pmns.formula.statements import Assignment, Assumption, Statements
from pmns.formula.tokens import UPDATES
from pmns.formula.words import declared

MAX_ASSUMPTIONS = 64
MAX_ASSUMPTION_LENGTH = 200


def parse(
    source: Source, tokens: list[Token], p: int, degree: int, given: Set[str], choices: list[str]
) -> Statements:
    """The statements of a file, which has at least one assignment. Flags define the `given` names."""
    return _Parser(source, tokens, p, degree, given, choices).statements()


class _Parser(ExpressionParser):
    def __init__(
        self, source: Source, tokens: list[Token], p: int, degree: int, given: Set[str], choices: list[str]
    ) -> None:
        super().__init__(source, tokens, p, degree)
        self._found = Statements()
        self._given = given
        self._choices = choices
        self._declared = declared(tokens, given)
        self._names_in_file = {token.text for token in tokens}
        self._has_header = False
        self._shadowed: list[Token] = []
        """The parameters that a line above the header assigns."""
        self._returned = False

    def statements(self) -> Statements:
        while self.peek().kind != "eof":
            if not self.take("end"):
                self._statement()
        if not self._found.assignments:
            raise self.source.error(0, "there is no formula", "Write one assignment per line: X3 = X1^2.")
        self._settle_parameters()
        return self._found

    def _statement(self) -> None:
        first = self.peek()
        is_keyword = first.kind == "name" and self.peek(1).kind not in ("=", ",", *UPDATES)
        keyword = first.text.lower() if is_keyword else ""
        if keyword in ("input", "inputs"):
            self._found.inputs = self._list(self._found.inputs)
        elif keyword in ("output", "outputs"):
            self._found.outputs = self._list(self._found.outputs)
        elif keyword in ("def", "function"):
            self.advance()
            self._header()
        elif keyword == "return":
            self._return()
        elif keyword in ("parameter", "parameters"):
            self.advance()
            self._found.parameters.update(token.text for token in self._names())
        elif keyword == "generator":
            self._generator()
        elif keyword == "assume":
            self._assumptions()
        elif keyword == "appliesto":
            self._applies_to()
        elif keyword == "end" and self.peek(1).text == "function":
            self.advance()
            self.advance()
        elif self._at_procedure():
            self._procedure()
        else:
            if keyword == "compute":
                self.advance()
            self._assignment(trailing_numbers=keyword == "compute")
            if self.take(","):
                return
        self.expect("end", "the end of the statement", "Write one assignment or declaration per line.")

    def _assignment(self, *, trailing_numbers: bool) -> None:
        start, bracket = self.peek(), self.take("(")
        targets = self._names(*((",", ":") if bracket else (",",)))
        is_closed = not bracket or self.take(")")
        sign = self.take("=", *(UPDATES if len(targets) == 1 else ()))
        if sign is None or not targets or not is_closed:
            raise self._no_assignment(start)
        if self._returned:
            advice = "Keep one formula per file, with its constants above it."
            raise self.source.error(start.offset, "an assignment follows `return`", advice)
        if sign.kind in UPDATES:
            self._assign(targets, [self.update(start, sign)])
        elif len(targets) == 1:
            # Only a program chains assignments. On paper, a = b = c may be a derivation.
            while self._has_header and self.looks_at("name", "="):
                targets.append(self.advance())
                self.advance()
            self._assign(targets[:1], [self.expression(trailing_numbers=trailing_numbers)])
            for target in targets[1:]:
                self._assign([target], [[Item("name", start)]])
        elif not self._unpack(targets):
            self._assign(targets, self._values(len(targets)))

    def _no_assignment(self, start: Token) -> InputError:
        advice = "Write NAME = EXPRESSION, or begin a comment with #."
        if start.kind in ("+", "-", "*", "/"):
            advice = "To continue a line, end the one before with the operator or a backslash."
        elif start.text == "error":
            advice = "The database failed to generate this file: use its source, the file without .op3."
        elif start.text.lower() in ("if", "else", "for", "while"):
            advice = "A formula is straight-line. Choose between values with CMOV(a, b, x == y)."
        elif self.peek().kind == "==":
            start, advice = self.peek(), "Write = to assign."
        return self.source.error(start.offset, "this is not an assignment", advice)

    def _assign(self, targets: list[Token], expressions: list[Expression]) -> None:
        self.integers.assign(targets, expressions)
        for target, is_condition in zip(targets, [*map(self.is_condition, expressions)], strict=True):
            (self.conditions.add if is_condition else self.conditions.discard)(target.text)
        assignment = Assignment(targets, expressions)
        self._found.assignments.append(assignment)
        self._found.usage.record(assignment)

    def _values(self, count: int | None = None) -> list[Expression]:
        """A list of expressions, bare or in brackets: `count` of them, or as many as there are."""
        bracket = self.advance() if self.at_tuple() else None
        separators = (",", ":") if bracket else (",",)
        values = [self.expression()]
        while len(values) != count and self.take(*separators) and self.peek().kind not in (")", "end"):
            values.append(self.expression())
        if count is not None and len(values) < count:
            raise self.unexpected(f"{count} values", "Give one value for each name on the left.")
        if bracket:
            self.take(",")
            self.expect(")", "the end of the list", "Give one value for each name.")
        return values

    def _unpack(self, targets: list[Token]) -> bool:
        """Reads `X1, Y1, Z1 = P`, which puts the coordinates in the place of the parameter P."""
        inputs, usage, point = self._found.inputs or [], self._found.usage, self.peek()
        places = [index for index, token in enumerate(inputs) if token.text == point.text]
        if not (places and self.looks_at("name", "end")):
            return False
        for token in (point, *targets):
            if token.text in usage.free or token.text in usage.assigned:
                cause = f"`{token.text}` is used before this line unpacks `{point.text}`"
                raise self.source.error(token.offset, cause, "Unpack the parameters first, into new names.")
        self.advance()
        inputs[places[0] : places[0] + 1] = targets
        return True

    def _names(self, *separators: str) -> list[Token]:
        """Names between the separators. If none is given, commas are optional."""
        names = []
        while name := self.take("name"):
            names.append(name)
            if not self.take(*separators or (",", ":")) and separators:
                break
        return names

    def _list(self, earlier: list[Token] | None) -> list[Token]:
        keyword = self.advance()
        self.take(":")
        parenthesised = self.take("(")
        names = self._names()
        if not names or self.peek().kind != (")" if parenthesised else "end"):
            raise self.unexpected(
                "a list of names", "List plain names; assign an expression to a name first."
            )
        self.take(")")
        if earlier is not None and [name.text for name in earlier] != [name.text for name in names]:
            raise self._second_list(keyword)
        return names

    def _second_list(self, keyword: Token) -> InputError:
        cause = f"`{keyword.text}` gives a list that an earlier line gave otherwise"
        return self.source.error(keyword.offset, cause, "Keep one formula per file, and one such list.")

    def _header(self) -> None:
        usage = "Write def NAME(X1, Y1):"
        if self._found.inputs is not None:
            raise self._second_list(self.peek(-1))
        if not self.take("name", "function"):
            raise self.unexpected("the function's name", usage)
        self.take(":")
        parenthesised = self.take("(")
        self._found.inputs, self._has_header = [], True
        while name := self.take("name"):
            if self.take("="):
                self._default(name)
            else:
                self._found.inputs.append(name)
                if name.text in self._found.usage.assigned:
                    self._shadowed.append(name)
            if not self.take(","):
                break
        if parenthesised:
            self.expect(")", "a list of names", usage)
        self.take(":")

    def _default(self, name: Token) -> None:
        """A parameter with a default is a constant, unless a flag says what it is."""
        start = self.peek().offset
        value = self.expression()
        if name.text not in self._given:
            self._assign([name], [value])
            self._found.usage.unread.pop(name.text)
            text = " ".join(self.source.text[start : self.peek().offset].split())
            self._choices.append(f"Took the default {quote(f'{name.text} = {text}')} as a constant.")

    def _at_procedure(self) -> bool:
        """Whether the file opens with a line such as `map_to_curve(u)`."""
        if self._found.assignments or self._found.inputs is not None or self.peek(1).kind != "(":
            return False
        ahead = 2
        while self.peek(ahead).kind in ("name", ","):
            ahead += 1
        return self.peek(ahead).kind == ")" and self.peek(ahead + 1).kind == "end"

    def _procedure(self) -> None:
        self._header()
        if "q" in self._names_in_file - self._declared:
            self.integers.define("q", self.order)
            self._found.zeros.add("q")
            self._choices.append("Took q as the order of the field, by RFC 9380's convention.")

    def _settle_parameters(self) -> None:
        """Finds out whether `p` is the prime, which a Python function often takes as a parameter."""
        statements, usage = self._found, self._found.usage
        for token in self._shadowed:
            if token.text not in usage.moduli:
                cause = f"`{token.text}` is a parameter, and a line above the function assigns it too"
                raise self.source.error(token.offset, cause, "Rename or remove one of them.")
        if "p" not in usage.moduli or "p" in usage.assigned or "p" in self._given:
            return
        others = [token for token in statements.inputs or () if token.text != "p"]
        if len(others) < len(statements.inputs or ()):
            if not self._has_header:
                return
            statements.inputs = others
            self._choices.append("Took the parameter p as the field's prime, so it is no argument.")
        if "p" in usage.free:
            statements.zeros.add("p")

    def _return(self) -> None:
        keyword = self.advance()
        if self._returned:
            raise self._second_list(keyword)
        self._returned = True
        self.take(":")
        ahead = start = int(self.peek().kind == "(")
        while self.peek(ahead).kind == "name":
            ahead += 1
        if ahead > start + 1 and self.peek(ahead).kind in ("end", ")"):
            cause = "it is ambiguous whether this is a list of names or a product"
            raise self.source.error(self.peek(start + 1).offset, cause, "Write a comma or * between them.")
        values = self._values()
        plain = [
            value[0].token if len(value) == 1 and value[0].action == "name" else None for value in values
        ]
        outputs = self._found.outputs or self._output_names(keyword, plain)
        positions = {output.text: index for index, output in enumerate(outputs)}
        is_moved = any(name and positions.get(name.text, i) != i for i, name in enumerate(plain))
        if self._found.outputs and (len(outputs) != len(values) or is_moved):
            raise self._second_list(keyword)
        new = [i for i, name in enumerate(plain) if name is None or name.text != outputs[i].text]
        if new:
            self._assign([outputs[i] for i in new], [values[i] for i in new])
        self._found.outputs = outputs

    def _output_names(self, keyword: Token, plain: list[Token | None]) -> list[Token]:
        """A returned name stays. Anything else is `out1`, `out2` and so on, by its position."""
        outputs: dict[str, Token] = {}
        for position, name in enumerate(plain, 1):
            if name is None or name.text in outputs:
                name = Token("name", f"out{position}", keyword.offset)
                while name.text in self._names_in_file:
                    name = name._replace(text=f"{name.text}_")
            outputs[name.text] = name
        return list(outputs.values())

    def _generator(self) -> None:
        keyword = self.advance()
        name = self.expect("name", "a name", "Write generator i.")
        if self.order == self._p:
            cause = f"`{name.text}` is to generate an extension field, and the field is a prime one"
            raise self.source.error(keyword.offset, cause, "Give --degree.")
        if name.text in self._found.usage.assigned:
            cause = f"the generator is `{name.text}`, which an earlier line assigns"
            raise self.source.error(name.offset, cause, "Name the generator first.")
        self._found.generators.append(name)

    def _assumptions(self) -> None:
        self.advance()
        while True:
            start = self.peek().offset
            left = self.expression(trailing_numbers=True)
            sign = self.expect("=", "`=`", "An assumption is an equation: assume Z1 = 1.")
            difference = [*left, *self.expression(trailing_numbers=True), Item("sub", sign)]
            self._assume(start, " ".join(self.source.text[start : self.peek().offset].split()), difference)
            if not self.take(","):
                return

    def _applies_to(self) -> None:
        """The database names a coordinate system for a = -N with the suffix -N, as in `jacobian-3`."""
        keyword = self.advance()
        self.expect("name", "a coordinate system", "Write appliesto jacobian-3.")
        if self.take("-"):
            number = self.expect("number", "a number", "Write appliesto jacobian-3.")
            value = self.number(number)
            a = Item("name", keyword._replace(text="a"))
            difference = [a, Item("number", number, value), Item("add", number)]
            self._assume(keyword.offset, f"a = {-value}", difference)

    def _assume(self, offset: int, text: str, difference: Expression) -> None:
        if len(self._found.assumptions) == MAX_ASSUMPTIONS or len(difference) > MAX_ASSUMPTION_LENGTH:
            raise self.source.error(
                offset,
                f"the limit is {MAX_ASSUMPTIONS} assumptions of {MAX_ASSUMPTION_LENGTH} terms and operators",
                "Define constants with assignments.",
            )
        difference = [item for item in difference if item.action not in ("reduced", "mention")]
        for item in difference:
            if item.action == "modulus":
                cause = "an assumption cannot name the prime"
                raise self.source.error(
                    item.token.offset, cause, "It holds modulo p already; write 1/x to invert."
                )
            if item.action not in get_args(Arithmetic):
                cause = f"an assumption cannot hold `{item.token.text}`"
                raise self.source.error(item.token.offset, cause, "It is an equation: assume Z1 = 1.")
            if item.action == "name" and item.token.text in self._found.usage.assigned:
                raise self.source.error(
                    item.token.offset,
                    f"this assumption is about `{item.token.text}`, which an earlier line assigns",
                    "Assumptions are about inputs and constants: put them first.",
                )
        self._found.assumptions.append(Assumption(offset, text, difference))
