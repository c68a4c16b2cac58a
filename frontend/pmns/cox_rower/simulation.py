"""Runs a circuit's Verilog in Icarus Verilog or Verilator."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from pmns.base.errors import InputError
from pmns.base.programs import captured
from pmns.base.textfile import printable, quote
from pmns.cox_rower import benches
from pmns.cox_rower.manifest import Circuit

SOURCES = ("circuit.v", "bench.v")
COMMANDS = {
    "iverilog": (("iverilog", "-o", "bench", *SOURCES), ("vvp", "-n", "bench")),
    "verilator": (("verilator", "--binary", "-j", "0", "-o", "bench", *SOURCES), ("obj_dir/bench",)),
}
"""By the name of the program, which is also its package's."""
LONG_RUN = 500_000
"""In cycles times Rowers. Icarus starts at once, and takes as long for this as Verilator does to compile."""


def _choose(wanted: str | None, work: int) -> str:
    if wanted not in (None, *COMMANDS):
        raise InputError(f"the simulator must be {' or '.join(COMMANDS)}, not {quote(str(wanted))}")
    names = [wanted] if wanted else sorted(COMMANDS, reverse=work > LONG_RUN)
    if found := next(filter(shutil.which, names), None):
        return found
    raise InputError(f"running Verilog takes a simulator: install the package {' or '.join(names)}")


def _call(command: Sequence[str], directory: str) -> None:
    try:
        done = captured(command, directory)
    except OSError as error:
        raise InputError(f"{command[0]} cannot be started: {error.strerror}") from None
    if done.returncode:
        cause = (done.stderr.strip() or done.stdout.strip()).partition("\n")[0]
        raise InputError(f"{command[0]} failed with status {done.returncode}: {printable(cause)}")


def on_words(
    verilog: bytes, circuit: Circuit, trials: Sequence[Sequence[int]], simulator: str | None = None
) -> list[list[int]]:
    """From the inputs' words to the outputs'. Each trial must take the manifest's cycles."""
    commands = COMMANDS[_choose(simulator, len(trials) * circuit.cycles * circuit.rowers)]
    with tempfile.TemporaryDirectory() as scratch:
        for name, content in zip(
            SOURCES, (verilog, benches.replay(circuit, len(trials)).encode()), strict=True
        ):
            Path(scratch, name).write_bytes(content)
        Path(scratch, "operands.txt").write_text("".join(f"{word:x}\n" for each in trials for word in each))
        for command in commands:
            _call(command, scratch)
        words = [int(each, 16) for each in Path(scratch, "results.txt").read_text().split()]
    size = sum(len(each.addresses) for each in circuit.outputs)
    return [words[i * size : (i + 1) * size] for i in range(len(trials))]


def _checked(circuit: Circuit, values: Sequence[int]) -> list[int]:
    names = ", ".join(each.name for each in circuit.inputs)
    if not isinstance(values, Sequence) or len(values) != len(circuit.inputs):
        raise InputError(f"each trial must be a sequence with an int for each input: {names}")
    for operand, value in zip(circuit.inputs, values, strict=True):
        if not hasattr(value, "__index__"):
            raise InputError(f"{operand.name} must be an int, not {type(value).__name__}")
        if operand.kind == "secret" and int(value) >> len(operand.addresses):
            raise InputError(f"{operand.name} must be in [0, 2^{len(operand.addresses)})")
    return [*map(int, values)]


def on_values(
    verilog: bytes, circuit: Circuit, trials: Sequence[Sequence[int]], simulator: str | None = None
) -> list[tuple[int, ...]]:
    words = [circuit.to_words(_checked(circuit, each)) for each in trials]
    return [*map(circuit.from_words, on_words(verilog, circuit, words, simulator))]
