#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace mlir::pmns::x86 {

/// Gives a function that has products on full words all the registers that it can have.
void freeRegisters(llvm::Function &function);

} // namespace mlir::pmns::x86
