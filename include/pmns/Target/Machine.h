// All the code that differs between architectures. Each is one subclass, in lib/Target.
#pragma once

#include "pmns/Dialect/Word/Word.h"
#include "pmns/Target/Instructions.h"

namespace llvm {
class Function;
class MachineFunction;
class Module;
class Pass;
class Triple;
} // namespace llvm

namespace mlir::pmns {

/// A subclass's constructor starts its LLVM back end.
class Machine {
public:
  virtual ~Machine() = default;

  // Instructions for `word` ops, whose operands are already in the LLVM dialect. These defaults are right on
  // every architecture. A subclass overrides those for which it knows something quicker.

  Value opaque(Instructions &b, Value value) const;
  virtual Values select(Instructions &b, Value mask, ValueRange ifSet, ValueRange ifClear) const;
  virtual Value subtractOnce(Instructions &b, Value lhs, Value rhs) const;
  virtual Value madd52(Instructions &b, word::Madd52Op op) const;
  /// For `word.add_carry` and `word.sub_borrow`.
  virtual Values carryChain(Instructions &b, ValueRange lhs, ValueRange rhs, size_t size,
                            bool subtract) const;
  virtual Values macRow(Instructions &b, word::MacRowOp op) const;
  virtual void macRowInPlace(Instructions &b, word::MacRowInPlaceOp op) const;
  virtual Values finishSquare(Instructions &b, word::FinishSquareOp op) const;
  virtual Values reduceOnce(Instructions &b, word::ReduceOnceOp op) const;

  /// The constraint of inline assembly for any vector register.
  virtual StringRef vectorConstraint() const = 0;

  // Object files.

  /// Chooses how a function is called that only the object's own code can reach.
  virtual void simplifyCalls(llvm::Function & /*function*/) const {}
  /// Marks the module as fit for the protections of control flow. A linker turns one off for the whole
  /// program unless every object is so marked.
  virtual void harden(llvm::Module &module) const = 0;
  /// Makes a function with a large frame touch its pages in order. It comes after all changes to the IR.
  virtual void probeStacks(llvm::Module &module) const;
  /// A pass to run just before the instructions are written, or null.
  virtual llvm::Pass *createLastPass(const llvm::Triple & /*triple*/) const { return nullptr; }
  /// Turns LLVM's offset of a stack object into one from the stack pointer on entry. `pmns check` fails an
  /// object if this is wrong.
  virtual int64_t entryShift(const llvm::MachineFunction &function) const = 0;

  struct Assembly {
    std::string text;
    StringRef constraints;
  };
  /// Clears as many bytes below the stack pointer as its one operand says, a constant multiple of 64. It
  /// walks the stack pointer down, so that it cannot step over a guard page.
  virtual Assembly wipeStack() const = 0;
  /// Clears every call-clobbered register but that of a function's result, which is its operand and result.
  virtual Assembly wipeRegisters(const Target &target) const = 0;

  /// How to disassemble an object.
  struct Decoding {
    /// LLVM's features and variant of syntax.
    StringRef features;
    unsigned syntax;
  };
  virtual Decoding decoding() const = 0;
};

} // namespace mlir::pmns
