#include "pmns/Target/Targets.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace mlir::pmns {

const Machine &x86Machine();
const Machine &aarch64Machine();

namespace {
using C = Capabilities;

constexpr Architecture kX86{"x86_64", "x86_64-unknown-linux-gnu", x86Machine};
constexpr Architecture kAArch64{"aarch64", "aarch64-unknown-linux-gnu", aarch64Machine};

// Each x86 target has all that the one before it has.
constexpr unsigned kSse2 = C::MemoryOperands | C::EvenLanes;
constexpr unsigned kAvx2 = kSse2 | C::Fma | C::TwoCarryChains | C::Minimum32;
constexpr unsigned kAvx512 = kAvx2 | C::Multiplier64 | C::BroadcastOperands;
#define AVX2_FEATURES "+avx2,+fma,+bmi2,+adx"
#define AVX512_FEATURES AVX2_FEATURES ",+avx512f,+avx512dq,+avx512bw,+avx512vl,+evex512"
constexpr StringLiteral kX86Flags[] = {"avx2",     "fma",      "bmi2",     "adx",       "avx512f",
                                       "avx512dq", "avx512bw", "avx512vl", "avx512ifma"};

// clang-format off
constexpr Target kTargets[] = {
    // name, architecture, {lanes, registers, chain registers, features}, useful lanes, scalar, vectors,
    // LLVM's features, /proc/cpuinfo's flags
    {"x86-64", kX86, {2, 16, 10, kSse2}, 1, "x86-64", "sse",
     "+sse2", {}},
    {"avx2", kX86, {4, 16, 10, kAvx2}, 4, "avx2", "avx2",
     AVX2_FEATURES, {kX86Flags, 4}},
    {"avx512", kX86, {8, 32, 10, kAvx512}, 8, "avx2", "avx512",
     AVX512_FEATURES, {kX86Flags, 8}},
    {"avx512-ifma", kX86, {8, 32, 10, kAvx512 | C::Multiplier52}, 8, "avx2", "avx512",
     AVX512_FEATURES ",+avx512ifma", kX86Flags},
    {"aarch64", kAArch64, {2, 32, 24, C::Fma | C::Minimum32}, 2, "aarch64", "neon",
     "+neon", {}},
};

constexpr Architecture kC32{"c32", "", nullptr}, kC64{"c64", "", nullptr};
constexpr Target kSourceTargets[] = {
    {"c32", kC32, {1, 16, 10, 0}, 1, "c32", "", "", {}},
    {"c64", kC64, {1, 16, 10, C::Product128}, 1, "c64", "", "", {}},
};
// clang-format on
} // namespace

ArrayRef<Target> targets() { return kTargets; }

ArrayRef<Target> sourceTargets() { return kSourceTargets; }

const Target *findTarget(StringRef name) {
  for (const Target &target : concat<const Target>(kTargets, kSourceTargets))
    if (target.name == name)
      return &target;
  return nullptr;
}

} // namespace mlir::pmns
