"""What is known of an object only once it is compiled."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from pmns.abi.routines import ModuleEntry
from pmns.compiler.choice import Choice
from pmns.compiler.comparison import Compared
from pmns.compiler.cost import KernelPlan
from pmns.compiler.lowering import Variant


@dataclass(frozen=True)
class Facts:
    code: bytes
    stack: Mapping[str, int]
    """The most bytes that a call takes, by the function's name without the prefix."""
    arrays: Mapping[str, Sequence[Sequence[int]]]
    """By symbol, where its frame holds arrays: each [start, end) counts from the stack pointer on entry."""
    variable_time: Mapping[str, str]
    """The functions whose timing shows a secret, each with the file and line of a cause, if known."""
    counts: Mapping[Variant, Mapping[str, KernelPlan]] | None = None
    """After a custom plan, those of each kernel's function that was built."""
    compared: Compared = field(default_factory=Compared)
    modules: list[ModuleEntry] | None = None
    """The routines of each, unless the code is C."""

    def plans(self, choice: Choice, count: int) -> Mapping[str, KernelPlan]:
        """By kernel, in the variant that was chosen for `count` inputs."""
        if self.counts is None:
            return choice.price.plans
        built, prefix = self.counts.get(choice.variant, {}), "x8_" * (count == 8)
        return {
            name: replace(built[prefix + name], operations=plan.operations)
            for name, plan in choice.price.plans.items()
            if prefix + name in built
        }
