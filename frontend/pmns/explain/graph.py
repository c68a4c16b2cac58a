"""A planned formula's dataflow, in Graphviz's DOT."""

import textwrap
from collections.abc import Iterator, Sequence

from pmns.explain.budget import by_line, excerpt
from pmns.explain.plan import ARGUMENT, Node
from pmns.explain.table import figure

LEGEND = "Blue: a product before its reduction. Orange: inserted by the compiler. Size 1 is reduced."


def _label(*lines: str | None) -> str:
    """Graphviz reads entities and escapes inside a label."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return 'label="' + "\\n".join(line.translate(escapes) for line in lines if line) + '"'


def _node(node: Node) -> str:
    if node.op == ARGUMENT and node.names:
        return f"{_label(*node.names)}, shape=ellipse"
    size = figure(node.size)
    why = textwrap.wrap(node.reason or "", 44)
    colour = "#ffd9a8" if node.reason else "#dcebfa" if node.kind != "element" and node.bound else "white"
    label = _label(node.op, size and f"size {size}, limit {node.limit}", node.bound and node.bound.text, *why)
    return f'{label}, fillcolor="{colour}"'


def _statements(nodes: Sequence[Node], lines: Sequence[str]) -> Iterator[str]:
    shown = [node for node in nodes if node.bound or any(operand.bound for operand in node.operands)]
    ids = {node: f"n{index}" for index, node in enumerate(shown)}
    for node, name in ids.items():
        if node.names and node.op != ARGUMENT:
            for index, (output, value) in enumerate(zip(node.names, node.operands, strict=True)):
                yield f"out{index} [{_label(output)}, shape=ellipse, peripheries=2]"
                yield f"{ids[value]} -> out{index}"
        else:
            yield f"{name} [{_node(node)}]"
            yield from (f"{ids[operand]} -> {name}" for operand in node.operands if operand in ids)
    for number, ops in by_line(nodes).items():
        label = _label(f"{number}: {excerpt(lines, number)}")
        yield f"subgraph cluster_{number} {{ {label}; labeljust=l; {'; '.join(ids[node] for node in ops)} }}"


def render(title: str, nodes: Sequence[Node], lines: Sequence[str]) -> str:
    statements = [
        f"graph [{_label(title, LEGEND)}, labelloc=t, fontname=Helvetica, color=gray60, style=rounded]",
        "node [shape=box, style=filled, fillcolor=white, fontname=Helvetica, fontsize=10]",
        *_statements(nodes, lines),
    ]
    return "\n".join(["digraph formula {", *(f"  {statement};" for statement in statements), "}"])
