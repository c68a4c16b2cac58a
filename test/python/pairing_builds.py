"""Objects `--with pairing`, each compiled once for all the tests that use it."""

import json
import tempfile
from functools import cache

from harness import build_and_load, compile_only
from pmns.abi.manifest import Manifest
from pmns.check.execution import Tests

PAIRINGS = frozenset(
    {"pairing", "pairing_subgroup", "pairing_batch", "pairing_subgroup_batch", "pairing_check"}
)
_FILES = tempfile.TemporaryDirectory()


def name_of(value):
    """A test's id for a `Tiny`."""
    return getattr(value, "name", None)


@cache
def spec(curve):
    """What `--curve` takes, for a name or a `Tiny`."""
    return curve if isinstance(curve, str) else curve.write(_FILES.name)


def _options(curve, **options):
    return {"curve": spec(curve), "features": ["pairing"], "name": "k", **options}


def loaded(curve, only=None, target="native", representation="auto"):
    """The build, and a library that runs here."""
    return _loaded(curve, only, target, representation)


@cache
def _loaded(curve, only, target, representation):
    return build_and_load(only, (), target, **_options(curve, representation=representation))


def compiled(curve, only=None, **options):
    return compile_only(only, **_options(curve, **options))


def cases_of(build):
    """The manifest, and the suites of `pmns check`."""
    manifest = Manifest.from_json(json.loads(build.files["k.json"]))
    return manifest, Tests(manifest, build.files["k.o"], seed=1).suites


def generators(library):
    manifest = library.manifest
    first, second = manifest["curve"]["generator"], manifest["pairing"]["g2"]["generator"]
    return tuple(map(int, first)), tuple(tuple(map(int, pair)) for pair in second)
