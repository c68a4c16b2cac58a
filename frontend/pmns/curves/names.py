"""Compare the names of curves."""

import difflib
import re
from collections.abc import Mapping

from pmns.base.textfile import plain, quote

_MAX_SUGGESTIONS = 3
# A size with its variant, as in 256k1. One character of it changed names another curve.
_NUMBER = re.compile(r"(?:[0-9]+[a-z]?)+$|[0-9]+")
_MIN_WORD = 5
"""In a shorter word one letter is a family of curves: P-521 and E-521, bp384 and bn384, secp and secq."""


def name_key(name: str) -> str:
    """What counts in a curve's name: neither case nor hyphens, underscores and spaces."""
    return re.sub(r"[-_\s]", "", plain(name)).lower()


def suggestion(name: str, names: Mapping[str, str]) -> str:
    """A question that offers the keys of `names` that `name` misspells or begins, or nothing.

    Curves that have nothing in common often differ by one character, so being close is not enough.
    Of keys with the same value, which are names of one curve, only the first is offered.
    """
    typed = name_key(name)[:64]
    close = [each for each in names if _misspells(typed, name_key(each))]
    close = close or [each for each in names if len(typed) > 2 and name_key(each).startswith(typed)]
    found = sorted({names[each]: each for each in reversed(close)}.values())
    if not 0 < len(found) <= _MAX_SUGGESTIONS:
        return ""
    return f" Did you mean {' or '.join(map(quote, found))}?"


def _misspells(typed: str, key: str) -> bool:
    """Whether two neighbours are swapped, or else the numbers are right and a long word nearly so."""
    if any(typed[:i] + typed[i + 1] + typed[i] + typed[i + 2 :] == key for i in range(len(typed) - 1)):
        return True
    if _NUMBER.findall(typed) != _NUMBER.findall(key):
        return False
    ours, theirs = _NUMBER.sub("", typed), _NUMBER.sub("", key)
    long = max(len(ours), len(theirs)) >= _MIN_WORD
    return long and difflib.SequenceMatcher(None, ours, theirs).ratio() >= 0.8
