"""`pmns bench`: our kernels beside their peers. docs/benchmarking.md has the method."""

from pmns.bench.schedule import SIZES, Settings, heats, prime_of_size

__all__ = ["SIZES", "Settings", "heats", "prime_of_size"]
