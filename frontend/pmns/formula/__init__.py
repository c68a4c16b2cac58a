"""Read formula files. docs/formulas.md describes the language.

| Stage | Does |
|---|---|
| `normalise`, with `python`, `latex` and `procedures` | blanks out all but the statements |
| `tokens`, with `names` | gives each spelling one form |
| `scripts`, `layout`, `words` | finds whole names, whole statements, and what each word is |
| `parser`, with `expressions` | makes `statements`, with each expression in postfix order |
| `assumptions`, `arguments`, with `constants` | decides what each name stands for |
| `steps` | folds constants, and builds the `model` |
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType

from pmns.formula import (
    arguments,
    assumptions,
    conventions,
    layout,
    names,
    parser,
    scripts,
    steps,
    tokens,
    words,
)
from pmns.formula.constants import Constants
from pmns.formula.model import Formula, Step
from pmns.formula.normalise import normalise
from pmns.formula.source import Source

__all__ = ["Formula", "Step", "load"]


def load(
    path: Path,
    p: int,
    *,
    constants: Mapping[str, int | Sequence[int]] = MappingProxyType({}),
    inputs: Sequence[str] | None = None,
    outputs: Sequence[str] | None = None,
    degree: int = 1,
    nonresidue: int = 0,
) -> Formula:
    """The formula in a file, over GF(p)[X]/(X^degree - nonresidue).

    A constant may be a list of coefficients. `inputs` and `outputs` override the file's own lists.
    """
    source, field = Source(path), Constants(p, degree, nonresidue)
    notes: list[str] = []
    choices: list[str] = []
    values = {names.from_command_line(name): field.of(value) for name, value in constants.items()}
    inputs, outputs = (side and [*map(names.from_command_line, side)] for side in (inputs, outputs))
    given = {*values, *(inputs or ()), *(outputs or ())}
    text, is_latex = normalise(source)
    found = scripts.attach(source, tokens.scan(source, text), given, is_latex)
    found = layout.arrange(source, found, is_latex)
    found = words.resolve(source, found, {*given, *conventions.DERIVED}, is_latex, choices)
    statements = parser.parse(source, found, p, degree, given, choices)
    if inputs is not None:
        statements.inputs = arguments.from_flag(source, "--inputs", inputs)
    if outputs is not None:
        statements.outputs = arguments.from_flag(source, "--outputs", outputs)
    known = assumptions.solve(source, statements, field, values, notes)
    if source.is_three_operand:
        assumptions.derive(statements, known, field, choices)
    signature = arguments.resolve(source, statements, field, known, notes)
    built, results = steps.build(source, statements, field, known, signature, notes)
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
