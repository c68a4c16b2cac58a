"""cmake/fetch-bindings.sh, with the real apt on repositories in a temporary directory."""

import hashlib
import io
import os
import re
import shutil
import subprocess
import tarfile

import pytest
from harness import ROOT, run

pytestmark = pytest.mark.skipif(not all(map(shutil.which, ("apt-get", "gpg"))), reason="needs apt and gpg")

ARCHIVE = "llvm-toolchain-19_19.1.7.orig.tar.xz"
MEMBERS = ("mlir/python/ir.py", "mlir/lib/Bindings/Python/Pass.cpp", "mlir/LICENSE.TXT")


def archive(text):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:xz") as tar:
        for name in MEMBERS:
            member = tarfile.TarInfo(f"llvm/{name}")
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text))
    return content.getvalue()


def entry(content, name):
    return f" {hashlib.sha256(content).hexdigest()} {len(content)} {name}\n"


def publish(root, name, signer, suites, tarball):
    """A repository that has `tarball` as the package's source."""
    (root / name / "pool").mkdir(parents=True)
    (root / name / "pool" / ARCHIVE).write_bytes(tarball)
    sources = (
        "Package: llvm-toolchain-19\nBinary: llvm-19\nVersion: 1:19.1.7-3\nArchitecture: any\n"
        f"Directory: pool\nChecksums-Sha256:\n{entry(tarball, ARCHIVE)}"
    )
    indexes = {
        "main/source/Sources": sources.encode(),
        "main/binary-all/Packages": b"Package: a\nVersion: 1\n",
    }
    for suite in suites:
        place = root / name / "dists" / suite
        for path, content in indexes.items():
            (place / path).parent.mkdir(parents=True)
            (place / path).write_bytes(content)
        release = (
            f"Origin: {signer}\nSuite: oldstable\nCodename: bookworm\nDate: Sat, 01 Jan 2022 00:00:00 UTC\n"
            "Components: main\nArchitectures: all\nSHA256:\n"
        ) + "".join(entry(content, path) for path, content in indexes.items())
        signed = run("gpg", "--homedir", root / "gpg", "-u", signer, "--clearsign", input=release)
        (place / "InRelease").write_text(signed)


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """The script is the real one, but for the key and the digest that it trusts."""
    root, genuine = tmp_path_factory.mktemp("apt"), archive(b"Debian's")
    (root / "gpg").mkdir(mode=0o700)
    gpg = ["gpg", "--homedir", root / "gpg", "--batch"]
    for signer in ("Debian", "Vendor"):
        run(*gpg, "--passphrase=", "--quick-generate-key", signer, "ed25519")
        run(*gpg, "--output", root / f"{signer}.gpg", "--export", signer)
    publish(root, "debian", "Debian", ["bookworm", "oldstable"], genuine)
    publish(root, "a-vendor", "Vendor", ["bookworm"], genuine)
    publish(root, "changed", "Debian", ["bookworm"], archive(b"another"))
    run("gpgconf", "--homedir", root / "gpg", "--kill", "gpg-agent")
    script = (ROOT / "cmake/fetch-bindings.sh").read_text()
    for name, value in (("keyring", root / "Debian.gpg"), ("sha256", hashlib.sha256(genuine).hexdigest())):
        script, count = re.subn(f"(?m)^{name}=.*", f"{name}={value}", script)
        assert count == 1
    (root / "fetch.sh").write_text(script)
    return root


def line(name, suite="bookworm"):
    signer = "Vendor" if name == "a-vendor" else "Debian"
    return f"deb [arch=all signed-by=ROOT/{signer}.gpg] file:ROOT/{name} {suite} main\n"


def stanza(suites):
    fields = "Types: deb\nURIs: file:ROOT/debian\nComponents: main\nSigned-By: ROOT/Debian.gpg\n"
    return f"{fields}Suites: {suites}\n"


def fetch(world, machine, sources, *, updated=False):
    """On a machine whose whole apt configuration is these source files."""
    for folder in (
        "etc/apt/sources.list.d",
        "etc/apt/apt.conf.d",
        "var/lib/apt/lists/partial",
        "var/cache/apt",
    ):
        (machine / folder).mkdir(parents=True)
    for name, text in sources.items():
        (machine / "etc/apt/sources.list.d" / name).write_text(text.replace("ROOT", str(world)))
    (machine / "status").touch()
    (machine / "apt.conf").write_text(
        f'Dir "{machine}/"; Dir::State::status "{machine}/status"; APT::Sandbox::User "root";\n'
    )
    environment = {**os.environ, "APT_CONFIG": str(machine / "apt.conf")}
    if updated:
        run("apt-get", "update", env=environment)
    command = ["sh", world / "fetch.sh", machine / "cache/mlir"]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("sources", "updated"),
    [
        ({"a.list": line("a-vendor"), "debian.list": line("debian")}, False),
        ({"a.list": line("a-vendor"), "debian.list": line("debian")}, True),
        ({"debian.list": line("debian", "oldstable")}, False),
        ({"a.list": line("a-vendor"), "debian.sources": stanza("oldstable-updates oldstable")}, False),
        ({"a.list": line("gone") + line("changed"), "debian.sources": stanza("bookworm")}, False),
    ],
    ids=["a vendor first", "the same with lists", "oldstable", "deb822", "a broken mirror first"],
)
def test_it_finds_debian(world, tmp_path, sources, updated):
    done = fetch(world, tmp_path, sources, updated=updated)
    assert (done.returncode, done.stderr) == (0, "")
    assert [(tmp_path / "cache/mlir" / name).read_text() for name in MEMBERS] == ["Debian's"] * 3
    assert [path.name for path in (tmp_path / "cache").iterdir()] == ["mlir"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "^No apt source"), (line("a-vendor"), "NO_PUBKEY"), (line("changed"), "did NOT match")],
)
def test_without_debian_it_says_what_to_do(world, tmp_path, text, cause):
    done = fetch(world, tmp_path, {"a.list": text})
    assert (
        done.returncode == 1 and re.search(cause, done.stderr) and "set PMNS_LLVM_SOURCE_DIR" in done.stderr
    )
    assert not list((tmp_path / "cache").iterdir())


def test_the_variable_counts_after_an_attempt_that_failed(tmp_path):
    (tmp_path / "llvm/mlir/lib/Bindings/Python").mkdir(parents=True)
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.24)\nproject(p NONE)\n"
        f'include("{ROOT}/cmake/Prerequisites.cmake")\n'
        'message(STATUS "sources: <${PMNS_LLVM_SOURCE_DIR}>")\n'
    )

    def configure(value):
        command = ["cmake", "-S", tmp_path, "-B", tmp_path / "build"]
        environment = {**os.environ, "PMNS_LLVM_SOURCE_DIR": str(value)}
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        return done.stdout + done.stderr

    assert "sources: <>" in configure("")
    assert "must be the top of llvm-project" in configure(tmp_path / "llvm/mlir")
    assert f"sources: <{tmp_path}/llvm>" in configure(tmp_path / "llvm")
