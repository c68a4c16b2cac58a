"""Writes out the atoms of a form, from the newest down, until those that are left stand for themselves."""

from collections.abc import Iterator, Mapping, Sequence
from heapq import heapify, heappop, heappush
from typing import NamedTuple, TypeAlias

from pmns.prove.algebra.forms import Atom, Choice, Form, Product, Quotient, Remainder

Monomial: TypeAlias = tuple[Atom, ...]
"""A product of atoms, from the oldest. With none it is 1."""
Polynomial: TypeAlias = dict[Monomial, int]
Assumed: TypeAlias = Mapping[Quotient, int]
"""The values that some bits have in the case at hand."""


class _Queue:
    """The terms that are still to be looked at."""

    def __init__(self, form: Form, scale: int = 1) -> None:
        self.terms = {atom: scale * factor for atom, factor in form.terms.items()}
        self.done: Polynomial = {(): scale * form.constant}
        self._heap = [(-atom.age, atom) for atom in self.terms]
        heapify(self._heap)

    def __iter__(self) -> Iterator[tuple[Atom, int]]:
        while self._heap:
            atom = heappop(self._heap)[1]
            yield atom, self.terms.pop(atom)

    def add(self, scale: int, form: Form) -> None:
        terms = self.terms
        self.done[()] += scale * form.constant
        for atom, factor in form.terms.items():
            if atom in terms:
                terms[atom] += scale * factor
            else:
                terms[atom] = scale * factor
                heappush(self._heap, (-atom.age, atom))

    def keep(self, atom: Atom, factor: int) -> None:
        self.done[atom,] = self.done.get((atom,), 0) + factor

    def add_product(self, scale: int, x: Polynomial, y: Polynomial) -> None:
        multiplied(x, y, scale, self.done)


def multiplied(x: Polynomial, y: Polynomial, scale: int = 1, onto: Polynomial | None = None) -> Polynomial:
    found = {} if onto is None else onto
    for one, first in x.items():
        for other, second in y.items():
            key = one + other
            if one and other and (len(key) > 2 or key[0].age > key[1].age):
                key = tuple(sorted(key, key=lambda atom: atom.age))
            found[key] = found.get(key, 0) + scale * first * second
    return found


def _settles(queue: _Queue, atom: Atom, factor: int, assumed: Assumed) -> bool:
    """Writes out a bit that is assumed, or what it chooses."""
    if isinstance(atom, Choice) and atom.bit in assumed:
        queue.add(factor, atom.branches[assumed[atom.bit]])
    elif isinstance(atom, Quotient) and atom in assumed:
        queue.done[()] += factor * assumed[atom]
    else:
        return False
    return True


class Scaled(NamedTuple):
    polynomial: Polynomial
    """The form times 2^`shift`."""
    shift: int
    bits: frozenset[Quotient]
    """Those that decide something on the way, and are not assumed."""


def without_quotients(form: Form, assumed: Assumed, multiplies: bool) -> Scaled:
    """`multiplies` says whether products are written out too."""
    return _without_quotients(form, assumed, multiplies) if assumed else _remembered(form, {}, multiplies)


def _remembered(form: Form, assumed: Assumed, multiplies: bool) -> Scaled:
    if (key := (multiplies, frozenset(assumed.items()))) not in form.expansions:
        form.expansions[key] = _without_quotients(form, assumed, multiplies)
    found: Scaled = form.expansions[key]
    return found


def _without_quotients(form: Form, assumed: Assumed, multiplies: bool) -> Scaled:
    shift = form.depth
    queue, bits = _Queue(form, 1 << shift), set()
    for atom, factor in queue:
        if not factor or (assumed and _settles(queue, atom, factor, assumed)):
            continue
        if type(atom) is Quotient:
            assert not factor & (1 << atom.k) - 1
            queue.add(factor >> atom.k, atom.multiple)
            if atom.decides:
                bits.add(atom)
        elif multiplies and type(atom) is Product:
            x, y = (_remembered(each, assumed, True) for each in atom.factors)
            assert not factor & (1 << x.shift + y.shift) - 1
            queue.add_product(factor >> x.shift + y.shift, x.polynomial, y.polynomial)
            bits |= x.bits | y.bits
        else:
            queue.keep(atom, factor)
            if type(atom) is Choice:
                bits.add(atom.bit)
    return Scaled({key: factor for key, factor in queue.done.items() if factor}, shift, frozenset(bits))


