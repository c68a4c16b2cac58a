// From modules of `word` ops to one file of C.
#pragma once

#include "pmns/Target/Emit.h"

namespace mlir::pmns {

/// How the header declares an export.
struct Prototype {
  std::string text;
  std::vector<std::string> parameters;
};

/// There is a prototype for each export, which has one path. The modules may be changed.
/// The result's `object` is C that must follow the header, and its `stack` holds estimates.
llvm::Expected<Emitted> emitSource(ArrayRef<ModuleOp> modules, const Target &target,
                                   const LinkOptions &options, ArrayRef<Prototype> prototypes);

} // namespace mlir::pmns
