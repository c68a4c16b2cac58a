"""What `pmns compile` prints."""

from collections.abc import Iterator

from pmns.abi.manifest import PairingEntry
from pmns.base.textfile import printable
from pmns.compiler import power_costs
from pmns.compiler.choice import Choice
from pmns.compiler.facts import Facts
from pmns.compiler.layout import Layout
from pmns.compiler.lowering import Variant
from pmns.compiler.request import Request
from pmns.emit import pairings


def _plural(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def tower_products(variant: Variant) -> str:
    """How the variant multiplies in a pairing's tower."""
    if not variant.karatsuba:
        return "the tower's products are schoolbook"
    return f"the tower's products are Karatsuba's from GF(p^{variant.karatsuba}) up"


def _describe(request: Request, target: str, count: int, choice: Choice, facts: Facts) -> Iterator[str]:
    yield f"{choice.variant.system}; {choice.variant.shape}"
    yield from (f"and {system.field}: {system}" for system in choice.variant.others)
    if request.pairing:
        yield tower_products(choice.variant)
    timings = request.tuning.timings if request.tuning else ()
    if rows := [row for row in timings if (row.target, row.lanes) == (target, count)]:
        yield f"picked at {rows[0].nanoseconds:.1f} ns for each input, as measured"
        yield from (f"over {row.nanoseconds:.1f} ns with {printable(row.candidate)}" for row in rows[1:])
    if choice.runner_up:
        rival, cycles = choice.runner_up
        name = rival.system.representation
        yield f"picked at {choice.cycles:.0f} modelled cycles, over {name} at {cycles:.0f}"
    for name, plan in facts.plans(choice, count).items():
        if not plan.exact:
            continue
        carries = (
            f" and {_plural(plan.inserted_carries, 'carry', 'carries')}" if plan.inserted_carries else ""
        )
        yield (
            f"{name}: {_plural(plan.products, 'product')}, "
            f"{_plural(plan.product_reductions, 'product reduction')}, "
            f"{_plural(plan.inserted_reductions, 'reduction')}{carries} inserted; "
            f"{plan.word_products} word products, {plan.constant_words} constant words"
        )


def _leaks(name: str, facts: Facts) -> Iterator[str]:
    if name in facts.variable_time:
        place = printable(facts.variable_time[name])
        where = f" at {place}" if place else ""
        yield f"  variable-time: a declassified value reaches a branch or an address{where}"
        if not name.endswith("_vartime"):
            yield "  `pmns check` will fail it, unless its name ends in _vartime"


def _kernels(layout: Layout, facts: Facts) -> Iterator[str]:
    prefix, built = layout.request.name, {function.name for function in layout.functions}
    asked = {function.eight_of or function.vec_of or function.name for function in layout.functions}
    for kernel in (each for each in layout.request.kernels if each.name in asked):
        inputs, outputs = (", ".join(name for name, _ in side) for side in (kernel.inputs, kernel.outputs))
        plan = layout.paths[0].choices[1].price.plans[kernel.name]
        terms = (f"{count}{' ' * (len(label) > 1)}{label}" for label, count in plan.operations.items())
        cost = (" + ".join(terms) or "no operation") if plan.exact else "a number of operations that varies"
        yield f"{prefix}_{kernel.name}: ({outputs}) from ({inputs}) in {cost}"
        yield from _leaks(kernel.name, facts)
        if kernel.one_lane and kernel.name in built - {function.eight_of for function in layout.functions}:
            yield "  no eight-lane form: what it declassifies could differ between lanes"
    for kernel in (each for each in layout.request.array_kernels if each.name in built):
        yield f"{prefix}_{kernel.name}: over arrays"
        yield from _leaks(kernel.name, facts)


def render(layout: Layout, facts: Facts) -> str:
    request = layout.request
    subject = f"{request.curve.name}, over a" if request.curve else "a"
    if request.degree > 1:
        subject = f"GF(p)[X]/({request.field.polynomial()}), over a"
    lines = [
        f"{request.name}: {subject} {request.p.bit_length()}-bit prime, {len(layout.functions)} functions"
    ]
    lines += [*request.notes, *(note for form in request.word_forms for note in form.notes())]
    lines += request.transforms.notes(request.curve) if request.transforms else ()
    if request.pairing:
        entry = PairingEntry.of(request.pairing)
        lines.append(
            f"pairing: {pairings.family(entry)}; u^2 = {entry.beta}, v^3 = {pairings.xi(entry)}, w^2 = v; "
            f"G2 on the {entry.twist} twist"
        )
    lines += _kernels(layout, facts)
    kernels = {function.name for function in layout.functions if function.group.endswith("kernel")}
    lines += [f"{request.name}_{name}: variable-time" for name in facts.variable_time if name not in kernels]
    lines += facts.compared.lines()
    for path in layout.paths:
        for count, choice in path.choices.items():
            heading = f"{path.target.name} x{count}"
            for index, line in enumerate(_describe(request, path.target.name, count, choice, facts)):
                lines.append(f"  {heading * (index == 0):16}{line}")
        if vec := layout.own_vec(path):
            heading = f"{path.target.name} vec"
            lines.append(f"  {heading:16}{vec.system}; {vec.shape}; {vec.size(1)} bytes an element")
        if path.abreast:
            variant = path.abreast.variant
            lines.append(f"  {path.target.name:16}{variant.system}; {variant.shape}")
            lines += [f"  {'':16}{tower_products(variant)}"] * bool(request.pairing)
            lines.append(f"  {'':16}for {', '.join(path.abreast.functions)}")
    if request.degree > 1:
        lines += power_costs.lines(request)
    return "\n".join(lines)
