"""Parameter sets as rows of a table."""

from collections.abc import Sequence

from pmns.explain.table import Table
from pmns.representations.system import System


def _cells(name: str, system: System) -> dict[str, object]:
    field = {"field": name, "bits": system.p.bit_length(), "repr": system.representation}
    return {**field, **system.columns(), **system.published_columns()}


def table(named: Sequence[tuple[str, System]]) -> Table:
    """A row for each set, and each column that any of them has."""
    rows = [_cells(*each) for each in named]
    header = list(dict.fromkeys(key for row in rows for key in row))
    return Table("Parameters", header, [[row.get(key) for key in header] for row in rows])