def modulo(form: Form, modulus: int, assumed: Assumed, kept: frozenset[Atom] = frozenset()) -> Polynomial:
    """What is left modulo an odd number, without remainders. The atoms in `kept` stand for themselves."""
    queue = _Queue(form)
    for atom, factor in queue:
        if not (factor := factor % modulus) or (assumed and _settles(queue, atom, factor, assumed)):
            continue
        if atom in kept:
            queue.keep(atom, factor)
        elif definition := _definition(atom):
            queue.add(
                factor * pow(2, -definition[1], modulus) % modulus if definition[1] else factor, definition[0]
            )
        elif type(atom) is Product:
            queue.add_product(factor, *(_factor(each, modulus, assumed, kept) for each in atom.factors))
        else:
            queue.keep(atom, factor)
    return {key: left for key, factor in queue.done.items() if (left := factor % modulus)}


def shared_atoms(forms: Sequence[tuple[Form, int]]) -> frozenset[Atom]:
    """Writes out each form modulo its own number, but stops at the atoms that several of them hold."""
    holders: dict[Atom, dict[int, int]] = {}
    heap: list[tuple[int, Atom]] = []

    def add(modulus: int, scale: int, form: Form) -> None:
        for atom, factor in form.terms.items():
            if atom not in holders:
                heappush(heap, (-atom.age, atom))
            own = holders.setdefault(atom, {})
            own[modulus] = (own.get(modulus, 0) + scale * factor) % modulus

    for form, modulus in forms:
        add(modulus, 1, form)
    shared = set()
    while heap:
        atom = heappop(heap)[1]
        own = [(modulus, factor) for modulus, factor in holders.pop(atom).items() if factor]
        if len(own) > 1:
            shared.add(atom)
        elif own and (definition := _definition(atom)):
            add(own[0][0], own[0][1] * pow(2, -definition[1], own[0][0]), definition[0])
    return frozenset(shared)


def _definition(atom: Atom) -> tuple[Form, int] | None:
    """It is this form over 2^k, in atoms that are older."""
    if type(atom) is Remainder:
        return atom.definition, 0
    if type(atom) is Quotient and not atom.is_free:
        return atom.multiple, atom.k
    return (atom.linear, 0) if type(atom) is Choice and atom.linear else None


def _factor(form: Form, modulus: int, assumed: Assumed, kept: frozenset[Atom]) -> Polynomial:
    if (key := (modulus, frozenset(assumed.items()), kept)) not in form.expansions:
        form.expansions[key] = modulo(form, modulus, assumed, kept)
    found: Polynomial = form.expansions[key]
    return found


def _exactly(form: Form) -> Polynomial:
    """Without remainders and products. Quotients stay, but for those that only name a form."""
    if "exactly" not in form.expansions:
        queue = _Queue(form)
        for atom, factor in queue:
            if factor and not _writes_out(queue, atom, factor):
                queue.keep(atom, factor)
        form.expansions["exactly"] = {key: factor for key, factor in queue.done.items() if factor}
    found: Polynomial = form.expansions["exactly"]
    return found


def _writes_out(queue: _Queue, atom: Atom, factor: int) -> bool:
    if (definition := _definition(atom)) and not definition[1]:
        queue.add(factor, definition[0])
    elif type(atom) is Product:
        queue.add_product(factor, *map(_exactly, atom.factors))
    else:
        return False
    return True


def is_multiple(form: Form, k: int) -> bool:
    """Whether it is shown to be a multiple of 2^k."""
    queue = _Queue(form)
    for atom, factor in queue:
        if not (factor := factor & (1 << k) - 1) or _writes_out(queue, atom, factor):
            continue
        if type(atom) is Quotient and not atom.is_free:  # Multiplies all by what it divides by.
            k += atom.k
            queue.terms = {each: own << atom.k for each, own in queue.terms.items()}
            queue.done = {each: own << atom.k for each, own in queue.done.items()}
            queue.add(factor, atom.multiple)
        else:
            queue.keep(atom, factor)
    return not any(factor & (1 << k) - 1 for factor in queue.done.values())
