#include "Windows.h"
#include "Conventions.h"

#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"

using namespace llvm;

/// Reads a byte in each page of the rax bytes below the caller's stack pointer, from the top, and the last
/// byte. It changes only the flags and r10, which holds no argument, and so needs no entry for unwinding.
static constexpr StringLiteral kProbe = R"(xor %r10d, %r10d
1: add $$4096, %r10
cmp %rax, %r10
cmova %rax, %r10
neg %r10
cmpb $$0, 8(%rsp,%r10)
neg %r10
cmp %rax, %r10
jb 1b
ret)";

/// Windows knows an epilogue by its instructions, and LLVM puts a vzeroupper between the pops and the return.
static void clearBeforeEpilogue(MachineBasicBlock &block) {
  const TargetInstrInfo &opcodes = *block.getParent()->getSubtarget().getInstrInfo();
  auto epilogue =
      find_if(block, [](const MachineInstr &each) { return each.getFlag(MachineInstr::FrameDestroy); });
  auto clear = std::find_if(epilogue, block.end(), [&](const MachineInstr &each) {
    return opcodes.getName(each.getOpcode()) == "VZEROUPPER";
  });
  if (clear != block.end())
    block.splice(epilogue, &block, clear);
}

namespace {
struct Mender : MachineFunctionPass {
  static inline char id = 0;
  Mender() : MachineFunctionPass(id) {}

  bool runOnMachineFunction(MachineFunction &function) override {
    // Code with doubles would refer to `_fltused`, which links the C library's support for printing them.
    getAnalysis<MachineModuleInfoWrapperPass>().getMMI().setUsesMSVCFloatingPoint(false);
    for_each(function, clearBeforeEpilogue);
    return true;
  }
};
} // namespace

llvm::Pass *mlir::pmns::x86::createWindowsMender() { return new Mender; }

void mlir::pmns::x86::callAsOnLinux(Function &function) {
  function.addFnAttr(llvm::Attribute::NoRedZone); // Whatever the convention, Windows may overwrite it.
  if (function.getCallingConv() == CallingConv::C)
    changeConvention(function, CallingConv::X86_64_SysV);
}

void mlir::pmns::x86::defineStackProbe(Module &module) {
  // A frame that is not probed may yet be aligned, and a call then pushes its return address.
  constexpr unsigned kProbedFrom = 4096 - 128;
  IRBuilder<> b(module.getContext());
  auto *type = llvm::FunctionType::get(b.getVoidTy(), false);
  Function *probe = Function::Create(type, GlobalValue::InternalLinkage, "probe_stack", module);
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    function.addFnAttr("probe-stack", probe->getName());
    function.addFnAttr("stack-probe-size", std::to_string(kProbedFrom));
  }
  probe->addFnAttr(llvm::Attribute::Naked);
  probe->setDoesNotThrow();
  b.SetInsertPoint(BasicBlock::Create(module.getContext(), "", probe));
  b.CreateCall(InlineAsm::get(type, kProbe, "", /*hasSideEffects=*/true));
  b.CreateUnreachable();
}
