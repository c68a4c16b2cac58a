"""The libraries that we race, and where they are kept."""

import ctypes
import importlib
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pmns.base import machine
from pmns.base.errors import InputError
from pmns.base.textfile import quote
from pmns.bench import drivers, recipes
from pmns.bench.drivers import Driver
from pmns.ir import targets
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
    held: bool = False
    """Whether this is its build without AVX-512, on a CPU that has it."""
    answers: tuple[tuple[str, int], ...] = ()
    """For the model: what the functions return, on good operands, whose results its code branches on."""
    more_sources: tuple[str, ...] = ()
    """Further files of its driver."""

    @property
    def label(self) -> str:
        return self.name + " (AVX2)" * self.held

    @property
    def may_use_avx512(self) -> bool:
        """The system's libraries have no AVX-512 code for what they do here."""
        return self.recipe is not None and not self.held and targets.AVX512 in targets.runnable()

    def _directory(self, *texts: str) -> Path:
        """Named for all that its content depends on, since code tuned to another CPU may not even run."""
        digest = recipes.digest(*texts, machine.identity(), str(self.held))
        return root().absolute() / "peers" / f"{self.name.lower()}-{self.version}-{digest}"

    @property
    def home(self) -> Path:
        assert self.recipe is not None
        shared = ["rust/driver.rs", "rust/clock.rs"] if self.source.startswith("rust") else ["c/driver.h"]
        if "pairing" in self.jobs:
            shared.append("rust/ark-pairing.rs" if self.source.startswith("rust") else "c/pairing.h")
        shared += ["c/ecdsa.h"] * ("ecdsa" in self.jobs)
        texts = [(recipes.SOURCES / name).read_text() for name in (self.source, *self.more_sources, *shared)]
        options = *recipes.OPTIMISED, *recipes.SHARED, *recipes.FIXED_FIELDS
        return self._directory(*texts, recipes.text_of(self.recipe), *options)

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
        return f"run `pmns bench --install --peers {self.name.lower()}{' --target avx2' * self.held}`"

    def describe(self) -> str | None:
        """What is installed, if anything."""
        found = self.drivers()
        if found and found[0].has("version"):
            return f"{self.package} {found[0].call('version', returns=ctypes.c_char_p).decode()}"
        return f"{self.package} {self.version}" if found else None

    def install(self, say: Callable[[str], None]) -> None:
        """Does nothing if it is there. A build that fails or is interrupted leaves no driver."""
        if self.recipe is None or self.drivers():
            return
        try:
            with (
                tempfile.TemporaryDirectory(prefix="pmns-peer-") as scratch,
                recipes.staged(self.home) as home,
            ):
                self.recipe(recipes.Job(self.version, Path(scratch), home, self._directory(), self.held, say))
        except (InputError, OSError) as error:
            raise InputError(f"cannot install {self.name}: {error}") from None


class Module(Peer):
    """A package of Python's, which needs no driver."""

    def drivers(self) -> list[Driver]:
        return []

    def describe(self) -> str | None:
        return f"{self.package} {importlib.import_module(self.package).__version__}"


def _transforms(name: str, package: str, version: str, recipe: Callable[[recipes.Job], None]) -> Peer:
    source = f"rust/{name.lower()}.rs"
    return Peer(name, source, package, ("ntt",), False, version, recipe, more_sources=("rust/ntt.rs",))


