#ifndef PMNS_MODARITH_TYPES_TD
#define PMNS_MODARITH_TYPES_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "pmns/Dialect/ModArith/Interfaces.td"
include "pmns/Support/FunctionExample.td"

class FieldExample<string arguments, list<string> lines>
    : FunctionExample<arguments, lines, ["!f = !modarith.elem<101>"]>;
class ExtensionExample<string arguments, list<string> lines>
    : FunctionExample<arguments, lines, ["!f = !modarith.elem<101, degree = 4, nonresidue = 2>"]>;
class SecretExample<string arguments, list<string> lines>
    : FunctionExample<arguments, lines, ["!byte = !modarith.secret<8>", "!bit = !modarith.secret<1>"]>;

def ModArith_Dialect : Dialect {
  let name = "modarith";
  let cppNamespace = "::mlir::modarith";
  let summary = "Constant-time programs over finite fields";
  let description = [{
    A formula says what to compute, and should not have to say how numbers are held. `modarith` is that
    formula: its ops are exact in a field, and nothing in it can overflow. So an algorithm is written once,
    and each representation lowers it in its own way.

    A program describes one *lane*, which is one input of those that run side by side. Field elements and
    secret integers differ from lane to lane, and never reach a branch or an address. Builtin integers and
    pointers are public and shared. A function may work in several fields.

    An element is *encoded* once a representation holds it, and it then has a *bound*. Linear and
    data-moving ops mean the same in every representation, so they stay as the types are lowered. Products
    and conversions become ops of the representation's dialect. Before the conversion:
  }] # FieldExample<"%a: !f, %b: !f", ["%s = modarith.add %a, %b : !f", "%r = modarith.mul %s, %b : !f"]>.text # [{
    After `modarith-to-mont`:
  }] # FunctionExample<"%a: !f, %b: !f", ["%s = modarith.add %a, %b : !f", "%r = mont.mul %s, %b : !f -> !f"],
                       ["!f = !mont.limbs<#mont.system<p = 101, radix = 64, limbs = 1>>"]>.text # [{
    A private function may state a *contract*: the bound of an encoded argument or result, as
    `{modarith.bound = #modarith<ints [...]>}`. The representation says what the integers limit. A loop
    states one for each value that it carries, as `modarith.invariant`, and a pointer does in its type.
    Where none is stated, an element must be reduced, and a wide value is refused.
  }];
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
  let hasConstantMaterializer = 1;
}

def ModArith_IntAttr : AttrDef<ModArith_Dialect, "Int"> {
  let mnemonic = "int";
  let summary = "An integer of any size";
  let parameters = (ins "::mlir::BigInt":$value);
  let assemblyFormat = "$value";
}

def ModArith_IntArrayAttr : AttrDef<ModArith_Dialect, "IntArray"> {
  let mnemonic = "ints";
  let summary = "A list of integers of any size";
  let parameters = (ins "::mlir::BigVector":$values);
  let assemblyFormat = "$values";
}

def ModArith_ElemType : TypeDef<ModArith_Dialect, "Elem"> {
  let mnemonic = "elem";
  let summary = "field element";
  let description = [{
    `!modarith.elem<101>` is a residue modulo 101, with no representation yet.
    `!modarith.elem<101, degree = 4, nonresidue = 2>` is an element of GF(101)[X]/(X^4 - 2). Its
    constants lie in GF(101). As an integer, it has coefficient i at bit s i, where s is the length of p
    rounded up to a multiple of 32. The degree is at most 128, or 12 if p has more than 64 bits.
  }];
  let parameters = (ins "::mlir::BigInt":$modulus, DefaultValuedParameter<"unsigned", "1">:$degree,
                        DefaultValuedParameter<"::mlir::BigInt", "::mlir::BigInt()">:$nonresidue);
  let assemblyFormat = "`<` $modulus (`,` `degree` `=` $degree^ `,` `nonresidue` `=` $nonresidue)? `>`";
  let genVerifyDecl = 1;
}

def ModArith_SecretType : TypeDef<ModArith_Dialect, "Secret"> {
  let mnemonic = "secret";
  let summary = "secret integer";
  let description = "`!modarith.secret<8>` is a secret integer in [0, 2^8). Width 1 is a secret bit.";
  let parameters = (ins "unsigned":$width);
  let assemblyFormat = "`<` $width `>`";
  let genVerifyDecl = 1;
}

def ModArith_PtrType : TypeDef<ModArith_Dialect, "Ptr"> {
  let mnemonic = "ptr";
  let summary = "public address";
  let description = [{
    | Type | Points to |
    |---|---|
    | `!modarith.ptr<!f>` | Values of type `!f`. Once they are encoded, they are reduced |
    | `!modarith.ptr<!f, bound = [9, 0, 9, 0]>` | Encoded values within a bound, which may be wide |
    | `!modarith.ptr` | Bytes, or values whose type is left to `type-pointers` to find |

    A store must prove the bound, and a load relies on it.
  }];
  let parameters = (ins "::mlir::Type":$pointee, "::mlir::BigVector":$bound);
  let builders = [TypeBuilder<(ins CArg<"::mlir::Type", "{}">:$pointee),
                              "return $_get($_ctxt, pointee, ::mlir::BigVector());">];
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}

def ModArith_BytePtr : Type<CPred<"$_self == ::mlir::modarith::PtrType::get($_self.getContext())">,
                            "address of bytes", "::mlir::modarith::PtrType">,
                       BuildableType<"$_builder.getType<::mlir::modarith::PtrType>()">;

def ModArith_FieldLike : AnyTypeOf<[ModArith_ElemType, EncodedTypeInterface], "field element">;

// As lowering proceeds, these ops carry arrays of words in place of the types above.
def ModArith_Data : AnyTypeOf<[ModArith_FieldLike, ModArith_SecretType, AnyStaticShapeTensor, AnyVector],
                              "field element or secret integer">;
def ModArith_SecretData : AnyTypeOf<[ModArith_SecretType, AnyStaticShapeTensor], "secret integer">;
def ModArith_Bit : Type<CPred<"::mlir::modarith::isBit($_self)">, "secret bit">;

class ModArith_Op<string mnemonic, list<Trait> traits = []> : Op<ModArith_Dialect, mnemonic, traits>;

#endif
