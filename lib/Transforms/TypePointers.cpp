#include "pmns/Analysis/Contracts.h"
#include "pmns/Analysis/Memory.h"
#include "pmns/Transforms/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::pmns {
#define GEN_PASS_DEF_TYPEPOINTERS
#include "pmns/Transforms/Passes.h.inc"

using namespace modarith;

namespace {
constexpr unsigned kMaxCopies = 256;

struct TypePointers : impl::TypePointersBase<TypePointers> {
  /// A function that only passes a pointer on may serve arrays of two types. This gives one such call a
  /// copy of its own, and returns false if there is none left to give.
  bool separateOneCall(const Memory &memory) {
    SymbolTable symbols(getOperation());
    DenseSet<StringRef> called;
    for (Operation *op : memory.ops) {
      auto call = dyn_cast<func::CallOp>(op);
      if (!call || called.insert(call.getCallee()).second)
        continue;
      auto copy = symbols.lookup<func::FuncOp>(call.getCallee()).clone();
      copy.setPrivate();
      call.setCallee(symbols.insert(copy));
      return true;
    }
    return false;
  }

  void runOnOperation() override {
    if (failed(verifyContracts(getOperation())))
      return signalPassFailure();
    std::vector<Memory> memories;
    for (unsigned copies = 0;; ++copies) {
      memories = findMemories(getOperation());
      auto mixed = llvm::find_if(memories, [](const Memory &each) { return failed(each.verify(false)); });
      if (mixed == memories.end())
        break;
      if (copies == kMaxCopies || !separateOneCall(*mixed)) {
        (void)mixed->verify(/*report=*/true);
        return signalPassFailure();
      }
    }
    for (const Memory &memory : memories) {
      Type content = memory.content();
      bool untyped = !cast<PtrType>(memory.pointers.front().getType()).getPointee();
      auto takesBytes = [&](Operation *op) {
        return isa<CarveOp>(op) ? llvm::is_contained(memory.pointers, op->getOperand(0))
                                : isa<ReadOp, WriteOp, ReadDigitsOp, LoadPublicOp, ForeignCallOp>(op);
      };
      // Only what is loaded has been shown to have one type.
      if (untyped && isa_and_present<ElemType, EncodedType, SecretType>(content) &&
          llvm::none_of(memory.ops, takesBytes) && llvm::any_of(memory.ops, isLoad))
        memory.setType(PtrType::get(&getContext(), content));
    }
  }
};
} // namespace
} // namespace mlir::pmns
