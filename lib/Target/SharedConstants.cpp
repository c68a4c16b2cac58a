#include "SharedConstants.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace {
class ConstantSharer : public MachineFunctionPass {
public:
  ConstantSharer() : MachineFunctionPass(id) {}

  bool runOnMachineFunction(MachineFunction &function) override {
    const std::vector<MachineConstantPoolEntry> &pool = function.getConstantPool()->getConstants();
    if (pool.empty() || any_of(pool, [](const auto &entry) { return entry.isMachineConstantPoolEntry(); }))
      return false;
    Module &module = *function.getFunction().getParent();
    for (MachineBasicBlock &block : function)
      for (MachineInstr &instruction : block.instrs())
        for (MachineOperand &operand : instruction.operands())
          if (operand.isCPI())
            operand.ChangeToGA(globalFor(module, pool[operand.getIndex()]), operand.getOffset(),
                               operand.getTargetFlags());
    if (function.getTarget().getTargetTriple().isOSBinFormatELF())
      regroup(pool);
    const_cast<std::vector<MachineConstantPoolEntry> &>(pool).clear(); // LLVM has no other way to empty it.
    return true;
  }

private:
  /// Constants that the same functions read are kept or dropped together, so one section serves them all.
  /// Those that one more function reads leave their group for a new one.
  void regroup(ArrayRef<MachineConstantPoolEntry> pool) {
    SmallSetVector<GlobalVariable *, 32> read;
    for (const MachineConstantPoolEntry &entry : pool)
      if (GlobalVariable *global = globals.lookup(entry.Val.ConstVal))
        read.insert(global);
    StringMap<unsigned> successors;
    for (GlobalVariable *global : read) {
      auto [successor, isNew] = successors.try_emplace(global->getSection(), groups);
      groups += isNew;
      global->setSection(".rodata." + std::to_string(successor->second));
    }
  }

  GlobalVariable *globalFor(Module &module, const MachineConstantPoolEntry &entry) {
    auto *value = const_cast<Constant *>(entry.Val.ConstVal);
    GlobalVariable *&global = globals[value];
    if (!global)
      global = new GlobalVariable(module, value->getType(), /*isConstant=*/true, GlobalValue::PrivateLinkage,
                                  value, "pool");
    global->setAlignment(std::max(global->getAlign().valueOrOne(), entry.getAlign()));
    return global;
  }

  static inline char id = 0;
  DenseMap<const Constant *, GlobalVariable *> globals;
  unsigned groups = 0;
};
} // namespace

Pass *mlir::pmns::createConstantSharer() { return new ConstantSharer; }
