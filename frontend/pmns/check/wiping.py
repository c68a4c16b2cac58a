"""The check that a function leaves no secret on the stack or in a register."""

from collections.abc import Iterator, Mapping

from pmns.check.taint import Analysis


def problems(analysis: Analysis, returns: Mapping[str, bool], *, stack: bool = True) -> Iterator[str]:
    """`returns` has the symbols to check, and says whether each has a result, which may depend on secrets."""
    architecture = analysis.code.architecture
    for function in analysis.code.functions:
        if not function.exported or function.name not in returns:
            continue
        summary = analysis.summary(function)
        if summary.results is None:
            yield f"{function.name} could not be followed to its end"
            continue
        allowed = architecture.result if returns[function.name] else ()
        left = (place for place, value in summary.results if value.taint & 1 and place not in allowed)
        if names := list(dict.fromkeys(architecture.names[place] for place in left)):
            yield f"{function.name} may leave a secret in {', '.join(names)}"
        if stack and summary.residue:
            low, high = summary.residue
            yield f"{function.name} may leave a secret on the stack, {-high} to {-low} bytes down"
