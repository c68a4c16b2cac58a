"""How a name may be spelled, and the ASCII identifier that each spelling stands for."""

import re
import unicodedata

from pmns.base.textfile import plain

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu "
    "nu xi omicron pi rho sigma tau upsilon phi chi psi omega"
)
_GREEK = dict(zip("αβγδεζηθικλμνξοπρστυφχψω", _GREEK_NAMES.split(), strict=True))
_GREEK |= {letter.upper(): name.title() for letter, name in _GREEK.items()}
_GREEK |= {"\N{MICRO SIGN}": "mu", "ϕ": "varphi", "ϵ": "varepsilon", "ϑ": "vartheta"}
_TO_ASCII = str.maketrans({**_GREEK, **dict.fromkeys("\\{} ", ""), ",": "_", "+": "_plus_", "-": "_minus_"})


def raised_or_lowered(tag: str) -> str:
    """A pattern for a run of the characters that Unicode tags as `<super>` or `<sub>`."""
    blocks = (
        *range(0xB2, 0xBA),
        *range(0x2B0, 0x2E4),
        *range(0x1D2C, 0x1DC0),
        *range(0x2070, 0x20A0),
        0x2C7C,
    )
    return f"[{''.join(c for c in map(chr, blocks) if unicodedata.decomposition(c).startswith(tag))}]+"


def on_the_line(script: str) -> str:
    """Unicode superscripts or subscripts as ordinary characters."""
    return plain(unicodedata.normalize("NFKC", script))


_LETTERS = "A-Za-z" + "".join(_GREEK)
_LOWERED = raised_or_lowered("<sub>")
_SYMBOL = rf"\\(?:{'|'.join(_GREEK.values())}|ell)(?![A-Za-z])"
# Bold and calligraphic letters are left out: a paper uses them for other things than the plain letter.
TEXT_FONT = r"\\(?:text(?:rm|it|sf|tt|bf|sc)?|mbox)(?![A-Za-z])"
_FONT = rf"(?:\\(?:math(?:rm|it|sf|tt)|operatorname)(?![A-Za-z])|{TEXT_FONT})"
_ACCENT = r"\\(?:wide)?(bar|hat|tilde|overline)(?![A-Za-z])"
_WORD = r"(?:[A-Za-z0-9]|\\?_)+"
_COMMAND = (
    rf"(?:{_SYMBOL}|{_FONT}\{{[ ]*(?=[A-Za-z]){_WORD}[ ]*\}}"
    rf"|{_ACCENT}(?:\{{(?:{_SYMBOL}|[{_LETTERS}])(?:_?[0-9]+|_\{{[0-9]+\}})?\}}|[ ]+[{_LETTERS}]|{_SYMBOL}))"
)
_BRACED = rf"\{{[ ]*(?:[{_LETTERS}0-9]|{_COMMAND})(?:[{_LETTERS}0-9,+\- ]|{_COMMAND})*+\}}"

NAME = (
    rf"(?:[{_LETTERS}_][{_LETTERS}_0-9]*+(?:(?<=_)(?:{_BRACED}|{_COMMAND})|{_LOWERED})?"
    rf"|{_COMMAND}(?:_?[0-9]+)?|{_LOWERED})"
)
PRIMES = "['’′″]+"
SUBSCRIPT = rf"(?:_(?:{_BRACED}|{_COMMAND}|[0-9]+|[{_LETTERS}])|{_LOWERED})"
ATOM = rf"(?:{_COMMAND}|[{_LETTERS}])[0-9]*(?:{SUBSCRIPT})?(?:{PRIMES})?"
"""One letter with its marks, which TeX would set as one factor."""


def identifier(spelling: str) -> str:
    """`X₁` is `X1`, `\\lambda_{1}` is `lambda_1`, and `\\bar{x}'` is `x_bar_prime`."""
    if spelling.isascii() and spelling.isidentifier():
        return spelling
    primes = "".join(re.findall(PRIMES, spelling))
    marks = [*re.findall(_ACCENT, spelling), *["prime"] * (len(primes) + primes.count("″"))]
    bare = re.sub(f"{_FONT}|{_ACCENT}|{PRIMES}", "", spelling)
    bare = re.sub(_LOWERED, lambda run: "_" * (not run[0].isdigit()) + on_the_line(run[0]), bare)
    return "_".join([bare.translate(_TO_ASCII), *marks])


def is_coined(spelling: str) -> bool:
    """Whether the identifier is our invention, so that the same text typed out means something else."""
    return bool(re.search(f"{PRIMES}|{_ACCENT}|[0-9]{_LOWERED}|[-+,]", spelling))


def from_command_line(text: str) -> str:
    """The identifier of a name in a flag. Any other text is left for the caller to refuse."""
    spelling = plain(text)
    return identifier(spelling) if re.fullmatch(f"(?>{NAME}|{PRIMES})++", spelling) else text


def without_underscore(name: str) -> str:
    """`X1` for `X_1`: outside the file either may stand for the other."""
    return re.sub("^([A-Za-z]+)_([0-9]+)((?:_prime)*)$", r"\1\2\3", name)
