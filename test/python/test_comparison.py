"""After a custom pipeline, each function is compared with its source."""

import re
from pathlib import Path

import pmns
import pytest
from harness import compile_only
from pmns import cli, curves, mlir
from pmns.compiler import comparison, plans
from pmns.ir import pipelines
from pmns.mlir import ir, modarith
from pmns.trace import Element, Public, Scratch, Vector, kernel, repeat

P = 2**127 - 1
FLAGS = ["--field", str(P), "--repr", "pmns", "--target", "x86-64"]
DROPPED = """changes what dot computes
  operands: w = 2, x = 3, y = 4, z = 5
  source:   r = 26
  now:      r = 6"""
LOSSY = """from pmns import mlir
def drop(module):
    for op in mlir.walk(module, mlir.modarith.AddOp):
        mlir.replace(op, op.lhs)
def idle(module):
    pass
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("dot.txt").write_text("r = w*x + y*z\n")
    Path("lossy.py").write_text(LOSSY)


def build(pipeline, formula="dot.txt", **options):
    options = {"field": P, "representation": "pmns", "target": "x86-64", "only": ["dot"], **options}
    return pmns.compile(formula, pipeline=pipeline, **options)


def refusal(pipeline, *formula, **options):
    with pytest.raises(pmns.InputError) as caught:
        build(pipeline, *formula, **options)
    return str(caught.value)


def shown(message, name):
    """The integers that a message gives for an operand or a result."""
    return [int(each, 0) for each in re.findall(rf"\b{name} = (\w+)", message)]


def were_run(summary):
    return {name for names in re.findall("edge calls of (.*)", summary) for name in names.split(", ")}


def named(module, name):
    return next(each for each in module.body if each.name.value.endswith(f".{name}"))


def drop(module):
    for op in mlir.walk(module, modarith.AddOp):
        mlir.replace(op, op.lhs)


def disguise(module):
    """Changes every function that makes an element, and no value."""
    for op in mlir.walk(module, (modarith.LoadOp, modarith.EncodeOp)):
        if isinstance(op.result.type, modarith.ElemType):
            with mlir.after(op):
                twice = modarith.add(op.result, op.result)
                mlir.replace_uses(op.result, modarith.sub(twice, op.result))


@pytest.mark.parametrize(
    "command",
    [
        ["compile", "-o", "out"],
        ["run", "x=1", "y=1", "z=0", "w=0"],
        ["explain"],
        ["explain", "--format", "mlir"],
        ["bench", "--seconds", "0.01"],
    ],
    ids=" ".join,
)
def test_every_command_refuses_a_dropped_term(capfd, command):
    steps = "simplify,lossy.py:idle,convert,place,lossy.py:drop,expand,lossy.py:idle"
    assert cli.main([command[0], "dot.txt", *command[1:], *FLAGS, "--pipeline", steps]) == 2
    printed = capfd.readouterr().err
    assert "lossy.py:2: the step `drop` changes what " in printed and not Path("out").exists()
    assert printed.endswith(DROPPED.partition("\n")[2] + "\n")


@pytest.mark.parametrize("representation", ["pmns", "mont", "solinas", "rns"])
@pytest.mark.parametrize("before", ["simplify", "simplify,convert"])
def test_a_term_is_missed_at_any_stage(representation, before):
    rest = "convert,place,expand".removeprefix("convert," * ("convert" in before))
    assert refusal([before, drop, rest], representation=representation).endswith(f"the step `drop` {DROPPED}")


@pytest.mark.parametrize(("p", "representation"), [(2**31 - 1, "paff"), (P, "mont")])
@pytest.mark.parametrize("command", ["compile", "explain"])
def test_extensions_are_compared_whole_or_split(capfd, p, representation, command):
    flags = ["--field", str(p), "--degree", "2", "--repr", representation, "--target", "x86-64"]
    rest = ["--pipeline", "lossy.py:drop,plan", *["-o", "out"] * (command == "compile")]
    b = -1 if representation == "mont" else 3
    assert cli.main([command, "dot.txt", *flags, f"--nonresidue={b}", *rest]) == 2
    printed, right, wrong = capfd.readouterr().err, (56 + 78 * b) % p, (8 + 15 * b) % p
    if (command, representation) == ("explain", "mont"):
        assert printed.endswith(f"z[1] = 9\n  source:   r[0] = {right}\n  now:      r[0] = {wrong}\n")
    else:
        assert printed.endswith(f"z = 8,9\n  source:   r = {right},132\n  now:      r = {wrong},22\n")


def test_one_wrong_lane_group_is_found():
    def skips_a_group(module):
        for op in mlir.walk(module, mlir.scf.ForOp):
            with mlir.before(op):
                op.operands[0] = op.operands[2]

    message = refusal(["plan", skips_a_group], target="avx2", only=["x8_dot"])
    assert "changes what x8_dot computes, for input 1 of 8" in message
    w, x, y, z = (shown(message, name)[0] for name in "wxyz")
    assert shown(message, "r")[0] == w * x + y * z


def test_a_pass_is_named(monkeypatch):
    """No pass of ours is wrong, so one is made so."""
    run = pipelines.run

    def faulty(module, text):
        for each in pipelines.parse(text):
            run(module, each.text)
            if each.name == "plan-reductions" and "fuse=false" in each.text:
                drop(module)

    monkeypatch.setattr(plans.pipelines, "run", faulty)
    assert refusal("plan{fuse=false}") == f"the pass `plan-reductions` {DROPPED}"


def test_a_step_that_a_later_one_undoes_is_not_blamed():
    def flip(module):
        for op in mlir.walk(module, modarith.SubOp):
            op.operands[0], op.operands[1] = op.rhs, op.lhs

    def again(module):
        flip(module)

    assert not were_run(build([flip, flip, "plan"], only=["sub"]).summary)
    assert "the step `again` changes what sub computes" in refusal([flip, flip, again, "plan"], only=["sub"])


def test_a_changed_constant_or_callee_is_no_same_function():
    def bump(module):
        for op in mlir.walk(module, modarith.ConstantOp):
            if op.value.value == 1000:
                op.value = modarith.IntAttr.get(1001)

    Path("dot.txt").write_text("r = x + 1000")
    assert "r = 1002\n  now:      r = 1003" in refusal([bump, "plan"])
    Path("dot.txt").write_text("r = w*x + y*z")
    assert "changes what x8_dot computes" in refusal([drop, "plan"], only=["x8_dot"])


def test_a_fault_at_an_edge_is_found():
    def spoils_minus_one(module):
        for op in mlir.walk(module, modarith.NegOp):
            kind = op.result.type
            with mlir.after(op):
                successor = modarith.add(op.input, modarith.constant(kind, 1))
                is_last = modarith.is_zero(
                    modarith.SecretType.get(1), modarith.decode(modarith.SecretType.get(127), successor)
                )
                mlir.replace_uses(op.result, modarith.select(is_last, op.input, op.result))

    message = refusal([spoils_minus_one, "plan"], only=["neg"])
    assert (shown(message, "a"), shown(message, "r")) == ([P - 1], [1, P - 1])


def test_outputs_may_still_alias_inputs():
    def stores_early(module):
        for function in mlir.walk(module, mlir.func.FuncOp):
            for load in mlir.walk(function, modarith.LoadOp)[:1]:
                with mlir.before(load):
                    modarith.store(modarith.constant(load.result.type, 0), function.arguments[0])

    assert "r in the place of a" in refusal([stores_early, "plan"], only=["sqr"])


def test_an_input_must_stay_as_it_was():
    def clobbers(module):
        for store in mlir.walk(named(module, "sqr"), modarith.StoreOp):
            with mlir.after(store):
                modarith.store(store.value, store.operation.parent.opview.arguments[1])

    assert refusal([clobbers, "plan"], only=["sqr"]).endswith("source:   a = 2\n  now:      a = 4")


def test_an_access_outside_a_buffer_is_refused():
    def strays(module):
        for op in mlir.walk(module, modarith.LoadOp):
            with mlir.before(op):
                one = mlir.arith.constant(ir.IntegerType.get_signless(64), 1)
                op.operands[0] = modarith.advance(op.address, one, ir.TypeAttr.get(op.result.type))

    assert re.search("the source runs, but now: .*reads 16 bytes", refusal([strays, "plan"], only=["sqr"]))


@kernel
def scaled_sum(a: Vector, x: Element, scratch: Scratch) -> Element:
    rows = scratch.rows(a.count)
    repeat(a.count, lambda i, _: rows.__setitem__(i, a[i] * x), None)
    return repeat(a.count, lambda i, total: total + rows[i], x)


@kernel
def stepped(x: Element, steps: Public) -> Element:
    return repeat(steps, lambda _, y: y * y + x, x)


@pytest.mark.parametrize("function", ["vec_add", "vec_dot", "scaled_sum", "stepped", "vec_stepped", "intt"])
def test_functions_over_arrays_are_compared(function):
    options = {"kernels": [own for own in (scaled_sum, stepped) if function.endswith(own.name)]}
    options |= {"field": 15 * 2**27 + 1, "features": ["ntt"]} if function == "intt" else {"target": "avx2"}
    options = {"field": P, "representation": "pmns", "target": "x86-64", **options}
    needs = {"intt": ("ntt_table_bytes", "ntt_prepare"), "scaled_sum": ("scaled_sum_scratch_bytes",)}
    with pytest.raises(pmns.InputError) as caught:
        compile_only({function, *needs.get(function, ())}, name="k", pipeline=[drop, "plan"], **options)
    message = str(caught.value)
    assert f"changes what {function} computes" in message and "\n  now:  " in message


def test_a_step_may_keep_the_ops_for_arrays_but_not_add_them():
    def shuffles(module):
        for op in mlir.walk(module, modarith.StoreOp):
            with mlir.before(op):
                op.operands[0] = modarith.shuffle(op.value, op.value, [0])

    def calls_another(module):
        for op in mlir.walk(module, modarith.ForeignCallOp):
            op.callee = ir.StringAttr.get("system")

    options = {"formula": (), "name": "k", "target": "avx2", "only": ["vec_dot"]}
    assert "vec_dot" in were_run(build([disguise, "plan"], **options).summary)
    assert re.search("adds a call of system to @.*vec_dot", refusal([calls_another, "plan"], **options))
    assert re.search("adds modarith.shuffle to @", refusal([shuffles, "plan"], only=["sqr"]))


def test_the_summary_says_what_was_compared(capsys):
    def only_dot(module):
        disguise(named(module, "dot"))

    summary = build([only_dot, "plan"], only=["dot", "mul"]).summary
    assert "values: equal to the source's on 102 random and edge calls of dot, x8_dot, vec_dot\n" in summary
    assert "values: the source's own ops, reductions apart, in 11 functions\n" in summary
    assert "values:" not in build(None).summary
    assert cli.main(["explain", "dot.txt", *FLAGS, "--pipeline", "plan{fuse=false}"]) == 0
    assert "reductions apart, in 1 function\n" in capsys.readouterr().out


def test_a_function_that_is_too_long_is_not_passed_in_silence(monkeypatch):
    monkeypatch.setattr(comparison, "MAX_STEPS", 100)
    with pytest.warns(UserWarning, match="were not compared") as caught:
        summary = build([disguise, "plan"], only=["pow", "mul"]).summary
    assert any("the values of pow were" in str(each.message) for each in caught)
    assert "values: NOT compared: pow, for a call takes over 100 ops" in summary
    assert "mul" in were_run(summary)


def test_a_planned_file_is_the_source_of_its_steps(capfd):
    assert cli.main(["explain", "dot.txt", *FLAGS, "--format", "mlir"]) == 0
    Path("dot.mlir").write_text(capfd.readouterr().out)
    options = {"field": None, "representation": "auto"}
    assert "values:" not in build(None, "dot.mlir", **options).summary
    assert "values: the source's own ops" in build("cse", "dot.mlir", **options).summary
    assert refusal([drop], "dot.mlir", **options).endswith(f"the step `drop` {DROPPED}")


@pytest.mark.parametrize(
    "options",
    [
        pytest.param({"field": 2**61 - 1, "target": "avx2", "randomize": 2}, id="prime"),
        pytest.param({"field": 15 * 2**27 + 1, "representation": "auto", "features": ["ntt"]}, id="ntt"),
        pytest.param({"field": 7, "degree": 3, "representation": "paff"}, id="extension"),
        pytest.param({"field": None, "curve": "brainpoolP160r1", "representation": "mont"}, id="curve"),
        *(
            pytest.param(
                {"field": None, "target": "avx2", **options}, id=options["curve"], marks=pytest.mark.sweep
            )
            for options in (
                {"curve": "Curve25519", "features": ["msm"]},
                {"curve": "JubJub", "representation": "rns", "features": ["ntt"]},
                {"curve": "BN254", "features": ["pairing"]},
            )
        ),
    ],
)
def test_every_function_of_the_interface_can_be_compared(monkeypatch, options):
    monkeypatch.setattr(comparison._pmns, "have_same_function", lambda *_: False)
    monkeypatch.setattr(comparison, "MAX_CALLS", len(comparison.MODES))
    built = build("plan", only=None, **options)
    parts = {"singles.to_integers", "singles.from_integers"}
    assert were_run(built.summary) - parts == set(built.manifest["functions"])


@pytest.mark.parametrize("function", ["scalarmult", "point_add", "decompress", "scalarmult_batch"])
def test_a_curves_functions_get_valid_points(function):
    """An invalid point gives zeros, and so hides any fault that spares the test of validity."""

    def spoils_what_is_written(module):
        functions = [each for each in module.body if "to_bytes" not in each.name.value]
        for op in (op for each in functions for op in mlir.walk(each, modarith.DecodeOp)):
            if not all(isinstance(user, modarith.IsZeroOp) for user in mlir.users(op.result)):
                with mlir.before(op):
                    op.operands[0] = modarith.add(op.input, modarith.constant(op.input.type, 1))

    curve = curves.load("brainpoolP160r1")
    options = {"field": None, "curve": curve.name, "representation": "mont", "only": [function]}
    message = refusal([spoils_what_is_written, "plan"], (), **options)
    assert curve.contains(divmod(shown(message, "out")[0], 256**20))


@pytest.mark.sweep
def test_a_product_of_pairings_is_tried_where_it_is_one():
    def denies(module):
        (end,) = mlir.walk(named(module, "pairing_check"), mlir.func.ReturnOp)
        with mlir.before(end):
            end.operands[0] = mlir.arith.constant(end.operands[0].type, 0)

    options = {"field": None, "curve": "BN254", "features": ["pairing"], "representation": "mont"}
    message = refusal([denies, "plan"], (), only=["pairing_check"], **options)
    assert "count = 2\n  source:   the return value = 1" in message


def test_explain_compares_in_lanes(capfd):
    flags = ["--field", str(P), "--repr", "pmns", "--target", "avx2", "--x8"]
    assert cli.main(["explain", "dot.txt", *flags, "--pipeline", "plan,lossy.py:drop"]) == 2
    end = "input 1 of 4\n  operands: w = 2, x = 6, y = 10, z = 14\n  source:   r = 152\n  now:      r = 12\n"
    assert capfd.readouterr().err.endswith(end)
