// Products modulo X^m - b, as a vector times a Toeplitz matrix, by the levels of paff::System.
#pragma once

#include "Words.h"
#include "pmns/Transforms/Rebuilder.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <map>

namespace mlir::pmns {

class Karatsuba {
public:
  /// The product is one array if `reduced`, which means in the socle, and otherwise low and high words.
  Karatsuba(ModuleOp module, ImplicitLocOpBuilder &builder, const paff::System &system, bool reduced)
      : module(module), b(builder), arrays(builder), words(builder, system.word), system(system),
        reduced(reduced) {}

  Values multiply(Value lhs, Value rhs);

private:
  /// Words [start, start + size) of an array, with zeros beyond either end.
  Value slice(Value array, int64_t start, int64_t size);
  Value twist(Value input);
  /// The operands are those of `limb.toeplitz`. A long level is a function, which all products share.
  Values level(size_t depth, ValueRange operands);
  Values split(size_t depth, ValueRange operands);
  Values socle(ValueRange operands, bool symmetric = false);

  ModuleOp module;
  ImplicitLocOpBuilder &b;
  limb::Arrays arrays;
  Words words;
  const paff::System &system;
  bool reduced;
  std::map<size_t, func::FuncOp> functions;
};

} // namespace mlir::pmns
