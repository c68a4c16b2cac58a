// Short names for building ops of the LLVM dialect.
#pragma once

#include "pmns/Target/Targets.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"

namespace mlir::pmns {

using Values = SmallVector<Value>;

/// Builds within one function, at whose `entry` it keeps the constants.
class Instructions : public ImplicitLocOpBuilder {
public:
  Instructions(Block &entry, const Target &target)
      : ImplicitLocOpBuilder(entry.getParent()->getLoc(), entry.getParent()->getContext()), target(target),
        entry(entry) {}

  /// In every lane of an integer type.
  Value constant(Type type, int64_t value);
  Value index(int64_t value) { return constant(getI64Type(), value); }

  /// Takes null as zero.
  Value add(Value lhs, Value rhs);
  Value lowBits(Value value, unsigned count);
  /// This is the shift of its name, by a constant.
  template <typename Shift>
  Value shift(Value value, int64_t count) {
    return create<Shift>(value, constant(value.getType(), count));
  }
  /// These do nothing to a value that has the type.
  Value broadcast(Type type, Value lane);
  Value bitcast(Type type, Value value);

  Value offset(Value address, Value bytes);
  Values loadWords(Value address, size_t count);
  void storeWords(ValueRange words, Value address);

  /// Stack space for so many words, which lasts until the next op is selected.
  Value scratch(size_t words);

  const Target &target;

private:
  Block &entry;
  DenseMap<std::pair<Type, int64_t>, Value> constants;
  DenseMap<size_t, Value> scratches;
};

} // namespace mlir::pmns
