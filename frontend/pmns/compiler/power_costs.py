"""The operations of a power in GF(p^m), beside those that Avanzi and Mihailescu count."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from pmns.library import power_plans
from pmns.library.power_plans import Plan

if TYPE_CHECKING:
    from pmns.compiler.request import Request

PAPER_PRIME_BITS = 32
# Table 1 of their paper, which docs/representations.md cites, by degree and then by method: the
# window, and the average products, squares and Frobenius maps of a variable-time power.
PAPER = {
    4: ((1, 60, 31, 3), (1, 63, 31, 3), (4, 33.4, 32, 20.5)),
    6: ((1, 90, 31, 5), (2, 87, 31, 5), (4, 47, 32, 34.2)),
    8: ((1, 120, 31, 7), (2, 111, 31, 7), (5, 60.2, 32, 40.4)),
    16: ((1, 240, 31, 15), (3, 182, 41, 15), (5, 106.4, 32, 86.7)),
    32: ((1, 480, 31, 31), (4, 295, 63, 31), (6, 190.7, 32, 155.6)),
    64: ((1, 960, 31, 63), (5, 510, 97, 63), (7, 347, 32, 280.5)),
    128: ((1, 1920, 31, 127), (6, 881, 161, 127), (7, 632, 32, 565.5)),
}


def to_json(request: "Request") -> dict[str, Any]:
    plans = power_plans.by_function(request.pow_method, request.p, request.degree)
    return {name: asdict(plan) for name, plan in plans.items()}


def _cell(window: float, products: float, squares: float, maps: float) -> str:
    return f"{products}/{squares}/{maps} at {window}"


def _ours(plan: Plan) -> str:
    return _cell(plan.window, plan.products, plan.squares, plan.frobenius)


def lines(request: "Request") -> list[str]:
    p, m = request.p, request.degree
    paper = PAPER.get(m) if p.bit_length() == PAPER_PRIME_BITS else None
    rows = [
        ["M/S/Frobenius at window", "constant time", "vartime, at most", "Table 1, average" if paper else ""]
    ]
    for index, method in enumerate(power_plans.METHODS):
        ours = (_ours(power_plans.cheapest(method, p, m, secret=secret)) for secret in (True, False))
        rows.append([method, *ours, _cell(*paper[index]) if paper else ""])
    plans = power_plans.by_function(request.pow_method, p, m)
    rows.append(["fixed base", _ours(plans["pow_fixed"])])
    heading = ", ".join(f"{request.name}_{name} uses {plan.method}" for name, plan in plans.items())
    return [heading, *(f"  {row[0]:25}{''.join(f'{cell:20}' for cell in row[1:])}".rstrip() for row in rows)]
