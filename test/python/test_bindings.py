"""pmns.mlir, and the step of examples/experiment."""

import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pmns
import pytest
from harness import ROOT
from pmns import mlir
from pmns.base.fields import Field
from pmns.mlir import ir, limb, modarith, rns, word

P = 2**127 - 1
EXPERIMENT = ROOT / "examples/experiment"
PAIRS = f"simplify,convert,{EXPERIMENT}/pairs.py:fuse,plan-reductions{{fuse=false}},expand"
DIALECTS = ("modarith", "mont", "pmns", "rns", "paff", "limb", "word")
MONT = """
!l = !mont.limbs<#mont.system<p = 101, radix = 64, limbs = 1>>
!p = !modarith.ptr<!l, bound = [300, 0, 0, 0]>
func.func private @f(%a: !l {modarith.bound = #modarith<ints [200, 0, 0, 0]>}, %b: !l, %place: !p, %n: i64) {
  %sum = mont.add %a, %b : !l
  modarith.store %sum, %place : !l in !p
  %x = modarith.load %place : !l in !p
  %r:3 = scf.for %i = %n to %n step %n iter_args(%k = %n, %y = %b, %z = %x) -> (i64, !l, !l) : i64 {
    scf.yield %k, %b, %y : i64, !l, !l
  } {modarith.invariant = [#modarith<ints [150, 0, 0, 0]>, #modarith<ints [400, 0, 0, 0]>]}
  return
}"""


def converted():
    module = mlir.parse((EXPERIMENT / "sum-of-products.mlir").read_text())
    mlir.run(module, "modarith-to-pmns")
    return module


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_op_and_type_has_a_class(dialect):
    module, reference = getattr(mlir, dialect), (ROOT / f"docs/reference/{dialect}.md").read_text()
    classes = [each for each in vars(module).values() if isinstance(each, type)]
    ops = set(re.findall(rf"^#+ `({dialect}\.\w+)`", reference, re.M))
    assert ops and ops == {each.OPERATION_NAME for each in classes if issubclass(each, ir.OpView)}
    assert set(re.findall(r"^#+ (\w+Type)$", reference, re.M)) == {
        each.__name__ for each in classes if issubclass(each, ir.Type)
    }
    source = Path(import_module(f"pmns._mlir.dialects._{dialect}_ops_gen").__file__).read_text()
    builders = set(re.findall(r"AttrBuilder.get\('(?!anonymous|Elements)(\w+)'", source))
    assert [name for name in builders if not ir.AttrBuilder.contains(name)] == []


def test_an_ordinary_compile_loads_no_more_classes():
    script = """import sys, pmns
pmns.compile(field=101, representation="pmns", target="x86-64", only=["mul"], pipeline=["plan", id])
print([name for name in sys.modules if name.startswith("pmns.mlir") or "_pmns_ops_gen" in name])"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


@pytest.mark.parametrize(
    ("representation", "options", "keys"),
    [
        ("pmns", {}, ("n", "gamma", "phi_bits", "delta", "rho")),
        ("mont", {}, ("n", "radix")),
        ("solinas", {}, ("n", "radix")),
        ("rns", {}, ("width",)),
        ("paff", {"degree": 3}, ("word", "socle")),
    ],
)
def test_a_system_gives_its_parameters(representation, options, keys):
    found = pmns.find_system(2**31 - 1 if options else P, representation, **options)
    system, record = mlir.SystemAttr.get(found), found.to_json()
    assert type(system) is getattr(mlir, found.dialect).SystemAttr
    assert (system.representation, system.field) == (representation, found.field)
    assert [getattr(system, key) for key in keys] == [int(record[key]) for key in keys]
    assert system.element_type.system == system and not system.element_type.is_wide
    assert getattr(mlir, found.dialect).WideType.get(system).is_wide
    if representation == "rns":
        assert (system.first, system.second) == (list(found.first), list(found.second))
        assert system.extensions == list(found.extensions)
        assert [rns.HalfType.get(system, base).base for base in (1, 2)] == [1, 2]


def test_what_a_module_holds_is_typed():
    module = converted()
    product = mlir.walk(module, mlir.pmns.ToeplitzMulOp)[0]
    system = product.lhs.type.system
    assert isinstance(product.lhs.type, mlir.pmns.PolyType) and mlir.pmns.WideType.isinstance(
        product.result.type
    )
    assert system == module.operation.attributes["modarith.representation"]
    assert system.e == [-2, 0, 0, 1] and system.limits.reduced.size == 1
    assert all(sum(c * system.gamma**i for i, c in enumerate(row)) % P == 0 for row in system.g)
    assert mlir.is_product(product) and mlir.producer(product.lhs) is None
    assert [type(op) for op in mlir.users(product.result)] == [mlir.pmns.InternalReduceOp]
    with pytest.raises(ValueError, match=r"is no pmns\.wide"):
        mlir.pmns.WideType(product.lhs.type)
    with pytest.raises(ValueError, match=r"is no pmns\.mlir\.mont\.SystemAttr"):
        mlir.mont.SystemAttr.get(str(system))


def test_builders_take_plain_values():
    module = mlir.parse("func.func @f(%x: tensor<2xi64>, %p: !word.ptr) { return }")
    (end,) = mlir.walk(module, mlir.func.ReturnOp)
    words, address = mlir.walk(module, mlir.func.FuncOp)[0].arguments
    element = modarith.ElemType.get(P)
    with mlir.before(end):
        constant = modarith.ConstantOp(element, P - 1)
        modarith.scale(constant, -3)
        table = modarith.TableOp(modarith.PtrType.get(element), [1, P - 2], ir.TypeAttr.get(element))
        limb.carry(words, 51)
        word.load(ir.IntegerType.get_signless(64), address, 8)
    assert module.operation.verify() and address.type == word.PtrType.get()
    assert (constant.value.value, table.values.values) == (P - 1, [1, P - 2])
    assert table.result.type.pointee.field == Field(P) and table.result.type.bound is None
    assert modarith.SecretType.get(9).width == 9


def test_a_bound_is_the_one_that_the_proof_finds():
    planned = converted()
    mlir.run(planned, "plan-reductions")
    for module in (planned, mlir.parse(MONT)):
        proved = mlir.prove(mlir.walk(module, mlir.func.FuncOp)[0])
        assert len(proved) >= 8 and {value: mlir.bound_of(value) for value in proved} == proved
    assert sorted(bound.entries[0] for bound in proved.values()) == [100, 150, 150, 200, 300, 300, 400, 400]
    pointer = mlir.walk(module, modarith.LoadOp)[0].address.type
    assert pointer.bound == [300, 0, 0, 0] and pointer == modarith.PtrType.get(pointer.pointee, pointer.bound)


def test_the_first_sum_that_overflows_is_found():
    module, known = converted(), {}
    (end,) = mlir.walk(module, mlir.func.ReturnOp)
    value = mlir.walk(module, mlir.pmns.ToeplitzMulOp)[0].lhs
    bits = mlir.bound_of(value).entries[0].bit_length()
    with mlir.before(end):
        while not (problem := mlir.overflow(value, known)):
            value, bits = modarith.add(value, value), bits + 1
    assert bits == 54 and re.match(r"'modarith.add' op may overflow: .*2\^53", problem)  # A double has 53.
    with pytest.raises(pmns.InputError, match="may overflow"):
        mlir.prove(end.operation.parent)


def test_an_inserted_reduction_is_counted_and_explained(capsys, tmp_path):
    (tmp_path / "extra.py").write_text("""
