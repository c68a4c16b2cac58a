#include "Origins.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using mlir::pmns::Origins;

static constexpr StringLiteral kMark = "pmns.origin";

void Origins::mark(Function &function, size_t module) {
  IRBuilder<> b(function.getContext());
  function.setMetadata(kMark,
                       MDNode::get(b.getContext(), ConstantAsMetadata::get(b.getInt64(marked.size()))));
  // Merging then replaces all its uses, which a handle follows, and not just the calls.
  function.setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  marked.push_back({module, function.getName().str(), "", ""});
}

void Origins::follow(Module &linked) {
  functions.resize(marked.size());
  for (Function &function : linked)
    if (MDNode *mark = function.getMetadata(kMark)) {
      functions[mdconst::extract<ConstantInt>(mark->getOperand(0))->getZExtValue()] = &function;
      function.setMetadata(kMark, nullptr);
    }
}

static StringRef conventionOf(const Function &function) {
  switch (function.getCallingConv()) {
  case CallingConv::C:
    return "system";
  case CallingConv::X86_64_SysV:
    return "sysv";
  case CallingConv::PreserveNone:
    return "preserve_none";
  default:
    return "other";
  }
}

std::vector<mlir::pmns::Placement> Origins::placements() const {
  std::vector<Placement> found;
  for (auto [origin, handle] : zip(marked, functions))
    if (auto *function = dyn_cast_if_present<Function>(static_cast<llvm::Value *>(handle)))
      found.push_back({origin.module, origin.name, function->getName().str(), conventionOf(*function)});
  return found;
}
