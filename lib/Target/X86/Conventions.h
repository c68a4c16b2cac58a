// How the functions of one object call each other, where that is cheaper than the C convention.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace mlir::pmns::x86 {

/// Gives a function that has products on full words all the registers that it can have.
void freeRegisters(llvm::Function &function);

/// Code without AVX is slowed by dirty upper halves of vector registers. LLVM clears them at every call and
/// return, but only a return to such code needs that.
void clearUpperHalvesOnce(llvm::Function &function);

/// Gives the function and its calls this convention, unless code outside the object may reach it.
void changeConvention(llvm::Function &function, unsigned convention);

} // namespace mlir::pmns::x86
