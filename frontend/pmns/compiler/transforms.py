"""What `--with ntt` is built on: the element whose powers are its roots of unity."""

from collections.abc import Iterator
from typing import NamedTuple

from pmns.compiler.word_forms import checked_root
from pmns.curves import Curve, primitive_roots
from pmns.library.ntt import largest_log


class Transforms(NamedTuple):
    p: int
    given_root: int | None

    @classmethod
    def of(cls, p: int, given: int | str | None) -> "Transforms":
        return cls(p, None if given is None else checked_root(given, p, "--primitive-root"))

    @property
    def generator(self) -> int:
        """It is a nonsquare, which is all that matters, even if p - 1 was not fully factored."""
        return self.given_root or primitive_roots.factors(self.p).least_candidate

    def notes(self, curve: Curve | None) -> Iterator[str]:
        log = largest_log(self.p)
        yield f"ntt: up to 2^{log} elements of the field, with powers of {self.generator} as roots"
        if curve and (more := largest_log(curve.order)) > log:
            yield f"  the curve's scalars allow 2^{more}: compile them apart, with --field NAME.order"
