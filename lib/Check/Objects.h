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
    /// Where a branch with this relocation arrives, or what an address with it points to. On x86-64 this
    /// counts from the end of the field: any bytes of the instruction after that are still to be added.
    Place destination = {};
    /// Whether it is of a kind that gives `destination` so.
    bool isPlain = true;
  };

  const Platform *platform;
  std::vector<Function> functions = {};
  std::map<Place, Referent> relocations = {};
  /// The sections of constants, by their numbers.
  std::map<uint64_t, llvm::StringRef> constants = {};
};

/// The file may be damaged in any way.
llvm::Expected<ObjectCode> readObject(llvm::StringRef file);

} // namespace mlir::pmns
