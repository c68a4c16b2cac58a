"""The manifest's schema, and what functions and parameters say of themselves in it."""

import json
import platform

import pmns
import pytest
from harness import ROOT, run_cli
from pmns.abi.function import Parameter
from pmns.abi.manifest import Manifest
from pmns.base import schema
from pmns.emit import header, rust
from pmns.emit.rust.codes import Code
from pmns.trace import Element, kernel

OLD = ROOT / "test/released/0.1.0"
SMALL = str(OLD / "sources/small.json")


@pytest.fixture(scope="module")
def built():
    formula = OLD / "sources/step.txt"
    return pmns.compile(formula, curve=SMALL, name="n", target="native", representation="pmns", emit=["rust"])


def test_the_header_and_the_crate_follow_from_the_written_manifest(built):
    manifest = Manifest.from_json(built.manifest)
    assert json.loads(json.dumps(schema.to_json(manifest))) == built.manifest
    assert header.render(manifest).encode() == built.files["n.h"]
    code = Code(platform.machine(), manifest, objects={"linux": built.files["n.o"]})
    crate = {f"n-rust/{path}": text for path, text in rust.crate([code], {}).items()}
    assert crate == {path: text for path, text in built.files.items() if path.startswith("n-rust/")}


def test_unknown_keys_are_ignored_at_every_level_and_kept(built):
    def widened(value, by_name=False):
        if isinstance(value, dict):
            inner = {k: widened(v, k in ("functions", "formulas", "frame_arrays")) for k, v in value.items()}
            return inner if by_name else inner | {"later": [{}]}
        return list(map(widened, value)) if isinstance(value, list) else value

    library = pmns.Library(built.files["n.o"], record := widened(built.manifest))
    assert library.function("mul")(6, 7) == 42 and library.manifest == record


def test_an_old_manifest_has_the_relations_of_a_new_one(built):
    old = Manifest.from_json(json.loads((OLD / "objects/curve.json").read_text()))
    for name, entry in old.functions.items():
        new = built.manifest["functions"][name]
        assert (entry.eight_of, entry.batch_of) == (new.get("eight_of"), new.get("batch_of"))
    assert old.batch_form("scalarmult") == "scalarmult_batch" and old.on_lanes(8)["to_bytes"] == "x8_to_bytes"


def test_a_kernel_is_no_form_of_another_function_whatever_its_name(tmp_path):
    @kernel
    def point_add_batch(x: Element) -> Element:
        return x + 1

    @kernel
    def x8_twice(x: Element) -> Element:
        return x + x

    @kernel
    def other(x: Element) -> Element:
        return -x

    options = {"curve": SMALL, "name": "n", "target": "native", "kernels": [point_add_batch, x8_twice, other]}
    assert "point_add_batch" not in pmns.compile(only=["point_add"], **options).manifest["functions"]
    built = pmns.compile(only=["point_add", "point_add_batch", "x8_twice"], **options)
    library = built.load()
    point = next(
        (x, y) for x in range(9) for y in range(1, 1031) if (y * y - x**3 - 430 * x - 29) % 1031 == 0
    )
    sums, statuses = library.function("point_add").batch([point], [point])
    assert (tuple(sums[0]), statuses[0]) == (library.function("point_add")(point, point), 0)
    with pytest.raises(pmns.InputError, match=r"among .*x8_twice"):
        library.function("absent")
    built.write(tmp_path)
    assert "No test of values" not in run_cli("check", tmp_path)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("functions", "sqr", "lanes"), "1", "`functions.sqr.lanes` must be an integer$"),
        (("functions", "sqr", "returns"), "char", "`functions.sqr.returns` cannot be `char`"),
        (("functions", "sqr", "returns"), "x - at `$.y`", "`functions.sqr.returns` cannot be"),
        (("functions", "sqr", "returns"), "\ud800", "malformed"),
        (("functions", "sqr", "parameters", 1, "size"), None, r"\[1\].size` must be an integer or a string"),
        (("functions", "x8_sqr", "eight_of"), 8, "`functions.x8_sqr.eight_of` must be a string"),
        (("frame_arrays",), {"f": [[1]]}, r"`frame_arrays.f\[0\]` must be a list of 2"),
        (("p",), 1031, "`p` must be an integer in a string"),
        (("p",), "9" * 5000, "`p` must be an integer in a string"),
        (("curve", "b"), None, "lacks `curve.b`"),
        (("paths", 0, "x1", "parameters", "representation"), "x", "parameters.representation` cannot be `x`"),
        (("paths", 0, "x1", "modelled_cycles"), 10**400, "modelled_cycles` is not valid"),
    ],
    ids=range(12),
)
def test_a_message_gives_the_place_and_the_fault(built, path, value, message):
    holder = record = built.manifest
    for step in path[:-1]:
        holder = holder[step]
    holder[path[-1]] = value
    with pytest.raises(pmns.InputError, match=message):
        Manifest.from_json(record)


def test_bytes_and_only_bytes_say_what_they_hold():
    for kind, holds in (("bytes", None), ("element", "point")):
        with pytest.raises(ValueError, match="must say what it holds"):
            Parameter("x", kind, holds=holds)
