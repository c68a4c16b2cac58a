"""pmns check-formula"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from pmns.base.errors import InputError
from pmns.cli.options import assignments, comma_list

HELP = "test a formula against a curve's group law, and show where it fails"
EXAMPLE = "pmns check-formula add.txt --curve P-256 --coordinates jacobian --operation addition"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("formula", metavar="FORMULA")
    add("--curve", required=True, metavar="NAME|FILE", help="the curve to test on")
    add("--coordinates", required=True, metavar="C", help="affine, projective, jacobian, xz or extended")
    add(
        "--operation",
        required=True,
        metavar="O",
        help="addition, doubling, tripling, negation, scaling, diffadd or ladder",
    )
    add("--const", action="append", default=[], metavar="b3=21", help="another constant; repeatable")
    add("--inputs", type=comma_list, metavar="X1,Y1", help="the coordinates read, point by point")
    add("--outputs", type=comma_list, metavar="X3,Y3", help="the coordinates written, point by point")
    add("--complete", action="store_true", help="fail on any exceptional case, not only on random points")
    add("--json", action="store_true", help="print JSON, with the inputs of each failure")


def main(arguments: Namespace) -> int:
    from pmns import curves, formula
    from pmns.base import tables
    from pmns.base.numbers import parse_residue
    from pmns.base.textfile import printable
    from pmns.check import group_law

    curve, path = curves.load(arguments.curve), Path(arguments.formula)
    constants = dict(curve.constants)
    for name, text in assignments(arguments.const, "--const").items():
        if name in constants:
            raise InputError(f"--const {name} is given by the curve")
        constants[name] = parse_residue(text, curve.p, f"--const {name}")
    source = formula.load(
        path, curve.p, constants=constants, inputs=arguments.inputs, outputs=arguments.outputs
    )
    try:
        verdict = group_law.check(source, curve, arguments.coordinates, arguments.operation)
    except InputError as error:
        raise InputError(f"{printable(str(path))}: {error}") from None
    passed = verdict.is_generic and not (arguments.complete and verdict.failures)
    if arguments.json:
        cases = [result._asdict() for result in verdict.results]
        print(json.dumps({"passed": passed, "cases": cases, "notes": verdict.notes}, indent=1))
        return 0 if passed else 1
    rows = [(each.case, each.result, each.detail) for each in verdict.results]
    print(*verdict.notes, tables.render(("case", "result", ""), rows), sep="\n")
    if not verdict.is_generic:
        conclusion = f"is not the {arguments.operation} of {curve.name}"
    elif verdict.failures:
        conclusion = f"is right at random points, but fails where: {'; '.join(verdict.failures)}"
    else:
        conclusion = "is right in every case tried"
    print(f"\n{printable(path.name)} {conclusion}")
    return 0 if passed else 1
