"""How each peer is fetched and built, in its best configuration for this CPU.

A recipe works in a scratch directory and leaves one driver or more, as `*.so`, in the peer's own. What takes
long and does not depend on the driver is kept apart, so that a new driver does not rebuild the library.
"""

import hashlib
import inspect
import json
import os
import platform
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from pmns import curves
from pmns.base.errors import InputError
from pmns.base.programs import captured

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
OPTIMISED = ("-O3", "-fPIC", "-fno-semantic-interposition", "-fno-plt")
SHARED = ("-shared", "-Wl,-Bsymbolic")
CLANG = ("clang++", *(f"clang++-{version}" for version in range(25, 16, -1)))
MODELLED = "driver.o"
"""A recipe that leaves this object, which holds a driver and its library, has its cycles modelled too."""
MODELLED_AVX512 = "avx512.o"
"""Likewise, for a library that has other code for AVX-512."""
RUST_X86 = "x86_64-unknown-linux-gnu"
S2N_BIGNUM = "third_party/s2n-bignum/s2n-bignum-imported"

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


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:12]


def text_of(function: Callable[..., object]) -> str:
    """Its source, and that of the functions of its module that it names."""
    named = (function.__globals__.get(name) for name in function.__code__.co_names)
    helpers = [each for each in named if inspect.isfunction(each) and each.__module__ == function.__module__]
    return "".join([inspect.getsource(function), *map(text_of, helpers)])


@contextmanager
def staged(directory: Path) -> Iterator[Path]:
    """An empty directory, which becomes `directory` unless the work fails or another process was quicker."""
    directory.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=directory.parent, prefix=".") as staging:
        (built := Path(staging, "built")).mkdir()
        yield built
        if not any(directory.glob("*")):
            built.rename(directory)


@dataclass(frozen=True)
class Job:
    version: str
    scratch: Path
    home: Path
    store: Path
    """For what outlasts a driver. It is named for the version and the CPU."""
    held: bool
    """Whether to leave this CPU's AVX-512 unused."""
    say: Callable[[str], None]

    @property
    def tuning(self) -> list[str]:
        return [NATIVE, *["-mno-avx512f"] * self.held]

    @property
    def flags(self) -> list[str]:
        return [*OPTIMISED, *self.tuning]

    def kept(self, build: Callable[..., None], *arguments: str) -> Path:
        """The home that `build(job, *arguments)` filled, now or for an earlier driver."""
        home = self.store / digest(inspect.getsource(build), *arguments, *self.flags)
        if not home.is_dir():
            with staged(home) as built:
                build(replace(self, home=built), *arguments)
        return home

    def run(self, *command: str | Path, directory: Path | None = None, **environment: str) -> str:
        """At low priority. Returns the standard output."""
        program = str(command[0])
        if shutil.which(program) is None:
            raise InputError(f"it needs {program}, which is not on the PATH")
        done = captured(["nice", *command], directory or self.scratch, {**os.environ, **environment})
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


def _build_rust(job: Job, source: str, cpu: str = "native") -> None:
    job.say("building with cargo")
    shutil.copyfile(SOURCES / "rust" / source, job.scratch / "lib.rs")
    for shared in ("clock.rs", "driver.rs"):
        shutil.copyfile(SOURCES / "rust" / shared, job.scratch / shared)
    flags = "\x1f".join([f"-Ctarget-cpu={cpu}", *["-Ctarget-feature=-avx512f"] * job.held])
    command = "cargo", "build", "--release", "--jobs=1", f"--target-dir={job.store}/cargo"
    job.run(*command, CARGO_ENCODED_RUSTFLAGS=flags)
    shutil.copy(job.store / "cargo/release/libdriver.so", job.home / f"{cpu}.so")


def _compilers() -> dict[str, str]:
    """Those for C++ that are here, by the names that Botan has for them."""
    found = {"clang": next(filter(shutil.which, CLANG), ""), "gcc": "g++"}
    return {kind: program for kind, program in found.items() if shutil.which(program)} or {"gcc": "g++"}


def _c_compilers() -> dict[str, str]:
    return {
        kind: program.replace("clang++", "clang").replace("g++", "gcc")
        for kind, program in _compilers().items()
    }


def _require_x86() -> None:
    if platform.machine() != "x86_64":
        raise InputError("only its x86-64 assembly is set up here")


def _primes() -> list[int]:
    return [curves.find(name).p for name in FIXED_FIELDS]


