#include "Machine.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::pmns;
using limb::Multiplier;

#define AVX2_FEATURES "+avx2,+fma,+bmi2,+adx"
#define AVX512_FEATURES AVX2_FEATURES ",+avx512f,+avx512dq,+avx512bw,+avx512vl,+evex512"

static constexpr Features kTargets[] = {
    // name, features, lanes, registers, x86, fma, adx, ifma
    {"x86-64", "+sse2", 2, 16, true, false, false, false},
    {"avx2", AVX2_FEATURES, 4, 16, true, true, true, false},
    {"avx512", AVX512_FEATURES, 8, 32, true, true, true, false},
    {"avx512-ifma", AVX512_FEATURES ",+avx512ifma", 8, 32, true, true, true, true},
    {"aarch64", "+neon", 2, 32, false, true, false, false},
};

const Features *pmns::findFeatures(StringRef name) {
  const Features *found =
      llvm::find_if(kTargets, [&](const Features &target) { return target.name == name; });
  return found == std::end(kTargets) ? nullptr : found;
}

static int64_t lanesOf(Type type) {
  return isa<VectorType>(type) ? cast<VectorType>(type).getNumElements() : 1;
}

Block &Machine::entryBlock() {
  return b.getInsertionBlock()->getParent()->getParentOfType<func::FuncOp>().front();
}

Value Machine::constant(TypedAttr value) {
  Value &cached = constants[value];
  if (!cached)
    cached =
        OpBuilder::atBlockBegin(&entryBlock()).create<LLVM::ConstantOp>(b.getLoc(), value.getType(), value);
  return cached;
}

Value Machine::constant(Type type, int64_t value) {
  TypedAttr word = b.getIntegerAttr(getElementTypeOrSelf(type), value);
  auto vector = dyn_cast<VectorType>(type);
  return constant(vector ? cast<TypedAttr>(SplatElementsAttr::get(vector, word)) : word);
}

Value Machine::stackSlot(Type type, int64_t count) {
  Value size = index(count);
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointAfterValue(size);
  return b.create<LLVM::AllocaOp>(b.getType<LLVM::LLVMPointerType>(), type, size, 8 * lanesOf(type));
}

Value Machine::table(DenseElementsAttr values) {
  LLVM::GlobalOp &global = tables[values];
  if (!global) {
    auto type = LLVM::LLVMArrayType::get(values.getElementType(), values.getNumElements());
    global = OpBuilder(b.getContext())
                 .create<LLVM::GlobalOp>(b.getLoc(), type, /*isConstant=*/true, LLVM::Linkage::Private,
                                         "table." + std::to_string(tables.size()), values,
                                         /*alignment=*/values.getNumElements() > 16 ? 64 : 8);
    global.setUnnamedAddr(LLVM::UnnamedAddr::Global);
    entryBlock().getParentOp()->getBlock()->push_front(global);
  }
  return b.create<LLVM::AddressOfOp>(global);
}

Type Machine::withWord(Type type, Type word) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(word) : word;
}

Value Machine::add(Value lhs, Value rhs) {
  if (!lhs || !rhs)
    return lhs ? lhs : rhs;
  if (getElementTypeOrSelf(lhs).isF64())
    return b.create<LLVM::FAddOp>(lhs, rhs);
  return b.create<LLVM::AddOp>(lhs, rhs);
}

Value Machine::shift(Value value, int64_t amount) {
  if (amount == 0)
    return value;
  Value count = constant(value.getType(), std::abs(amount));
  if (amount > 0)
    return b.create<LLVM::ShlOp>(value, count);
  return b.create<LLVM::LShrOp>(value, count);
}

Value Machine::shiftSigned(Value value, int64_t right) {
  return b.create<LLVM::AShrOp>(value, constant(value.getType(), right));
}

Value Machine::lowBits(Value value, unsigned count) {
  if (count >= getElementTypeOrSelf(value).getIntOrFloatBitWidth())
    return value;
  if (count == 64)
    return b.create<LLVM::ZExtOp>(value.getType(),
                                  b.create<LLVM::TruncOp>(withWord(value.getType(), b.getI64Type()), value));
  return b.create<LLVM::AndOp>(value, constant(value.getType(), llvm::maxUIntN(count)));
}

Value Machine::extend32(Value value, bool isSigned) {
  return isSigned ? shiftSigned(shift(value, 32), 32) : lowBits(value, 32);
}

Value Machine::multiplyAdd52(bool high, Value acc, Value lhs, Value rhs) {
  Type type = lhs.getType();
  if (target.ifma && lanesOf(type) > 1) {
    std::string name =
        llvm::formatv("llvm.x86.avx512.vpmadd52{0}.uq.{1}", high ? "h" : "l", 64 * lanesOf(type));
    return b.create<LLVM::CallIntrinsicOp>(type, name, ValueRange{orZero(acc, type), lhs, rhs}).getResult(0);
  }
  if (!high)
    return add(acc, lowBits(b.create<LLVM::MulOp>(lhs, rhs), 52));
  auto widen = [&](Value value) {
    return b.create<LLVM::ZExtOp>(withWord(type, b.getIntegerType(128)), lowBits(value, 52));
  };
  Value wideLhs = widen(lhs), product = b.create<LLVM::MulOp>(wideLhs, widen(rhs));
  return add(acc, b.create<LLVM::TruncOp>(type, shift(product, -52)));
}

