"""A call on which a function and its source disagree, as a message shows it."""

from typing import Any, NamedTuple

from pmns.compiler.subjects import Call, Subject


def _operands(call: Call, index: int = 0, count: int = 0) -> str:
    """Where an operand has `count` lanes or items, only the one at `index` is shown."""
    shown = []
    for each in call.operands:
        if each.shares is not None:
            shown.append(f"{each.name} in the place of {call.operands[each.shares].name}")
        elif not each.is_output:
            texts = each.show(each.value)
            texts = [texts[index]] if len(texts) == count else texts
            shown.append(f"{each.name} = {texts[0] if len(texts) == 1 else '(' + '; '.join(texts) + ')'}")
    return f"  operands: {', '.join(shown) or 'none'}"


class Difference(NamedTuple):
    subject: Subject
    call: Call
    expected: list[Any]
    """What each operand holds after the source has run, and then its results."""
    found: list[Any] | str
    """The same for the function, or why it failed."""

    def describe(self) -> str:
        """What follows the name of a step."""
        heading, call = f"changes what {self.subject.name} computes", self.call
        if isinstance(self.found, str):
            return f"{heading}\n{_operands(call)}\n  the source runs, but now: {self.found}"
        places = zip([*call.operands, *call.results], self.expected, self.found, strict=True)
        for place, right, wrong in sorted(places, key=lambda each: not each[0].is_output):
            rights, wrongs = place.show(right), place.show(wrong)
            if len(rights) != len(wrongs):  # One is no mask.
                rights, wrongs = [str(right)], [str(wrong)]
            for index in (i for i, text in enumerate(rights) if text != wrongs[i]):
                which = f", for input {index + 1} of {len(rights)}" * (len(rights) > 1)
                return (
                    f"{heading}{which}\n{_operands(call, index, len(rights))}\n"
                    f"  source:   {place.name} = {rights[index]}\n"
                    f"  now:      {place.name} = {wrongs[index]}"
                )
        return f"{heading}\n{_operands(call)}\n  it now writes between the elements of an array"
