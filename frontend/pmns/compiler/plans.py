"""A custom pipeline as it applies to one variant, where it takes the place of `Variant.plan`."""

import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from pmns._mlir import ir
from pmns.base.errors import InputError
from pmns.base.textfile import quote
from pmns.compiler import step_rules
from pmns.compiler.comparison import Compared, Comparison
from pmns.compiler.differences import Difference
from pmns.compiler.lowering import Variant
from pmns.compiler.steps import Given, Pipeline, PythonStep
from pmns.compiler.subjects import Subject
from pmns.ir import pipelines
from pmns.ir.operations import copy_of
from pmns.ir.pipelines import LIFTING, Pass

Step = Pass | PythonStep

STAGES = {"simplify": "simplified", "convert": "converted", "place": "placed", "expand": "planned"}
"""The steps that stand for a part of the standard plan, in any representation. `plan` is all four."""
CONVERSION = "modarith-to-"
_NAMED_PLAN = re.compile(r"(?:(?P<dialect>\w+)-)?plan\s*(?:\{(?P<options>.*)\})?", re.DOTALL)


def _passes(text: str, variant: Variant) -> Sequence[Pass]:
    """A named plan has the variant's target and shape, unless it is given others."""
    if text in STAGES:
        return pipelines.stages(variant.pipeline_choice)[STAGES[text]]
    if named := _NAMED_PLAN.fullmatch(text):
        dialect, given = named["dialect"] or variant.system.dialect, (named["options"] or "").split()
        choice = variant.pipeline_choice
        if dialect in choice.dialects:
            choice = choice._replace(dialects=tuple(dict.fromkeys((dialect, *choice.dialects))))
        keys = {each.partition("=")[0] for each in given}
        kept = [each for each in choice.options.strip("{}").split() if each.partition("=")[0] not in keys]
        return pipelines.parse(f"{dialect}-plan{{{' '.join([*kept, *given])}}}", typed=text)
    return pipelines.parse(text)


def _require_planning(variant: Variant, passes: Iterable[Pass], converts: bool) -> None:
    """The proof that follows a plan must see encoded values, so no pass of a later stage may come first."""
    names = [each.name for each in passes]
    choice = variant.pipeline_choice
    planning = {each.name for each in pipelines.parse(variant.plan)}
    lowering = {each.name for each in pipelines.passes(choice, after="planned")} | {"interleave-reductions"}
    if late := next((name for name in names if name in lowering - planning), None):
        raise InputError(f"the pipeline must stop before {late}: pmns verifies its bounds, and then lowers")
    if "pack-products" in names and not variant.abreast:
        raise InputError(
            f"pack-products is for a variant whose lanes serve one input, and not {variant.label}"
        )
    # Each lifting undoes the conversions, so they are counted between one and the next.
    runs: list[list[str]] = [[]]
    for name in names:
        if name == LIFTING:
            runs.append([])
        elif name.startswith(CONVERSION):
            runs[-1].append(name)
    if not converts and (early := runs.pop(0)):
        raise InputError(
            f"the file is already planned: leave {early[0]} out of the pipeline, or start with {LIFTING}"
        )
    wanted = sorted(f"{CONVERSION}{dialect}" for dialect in choice.dialects)
    if any(sorted(run) != wanted for run in runs):
        needed = " and ".join(f"one conversion, {name}" for name in wanted)
        raise InputError(
            f"the pipeline for {variant.label} must have {needed}; "
            "the steps `plan` and `convert` bring the right ones, and --repr fixes the representation"
        )


def steps_of(pipeline: Pipeline | Given, variant: Variant) -> list[Step]:
    """With named pipelines spelled out."""
    steps: list[Step] = []
    for step in Pipeline.of(pipeline).steps(variant):
        if isinstance(step, str):
            steps += _passes(step, variant)
        else:
            steps.append(step)
    return steps


def has_conversion(steps: Iterable[Step]) -> bool:
    return any(isinstance(step, Pass) and step.name.startswith(CONVERSION) for step in steps)


def spell(steps: Iterable[Step]) -> str:
    return ",".join(step.text for step in steps)


def _culprit(
    history: Sequence[tuple[ir.Operation, list[Step]]], is_right: Callable[[ir.Operation], bool]
) -> Step:
    """The step that spoils the last module that is right. Each is given with the steps that ran on it."""
    module, steps = next((each for each in reversed(history) if is_right(each[0])), history[0])
    for step in steps[:-1]:  # Only passes run several at a time.
        pipelines.run(module, step.text)
        if not is_right(module):
            return step
    return steps[-1]


@dataclass(frozen=True)
class Plan:
    """Steps that only plan. Named pipelines are spelled out."""

    variant: Variant
    steps: tuple[Step, ...]
    is_custom: bool = False
    """Whether the user chose any of them."""

    @classmethod
    def of(cls, pipeline: Pipeline | Given, variant: Variant, *, converts: bool = True) -> Self:
        """`converts` is False if the module is already planned."""
        return cls.checked(variant, steps_of(pipeline, variant), converts=converts)

    @classmethod
    def standard(cls, variant: Variant) -> Self:
        return cls(variant, tuple(pipelines.passes(variant.pipeline_choice, through="planned")))

    @classmethod
    def checked(cls, variant: Variant, steps: Sequence[Step], *, converts: bool = True) -> Self:
        passes = [step for step in steps if isinstance(step, Pass)]
        _require_planning(variant, passes, converts)
        _require_planning(variant, pipelines.parse(spell(passes)), converts)  # It is this text that will run.
        return cls(variant, tuple(steps), is_custom=True)

    @property
    def text(self) -> str:
        """For the manifest. `pmns-opt` takes it, unless `has_python`."""
        return spell(self.steps)

    @property
    def has_python(self) -> bool:
        return any(isinstance(step, PythonStep) for step in self.steps)

    def through(self, stage: str) -> Self:
        """Without those passes at its end that the standard plan runs after `stage`."""
        later = pipelines.passes(self.variant.pipeline_choice, after=stage, through="planned")
        names, steps = {pipelines.PROOF, *(each.name for each in later)}, list(self.steps)
        while steps and isinstance(steps[-1], Pass) and steps[-1].name in names:
            steps.pop()
        return replace(self, steps=tuple(steps))

    def run(self, module: ir.Module, subjects: Sequence[Subject] = ()) -> Compared | None:
        """Runs the steps and proves the bounds. A custom plan then compares `subjects` with their source."""
        history: list[tuple[ir.Operation, list[Step]]] = []
        done = 0
        for _, group in itertools.groupby(self.steps, lambda step: isinstance(step, Pass) or object()):
            steps = list(group)
            done += len(steps)
            if self.is_custom:
                history.append((copy_of(module.operation), steps))
            if isinstance(steps[0], PythonStep):
                self._call(steps[0], module, self.steps[done:])
            else:
                pipelines.run(module, spell(steps))
        pipelines.run(module, pipelines.PROOF)
        if not history:
            return None
        comparison = Comparison(history[0][0], module.operation, self.variant)
        found = comparison.of(subjects)
        if isinstance(found, Difference):
            step, what = _culprit(history, partial(comparison.is_free_of, found)), found.describe()
            if isinstance(step, PythonStep):
                raise step.refusal(what)
            raise InputError(f"the pass {quote(step.name or step.text)} {what}")
        return found

    def _call(self, step: PythonStep, module: ir.Module, rest: Sequence[Step]) -> None:
        if step.trusted:
            step.run(module)
            return
        before = step_rules.interface(module)
        step.run(module)
        if fault := step_rules.fault(module, before, self.variant, encoded=not has_conversion(rest)):
            raise step.refusal(fault)