Value Machine::multiplyAdd(Multiplier multiplier, Value acc, Value lhs, Value rhs) {
  switch (multiplier) {
  case Multiplier::Fma:
    return acc ? b.create<LLVM::FMAOp>(lhs, rhs, acc).getResult() : b.create<LLVM::FMulOp>(lhs, rhs);
  case Multiplier::Modulo52:
    if (!target.ifma || lanesOf(lhs.getType()) == 1)
      break;
    [[fallthrough]];
  case Multiplier::Low52:
  case Multiplier::High52:
    return multiplyAdd52(multiplier == Multiplier::High52, acc, lhs, rhs);
  case Multiplier::Signed64:
    lhs = b.create<LLVM::SExtOp>(withWord(lhs.getType(), b.getIntegerType(128)), lhs);
    rhs = b.create<LLVM::SExtOp>(lhs.getType(), rhs);
    break;
  case Multiplier::Signed32:
  case Multiplier::Unsigned32:
    // Instruction selection folds these into the widening multiply.
    lhs = extend32(lhs, multiplier == Multiplier::Signed32);
    rhs = extend32(rhs, multiplier == Multiplier::Signed32);
    break;
  case Multiplier::Wrap:
    break;
  }
  return add(acc, b.create<LLVM::MulOp>(lhs, rhs));
}

Value Machine::broadcast(Type type, Value word) {
  if (word.getType() == type)
    return word;
  Value first = b.create<LLVM::InsertElementOp>(b.create<LLVM::PoisonOp>(type), word, index(0));
  return b.create<LLVM::ShuffleVectorOp>(first, first, SmallVector<int32_t>(lanesOf(type), 0));
}

Value Machine::bitcast(Value value, Type type) {
  return value.getType() == type ? value : b.create<LLVM::BitcastOp>(type, value);
}

Value Machine::opaque(Value value) {
  StringRef constraints = !isa<VectorType>(value.getType()) ? "=r,0" : target.x86 ? "=v,0" : "=w,0";
  return b.create<LLVM::InlineAsmOp>(value.getType(), value, "", constraints, false, false, nullptr, nullptr)
      .getRes();
}

Values Machine::assembly(StringRef text, StringRef constraints, unsigned outputs, ValueRange operands) {
  Type word = b.getI64Type();
  Type type = outputs == 1
                  ? word
                  : LLVM::LLVMStructType::getLiteral(b.getContext(), SmallVector<Type>(outputs, word));
  bool readsMemory = constraints.contains("~{memory}");
  Value results =
      b.create<LLVM::InlineAsmOp>(type, operands, text, constraints, readsMemory, false, nullptr, nullptr)
          .getRes();
  if (outputs == 1)
    return {results};
  return llvm::map_to_vector(llvm::seq<int64_t>(outputs),
                             [&](int64_t i) -> Value { return b.create<LLVM::ExtractValueOp>(results, i); });
}

/// With `count` words in registers, what a conditional move each does.
static std::pair<std::string, std::string> conditionalMoves(size_t count) {
  std::string text = llvm::formatv("testq ${0}, ${0}", 3 * count), outputs, tied, sources;
  for (size_t k = 0; k < count; ++k) {
    text += llvm::formatv("\ncmovneq ${0}, ${1}", 2 * count + k, k);
    outputs += "=&r,";
    tied += std::to_string(k) + ",";
    sources += "r,";
  }
  return {text, outputs + tied + sources + "r,~{flags}"};
}

Values Machine::select(Value mask, ValueRange ifSet, ValueRange ifClear) {
  Values result;
  Type type = ifSet.front().getType();
  if (target.x86 && type.isInteger(64)) {
    constexpr size_t kGroup = 4;
    for (size_t start = 0; start < ifSet.size(); start += kGroup) {
      size_t count = std::min(kGroup, ifSet.size() - start);
      Values operands(ifClear.slice(start, count));
      llvm::append_range(operands, ifSet.slice(start, count));
      operands.push_back(mask);
      auto [text, constraints] = conditionalMoves(count);
      result.append(assembly(text, constraints, count, operands));
    }
    return result;
  }
  Type bits = withWord(type, b.getIntegerType(getElementTypeOrSelf(type).getIntOrFloatBitWidth()));
  mask = opaque(mask);
  if (getElementTypeOrSelf(bits).isInteger(128))
    mask = b.create<LLVM::SExtOp>(bits, mask);
  mask = broadcast(bits, mask);
  for (auto [set, clear] : llvm::zip(ifSet, ifClear)) {
    Value base = bitcast(clear, bits);
    Value change = b.create<LLVM::AndOp>(b.create<LLVM::XOrOp>(bitcast(set, bits), base), mask);
    result.push_back(bitcast(b.create<LLVM::XOrOp>(base, change), type));
  }
  return result;
}

Value Machine::offset(Value address, Value bytes) {
  return b.create<LLVM::GEPOp>(address.getType(), b.getI8Type(), address, bytes);
}

Value Machine::load(Type type, Value address, unsigned alignment) {
  return b.create<LLVM::LoadOp>(type, address, alignment);
}

Value Machine::reload(Type type, Value address) {
  return b.create<LLVM::LoadOp>(type, address, /*alignment=*/8, /*isVolatile=*/true);
}

void Machine::store(Value value, Value address, unsigned alignment) {
  b.create<LLVM::StoreOp>(value, address, alignment);
}

Values Machine::loop(Value count, ValueRange initial, function_ref<Values(Value, ValueRange)> body) {
  Value zero = index(0), step = index(1);
  // The body needs its function, so it is filled in once the loop is in place.
  auto op = b.create<scf::ForOp>(zero, count, step, initial, [](OpBuilder &, Location, Value, ValueRange) {});
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(op.getBody());
  b.create<scf::YieldOp>(body(op.getInductionVar(), op.getRegionIterArgs()));
  return op.getResults();
}
