#ifndef PMNS_MODARITH_INTERFACES_TD
#define PMNS_MODARITH_INTERFACES_TD

include "mlir/IR/OpBase.td"

def RepresentationAttrInterface : AttrInterface<"RepresentationAttr"> {
  let cppNamespace = "::mlir::modarith";
  let description = "The parameters of one number system for one prime.";
  let methods = [
    InterfaceMethod<"The system's bounds and reductions.",
                    "const ::mlir::modarith::Representation &", "getRepresentation">,
  ];
}

def EncodedTypeInterface : TypeInterface<"EncodedType"> {
  let cppNamespace = "::mlir::modarith";
  let description = "A field element in a chosen representation. Its values have bounds.";
  let methods = [
    InterfaceMethod<"The system's bounds and reductions.",
                    "const ::mlir::modarith::Representation &", "getRepresentation", (ins), "",
                    "return $_type.getSystem().getRepresentation();">,
    InterfaceMethod<"Whether this is a product that awaits its reduction.", "bool", "isWide">,
    InterfaceMethod<"How many integers a bound has.", "size_t", "getBoundSize", (ins), "",
                    "return $_type.getSystem().getRepresentation().boundSize($_type);">,
  ];
}

def BoundedOpInterface : OpInterface<"BoundedOp"> {
  let cppNamespace = "::mlir::modarith";
  let description = "An op that says how large its results are, and when a word would overflow.";
  let methods = [
    InterfaceMethod<[{
        The bound of the encoded results, given the bounds of the encoded operands in order,
        or an error with the inequality that fails.
      }],
      "::llvm::Expected<::mlir::modarith::Bound>", "inferBound",
      (ins "::llvm::ArrayRef<::mlir::modarith::Bound>":$operands)>,
  ];
}

def FusedProductOpInterface : OpInterface<"FusedProductOp"> {
  let cppNamespace = "::mlir::modarith";
  let description = "A product and its reduction in one op, which `delay-reductions` may take apart.";
  let methods = [
    InterfaceMethod<"Builds the wide product alone.", "::mlir::Value", "buildProduct",
                    (ins "::mlir::OpBuilder &":$builder)>,
  ];
}

class ModArith_Trait<string name> : NativeOpTrait<name> { let cppNamespace = "::mlir::modarith"; }

// The op multiplies words, so it is worth a function of its own.
def Outlined : ModArith_Trait<"Outlined">;
// The op multiplies two elements.
def Multiplies : ModArith_Trait<"Multiplies">;
// The op counts as one reduction in a summary.
def Reduces : ModArith_Trait<"Reduces">;
// The op only moves carries between words.
def Carries : ModArith_Trait<"Carries">;
// The op takes a wide value to an element, and is linear modulo p: it can be moved past a sum.
def Delayable : ModArith_Trait<"Delayable">;

// The operands and results share one representation, and secret ones are as wide as its prime.
def OneRepresentation : ModArith_Trait<"OneRepresentation">;

defvar Bounded = DeclareOpInterfaceMethods<BoundedOpInterface>;

#endif
