"""Runs a routine, and cuts what it must do into goals: one for each lane of each result."""

import hashlib
import marshal
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any, NamedTuple

from pmns.prove import doubles
from pmns.prove.encodings.model import Bound, Encoding, Word
from pmns.prove.errors import Stuck
from pmns.prove.machine.core import Machine
from pmns.prove.machine.listing import Listing
from pmns.prove.machine.memory import Region
from pmns.prove.meanings import Field, Tree
from pmns.prove.statements import Layout, Part, Statement
from pmns.prove.terms import Graph, Term, Value, in_order


class Operand(NamedTuple):
    """In one lane."""

    name: str
    encoding: Encoding
    parts: Sequence[Sequence[Term]]
    """The words, each as the integer that it holds."""


@dataclass(frozen=True, eq=False)
class Goal:
    g: Graph
    field: Field
    tree: Tree
    """Its leaves are "operand" and an index into `operands`."""
    operands: Sequence[Operand]
    name: str
    encoding: Encoding
    parts: Sequence[Sequence[doubles.Real]]
    """The words of the result, each as the number that it holds."""
    order: Sequence[Term]
    cases: Sequence[Sequence[Bound]]
    """The bound of each operand, and then that of the result."""

    @property
    def roots(self) -> list[Value]:
        return [word.integer for part in self.parts for word in part]

    @property
    def key(self) -> bytes:
        """Goals with the same key differ only in their names, and in where their code is."""
        numbers: dict[Any, Any] = {term: (index,) for index, term in enumerate(self.order)}
        inputs = [[numbers.get(word) for part in each.parts for word in part] for each in self.operands]
        terms = [
            (term.op, term.high) if term.op in ("input", "unknown", "address")
            else (term.op, *[numbers[x] if type(x) is Term else x for x in term.args])
            for term in self.order
        ]
        results = [[(numbers.get(x, x), e) for x, e in part] for part in self.parts]
        held = [id(each) for each in (*(operand.encoding for operand in self.operands), self.encoding)]
        cases = [[[*map(int, bound)] for bound in case] for case in self.cases]
        return hashlib.sha256(marshal.dumps((terms, inputs, results, held, cases, self.tree, [*self.field]), 2)).digest()


def _place_operands(m: Machine, layout: Layout) -> dict[tuple[int, int], list[list[Term]]]:
    g, inputs = m.g, {}
    for index, lanes in enumerate(layout.operands):
        for lane, element in enumerate(lanes):
            inputs[index, lane] = [_place(m, part, (index, lane, k)) for k, part in enumerate(element)]
    return inputs


def _place(m: Machine, part: Part, key: tuple[int, ...]) -> list[Term]:
    g, terms = m.g, []
    for i, (word, (buffer, offset)) in enumerate(zip(part.encoding.words, part.places, strict=True)):
        terms.append(term := g.input((*key, i), *word.span))
        bits = g.double(term, 0) if word.kind == "double" else g.low(term, word.bits)
        m.memory.store(g.address(buffer, offset), word.bits // 8, [bits])
    return terms


def _read(m: Machine, word: Word, buffer: str, offset: int) -> doubles.Real:
    if offset not in m.memory.regions[buffer].written:
        raise Stuck(f"it leaves byte {offset} of {buffer} unwritten")
    (bits,) = m.memory.load(m.g.address(buffer, offset), word.bits // 8)
    if word.kind == "double":
        if isinstance(bits, Term) and bits.op != "double":
            raise Stuck(f"byte {offset} of {buffer} may start no finite double", bits.at)
        return doubles.read(bits)
    m.g.at = bits.at if isinstance(bits, Term) else None
    return doubles.Real(m.g.signed(bits, word.bits) if word.kind == "signed" else bits, 0)


def goals(listing: Listing, statement: Statement) -> Iterator[Goal]:
    layout, meaning = statement.layout(), statement.meaning
    if len(meaning.returned) != len(layout.results):
        raise Stuck("the manifest does not say what it computes")
    m: Machine = import_module(f"pmns.prove.machine.{listing.architecture}").MACHINE(listing)
    regions = {buffer: Region(range(buffer.size), writable=True) for buffer in layout.buffers}
    m.memory.regions |= {buffer.name: region for buffer, region in regions.items()}
    inputs = _place_operands(m, layout)
    for buffer, region in regions.items():
        if not buffer.is_result:
            region.writable = False
            region.overlays = [regions[each] for each in regions if each.is_result and each.shape == buffer.shape]
    m.memory.path = None if statement.path is None else statement.path + 1
    m.call(statement.symbol, statement.convention, [m.g.address(buffer.name, 0) for buffer in layout.buffers])

    for index, lanes in enumerate(layout.results):
        for lane, element in enumerate(lanes):
            parts = [[_read(m, word, *place) for word, place in zip(each.encoding.words, each.places, strict=True)] for each in element]
            order = in_order(word.integer for part in parts for word in part)
            used: dict[tuple[int, int], int] = {}
            tree = _renumbered(meaning.tree(meaning.returned[index], lane, len(lanes)), used)
            for term in order:
                if term.op == "input":
                    used.setdefault(term.args[0][:2], len(used))
            suffix = {own: f" in lane {own}" * (len(lanes) > 1) for own in range(len(lanes))}
            operands = [
                Operand(meaning.names[i] + suffix[own], layout.operands[i][own][0].encoding, inputs[i, own]) for i, own in used
            ]
            cases = sorted({(*(case[i] for i, _ in used), case[meaning.operands + index]) for case in statement.cases})
            name = ("the result" if len(layout.results) == 1 else f"result {index + 1}") + suffix[lane]
            yield Goal(m.g, meaning.field, tree, operands, name, element[0].encoding, parts, order, cases)


def _renumbered(tree: Tree, used: dict[tuple[int, int], int]) -> Tree:
    if tree[0] == "operand":
        return "operand", used.setdefault(tree[1:], len(used))
    return *tree[:2], *(_renumbered(each, used) for each in tree[2:])
