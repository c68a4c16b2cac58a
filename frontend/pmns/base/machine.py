"""The CPU that the figures are for."""

import platform
import re
from functools import cache
from pathlib import Path


@cache
def _field(name: str) -> str:
    cpuinfo = Path("/proc/cpuinfo")
    found = re.search(rf"^(?:{name})\s*: (.*)", cpuinfo.read_text(), re.M) if cpuinfo.exists() else None
    return found[1] if found else ""


def cpu_name() -> str:
    return _field("model name") or platform.machine()


def identity() -> str:
    """Differs between CPUs for which a compiler would write different code."""
    extensions = sorted(
        re.findall(r"\b(?:avx|sse|bmi|adx|fma|gfni|sha|sve|asimd)\w*", _field("flags|Features"))
    )
    return " ".join([cpu_name(), _field("cpu family"), _field("model|CPU part"), *extensions])
