"""The prime fields that a Rust crate holds in word form, which `abi/words.py` defines."""

import itertools
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from pmns.abi import words
from pmns.abi.function import CFunction
from pmns.abi.manifest import ROOT_FLAGS, FieldType
from pmns.base.errors import InputError
from pmns.base.fields import Field
from pmns.base.numbers import parse_residue
from pmns.curves import primitive_roots

if TYPE_CHECKING:
    from pmns.compiler.request import Request

_CALLED = {"fe": "p", "sc": "the order"}


class WordForm(NamedTuple):
    type: FieldType
    """The C type of the same field."""
    field: Field
    prefix: str
    """Of its functions' names."""
    given_root: int | None

    @property
    def primitive_root(self) -> int | None:
        """None if there is none that is given or proved."""
        factors = primitive_roots.factors(self.field.p)
        return self.given_root or (factors.least_candidate if factors.is_complete else None)

    @property
    def functions(self) -> list[CFunction]:
        return words.functions(self.prefix, self.field, self.primitive_root, _CALLED[self.type])

    def notes(self) -> Iterator[str]:
        factors, flag = primitive_roots.factors(self.field.p), ROOT_FLAGS[self.type]
        cause = f"{_CALLED[self.type]} - 1 was not fully factored"
        if not factors.is_complete and self.given_root:
            yield f"{flag} passes every test that could be made, but {cause}"
        elif not factors.is_complete:
            yield (
                f"the crate's `ff` features need {flag}, because {cause}; "
                f"the least that may be one is {factors.least_candidate}"
            )


def _stem(request: "Request") -> str:
    """A formula keeps its name, and the crate cannot do without these functions, so they move aside."""
    stems = (f"words{number if number > 1 else ''}_" for number in itertools.count(1))
    return next(stem for stem in stems if not any(each.name.startswith(stem) for each in request.all_kernels))


def checked_root(given: int | str, p: int, flag: str) -> int:
    if not (isinstance(given, str) or hasattr(given, "__index__")):
        raise InputError(f"{flag} must be an int or a string, not {type(given).__name__}")
    root = parse_residue(given, p, flag) if isinstance(given, str) else int(given) % p
    primitive_roots.factors(p).require_candidate(root, flag)
    return root


def of(request: "Request", roots: Mapping[FieldType, int | str | None]) -> tuple[WordForm, ...]:
    """`roots` has the values of ROOT_FLAGS."""
    fields: dict[FieldType, Field | None] = {"fe": request.field, "sc": request.scalars}
    needs = {"fe": "a prime field, or --with ntt", "sc": "--with group"}
    forms, stem = [], _stem(request)
    for type, field in fields.items():
        given, flag = roots[type], ROOT_FLAGS[type]
        if "rust" in request.extras and field and field.degree == 1:
            root = None if given is None else checked_root(given, field.p, flag)
            forms.append(WordForm(type, field, stem + "sc_" * (type == "sc"), root))
        elif given is not None and not (type == "fe" and "ntt" in request.features):
            raise InputError(f"{flag} needs --emit rust and {needs[type]}")
    return tuple(forms)
