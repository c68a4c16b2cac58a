"""The libraries that we race, and where they are kept."""

import ctypes
import hashlib
import inspect
import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pmns.base import machine
from pmns.base.errors import InputError
from pmns.base.textfile import quote
from pmns.bench import drivers, recipes
from pmns.bench.drivers import Driver
from pmns.representations.cache import root


@dataclass(frozen=True)
class Peer:
    name: str
    source: str
    """Its driver, in c/ or rust/."""
    package: str
    jobs: tuple[str, ...]
    """What it may serve, given the right prime or curve."""
    constant_time: bool
    """Of its scalar multiplication and its powers."""
    version: str = ""
    recipe: Callable[[recipes.Job], None] | None = None
    link: str = ""
    """For one of the system's libraries, which has neither a recipe nor a version of our choosing."""

    @property
    def home(self) -> Path:
        """Named for all that the build depends on, since code tuned to another CPU may not even run."""
        assert self.recipe is not None
        shared = "rust/driver.rs" if self.source.startswith("rust") else "c/driver.h"
        texts = [(recipes.SOURCES / name).read_text() for name in (self.source, shared)]
        texts += [inspect.getsource(self.recipe), *recipes.SHARED, *recipes.FIXED_FIELDS, machine.identity()]
        digest = hashlib.sha256("\0".join(texts).encode()).hexdigest()[:12]
        return root().absolute() / "peers" / f"{self.name.lower()}-{self.version}-{digest}"

    def drivers(self) -> list[Driver]:
        """One for each build of it; none if it is not installed."""
        if self.recipe is None:
            found = drivers.compiled(self.source, self.link)
            return [found] if found else []
        # FLINT brings a GMP of its own, which must not take the place of the system's.
        isolated = (self.home / "lib").is_dir()
        return [drivers.load(path, isolated) for path in sorted(self.home.glob("*.so"))]

    @property
    def remedy(self) -> str:
        if self.recipe is None:
            return f"install the system's package {self.package}"
        return f"run `pmns bench --install --peers {self.name.lower()}`"

    def describe(self) -> str | None:
        """What is installed, if anything."""
        found = self.drivers()
        if found and found[0].has("version"):
            return f"{self.package} {found[0].call('version', returns=ctypes.c_char_p).decode()}"
        return f"{self.package} {self.version}" if found else None

    def install(self, say: Callable[[str], None]) -> None:
        """Does nothing if it is there. A build that fails or is interrupted leaves nothing."""
        if self.recipe is None or self.drivers():
            return
        home = self.home
        try:
            home.parent.mkdir(parents=True, exist_ok=True)
            with (
                tempfile.TemporaryDirectory(prefix="pmns-peer-") as scratch,
                tempfile.TemporaryDirectory(dir=home.parent, prefix=".") as staging,
            ):
                (built := Path(staging, "peer")).mkdir()
                self.recipe(recipes.Job(self.version, Path(scratch), built, say))
                if not self.drivers():  # Another process may have been quicker.
                    shutil.rmtree(home, ignore_errors=True)
                    built.rename(home)
        except (InputError, OSError) as error:
            raise InputError(f"cannot install {self.name}: {error}") from None


_BOTH = ("product", "scalarmult")
PEERS = (
    Peer("OpenSSL", "c/openssl.c", "libssl-dev", (*_BOTH, "x25519"), True, link="-lcrypto"),
    Peer("GMP", "c/gmp.c", "libgmp-dev", ("product", "modular power"), False, link="-lgmp"),
    Peer("Botan", "c/botan.cpp", "botan-src", _BOTH, True, "0.31300.1", recipes.botan),
    Peer("blst", "c/blst.c", "blst", _BOTH, True, "0.3.17", recipes.blst),
    # Even its mulCT indexes a table by the scalar's digits.
    Peer("mcl", "c/mcl.cpp", "mcl_rust", _BOTH, False, "1.2.0", recipes.mcl),
    Peer("ark-ff", "rust/ark-ff.rs", "ark-ff", _BOTH, False, "0.6.0", recipes.ark_ff),
    Peer("jubjub", "rust/jubjub.rs", "jubjub", _BOTH, True, "0.11.1", recipes.jubjub),
    Peer("FLINT", "c/flint.c", "libflint", ("product", "extension"), False, "3.5.0", recipes.flint),
)


def named(names: Sequence[str] | None) -> tuple[Peer, ...]:
    """All of them for None."""
    if names is None:
        return PEERS
    known = {peer.name.lower(): peer for peer in PEERS}
    for name in names:
        if name.lower() not in known:
            raise InputError(f"--peers must be among {', '.join(known)}, not {quote(name)}")
    return tuple(peer for key, peer in known.items() if key in map(str.lower, names))
