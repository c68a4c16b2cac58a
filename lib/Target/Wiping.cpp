// The wiping is in assembly, so that no optimisation drops it and `pmns check` can follow it.
// LLVM's own zero-call-used-regs leaves zmm16-31 and the masks of a baseline function alone.
#include "Wiping.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

static constexpr StringLiteral kWiperAttribute = "pmns-wiper";

// Both walk the stack pointer down, so that they cannot step over a guard page.
static constexpr StringLiteral kStackX86 = R"(lea -${0:c}(%rsp), %r11
xorps %xmm0, %xmm0
1: sub $$64, %rsp
.irp at,48,32,16,0
movups %xmm0, \at(%rsp)
.endr
cmp %r11, %rsp
jne 1b
lea ${0:c}(%rsp), %rsp)";

static constexpr StringLiteral kStackAArch64 = R"(mov x10, sp
sub x9, sp, #(${0:c} & 4095)
sub x9, x9, #((${0:c} >> 12) & 2047), lsl #12
.rept ${0:c} >> 23
sub x9, x9, #2048, lsl #12
.endr
1: sub sp, sp, #64
.irp at,48,32,16,0
stp xzr, xzr, [sp, #\at]
.endr
cmp sp, x9
b.ne 1b
mov sp, x10)";

static constexpr StringLiteral kGeneralX86 = R"(.irp r,ecx,edx,esi,edi,r8d,r9d,r10d,r11d
xor %\r, %\r
.endr
)";

static constexpr StringLiteral kVectorsSSE = R"(.irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
xorps %xmm\n, %xmm\n
.endr)";

// A write to an xmm register in this encoding clears the rest of its zmm register.
static constexpr StringLiteral kVectorsAVX512 = R"(vzeroall
.irp n,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
vpxord %xmm\n, %xmm\n, %xmm\n
.endr
.irp n,0,1,2,3,4,5,6,7
kxorw %k\n, %k\n, %k\n
.endr)";

// x18 is the platform's. A callee restores d8-d15 by loads that clear the upper halves.
static constexpr StringLiteral kRegistersAArch64 = R"(.irp n,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17
mov x\n, #0
.endr
.irp n,0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
movi v\n\().2d, #0
.endr)";

static bool isX86(const Module &module) { return Triple(module.getTargetTriple()).isX86(); }

static Function *beginFunction(IRBuilder<> &b, Module &module, FunctionType *type, const Twine &name) {
  Function *function = Function::Create(type, GlobalValue::ExternalLinkage, name, module);
  b.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
  return function;
}

/// Returns its argument, in the only call-clobbered register that it does not clear.
static Function *registerWiper(Function &callee) {
  Module &module = *callee.getParent();
  Attribute features = callee.getFnAttribute("target-features");
  auto has = [&](StringRef feature) {
    return is_contained(split(features.getValueAsString(), ','), feature);
  };
  auto [name, vectors] = !isX86(module)    ? std::pair<StringRef, StringRef>("neon", kRegistersAArch64)
                         : has("+avx512f") ? std::pair<StringRef, StringRef>("avx512", kVectorsAVX512)
                         : has("+avx2")    ? std::pair<StringRef, StringRef>("avx2", "vzeroall")
                                           : std::pair<StringRef, StringRef>("sse", kVectorsSSE);
  std::string symbol = ("wipe_registers." + name).str();
  if (Function *known = module.getFunction(symbol))
    return known;
  IRBuilder<> b(module.getContext());
  auto *type = FunctionType::get(b.getInt64Ty(), b.getInt64Ty(), false);
  Function *function = beginFunction(b, module, type, symbol);
  if (features.isValid())
    function->addFnAttr(features);
  // The function does nothing else, and its callers keep nothing in these registers.
  auto *code = InlineAsm::get(type, (Twine(isX86(module) ? kGeneralX86.data() : "") + vectors).str(),
                              isX86(module) ? "={ax},0" : "={x0},0", /*hasSideEffects=*/true);
  b.CreateRet(b.CreateCall(code, function->getArg(0)));
  return function;
}

Function *mlir::pmns::defineWiper(Function &callee) {
  Module &module = *callee.getParent();
  Function *clearRegisters = registerWiper(callee);
  IRBuilder<> b(module.getContext());
  Function *wiper = beginFunction(b, module, callee.getFunctionType(), callee.getName() + ".wiped");
  wiper->addFnAttr(kWiperAttribute);
  wiper->addFnAttr("frame-pointer", "all"); // Unwinding must not depend on the stack pointer.

  llvm::Value *result = b.CreateCall(&callee, SmallVector<llvm::Value *>(make_pointer_range(wiper->args())));
  llvm::Type *returned = result->getType();
  auto *type = llvm::FunctionType::get(b.getVoidTy(), b.getInt64Ty(), false);
  b.CreateCall(isX86(module) ? InlineAsm::get(type, kStackX86, "n,~{r11},~{xmm0},~{flags},~{memory}", true)
                             : InlineAsm::get(type, kStackAArch64, "n,~{x9},~{x10},~{cc},~{memory}", true),
               b.getInt64(kWipeStep));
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
