"""The lit suite, which docs/testing.md describes.

| Parameter | Means |
|---|---|
| `-Dbuild=DIR` | The build directory for a test that is named by its source; by default build/ |
| `-Dprograms=DIR` | Another directory with pmns-opt and its library, such as one with a planted fault |
| `-Doutput=DIR` | Where the tests keep their files |
"""

# ruff: noqa: F821 (lit provides `config` and `lit_config`)
import os
import platform
import shlex
import subprocess
from pathlib import Path

import lit.formats

tests = Path(__file__).resolve().parent

if not hasattr(config, "pmns_programs"):
    site = Path(lit_config.params.get("build", tests.parent / "build")) / "test/lit.site.cfg.py"
    if not site.exists():
        lit_config.fatal(f"{site} is missing: run ./dev setup, or name another build with -Dbuild=DIR")
    lit_config.load_config(config, str(site))  # It comes back to this file.
    raise SystemExit


def host_targets():
    """Those whose machine code this CPU runs, from the compiler's own table."""
    script = "import _pmns\nfor t in _pmns.targets(): print(t['name'], t['architecture'], *t['flags'])"
    command = [config.python, "-S", "-c", script]
    listed = subprocess.run(command, cwd=config.pmns_programs, capture_output=True, text=True)
    if listed.returncode:
        lit_config.fatal(f"the compiler in {config.pmns_programs} is not built:\n{listed.stderr}")
    cpuinfo = Path("/proc/cpuinfo")
    offered = {platform.machine(), *(cpuinfo.read_text().split() if cpuinfo.exists() else ())}
    return [name for name, *needs in map(str.split, listed.stdout.splitlines()) if offered.issuperset(needs)]


config.name = "pmns"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.excludes = ["python", "released"]
config.test_source_root = str(tests)
config.test_exec_root = os.path.abspath(lit_config.params.get("output", config.test_exec_root))
config.available_features.update(f"host-{name}" for name in host_targets())

programs = os.path.abspath(lit_config.params.get("programs", config.pmns_programs))
if not Path(programs, "pmns-opt").exists():
    lit_config.fatal(f"{programs} has no pmns-opt")
found = [programs, os.path.dirname(config.filecheck), config.llvm_programs, os.environ["PATH"]]
config.environment["PATH"] = os.pathsep.join(filter(None, found))

python = shlex.join([config.python, "-S", "-B"])
config.substitutions += [("%examples", str(tests.parent / "examples")), ("%python", python)]
config.substitutions += [
    (f"%{script.stem}", f"{python} {shlex.quote(str(script))}") for script in tests.glob("Runner/*.py")
]
