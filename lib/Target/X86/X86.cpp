#include "CarryChains.h"
#include "Conventions.h"
#include "Windows.h"
#include "pmns/Target/Machine.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Triple.h"

namespace mlir::pmns {
namespace {

constexpr StringLiteral kWipeStack = R"(lea -${0:c}(%rsp), %r11
xorps %xmm0, %xmm0
1: sub $$64, %rsp
.irp at,48,32,16,0
movups %xmm0, \at(%rsp)
.endr
cmp %r11, %rsp
jne 1b
lea ${0:c}(%rsp), %rsp)";

constexpr StringLiteral kWipeGeneral = R"(.irp r,ecx,edx,esi,edi,r8d,r9d,r10d,r11d
xor %\r, %\r
.endr
)";

constexpr StringLiteral kWipeSSE = R"(.irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
xorps %xmm\n, %xmm\n
.endr)";

// A write to an xmm register in this encoding clears the rest of its zmm register.
constexpr StringLiteral kWipeAVX512 = R"(vzeroall
.irp n,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
vpxord %xmm\n, %xmm\n, %xmm\n
.endr
.irp n,0,1,2,3,4,5,6,7
kxorw %k\n, %k\n, %k\n
.endr)";

bool hasAdx(const Instructions &b) { return b.target.capabilities.has(Capabilities::TwoCarryChains); }

llvm::Triple tripleOf(const llvm::Module &module) { return llvm::Triple(module.getTargetTriple()); }

class X86 : public Machine {
public:
  X86() {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
    LLVMInitializeX86Disassembler();
  }

  Values select(Instructions &b, Value mask, ValueRange ifSet, ValueRange ifClear) const override {
    if (!ifSet.front().getType().isInteger(64))
      return Machine::select(b, mask, ifSet, ifClear);
    constexpr size_t kGroup = 4;
    Values result;
    for (size_t start = 0; start < ifSet.size(); start += kGroup) {
      size_t count = std::min(kGroup, ifSet.size() - start);
      result.append(x86::select(b, mask, ifSet.slice(start, count), ifClear.slice(start, count)));
    }
    return result;
  }

  Value subtractOnce(Instructions &b, Value lhs, Value rhs) const override {
    unsigned lanes = b.target.capabilities.lanes;
    if (!isa<VectorType>(lhs.getType()) || lanes == 2)
      return Machine::subtractOnce(b, lhs, rhs);
    Value less = b.create<LLVM::SubOp>(lhs, rhs);
    if (lanes == 8) // AVX-512 has an unsigned minimum, and a negative difference is the larger.
      return b.create<LLVM::UMinOp>(lhs, less);
    Value negative = b.create<LLVM::ICmpOp>(LLVM::ICmpPredicate::slt, less, b.constant(lhs.getType(), 0));
    return b.create<LLVM::SelectOp>(negative, lhs, less); // One blend, by the sign bit.
  }

  Value madd52(Instructions &b, word::Madd52Op op) const override {
    int64_t bits = 64 * word::lanesOf(op.getType());
    if (!b.target.capabilities.has(Capabilities::Multiplier52) || !llvm::is_contained({128, 256, 512}, bits))
      return Machine::madd52(b, op);
    std::string name = llvm::formatv("llvm.x86.avx512.vpmadd52{0}.uq.{1}", op.getHigh() ? "h" : "l", bits);
    return b.create<LLVM::CallIntrinsicOp>(op.getType(), name, op.getOperands()).getResult(0);
  }

  // The intrinsics keep the carry in its flag, where wide integers spill it to a register.
  Values carryChain(Instructions &b, ValueRange lhs, ValueRange rhs, size_t size,
                    bool subtract) const override {
    auto pair = LLVM::LLVMStructType::getLiteral(b.getContext(), {b.getI8Type(), b.getI64Type()});
    StringRef name = subtract ? "llvm.x86.subborrow.64" : "llvm.x86.addcarry.64";
    Value carry = b.constant(b.getI8Type(), 0);
    Values result;
    for (size_t i = 0; i < size; ++i) {
      if (i + 1 == size && i >= lhs.size() && i >= rhs.size()) { // LLVM is slow to add a flag to two zeros.
        Value bit = b.create<LLVM::ZExtOp>(b.getI64Type(), carry);
        result.push_back(subtract ? b.create<LLVM::SubOp>(b.index(0), bit) : bit);
        break;
      }
      auto word = [&](ValueRange words) { return i < words.size() ? words[i] : b.index(0); };
      Value step =
          b.create<LLVM::CallIntrinsicOp>(pair, name, ValueRange{carry, word(lhs), word(rhs)}).getResult(0);
      carry = b.create<LLVM::ExtractValueOp>(step, 0);
      result.push_back(b.create<LLVM::ExtractValueOp>(step, 1));
    }
    return result;
  }

