"""What an object holds: its paths, its C types and its functions."""

import re
from dataclasses import dataclass, replace
from typing import Self

from pmns.abi import array_kernels, ecdsa, group, kernels, vec
from pmns.abi.function import CFunction
from pmns.base.errors import InputError
from pmns.base.fields import Field
from pmns.base.textfile import quote
from pmns.compiler import standard
from pmns.compiler.choice import PathChoice
from pmns.compiler.lowering import Variant
from pmns.compiler.names import RESERVED
from pmns.compiler.request import Request
from pmns.library import power_plans
from pmns.library.field import element_bytes
from pmns.library.multiply import scalar_bytes
from pmns.library.points import compressed_bytes


def _random_bytes(paths: list[PathChoice]) -> int:
    """One for each coefficient of the longest polynomial."""
    return max(choice.variant.system.n for path in paths for choice in path.choices.values())


def _types(request: Request, paths: list[PathChoice]) -> standard.Sizes:
    def sizes(field: Field) -> dict[int, int]:
        most = {n: max(path.choices[n].variant.size(n, field) for path in paths) for n in (1, 8)}
        return {n: -(-size // 8) * 8 for n, size in most.items()}  # A C type is made of 64-bit words.

    types = {"fe": sizes(request.field)}
    if request.curve and request.scalars:
        types["sc"] = sizes(request.scalars)
        types["ge"] = {1: group.coordinates(request.curve) * types["fe"][1]}
    return types


@dataclass(frozen=True)
class Layout:
    request: Request
    paths: list[PathChoice]
    types: standard.Sizes
    """Each is the most that any path needs."""
    functions: list[CFunction]

    @classmethod
    def of(cls, request: Request, paths: list[PathChoice]) -> Self:
        types = _types(request, paths)
        functions = standard.functions(request, types, _random_bytes(paths))
        side_by_side = any(path.choices[8].variant.lanes > 1 for path in paths)
        for kernel in request.all_kernels:
            own = (
                array_kernels.functions(kernel)
                if kernel.on_arrays
                else kernels.functions(kernel, side_by_side)
            )
            for function in own:
                if function.name in RESERVED | {other.name for other in functions}:
                    raise InputError(
                        f"{request.name}_{function.name} would be defined twice: rename {kernel.name}"
                    )
                for word in (function.name, *(parameter.name for parameter in function.parameters)):
                    if not re.fullmatch("[A-Za-z0-9_]+", word):
                        raise InputError(f"{quote(word)} cannot be part of a C name")
                functions.append(function)
        taken = {function.name for function in functions}
        if standard.has_arrays(request):
            lanes = max(path.vec.lanes for path in paths)
            alone = {kernel.name for kernel in request.kernels if not kernel.suits(lanes)}
            eights = (each for each in functions if each.group == "kernel" and each.eight_of)
            singles = (each for each in eights if each.eight_of not in alone)
            forms = [vec.of_kernel(replace(each, name=str(each.eight_of))) for each in singles]
            functions += (each for each in forms if each.name not in taken)
        functions += (function for form in request.word_forms for function in form.functions)
        if request.only is not None:
            functions = [function for function in functions if function.name in request.only]
        return cls(request, paths, types, functions)

    def own_vec(self, path: PathChoice) -> Variant | None:
        """The path's variant for arrays, if a function uses it and it is not the one for eight."""
        apart = path.vec != path.choices[8].variant
        return (
            path.vec if apart and any(path.serving(each)[0] == path.vec for each in self.functions) else None
        )

    @property
    def sizes(self) -> dict[int, int]:
        """The bytes of the type that holds one element, and eight."""
        return self.types["fe"]

    @property
    def lengths(self) -> dict[str, int]:
        """The bytes of the strings and of the types, by their keys in the manifest."""
        lengths = {"bytes": self.request.degree * element_bytes(self.request.p)}
        if self.request.degree > 1:
            plans = power_plans.by_function(self.request.pow_method, self.request.p, self.request.degree)
            lengths["pow_table"] = plans["pow_fixed"].table
        if self.request.curve:
            lengths["scalar_bytes"] = scalar_bytes(self.request.curve)
            lengths["compressed_bytes"] = compressed_bytes(self.request.curve)
            if "ecdsa" in self.request.features:
                lengths["nonce_bytes"] = ecdsa.nonce_bytes(self.request.curve)
        if pairing := self.request.pairing:
            lengths["g2_compressed_bytes"] = compressed_bytes(pairing.g2)
            lengths["g2_bytes"], lengths["gt_bytes"] = 4 * lengths["bytes"], 12 * lengths["bytes"]
        if self.request.random_bits:
            lengths["random_bytes"] = _random_bytes(self.paths)
        for name, sizes in self.types.items():
            lengths |= {f"x8_{name}" if count == 8 else name: size for count, size in sizes.items()}
        return lengths
