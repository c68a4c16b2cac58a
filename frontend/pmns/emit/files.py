"""Writing the output."""

import os
import platform
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from pmns.base.errors import InputError
from pmns.base.generated import is_generated
from pmns.base.inputs import Input, require_spared
from pmns.ir.targets import Target


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Holds back Ctrl-C and its like until the block ends."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM, signal.SIGHUP))
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _stage(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())  # Some file systems report a full disk only now.


def _install(staging: Path, directory: Path, names: Collection[str]) -> None:
    """An object with another build's header would corrupt memory, so a failure undoes each move."""
    earlier = Path(tempfile.mkdtemp(dir=staging))
    for name in names:
        if os.path.lexists(directory / name):
            (earlier / name).parent.mkdir(parents=True, exist_ok=True)
            try:
                os.link(directory / name, earlier / name, follow_symlinks=False)
            except OSError:
                shutil.copy2(directory / name, earlier / name, follow_symlinks=False)
    with _uninterrupted():
        try:
            for name in names:
                (staging / name).replace(directory / name)
        except OSError:
            for name in (name for name in names if not (staging / name).exists()):
                if os.path.lexists(earlier / name):
                    (earlier / name).replace(directory / name)
                else:
                    (directory / name).unlink()
            raise


def write_all(directory: Path, files: Mapping[str, bytes], inputs: Iterable[Input] = ()) -> None:
    """Writes every file aside before it replaces any, so that a failure leaves the directory as it was."""
    require_spared(directory, files, inputs)
    folders = {directory, *(parent for name in files for parent in (directory / name).parents)}
    created = sorted((path for path in folders if not os.path.lexists(path)), key=lambda p: -len(p.parts))
    try:
        for folder in {directory, *((directory / name).parent for name in files)}:
            folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=directory, prefix=".pmns-") as staging:
            for name, content in files.items():
                if (directory / name).is_dir():
                    raise InputError(f"cannot write {directory / name}: it is a directory")
                if (
                    name.endswith((".c", ".v"))
                    and (directory / name).is_file()
                    and not is_generated(directory / name)
                ):
                    raise InputError(f"{directory / name} is not a file of pmns: choose another --name or -o")
                _stage(Path(staging, name), content)
            _install(Path(staging), directory, files)
        created = []
    except OSError as error:
        raise InputError(f"cannot write to {directory}: {error.strerror}") from None
    finally:
        for path in created:
            with suppress(OSError):
                path.rmdir()


def shared_library(code: bytes, target: Target) -> bytes:
    native = target.architecture == platform.machine()
    linkers = ["ld"] * native + [f"{target.architecture}-linux-gnu-ld", "ld.lld", "ld.lld-19"]
    linker = next(filter(None, map(shutil.which, linkers)), None)
    if linker is None:
        raise InputError(f"--emit so needs a linker for {target.architecture}: one of {', '.join(linkers)}")
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "kernel.o").write_bytes(code)
        command = [linker, "-shared", "--eh-frame-hdr", "-z", "text", "kernel.o", "-o", "kernel.so"]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)
        if done.returncode:
            raise InputError(f"--emit so: {linker} failed: {done.stderr.strip()}")
        return Path(scratch, "kernel.so").read_bytes()
