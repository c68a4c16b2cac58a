"""The manifest: options, parameters, bounds and functions, as JSON."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from pmns import __version__
from pmns.abi.function import CFunction
from pmns.calls.loader import MANIFEST_FORMAT
from pmns.compiler import power_costs
from pmns.compiler.facts import Facts
from pmns.curves import Curve
from pmns.emit import command
from pmns.emit.header import prototype

if TYPE_CHECKING:
    from pmns.compiler.choice import Choice
    from pmns.compiler.layout import Layout


def _curve(curve: Curve) -> dict[str, Any]:
    numbers = {**curve.constants, "order": curve.order, "cofactor": curve.cofactor}
    return {
        "name": curve.name,
        "form": curve.form,
        **{key: str(value) for key, value in numbers.items()},
        "generator": curve.generator and [str(coordinate) for coordinate in curve.generator],
        "encoding": curve.encoding,
        "rfc7748": curve.rfc7748,
    }


def _choice(choice: "Choice", own_plan: bool) -> dict[str, Any]:
    variant = choice.variant
    plans = choice.price.plans if own_plan else {}  # The counts are those of the standard pipeline.
    return {
        "parameters": variant.system.to_json(),
        "instructions": variant.target.name,
        "lanes": variant.lanes,
        "packed": variant.packed,
        "modelled_cycles": round(choice.cycles, 1),
        "kernels": {name: asdict(plan) for name, plan in plans.items()},
    }


def _function(layout: "Layout", function: CFunction, facts: Facts) -> dict[str, Any]:
    name, signature = layout.request.name, layout.signatures[function.name]
    return {
        "prototype": prototype(name, function),
        "group": signature.group,
        "lanes": function.count,
        "doc": function.doc,
        "returns": function.returns,
        "parameters": [
            {**asdict(parameter), **signature.details.get(parameter.name, {})}
            for parameter in function.parameters
        ],
        "wipes_stack": function.wipe,
        "stack_bytes": facts.stack[function.name],
        "variable_time": function.name in facts.variable_time,
    }


def content(layout: "Layout", facts: Facts, pipelines: Mapping[str, str]) -> dict[str, Any]:
    """The custom `pipelines` are by module."""
    request = layout.request
    return {
        "format": MANIFEST_FORMAT,
        "pmns": __version__,
        "name": request.name,
        "object_sha256": hashlib.sha256(facts.code).hexdigest(),
        "command": command.words(request),
        "p": str(request.p),
        "degree": request.degree,
        "nonresidue": str(request.nonresidue) if request.degree > 1 else None,
        "powers": power_costs.to_json(request) if request.degree > 1 else None,
        "curve": request.curve and _curve(request.curve),
        "options": {
            "repr": request.representation,
            "target": command.target(request),
            "pinned": request.pinned is not None,
            "floating_point": request.floating_point,
            "pipelines": dict(pipelines) or None,
        },
        "tuning": request.tuning and request.tuning.to_json(),
        "sizes": {
            **{macro.lower(): length for macro, length in layout.lengths.items()},
            "fe": layout.sizes[1],
            "x8_fe": layout.sizes[8],
        },
        "paths": [
            {
                "target": path.target.name,
                **{f"x{count}": _choice(choice, not pipelines) for count, choice in path.choices.items()},
                "abreast": path.abreast
                and {"parameters": path.abreast.system.to_json(), "lanes": path.abreast.lanes},
            }
            for path in layout.paths
        ],
        "formulas": {
            kernel.name: {
                "steps": [[step.op, step.operands, str(step.value)] for step in kernel.formula.steps],
                "results": kernel.formula.results,
            }
            for kernel in request.kernels
            if kernel.formula
        },
        "functions": {function.name: _function(layout, function, facts) for function in layout.functions},
        "frame_arrays": facts.arrays,
    }


def render(record: Mapping[str, Any]) -> str:
    return json.dumps(record, indent=1) + "\n"
