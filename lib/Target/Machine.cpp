// The portable instructions for `word` ops.
#include "pmns/Target/Machine.h"

#include "mlir/IR/Matchers.h"
#include "llvm/IR/Module.h"

using namespace mlir;
using namespace mlir::pmns;
using word::withLane;

Value Machine::opaque(Instructions &b, Value value) const {
  if (auto vector = dyn_cast<VectorType>(value.getType())) { // Assembly takes only whole registers.
    auto lanes = static_cast<int32_t>(vector.getNumElements());
    unsigned bits = lanes * vector.getElementTypeBitWidth();
    bool takesHalves = !b.target.capabilities.has(Capabilities::EvenLanes);
    if (bits < 128 && vector.getElementType().isInteger(32) && !takesHalves)
      return b.create<LLVM::TruncOp>(vector,
                                     opaque(b, b.create<LLVM::ZExtOp>(vector.clone(b.getI64Type()), value)));
    if (bits > 64 * b.target.capabilities.lanes && lanes % 2 == 0) {
      auto part = [&](Value lhs, Value rhs, int32_t start, int32_t end) -> Value {
        return b.create<LLVM::ShuffleVectorOp>(lhs, rhs, llvm::to_vector(llvm::seq(start, end)));
      };
      Value lower = opaque(b, part(value, value, 0, lanes / 2));
      return part(lower, opaque(b, part(value, value, lanes / 2, lanes)), 0, lanes);
    }
  }
  std::string constraints =
      ("=" + (isa<VectorType>(value.getType()) ? vectorConstraint() : "r") + ",0").str();
  return b.create<LLVM::InlineAsmOp>(value.getType(), value, "", constraints, false, false, nullptr, nullptr)
      .getRes();
}

Values Machine::select(Instructions &b, Value mask, ValueRange ifSet, ValueRange ifClear) const {
  Type type = ifSet.front().getType();
  Type bits = withLane(type, b.getIntegerType(getElementTypeOrSelf(type).getIntOrFloatBitWidth()));
  if (getElementTypeOrSelf(bits).isInteger(32))
    mask = b.create<LLVM::TruncOp>(withLane(mask.getType(), b.getI32Type()), mask);
  mask = opaque(b, mask);
  if (getElementTypeOrSelf(bits).isInteger(128))
    mask = b.create<LLVM::SExtOp>(bits, mask);
  mask = b.broadcast(bits, mask);
  Values result;
  for (auto [set, clear] : llvm::zip(ifSet, ifClear)) {
    Value base = b.bitcast(bits, clear);
    Value change = b.create<LLVM::AndOp>(b.create<LLVM::XOrOp>(b.bitcast(bits, set), base), mask);
    result.push_back(b.bitcast(type, b.create<LLVM::XOrOp>(base, change)));
  }
  return result;
}

Value Machine::subtractOnce(Instructions &b, Value lhs, Value rhs) const {
  Type type = lhs.getType();
  Value less = b.create<LLVM::SubOp>(lhs, rhs);
  Value mask = b.shift<LLVM::AShrOp>(less, getElementTypeOrSelf(type).getIntOrFloatBitWidth() - 1);
  // Only a scalar mask could become a branch.
  if (type.isInteger(128))
    mask = b.create<LLVM::SExtOp>(type, opaque(b, b.create<LLVM::TruncOp>(b.getI64Type(), mask)));
  else if (type.isInteger(64))
    mask = opaque(b, mask);
  return b.add(less, b.create<LLVM::AndOp>(mask, rhs));
}

Value Machine::madd52(Instructions &b, word::Madd52Op op) const {
  Value acc = matchPattern(op.getAcc(), m_Zero()) ? Value() : op.getAcc();
  if (!op.getHigh())
    return b.add(acc, b.lowBits(b.create<LLVM::MulOp>(op.getLhs(), op.getRhs()), 52));
  auto widen = [&](Value value) {
    return b.create<LLVM::ZExtOp>(withLane(op.getType(), b.getIntegerType(128)), b.lowBits(value, 52));
  };
  Value lhs = widen(op.getLhs()), product = b.create<LLVM::MulOp>(lhs, widen(op.getRhs()));
  return b.add(acc, b.create<LLVM::TruncOp>(op.getType(), b.shift<LLVM::LShrOp>(product, 52)));
}

