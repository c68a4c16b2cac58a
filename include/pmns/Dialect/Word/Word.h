#pragma once

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir::word {

bool isRegister(Type type);
/// 1 for a scalar.
int64_t lanesOf(Type type);
/// A register with as many lanes as `type`, each a `lane`.
Type withLane(Type type, Type lane);

} // namespace mlir::word

#include "pmns/Dialect/Word/Word-dialect.h.inc"
#define GET_TYPEDEF_CLASSES
#include "pmns/Dialect/Word/Word-typedef.h.inc"
#define GET_OP_CLASSES
#include "pmns/Dialect/Word/Word-op.h.inc"
