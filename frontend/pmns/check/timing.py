"""The constant-time check of a whole object."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from pmns.check.code import Code, Function
from pmns.check.state import WORD, Span
from pmns.check.taint import Analysis, Finding

PUBLIC_KINDS = ("element", "bytes", "buffer", "vector", "elements", "space", "size")
"""A pointer is public, whatever it points to. Any other kind of parameter is secret."""
EXEMPT_SUFFIX = "_vartime"


class Verdict(NamedTuple):
    problems: list[str]
    functions: int
    instructions: int
    exempt: list[str]
    analysis: Analysis


def _public_inputs(code: Code, kinds: Sequence[str]) -> set[int]:
    architecture = code.architecture
    registers, offset, int_bytes = architecture.conventions[code.os]
    inputs = [*registers]
    for kind in kinds[len(registers) :]:
        size = WORD if kind in PUBLIC_KINDS else int_bytes
        offset += -offset % size
        inputs.append(architecture.locations + offset // WORD)
        offset += size
    public = {index for index, kind in zip(inputs, kinds, strict=False) if kind in PUBLIC_KINDS}
    return public | {low for low, whole in architecture.low_parts.items() if whole in public}


def _floating(function: Function) -> list[Finding]:
    problem = "floating-point arithmetic, which the manifest rules out"
    return [
        Finding(function.name, each.address - function.place[1], each.text, problem)
        for each in function.instructions
        if each.meaning and each.meaning.floating
    ][:1]


def check(
    code: Code,
    signatures: Mapping[str, Sequence[str]],
    arrays: Mapping[str, Sequence[Span]] | None,
    *,
    floating_point: bool = True,
    promised: Collection[str] = (),
) -> Verdict:
    """`signatures` gives the kinds of each exported function's parameters, by its symbol.

    A name with the exempt suffix is checked all the same if it is `promised` to be constant-time.
    """
    analysis = Analysis(code, arrays)
    exported = {function.name: function for function in code.functions if function.exported}
    problems = [f"{name} is not in the object" for name in signatures if name not in exported]
    problems += [
        f"{name} is exported, but not in the manifest" for name in exported if name not in signatures
    ]
    exempt = [name for name in exported if name.endswith(EXEMPT_SUFFIX) and name not in promised]
    for name, function in exported.items():
        if name in signatures and name not in exempt:
            public = _public_inputs(code, signatures[name])
            reveals = analysis.summary(function).reveals
            analysis.findings.update(finding for index, finding in reveals.items() if index not in public)
    if not floating_point:
        analysis.findings.update(finding for function in code.functions for finding in _floating(function))
    problems += map(str, sorted(analysis.findings))
    size = sum(len(function.instructions) for function in analysis.summaries)
    return Verdict(problems, len(analysis.summaries), size, exempt, analysis)
