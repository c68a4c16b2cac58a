// The table of targets. Python reads it through the C API.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace mlir::pmns {

class Machine;

/// What the targets of one family share.
struct Architecture {
  /// As `uname -m` and Rust spell it.
  llvm::StringLiteral name;
  llvm::StringLiteral triple;
  /// Null for C.
  const Machine &(*machine)();
};

/// All that the choice of an algorithm may know of a target. None of it names an instruction set.
struct Capabilities {
  enum Feature : uint16_t {
    /// A multiply-add of doubles that rounds once.
    Fma = 1,
    /// A vector multiply-add of 52-bit words.
    Multiplier52 = 2,
    /// A vector product of whole 64-bit words. It is slower than one of 32-bit halves.
    Multiplier64 = 4,
    /// Two carry flags, so that the low and the high halves of a row of products are added side by side.
    TwoCarryChains = 8,
    /// Arithmetic may read one operand from memory, which saves a register and an instruction.
    MemoryOperands = 16,
    /// Such an operand may be one word for all lanes.
    BroadcastOperands = 32,
    /// The smaller of two unsigned 32-bit lanes, in one instruction.
    Minimum32 = 64,
    /// The vector multiplier takes the even 32-bit lanes of a register, and not those of one half.
    EvenLanes = 128,
    /// For a target that writes C: the compiler has an integer of 128 bits.
    Product128 = 256,
  };
  bool has(Feature feature) const { return features & feature; }

  /// 64-bit lanes in the widest vector register, and how many such registers there are.
  unsigned lanes, registers;
  /// The general registers that a carry chain may fill with words, beside its addresses and factors. With
  /// more, LLVM runs out of registers in some surroundings.
  unsigned chainRegisters;
  unsigned features;
};

struct Target {
  /// Whether it writes C. It then has no `Machine`.
  bool isSource() const { return !architecture.machine; }

  llvm::StringLiteral name;
  const Architecture &architecture;
  Capabilities capabilities;
  /// The lanes that are worth using, or 1 if scalar code is quicker.
  unsigned usefulLanes;
  /// The least target with the same scalar instructions. Paths share its scalar code.
  llvm::StringLiteral scalar;
  /// Names the set of vector registers. Targets with one set share the function that wipes it.
  llvm::StringLiteral vectors;
  /// As LLVM spells them. runtime/cpu.ll must test for all of these.
  llvm::StringLiteral features;
  llvm::ArrayRef<llvm::StringLiteral> cpuinfoFlags;
};

/// Those of one architecture come from the least to the best, in the order of the paths in runtime/cpu.ll.
llvm::ArrayRef<Target> targets();
/// Those that write C, which are not among the others.
llvm::ArrayRef<Target> sourceTargets();
/// Of either kind. Null if there is none.
const Target *findTarget(llvm::StringRef name);

} // namespace mlir::pmns
