"""What a long job says on standard error."""

import io
import sys

from pmns.base.progress import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_short_job_says_nothing(capsys):
    with progress("job") as report:
        report("step")
    assert capsys.readouterr().err == ""


def test_a_log_has_a_line_for_each_step(capsys):
    with progress("job", quiet=0) as report:
        report("one {x}")
        report("two")
    lines = [line.partition(" (")[0] for line in capsys.readouterr().err.split("\n")]
    assert lines == ["pmns: job", "pmns: job: one {x}", "pmns: job: two", ""]


def test_a_terminal_has_one_line_that_is_erased(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with progress("job", quiet=0) as report:
        report("one")
    *_, shown, blank, rest = terminal.getvalue().split("\r")
    assert shown.startswith("pmns: job: one") and blank == " " * len(shown) and not rest
    assert "\n" not in terminal.getvalue()
