"""A custom pipeline as the user gives it: a sequence of steps, each some passes or a Python function."""

import inspect
import itertools
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Self

from pmns._mlir import ir
from pmns.base.errors import InputError
from pmns.base.textfile import printable, quote, read_text
from pmns.compiler.lowering import Variant
from pmns.ir.diagnostics import explain
from pmns.ir.operations import checked_erasure
from pmns.trace import places

Function = Callable[[ir.Module], object]
Steps = str | Sequence[str | Function]
Given = Steps | Callable[[Variant], Steps]
"""What `pipeline=` takes."""

_FILE_STEP = re.compile(r"(?P<file>.+\.py)(?::(?P<function>[^/]*))?", re.IGNORECASE | re.DOTALL)
_WHOLE = re.compile(r"\s*builtin\.module\((.*)\)\s*", re.DOTALL)
_loaded = itertools.count()


def _cause(error: BaseException) -> str:
    if isinstance(error, ir.MLIRError):
        error = explain(error)
    text = printable(str(error).strip().partition("\n")[0])
    return text if isinstance(error, InputError) else f"{type(error).__name__}{': ' * bool(text)}{text}"


@contextmanager
def _users_code(place: str, doing: str) -> Iterator[None]:
    """Whatever it raises becomes one message, with the user's innermost line, or else with `place`."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = reversed(list(traceback.walk_tb(error.__traceback__)))
        line = places.innermost(frames)
        raise InputError(f"{f'{line[0]}:{line[1]}: ' if line else place}{doing}: {_cause(error)}") from error


def _definition(function: Callable[..., object]) -> tuple[str, str, int]:
    """Its name, file and line. The file is empty if it is not known."""
    while isinstance(function, partial):
        function = function.func
    code = getattr(inspect.unwrap(function), "__code__", None)
    name = printable(getattr(function, "__name__", type(function).__name__))
    return (name, printable(code.co_filename), code.co_firstlineno) if code else (name, "", 0)


@dataclass(frozen=True)
class PythonStep:
    function: Function
    name: str
    file: str
    line: int
    source: Path | None = None
    """The file that the pipeline's text named, if it was given so."""
    trusted: bool = False
    """Whether it is the compiler's own, and so free of the rules for users' steps."""

    @property
    def text(self) -> str:
        """With no directory."""
        file = self.source.name if self.source else Path(self.file).name
        return f"{file}:{self.name}" if file else self.name

    @property
    def place(self) -> str:
        """What a message about it starts with."""
        return f"{self.file}:{self.line}: " if self.file else ""

    def refusal(self, what: str) -> InputError:
        return InputError(f"{self.place}the step {quote(self.name)} {what}")

    def run(self, module: ir.Module) -> None:
        """Its ops get its own line as their location, unless it names another. The verifier follows."""
        context = module.context
        here = (
            ir.Location.file(self.file, self.line, 0, context) if self.file else ir.Location.unknown(context)
        )
        try:
            # An op with no insertion point would belong to Python, which frees it while it is in use.
            with (
                _users_code(self.place, f"in the step {quote(self.name)}"),
                checked_erasure(),
                context,
                here,
                ir.InsertionPoint(module.body),
            ):
                returned = self.function(module)
        finally:
            context._clear_live_operations_inside(module.operation)
        replaces = isinstance(returned, ir.Module | ir.Operation | ir.OpView | str) and returned is not module
        if replaces or inspect.isgenerator(returned) or inspect.iscoroutine(returned):
            raise self.refusal(f"must change the module in place, but returns a {type(returned).__name__}")
        try:
            module.operation.verify()
        except ir.MLIRError as error:
            raise self.refusal(f"leaves invalid IR: {str(explain(error)).removeprefix(self.place)}") from None


