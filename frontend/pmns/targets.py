"""Where 0.1.0 had `pmns.ir.targets`."""

from pmns.ir.targets import AVX2, AVX512, IFMA, NAMES, TARGETS, X86_64, Target, paths, runnable

__all__ = ["AVX2", "AVX512", "IFMA", "NAMES", "TARGETS", "X86_64", "Target", "paths", "runnable"]
