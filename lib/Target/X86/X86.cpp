#include "CarryChains.h"
#include "pmns/Target/Machine.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/TargetSelect.h"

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

/// With `count` words in registers, what a conditional move each does.
std::pair<std::string, std::string> conditionalMoves(size_t count) {
  std::string text = llvm::formatv("testq ${0}, ${0}", 3 * count), outputs, tied, sources;
  for (size_t k = 0; k < count; ++k) {
    text += llvm::formatv("\ncmovneq ${0}, ${1}", 2 * count + k, k);
    outputs += "=&r,";
    tied += std::to_string(k) + ",";
    sources += "r,";
  }
  return {text, outputs + tied + sources + "r,~{flags}"};
}

bool hasAdx(const Instructions &b) { return b.target.capabilities.has(Capabilities::TwoCarryChains); }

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
      Values operands(ifClear.slice(start, count));
      llvm::append_range(operands, ifSet.slice(start, count));
      operands.push_back(mask);
      auto [text, constraints] = conditionalMoves(count);
      result.append(b.assembly(text, constraints, count, operands));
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
      auto word = [&](ValueRange words) { return i < words.size() ? words[i] : b.index(0); };
      Value step =
          b.create<LLVM::CallIntrinsicOp>(pair, name, ValueRange{carry, word(lhs), word(rhs)}).getResult(0);
      carry = b.create<LLVM::ExtractValueOp>(step, 0);
      result.push_back(b.create<LLVM::ExtractValueOp>(step, 1));
    }
    return result;
  }

  Values macRow(Instructions &b, word::MacRowOp op) const override {
    size_t n = op.getLength().value_or(0), size = op.getNumResults(), held = op.getSum().size();
    bool shaped = (size == n + 1 && (held == 0 || held >= n)) || (size == n + 2 && held > n);
    if (!hasAdx(b) || !op.getAddress() || !shaped || size > b.target.capabilities.chainRegisters)
      return Machine::macRow(b, op);
    return x86::addRow(b, op.getSum(), op.getAddress(), n, op.getFactor(), size, op.getClears());
  }

  void macRowInPlace(Instructions &b, word::MacRowInPlaceOp op) const override {
    if (!hasAdx(b))
      return Machine::macRowInPlace(b, op);
    x86::addRowInMemory(b, op.getSum(), op.getRow(), op.getLength(), op.getFactor());
  }

  Values reduceOnce(Instructions &b, word::ReduceOnceOp op) const override {
    size_t n = op.getNumResults(), held = op.getValue().size(), free = b.target.capabilities.chainRegisters;
    if (held + n <= free)
      return x86::subtractOnce(b, op.getValue(), op.getModulus(), n);
    if (op.getCopy() && held < free)
      return x86::subtractOnceWithCopy(b, op.getValue(), op.getCopy(), op.getModulus(), n);
    return Machine::reduceOnce(b, op);
  }

  StringRef vectorConstraint() const override { return "v"; }

  void harden(llvm::Module &module) const override {
    for (StringRef flag : {"cf-protection-branch", "cf-protection-return"})
      module.addModuleFlag(llvm::Module::Min, flag, 1);
  }

  // A prologue that aligns the stack rounds up the space for locals.
  int64_t entryShift(const llvm::MachineFunction &function) const override {
    constexpr int64_t kWord = 8;
    if (!function.getSubtarget().getRegisterInfo()->hasStackRealignment(function))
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

  // Intel's syntax. A branch counts from the end of its 4-byte field.
  Decoding decoding() const override { return {llvm::ELF::EM_X86_64, "", /*syntax=*/1, /*branchBias=*/4}; }
};

} // namespace

const Machine &x86Machine() {
  static const X86 machine;
  return machine;
}

} // namespace mlir::pmns
