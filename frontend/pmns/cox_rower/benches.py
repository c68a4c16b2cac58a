"""Verilog that drives a circuit: N_tb.v, which checks it, and the bench that `simulation` runs."""

import math
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files

from pmns.base.generated import MARK
from pmns.base.numbers import crt_units
from pmns.cox_rower.manifest import Circuit

Memory = tuple[int, Sequence[int]]
"""The bits of a word, and the words."""
OPENING = """ This checks {name}.v, and prints PASS or FAIL. With Icarus Verilog, or with Verilator 5:
 *
 *   iverilog -o {name}_tb {name}.v {name}_tb.v && vvp {name}_tb
 *   verilator --binary --top-module {name}_tb {name}.v {name}_tb.v && obj_dir/V{name}_tb
 */
"""


def _lines(numbers: Mapping[str, int | str], memories: Mapping[str, Memory]) -> Iterator[str]:
    for name, value in numbers.items():
        yield f"  localparam {name} = {value};"
    for name, (bits, words) in memories.items():
        yield f"\n  reg [{bits - 1}:0] {name}[0:{max(len(words), 1) - 1}];"
        yield from (f"  initial {name}[{i}] = {bits}'h{word:x};" for i, word in enumerate(words))


def _module(
    circuit: Circuit, body: str, numbers: Mapping[str, int | str], memories: Mapping[str, Memory]
) -> str:
    given, read = (
        [each for operand in side for each in operand.addresses] for side in (circuit.inputs, circuit.outputs)
    )
    shared = {"WIDTH": circuit.width, "ADDRESS_BITS": circuit.address_bits, "INPUT_WORDS": len(given)}
    places = {
        "input_addresses": (circuit.address_bits, given),
        "output_addresses": (circuit.address_bits, read),
    }
    lines = _lines({**shared, "CYCLES": f"64'd{circuit.cycles}", **numbers}, {**places, **memories})
    host, rest = (files(__package__).joinpath(each).read_text(encoding="utf-8") for each in ("host.v", body))
    host = host.replace("pmns_top", circuit.name)
    return "\n".join([f"module {circuit.name}_tb;", *lines, "", host, rest]) + "endmodule\n"


def testbench(circuit: Circuit, trials: Sequence[tuple[Sequence[int], Sequence[int]]]) -> str:
    """Each trial is the values of the inputs, and those that the outputs must have."""
    whole, weights = math.prod(circuit.moduli), circuit.conversion.weights
    bits = whole.bit_length() + circuit.p.bit_length() + circuit.width + len(circuit.moduli).bit_length()
    numbers: dict[str, int | str] = {
        "TRIALS": len(trials),
        "OUTPUTS": len(circuit.outputs),
        "PARTS": len(weights),
        "MODULI": len(circuit.moduli),
        "BITS": bits,
        "P": f"{bits}'h{circuit.p:x}",
        "WHOLE": f"{bits}'h{whole:x}",
    }
    memories: dict[str, Memory] = {
        "units": (bits, crt_units(*circuit.moduli)),
        "weights": (bits, weights),
        "given": (circuit.width, [word for given, _ in trials for word in circuit.to_words(given)]),
        "expected": (bits, [value for _, expected in trials for value in expected]),
    }
    return MARK + OPENING.format(name=circuit.name) + _module(circuit, "check.v", numbers, memories)


def replay(circuit: Circuit, trials: int) -> str:
    """It reads the inputs' words from operands.txt, and writes the outputs' to results.txt."""
    words = sum(len(each.addresses) for each in circuit.outputs)
    return _module(circuit, "replay.v", {"TRIALS": trials, "OUTPUT_WORDS": words}, {})
