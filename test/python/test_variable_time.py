"""A function whose timing shows a secret says so, and `pmns check` fails it unless its name does too."""

import re
from typing import Annotated

import pmns
import pytest
from harness import NATIVE, run_cli
from pmns.cli import main
from pmns.trace import Array, Element, Secret, kernel, repeat, select, when

P = 2**61 - 1
Word = Annotated[Secret, 32]


@kernel
def counter(x: Element, s: Word) -> Element:
    """The array holds a public counter, until a store at a public index puts the secret there."""
    cells = Array.secrets(2, 32)

    def step(i, state):
        value, count = state
        cells[0] = cells[1] = count
        cells[i & 1] = s & 4095
        return repeat(cells[0].declassify(), lambda _, w: w * w + 1, value), count + 1 & 3

    return repeat(300, step, (x, Secret.constant(0, 32)))[0]


@kernel
def doubled_vartime(x: Element, s: Word) -> Element:
    return repeat(s.declassify(), lambda _, value: value + value, x)


@kernel
def round_trip(x: Element, s: Word) -> Element:
    return select(Secret.from_mask(s.bits(0).to_mask()), x * x, x)


@kernel
def branch_vartime(x: Element, s: Word) -> Element:
    return when(s.declassify() << 32, lambda value: value + 1, x)


def test_a_branch_is_taken_once_for_any_condition_but_zero():
    built = pmns.compile(field=P, kernels=[branch_vartime], target="native", only=["branch_vartime"])
    assert built.manifest["functions"]["branch_vartime"]["variable_time"]
    assert list(built.load().function("branch_vartime").batch(5, [0, 1, 2, 2**31])) == [5, 6, 6, 6]


def test_a_branch_refuses_a_secret():
    @kernel
    def branch(x: Element) -> Element:
        return when(x.is_zero(), lambda value: value + 1, x)

    with pytest.raises(pmns.InputError, match="use select, or declassify"):
        pmns.compile(field=P, kernels=[branch], target="native", only=["branch"])


def test_a_secret_count_is_marked_and_fails_the_check(tmp_path, capsys):
    built = pmns.compile(field=P, kernels=[counter], target="x86-64", name="f", only=["counter", "mul"])
    marked = {name for name, entry in built.manifest["functions"].items() if entry["variable_time"]}
    assert marked == {"counter", "x8_counter", "vec_counter"}
    warned = re.findall(r"NOT CONSTANT TIME.*?\nvoid f_(\w+)", built.files["f.h"].decode(), re.S)
    assert set(warned) == marked
    line = counter.written.__code__.co_firstlineno + 9
    assert (
        f"variable-time: a declassified value reaches a branch or an address at {__file__}:{line}"
        in built.summary
    )
    built.write(tmp_path)
    assert main(["check", str(tmp_path)]) == 1
    printed = capsys.readouterr().out
    assert "the branch depends on a secret" in printed and "f_counter is marked variable-time" in printed


def test_a_kernel_that_declassifies_has_its_one_lane_form_on_every_target(tmp_path):
    built = pmns.compile(field=P, kernels=[doubled_vartime, round_trip], name="f", os="linux", emit=["rust"])
    functions = built.manifest["functions"]
    assert "x8_doubled_vartime" not in functions and "no eight-lane form" in built.summary
    assert functions["doubled_vartime"]["variable_time"] and not functions["x8_round_trip"]["variable_time"]
    library = built.load()
    assert library.function("doubled_vartime").batch(3, range(10)).tolist() == [3 << n for n in range(10)]
    assert library.function("round_trip").batch(3, range(10)).tolist() == [3, 9] * 5
    built.write(tmp_path)
    assert "exempt: f_doubled_vartime" in run_cli("check", tmp_path)


@kernel
def fetched_vartime(x: Element, s: Word) -> Element:
    multiples = Array.elements(3)
    for i in range(3):
        multiples[i] = (i + 1) * x
    return multiples.fetch(s & 3) + Array.constants([10, 20, 30, 40, 50]).part(1, 4).fetch(s >> 2)


@pytest.mark.parametrize("target", NATIVE)
def test_each_lane_fetches_its_own_entry(target):
    built = pmns.compile(field=P, kernels=[fetched_vartime], target=target, only=["fetched_vartime"])
    assert built.manifest["functions"]["x8_fetched_vartime"]["variable_time"]
    indices = [*range(20), 2**32 - 2]
    want = [[1, 2, 3, 0][s & 3] + (20 + 10 * (s >> 2) if s < 16 else 0) for s in indices]
    function = built.load().function("fetched_vartime")
    assert function.batch(1, indices).tolist() == want == [function(1, s) for s in indices]


def test_tuning_leaves_out_the_missing_form():
    built = pmns.compile(
        field=P, kernels=[kernel(short_vartime)], target="native", tune=True, only=["short_vartime"]
    )
    assert built.load().function("short_vartime")(3, 6) == 12


def short_vartime(x: Element, s: Word) -> Element:
    return doubled_vartime(x, s & 3)


@pytest.mark.parametrize(
    ("options", "expected"),
    [({"curve": "Curve25519"}, set()), ({"field": 97, "degree": 4}, {"pow_vartime", "x8_pow_vartime"})],
)
def test_of_the_built_in_functions_only_those_named_so_are_marked(options, expected):
    functions = pmns.compile(target="x86-64", **options).manifest["functions"]
    assert {name for name, entry in functions.items() if entry["variable_time"]} == expected


def test_a_name_alone_exempts_nothing(tmp_path):
    (tmp_path / "cube_vartime.txt").write_text("y = x^3\n")
    run_cli("compile", tmp_path / "cube_vartime.txt", "--field", 101, "--target", "x86-64", "-o", tmp_path)
    assert "exempt" not in run_cli("check", tmp_path)
