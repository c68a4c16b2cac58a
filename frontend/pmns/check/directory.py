"""Checks the objects in a directory that `pmns compile` wrote."""

import platform
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pmns.abi import textbook
from pmns.abi.manifest import Manifest
from pmns.base.errors import InputError
from pmns.calls import c_compiler, foreign
from pmns.check import bounds, objects, secrets
from pmns.check.code import Code
from pmns.check.execution import Tests
from pmns.check.report import Report, Row
from pmns.curves.validation import validate
from pmns.ir import platforms, targets
from pmns.representations import files


def _row(check: Any, path: str, detail: str, problems: list[str]) -> Row:
    return Row(check, path, "FAIL" if problems else "pass", detail, problems)


def _rederived(target: str, systems: list[tuple[str, Any]], what: str, p: int | None) -> Iterator[Row]:
    """One row for each different record. Each comes with the key of its variant."""
    for use, record in systems:
        uses = [other for other, system in systems if system == record]
        if use == uses[0]:
            yield _row("bounds", f"{target} {', '.join(uses)}{what}", *bounds.rederive(record, p))


def _bounds(described: Manifest) -> Iterator[Row]:
    curve = described.curve if "group" in described.options.features else None
    order = curve.order if curve and curve.order != described.p else None
    for path in described.paths:
        own = [(use, variant.parameters) for use, variant in path.variants.items()]
        yield from _rederived(path.target, own, "", int(described.p))
        others = [(use, record) for use, variant in path.variants.items() for record in variant.other_fields]
        scalars = [each for each in others if files.field_of(each[1]).p == order]
        yield from _rederived(path.target, scalars, ", order", order)
        for use in [each for each in path.variants if order and each not in dict(scalars)]:
            yield _row(
                "bounds", f"{path.target} {use}, order", "absent", ["no number system is for the order"]
            )
        yield from _rederived(
            path.target, [each for each in others if each not in scalars], ", other field", None
        )


def _curve(described: Manifest) -> Iterator[Row]:
    if described.curve:
        problems = []
        try:
            validate(described.curve.over(described.p))
        except InputError as error:
            problems.append(str(error))
        yield _row("curve", "all", "its equation, order and generator", problems)
        if described.pairing and not problems:
            fault = textbook.fault(described.curve.over(described.p), described.pairing)
            yield _row("pairing", "all", "its seed, tower, twist and G2", [fault] if fault else [])


def _values(described: Manifest, content: bytes, seed: int, notes: list[str]) -> Iterator[Row]:
    ours = targets.runnable() if objects.architectures(described) == {platform.machine()} else []
    here, os = [target.name for target in ours], described.options.os
    obstacle = "this CPU cannot run it"
    if described.is_source:
        here = [described.paths[0].target]
    elif here and not foreign.follows(os):
        here, obstacle = [], f"this machine cannot call code for {os}"
    tests = Tests(described, content, seed) if described.paths[0].target in here else None
    for index, path in enumerate(described.paths):
        if tests and path.target in here:
            cases, problems = tests.run(index)
            detail = f"{cases} known-answer, edge and random cases agree with FLINT"
            if problems:
                detail = f"{len(problems)} problem{'s' * (len(problems) > 1)}, listed below"
            if cases or problems:
                yield _row("values", path.target, detail, problems)
            else:
                yield Row("values", path.target, "not run", "none of its functions has a test of values")
        else:
            yield Row("values", path.target, "not run", obstacle)
    if tests and os != platforms.HOST:
        notes.append(f"The code is for {os}. It ran on {platforms.HOST}, called by the rules of {os}.")
    if tests and tests.interpreted:
        notes.append(f"Compared with the interpreter, in place of FLINT: {', '.join(tests.interpreted)}.")
    if tests and tests.compared:
        notes.append(
            f"Only compared between lanes and paths, having no formula: {', '.join(tests.compared)}."
        )
    if tests and tests.untested:
        notes.append(f"No test of values: {', '.join(tests.untested)}.")


def _arithmetic(described: Manifest, content: bytes, seed: int, notes: list[str]) -> list[Row]:
    curve = list(_curve(described))
    rows = [*curve, *_bounds(described)]
    if all(row.result == "pass" for row in curve):
        rows += _values(described, content, seed, notes)
    return rows


def check_source(described: Manifest, compiled: bytes, seed: int = 0) -> Report:
    """Of C, given the object that this machine's compiler makes of it."""
    notes = [f"The C was compiled by: {shlex.join(c_compiler.command())}"]
    rows = _arithmetic(described, compiled, seed, notes)
    rows.append(Row("constant time", described.paths[0].target, "unproved", "it depends on the C compiler"))
    return Report(described.name, seed, rows, notes)


def check_object(described: Manifest, content: bytes, seed: int = 0) -> Report:
    code = Code(content)
    objects.require_platform(described, code.architecture_name, code.os)
    verdict, notes = secrets.constant_time(described, code), []
    if verdict.exempt:
        notes.append(f"Variable-time by name, and exempt: {', '.join(verdict.exempt)}.")
    rows = [*_arithmetic(described, content, seed, notes), *secrets.rows(described, verdict)]
    return Report(described.name, seed, rows, notes)


def check_directory(directory: Path, seed: int = 0) -> list[Report]:
    def check(described: Manifest, path: Path, content: bytes) -> Report:
        if described.is_source:
            return check_source(described, c_compiler.compile_beside(described, path, content), seed)
        return check_object(described, content, seed)

    return objects.examine_each(directory, check)
