"""Where 0.1.0 had `pmns.InputError`, and where tracebacks say that it is."""

from pmns.base.errors import InputError

__all__ = ["InputError"]