def ark_ff(job: Job) -> None:
    with_assembly = ("ark-ff", "ark-bls12-381", "ark-bls12-377", "ark-bn254", "ark-ed-on-bls12-381")
    crates = dict.fromkeys((*with_assembly, "ark-ec", "ark-std"), job.version)
    _package(job, crates, {name: ["asm"] for name in with_assembly})
    fields = (
        f'F{i} {-(-p.bit_length() // 64)} "{p}" "{next(g for g in count(2) if pow(g, p // 2, p) != 1)}"\n'
        for i, p in enumerate(_primes())
    )
    (job.scratch / "fields.inc").write_text(f"fields! {{\n{''.join(fields)}}}\n")
    shutil.copy(SOURCES / "rust/ark-pairing.rs", job.scratch)
    _build_rust(job, "ark-ff.rs")


def ark_poly(job: Job) -> None:
    with_assembly = ("ark-ff", "ark-bls12-381")
    crates = dict.fromkeys((*with_assembly, "ark-poly"), job.version)
    _package(job, crates, {name: ["asm"] for name in with_assembly})
    shutil.copy(SOURCES / "rust/ntt.rs", job.scratch)
    _build_rust(job, "ark-poly.rs")


def plonky3(job: Job) -> None:
    """It picks its vectors when it is compiled, so the model needs a build of its own for AVX-512."""
    crates = "p3-baby-bear", "p3-dft", "p3-field", "p3-monty-31", "p3-util"
    _package(job, dict.fromkeys(crates, job.version), {})
    shutil.copy(SOURCES / "rust/ntt.rs", job.scratch)
    _build_rust(job, "plonky3.rs")
    if platform.machine() == "x86_64":
        job.say("building for the model")
        # With a target named, build scripts do not get the flags, and can still run here.
        options = "--release", "--jobs=1", f"--target={RUST_X86}", f"--target-dir={job.store}/cargo"
        emit = f"--emit=obj={job.scratch}/whole.o"
        job.run("cargo", "rustc", *options, "--", emit, CARGO_ENCODED_RUSTFLAGS="-Ctarget-cpu=x86-64-v4")
        pruned = "-r", "-nostdlib", "-Wl,--gc-sections,--strip-debug,--entry=modelled_ntt"
        job.run("cc", *pruned, "whole.o", "-o", job.home / MODELLED_AVX512)


def jubjub(job: Job) -> None:
    _package(job, {"jubjub": job.version, "bls12_381": "0.9.2"}, {})
    _build_rust(job, "jubjub.rs")


def dalek(job: Job) -> None:
    """Its build script takes the IFMA back end if the flags have IFMA, and otherwise the one for AVX2."""
    _package(job, {"curve25519-dalek": job.version}, {})
    _build_rust(job, "dalek.rs")
    if platform.machine() == "x86_64":  # Some of it runs faster untuned, and it still finds AVX2.
        _build_rust(job, "dalek.rs", "x86-64")


def _fiat_fields() -> str:
    """For rust/fiat-crypto.rs, whose macros cannot join a module's prefix to a function's name."""
    montgomery = {"p224": 28, "p384": 48, "p384_scalar": 48, "p434": 55, "curve25519_scalar": 32}
    montgomery |= {
        name + kind: 32 for name in ("p256", "secp256k1_montgomery", "sm2") for kind in ("", "_scalar")
    }
    unsaturated = {"curve25519": 32, "p448_solinas": 56, "p521": 66, "poly1305": 17}
    bare = {"curve25519_solinas": (4, 64, "curve25519"), "secp256k1_dettman": (5, 52, "secp256k1_montgomery")}
    prefixes = {"curve25519": "25519", "curve25519_scalar": "25519_scalar", "p448_solinas": "p448"}
    lines, elements = [], {}
    for module, length in (montgomery | unsaturated).items():
        if module in montgomery:
            macro, types = "montgomery", ["montgomery_domain", "non_montgomery_domain"]
            functions = "mul", "add", "opp", "from_bytes", "to_bytes", "to_montgomery", "from_montgomery"
        else:
            macro, types = "unsaturated", ["tight"]
            functions = "carry_mul", "add", "opp", "from_bytes", "to_bytes", "relax", "carry"
        suffixes = *(f"{each}_field_element" for each in types), *functions
        names = [f"fiat_{prefixes.get(module, module)}_{suffix}" for suffix in suffixes]
        elements[module] = names[0]
        lines.append(f"{macro}!({length} {' '.join(names)});")
    for module, (limbs, bits, sibling) in bare.items():
        elements[module] = f"[u64; {limbs}]"
        lines.append(f"bare!(fiat_{module}_mul {limbs} {bits} {elements[sibling]});")
    lines += (f"use fiat_crypto::{module}_64::*;" for module in elements)
    methods = ", ".join(f"methods::<{element}>" for element in elements.values())
    return "\n".join([*lines, f"const MODULES: &[Methods] = &[{methods}];"])


