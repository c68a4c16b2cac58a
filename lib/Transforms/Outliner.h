// Moves groups of ops into functions, one for each shape.
#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

#include <map>

namespace mlir::pmns {

/// Several of LLVM's passes are quadratic in the length of a block, which shows past this many ops.
constexpr size_t kMaxInlineOps = 1024;

/// Ops of one block, in order. Only the last one's results are used outside.
struct Unit : SetVector<Operation *> {
  /// `root`, and those of `inner` that lead to it.
  Unit(Operation *root, const DenseSet<Operation *> &inner) { add(root, inner); }
  /// The values that come from outside, in order of first use.
  SetVector<Value> inputs() const;
  /// Equal for units that compute the same function of their inputs.
  std::vector<uintptr_t> shape() const;

private:
  void add(Operation *op, const DenseSet<Operation *> &inner);
};

class Outliner {
public:
  explicit Outliner(ModuleOp module) : module(module), symbols(module) {}

  /// The functions that units may be taken from.
  SmallVector<func::FuncOp> sources();
  /// Puts a call in the unit's place, and returns the callee.
  func::FuncOp outline(const Unit &unit);

private:
  ModuleOp module;
  SymbolTable symbols;
  std::map<std::vector<uintptr_t>, func::FuncOp> byShape;
};

} // namespace mlir::pmns
