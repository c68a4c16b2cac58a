// The operating systems that an object can be for. Python reads the table through the C API.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace mlir::pmns {

/// An operating system on an architecture. Nothing above the LLVM dialect depends on it.
struct Platform {
  /// As `--os` spells it, and as the table of targets does.
  llvm::StringLiteral os, architecture;
  /// It gives the file format, the calling convention and the oldest version of the system.
  llvm::StringLiteral triple;
  /// The best target that is safe to choose at run time.
  llvm::StringLiteral best;
};

llvm::ArrayRef<Platform> platforms();
/// Null if there is none.
const Platform *findPlatform(llvm::StringRef os, llvm::StringRef architecture);

} // namespace mlir::pmns
