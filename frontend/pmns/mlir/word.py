"""The `word` dialect: registers, carry chains and addresses."""

from typing import Self

from pmns._mlir import ir
from pmns._mlir.dialects._word_ops_gen import *  # noqa: F403
from pmns.ir.attributes import context as _context
from pmns.mlir import _kinds


class PtrType(_kinds.Type, name="word.ptr"):
    @classmethod
    def get(cls) -> Self:
        return cls(ir.Type.parse(f"!{cls.NAME}", _context()))


_kinds.take_integers("Word_Alignment")