def _load(path: Path) -> ModuleType:
    """Runs the file, which may import its neighbours. Its `__name__` is not `__main__`."""
    name = printable(str(path))
    try:
        code = compile(read_text(path), str(path), "exec", dont_inherit=True)
    except SyntaxError as error:
        raise InputError(f"{name}:{error.lineno}: {type(error).__name__}: {error.msg}") from None
    module = ModuleType(f"pmns_steps_{next(_loaded)}")
    module.__file__, directory = str(path), str(path.absolute().parent)
    sys.modules[module.__name__] = module  # Dataclasses look for it there.
    sys.path.insert(0, directory)
    try:
        with _users_code(f"{name}: ", "in loading the file"):
            exec(code, vars(module))
    finally:
        if directory in sys.path:
            sys.path.remove(directory)
    return module


def _pieces(text: str) -> list[str]:
    """Split at the commas that are outside all brackets."""
    pieces, depth = [""], 0
    for token in re.findall(r"""=\s*"[^"]*"|=\s*'[^']*'|.""", text, re.DOTALL):
        depth += (token in "({") - (token in ")}")
        if token == "," and depth <= 0:
            pieces.append("")
        else:
            pieces[-1] += token
    pieces = [piece.strip() for piece in pieces if piece.strip()]
    whole = _WHOLE.fullmatch(text) if len(pieces) == 1 else None  # As `--pass-pipeline` takes it.
    return _pieces(whole[1]) if whole else pieces


class Pipeline:
    """Each file that it names is run once, however many variants it serves."""

    def __init__(self, given: Given) -> None:
        self._files: dict[Path, ModuleType] = {}
        self._given = given if callable(given) else self._steps(given)

    @classmethod
    def of(cls, given: Given | Self) -> Self:
        return given if isinstance(given, cls) else cls(given)  # type: ignore[arg-type]

    @property
    def files(self) -> list[Path]:
        return list(self._files)

    @property
    def text(self) -> str | None:
        """For `--pipeline`, with no directory. None if only Python can give it."""
        if callable(self._given) or any(isinstance(s, PythonStep) and not s.source for s in self._given):
            return None
        return ",".join(step if isinstance(step, str) else step.text for step in self._given)

    def steps(self, variant: Variant) -> tuple[str | PythonStep, ...]:
        """Each string is one pass or named pipeline, with its options."""
        if not callable(self._given):
            return self._given
        name, file, line = _definition(self._given)
        doing = f"in {quote(name)}, which is given a Variant (a step on the module goes in a list)"
        with _users_code(f"{file}:{line}: " if file else "", doing):
            chosen = self._given(variant)
        return self._steps(chosen)

    def _steps(self, given: object) -> tuple[str | PythonStep, ...]:
        items = [given] if isinstance(given, str) else given
        if not isinstance(items, Sequence):
            raise InputError(f"a pipeline is a string or a list of steps, not {type(given).__name__}")
        steps: list[str | PythonStep] = []
        for item in items:
            if isinstance(item, str):
                steps += map(self._named, _pieces(item))
            elif callable(item):
                steps.append(PythonStep(item, *_definition(item)))
            else:
                raise InputError(f"a step is a string or a function, not {type(item).__name__}")
        return tuple(steps)

    def _named(self, piece: str) -> str | PythonStep:
        match = _FILE_STEP.fullmatch(piece)
        if not match:
            return piece
        path, name = Path(match["file"]), (match["function"] or "").strip()
        if not name.isidentifier():
            raise InputError(f"a Python step is given as FILE.py:function, not {quote(piece)}")
        if path.absolute() not in self._files:
            self._files[path.absolute()] = _load(path)
        module = self._files[path.absolute()]
        function = vars(module).get(name)
        if not callable(function):
            own = (
                k
                for k, v in vars(module).items()
                if inspect.isfunction(v) and v.__module__ == module.__name__
            )
            known = ", ".join(key for key in own if not key.startswith("_")) or "none"
            raise InputError(f"{printable(str(path))}: there is no function {quote(name)}; it has {known}")
        _, file, line = _definition(function)
        return PythonStep(function, name, file or printable(str(path)), line or 1, path)
