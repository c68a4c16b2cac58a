#include "KeepOrder.h"
#include "pmns/Target/Order.h"

#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/Passes.h"

using namespace llvm;

namespace {
/// The scheduler skips a function that is `optnone`, so one of these stands on each side of it.
class Toggle : public MachineFunctionPass {
public:
  static inline char id = 0;
  explicit Toggle(bool skip) : MachineFunctionPass(id), skip(skip) {}

  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(MachineFunction &machine) override {
    if (Function &function = machine.getFunction(); function.hasFnAttribute(mlir::pmns::kKeepOrderAttr))
      skip ? function.addFnAttr(Attribute::OptimizeNone) : function.removeFnAttr(Attribute::OptimizeNone);
    return false;
  }

private:
  bool skip;
};
} // namespace

void mlir::pmns::keepMarkedOrder(TargetPassConfig &pipeline) {
  pipeline.insertPass(&RenameIndependentSubregsID, new Toggle(true));
  pipeline.insertPass(&MachineSchedulerID, new Toggle(false));
}
