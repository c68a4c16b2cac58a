"""`pmns bench`: our kernels beside their peers. docs/benchmarking.md has the method."""

from pmns.bench.schedule import SIZES, heats, prime_of_size
from pmns.bench.settings import Settings

__all__ = ["SIZES", "Settings", "heats", "prime_of_size"]
