// What x86-64 code needs on Windows, beyond what LLVM does by itself.
#pragma once

namespace llvm {
class Function;
class Module;
class Pass;
} // namespace llvm

namespace mlir::pmns::x86 {

/// Gives System V's convention to a function that only the object's own code calls. Windows' would pass its
/// vectors through memory, and make it save xmm6-15. The outermost function then saves those, once.
void callAsOnLinux(llvm::Function &function);

/// Windows grows a stack only if its pages are touched in order. LLVM leaves that to a function of the C
/// library, so this defines one in its place. No pass that drops unused functions may follow.
void defineStackProbe(llvm::Module &module);

/// Gives every epilogue the form that Windows can unwind, and drops LLVM's reference to the C library.
llvm::Pass *createWindowsMender();

} // namespace mlir::pmns::x86
