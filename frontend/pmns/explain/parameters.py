"""Parameter sets as rows of a table."""

from collections.abc import Sequence

from pmns.explain.table import Table
from pmns.representations.system import System


def table(named: Sequence[tuple[str, System]]) -> Table:
    """A row for each field. The systems are of one representation."""
    rows = [(name, s.p.bit_length(), s.representation, *s.columns().values()) for name, s in named]
    return Table("Parameters", ("field", "bits", "repr", *named[0][1].columns()), rows)
