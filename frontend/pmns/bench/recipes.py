"""How each peer is fetched and built, in its best configuration for this CPU.

A recipe works in a scratch directory and leaves one driver or more, as `*.so`, in the peer's own.
"""

import json
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from pmns import curves
from pmns.base.errors import InputError

SOURCES = Path(__file__).parent
FIXED_FIELDS = (
    "brainpoolP256r1",
    "brainpoolP384r1",
    "brainpoolP512r1",
    "JubJub",
    "BLS12-381",
    "BN254",
    "BN-462",
)
"""For the libraries that must know a prime when they are compiled."""
NATIVE = "-march=native" if platform.machine() == "x86_64" else "-mcpu=native"
SHARED = ("-O3", NATIVE, "-fPIC", "-shared", "-fno-semantic-interposition", "-fno-plt", "-Wl,-Bsymbolic")
CLANG = ("clang++", *(f"clang++-{version}" for version in range(25, 16, -1)))

RUST_MANIFEST = """\
[package]
name = "driver"
edition = "2021"
[lib]
path = "lib.rs"
crate-type = ["cdylib"]
[workspace]
[features]
# ark-ff's derive macro looks for this feature in the crate that uses it.
default = ["asm"]
asm = []
[profile.release]
lto = "fat"
codegen-units = 1
panic = "abort"
[dependencies]
"""


