#pragma once

namespace llvm {
class Pass;
} // namespace llvm

namespace mlir::pmns {

/// LLVM gives each function a pool of constants of its own. This pass, which must come just before the
/// instructions are written, moves each constant to one global that all functions read.
llvm::Pass *createConstantSharer();

} // namespace mlir::pmns
