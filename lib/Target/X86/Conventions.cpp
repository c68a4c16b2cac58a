#include "Conventions.h"
#include "pmns/Target/Order.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsX86.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

/// Only carry chains are assembly with several results.
static bool isCarryChain(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->isInlineAsm() && call->getType()->isStructTy();
}

static bool callsFunction(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && !call->isInlineAsm() && !isa<IntrinsicInst>(call);
}

static size_t argumentRegisters(const Function &function) {
  if (function.getCallingConv() == CallingConv::PreserveNone)
    return 12;
  bool onWindows = Triple(function.getParent()->getTargetTriple()).isOSWindows();
  return onWindows && function.getCallingConv() == CallingConv::C ? 4 : 6;
}

/// LLVM's scheduler may leave an argument in its register until after assembly that needs them all, and
/// the allocator then fails. An empty piece that reads the arguments keeps their moves at the start.
static void takeArgumentsFirst(Function &function) {
  SmallVector<Value *> arguments(make_pointer_range(function.args()));
  arguments.truncate(std::min(arguments.size(), argumentRegisters(function)));
  IRBuilder<> b(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  auto *type = FunctionType::get(
      b.getVoidTy(), ArrayRef(function.getFunctionType()->params()).take_front(arguments.size()), false);
  b.CreateCall(InlineAsm::get(type, "", join(SmallVector<StringRef>(arguments.size(), "X"), ","),
                              /*hasSideEffects=*/true),
               arguments);
}

static StringRef featuresOf(const Function &function) {
  return function.getFnAttribute("target-features").getValueAsString();
}

static void addFeature(Function &function, StringRef feature) {
  function.addFnAttr("target-features", (featuresOf(function) + "," + feature).str());
}

void mlir::pmns::x86::clearUpperHalvesOnce(Function &function) {
  auto hasAvx = [](const Function &each) { return featuresOf(each).contains("+avx2"); };
  if (!hasAvx(function))
    return;
  bool isInner = function.hasLocalLinkage() && all_of(function.users(), [&](const User *user) {
                   return hasAvx(*cast<Instruction>(user)->getFunction());
                 });
  if (!isInner && none_of(instructions(function), callsFunction))
    return; // LLVM sees all that it does.
  addFeature(function, "-vzeroupper");
  for (BasicBlock &block : function)
    if (!isInner && isa<ReturnInst>(block.getTerminator()))
      IRBuilder<>(block.getTerminator()).CreateIntrinsic(Intrinsic::x86_avx_vzeroupper, {}, {});
}

void mlir::pmns::x86::changeConvention(Function &function, unsigned convention) {
  auto mayChange = [](const User *user) {
    const auto *call = dyn_cast<CallInst>(user);
    return call && !call->isMustTailCall();
  };
  if (!function.hasLocalLinkage() || !all_of(function.users(), mayChange))
    return;
  function.setCallingConv(convention);
  for (User *user : function.users())
    cast<CallInst>(user)->setCallingConv(convention);
}

void mlir::pmns::x86::freeRegisters(Function &function) {
  constexpr int64_t kChainsInProduct = 3;
  int64_t chains = count_if(instructions(function), isCarryChain);
  bool isSum = function.hasFnAttribute(kEarlyStoresAttr);
  if (!chains && !isSum)
    return;
  // The callers of a product keep next to nothing in registers, so it need not save any.
  if ((isSum || chains >= kChainsInProduct) && none_of(instructions(function), callsFunction))
    changeConvention(function, CallingConv::PreserveNone);
  if (!chains)
    return;
  takeArgumentsFirst(function);
  // A shift across two words is microcoded on AMD's cores, and takes the multiplier's port on Intel's.
  addFeature(function, "+slow-shld");
}
