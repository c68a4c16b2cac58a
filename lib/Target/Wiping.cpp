// The wiping is in assembly, so that no optimisation drops it and `pmns check` can follow it.
// LLVM's own zero-call-used-regs leaves zmm16-31 and the masks of a baseline function alone.
#include "Wiping.h"
#include "pmns/Target/Machine.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

static constexpr StringLiteral kWiperAttribute = "pmns-wiper";

static Function *beginFunction(IRBuilder<> &b, Module &module, FunctionType *type, const Twine &name) {
  Function *function = Function::Create(type, GlobalValue::ExternalLinkage, name, module);
  b.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
  return function;
}

/// Returns its argument, in the only call-clobbered register that it does not clear.
static Function *registerWiper(Module &module, const mlir::pmns::Target &target) {
  std::string symbol = ("wipe_registers." + target.vectors).str();
  if (Function *known = module.getFunction(symbol))
    return known;
  IRBuilder<> b(module.getContext());
  auto *type = FunctionType::get(b.getInt64Ty(), b.getInt64Ty(), false);
  Function *function = beginFunction(b, module, type, symbol);
  function->addFnAttr("target-features", target.features);
  // The function does nothing else, and its callers keep nothing in these registers.
  auto [text, constraints] = target.architecture.machine().wipeRegisters(target);
  auto *code = InlineAsm::get(type, text, constraints, /*hasSideEffects=*/true);
  b.CreateRet(b.CreateCall(code, function->getArg(0)));
  return function;
}

Function *mlir::pmns::defineWiper(Function &callee, const Target &target) {
  Module &module = *callee.getParent();
  Function *clearRegisters = registerWiper(module, target);
  IRBuilder<> b(module.getContext());
  Function *wiper = beginFunction(b, module, callee.getFunctionType(), callee.getName() + ".wiped");
  wiper->addFnAttr(kWiperAttribute);
  wiper->addFnAttr("frame-pointer", "all"); // Unwinding must not depend on the stack pointer.

  llvm::Value *result = b.CreateCall(&callee, SmallVector<llvm::Value *>(make_pointer_range(wiper->args())));
  llvm::Type *returned = result->getType();
  auto *type = llvm::FunctionType::get(b.getVoidTy(), b.getInt64Ty(), false);
  auto [text, constraints] = target.architecture.machine().wipeStack();
  b.CreateCall(InlineAsm::get(type, text, constraints, /*hasSideEffects=*/true), b.getInt64(kWipeStep));
  result = returned->isVoidTy() ? b.getInt64(0) : b.CreateZExt(result, b.getInt64Ty());
  CallInst *kept = b.CreateCall(clearRegisters, result);
  kept->setTailCall();
  returned->isVoidTy() ? b.CreateRetVoid() : b.CreateRet(b.CreateTrunc(kept, returned));
  return wiper;
}

bool mlir::pmns::isWiper(const Function &function) { return function.hasFnAttribute(kWiperAttribute); }

void mlir::pmns::setWipedBytes(Function &wiper, uint64_t bytes) {
  for (Instruction &instruction : instructions(wiper))
    if (auto *call = dyn_cast<CallInst>(&instruction); call && call->isInlineAsm())
      call->setArgOperand(0, ConstantInt::get(call->getArgOperand(0)->getType(), bytes));
}
