// LLVM selects good instructions from the portable form of every `word` op, so none is overridden.
#include "pmns/Target/Machine.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Triple.h"

namespace mlir::pmns {
namespace {

constexpr StringLiteral kWipeStack = R"(mov x10, sp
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

// x18 is the platform's. A callee restores d8-d15 by loads that clear the upper halves.
constexpr StringLiteral kWipeRegisters = R"(.irp n,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17
mov x\n, #0
.endr
.irp n,0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
movi v\n\().2d, #0
.endr)";

class AArch64 : public Machine {
public:
  AArch64() {
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmPrinter();
    LLVMInitializeAArch64AsmParser();
    LLVMInitializeAArch64Disassembler();
  }

  StringRef vectorConstraint() const override { return "w"; }

  void harden(llvm::Module &module) const override {
    // Apple signs return addresses only in arm64e, another ABI. There LLVM leaves x18 alone unasked.
    if (llvm::Triple(module.getTargetTriple()).isOSDarwin())
      return;
    for (StringRef flag : {"branch-target-enforcement", "sign-return-address"})
      module.addModuleFlag(llvm::Module::Min, flag, 1);
    for (llvm::Function &function : module) {
      if (function.isDeclaration())
        continue;
      function.addFnAttr("branch-target-enforcement");
      function.addFnAttr("sign-return-address", "non-leaf");
      function.addFnAttr("sign-return-address-key", "a_key");
      // x18 is the platform's register, which may point to a shadow call stack.
      StringRef features = function.getFnAttribute("target-features").getValueAsString();
      function.addFnAttr("target-features",
                         (features + (features.empty() ? "" : ",") + "+reserve-x18").str());
    }
  }

  int64_t entryShift(const llvm::MachineFunction &) const override { return 0; }

  Assembly wipeStack() const override { return {kWipeStack.str(), "n,~{x9},~{x10},~{cc},~{memory}"}; }
  Assembly wipeRegisters(const Target &) const override { return {kWipeRegisters.str(), "={x0},0"}; }

  Decoding decoding() const override { return {"+all", /*syntax=*/0}; }
};

} // namespace

const Machine &aarch64Machine() {
  static const AArch64 machine;
  return machine;
}

} // namespace mlir::pmns
