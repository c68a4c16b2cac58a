"""What `--tune` found, as the manifest records it and `--tuned` reads it back."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from pmns.abi.manifest import MAX_MANIFEST_BYTES
from pmns.base.errors import InputError
from pmns.base.textfile import printable, read_json
from pmns.representations import files
from pmns.representations.system import System

FORMAT = 1


class Timing(NamedTuple):
    target: str
    lanes: int
    candidate: str
    nanoseconds: float
    """For each input."""


def _timing(row: Mapping[str, Any]) -> Timing:
    timing = Timing(str(row["target"]), int(row["lanes"]), str(row["candidate"]), float(row["nanoseconds"]))
    if not math.isfinite(timing.nanoseconds):
        raise ValueError
    return timing


@dataclass(frozen=True)
class Tuning:
    systems: Mapping[tuple[str, int], System]
    """By target, and by 1 or 8 inputs at a time. The cost model fills any gap."""
    cpu: str
    timings: tuple[Timing, ...]
    """The fastest first, for each target and number of inputs."""
    extension: tuple[int, int] = (1, 0)
    """The degree and the nonresidue of the field."""

    def to_json(self) -> dict[str, Any]:
        """The systems are left to the manifest's `paths`."""
        return {"format": FORMAT, "cpu": self.cpu, "timings": [row._asdict() for row in self.timings]}

    @classmethod
    def read(cls, path: Path, p: int) -> Self:
        """Every path's systems, checked as those of `--params` are."""
        manifest: Any = read_json(path, MAX_MANIFEST_BYTES)
        place = printable(str(path))
        try:
            if not (record := manifest.get("tuning")):
                raise InputError("it records no tuning: give a manifest that `pmns compile --tune` wrote")
            if record["format"] != FORMAT:
                raise InputError(f"this pmns reads tunings of format {FORMAT} only")
            systems = {
                (str(entry["target"]), count): files.from_json(entry[f"x{count}"]["parameters"], p)
                for entry in manifest["paths"]
                for count in (1, 8)
            }
            extension = int(manifest["degree"]), int(manifest["nonresidue"] or 0)
            return cls(systems, str(record["cpu"]), tuple(map(_timing, record["timings"])), extension)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
            raise InputError(f"{place}: this is not a manifest that `pmns compile --tune` wrote") from None
