"""From terms to linear forms.

A word that may wrap is not divided until something needs its exact value. Until then it is any form that
is congruent to it, so a sum may pass through overflows that cancel, and signed words stay signed.
"""

import random
from collections.abc import Callable, Mapping, Sequence
from typing import cast, get_args

from pmns.prove.algebra.atoms import Division
from pmns.prove.algebra.forms import Atom, Form, combine, number, of
from pmns.prove.algebra.rounding import Rounding
from pmns.prove.errors import Stuck
from pmns.prove.terms import Bitwise, Graph, Term, Value, centred, in_order, span, zeros

_BITWISE = get_args(Bitwise)
_MAX_NESTING = 4
_MAX_RUNS = 4


def _parts(term: Term) -> tuple[int, list[tuple[int, Value]]]:
    """Of a sum or a join."""
    if term.op == "join":
        return 0, [(1, term.args[0]), (1 << term.args[2], term.args[1])]
    return term.args[0], list(zip(term.args[1::2], term.args[2::2], strict=True))


class Translation:
    def __init__(
        self, g: Graph, rounding: Rounding, inputs: Mapping[Term, Form], roots: Sequence[Value]
    ) -> None:
        self._g, self._b, self._rounding = g, rounding.builder, rounding
        self._exact: dict[Term, Form] = dict(inputs)
        self._residues: dict[tuple[Term, int], Form] = {}
        self._random = random.Random(0)
        self.unknowns: dict[Atom, Term] = {}
        order = in_order(roots)
        self._carries = {term.args for term in order if term.op == "shr"}
        self._signed = {term.args for term in order if term.op == "signed"}
        self._divided = {dividend for dividend, _ in self._carries}
        self._needed: set[Value] = {*roots}
        """The terms whose exact value something takes."""
        for term in reversed(order):
            if term.op not in ("low", "signed") and (
                term in self._needed or term.op not in ("sum", "mul", "join")
            ):
                self._needed.update(each for each in term.args if type(each) is Term)
        for term in order:  # In the order of the code, so that nothing recurses far.
            if term.op in ("low", "signed"):
                self.residue(term, term.args[1])
            elif term.op in ("shr", "rounded", "nearest") and term in self._needed:
                self.exact(term)

    def exact(self, x: Value) -> Form:
        if isinstance(x, int):
            return number(x)
        if x not in self._exact:
            self._exact[x] = self._exactly(x)
        return self._exact[x]

    def whole(self, x: Value, exponent: int) -> Form:
        """x 2^exponent, which must be an integer."""
        exact = self.exact(x)
        self._b.at = x.at if isinstance(x, Term) else None
        return self._rounding.integer(exact, exponent)

    def residue(self, x: Value, k: int) -> Form:
        """A form that is congruent to it modulo 2^k, and as small as it is likely meant to be."""
        if isinstance(x, int):
            return number(centred(x, k))
        if (x, k) not in self._residues:
            self._residues[x, k] = self._congruent(x, k)
        return self._residues[x, k]

    def _congruent(self, x: Term, k: int) -> Form:
        """Any of the forms that it weighs would be right, but the proof may need a certain one."""
        if x.op in ("sum", "join") and x not in self._divided:
            constant, parts = _parts(x)
            kept = [(centred(c, k), self._shifted(y, zeros(c), k)) for c, y in parts if zeros(c) < k]
            return combine(centred(constant, k), kept)
        if x.op == "mul" and x not in self._divided:
            return self._product(x, lambda y: self.residue(y, k))
        if x.op == "shr" and (word := x.args[0]).op == "low" and k + x.args[1] <= word.args[1]:
            return self._divide(self.residue(word, word.args[1]), x.args[1], _maker(word))[0]
        if x.op not in ("low", "signed") or x.args[1] < k or x.args in self._carries:
            return self.exact(x)
        if x.args[1] > k:
            whole = self.residue(x, x.args[1])
            if self._size(whole) < k or x in self._needed:
                return whole
            return min(whole, self.residue(x.args[0], k), key=self._size)
        if x in self._needed and k not in (32, 64):  # No register is so wide: the code meant to cut it.
            return self.exact(x)
        unwrapped = self.residue(x.args[0], k)
        if all(-1 << k - 1 <= each < 1 << k for each in self._b.samples(unwrapped)):
            return unwrapped
        self._b.at = x.at
        return self.exact(x) if x in self._needed or self._b.by_a_mask(unwrapped, k) else unwrapped

    def _shifted(self, x: Value, count: int, k: int) -> Form:
        """What a shift to the left keeps of it. The code may take the other bits separately."""
        whole, kept = self.residue(x, k - count), k - count
        if count and isinstance(x, Term) and (x, kept) in self._carries and self._size(whole) > kept:
            return self._cut(x, self.exact(x), kept)[1]
        return whole

    def _size(self, x: Form) -> int:
        return max(map(abs, self._b.ranges.plain(x))).bit_length()

    def _product(self, x: Term, translate: Callable[[Value], Form]) -> Form:
        factors = [*map(translate, x.args)]
        self._b.at = x.at
        return self._b.product(*factors)

    def _divide(self, x: Form, k: int, source: Term) -> Division:
        self._b.at = source.at
        return self._b.divide(x, k)

    def _cut(self, x: Term, whole: Form, k: int, signed: bool = False) -> Division:
        """`whole` is x, or congruent to it. A word that is also taken as signed is cut so first."""
        if not signed and (x, k) in self._signed:
            over, word = self._cut(x, whole, k, signed=True)
            borrow, rest = self._divide(word, k, _maker(x))
            return over + borrow, rest
        half = signed << k - 1
        quotient, rest = self._divide(whole + half, k, _maker(x))
        return quotient, rest - half

    def _exactly(self, x: Term) -> Form:
        args = x.args
        match x.op:
            case "sum" | "join":
                constant, parts = _parts(x)
                return combine(constant, [(factor, self.exact(y)) for factor, y in parts])
            case "mul":
                return self._product(x, self.exact)
            case "low" | "signed":
                whole = self.exact(args[0]) if args[0] in self._divided else self.residue(*args)
                return self._cut(args[0], whole, args[1], signed=x.op == "signed")[1]
            case "shr":
                return self._cut(args[0], self.exact(args[0]), args[1])[0]
            case "select":
                bit, if_set, if_clear = map(self.exact, args)
                self._b.at = x.at
                return self._b.choose(self._b.bit(bit), if_set, if_clear)
            case "and" | "or" | "xor":
                return self._bitwise(x)
            case "rounded" | "nearest" | "truncated" | "double":
                operand = self.exact(args[0])
                self._b.at = x.at
                return cast(Form, getattr(self._rounding, x.op)(operand, *args[1:]))
        atom = Atom(span(x), tuple(self._random.randint(*span(x)) for _ in range(self._b.size)), x.at)
        self.unknowns[atom] = x
        return of(atom)

    def _bitwise(self, x: Term) -> Form:
        """It must choose by a mask, or join bits that do not overlap, or pick a few runs of bits."""
        g, b, (one, other, width) = self._g, self._b, x.args
        g.at = x.at
        for leaf in _leaves(x, _MAX_NESTING):
            if (bit := self._as_mask(leaf, width)) is not None:
                branches = [
                    self.exact(_with(g, x, leaf, value, _MAX_NESTING)) for value in ((1 << width) - 1, 0)
                ]
                b.at = x.at
                return b.choose(b.bit(bit), *branches)
        if isinstance(other, int) and (other ^ other << 1).bit_count() <= 2 * _MAX_RUNS:
            edges = [i for i in range(width + 1) if (other ^ other << 1) >> i & 1]
            runs = [
                g.bitwise("and", one, (1 << end) - (1 << start), width)
                for start, end in zip(edges[::2], edges[1::2], strict=True)
            ]
            both = self.exact(g.sum(0, *((1, run) for run in runs)))
        elif self._apart(self.exact(one), self.exact(other)):
            both = number(0)
        else:
            raise Stuck("it mixes the bits of two words, and neither is a mask", x.at)
        if x.op == "and":
            return both
        return self.exact(one) + self.exact(other) - both * (1 if x.op == "or" else 2)

    def _apart(self, x: Form, y: Form) -> bool:
        """Whether no bit is set in both."""
        for under, over in ((x, y), (y, x)):
            shared = min(map(zeros, [*over.terms.values(), over.constant]))
            if self._b.within(under, (0, (1 << min(shared, 64)) - 1)):
                return True
        return self._b.within(x + y, (0, 1))

    def _as_mask(self, x: Term, width: int) -> Form | None:
        """1 if all its bits are set, and 0 if none is, unless it may be otherwise."""
        whole = self.residue(x, width)
        if any(each + 1 & (1 << width) - 1 > 1 for each in self._b.samples(whole)):
            return None
        whole = self.exact(x)
        ones = (1 << width) - 1
        if any(c % ones for c in (*whole.terms.values(), whole.constant)):
            return None
        return Form({atom: c // ones for atom, c in whole.terms.items()}, whole.constant // ones)


def _maker(x: Term) -> Term:
    """What computed a word, before it was cut to size."""
    while x.op in ("low", "signed"):
        x = x.args[0]
    return x


def _flipped(x: Term, width: int) -> Term | None:
    return x.args[2] if x.op == "sum" and x.args[:2] == ((1 << width) - 1, -1) and len(x.args) == 3 else None


def _leaves(x: Term, depth: int) -> list[Term]:
    """The words that a few nested bitwise steps start from."""
    found = []
    for each in (y for y in x.args[:2] if isinstance(y, Term)):
        each = _flipped(each, x.args[2]) or each
        found += _leaves(each, depth - 1) if each.op in _BITWISE and depth else [each]
    return found


def _with(g: Graph, x: Term, leaf: Term, value: int, depth: int) -> Value:
    """Those steps again, with a value for one of the words."""
    width = x.args[2]

    def again(y: Value) -> Value:
        if isinstance(y, int):
            return y
        if inner := _flipped(y, width):
            return g.flip(again(inner), width)
        if y is leaf:
            return value
        return _with(g, y, leaf, value, depth - 1) if y.op in _BITWISE and depth else y

    return g.bitwise(cast(Bitwise, x.op), again(x.args[0]), again(x.args[1]), width)
