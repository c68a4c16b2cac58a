#pragma once

#include "mlir/IR/OpDefinition.h"

namespace mlir::modarith {

/// The verifiers of the op's users look at the op itself, so no call may come between them.
template <typename Op>
struct Inseparable : OpTrait::TraitBase<Op, Inseparable> {};

} // namespace mlir::modarith
