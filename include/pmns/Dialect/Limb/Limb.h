#pragma once

#include "pmns/Dialect/Limb/Moduli.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir::limb {

/// A packed array has this many words in each register.
constexpr int64_t kPackedWords = 8;

/// One step of `limb.steps`.
struct Step {
  enum Kind : uint8_t { Add, Carry, SignedCarry, Shift, Signed32, Low52, High52 } kind;
  int64_t to, from, amount;
};

bool isArray(Type type);
inline bool isPacked(Type type) { return isa<VectorType>(type); }
inline int64_t sizeOf(Value array) { return cast<ShapedType>(array.getType()).getNumElements(); }
inline unsigned wordBits(Value array) { return cast<ShapedType>(array.getType()).getElementTypeBitWidth(); }
/// Whether it is an op on full words for a modulus of one word. Those work in any number of lanes.
bool isOnOneWord(Operation *op);
bool fitsModulus(Type array, ArrayRef<int64_t> modulus, size_t times = 1, bool odd = true);
/// Whether the op is best given its operands in memory, because its own sum fills the registers.
bool readsFromMemory(Operation *op);

} // namespace mlir::limb

#include "pmns/Dialect/Limb/Limb-dialect.h.inc"
#include "pmns/Dialect/Limb/Limb-enum.h.inc"
#define GET_OP_CLASSES
#include "pmns/Dialect/Limb/Limb-op.h.inc"
