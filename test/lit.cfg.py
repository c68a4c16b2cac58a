"""Each directory mirrors one of lib/. FileCheck tests structure; test/python tests values."""

# ruff: noqa: F821 (lit provides `config`)
import os
from pathlib import Path

import lit.formats

root = Path(__file__).resolve().parent.parent
config.name = "pmns"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.test_source_root = str(root / "test")
config.test_exec_root = str(root / "build" / "lit")
tools = [root / "build/_mlir/_mlir_libs", root / ".venv/bin", "/usr/lib/llvm-19/bin", os.environ["PATH"]]
config.environment["PATH"] = os.pathsep.join(map(str, tools))
config.substitutions.append(("%examples", str(root / "examples")))
config.excludes = ["released"]