from pmns import mlir

def reduce_sums(module):
    for op in mlir.walk(module, mlir.modarith.AddOp):
        with mlir.after(op):
            reduction = mlir.pmns.ExactReduceOp(op.result.type, op.result)
        mlir.mark_inserted(reduction, "my own reason")
        mlir.replace_uses(op.result, reduction.result)
""")
    (formula := tmp_path / "f.txt").write_text("r = (x + y)*z")
    steps = f"convert,{tmp_path}/extra.py:reduce_sums"
    built = pmns.compile(formula, field=P, representation="pmns", target="x86-64", only=["f"], pipeline=steps)
    assert "f: 1 product, 1 product reduction, 1 reduction inserted" in built.summary
    assert built.load().function("f")(-1, -2, 5) == P - 15
    flags = ["--field", str(P), "--repr", "pmns", "--pipeline", steps, "--show", "inserted"]
    assert import_module("pmns.cli").main(["explain", str(formula), *flags]) == 0
    assert "my own reason" in capsys.readouterr().out


def test_bad_edits_are_refused():
    module = converted()
    product, (end,) = mlir.walk(module, mlir.pmns.ToeplitzMulOp)[0], mlir.walk(module, mlir.func.ReturnOp)
    with pytest.raises(ValueError, match="same type"):
        mlir.replace(product, product.lhs)
    with pytest.raises(ValueError, match=r"nothing can follow func\.return"), mlir.after(end):
        pass
    with pytest.raises(pmns.InputError, match="cannot be parsed"):
        mlir.run(module, "fold-everything")
    with pytest.raises(pmns.InputError, match="<text>:1:1: "):
        mlir.parse("nonsense")
    with pytest.raises(pmns.InputError, match="the bound of a value of another type"):
        mlir.bound_of(product.result, {product.lhs: mlir.bound_of(product.lhs)._replace(entries=[1])})
    product.operands[1] = mlir.users(product.result)[0].result
    with pytest.raises(ValueError, match="made from itself"):
        mlir.bound_of(product.result)


def in_pairs(field, target):
    options = {"field": field, "representation": "pmns", "target": target, "only": ["quaternion"]}
    return pmns.compile(EXPERIMENT / "quaternion.txt", pipeline=PAIRS, **options)


@pytest.mark.parametrize("target", ["avx2", "avx512-ifma"])
def test_the_experiment_shares_reductions_in_pairs(target):
    assert in_pairs("JubJub", target).summary.count("quaternion: 16 products, 8 product reductions") == 2


def test_the_experiment_multiplies_quaternions():
    first, second = (-1, -2, -3, -4), (-5, -6, -7, -8)
    given = {f"{name}{i}": x for i, q in ((1, first), (2, second)) for name, x in zip("abcd", q, strict=True)}
    assert in_pairs(P, "native").load().function("quaternion")(**given) == (P - 60, 12, 30, 24)
