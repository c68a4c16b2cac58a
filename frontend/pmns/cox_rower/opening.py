"""The comment that N.v starts with. The rest is written by lib/CoxRower."""

import shlex
import textwrap
from collections.abc import Iterator

from pmns.base.generated import MARK
from pmns.base.textfile import printable
from pmns.cox_rower.manifest import Circuit

USE = """ A Cox-Rower core with its microcode. Every port is synchronous to the rising edge of clk.
 *
 * 1. Hold reset high for a cycle, once.
 * 2. For each word of each input, set address and data_in, with write high for a cycle.
 * 3. Hold start high for a cycle. busy is then high for {cycles} cycles, and write and start are ignored.
 * 4. For each word of each output, set address. data_out has the word after the next edge.
 *
 * A run overwrites the inputs. A result must be converted back before it can be an input.
 */
"""


def _paragraphs(circuit: Circuit) -> Iterator[str]:
    conversion = circuit.conversion
    if circuit.command:
        yield f"Command: {shlex.join(circuit.command)}"
    yield f"p = {circuit.p:#x}"
    yield f"First base: {', '.join(map(str, conversion.first_base))}"
    yield f"Second base: {', '.join(map(str, conversion.second_base))}"
    yield f"Weights: {', '.join(map(hex, conversion.weights))}"
    yield conversion.to_words
    yield conversion.from_words
    for side, operands in (("Input", circuit.inputs), ("Output", circuit.outputs)):
        for each in operands:
            shown = [each.addresses[0], "to", each.addresses[-1]] if each.kind == "secret" else each.addresses
            yield f"{side} {each.name} at {' '.join(map(str, shown))}"


def opening(circuit: Circuit) -> str:
    # Tools take a comment that starts with one of their words for a directive, so a user's word never does.
    wrap = textwrap.TextWrapper(110, "// - ", "// | ", break_long_words=False, break_on_hyphens=False).fill
    facts = "\n".join(wrap(printable(each)) for each in _paragraphs(circuit))
    return f"{MARK}{USE.format(cycles=circuit.cycles)}{facts}\n\n"
