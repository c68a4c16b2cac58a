"""Where 0.1.0 had `pmns.Library` and `pmns.load`."""

from pmns.calls.loader import Library, load

__all__ = ["Library", "load"]