// LLVM makes a carry chain of a wide integer.
Values Machine::carryChain(Instructions &b, ValueRange lhs, ValueRange rhs, size_t size,
                           bool subtract) const {
  Type list = VectorType::get({static_cast<int64_t>(size)}, b.getI64Type());
  auto join = [&](ValueRange words) {
    Value vector = b.constant(list, 0);
    for (auto [i, word] : llvm::enumerate(words))
      vector = b.create<LLVM::InsertElementOp>(vector, word, b.index(static_cast<int64_t>(i)));
    return b.bitcast(b.getIntegerType(64 * size), vector);
  };
  Value x = join(lhs), y = join(rhs);
  Value sum = b.bitcast(list, subtract ? b.create<LLVM::SubOp>(x, y) : b.add(x, y));
  return llvm::map_to_vector(llvm::seq(static_cast<int64_t>(size)), [&](int64_t i) -> Value {
    return b.create<LLVM::ExtractElementOp>(sum, b.index(i));
  });
}

static Values addRow(Instructions &b, ValueRange sum, ValueRange row, Value factor, size_t size) {
  auto widen = [&](Value word) { return b.create<LLVM::ZExtOp>(b.getIntegerType(128), word); };
  Values result;
  Value carry;
  for (size_t j = 0; j < size; ++j) {
    // (2^64 - 1)^2 + 2 (2^64 - 1) < 2^128.
    Value total = j < sum.size() ? widen(sum[j]) : Value();
    if (j < row.size()) {
      Value word = widen(row[j]);
      total = b.add(b.create<LLVM::MulOp>(word, widen(factor)), total);
    }
    total = b.add(total, carry);
    result.push_back(b.create<LLVM::TruncOp>(b.getI64Type(), total));
    carry = b.shift<LLVM::LShrOp>(total, 64);
  }
  return result;
}

Values Machine::macRow(Instructions &b, word::MacRowOp op) const {
  std::optional<uint32_t> length = op.getLength();
  Values row = length ? b.loadWords(op.getAddress(), *length) : Values(op.getRow());
  return addRow(b, op.getSum(), row, op.getFactor(), op.getNumResults());
}

void Machine::macRowInPlace(Instructions &b, word::MacRowInPlaceOp op) const {
  Values sum = b.loadWords(op.getSum(), op.getLength() + 2), row = b.loadWords(op.getRow(), op.getLength());
  b.storeWords(addRow(b, sum, row, op.getFactor(), sum.size()), op.getSum());
}

Values Machine::finishSquare(Instructions &b, word::FinishSquareOp op) const {
  size_t size = op.getNumResults();
  Values diagonal;
  for (Value word : b.loadWords(op.getAddress(), size / 2))
    diagonal.append(addRow(b, {}, word, word, 2));
  Values twice = carryChain(b, op.getCross(), op.getCross(), size - 1, /*subtract=*/false);
  Values square{diagonal.front()};
  square.append(carryChain(b, twice, ArrayRef(diagonal).drop_front(), size - 1, /*subtract=*/false));
  return square;
}

Values Machine::reduceOnce(Instructions &b, word::ReduceOnceOp op) const {
  size_t n = op.getNumResults();
  Values less = carryChain(b, op.getValue(), b.loadWords(op.getModulus(), n), n + 1, /*subtract=*/true);
  Value negative = less.pop_back_val(); // 0 or -1, since the value is below 2p.
  return select(b, negative, op.getValue().take_front(n), less);
}

void Machine::probeStacks(llvm::Module &module) const {
  for (llvm::Function &function : module)
    if (!function.isDeclaration())
      function.addFnAttr("probe-stack", "inline-asm");
}
