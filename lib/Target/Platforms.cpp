#include "pmns/Target/Platforms.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace mlir::pmns {

// macOS shows AVX-512 in a thread's XCR0 only once the thread has used it, so two threads could choose
// different paths. And until 12.2 a signal could corrupt the mask registers, which only a library can tell.
static constexpr Platform kPlatforms[] = {
    {"linux", "x86_64", "x86_64-unknown-linux-gnu", "avx512-ifma"},
    {"linux", "aarch64", "aarch64-unknown-linux-gnu", "aarch64"},
    {"macos", "x86_64", "x86_64-apple-macosx10.12", "avx2"},
    {"macos", "aarch64", "arm64-apple-macosx11.0", "aarch64"},
    {"windows", "x86_64", "x86_64-pc-windows-msvc", "avx512-ifma"},
};

ArrayRef<Platform> platforms() { return kPlatforms; }

const Platform *findPlatform(StringRef os, StringRef architecture) {
  const Platform *found = find_if(
      kPlatforms, [&](const Platform &each) { return each.os == os && each.architecture == architecture; });
  return found == std::end(kPlatforms) ? nullptr : found;
}

} // namespace mlir::pmns
