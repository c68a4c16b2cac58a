"""All that the rest of the frontend knows of a representation."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

from pmns.base.errors import InputError
from pmns.base.fields import Field
from pmns.base.schema import Record
from pmns.ir.attributes import derive
from pmns.ir.targets import Target
from pmns.representations.forms import Form

FORMAT = 1
"""The version of parameter files."""
MAX_SIDE_BY_SIDE = 28
"""Longer elements that can be packed fill registers by themselves, so eight go one after another."""
MAX_SIDE_BY_SIDE_NARROW = 12
"""The same, with registers narrower than AVX-512's."""


class Needs(NamedTuple):
    """What a compilation asks of its number systems."""

    p: int
    degree: int = 1
    nonresidue: int = 0
    floating_point: bool = True
    random_bits: int = 0


class Shape(NamedTuple):
    """How elements lie in registers."""

    lanes: int = 1
    """How many inputs go side by side."""
    packed: bool = False
    """Whether one element's words share registers."""


class SearchLog(NamedTuple):
    """What a search tried, as a table."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


def vector_multiplier(target: Target) -> int:
    """The bits of the best multiplier for eight inputs: 64 if there is no vector unit."""
    return 52 if target.has_multiplier52 else 32 if target.lanes > 1 else 64


class System(ABC):
    """A parameter set for one field, which the dialect's attribute has checked.

    A subclass is a frozen dataclass. Its class methods find sets, and its other members describe one.
    """

    representation: ClassVar[str]
    """The name of its module, and its value of `--repr`."""
    dialect: ClassVar[str]
    recorded: ClassVar[type[Record]]
    """The keys and types of `parameters`, which a manifest must have in full."""
    takes_extensions: ClassVar[bool] = False
    """Whether it holds GF(p)[X]/(X^degree - nonresidue) whole, and not as elements of GF(p)."""
    ignores_packing: ClassVar[bool] = False
    """Whether its lowering is the same in a module whose other fields are packed."""
    search_options: ClassVar[frozenset[str]] = frozenset()
    """The optional flags of `pmns search` that it takes. `bits` needs `propose`; `rejected`, `search_log`."""
    multipliers: ClassVar[tuple[int, ...]] = (64, 52, 32)
    """The values of `pmns search --phi` that it takes, with the default first."""
    explained_stage: ClassVar[str] = "planned"
    """The stage of the pipeline whose ops `pmns explain` shows."""
    shorthand: ClassVar[frozenset[str]] = frozenset()
    """The ops that the representation's own pass spells out. It runs on a planned file that has one."""

    p: int
    degree: int = 1
    nonresidue: int = 0
    random_bits: int = 0
    """The room that it leaves for `N_randomize`, in each coefficient."""

    @classmethod
    @abstractmethod
    def find(cls, needs: Needs, multiplier: int, options: Mapping[str, Any]) -> "System":
        """The answer of `pmns search --field`. `options` has those of `search_options` that were given."""

    @classmethod
    @abstractmethod
    def offers(cls, needs: Needs, target: Target, count: int) -> Sequence["System"]:
        """The few sets that are worth pricing, for `count` inputs at a time."""

    @classmethod
    @abstractmethod
    def read(cls, record: dict[str, Any], p: int) -> "System":
        """The inverse of `to_json`, checked. `schema.parse` gives the record its types."""

    @classmethod  # noqa: B027
    def require_prime(cls, p: int) -> None:
        """Raises InputError for a prime that it plainly cannot take, before any other work is done."""

    @classmethod
    def competes(cls, needs: Needs, target: Target) -> bool:
        """Whether `--repr auto` should price its offers."""
        return False

    @classmethod
    def packed_offers(cls, needs: Needs, target: Target) -> Sequence["System"]:
        """More sets for `--repr auto` and one input, which can win only where products are independent."""
        return ()

    @classmethod
    def propose(cls, bits: int, multiplier: int | None) -> "System | list[System]":
        """The answer of `pmns search --bits`: a field made for the representation, or a choice of them."""
        raise InputError(f"--repr {cls.representation} proposes no fields")

    @classmethod
    def search_log(cls, fates: Mapping[Self, str], options: Mapping[str, Any]) -> SearchLog | None:
        """How the search came to these sets, each given with what became of it, and what else it tried."""
        return None

    @property
    @abstractmethod
    def attribute(self) -> str:
        """As MLIR text."""

    @abstractmethod
    def __str__(self) -> str:
        """One line, for the summary and the header."""

    @abstractmethod
    def parameters(self) -> dict[str, Any]:
        """Its own keys in a parameter file. Big integers are decimal strings."""

    @abstractmethod
    def columns(self) -> dict[str, object]:
        """Its cells in the tables of `pmns search` and `pmns explain`, by heading."""

    @abstractmethod
    def form(self) -> Form:
        """What its stored words mean, for `pmns check`."""

    @abstractmethod
    def vectorises(self, target: Target) -> bool:
        """Whether inputs can go side by side in the target's vectors."""

    @property
    @abstractmethod
    def n(self) -> int:
        """The size in its label: its limbs, coefficients or channels."""

    @property
    def field(self) -> Field:
        return Field(self.p, self.degree, self.nonresidue)

    @property
    def uses_doubles(self) -> bool:
        return False

    @property
    def word_bytes(self) -> int:
        """Of the words that `layout` counts. A register has twice as many lanes of 4 as of 8."""
        return 8

    @property
    def is_one_word(self) -> bool:
        """Whether an element is one full word, whose code needs nothing of a target but its registers."""
        return False

    def packs(self, target: Target) -> bool:
        """Whether one element's words can share the target's vectors."""
        return False

    def shape(self, target: Target, count: int) -> Shape:
        longest = MAX_SIDE_BY_SIDE if target.lanes == 8 else MAX_SIDE_BY_SIDE_NARROW
        if count > 1 and self.vectorises(target) and not (self.packs(target) and self.n > longest):
            return Shape(target.lanes)
        return Shape(packed=self.packs(target))

    def neighbours(self, shape: Shape) -> Sequence["System"]:
        """Sets of the same shape that only timing can rank, for `--tune`."""
        return ()

    def published(self) -> dict[str, dict[str, object]]:
        """Its figures as papers define them, by a short name for each definition."""
        return {}

    def published_columns(self) -> dict[str, object]:
        return {
            f"{key} for {name}": value
            for name, figures in self.published().items()
            for key, value in figures.items()
        }

    def published_lines(self) -> list[str]:
        return [
            f"by the papers, for {name}: {', '.join(f'{key} = {value}' for key, value in figures.items())}"
            for name, figures in self.published().items()
        ]

    def details(self) -> Sequence[str]:
        """Lines for the header, with what `str` leaves out."""
        return ()

    def checked(self) -> Self:
        """Raises InputError if C++ refuses the set."""
        derive(self.attribute)
        return self

    def to_json(self) -> dict[str, Any]:
        """The content of a parameter file."""
        return {
            "format": FORMAT,
            "representation": self.representation,
            "p": str(self.p),
            **self.parameters(),
        }
