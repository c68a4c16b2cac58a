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
from pmns.prove.layouts import Part, layout
from pmns.prove.machine.core import Machine
from pmns.prove.machine.listing import Listing
from pmns.prove.machine.memory import Region
from pmns.prove.meanings import Field, Tree
from pmns.prove.statements import Statement
from pmns.prove.terms import LEAVES, Graph, Term, Value, in_order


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
    types: Sequence[str]
    """All that the encoding of each of those is made from."""

    @property
    def roots(self) -> list[Value]:
        return [word.integer for part in self.parts for word in part]

    @property
    def key(self) -> bytes:
        """Goals with the same key differ only in their names, and in where their code is."""
        numbers: dict[Any, Any] = {term: (index,) for index, term in enumerate(self.order)}
        inputs = [[numbers.get(word) for part in each.parts for word in part] for each in self.operands]
        terms = [
            (term.op, term.high)
            if term.op in LEAVES
            else (term.op, *[numbers[x] if type(x) is Term else x for x in term.args])
            for term in self.order
        ]
        results = [[(numbers.get(x, x), exponent) for x, exponent in part] for part in self.parts]
        whole: Any = terms, inputs, results, self.types, self.cases, self.tree, [*self.field]
        return hashlib.sha256(marshal.dumps(whole, 2)).digest()  # Version 2 shares no objects.


def _give(m: Machine, encoding: Encoding, part: Part, key: tuple[int, int, int]) -> list[Term]:
    g, terms = m.g, []
    for i, (word, (buffer, offset)) in enumerate(zip(encoding.words, part, strict=True)):
        terms.append(term := g.input((*key, i), *word.span))
        bits = g.double(term, 0) if word.kind == "double" else g.low(term, word.bits)
        m.memory.store(g.address(buffer, offset), word.bits // 8, [bits])
    return terms


def _take(m: Machine, word: Word, buffer: str, offset: int) -> doubles.Real:
    if not m.memory.regions[buffer].written.issuperset(range(offset, offset + word.bits // 8)):
        raise Stuck(f"it leaves the word at byte {offset} of {buffer} unwritten")
    (bits,) = m.memory.load(m.g.address(buffer, offset), word.bits // 8)
    m.g.at = bits.at if isinstance(bits, Term) else None
    if word.kind != "double":
        return doubles.Real(m.g.signed(bits, word.bits) if word.kind == "signed" else bits, 0)
    if isinstance(bits, Term) and bits.op != "double":
        raise Stuck(f"the word at byte {offset} of {buffer} may be no finite double", bits.at)
    return doubles.read(bits)


def _renumbered(tree: Tree, used: dict[tuple[int, int], int]) -> Tree:
    if tree[0] == "operand":
        return "operand", used.setdefault(tree[1:], len(used))
    return *tree[:2], *(_renumbered(each, used) for each in tree[2:])


class Run:
    """One call. If the function is exported, `path` is the number of the one that it takes."""

    def __init__(self, listing: Listing, statement: Statement, path: int | None) -> None:
        self._statement, count = statement, statement.meaning.operands
        if len(statement.meaning.returned) != len(statement.holders) - count:
            raise Stuck("the manifest does not say what it computes")
        self._names = statement.meaning.names + statement.meaning.result_names
        self._encodings = [statement.encoding(index) for index in range(len(self._names))]
        self._layouts = [layout(statement, index, name) for index, name in enumerate(self._names)]
        self._m: Machine = import_module(f"pmns.prove.machine.{listing.architecture}").MACHINE(listing)
        operands, results = (
            [b for each in own for b in each.buffers]
            for own in (self._layouts[:count], self._layouts[count:])
        )
        regions = self._m.memory.regions
        regions |= {buffer.name: Region(range(buffer.size), writable=True) for buffer in results + operands}
        self._inputs = {
            (index, lane): [
                _give(self._m, self._encodings[index], part, (index, lane, k))
                for k, part in enumerate(element)
            ]
            for index in range(count)
            for lane, element in enumerate(self._layouts[index].lanes)
        }
        for buffer in operands:
            regions[buffer.name].writable = False
            regions[buffer.name].overlays = [
                regions[each.name] for each in results if each.shape == buffer.shape
            ]
        self._m.memory.path = None if path is None else path + 1
        self._m.call(
            statement.symbol,
            statement.convention,
            [self._m.g.address(each.name, 0) for each in results + operands],
        )

    def goals(self) -> Iterator[Goal]:
        for index in range(self._statement.meaning.operands, len(self._names)):
            for lane in range(len(self._layouts[index].lanes)):
                yield self._goal(index, lane)

    def _goal(self, index: int, lane: int) -> Goal:
        statement, meaning, lanes = self._statement, self._statement.meaning, self._layouts[index].lanes
        words = self._encodings[index].words
        parts = [
            [_take(self._m, word, *place) for word, place in zip(words, part, strict=True)]
            for part in lanes[lane]
        ]
        order = in_order(word.integer for part in parts for word in part)
        used: dict[tuple[int, int], int] = {}
        tree = _renumbered(meaning.tree(meaning.returned[index - meaning.operands], lane, len(lanes)), used)
        for term in order:
            if term.op == "input":
                used.setdefault(term.args[0][:2], len(used))

        def name(index: int, lane: int) -> str:
            return self._names[index] + f" in lane {lane}" * (len(lanes) > 1)

        operands = [Operand(name(*each), self._encodings[each[0]], self._inputs[each]) for each in used]
        indices = [*(operand for operand, _ in used), index]
        cases = sorted({tuple(case[i] for i in indices) for case in statement.cases})
        types = [statement.type(i) for i in indices]
        return Goal(
            self._m.g,
            meaning.field,
            tree,
            operands,
            name(index, lane),
            self._encodings[index],
            parts,
            order,
            cases,
            types,
        )