  Values macRow(Instructions &b, word::MacRowOp op) const override {
    // LLVM does well enough with a lone product.
    size_t listed = op.getRow().size(), n = op.getLength().value_or(listed);
    size_t held = std::max<size_t>(op.getNumResults(), n + 1) + listed;
    if (!hasAdx(b) || listed == 1 || held > b.target.capabilities.chainRegisters + (listed > 0))
      return Machine::macRow(b, op);
    return x86::addRow(b, op);
  }

  void macRowInPlace(Instructions &b, word::MacRowInPlaceOp op) const override {
    if (!hasAdx(b))
      return Machine::macRowInPlace(b, op);
    x86::addRowInMemory(b, op.getSum(), op.getRow(), op.getLength(), op.getFactor());
  }

  Values finishSquare(Instructions &b, word::FinishSquareOp op) const override {
    return hasAdx(b) ? x86::finishSquare(b, op) : Machine::finishSquare(b, op);
  }

  Values reduceOnce(Instructions &b, word::ReduceOnceOp op) const override {
    if (op.getValue().size() > b.target.capabilities.chainRegisters)
      return Machine::reduceOnce(b, op);
    return x86::reduceOnce(b, op);
  }

  StringRef vectorConstraint() const override { return "v"; }

  void simplifyCalls(llvm::Function &function) const override {
    if (tripleOf(*function.getParent()).isOSWindows())
      x86::callAsOnLinux(function);
    x86::freeRegisters(function);
    x86::clearUpperHalvesOnce(function);
  }

  // Windows' marks say that the object lists every function whose address it takes, and every place where
  // an exception may resume. There are none. macOS has no such protection.
  void harden(llvm::Module &module) const override {
    if (tripleOf(module).isOSLinux())
      for (StringRef flag : {"cf-protection-branch", "cf-protection-return"})
        module.addModuleFlag(llvm::Module::Min, flag, 1);
    if (tripleOf(module).isOSWindows())
      for (StringRef flag : {"cfguard", "ehcontguard"})
        module.addModuleFlag(llvm::Module::Warning, flag, 1);
  }

  void probeStacks(llvm::Module &module) const override {
    tripleOf(module).isOSWindows() ? x86::defineStackProbe(module) : Machine::probeStacks(module);
  }

  llvm::Pass *createLastPass(const llvm::Triple &triple) const override {
    return triple.isOSWindows() ? x86::createWindowsMender() : nullptr;
  }

  // A prologue that aligns the stack rounds up the space for locals, except on Windows.
  int64_t entryShift(const llvm::MachineFunction &function) const override {
    constexpr int64_t kWord = 8;
    if (!function.getSubtarget().getRegisterInfo()->hasStackRealignment(function) ||
        function.getSubtarget().getTargetTriple().isOSWindows())
      return kWord;
    const llvm::MachineFrameInfo &frame = function.getFrameInfo();
    uint64_t locals = frame.getStackSize() - kWord * (1 + frame.getCalleeSavedInfo().size());
    return kWord - static_cast<int64_t>(offsetToAlignment(locals, frame.getMaxAlign()));
  }

  Assembly wipeStack() const override { return {kWipeStack.str(), "n,~{r11},~{xmm0},~{flags},~{memory}"}; }

  Assembly wipeRegisters(const Target &target) const override {
    unsigned lanes = target.capabilities.lanes;
    StringRef vectors = lanes == 8 ? kWipeAVX512 : lanes == 4 ? StringLiteral("vzeroall") : kWipeSSE;
    return {(kWipeGeneral + vectors).str(), "={ax},0"};
  }

  // Intel's syntax.
  Decoding decoding() const override { return {"", /*syntax=*/1}; }
};

} // namespace

const Machine &x86Machine() {
  static const X86 machine;
  return machine;
}

} // namespace mlir::pmns
