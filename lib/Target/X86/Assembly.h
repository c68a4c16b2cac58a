// Builds a piece of x86 inline assembly on 64-bit words.
#pragma once

#include "pmns/Target/Instructions.h"

#include "llvm/Support/FormatVariadic.h"

namespace mlir::pmns::x86 {

/// Each method that declares an operand gives its text. The assembly may change the flags.
class Assembly {
public:
  /// It writes so many registers, of which the first start as `initial`.
  Assembly(Instructions &b, size_t registers, ValueRange initial);

  static std::string reg(size_t index) { return "$" + std::to_string(index); }
  /// A register that it only reads.
  std::string input(Value value, StringRef constraint = "r");
  /// Word `index` at an address. LLVM then needs no register for an address on the stack or in a table.
  std::string memory(Value address, size_t index);
  /// It also writes this register, or "memory".
  void clobbers(StringRef name) { clobbered += (",~{" + name + "}").str(); }

  template <typename... Operands>
  void emit(const char *format, Operands... operands) {
    lines += llvm::formatv(format, operands...).str() + "\n";
  }
  /// This also clears the carry and overflow flags.
  void clear(size_t index) { emit("xorl ${{{0}:k}, ${{{0}:k}", index); }
  void clearKeepingFlags(size_t index) { emit("movl $$0, ${{{0}:k}", index); }

  /// The registers, as it leaves them.
  Values run();

private:
  Instructions &b;
  size_t registers;
  Values addresses, inputs;
  std::string lines, constraints, clobbered;
};

} // namespace mlir::pmns::x86
