"""Custom pipelines: `--pipeline`, Python steps, and what a step may not do."""

import json
import re
import shlex
from pathlib import Path

import pmns
import pytest
from harness import run
from offers import OPT
from pmns import cli
from pmns._mlir import ir
from pmns.compiler.plans import Plan
from pmns.ir import targets, types
from pmns.ir.operations import walk

P = 2**127 - 1
SYSTEM = pmns.find_system(P, "pmns", delta=3)
FLAGS = ["--field", str(P), "--repr", "pmns", "--target", "x86-64"]
STEPS = """\
from neighbour import NAME
print("loaded", NAME)

def idle(module):
    pass

def fails(module):
    helper()

def helper():
    return {}["key"]
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("dot.txt").write_text("r = x*y + z*w\n")
    Path("my steps").mkdir()
    Path("my steps/neighbour.py").write_text("NAME = 'once'")
    Path("my steps/mine.py").write_bytes(b"\xef\xbb\xbf" + STEPS.replace("\n", "\r\n").encode())


def build(pipeline, **options):
    options = {"field": P, "params": SYSTEM, "target": "x86-64", "only": ["dot"], **options}
    return pmns.compile("dot.txt", pipeline=pipeline, **options)


def first(module, name):
    return next(op for op in walk(module.operation) if op.name == name)


def kernel_counts(manifest, lanes="x1"):
    return manifest["paths"][-1][lanes]["kernels"]["dot"]


def test_a_function_sees_the_module_between_its_neighbours():
    seen = []

    def look(module):
        seen.append({op.name for op in walk(module.operation)} & {"modarith.mul", "pmns.toeplitz_mul"})

    built = build(["simplify", look, "convert", look, "place, expand"])
    assert seen == [{"modarith.mul"}, {"pmns.toeplitz_mul"}]
    assert built.files["dot.o"] == build(None).files["dot.o"]
    assert "pmns.toeplitz_mul" in built.ir("planned") and "llvm.func" in built.ir("llvm") and len(seen) == 2
    assert built.manifest["command"] is None
    assert "test_steps.py:look" in next(iter(built.manifest["options"]["pipelines"].values()))


def test_the_emitted_ir_of_a_python_step_lowers():
    text = build(lambda variant: [variant.plan, lambda module: None], emit="mlir").files["dot.mlir"].decode()
    (option,) = shlex.split(text.partition("\n")[0])[2:]
    assert "llvm.func" in run(OPT, option, input=text)


@pytest.mark.parametrize("options", [{"target": "avx2"}, {"representation": "rns", "params": None}])
def test_the_counts_are_the_custom_plans(options):
    standard, same, apart = (build(each, **options) for each in (None, "plan", "plan{fuse=false}"))
    assert re.sub(r"values: .*\n", "", same.summary) == standard.summary
    assert same.manifest["paths"] == standard.manifest["paths"]
    for lanes in ("x1", "x8"):
        counts = [kernel_counts(each.manifest, lanes) for each in (standard, apart)]
        assert [each["product_reductions"] for each in counts] == [1, 2]
        assert counts[0]["word_products"] < counts[1]["word_products"]
    assert "dot: 2 products, 2 product reductions" in apart.summary


def test_a_named_plan_gets_the_variants_shape():
    variant = pmns.Variant(SYSTEM, targets.AVX512, packed=True)
    for text in (
        "pmns-plan",
        "plan",
        "builtin.module(pmns-plan)",
        "simplify,convert,place,expand,verify-bounds",
    ):
        assert Plan.of(text, variant) == Plan.of(variant.plan, variant)
    assert "split=false squares=false" in Plan.of("pmns-plan{fuse=false}", variant).text
    assert "split=true squares=true" in Plan.of("pmns-plan{packed=false}", variant).text


def test_a_planned_module_takes_no_conversion_until_it_is_lifted():
    variant = pmns.Variant(SYSTEM, targets.AVX512)
    assert Plan.of("cse", variant, converts=False).text == "cse"
    assert "modarith-to-pmns" in Plan.of("encoded-to-modarith,plan", variant, converts=False).text
    for text, message in (("plan", "already planned"), ("encoded-to-modarith", "one conversion")):
        with pytest.raises(pmns.InputError, match=message):
            Plan.of(text, variant, converts=False)


def test_the_manifests_command_repeats_the_build(capsys, monkeypatch):
    field = ["--field", "101", "--repr", "mont", "--target", "x86-64"]
    steps = "my steps/mine.py:idle, plan{fuse=false contracts=false}, my steps/mine.py:idle"
    assert cli.main(["compile", "dot.txt", *field, "--pipeline", steps, "-o", "out"]) == 0
    assert capsys.readouterr().out.count("loaded once") == 1
    made = {path.name: path.read_bytes() for path in Path("out").iterdir()}
    Path("dot.txt").rename("my steps/dot.txt")
    monkeypatch.chdir("my steps")
    assert cli.main([*json.loads(made["dot.json"])["command"][1:], "-o", "again"]) == 0
    assert {path.name: path.read_bytes() for path in Path("again").iterdir()} == made


def test_no_stored_command_runs_its_step(capsys):
    steps = ["--pipeline", "plan,mine.py:idle"]
    Path("mine.py").write_text("open('ran', 'w').close()\ndef idle(module): pass")
    flags = ["--field", "101", "--repr", "mont", "--target", "x86-64"]
    assert cli.main(["compile", "dot.txt", *flags, *steps, "--tune", "-o", "."]) == 0
    assert steps[1] in json.loads(Path("dot.json").read_text())["command"]
    Path("ran").unlink()
    assert pmns.load("dot.json").function("dot")(1, 2, 3, 4)
    assert cli.main(["check", "."]) == 0
    assert cli.main(["compile", "dot.txt", *flags, "--tuned", "dot.json", "-o", "again"]) == 0
    assert not Path("ran").exists()


def test_run_and_explain_take_a_pipeline(capsys):
    steps = ["--pipeline", "plan{fuse=false},my steps/mine.py:idle"]
    assert cli.main(["run", "dot.txt", *FLAGS, *steps, "x=-2", "y=3", "z=4", "w=5"]) == 0
    assert "r = 14" in capsys.readouterr().out
    for given, reductions in (([], 1), (steps, 2)):
        assert cli.main(["explain", "dot.txt", *FLAGS, *given, "--show", "values"]) == 0
        assert capsys.readouterr().out.count("internal_reduce") == reductions


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ("plan,my steps/mine.py:fails", "my steps/mine.py:11: in the step `fails`: KeyError: 'key'"),
        (
            "plan,my steps/mine.py:lost",
            "my steps/mine.py: there is no function `lost`; it has idle, fails, helper",
        ),
        ("plan,my steps/mine.py", "a Python step is given as FILE.py:function, not `my steps/mine.py`"),
        ("plan,lost.py:f", "lost.py: no such file"),
        ("plan,typo.py:f", "typo.py:2: SyntaxError: "),
        ("plan,quits.py:f", "quits.py:2: in loading the file: SystemExit: 0"),
        ("plan{colour=red}", "the pipeline `plan{colour=red}` cannot be parsed: no such option colour"),
        ("plan{fuse=false", "the pipeline `plan{fuse=false` cannot be parsed: "),
        ("pack-products,plan", "pack-products is for a variant whose lanes serve one input"),
        ("plan,interleave-reductions", "the pipeline must stop before interleave-reductions"),
        ("plan,encoded-to-modarith", "the pipeline for x86_64.pmns"),
    ],
)
def test_a_bad_pipeline_gets_one_message(capfd, steps, message):
    Path("typo.py").write_text("x = 1\ndef f(:\n")
    Path("quits.py").write_text("import sys\nsys.exit(0)\n")
    assert cli.main(["compile", "dot.txt", *FLAGS, "--pipeline", steps, "-o", "out"]) == 2
    printed = capfd.readouterr().err
    assert printed.startswith(f"pmns: error: {message}") and printed.count("\n") == 1
    assert not Path("out").exists()


def insert(module, name, results=(), operands=(), before="modarith.store", **attributes):
    where = ir.InsertionPoint(first(module, before))
    return ir.Operation.create(name, list(results), list(operands), attributes, ip=where)


def paste(module, text):
    for function in ir.Module.parse(text).body:
        function.operation.clone(ip=ir.InsertionPoint(module.body))


def kernel_of(module):
    return next(each for each in module.body if each.name.value.endswith(".x8_dot"))


def erases_what_is_used(module):
    first(module, "pmns.toeplitz_mul").erase()


def breaks_dominance(module):
    product = first(module, "pmns.toeplitz_mul")
    product.move_after(next(product.result.uses).owner)


def lowers(module):
    from pmns._mlir.passmanager import PassManager

    PassManager.parse("builtin.module(encoded-to-limb)").run(module.operation)


def restates_the_system(module):
    module.operation.attributes["modarith.representation"] = ir.Attribute.parse(
        pmns.find_system(P, "mont").attribute
    )


def brings_a_system(module):
    kind = f"!pmns.poly<{pmns.find_system(P, 'pmns', phi_bits=52).attribute}>"
    paste(module, f"func.func private @f(%x: {kind}) {{ return }}")


def brings_an_element(module):
    paste(module, f"func.func private @f(%x: !modarith.elem<{P}>) {{ return }}")


def brings_a_float(module):
    insert(module, "arith.constant", [ir.F64Type.get()], value=ir.FloatAttr.get_f64(1))


def erases_a_function(module):
    kernel_of(module).erase()


def erases_through_a_table(module):
    del ir.SymbolTable(module.operation)[kernel_of(module).name.value]


def hides_a_function(module):
    kernel_of(module).attributes["sym_visibility"] = ir.StringAttr.get("private")


def adds_a_function(module):
    paste(module, "func.func @f() { return }")


def declares_a_function(module):
    paste(module, "func.func private @system()")


def recurses(module):
    paste(module, "func.func private @f() { call @f() : () -> () return }")


def adds_an_argument(module):
    function, word = kernel_of(module), ir.IntegerType.get_signless(64)
    function.entry_block.add_argument(word, ir.Location.unknown())
    function.attributes["function_type"] = ir.TypeAttr.get(
        ir.FunctionType.get([*function.type.inputs, word], [])
    )


def mixes_lanes(module):
    value = first(module, "modarith.store").operands[0]
    insert(
        module,
        "modarith.spread_lane",
        [value.type],
        [value],
        lane=ir.IntegerAttr.get(ir.IntegerType.get_signless(32), 0),
    )


def selects_in_public(module):
    value = first(module, "modarith.store").operands[0]
    bit = insert(module, "arith.constant", [ir.IntegerType.get_signless(1)], value=ir.BoolAttr.get(True))
    insert(module, "arith.select", [value.type], [bit.result, value, value])


def branches_on_a_secret(module):
    paste(module, """func.func private @leak(%x: !modarith.secret<128>) {
      %n = modarith.declassify %x : !modarith.secret<128>
      %bit = arith.trunci %n : i64 to i1
      scf.if %bit {}
      return }""")  # fmt: skip
    secret = first(module, "modarith.bits")
    with ir.InsertionPoint.at_block_terminator(secret.parent.regions[0].blocks[0]):
        offset = ir.IntegerAttr.get(secret.attributes["offset"].type, 0)
        wide = ir.Operation.create("modarith.bits", [types.secret(128)], [secret.result], {"offset": offset})
        ir.Operation.create("func.call", [], [wide.result], {"callee": ir.FlatSymbolRefAttr.get("leak")})


def forgets_where_to_insert(module):
    ir.Operation.create(
        "arith.constant", [ir.IntegerType.get_signless(1)], attributes={"value": ir.BoolAttr.get(True)}
    )


def returns_a_module(module):
    return ir.Module.create()


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (erases_what_is_used, "ValueError: pmns.toeplitz_mul cannot be erased, for [a-z._]+ uses it"),
        (breaks_dominance, "leaves invalid IR: .*does not dominate"),
        (lowers, "leaves (the type tensor|limb)"),
        (restates_the_system, "changes modarith.representation"),
        (brings_a_system, "leaves a number system that is not the module's"),
        (brings_an_element, "leaves the type !modarith.elem<.*> after the conversion"),
        (brings_a_float, r"leaves the type f64, at .*test_steps.py:\d+"),
        (erases_a_function, "removes the public function @.*x8_dot"),
        (erases_through_a_table, "ValueError: a symbol table cannot erase safely"),
        (hides_a_function, "removes the public function @.*x8_dot"),
        (adds_a_function, "adds the public function @f"),
        (declares_a_function, "leaves @system without a body"),
        (recurses, "makes @f recursive"),
        (adds_an_argument, "changes the signature of the public function @.*x8_dot"),
        (mixes_lanes, "leaves modarith.spread_lane, which mixes the lanes"),
        (selects_in_public, "leaves arith.select on secrets"),
        (branches_on_a_secret, "makes @.* variable-time"),
        (forgets_where_to_insert, "leaves arith.constant outside every function"),
        (returns_a_module, "must change the module in place"),
    ],
    ids=lambda each: getattr(each, "__name__", ""),
)
def test_no_step_escapes_the_proof(step, message):
    with pytest.raises(
        pmns.InputError, match=rf"test_steps.py:\d+: (in )?the step `{step.__name__}`:? {message}"
    ):
        build(["plan", step])


def test_the_proof_follows_a_step():
    def doubles(module):
        store = first(kernel_of(module).operation.parent, "modarith.store")
        for _ in range(4):
            value = store.operands[0]
            store.operands[0] = insert(module, "modarith.add", [value.type], [value, value]).result

    with pytest.raises(pmns.InputError, match="must be reduced"):
        build(["plan", doubles])


@pytest.mark.parametrize(
    ("pipeline", "message"),
    [
        (7, "a string or a list of steps, not int"),
        (["plan", None], "a step is a string or a function, not NoneType"),
        (erases_a_function, "is given a Variant .a step on the module goes in a list.: AttributeError"),
    ],
)
def test_a_pipeline_of_the_wrong_type_is_refused(pipeline, message):
    with pytest.raises(pmns.InputError, match=message):
        build(pipeline)