_BOTH = ("product", "scalarmult")
_ECDSA = (*_BOTH, "ecdsa")
_PAIRING = (*_BOTH, "pairing")
_BLST_ANSWERS = (("vec_is_zero_16x", 0), ("check_mod_256", 1), ("vec_is_equal_16x", 1))
"""No point is at infinity, a scalar is below the order, and an inverse passes its check."""
PEERS = (
    Peer("aws-lc", "c/aws-lc.c", "aws-lc-sys", (*_ECDSA, "x25519"), True, "0.48.0", recipes.aws_lc),
    Peer(
        "libsecp256k1",
        "c/secp256k1.c",
        "secp256k1-sys",
        _ECDSA,
        True,
        "0.14.1",
        recipes.secp256k1,
        more_sources=("c/secp256k1-ecdsa.c",),
    ),
    Peer(
        "dalek", "rust/dalek.rs", "curve25519-dalek", ("scalarmult", "x25519"), True, "5.1.0", recipes.dalek
    ),
    Peer("OpenSSL", "c/openssl.c", "libssl-dev", (*_ECDSA, "x25519"), True, link="-lcrypto"),
    Peer("GMP", "c/gmp.c", "libgmp-dev", ("product", "modular power"), False, link="-lgmp"),
    Peer("Botan", "c/botan.cpp", "botan-src", _ECDSA, True, "0.31300.1", recipes.botan),
    Peer(
        "blst",
        "c/blst.c",
        "blst",
        (*_PAIRING, "msm"),
        True,
        "0.3.17",
        recipes.blst,
        answers=_BLST_ANSWERS,
        more_sources=("c/blst-msm.c",),
    ),
    # Even its mulCT indexes a table by the scalar's digits.
    Peer("mcl", "c/mcl.cpp", "mcl_rust", _PAIRING, False, "1.2.0", recipes.mcl),
    Peer("ark-ff", "rust/ark-ff.rs", "ark-ff", _PAIRING, False, "0.6.0", recipes.ark_ff),
    Peer("jubjub", "rust/jubjub.rs", "jubjub", _BOTH, True, "0.11.1", recipes.jubjub),
    Peer(
        "fiat-crypto", "rust/fiat-crypto.rs", "fiat-crypto", ("product",), True, "0.3.0", recipes.fiat_crypto
    ),
    Peer("FLINT", "c/flint.c", "libflint", ("product", "extension"), False, "3.5.0", recipes.flint),
    _transforms("ark-poly", "ark-poly", "0.6.0", recipes.ark_poly),
    _transforms("Plonky3", "p3-dft", "0.9.0-rc.2", recipes.plonky3),
    Module("NumPy", "", "numpy", ("batch",), False),
)
_DIVIDING = {
    "OpenSSL": {"BN_mod_mul": "c/openssl-plain.c"},
    "GMP": {"mpn_tdiv_qr": "c/gmp-mpn.c", "mpz_mod": "c/gmp-mpz.c"},
}
"""Products that reduce by a division. They never win, but a paper's tables have them."""


def named(names: Sequence[str] | None) -> tuple[Peer, ...]:
    """All of them for None."""
    if names is None:
        return PEERS
    known = {peer.name.lower(): peer for peer in PEERS}
    for name in names:
        if name.lower() not in known:
            raise InputError(f"--peers must be among {', '.join(known)}, not {quote(name)}")
    return tuple(peer for key, peer in known.items() if key in map(str.lower, names))


def for_paper(names: Sequence[str] | None) -> list[Peer]:
    """By default those of its tables. Each is followed by its products with a division."""
    found = []
    for peer in named([*_DIVIDING] if names is None else names):
        found.append(peer)
        for function, source in _DIVIDING.get(peer.name, {}).items():
            found.append(replace(peer, name=f"{peer.name} {function}", source=source, jobs=("product",)))
    return found


def for_targets(chosen: Sequence[Peer], names: Sequence[str]) -> list[Peer]:
    """On a CPU with AVX-512, a target without it is set against builds without it. C is never one."""
    paths = (targets.paths("native" if targets.paths(name)[0].is_source else name) for name in names)
    raced = [runs[-1] for each in paths if (runs := [t for t in each if t in targets.runnable()])]
    levels = sorted({targets.AVX512.flags <= target.flags for target in raced or targets.runnable()[-1:]})
    builds = (replace(peer, held=peer.may_use_avx512 and not wide) for peer in chosen for wide in levels)
    return list(dict.fromkeys(builds))
