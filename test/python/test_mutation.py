"""`pmns check` fails a product or a square that has lost a carry, whenever that makes it wrong.

Not every mutant is wrong. These are harmless:

- The first of a chain, whose flag an `xor` has just cleared, or which follows an addition to zero.
- A carry out of a sum that has room to spare. A row's sum is below p 2^64 + 2p, which fits n + 1 words unless
  p is nearly R = 2^(64 n); with q p added it is below 2p 2^64; and a square's doubled cross products are
  below p^2.
- For p = R - c, the last row's borrow from the top word. It leaves a sum above R - c, so p is taken off
  whether or not the top word is set, and that word is then dropped.

Which mutants are wrong is therefore settled by a search that shares no code with the check, and tries
thousands of times as many operands.
"""

import json

import pytest
from harness import NATIVE, RING
from mutants import Subject
from pmns.cli import main

SEARCH_ROUNDS = 4_000_000


def needs(target):
    return pytest.param(target, marks=pytest.mark.skipif(target not in NATIVE, reason=f"runs {target} code"))


def wrong_functions(subject, mutant, directory, capsys):
    """Only the values count: the check of constant time may well refuse a mutant's odd instructions."""
    subject.write(directory, mutant)
    status = main(["check", str(directory), "--json"])
    (report,) = json.loads(capsys.readouterr().out)["objects"]
    (row,) = (row for row in report["rows"] if row["check"] == "values")
    assert row["result"] == ("FAIL" if row["problems"] else "pass") and status >= bool(row["problems"])
    return {problem.partition("(")[0] for problem in row["problems"]}


@pytest.mark.sweep
@pytest.mark.parametrize("target", [needs("x86-64"), needs("avx2")])
@pytest.mark.parametrize("field", ["secp256k1", "brainpoolP256r1", "BLS12-381"])
def test_every_dropped_carry_that_is_wrong_fails(tmp_path, capsys, field, target):
    subject = Subject(field, target, RING | {"inv", "sqrt"})
    mutants = subject.mutants()
    assert not wrong_functions(subject, None, tmp_path, capsys)
    failed = [each for each in mutants if each.function in wrong_functions(subject, each, tmp_path, capsys)]
    # Equal, and not merely included: a search that missed what the check finds could not vouch for the rest.
    assert failed == subject.search(mutants, tmp_path, SEARCH_ROUNDS)
    assert {each.function for each in failed} == {"mul", "sqr"} and len(failed) > 0.7 * len(mutants) > 60
    with capsys.disabled():
        print(
            f"\n{field} on {target}: {len(failed)} of {len(mutants)} mutants are wrong, and all of those fail"
        )


@pytest.mark.parametrize("target", [needs("avx2")])
def test_the_rarest_carries_of_secp256k1(tmp_path, capsys, target):
    """Those into the top word of the sum, which blind operands hardly ever reach after the first row."""
    subject = Subject("secp256k1", target, {"from_bytes", "to_bytes", "mul", "sqr"})
    product = [each for each in subject.mutants() if each.function == "mul"]
    last_overflow = [each for each in product if each.text.startswith("adox")][-1]
    borrows = [each for each in product if each.text.startswith("sbbq $0")]
    for mutant in (last_overflow, *borrows[3:12:4]):
        assert "mul" in wrong_functions(subject, mutant, tmp_path, capsys), mutant


@pytest.mark.parametrize("target", [needs("avx2")])
@pytest.mark.parametrize("field", ["secp256k1", "2^255 - 19"])
def test_the_longest_carries_of_a_reduction_by_form(tmp_path, capsys, field, target):
    """Those that run through a word to which nothing is added."""
    subject = Subject(field, target, {"from_bytes", "to_bytes", "mul", "sqr"}, "solinas")
    rare = [each for each in subject.mutants() if each.text.startswith(("adcq $0", "sbbq $0"))]
    assert len(rare) >= 8
    for mutant in rare:
        assert mutant.function in wrong_functions(subject, mutant, tmp_path, capsys), mutant
