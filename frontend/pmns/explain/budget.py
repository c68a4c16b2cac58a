"""The tables of a formula's budget."""

from collections.abc import Sequence

from pmns.base.textfile import printable
from pmns.explain.plan import Node
from pmns.explain.table import Table, figure
from pmns.ir.bounds import Limit, Limits

MAX_SOURCE = 60


def excerpt(lines: Sequence[str], number: int) -> str:
    # An `.mlir` file may give its ops any location.
    text = " ".join(printable(lines[number - 1]).split()) if 0 < number <= len(lines) else ""
    return text if len(text) <= MAX_SOURCE else f"{text[: MAX_SOURCE - 3]}..."


def by_line(nodes: Sequence[Node]) -> dict[int, list[Node]]:
    """The ops that compute something, under their source lines. Constants belong to no line."""
    found: dict[int, list[Node]] = {}
    for node in nodes:
        if node.line and node.bound and not node.is_constant:
            found.setdefault(node.line, []).append(node)
    return dict(sorted(found.items()))


def limits_table(limits: Limits) -> Table:
    rows = {
        "reduced element: each input and output": limits.reduced,
        "factor, beside a reduced one": limits.factor,
        "element that can still be reduced": limits.element,
        "product of two reduced elements": limits.unit_product,
        "product that needs one reduction only": limits.free_product,
        "product that can still be reduced": limits.product,
    }
    known = [(what, limit, limit.bound) for what, limit in rows.items() if limit]
    return Table("Limits", ("largest", "size", "bound"), known)


def _largest_result(ops: Sequence[Node]) -> Node | None:
    """Of the elements that leave a line."""
    leaving = (
        node for node in ops if node.kind == "element" and any(user not in ops for user, _ in node.uses())
    )
    return max(leaving, key=lambda node: node.size or 0, default=None)


def budget_table(nodes: Sequence[Node], lines: Sequence[str], is_split: bool = False) -> Table:
    """If elements are split into coefficients, a line's result is the largest of them."""

    def cells(node: Node | None) -> tuple[str | None, Limit | None]:
        return (figure(node.size), node.limit) if node else (None, None)

    rows = []
    for number, ops in by_line(nodes).items():
        own = [node for node in ops if not node.reason]
        products = [node for node in own if node.kind == "product"]
        product = max(products, key=lambda node: node.size or 0, default=None)
        result = own[-1] if own and own[-1].kind == "element" else None
        result = _largest_result(own) if is_split else result
        inserted = ", ".join(node.op.partition(".")[2] for node in ops if node.reason)
        rows.append((number, excerpt(lines, number), *cells(product), *cells(result), inserted))
    header = ("line", "source", "product", "product limit", "result", "result limit", "inserted")
    return Table("Budget", header, rows)


def _purpose(node: Node, order: dict[Node, int]) -> str:
    """The planner inserts an op for the first use that needs it. Later uses only gain from it."""
    first = min((user for user, _ in node.uses()), key=order.__getitem__)
    if first.names:
        names = (name for name, value in zip(first.names, first.operands, strict=True) if _feeds(node, value))
        return f"output {', '.join(names)}"
    return f"line {first.line}" if first.line else first.op


def _feeds(node: Node, value: Node) -> bool:
    return value is node or (value.reason is not None and _feeds(node, value.operands[0]))


def inserted_table(nodes: Sequence[Node]) -> Table:
    order = {node: index for index, node in enumerate(nodes)}
    rows = [
        (
            node.line,
            node.column,
            node.op,
            figure(node.operands[0].size),
            figure(node.size),
            _purpose(node, order),
            node.reason,
        )
        for node in nodes
        if node.reason
    ]
    return Table("Inserted", ("line", "column", "op", "before", "after", "for", "reason"), rows)


def values_table(nodes: Sequence[Node]) -> Table:
    numbers = {node: f"%{index}" for index, node in enumerate(node for node in nodes if node.bound)}
    rows = [
        (
            number,
            node.line,
            node.op,
            " ".join(node.names or (numbers[operand] for operand in node.operands if operand.bound)),
            figure(node.size),
            node.limit,
            node.bound and node.bound.text,
        )
        for node, number in numbers.items()
    ]
    return Table("Values", ("value", "line", "op", "of", "size", "limit", "bound"), rows)
