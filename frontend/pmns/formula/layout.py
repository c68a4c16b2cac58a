"""Find where each statement ends, however the page was laid out: in lines, columns or numbered steps."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from pmns.base.postfix import Token
from pmns.formula.source import Source
from pmns.formula.tokens import ENDS_VALUE, UPDATES, meaningless

_BINARY = {*"+-*/^%"}
_CONTINUES_LINE = {*_BINARY, "=", *UPDATES}
_BRACKETS = {"(": ("parenthesis", ")"), "{": ("brace", "}"), "[": ("bracket", "]")}
_MAX_TARGETS = 64

_Step = tuple[Token | None, list[Token]]
"""A step's number, if it has one, and its tokens."""


def arrange(source: Source, tokens: list[Token], is_latex: bool) -> list[Token]:
    """The statements in the order in which they run, each closed by `end`, and then `eof`.

    Brackets are balanced in every statement, and square ones have become parentheses.
    """
    page = _Page(source, tokens, is_latex)
    page.read()
    page.check_unnumbered_columns()
    steps = _in_order(source, page.steps) if page.has_numbered_columns else page.steps
    return [*chain.from_iterable(body for _, body in steps), tokens[-1]._replace(kind="eof")]


class _Page:
    def __init__(self, source: Source, tokens: list[Token], is_latex: bool) -> None:
        self.steps: list[_Step] = [(None, [])]
        self.has_numbered_columns = False
        self._source = source
        self._tokens = tokens
        self._is_latex = is_latex
        self._statement: list[Token] = []
        self._opened: list[int] = []
        """The positions in the statement of the brackets that are open."""
        self._assigns = False
        self._is_line_start = True
        self._is_numbered = False
        self._columns: list[Token] = []
        """The first token of each statement that only a gap sets off from the one before."""

    def read(self) -> None:
        index = 0
        while index < len(self._tokens):
            index = self._line_end(index) or self._between_statements(index) or self._append(index)

    def check_unnumbered_columns(self) -> None:
        """Without numbers, a table might run across or down. That matters only if a name changes."""
        if len({self._source.position(token.offset)[0] for token in self._columns}) < 2:
            return
        tokens = chain.from_iterable(body for _, body in self.steps)
        targets = Counter(name.text for name, sign in pairwise(tokens) if sign.kind in ("=", *UPDATES))
        name, count = targets.most_common(1)[0]
        if count > 1:
            cause = (
                f"it is ambiguous whether these columns run across or down, and `{name}` is assigned twice"
            )
            raise self._source.error(self._columns[0].offset, cause, "Number the steps, or write one a line.")

    # Each of the three readers returns the index after what it took, or 0 if it took nothing.

    def _line_end(self, index: int) -> int:
        if self._tokens[index].kind != "newline":
            return 0
        after = index + 1
        while self._kind(after) == "newline":
            after += 1
        is_unfinished = self._statement and self._statement[-1].kind in _CONTINUES_LINE
        # A typeset sum breaks before its operator. In a program, that line would be a new statement.
        goes_on = self._is_latex and self._statement and self._kind(after) in _BINARY
        if not (self._opened or is_unfinished or goes_on):
            self._close(self._tokens[index])
            self.steps.append((None, []))
            self._is_line_start = True
        return after

    def _between_statements(self, index: int) -> int:
        if self._opened:
            return 0
        token, last = self._tokens[index], self._statement[-1].kind if self._statement else "end"
        if last not in (*ENDS_VALUE, ",", "end"):
            return 0
        if after := self._step_number(index):
            self.has_numbered_columns |= not self._is_line_start
            self._close(token)
            self.steps.append((next(t for t in self._tokens[index:after] if t.kind == "number"), []))
            self._is_numbered, self._is_line_start = True, False
            return after
        if token.apart and self._is_equation_number(index) and last != "end":
            if last != ",":
                cause = "it is ambiguous whether this is a factor or the number of the equation"
                raise self._source.error(
                    token.offset, cause, "Remove the number, or write * before a factor."
                )
            return index + 3
        if token.kind == "." and self._is_equation_number(index + 1):
            return index + 4
        if not self._assigns or self._statement[0].text.lower() == "assume":
            return 0
        ends_sentence = token.kind == "." and self._kind(index + 1) in ("newline", "end")
        if ends_sentence or ((token.kind == "." or token.text == "and") and self._is_assignment(index + 1)):
            if token.kind == "." and not ends_sentence and last == "number" and self._kind(index - 2) != "^":
                cause = "it is ambiguous whether this number is an operand or that of the next step"
                advice = "Complete the step before it, or write one assignment per line."
                raise self._source.error(self._statement[-1].offset, cause, advice)
            self._close(token)
            return index + 1
        if token.apart and last != "," and token.kind == "name" and self._kind(index + 1) == "=":
            self._columns.append(token)
            self._close(token)
        return 0

    def _append(self, index: int) -> int:
        token = self._tokens[index]
        if token.kind == ".":
            raise meaningless(self._source, token.text, token.offset)
        self._balance(token, index)
        if token.kind == "end":
            self._close(token)
        elif token.kind == "%" and self._statement and self._statement[-1].kind == "(":
            self._statement.insert(-1, token)  # `(mod p)` is `mod (p)`
            self._opened[-1] += 1
        else:
            self._statement.append(token)
            self._assigns |= token.kind in ("=", *UPDATES)
        self._is_line_start = False
        return index + 1

    def _balance(self, token: Token, index: int) -> None:
        is_closer = token.kind in (")", "}", "]")
        if token.kind in _BRACKETS:
            before = self._statement[-1] if self._statement else token
            is_index = before.kind in ("name", ")", "]") and before.text != "return"
            is_index &= self._kind(index + 1) != "("  # Papers put square brackets around round ones.
            if token.kind == "[" and (is_index or self._kind(index + 2) == "]"):  # x[i], or the multiple [2]P
                raise meaningless(self._source, token.text, token.offset)
            self._opened.append(len(self._statement))
        elif is_closer and not self._opened:
            raise self._source.error(
                token.offset, f"this `{token.kind}` closes nothing", "Remove it, or open it."
            )
        elif self._opened and (is_closer or token.kind in ("=", "end")):
            opener = self._statement[self._opened[-1]]
            noun, closer = _BRACKETS[opener.kind]
            if token.kind == closer:
                self._opened.pop()
            elif token.kind != "=" or self._statement[0].text != "def":
                advice = f"Add the missing `{closer}`."
                raise self._source.error(opener.offset, f"this {noun} is never closed", advice)

    def _close(self, token: Token) -> None:
        if self._statement:
            round_ = {"[": "(", "]": ")"}
            body = self.steps[-1][1]
            body += (t._replace(kind=round_[t.kind]) if t.kind in round_ else t for t in self._statement)
            body.append(Token("end", token.text, token.offset))
        self._statement, self._assigns = [], False

    def _step_number(self, index: int) -> int:
        """The index after a label such as `1.`, `1:`, `1)`, `(1)` or `Step 1:`."""
        if not (self._is_line_start or self._is_numbered):
            return 0
        first = self._tokens[index]
        number = index + (first.kind == "(" or first.text.lower() == "step")
        if self._kind(number) != "number" or self._kind(number + 1) not in (".", ":", ")"):
            return 0
        if not self._tokens[number].text.isdigit() or len(self._tokens[number].text) > 9:
            return 0
        if first.kind == "(" and (self._kind(number + 1) != ")" or not self._is_line_start):
            return 0
        after = number + 2
        if self._is_line_start and self._kind(after) in ("name", "("):
            return after
        return after if self._is_assignment(after) or self._tokens[after].text.lower() == "return" else 0

    def _is_assignment(self, index: int) -> bool:
        index += self._kind(index) == "("
        for name in range(index, index + 2 * _MAX_TARGETS, 2):
            if self._kind(name) != "name":
                return False
            if self._kind(name + 1) not in (",", ":"):
                return self._kind(name + 1 + (self._kind(name + 1) == ")")) in ("=", *UPDATES)
        return False

    def _is_equation_number(self, index: int) -> bool:
        kinds = [self._kind(index + ahead) for ahead in range(4)]
        return kinds[:3] == ["(", "number", ")"] and kinds[3] in ("newline", "end")

    def _kind(self, index: int) -> str:
        return self._tokens[index].kind if index < len(self._tokens) else "eof"


def _in_order(source: Source, steps: Sequence[_Step]) -> Iterator[_Step]:
    """Sorts each table by number, since columns may run down as well as across."""
    last = -1
    for table in _tables(steps):
        for label, body in sorted(table, key=_number):
            if label is not None:
                number = int(label.text)
                if 1 < number <= last:
                    cause = f"the order of the steps is ambiguous: step {number} comes after step {last}"
                    raise source.error(label.offset, cause, "Number each step once, in one unbroken table.")
                last = number
            yield label, body


def _tables(steps: Sequence[_Step]) -> Iterator[list[_Step]]:
    """The runs of numbered steps, of which a step 1 begins a new one, and each other statement alone."""
    table: list[_Step] = []
    for step in steps:
        if not step[1]:
            continue
        if table and (_number(step) <= 1 or table[-1][0] is None):
            yield table
            table = []
        table.append(step)
    yield table


def _number(step: _Step) -> int:
    return 0 if step[0] is None else int(step[0].text)