def fiat_crypto(job: Job) -> None:
    _package(job, {"fiat-crypto": job.version}, {})
    (job.scratch / "fields.inc").write_text(_fiat_fields())
    _build_rust(job, "fiat-crypto.rs")
    _build_rust(job, "fiat-crypto.rs", "x86-64" if platform.machine() == "x86_64" else "generic")


def _aws_lc_includes(source: str) -> list[str]:
    return [f"-I{source}", f"-I{source}/include", f"-I{source}/{S2N_BIGNUM}/include"]


def _aws_lc_assembly(job: Job, source: str) -> None:
    job.say("assembling")
    folders = "curve25519", "p256", "p384", "p521", "secp256k1"
    files = [path for folder in folders for path in Path(source, S2N_BIGNUM, "x86_att", folder).glob("*.S")]
    files += Path(source, "generated-src/linux-x86_64/crypto/fipsmodule").glob("*.S")
    job.run("cc", "-c", "-DS2N_BN_HIDE_SYMBOLS", *_aws_lc_includes(source), *files)
    job.run("ar", "rcs", job.home / "assembly.a", *(f"{path.stem}.o" for path in files))


def _aws_lc_module(job: Job, source: str, compiler: str) -> None:
    """The module that has all its curves, in sections, so that the linker can drop the rest of it."""
    job.say(f"building with {compiler}")
    flags = (
        "-DNDEBUG",
        "-DBORINGSSL_IMPLEMENTATION",
        "-fvisibility=hidden",
        "-ffunction-sections",
        "-fdata-sections",
    )
    inputs = (f"{source}/crypto/{name}.c" for name in ("fipsmodule/bcm", "fipsmodule/cpucap/cpucap"))
    job.run(compiler, "-c", *job.flags, *flags, *_aws_lc_includes(source), *inputs, directory=job.home)


def aws_lc(job: Job) -> None:
    _require_x86()
    source = str(_crate_source(job, "aws-lc-sys") / "aws-lc")
    assembly = job.kept(_aws_lc_assembly, source) / "assembly.a"
    support = "crypto", "mem", "thread_pthread", "err/err", "ec_extra/ec_brainpool"
    inputs = [SOURCES / "c/aws-lc.c", *(Path(source, f"crypto/{name}.c") for name in support)]
    (job.scratch / "exports").write_text("{ global: prepare_*; time_*; product_result; local: *; };")
    sections = "-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections,--version-script=exports,-z,defs"
    # Its destructor names this function, and calls it only if random numbers were drawn.
    unused = "-Wl,--defsym=jent_entropy_collector_free=0"
    # The tables of P-384 and P-521 are scanned in C, which the compilers vectorise differently.
    for kind, compiler in _c_compilers().items():
        objects = sorted(job.kept(_aws_lc_module, source, compiler).glob("*.o"))
        options = *job.flags, *SHARED, "-DNDEBUG", *sections, unused, *_aws_lc_includes(source)
        job.run(compiler, *options, *inputs, *objects, assembly, "-o", job.home / f"{kind}.so")


def secp256k1(job: Job) -> None:
    source = _crate_source(job, "secp256k1-sys") / "depend/secp256k1/src"
    # Its largest table for the generator, and the assembly that its own build takes and the crate's does not.
    options = ["-DCOMB_BLOCKS=43", "-DCOMB_TEETH=6", *["-DUSE_ASM_X86_64"] * (platform.machine() == "x86_64")]
    tables = source / "precomputed_ecmult.c", source / "precomputed_ecmult_gen.c"
    inputs = f"-I{source}", SOURCES / "c/secp256k1.c", SOURCES / "c/secp256k1-ecdsa.c", *tables
    for kind, compiler in _c_compilers().items():
        job.say(f"building with {compiler}")
        # With AVX-512, GCC 12 leaves too few registers for that assembly.
        held = replace(job, held=job.held or (kind == "gcc" and platform.machine() == "x86_64"))
        job.run(compiler, *held.flags, *SHARED, *options, *inputs, "-o", job.home / f"{kind}.so")


