#pragma once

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

bool isArray(Type type);
inline bool isPacked(Type type) { return isa<VectorType>(type); }
inline int64_t sizeOf(Value array) { return cast<ShapedType>(array.getType()).getNumElements(); }
bool fitsModulus(Type array, ArrayRef<int64_t> modulus, size_t times = 1);

/// A modulus of full words as 2^64 high - low, where no two neighbouring words of `high` are both nonzero.
/// A multiple of it then takes few products, whose halves never meet.
struct SparseWords {
  SmallVector<uint64_t> high;
  uint64_t low;

  static std::optional<SparseWords> of(ArrayRef<int64_t> modulus);
  /// How many words are not powers of two, or zero.
  int64_t products() const;
};

/// The word operations of Montgomery's reduction on full words.
struct ReductionWork {
  int64_t products, others;
};
ReductionWork workOfReduction(ArrayRef<int64_t> modulus);

} // namespace mlir::limb

#include "pmns/Dialect/Limb/Limb-dialect.h.inc"
#include "pmns/Dialect/Limb/Limb-enum.h.inc"
#define GET_OP_CLASSES
#include "pmns/Dialect/Limb/Limb-op.h.inc"
