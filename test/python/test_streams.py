"""Output that cannot be written gets one message and no traceback."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PMNS = Path(sys.executable).with_name("pmns")
FAILURE = "pmns: error: cannot write to standard output: {}\n"


def shell(words, **options):
    done = subprocess.run(["sh", "-c", f'"$0" {words}', PMNS], stderr=subprocess.PIPE, text=True, **options)
    return done.returncode, done.stderr


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("words", ["curves", "--help", "--version", "--cmake-dir", "search --field 7 --json"])
def test_a_full_disk(words, unbuffered):
    outcome = shell(f"{words} > /dev/full", env={**os.environ, "PYTHONUNBUFFERED": unbuffered})
    assert outcome == (2, FAILURE.format("No space left on device"))


def test_a_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as pipe:
        assert shell("curves", stdout=pipe) == (141, "")


def test_no_standard_output_at_all():
    assert shell("curves >&-") == (2, FAILURE.format("Bad file descriptor"))


@pytest.mark.parametrize(
    "words", ["check nowhere 2> /dev/full", "check nowhere 2>&-", "curves > /dev/full 2>&1"]
)
def test_the_status_stands_when_the_message_is_lost(words, tmp_path):
    assert shell(words, cwd=tmp_path, stdout=subprocess.DEVNULL) == (2, "")
