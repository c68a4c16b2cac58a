"""What a routine computes in the field."""

from collections.abc import Callable, Sequence
from string import ascii_lowercase
from typing import Any, NamedTuple

from pmns.prove.algebra.forms import Form, combine, number
from pmns.prove.errors import Stuck

Step = tuple[str, Sequence[int], Sequence[int]]
"""An op, its operands and its constants."""
Tree = tuple[Any, ...]
"""An op, its constants and its operands, each a tree. Or "operand", its number and a lane."""
Coefficients = list[Form]

_SIGNS = {"add": "+", "sub": "-", "mul": "*", "mul_base": "*"}


class Field(NamedTuple):
    """GF(p)[X] / (X^degree - nonresidue)."""

    p: int
    degree: int
    nonresidue: int


class Meaning(NamedTuple):
    field: Field
    operands: int
    steps: Sequence[Step]
    returned: Sequence[int]

    @property
    def names(self) -> list[str]:
        letters = ascii_lowercase.partition("r")[0]
        return [letters[i] if self.operands <= len(letters) else f"x{i + 1}" for i in range(self.operands)]

    @property
    def result_names(self) -> list[str]:
        return ["r"] if len(self.returned) == 1 else [f"r{i + 1}" for i in range(len(self.returned))]

    def tree(self, value: int, lane: int, lanes: int) -> Tree:
        if value < self.operands:
            return "operand", value, lane
        op, operands, constants = self.steps[value - self.operands]
        if op == "merge_lanes":
            return self.tree(operands[lane if lane < len(operands) else 0], lane, lanes)
        if op == "spread_lane":
            return self.tree(operands[0], constants[0], lanes)
        if op == "shuffle":
            return self.tree(operands[constants[lane] // lanes], constants[lane] % lanes, lanes)
        return op, tuple(map(int, constants)), *(self.tree(each, lane, lanes) for each in operands)

    def __str__(self) -> str:
        texts = [(name, 3) for name in self.names]

        def inside(value: int, rank: int) -> str:
            return texts[value][0] if texts[value][1] >= rank else f"({texts[value][0]})"

        for op, operands, constants in self.steps:
            if op in _SIGNS:
                rank = 1 + (_SIGNS[op] == "*")
                sign = _SIGNS[op] if rank == 2 else f" {_SIGNS[op]} "
                texts.append(
                    (f"{inside(operands[0], rank)}{sign}{inside(operands[1], rank + (op == 'sub'))}", rank)
                )
            elif op in ("scale", "neg"):
                factor = f"{constants[0]}*" if op == "scale" else "-"
                texts.append((f"{factor}{inside(operands[0], 2)}", 1 if factor[0] == "-" else 2))
            elif op == "square":
                texts.append((f"{inside(operands[0], 3)}^2", 2))
            elif op == "constant":
                texts.append((str(constants[0]), 3))
            else:
                texts.append(
                    (f"{op}({', '.join([*(texts[i][0] for i in operands), *map(str, constants)])})", 3)
                )
        equations = zip(self.result_names, self.returned, strict=True)
        return ", ".join(f"{name} = {texts[value][0]}" for name, value in equations) or "not stated"


def compute(
    tree: Tree, field: Field, operand: Callable[[Tree], Coefficients], product: Callable[[Form, Form], Form]
) -> Coefficients:
    """The coefficients, as forms that are congruent to them."""
    if tree[0] == "operand":
        return operand(tree)
    op, constants, (p, degree, nonresidue) = tree[0], tree[1], field
    given = [compute(each, field, operand, product) for each in tree[2:]]
    match op:
        case "constant":
            return [number(constants[0] // p**j % p) for j in range(degree)]
        case "add" | "sub":
            return [x + y * (1 if op == "add" else -1) for x, y in zip(*given, strict=True)]
        case "neg" | "scale":
            return [x * (constants[0] if constants else -1) for x in given[0]]
        case "mul_base":
            return [product(x, given[1][0]) for x in given[0]]
        case "mul" | "square":
            x, y = given[0], given[-1]
            return [
                combine(0, [(1 if i <= k else nonresidue, product(x[i], y[k - i])) for i in range(degree)])
                for k in range(degree)
            ]
        case "frobenius":
            power, moved = pow(p, constants[0], degree * (p - 1)), [number(0)] * degree
            for j, each in enumerate(given[0]):
                moved[j * power % degree] += each * pow(nonresidue, j * power // degree, p)
            return moved
    raise Stuck(f"the prover does not know what {op} means")


def is_well_formed(step: Step, earlier: int, lanes: int) -> bool:
    """Whether it has the operands and the constants that its op takes, if the op is known."""
    op, operands, constants = step
    shapes = {"shuffle": (2, lanes), "merge_lanes": (max(len(operands), 1), 0), "constant": (0, 1)}
    shapes |= dict.fromkeys(_SIGNS, (2, 0)) | dict.fromkeys(("neg", "square"), (1, 0))
    shapes |= dict.fromkeys(("scale", "frobenius", "spread_lane"), (1, 1))
    picks_lanes = op not in ("shuffle", "spread_lane") or all(
        0 <= each < lanes * len(operands) for each in constants
    )
    own = len(operands), len(constants)
    return shapes.get(op, own) == own and picks_lanes and all(each < earlier for each in operands)
