"""The `limb` dialect: arrays of words, whose types are upstream's tensors."""

from pmns._mlir.dialects._limb_enum_gen import Multiplier as Multiplier
from pmns._mlir.dialects._limb_ops_gen import *  # noqa: F403
from pmns.mlir import _kinds

_kinds.take_integers("Limb_Radix", "Limb_LazyRadix")
