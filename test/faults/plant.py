"""Plants the faults of faults.toml one at a time, and reports the lit test that catches each.

The sources and the built compiler stay as they are. A changed copy of one file is compiled and linked with
the other objects of the build, into a library in a scratch directory. The tests of values run first, and lit
stops at the first failure. The exit status is 1 if a fault survives.
"""

import argparse
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
ROOT = TESTS.parent
PROGRAMS = Path("_mlir/_mlir_libs")
LIBRARY = "libPMNS.so"
PATIENCE = 600
"""Seconds for one run of lit. A fault that makes a test hang is no verdict."""


@dataclass(frozen=True)
class Fault:
    name: str
    file: str
    right: str
    wrong: str
    near: list[str]

    def source(self) -> str:
        text = (ROOT / self.file).read_text()
        if (count := text.count(self.right)) != 1:
            raise ValueError(f"{self.name}: {self.file} has `{self.right}` {count} times, not once")
        return text.replace(self.right, self.wrong)


def faults() -> list[Fault]:
    listed = tomllib.loads(Path(__file__).with_name("faults.toml").read_text())
    return [Fault(name, **fields) for name, fields in listed.items()]


def ninja(build: Path, *arguments: str) -> str:
    return subprocess.run(
        ["ninja", *arguments], cwd=build, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def build_with(fault: Fault, build: Path, scratch: Path) -> None:
    """Leaves a pmns-opt with the fault in `scratch`, by the build's own commands."""

    def rerun(target: str, changes: dict[str, Path], extra: str = "") -> None:
        command = ninja(build, "-t", "commands", "-s", target).strip()
        if missing := [old for old in changes if old not in command]:
            raise ValueError(f"the command for {target} does not name {missing[0]}")
        pattern = "|".join(map(re.escape, changes))
        changed = re.sub(pattern, lambda old: shlex.quote(str(changes[old[0]])), command)
        subprocess.run(changed + extra, shell=True, cwd=build, check=True)

    original = ROOT / fault.file
    built = f"lib/CMakeFiles/PMNS.dir/{original.relative_to(ROOT / 'lib')}.o"
    # A path that is the same in every run lets a compiler's cache keep the object.
    copy = build / "faults" / f"{fault.name}.cpp"
    copy.parent.mkdir(exist_ok=True)
    copy.write_text(fault.source())
    compiled, library = scratch / "fault.o", str(PROGRAMS / LIBRARY)
    beside = f" -iquote {shlex.quote(str(original.parent))}"
    rerun(built, {built: compiled, shlex.quote(str(original)): copy}, beside)
    rerun(library, {built: compiled, library: scratch / LIBRARY})
    shutil.copy(build / PROGRAMS / "pmns-opt", scratch)  # It loads the library that lies beside it.


def first_failure(tests: list[Path], build: Path, programs: Path, scratch: Path) -> str | None:
    lit = [sys.executable, "-c", "from lit.main import main; main()"]
    places = [f"-Dbuild={build}", f"-Dprograms={programs}", f"-Doutput={scratch / 'output'}"]
    command = [*lit, *places, "--max-failures=1", "--order=lexical", *map(str, tests)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    failed = re.search(r"^FAIL: pmns :: (\S+)", done.stdout, re.MULTILINE)
    if done.returncode and not failed:
        raise ValueError(f"lit could not run:\n{done.stdout}{done.stderr}")
    return failed[1] if failed else None


def all_tests() -> list[Path]:
    return sorted(path for path in TESTS.rglob("*.mlir") if not path.is_relative_to(TESTS / "released"))


def runs_values(test: Path) -> bool:
    return test.is_relative_to(TESTS / "Runner") or "--interpret" in test.read_text()


def catcher(fault: Fault, build: Path, scratch: Path) -> str | None:
    build_with(fault, build, scratch)
    rounds: dict[tuple[bool, bool], list[Path]] = {}
    for test in all_tests():
        near = any(test.is_relative_to(TESTS / path) for path in fault.near)
        rounds.setdefault((not runs_values(test), not near), []).append(test)
    for _, tests in sorted(rounds.items()):
        if found := first_failure(tests, build, scratch, scratch):
            if first_failure([TESTS / found], build, build / PROGRAMS, scratch):
                raise ValueError(f"{found} fails with no fault planted")
            return found
    return None


def main() -> int:
    known = {fault.name: fault for fault in faults()}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="FAULT", help="by default, all")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="a build directory of Ninja's")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in known]:
        parser.error(f"faults.toml has no {unknown[0]}")
    build, survivors = options.build.resolve(), 0
    try:
        ninja(build, "pmns-opt", "_pmns")
        for name in options.names or known:
            with tempfile.TemporaryDirectory() as scratch:
                found = catcher(known[name], build, Path(scratch))
            kind = found and ("values" if runs_values(TESTS / found) else "structure")
            print(f"{name}: {f'{found} ({kind})' if found else 'SURVIVES'}", flush=True)
            survivors += not found
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        parser.exit(2, f"{parser.prog}: error: {error}\n")
    return int(survivors > 0)


if __name__ == "__main__":
    sys.exit(main())
