"""Read formula files. docs/formulas.md describes the language.

The stages are `normalise` (comments, prose, typeset characters), `tokens`, `parser` with `expressions`,
`assumptions`, `arguments` (what each name stands for) and `steps`.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType

from pmns.formula import arguments, assumptions, conventions, parser, steps, tokens
from pmns.formula.model import Formula, Step
from pmns.formula.source import Source

__all__ = ["Formula", "Step", "load"]


def load(
    path: Path,
    p: int,
    *,
    constants: Mapping[str, int] = MappingProxyType({}),
    inputs: Sequence[str] | None = None,
    outputs: Sequence[str] | None = None,
) -> Formula:
    """The formula in a file, over GF(p). `inputs` and `outputs` override the file's own lists."""
    source = Source(path)
    outside_names = {*constants, *(inputs or ()), *(outputs or ()), *conventions.DERIVED}
    program = parser.parse(source, tokens.respell(tokens.tokenise(source), outside_names), p)
    if inputs is not None:
        program.inputs = arguments.from_flag(source, "--inputs", inputs)
    if outputs is not None:
        program.outputs = arguments.from_flag(source, "--outputs", outputs)
    notes: list[str] = []
    choices: list[str] = []
    known = assumptions.solve(source, program, p, constants, notes)
    if source.is_three_operand:
        assumptions.derive(program, known, p, choices)
    signature = arguments.resolve(source, program, p, known, notes)
    built, results = steps.build(source, program, p, known, signature, notes)
    return Formula(
        path=path,
        name=re.sub("[^A-Za-z0-9_]", "_", path.stem),
        inputs=tuple(token.text for token in signature.inputs),
        outputs=signature.outputs,
        notes=(*choices, *notes),
        steps=built,
        results=results,
        assumed={**known.values, **known.aliases},
        lines=tuple(source.text.split("\n")),
        choices=tuple(choices),
    )
