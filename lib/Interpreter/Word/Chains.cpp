// The `word` ops on lists of words, each of which is one unsigned integer.
#include "Meanings.h"

#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns::interpreter {
namespace {

using List = SmallVector<uint64_t, 24>;

/// The registers as one integer of `size` words.
List join(ArrayRef<In> registers, size_t size) {
  List words(size);
  for (auto [word, each] : llvm::zip(words, registers))
    word = each[0];
  return words;
}

llvm::Error give(In words, ArrayRef<Out> results) {
  for (auto [word, result] : llvm::zip(words, results))
    result[0] = word;
  return llvm::Error::success();
}

llvm::Error read(const Memory &memory, In address, Out words) {
  return memory.read(Address::of(address), words.data(), 8 * words.size(), 8);
}

/// The sum wraps, and is no shorter than the row.
void addRow(Out sum, In row, uint64_t factor) {
  Wide carried = 0;
  for (auto [j, word] : llvm::enumerate(sum)) {
    carried = (carried >> 64) + word + (j < row.size() ? Wide{row[j]} * factor : 0);
    word = static_cast<uint64_t>(carried);
  }
}

Action carryChain(size_t length, bool subtracts) {
  return [=](ArrayRef<In> operands, ArrayRef<Out> results) {
    size_t n = results.size();
    List lhs = join(operands.take_front(length), n), rhs = join(operands.drop_front(length), n);
    (subtracts ? APInt::tcSubtract : APInt::tcAdd)(lhs.data(), rhs.data(), 0, n);
    return give(lhs, results);
  };
}

Action macRow(word::MacRowOp op, const Memory &memory) {
  size_t summed = op.getSum().size(), listed = op.getRow().size(), length = op.getLength().value_or(listed);
  return [=, &memory, clears = op.getClears()](ArrayRef<In> operands, ArrayRef<Out> results) -> llvm::Error {
    List sum = join(operands.take_front(summed), results.size());
    List row = join(operands.slice(summed, listed), length);
    if (llvm::Error error = listed ? llvm::Error::success() : read(memory, operands[summed], row))
      return error;
    addRow(sum, row, operands.back()[0]);
    if (clears && sum.front())
      return precondition("promises to clear the lowest word, but leaves {0}", sum.front());
    return give(sum, results);
  };
}

Action macRowInPlace(int64_t length, Memory &memory) {
  return [length, &memory](ArrayRef<In> operands, ArrayRef<Out>) -> llvm::Error {
    Address to = Address::of(operands[0]), from = Address::of(operands[1]);
    if (!memory.holds(from, 8 * length)) // No list is made for a length that no memory has.
      return memory.read(from, nullptr, 8 * length, 8);
    List sum(length + 2), row(length);
    if (llvm::Error error = read(memory, operands[0], sum))
      return error;
    if (llvm::Error error = read(memory, operands[1], row))
      return error;
    if (to.block == from.block && to.offset < from.offset + 8 * length &&
        from.offset < to.offset + 8 * (length + 2))
      return precondition("needs the sum and the row apart, but they start at bytes {0} and {1} of one block",
                          to.offset, from.offset);
    addRow(sum, row, operands[2][0]);
    return memory.write(to, sum.data(), 8 * sum.size(), 8);
  };
}

Action finishSquare(const Memory &memory) {
  return [&memory](ArrayRef<In> operands, ArrayRef<Out> results) -> llvm::Error {
    List a(results.size() / 2), square(results.size());
    if (llvm::Error error = read(memory, operands.back(), a))
      return error;
    for (auto [i, word] : llvm::enumerate(a))
      setWide(square, i, Wide{word} * word);
    addRow(Out(square).drop_front(), join(operands, operands.size() - 1), 2);
    return give(square, results);
  };
}

Action reduceOnce(const Memory &memory) {
  return [&memory](ArrayRef<In> operands, ArrayRef<Out> results) -> llvm::Error {
    size_t n = results.size();
    List value = join(operands.drop_back(), n + 1), p(n + 1);
    if (llvm::Error error = read(memory, operands.back(), Out(p).drop_back()))
      return error;
    auto reachesP = [&] { return APInt::tcCompare(value.data(), p.data(), n + 1) >= 0; };
    if (reachesP())
      APInt::tcSubtract(value.data(), p.data(), 0, n + 1);
    if (reachesP())
      return precondition("needs a value below 2p = {0}, but it is {1}", integerOf(p) * 2,
                          integerOf(value) + integerOf(p));
    return give(value, results);
  };
}

} // namespace

Action prepareChain(Operation *op, Memory &memory) {
  return TypeSwitch<Operation *, Action>(op)
      .Case<word::AddCarryOp, word::SubBorrowOp>(
          [&](auto chain) { return carryChain(chain.getLhs().size(), isa<word::SubBorrowOp>(op)); })
      .Case([&](word::MacRowOp row) { return macRow(row, memory); })
      .Case([&](word::MacRowInPlaceOp row) { return macRowInPlace(row.getLength(), memory); })
      .Case([&](word::FinishSquareOp) { return finishSquare(memory); })
      .Case([&](word::ReduceOnceOp) { return reduceOnce(memory); })
      .Default([](Operation *) { return Action(); });
}

} // namespace mlir::pmns::interpreter
