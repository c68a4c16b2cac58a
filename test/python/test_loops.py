"""Random nests of loops and calls, whose values swap, repeat and outlive each other's memory."""

import random

import pytest
from harness import BYTES, both, grid, load, samples
from pmns.curves import parse_modulus
from pmns.trace import Array, Element, function, kernel, repeat

P = parse_modulus("BLS12-381")
WIDTH = 3


def random_block(rng, depth):
    """Steps that each append to a list of values, and the places in it of the results."""
    steps, count = [], 2 * WIDTH if depth < 3 else WIDTH
    for _ in range(rng.randint(1, 4)):
        kind = rng.choice(
            ["add", "sub", "mul", "mul", "scale", "keep", *(["loop", "loop", "call"] if depth else [])]
        )
        nested = (rng.randint(0, 3), random_block(rng, depth - 1)) if kind in ("loop", "call") else None
        steps.append((kind, tuple(rng.randrange(count) for _ in range(2 * WIDTH)), nested))
        count += WIDTH if nested else 1
    return tuple(steps), tuple(rng.choice([rng.randrange(count), count - 1 - i]) for i in range(WIDTH))


def kept(value):
    """The same value, by way of an array."""
    if isinstance(value, int):
        return value
    array = Array.elements(1)
    array[0] = value
    return array[0]


def evaluate(block, values, loop, call, reduce):
    steps, results = block
    values = list(values)
    for kind, places, nested in steps:
        chosen = tuple(values[place] for place in places)
        if kind == "loop":
            # The body reads its state and three values from outside.
            def body(_, state, inner=nested[1], outer=chosen[WIDTH:]):
                return evaluate(inner, (*state, *outer), loop, call, reduce)

            values += loop(nested[0], body, chosen[:WIDTH])
        elif kind == "call":
            values += call(nested[1], chosen)
        elif kind == "scale":
            values.append(reduce(chosen[0] * (places[1] - 3) ** 3))
        elif kind == "keep":
            values.append(kept(chosen[0]))
        else:
            values.append(reduce(getattr(chosen[0], f"__{kind}__")(chosen[1])))
    return tuple(values[place] for place in results)


def traced(block, values):
    return evaluate(block, values, repeat, function(traced), lambda value: value)


def plain(block, values):
    def loop(count, body, state):
        for i in range(count):
            state = body(i, state)
        return state

    return evaluate(block, values, loop, plain, lambda value: value % P)


@pytest.mark.parametrize(
    ("seed", "representation"),
    grid(range(150), ["mont", "pmns", "rns"], sweep=lambda seed, name: seed >= (4 if name == "rns" else 12)),
)
def test_against_python(seed, representation):
    rng = random.Random(seed)
    block = random_block(rng, 3)

    @kernel
    def nest(a: Element, b: Element, c: Element) -> tuple[Element, Element, Element]:
        return traced(block, (a, b, c))

    for f in both(load(BYTES | {"nest"}, kernels=[nest], field=P, representation=representation)):
        columns = [[rng.randrange(P) for _ in range(f.count)] for _ in range(WIDTH - 1)]
        columns.append(samples(rng, P, f.count))
        elements = [f.put(column) for column in columns]
        f.nest(*reversed(elements), *elements)
        got = zip(*map(f.get, reversed(elements)), strict=True)
        assert list(got) == [plain(block, row) for row in zip(*columns, strict=True)]
