"""Turn assignments into straight-line steps, folding constants."""

from dataclasses import replace

from pmns.base.postfix import Expression, Item, Token
from pmns.formula.arguments import Signature
from pmns.formula.assumptions import Known
from pmns.formula.constants import Constants
from pmns.formula.model import Op, Step
from pmns.formula.source import Source
from pmns.formula.statements import Statements

_OPERANDS = {
    **dict.fromkeys(("neg", "inv", "pow", "is_zero", "is_square", "not"), 1),
    **dict.fromkeys(("add", "sub", "mul", "and", "or"), 2),
    "select": 3,
}


def build(
    source: Source,
    statements: Statements,
    field: Constants,
    known: Known,
    signature: Signature,
    notes: list[str],
) -> tuple[tuple[Step, ...], tuple[int, ...]]:
    """The steps that the outputs need, after one for each input, and the index of each output."""
    builder = _Builder(source, field, known)
    start = statements.assignments[0].targets[0].offset
    for position, token in enumerate(signature.inputs):
        index = builder.emit(
            "input", (), position, token if token.offset >= 0 else token._replace(offset=start)
        )
        if token.text not in known.values and token.text not in known.aliases:
            builder.names[token.text] = index
    for name, kept in known.aliases.items():
        if kept in builder.names:
            builder.names[name] = builder.names[kept]
    for targets, expressions in statements.assignments:
        indices = [builder.evaluate(expression) for expression in expressions]
        builder.names.update(zip((target.text for target in targets), indices, strict=True))
    for name, token in statements.usage.assigned.items():
        if name in known.values:
            line, _ = source.position(token.offset)
            notes.append(f"Line {line} assigns {name}, so from there on it is not the constant {name}.")
    results = [builder.read(Token("name", name, start)) for name in signature.outputs]
    return _prune(builder.steps, results, field)


class _Builder:
    def __init__(self, source: Source, field: Constants, known: Known) -> None:
        self.steps: list[Step] = []
        self.names: dict[str, int] = {}
        self._source = source
        self._field = field
        self._known = known

    def emit(self, op: Op, operands: tuple[int, ...], value: int, token: Token) -> int:
        self.steps.append(Step(op, operands, value, *self._source.position(token.offset)))
        return len(self.steps) - 1

    def read(self, token: Token) -> int:
        if token.text not in self.names:
            self.names[token.text] = self.emit("constant", (), self._known.values[token.text], token)
        return self.names[token.text]

    def evaluate(self, expression: Expression) -> int:
        stack: list[int] = []
        for item in expression:
            action, token, value = item
            if action == "name":
                stack.append(self.read(token))
            elif action == "number":
                stack.append(self.emit("constant", (), self._field.of(value), token))
            elif action == "modulus":
                self._check_modulus(token)
            elif count := _OPERANDS.get(action):
                stack[-count:] = [self._operate(item, *stack[-count:])]
        return stack[0]

    def _operate(self, item: Item, *operands: int) -> int:
        """Tests and choices become arithmetic on 0 and 1, so that they take constant time like the rest."""
        action, token, exponent = item

        def step(op: Op, *indices: int) -> int:
            return self._apply(op, indices, exponent if op == "pow" else 0, token)

        def constant(value: int) -> int:
            return self.emit("constant", (), value, token)

        x, y = operands[0], operands[-1]
        match action:
            case "add" | "sub" | "mul" | "neg" | "inv" | "pow":
                return step(action, *operands)
            case "is_zero":  # x/x is 1, except that 0/0 is 0.
                return step("sub", constant(1), step("mul", x, step("inv", x)))
            case "is_square":  # Euler's criterion gives s = 1, 0 or -1, and 1 + (s - s^2)/2 is 1, 1 or 0.
                symbol = step("pow", x)
                twice = step("sub", symbol, step("mul", symbol, symbol))
                return step("add", constant(1), step("mul", twice, constant((self._field.p + 1) // 2)))
            case "not":
                return step("sub", constant(1), x)
            case "and":
                return step("mul", x, y)
            case "or":
                return step("sub", step("add", x, y), step("mul", x, y))
        assert action == "select"
        return step("add", x, step("mul", operands[2], step("sub", operands[1], x)))

    def _apply(self, op: Op, operands: tuple[int, ...], exponent: int, token: Token) -> int:
        if op == "pow" and exponent < 2:
            return operands[0] if exponent else self.emit("constant", (), 1, token)
        if any(self.steps[index].op != "constant" for index in operands):
            return self.emit(op, operands, exponent, token)
        values = [self.steps[index].value for index in operands] + [exponent] * (op == "pow")
        return self.emit("constant", (), getattr(self._field, op)(*values), token)

    def _check_modulus(self, token: Token) -> None:
        """A name stands for the prime if it is an undefined `p`, or a constant that is 0 in the field."""
        if token.text in self.names or token.text in self._known.values:
            step = self.steps[self.read(token)]
            is_prime = step.op == "constant" and step.value == 0
        else:
            is_prime = token.text == "p"
        if not is_prime:
            raise self._source.error(
                token.offset,
                f"`{token.text}` must be the field's prime here, and is not",
                "Leave `p` undefined, or check --field. All arithmetic is modulo the prime already.",
            )


def _prune(
    steps: list[Step], results: list[int], field: Constants
) -> tuple[tuple[Step, ...], tuple[int, ...]]:
    """It also spells out the coefficients of each constant outside GF(p)."""
    live = set(results)
    for index in reversed(range(len(steps))):
        if index in live or steps[index].op == "input":
            live.update((index, *steps[index].operands))
    kept: list[Step] = []
    moved: dict[int, int] = {}
    for old in sorted(live):
        step = replace(steps[old], operands=tuple(moved[i] for i in steps[old].operands))
        if step.op == "constant" and step.value >= field.p:
            start = len(kept)
            kept += [replace(step, value=part) for part in field.coefficients(step.value)]
            step = replace(step, op="polynomial", operands=tuple(range(start, len(kept))), value=0)
        moved[old] = len(kept)
        kept.append(step)
    return tuple(kept), tuple(moved[index] for index in results)