@dataclass(frozen=True)
class Job:
    version: str
    scratch: Path
    home: Path
    say: Callable[[str], None]

    def run(self, *command: str | Path, directory: Path | None = None, **environment: str) -> str:
        """At low priority. Returns the standard output."""
        program = str(command[0])
        if shutil.which(program) is None:
            raise InputError(f"it needs {program}, which is not on the PATH")
        done = subprocess.run(
            ["nice", *command],
            cwd=directory or self.scratch,
            env={**os.environ, **environment},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
        if done.returncode:
            last = (done.stderr or done.stdout).strip().splitlines()[-30:]
            raise InputError("\n".join([f"{program} failed:", *last]))
        return done.stdout


def _package(job: Job, crates: Mapping[str, str], features: Mapping[str, list[str]]) -> None:
    lines = (
        f'{name} = {{ version = "={version}", features = {json.dumps(features.get(name, []))} }}\n'
        for name, version in crates.items()
    )
    (job.scratch / "Cargo.toml").write_text(RUST_MANIFEST + "".join(lines))
    (job.scratch / "lib.rs").touch()


def _crate_source(job: Job, name: str) -> Path:
    """Of a crate that wraps a C or C++ library. Its own build script would not tune it to this CPU."""
    job.say(f"fetching the crate {name} {job.version}")
    _package(job, {name: job.version}, {})
    packages = json.loads(job.run("cargo", "metadata", "--format-version=1"))["packages"]
    return next(Path(package["manifest_path"]).parent for package in packages if package["name"] == name)


def _build_rust(job: Job, source: str) -> None:
    job.say("building with cargo")
    shutil.copyfile(SOURCES / "rust" / source, job.scratch / "lib.rs")
    shutil.copyfile(SOURCES / "rust/driver.rs", job.scratch / "driver.rs")
    command = "cargo", "build", "--release", "--jobs=1", "--target-dir=target"
    job.run(*command, CARGO_ENCODED_RUSTFLAGS="-Ctarget-cpu=native")
    shutil.copy(job.scratch / "target/release/libdriver.so", job.home / "rustc.so")


def _compilers() -> dict[str, str]:
    """Those that are here, by the names that Botan has for them."""
    found = {"clang": next(filter(shutil.which, CLANG), ""), "gcc": "g++"}
    return {kind: program for kind, program in found.items() if shutil.which(program)} or {"gcc": "g++"}


def _primes() -> list[int]:
    return [curves.find(name).p for name in FIXED_FIELDS]


def ark_ff(job: Job) -> None:
    with_assembly = ("ark-ff", "ark-bls12-381", "ark-ed-on-bls12-381")
    crates = dict.fromkeys((*with_assembly, "ark-ec", "ark-std"), job.version)
    _package(job, crates, {name: ["asm"] for name in with_assembly})
    fields = (
        f'F{i} {-(-p.bit_length() // 64)} "{p}" "{next(g for g in count(2) if pow(g, p // 2, p) != 1)}"\n'
        for i, p in enumerate(_primes())
    )
    (job.scratch / "fields.inc").write_text(f"fields! {{\n{''.join(fields)}}}\n")
    _build_rust(job, "ark-ff.rs")


def jubjub(job: Job) -> None:
    _package(job, {"jubjub": job.version, "bls12_381": "0.9.2"}, {})
    _build_rust(job, "jubjub.rs")


def blst(job: Job) -> None:
    source = _crate_source(job, "blst") / "blst"
    job.say("building")
    # As its own build does. It takes the ADX assembly if the compiler defines __ADX__.
    flags = ["-fno-builtin", *(["-mno-avx"] if platform.machine() == "x86_64" else [])]
    inputs = SOURCES / "c/blst.c", source / "src/server.c", source / "build/assembly.S"
    job.run("cc", *SHARED, *flags, f"-I{source}/bindings", *inputs, "-o", job.home / "cc.so")


def mcl(job: Job) -> None:
    if platform.machine() != "x86_64":
        raise InputError("only its x86-64 assembly is set up here")
    source = _crate_source(job, "mcl_rust") / "mcl"
    compiler = next(iter(_compilers().values()))
    common = ["-DNDEBUG", "-DMCL_USE_LLVM=1", "-fno-stack-protector", f"-I{source}/include"]
    inputs = SOURCES / "c/mcl.cpp", source / "src/fp.cpp", source / "src/asm/bint-x64-amd64.S"
    # Where its JIT does not serve, it has assembly for any x86-64, and the LLVM IR that it was made from.
    generic = source / "src/asm/x86-64.S"
    tuned = source / "src/base64.ll" if compiler in CLANG else generic
    job.say("building its AVX-512 code")
    vector = "-O3", "-fPIC", "-mavx512f", "-mavx512ifma", "-c", source / "src/msm_avx.cpp"
    job.run(compiler, *common, *vector, "-o", "msm.o")
    # Only the first size has the AVX-512 code, and only the second holds every brainpool curve.
    for fp, fr, more in ((384, 256, [generic, job.scratch / "msm.o"]), (512, 512, [tuned])):
        job.say(f"building for {fp} bits")
        sizes = f"-DMCL_FP_BIT={fp}", f"-DMCL_FR_BIT={fr}"
        job.run(compiler, *SHARED, *common, *sizes, *inputs, *more, "-o", job.home / f"{fp}.so")


def botan(job: Job) -> None:
    (archive,) = (_crate_source(job, "botan-src") / "vendor").glob("Botan-*.tar.xz")
    job.run("tar", "-xf", archive)
    source = job.scratch / archive.name.removesuffix(".tar.xz")
    (job.scratch / "fields.inc").write_text("".join(f'FIELD("{p:X}")\n' for p in _primes()))
    modules = ("brainpool256r1", "brainpool384r1", "brainpool512r1", "secp256r1")
    # Its arithmetic is C++ templates, and which compiler does better with them depends on the curve.
    for kind, compiler in _compilers().items():
        job.say(f"building with {compiler}")
        options = [
            f"--cc={kind}",
            f"--cc-bin={compiler}",
            f"--with-build-dir={kind}",
            f"--enable-modules={','.join(f'pcurves_{name}' for name in modules)}",
            f"--extra-cxxflags={NATIVE} -fPIC -fno-semantic-interposition",
            "--minimized-build",
            "--build-targets=static",
            "--without-documentation",
            "--without-stack-protector",
        ]
        job.run(sys.executable, "configure.py", *options, directory=source)
        job.run("make", "-j1", "-f", f"{kind}/Makefile", "libs", directory=source)
        includes = [f"-I{source / kind}/build/include/{part}" for part in ("public", "internal")]
        inputs = SOURCES / "c/botan.cpp", source / kind / "libbotan-3.a"
        job.run(compiler, "-std=c++20", *SHARED, "-I.", *includes, *inputs, "-o", job.home / f"{kind}.so")


def flint(job: Job) -> None:
    job.say(f"fetching libflint {job.version} from conda-forge")
    prefix = job.scratch / "prefix"
    channel = "--override-channels", "--channel=conda-forge"
    job.run("micromamba", "create", "--yes", "--prefix", prefix, *channel, f"libflint={job.version}")
    (job.home / "lib").mkdir()
    for name in ("flint", "gmp", "mpfr"):
        (library,) = (path for path in prefix.glob(f"lib/lib{name}.so.*") if len(path.suffixes) == 2)
        shutil.copy(library, job.home / "lib")
    search = f"-I{prefix}/include", f"-L{prefix}/lib", "-Wl,-rpath,$ORIGIN/lib"
    job.run("cc", *SHARED, SOURCES / "c/flint.c", *search, "-lflint", "-o", job.home / "cc.so")
