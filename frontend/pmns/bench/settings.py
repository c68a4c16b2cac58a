"""What `pmns bench` was asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pmns.bench import rows
from pmns.bench.peers import Peer
from pmns.bench.rows import Row


@dataclass(frozen=True)
class Settings:
    """None stands for the default."""

    peers: Sequence[Peer]
    fields: Sequence[str] = ()
    curves: Sequence[str] = ()
    sizes: Sequence[int] = ()
    degrees: Sequence[int] = ()
    formulas: Sequence[str] = ()
    rows: Sequence[str] | None = None
    representations: Sequence[str] | None = None
    targets: Sequence[str] | None = None
    seconds: float = 3.0
    options: Mapping[str, Any] = field(default_factory=dict)
    """For `make_request`."""
    thorough: bool = True
    """Otherwise the default rows and representations are only those of the table of curves."""
    check_model: bool = False
    """Whether to model the code that runs here too, on this CPU's own core."""
    features: Sequence[str] = ()
    """Those of `--with`."""
    params: Sequence[str] = ()
    pipelines: Sequence[str] = ()
    candidates: int | None = None
    """How many of the compiler's best candidates enter, for one input and for eight."""
    paper: bool = False
    """Whether the default rows are those of the paper's table."""
    log_sizes: Sequence[int] = ()
    """For the rows on arrays, in place of their usual lengths."""

    @property
    def is_full(self) -> bool:
        """Whether it names no subject, and so has the default curves."""
        return not (self.fields or self.curves or self.sizes or self.formulas or self.params)

    def wants(self, row: Row) -> bool:
        if self.rows is not None:
            return any(key == row.key or row in rows.GROUPS.get(key, ()) for key in self.rows)
        if self.paper:
            return row in rows.PAPER
        adders = {feature for feature, added in rows.FEATURES.items() if row in added}
        return not adders.isdisjoint(self.features) if adders else row != rows.CALL