def blst(job: Job) -> None:
    source = _crate_source(job, "blst") / "blst"
    job.say("building")
    # As its own build does. It takes the ADX assembly if the compiler defines __ADX__.
    flags = ["-fno-builtin", *(["-mno-avx"] if platform.machine() == "x86_64" else [])]
    inputs = (
        SOURCES / "c/blst.c",
        SOURCES / "c/blst-msm.c",
        source / "src/server.c",
        source / "build/assembly.S",
    )
    # The model reads the same machine code that is timed.
    code = job.home / MODELLED
    job.run("cc", *job.flags, "-r", "-nostdlib", *flags, f"-I{source}/bindings", *inputs, "-o", code)
    job.run("cc", *SHARED, code, "-o", job.home / "cc.so")


def _objects(job: Job, compiler: str, *arguments: str) -> None:
    job.run(compiler, "-c", *arguments, directory=job.home)


def mcl(job: Job) -> None:
    _require_x86()
    source = _crate_source(job, "mcl_rust") / "mcl"
    compiler = next(iter(_compilers().values()))
    common = ["-DNDEBUG", "-DMCL_USE_LLVM=1", "-fno-stack-protector", f"-I{source}/include"]
    common += ["-DMCL_MSM=0"] * job.held
    # Where its JIT does not serve, it has assembly for any x86-64, and the LLVM IR that it was made from.
    generic = f"{source}/src/asm/x86-64.S"
    tuned = f"{source}/src/base64.ll" if compiler in CLANG else generic
    # Only the first size has the AVX-512 code, and only the second holds every brainpool curve and BN-462.
    for fp, fr, arithmetic in ((384, 256, generic), (512, 512, tuned)):
        job.say(f"building for {fp} bits")
        options = *job.flags, *common, f"-DMCL_FP_BIT={fp}", f"-DMCL_FR_BIT={fr}"
        inputs = f"{source}/src/fp.cpp", f"{source}/src/asm/bint-x64-amd64.S", arithmetic
        homes = [job.kept(_objects, compiler, *options, *inputs)]
        if fp == 384 and not job.held:
            vector = "-O3", "-fPIC", "-mavx512f", "-mavx512ifma", f"{source}/src/msm_avx.cpp"
            homes.append(job.kept(_objects, compiler, *common, *vector))
        objects = [path for home in homes for path in sorted(home.glob("*.o"))]
        job.run(compiler, *options, *SHARED, SOURCES / "c/mcl.cpp", *objects, "-o", job.home / f"{fp}.so")


def _botan_library(job: Job, kind: str, compiler: str) -> None:
    (archive,) = (_crate_source(job, "botan-src") / "vendor").glob("Botan-*.tar.xz")
    job.say(f"building with {compiler}")
    job.run("tar", "-xf", archive)
    source = job.scratch / archive.name.removesuffix(".tar.xz")
    modules = ("brainpool256r1", "brainpool384r1", "brainpool512r1", "secp256r1")
    options = [
        f"--cc={kind}",
        f"--cc-bin={compiler}",
        f"--with-build-dir={kind}",
        f"--enable-modules={','.join(f'pcurves_{name}' for name in modules)}",
        f"--extra-cxxflags={' '.join(job.tuning)} -fPIC -fno-semantic-interposition",
        "--minimized-build",
        "--build-targets=static",
        "--without-documentation",
        "--without-stack-protector",
    ]
    job.run(sys.executable, "configure.py", *options, directory=source)
    job.run("make", "-j1", "-f", f"{kind}/Makefile", "libs", directory=source)
    shutil.copytree(source / kind / "build/include", job.home / "include")
    shutil.copy(source / kind / "libbotan-3.a", job.home)


def botan(job: Job) -> None:
    (job.scratch / "fields.inc").write_text("".join(f'FIELD("{p:X}")\n' for p in _primes()))
    # Its arithmetic is C++ templates, and which compiler does better with them depends on the curve.
    for kind, compiler in _compilers().items():
        library = job.kept(_botan_library, kind, compiler)
        includes = "-I.", *(f"-I{library}/include/{part}" for part in ("public", "internal"))
        inputs = SOURCES / "c/botan.cpp", library / "libbotan-3.a"
        job.run(
            compiler, "-std=c++20", *job.flags, *SHARED, *includes, *inputs, "-o", job.home / f"{kind}.so"
        )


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
    job.run("cc", *job.flags, *SHARED, SOURCES / "c/flint.c", *search, "-lflint", "-o", job.home / "cc.so")
