#include "CarryChains.h"
#include "Assembly.h"

namespace mlir::pmns::x86 {

/// Beside its sum, a row takes a factor and the halves of a product. Other chains can use those registers
/// too.
constexpr size_t kRowRegisters = 3;

static std::string reg(size_t index) { return Assembly::reg(index); }

static Values first(Values words, size_t count) {
  words.truncate(count);
  return words;
}

static SmallVector<std::string> rowOf(Assembly &text, word::MacRowOp op, size_t n) {
  text.input(op.getFactor(), "{rdx}");
  return llvm::map_to_vector(llvm::seq(n), [&](size_t j) {
    return op.getAddress() ? text.memory(op.getAddress(), j) : text.input(op.getRow()[j]);
  });
}

/// With nothing to add to, one chain joins the halves.
static Values firstRow(Instructions &b, word::MacRowOp op, size_t n) {
  size_t low = n + 1;
  Assembly text(b, n + 1 + (n > 1), {});
  for (auto [j, word] : llvm::enumerate(rowOf(text, op, n))) {
    text.emit("mulxq {0}, {1}, {2}", word, reg(j ? low : 0), reg(j + 1));
    if (j)
      text.emit("{0}q {1}, {2}", j == 1 ? "add" : "adc", reg(low), reg(j));
  }
  if (n > 1)
    text.emit("adcq $$0, {0}", reg(n));
  Values result = first(text.run(), n + 1);
  result.resize(op.getNumResults(), b.index(0));
  return result;
}

// The overflow flag carries the low halves of the products, and the carry flag the high ones.
Values addRow(Instructions &b, word::MacRowOp op) {
  size_t n = op.getLength().value_or(op.getRow().size()), size = std::max<size_t>(op.getNumResults(), n + 1);
  Values sum(op.getSum());
  if (sum.empty())
    return firstRow(b, op, n);
  sum.resize(std::max(sum.size(), n), b.index(0));
  size_t low = size, high = size + 1;
  // The last high half can be the top word, whose own register is then a zero to add the flags with.
  bool endsOnHigh = sum.size() == n && size == n + 1;
  Assembly text(b, size + 2, sum);
  for (size_t j = sum.size(); j < size; ++j)
    text.clear(j);
  if (sum.size() == size)
    text.clear(low);
  for (auto [j, word] : llvm::enumerate(rowOf(text, op, n))) {
    text.emit("mulxq {0}, {1}, {2}", word, reg(low), reg(high));
    if (j + 1 < n || !endsOnHigh) // The high half first is up to 4% quicker on Zen 2.
      text.emit("adcxq {0}, {1}", reg(high), reg(j + 1));
    text.emit("adoxq {0}, {1}", reg(low), reg(j));
  }
  size_t zero = endsOnHigh ? n : op.getClears() ? 0 : low;
  if (zero == low)
    text.clearKeepingFlags(low);
  for (size_t j = n; j < size; ++j) {
    if (j > n || endsOnHigh)
      text.emit("adcxq {0}, {1}", reg(zero), reg(endsOnHigh ? high : j));
    text.emit("adoxq {0}, {1}", reg(zero), reg(endsOnHigh ? high : j));
  }
  Values result = text.run();
  if (endsOnHigh)
    result[n] = result[high];
  return first(result, op.getNumResults());
}

void addRowInMemory(Instructions &b, Value sum, Value row, size_t n, Value factor) {
  Assembly text(b, 3, {});
  std::string to = text.input(sum, "r"), from = text.input(row, "r");
  text.input(factor, "{rdx}");
  text.clobbers("memory");
  text.clear(2);
  for (size_t j = 0; j < n; ++j) // Registers 1 and 2 take turns holding the high half.
    text.emit("mulxq {0}({3}), $0, {1}\nadcxq {2}, $0\nadoxq {0}({4}), $0\nmovq $0, {0}({4})", 8 * j,
              reg(1 + j % 2), reg(2 - j % 2), from, to);
  text.clearKeepingFlags(0);
  text.emit("adcxq $0, {0}\nadoxq {1}({2}), {0}\nmovq {0}, {1}({2})", reg(2 - n % 2), 8 * n, to);
  text.emit("adoxq {0}({1}), $0\nmovq $0, {0}({1})", 8 * n + 8, to);
  text.run();
}

// The carry flag doubles the cross products, and the overflow flag adds the squares. The lowest words wait
// in memory if the registers cannot hold them all.
Values finishSquare(Instructions &b, word::FinishSquareOp op) {
  ValueRange cross = op.getCross();
  size_t n = op.getNumResults() / 2, room = b.target.capabilities.chainRegisters;
  size_t waiting = cross.size() > room ? cross.size() - room + 1 : 0, held = cross.size() - waiting;
  // A short square keeps its lowest word. A long one needs that register, and makes the word again.
  bool keepsLowest = held < room - 1;
  size_t low = held, high = held + 1, spare = held + 2;
  Value slot = waiting ? b.scratch(waiting) : Value();
  b.storeWords(cross.take_front(waiting), slot);
  Assembly text(b, held + 2 + (waiting || keepsLowest), cross.drop_front(waiting));
  auto addTo = [&](size_t j, size_t half) {
    if (j >= waiting)
      return text.emit("adcxq {0}, {0}\nadoxq {1}, {0}", reg(j - waiting), reg(half));
    text.emit("movq {0}, {1}\nadcxq {1}, {1}\nadoxq {2}, {1}\nmovq {1}, {0}", text.memory(slot, j),
              reg(spare), reg(half));
  };
  text.clobbers("rdx");
  if (waiting)
    text.clobbers("memory");
  text.clear(low);
  for (size_t i = 0; i < n; ++i) {
    text.emit("movq {0}, %rdx\nmulxq %rdx, {1}, {2}", text.memory(op.getAddress(), i),
              reg(i == 0 && keepsLowest ? spare : low), reg(high));
    if (i > 0)
      addTo(2 * i - 1, low);
    if (i + 1 < n)
      addTo(2 * i, high);
  }
  text.clearKeepingFlags(low);
  text.emit("adcxq {0}, {1}\nadoxq {0}, {1}", reg(low), reg(high));
  Values registers = text.run();
  Value lowest = keepsLowest ? Value() : b.loadWords(op.getAddress(), 1).front();
  Values square{keepsLowest ? registers[spare] : b.create<LLVM::MulOp>(lowest, lowest)};
  square.append(b.loadWords(slot, waiting));
  llvm::append_range(square, ArrayRef(registers).take_front(held));
  square.push_back(registers[high]);
  return square;
}

// A copy of the value is moved back if the difference is negative. What the registers cannot hold of it
// waits in memory, and is loaded whether or not it is moved.
Values reduceOnce(Instructions &b, word::ReduceOnceOp op) {
  ValueRange value = op.getValue();
  size_t n = op.getNumResults(), held = value.size();
  size_t copied = std::min(n, b.target.capabilities.chainRegisters + kRowRegisters - held);
  Value slot = copied < n ? b.scratch(n - copied) : Value();
  b.storeWords(value.slice(copied, n - copied), slot);
  Assembly text(b, held + copied, value);
  for (size_t j = 0; j < n; ++j) {
    if (j < copied)
      text.emit("movq {0}, {1}", reg(j), reg(held + j));
    text.emit("{0}q {1}, {2}", j ? "sbb" : "sub", text.memory(op.getModulus(), j), reg(j));
  }
  if (held > n)
    text.emit("sbbq $$0, {0}", reg(n));
  for (size_t j = 0; j < n; ++j)
    text.emit("cmovbq {0}, {1}", j < copied ? reg(held + j) : text.memory(slot, j - copied), reg(j));
  return first(text.run(), n);
}

Values select(Instructions &b, Value mask, ValueRange ifSet, ValueRange ifClear) {
  Assembly text(b, ifClear.size(), ifClear);
  text.emit("testq {0}, {0}", text.input(mask));
  for (auto [j, word] : llvm::enumerate(ifSet))
    text.emit("cmovneq {0}, {1}", text.input(word), reg(j));
  return text.run();
}

} // namespace mlir::pmns::x86
