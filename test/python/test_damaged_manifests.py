"""A damaged manifest gets one message, from `pmns check` and from `pmns.load`."""

import copy
import json
import re

import pmns
import pytest
from harness import RING, ROOT, compile_only
from pmns.cli import main

BUILDS = {
    "extension": {"field": 65537, "degree": 4, "formulas": [ROOT / "examples/jubjub-doubling/double.txt"]},
    "curve": {"curve": "Ed25519", "representation": "mont"},
    "pmns": {"field": 2**61 - 1, "representation": "pmns"},
    "rns": {"field": 2**61 - 1, "representation": "rns"},
}
RELEASED = """
format pmns name command p degree nonresidue powers curve options tuning sizes paths formulas functions form
a d order cofactor generator encoding rfc7748 repr target pinned floating_point pipelines bytes fe x8_fe
scalar_bytes compressed_bytes pow_table x1 x8 abreast parameters instructions lanes packed modelled_cycles
kernels representation radix n gamma E G rho phi_bits delta random_bits w bounds width first second
extensions word socle reduce incomplete_steps karatsuba_levels reduced_below steps results prototype group
doc returns wipes_stack stack_bytes kind size output holds
""".split()  # noqa: SIM905
"""The keys of format 1. Those that a later pmns adds must stay optional, for older manifests lack them."""
LATER = [("abreast", "packed"), ("abreast", "functions")]
"""Optional keys that have the name of a released one."""
FREE = ("powers", "kernels")
"""Figures for the reader, on which nothing depends."""


@pytest.fixture(scope="module", params=BUILDS)
def built(request):
    return compile_only(
        {"from_bytes", "to_bytes", "double"}, name="f", target="native", **BUILDS[request.param]
    )


def places(value, path=()):
    """The way to each released key, and to the first item of each list."""
    if isinstance(value, dict):
        by_name = path[-1:] in (("functions",), ("formulas",))
        for key in list(value)[:1] if by_name else (key for key in value if key in RELEASED):
            yield from () if by_name else [(*path, key)]
            yield from () if key in FREE else places(value[key], (*path, key))
    elif isinstance(value, list) and value:
        yield (*path, 0)
        yield from places(value[0], (*path, 0))


def changed(record, path, change):
    holder = record = copy.deepcopy(record)
    for step in path[:-1]:
        holder = holder[step]
    change(holder, path[-1])
    return record


def refusal(directory, record, capsys):
    (directory / "f.json").write_text(json.dumps(record))
    assert main(["check", str(directory)]) == 2
    printed = capsys.readouterr()
    assert not printed.out and re.fullmatch(r"pmns: error: .*f\.json: .*\n", printed.err)
    return printed.err


def test_every_missing_or_mistyped_key_is_named(built, tmp_path, capsys):
    def mistype(holder, key):
        holder[key] = 1.5 if isinstance(holder[key], list | dict | bool) else [[]]

    built.write(tmp_path)
    paths = list(places(built.manifest))
    assert len(paths) > 60
    for path in paths:
        key = next(step for step in reversed(path) if isinstance(step, str))
        for change in (mistype, dict.pop)[: 1 + (key == path[-1] and path[-2:] not in LATER)]:
            assert re.search(
                rf"{key}[\[\]0]*`", refusal(tmp_path, changed(built.manifest, path, change), capsys)
            )
            with pytest.raises(pmns.InputError, match=r"f\.json: "):
                pmns.load(tmp_path / "f.json")


@pytest.mark.sweep
def test_no_other_value_of_a_key_gives_a_traceback(built, tmp_path, capsys):
    built.write(tmp_path)
    statuses = set()
    for path in places(built.manifest):
        for value in (None, 0, -1, 3, 10**30, "", "0", "-7", "mask", "sec1", "montgomery", True, [], {}):
            record = changed(built.manifest, path, lambda holder, key, v=value: holder.__setitem__(key, v))
            (tmp_path / "f.json").write_text(json.dumps(record))
            statuses.add(status := main(["check", str(tmp_path)]))
            assert capsys.readouterr().err.count("\n") == (status == 2), (path, value)
    assert statuses == {0, 1, 2}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"nonresidue": "4"}, r"give no field: X\^4 - 4 is reducible modulo 65537"),
        ({"nonresidue": "0"}, "is reducible"),
        ({"nonresidue": None}, "`nonresidue` is not valid"),
        ({"nonresidue": "5"}, "number systems do not share"),
        ({"degree": 3}, "give no field: no binomial"),
        ({"degree": 10**9}, "`degree` is not valid"),
    ],
)
def test_a_manifest_that_gives_no_field_is_refused(tmp_path, capsys, change, message):
    built = compile_only(RING, field=65537, degree=4, name="f", target="native")
    built.write(tmp_path)
    assert re.search(message, refusal(tmp_path, built.manifest | change, capsys))
