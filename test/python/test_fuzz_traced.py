"""The differential fuzzer for traced kernels. Each gives the model's result or a located InputError."""

import os
import random
import re
from collections import Counter, namedtuple
from typing import Annotated

import numpy as np
import pmns
import pytest
import trace_model as model
from fuzzing import interpret, random_prime, random_value
from harness import HOST_TARGETS, SOURCE_TARGETS, build_and_load, compile_only, swept
from pmns import trace
from pmns.check.code import Code
from pmns.check.taint import Analysis
from pmns.compiler.request import make_request
from pmns.ir import targets
from portable import TRAPS, WARNINGS
from random_kernels import random_kernel

FIRST_SEED = int(os.environ.get("PMNS_FUZZ_SEED", "100"))
SHARED = {"np": np, "AB": namedtuple("AB", "a b"), "BA": namedtuple("BA", "b a")}
SIGNATURE = {
    "x": trace.Element,
    "y": trace.Element,
    "s": Annotated[trace.Secret, 72],
    "return": tuple[trace.Element, Annotated[trace.Secret, 40]],
}


def defined(source, name, module):
    names = {**vars(module), **SHARED, "__name__": "users"}
    exec(compile(source, f"{name}.py", "exec"), names)
    return names[name]


def modelled(source, name, p, rows):
    """The results, or None for a misuse; and whether the compiler may refuse all the same."""
    model.P, body = p, defined(source, name, model)
    model.doubts.clear()
    try:
        results = [body(model.Element(x), model.Element(y), model.Secret(s, 72)) for x, y, s in rows]
    except model.Misuse:
        return None, True
    return [(element.n, secret.n) for element, secret in results], bool(model.doubts)


def leaks(built, name):
    """By the machine code alone."""
    code = Code(built.files["f.o"])
    analysis = Analysis(code, built.manifest["frame_arrays"])
    for function in code.functions:
        if function.name in (f"f_{name}", f"f_x8_{name}"):
            analysis.summary(function)
    assert not [finding for finding in analysis.findings if "depends on a secret" not in finding.problem]
    return bool(analysis.findings)


def fuzz(seed, count, *, long=False, target=None):
    rng, tally = random.Random(seed), Counter()
    target = target or targets.TARGETS[seed % len(targets.TARGETS)].name
    p = next(p for p in iter(lambda: random_prime(rng), None) if 7 < p < 2**270)
    rows = [
        (random_value(rng, p), random_value(rng, p), s)
        for s in (0, 2**72 - 1, *map(rng.getrandbits, [72] * 9))
    ]
    accepted = []
    for name in (f"k{index}" for index in range(count)):
        source, kind = random_kernel(rng, name)
        print(source)
        expected, doubtful = (None, True) if kind == "misused" else modelled(source, name, p, rows)
        body = defined(source, name, trace)
        body.__annotations__ = SIGNATURE
        try:
            make_request(field=p, kernels=[trace.kernel(body)])
        except pmns.InputError as error:
            assert kind in ("misused", "careless") and doubtful, error
            assert re.match(rf"{name}\.py:\d+: ", str(error)), error
            tally["refused"] += 1
        else:
            assert expected, f"{name} should have been refused"
            accepted.append((trace.kernel(body), kind, expected))
    names = {"from_bytes", "to_bytes", *(kernel.name for kernel, _, _ in accepted)}
    options = {
        "kernels": [kernel for kernel, _, _ in accepted],
        "field": p,
        "name": "f",
        "representation": rng.choice(("mont", "pmns", "rns")),
    }
    if target in (*HOST_TARGETS, *SOURCE_TARGETS):
        built, library = build_and_load(names, (), target, **options)
    else:
        built, library = compile_only(names, target=target, **options), None
    for kernel, kind, expected in accepted:
        marked = built.manifest["functions"][kernel.name]["variable_time"]
        assert marked == (kind == "leaking"), kernel.name
        assert target in SOURCE_TARGETS or marked == leaks(built, kernel.name), kernel.name
        tally["leaks caught"] += marked
        if library:
            function = library.function(kernel.name)
            assert [function(*row) for row in rows] == expected, kernel.name
            columns = function.batch(*map(list, zip(*rows, strict=True)))
            assert list(zip(*(column.tolist() for column in columns), strict=True)) == expected, kernel.name
        tally["run" if library else "compiled for another architecture"] += 1
    return tally, interpret(built, seed, long=long)


@pytest.mark.parametrize("seed", [0, 2, 4, *swept(1, 3)])
def test_a_few_traced_kernels(seed):
    kernels, values = fuzz(seed, 8)
    assert kernels.total() >= 8 and values.total() > 0


@pytest.mark.sweep
@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + 250))
def test_twenty_five_hundred_traced_kernels(seed, record_property):
    kernels, values = fuzz(seed, 10, long=True)
    for outcome, count in (kernels + values).items():
        record_property(outcome, count)
    assert kernels.total() >= 10 and values.total() > 0


@pytest.mark.sweep
@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + 30))
def test_traced_kernels_as_c(seed, monkeypatch):
    monkeypatch.setenv("CFLAGS", " ".join(["-O0", *WARNINGS, *TRAPS]))
    kernels, _ = fuzz(seed, 10, target=SOURCE_TARGETS[seed % 2])
    assert kernels["run"] > 0
