// An object's functions and relocations, whatever its file format.
#pragma once

#include "pmns/Target/Platforms.h"

#include "llvm/Support/Error.h"

#include <map>

namespace mlir::pmns {

/// It points into the file's bytes.
struct ObjectCode {
  /// A section's number, and an offset in it.
  using Place = std::pair<uint64_t, uint64_t>;

  struct Function {
    /// As C spells it.
    llvm::StringRef name;
    bool global;
    Place place;
    llvm::StringRef bytes;
  };

  /// What a relocation refers to.
  struct Referent {
    enum Kind : uint8_t { Unknown, Variables, Constants, Code } kind;
    /// For code, where a branch with this relocation arrives.
    Place destination = {};
  };

  const Platform *platform;
  std::vector<Function> functions = {};
  std::map<Place, Referent> relocations = {};
};

/// The file may be damaged in any way.
llvm::Expected<ObjectCode> readObject(llvm::StringRef file);

} // namespace mlir::pmns
